# Annotates the pull request, uploads to code scanning, and fails on a finding.
name: cudactx
on: [push, pull_request]
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    container: ${{ vars.CUDA_IMAGE }}
    steps:
      - uses: actions/checkout@v5
      - name: Install cudactx
        env:
          URL: ${{ vars.CUDACTX_DEB_URL }}
        run: |
          curl -fsSL -o /tmp/cudactx.deb "$URL"
          apt-get update && apt-get install -y /tmp/cudactx.deb
      - name: Configure
        run: |
          cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Write SARIF
        # Exit code 1 means findings, which the last step reports.
        run: |
          cudactx -p build --format=sarif > cudactx.sarif || test $? -eq 1
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: cudactx.sarif
      - name: Annotate
        run: |
          cudactx -p build --format=github

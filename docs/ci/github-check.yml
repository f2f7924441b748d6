# Annotates the pull request, uploads to code scanning, and then fails on a
# finding or on a unit that could not be checked.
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
          WHEEL: ${{ vars.CUDACTX_WHEEL }}
        run: |
          python3 -m venv "$RUNNER_TEMP/cudactx"
          "$RUNNER_TEMP/cudactx/bin/pip" install "$WHEEL"
          echo "$RUNNER_TEMP/cudactx/bin" >> "$GITHUB_PATH"
      - name: Configure
        run: |
          cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Write SARIF
        # Any report is uploaded, even after exit code 2. The last step fails the job.
        run: |
          cudactx -p build --format=sarif > cudactx.sarif || test -s cudactx.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: cudactx.sarif
      - name: Annotate
        # Even if the upload was refused.
        if: ${{ !cancelled() }}
        run: |
          cudactx -p build --format=github

# Spreads the parsing over four jobs. The last job links what they lowered.
name: cudactx
on: [push, pull_request]
permissions:
  contents: read
jobs:
  parse:
    runs-on: ubuntu-latest
    container: ${{ vars.CUDA_IMAGE }}
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - name: Install cudactx
        env:
          WHEEL: ${{ vars.CUDACTX_WHEEL }}
        run: |
          python3 -m venv "$RUNNER_TEMP/cudactx"
          "$RUNNER_TEMP/cudactx/bin/pip" install "$WHEEL"
          echo "$RUNNER_TEMP/cudactx/bin" >> "$GITHUB_PATH"
      - name: Parse one shard
        # The last job meets a failed unit again, and fails after its annotations.
        env:
          SHARD: ${{ matrix.shard }}
        run: |
          cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
          cudactx -p build --cache-dir cudactx-cache --shard "$SHARD/4" || test $? -eq 2
      - uses: actions/upload-artifact@v4
        with:
          name: cudactx-cache-${{ matrix.shard }}
          path: cudactx-cache
  check:
    needs: parse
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
      - uses: actions/download-artifact@v4
        with:
          pattern: cudactx-cache-*
          merge-multiple: true
          path: cudactx-cache
      - name: Check the program
        run: |
          cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
          cudactx -p build --cache-dir cudactx-cache --format=github

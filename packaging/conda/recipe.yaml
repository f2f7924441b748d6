# For rattler-build. `tools/package.sh conda` runs it.
context:
  llvm: "22"

package:
  name: cudactx
  version: ${{ env.get("CUDACTX_VERSION") }}

source:
  path: ../..

build:
  string: llvm${{ llvm }}_${{ hash }}
  script:
    - cmake -S . -B build -GNinja $CMAKE_ARGS -DCUDACTX_LLVM_MAJOR=${{ llvm }} -DCUDACTX_BUILD_TESTS=OFF
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - clangdev ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
  run:
    # The plugin's host, and Clang's own headers.
    - ${{ pin_compatible("clang-tools", upper_bound="x.x") }}
    - ${{ pin_compatible("clang-" ~ llvm, upper_bound="x.x") }}
    - ${{ pin_compatible("libclang-cpp" ~ llvm ~ ".1", upper_bound="x.x") }}
    - ${{ pin_compatible("libllvm" ~ llvm, upper_bound="x.x") }}
    - python >=3.9

tests:
  - package_contents:
      bin: [cudactx, cudactx-clangd]
      files: [lib/libcudactx.so, share/man/man1/cudactx.1]
  - script:
      - clang-tidy --load="$(cudactx --print-plugin)" --checks='-*,cudactx-*' --list-checks

about:
  summary: Finds and fixes misuse of CUDA contexts in C, C++, CUDA and Python

#!/bin/sh
# Runs clang-tidy with the plugin over the project that is configured in build/.
set -e
llvm=${LLVM_MAJOR:-22}
plugin=$(cudactx --print-plugin)
# clang-tidy skips a plugin that it cannot open, but this then fails.
"clang-tidy-$llvm" --load="$plugin" --checks='cudactx-*' --verify-config
# clang-tidy cannot read nvcc's command lines.
cudactx -p build --write-database build/clang
# conda-forge's has no version in its name.
run=$(command -v "run-clang-tidy-$llvm" || command -v run-clang-tidy)
"$run" -clang-tidy-binary "clang-tidy-$llvm" -load "$plugin" -p build/clang -quiet \
  -checks='cudactx-*' -warnings-as-errors='cudactx-*' -header-filter='.*'

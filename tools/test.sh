#!/usr/bin/env bash
# usage: tools/test.sh [LIT OPTION...]
#
# Installs what is needed, builds everything and runs the tests.
#   --filter=REGEX     only some
#   --param slow       also those that rebuild and package the project
#   --param cuda=DIR   against another toolkit's headers
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

set_up_llvm
set_up_cuda
[[ ${CMAKE_PREFIX_PATH:-} ]] || install_packages "llvm-$llvm-tools" python3 git make file dpkg-dev
configure "-DCUDACTX_CUDA_PATH=$CUDA_PATH"
compile all

# conda-forge's lit is installed for its own Python.
python=$(llvm_tool python3)
[[ -e $python ]] || python=python3
# Debian's LLVM 19 has lit only as a source tree.
for lit in "$(llvm_tool lit)" "$(llvm_tool ../build/utils/lit/lit.py)" "$(command -v lit)"; do
  [[ -e $lit ]] && exec "$python" "$lit" --succinct --verbose "$@" "$build/test"
done
die "found no lit: install llvm-$llvm-tools from Debian, or lit from conda-forge"

#!/usr/bin/env bash
# usage: tools/check.sh [OPTION...] [FILE... -- FLAGS]
#
# Installs what is needed, builds cudactx and gives it the arguments. With none,
# it shows the warning and the fix for an example.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

set_up_llvm
# Python needs no CUDA headers, and the runner says when a file lacks them.
if find_cuda || conda_tool >/dev/null; then
  set_up_cuda
fi
configure ${CUDA_PATH:+"-DCUDACTX_CUDA_PATH=$CUDA_PATH"}
compile cudactx cudactxPlugin
cudactx=$build/bin/cudactx

# clang-tidy goes on without a plugin that it cannot open.
plugin=$("$cudactx" --print-plugin) || die "the plugin is missing"
listed=$("$(llvm_tool clang-tidy)" "--load=$plugin" '--checks=-*,cudactx-*' --list-checks 2>&1) || true
[[ $listed == *cudactx-runtime-mixing* ]] || die "clang-tidy did not load $plugin:"$'\n'"$listed"

(($# == 0)) || exec "$cudactx" "$@"

cd "$root"
example=(docs/examples/destroy-in-destructor.bad.cpp -- -isystem docs/examples/cuda12)
if [[ ! ${CUDA_PATH:-} ]]; then
  say "There are no CUDA headers, so this example is in Python."
  install_packages python3
  example=(docs/examples/python/fft.py)
fi
# Exit code 1 means that there are findings.
show() {
  local status=0
  printf '\n$ cudactx %s\n' "$*"
  "$cudactx" "$@" || status=$?
  ((status == 1)) || die "expected a finding in ${example[0]}, but cudactx exited with $status"
}
show "${example[@]}"
show --diff "${example[@]}"

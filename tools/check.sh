#!/usr/bin/env bash
# usage: tools/check.sh [OPTION...] [FILE... -- FLAGS]
#
# Installs what is needed, builds cudactx and gives it the arguments. With none,
# it shows the warning and the fix for an example.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

set_up_llvm
set_up_cuda
configure "-DCUDACTX_CUDA_PATH=$CUDA_PATH"
compile cudactx cudactxPlugin
cudactx=$build/bin/cudactx

# clang-tidy goes on without a plugin that it cannot open.
plugin=$("$cudactx" --print-plugin) || die "the plugin is missing"
listed=$("$(llvm_tool clang-tidy)" "--load=$plugin" '--checks=-*,cudactx-*' --list-checks 2>&1) || true
[[ $listed == *cudactx-runtime-mixing* ]] || die "clang-tidy did not load $plugin:"$'\n'"$listed"

(($# == 0)) || exec "$cudactx" "$@"

cd "$root"
example=docs/examples/destroy-in-destructor.bad.cpp
# Exit code 1 means that there are findings.
show() {
  local status=0
  printf '\n$ cudactx %s\n' "$*"
  "$cudactx" "$@" -- -isystem docs/examples/cuda12 || status=$?
  ((status == 1)) || die "expected a finding in $example, but cudactx exited with $status"
}
show "$example"
show --diff "$example"

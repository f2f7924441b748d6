#!/bin/sh
# usage: use-tree.sh PREFIX
# Checks and fixes a copy of the project with an installed cudactx.
set -ex
project=$(dirname "$0")/project
cp "$project/clear.cpp" .
plugin=$("$1/bin/cudactx" --print-plugin)
test "$plugin" = "$(realpath "$1/lib/libcudactx.so")"
clang-tidy --load="$plugin" --checks='-*,cudactx-*' clear.cpp -- -isystem "$CUDA_PATH/include" | grep -F '[cudactx-push-pop]'
"$1/bin/cudactx" --no-cache --fix clear.cpp -- | grep -F '[cudactx-push-pop]'
"$1/bin/cudactx" --no-cache clear.cpp --
test -e "$1/share/doc/cudactx/docs/options.md"
test -e "$1/lib/cmake/cudactx/cudactxConfig.cmake"

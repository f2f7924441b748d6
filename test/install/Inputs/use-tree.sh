#!/bin/sh
# usage: use-tree.sh PREFIX
# Checks and fixes a copy of the project with an installed cudactx.
set -ex
project=$(dirname "$0")/project
cp "$project/clear.cpp" .
plugin=$("$1/bin/cudactx" --print-plugin)
test "$plugin" = "$(realpath "$1/lib")/libcudactx.so"
clang-tidy --load="$plugin" --checks='-*,cudactx-*' clear.cpp -- -isystem "$CUDA_PATH/include" | grep -F '[cudactx-push-pop]'
sh "$(dirname "$0")/check-and-fix.sh" "$1/bin/cudactx"
test -e "$1/share/bash-completion/completions/cudactx"
ls "$1"/share/man/man1/cudactx.1*
test -e "$1/share/doc/cudactx/docs/options.md"
test -e "$1/lib/cmake/cudactx/cudactxConfig.cmake"

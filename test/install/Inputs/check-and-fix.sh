#!/bin/sh
# usage: check-and-fix.sh CUDACTX
# Checks and fixes a C++ project and a Python script, in a new folder.
set -ex
cudactx=$1
inputs=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d -p .)"
cp "$inputs"/project/* .
cp "$inputs/script.py.in" script.py

# finds CHECK ARGUMENT...
finds() {
  check=$1
  shift
  status=0
  "$cudactx" --no-cache "$@" >output || status=$?
  test $status = 1
  grep -F "[cudactx-$check]" output
}

cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "-DCMAKE_CXX_FLAGS=-include vector"
finds push-pop -p build --fix
"$cudactx" --no-cache -p build
cmake --build build

finds runtime-mixing script.py --fix
grep -x 'import pycuda.autoprimaryctx' script.py
"$cudactx" --no-cache script.py

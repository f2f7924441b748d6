#!/usr/bin/env bash
# usage: exits.sh CODE COMMAND...
# Runs the command, and fails unless it exits with that code.
"${@:2}"
status=$?
if [[ $status != "$1" ]]; then
  echo "expected exit code $1, but got $status" >&2
  exit 1
fi

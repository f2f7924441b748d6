#!/bin/bash
# usage: complete.sh SCRIPT WORD...
# Prints what bash offers for the last word.
# shellcheck source=/dev/null
source "$1"
COMP_WORDS=(cudactx "${@:2}")
# shellcheck disable=SC2034
COMP_CWORD=$(($# - 1))
# shellcheck disable=SC2317
compopt() { echo "<$2>"; }
_cudactx cudactx "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}"

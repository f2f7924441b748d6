#!/bin/sh
# usage: in-root.sh ROOT COMMAND...
# Runs the command in that root, with none of our environment.
set -e
root=$1
shift
exec env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/root \
  CUDA_PATH=/usr/local/cuda DEBIAN_FRONTEND=noninteractive \
  unshare --mount-proc --root="$root" --wd=/root "$@"

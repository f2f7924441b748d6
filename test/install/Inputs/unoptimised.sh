#!/bin/sh
# A compiler launcher for the tests that build the project, to save them time.
exec "$@" -O0

// A fix that removes a line leaves the next one's indentation alone.

// RUN: grep -v '^ *//' %s > %t.c
// RUN: %tidy --checks='-*,cudactx-*' --fix %t.c -- %cuda_flags
// RUN: FileCheck %s --strict-whitespace < %t.c

#include <cuda.h>

int finish(void) {
  CUcontext borrowed;
  cuCtxGetCurrent(&borrowed);
  cuCtxDestroy(borrowed);
  // CHECK:      cuCtxGetCurrent(&borrowed);
  // CHECK-NEXT: {{^}}  return 0;
  return 0;
}

// Every spelling of an option is read, and the most specific one wins.

// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT --config='{CheckOptions: {cudactx.IgnoreErrorPaths: true}}'
// RUN: %check_cudactx %s --check-prefix=SILENT --config='{CheckOptions: {IgnoreErrorPaths: 1}}'
// RUN: %check_cudactx %s --check-prefix=SILENT --config='{CheckOptions: {cudactx-push-pop.IgnoreErrorPaths: On}}'
// RUN: %check_cudactx %s --config='{CheckOptions: {cudactx-context-leak.IgnoreErrorPaths: true}}'
// RUN: %check_cudactx %s --config='{CheckOptions: {cudactx.IgnoreErrorPaths: true, cudactx-push-pop.IgnoreErrorPaths: false}}'

// Only the checks that are on report, whichever of them runs the analysis.
// RUN: %check_cudactx %s --checks='-cudactx-*,cudactx-push-pop'
// RUN: %check_cudactx %s --check-prefix=SILENT --checks=-cudactx-push-pop

#include <cuda.h>

int clear(CUcontext context, CUdeviceptr buffer) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(context);
  if (cuMemsetD8(buffer, 0, 64) != CUDA_SUCCESS)
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}

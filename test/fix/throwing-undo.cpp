// A call that can throw does not move into a guard's destructor.
//
// RUN: %check_fix %s

#include <cuda.h>

static void check(CUresult status) {
  if (status != CUDA_SUCCESS)
    throw status;
}
static void release(CUdevice device) { check(cuDevicePrimaryCtxRelease(device)); }

void query(CUdevice device, unsigned *version) {
  CUcontext context;
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxGetApiVersion(context, version));
  release(device);
}

// FIXED-NOT:  UndoOnExit
// FIXED:      } catch (...) {
// FIXED:        throw;
// FIXED-NEXT: }
// FIXED-NEXT: release(device);

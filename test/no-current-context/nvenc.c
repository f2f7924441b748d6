// NVENC's calls are not known to fail with no context. They are advisories, and
// only where a sibling pushes around such a call.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT --config="{CheckOptions: {cudactx.OnlyHazards: true}}"
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DNEVER_PUSHED

#include <cuda.h>

typedef enum { NV_ENC_SUCCESS } NVENCSTATUS;
typedef struct {
  NVENCSTATUS (*nvEncMapInputResource)(void *, void *);
  NVENCSTATUS (*nvEncLockBitstream)(void *, void *);
} NV_ENCODE_API_FUNCTION_LIST;

typedef struct {
  NV_ENCODE_API_FUNCTION_LIST api;
  CUcontext cuda;
  CUdeviceptr surface;
  void *encoder;
} recorder;

void recorder_send(recorder *rec, const void *pixels, void *mapping) {
  cuCtxPushCurrent(rec->cuda);
  cuMemcpyHtoD(rec->surface, pixels, 4096);
#ifndef NEVER_PUSHED
  rec->api.nvEncMapInputResource(rec->encoder, mapping);
#endif
  cuCtxPopCurrent(NULL);
}

void recorder_receive(recorder *rec, void *bitstream) {
  rec->api.nvEncLockBitstream(rec->encoder, bitstream);
  // CHECK: :[[@LINE-1]]:12: warning: 'nvEncLockBitstream' runs in whatever context the caller has, if any, as 'recorder_receive' does not make 'recorder::cuda' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-11]]:3: note: 'recorder_send' makes it current here
}

// A toolkit that is newer than the table.
#define CUDA_VERSION 99000
CUresult cuCtxPushCurrent_v2(CUcontext context);
CUresult cuCtxFork(CUcontext *child);
CUresult cuCtxDestroy_v9(CUcontext context, unsigned flags);
CUresult cuDeviceAdopt(CUcontext context);
CUresult cuMemShuffle(CUdeviceptr block);
CUresult cuStreamSynchronize(unsigned flags);
cudaError_t cudaShuffle(void *block);

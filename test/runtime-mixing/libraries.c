// Each library counts, by its prefix and its status type.
//
// RUN: %check_cudactx %s

#include <cuda.h>

typedef enum { BLAS_OK } cublasStatus_t;
typedef enum { SPARSE_OK } cusparseStatus_t;
typedef enum { SOLVER_OK } cusolverStatus_t;
typedef enum { RAND_OK } curandStatus_t;
typedef enum { DNN_OK } cudnnStatus_t;
typedef enum { NPP_OK } NppStatus;
typedef enum { JPEG_OK } nvjpegStatus_t;
typedef enum { TENSOR_OK } cutensorStatus_t;
typedef enum { NCCL_OK } ncclResult_t;
cublasStatus_t cublasSscal_v2(void *handle);
cublasStatus_t cublasLtMatmul(void *handle);
cusparseStatus_t cusparseSpMV(void *handle);
cusolverStatus_t cusolverDnSgetrf(void *handle);
curandStatus_t curandGenerateUniform(void *generator);
cudnnStatus_t cudnnSoftmaxForward(void *handle);
NppStatus nppiSet_8u_C1R(void *image);
nvjpegStatus_t nvjpegDecode(void *handle);
cutensorStatus_t cutensorContract(void *handle);
ncclResult_t ncclAllReduce(void *comm);

#define UNDER_CREATED(work)                                                    \
  void use_##work(void *argument) {                                            \
    CUcontext ctx;                                                             \
    cuCtxCreate(&ctx, NULL, 0, 0);                                             \
    work(argument);                                                            \
    cuCtxDestroy(ctx);                                                         \
  }

UNDER_CREATED(cublasSscal_v2)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by cuBLAS; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'cublasSscal_v2' runs in the created context
UNDER_CREATED(cublasLtMatmul)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by cuBLASLt; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'cublasLtMatmul' runs in the created context
UNDER_CREATED(cusparseSpMV)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by cuSPARSE; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'cusparseSpMV' runs in the created context
UNDER_CREATED(cusolverDnSgetrf)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by cuSOLVER; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'cusolverDnSgetrf' runs in the created context
UNDER_CREATED(curandGenerateUniform)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by cuRAND; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'curandGenerateUniform' runs in the created context
UNDER_CREATED(cudnnSoftmaxForward)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by cuDNN; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'cudnnSoftmaxForward' runs in the created context
UNDER_CREATED(nppiSet_8u_C1R)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by NPP; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'nppiSet_8u_C1R' runs in the created context
UNDER_CREATED(nvjpegDecode)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by nvJPEG; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'nvjpegDecode' runs in the created context
UNDER_CREATED(cutensorContract)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by cuTENSOR; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'cutensorContract' runs in the created context
UNDER_CREATED(ncclAllReduce)
// CHECK: :[[@LINE-1]]:1: warning: context 'ctx' created here is used by NCCL; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
// CHECK-NEXT: :[[@LINE-2]]:15: note: 'ncclAllReduce' runs in the created context

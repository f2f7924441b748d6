// Host functions, stream callbacks and host nodes, of both APIs.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

static void CUDART_CB unpin(void *staging) {
  cudaFreeHost(staging);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaFreeHost' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
  // CHECK-NEXT: :[[@LINE+4]]:3: note: 'unpin' becomes a host function here
}

void host_function(cudaStream_t stream, void *staging) {
  cudaLaunchHostFunc(stream, unpin, staging);
}

static void CUDA_CB mark(CUstream stream, CUresult status, void *event) {
  if (status == CUDA_SUCCESS)
    cuEventRecord(event, stream);
    // CHECK: :[[@LINE-1]]:5: warning: 'cuEventRecord' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
    // CHECK-NEXT: :[[@LINE+4]]:3: note: 'mark' becomes a host function here
}

void stream_callback(CUstream stream, CUevent event) {
  cuStreamAddCallback(stream, mark, event, 0);
}

static void CUDART_CB await(void *stream) {
  cudaStreamSynchronize(stream);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaStreamSynchronize' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
  // CHECK-NEXT: :[[@LINE+6]]:3: note: 'await' becomes a host function here
}

void host_node(cudaGraph_t graph, cudaStream_t other) {
  cudaGraphNode_t node;
  struct cudaHostNodeParams params = {.fn = await, .userData = other};
  cudaGraphAddHostNode(&node, graph, NULL, 0, &params);
}

// A wait, a generic graph node, and lambdas that standard algorithms call.
//
// UNSUPPORTED: cuda-11
// RUN: %check_cudactx %s

#include <algorithm>
#include <cuda_runtime_api.h>
#include <vector>

using Rows = std::vector<void *>;

static void wait(void *event) {
  cudaEventSynchronize(static_cast<cudaEvent_t>(event));
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaEventSynchronize' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
  // CHECK-NEXT: :[[@LINE+29]]:3: note: 'wait' becomes a host function here
}

static void free_all(void *data) {
  Rows &rows = *static_cast<Rows *>(data);
  std::for_each(rows.begin(), rows.end(), [](void *row) {
    cudaFree(row);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaFree' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
    // CHECK-NEXT: :[[@LINE+22]]:3: note: 'free_all' becomes a host function here
    // CHECK-NEXT: :[[@LINE-4]]:3: note: through this call to the lambda
  });
}

static void prune(void *data) {
  Rows &rows = *static_cast<Rows *>(data);
  (void)std::remove_if(rows.begin(), rows.end(), [](void *row) {
    return cudaFreeHost(row) == cudaSuccess;
    // CHECK: :[[@LINE-1]]:12: warning: 'cudaFreeHost' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
    // CHECK-NEXT: :[[@LINE+13]]:3: note: 'prune' becomes a host function here
    // CHECK-NEXT: :[[@LINE-4]]:9: note: through this call to the lambda
  });
}

static void forget_all(void *data) {
  Rows &rows = *static_cast<Rows *>(data);
  std::for_each(rows.begin(), rows.end(), [](void *&row) { row = nullptr; });
}

void enqueue(cudaStream_t stream, cudaEvent_t event, Rows *rows) {
  cudaLaunchHostFunc(stream, wait, event);
  cudaLaunchHostFunc(stream, free_all, rows);
  cudaLaunchHostFunc(stream, prune, rows);
  cudaLaunchHostFunc(stream, forget_all, rows);
}

static void release(void *row) {
  cudaFree(row);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaFree' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
  // CHECK-NEXT: :{{[0-9]+}}:3: note: 'release' becomes a host function here
}

void add_node(cudaGraph_t graph, cudaGraphNode_t *node) {
  cudaGraphNodeParams params = {};
  params.type = cudaGraphNodeTypeHost;
  params.host.fn = release;
#if CUDART_VERSION >= 13000
  cudaGraphAddNode(node, graph, nullptr, nullptr, 0, &params);
#else
  cudaGraphAddNode(node, graph, nullptr, 0, &params);
#endif
}

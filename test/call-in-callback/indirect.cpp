// The call is in a lambda, a helper or a destructor.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <memory>

void in_a_lambda(cudaStream_t stream, void *scratch) {
  auto release = [](void *memory) {
    cudaFree(memory);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaFree' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
    // CHECK-NEXT: :[[@LINE+2]]:3: note: the lambda becomes a host function here
  };
  cudaLaunchHostFunc(stream, release, scratch);
}

static void retire(cudaEvent_t event) {
  cudaEventDestroy(event);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaEventDestroy' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
  // CHECK-NEXT: :[[@LINE+15]]:3: note: through this call to 'when_done'
  // CHECK-NEXT: :[[@LINE+9]]:3: note: 'on_idle' becomes a host function here
  // CHECK-NEXT: :[[@LINE+4]]:3: note: through this call to 'retire'
}

static void CUDART_CB on_idle(void *event) {
  retire(static_cast<cudaEvent_t>(event));
}

static void when_done(cudaStream_t stream, cudaHostFn_t action, void *data) {
  cudaLaunchHostFunc(stream, action, data);
}

// One warning, though it is queued twice.
void through_a_wrapper(cudaStream_t stream, cudaEvent_t start, cudaEvent_t end) {
  when_done(stream, on_idle, start);
  when_done(stream, on_idle, end);
}

struct Request {
  void *output;
  ~Request() {
    cudaFree(output);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaFree' is called from a host function, where CUDA calls are not permitted and can fail or deadlock [cudactx-call-in-callback]
    // CHECK-NEXT: :[[@LINE+10]]:3: note: 'on_reply' becomes a host function here
    // CHECK-NEXT: :[[@LINE+5]]:3: note: 'Request::~Request' runs here
  }
};

static void CUDART_CB on_reply(void *data) {
  delete static_cast<Request *>(data);
}

void in_a_destructor(cudaStream_t stream, std::unique_ptr<Request> request) {
  cudaLaunchHostFunc(stream, on_reply, request.release());
}

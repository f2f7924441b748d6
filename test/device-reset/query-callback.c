// A table's callback answers a query, and code in sight calls it through the table.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

static void memory(size_t *unused, size_t *total) {
  cudaMemGetInfo(unused, total);
  cudaDeviceReset();
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceReset' in 'memory' also frees the memory and plans of its callers [cudactx-device-reset]
}

static void unload(void) { cudaDeviceReset(); }

const struct backend {
  void (*memory)(size_t *, size_t *);
  void (*unload)(void);
} gpu_backend = {memory, unload};

void ask(const struct backend *b, size_t *unused, size_t *total) { b->memory(unused, total); }

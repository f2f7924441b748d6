// Objects that a static container or shared pointer ends, and one of a thread.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <map>
#include <memory>
#include <vector>

struct Buffer {
  ~Buffer() {
    MUST(cuMemFree(memory));
    // CHECK: :[[@LINE-1]]:10: warning: 'cuMemFree' can run after the driver has shut down, and its failure then ends the process [cudactx-static-destructor]
    // CHECK-NEXT: :[[@LINE+6]]:38: note: 'buffers' is constructed before the driver starts, so it is destroyed after the driver's shutdown
    // CHECK-NEXT: :[[@LINE+5]]:38: note: 'Buffer::~Buffer' runs here
    // CHECK-NEXT: :[[@LINE-4]]:5: note: the process is ended here
  }
  CUdeviceptr memory;
};
std::vector<std::unique_ptr<Buffer>> buffers;

struct Module {
  ~Module() {
    MUST(cuModuleUnload(handle));
    // CHECK: :[[@LINE-1]]:10: warning: 'cuModuleUnload' can run after the driver has shut down, and its failure then ends the process [cudactx-static-destructor]
    // CHECK-NEXT: :[[@LINE+6]]:23: note: 'modules' is constructed before the driver starts, so it is destroyed after the driver's shutdown
    // CHECK-NEXT: :[[@LINE+5]]:23: note: 'Module::~Module' runs here
    // CHECK-NEXT: :[[@LINE-4]]:5: note: the process is ended here
  }
  CUmodule handle;
};
std::map<int, Module> modules;

struct Queue {
  ~Queue() {
    MUST(cuStreamDestroy(stream));
    // CHECK: :[[@LINE-1]]:10: warning: 'cuStreamDestroy' can run after the driver has shut down, and its failure then ends the process [cudactx-static-destructor]
    // CHECK-NEXT: :[[@LINE+6]]:24: note: 'queue' is constructed before the driver starts, so it is destroyed after the driver's shutdown
    // CHECK-NEXT: :[[@LINE+5]]:24: note: 'Queue::~Queue' runs here
    // CHECK-NEXT: :[[@LINE-4]]:5: note: the process is ended here
  }
  CUstream stream;
};
std::shared_ptr<Queue> queue;

struct Timer {
  ~Timer() { MUST(cuEventDestroy(event)); }
  CUevent event;
};
thread_local Timer timer;

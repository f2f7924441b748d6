// Frees and work on a real stream need no context; the null stream does.
//
// UNSUPPORTED: cuda-11
// RUN: %check_cudactx %s

#include <cuda.h>
#include <thread>

void retire(CUdeviceptr frame, void *host, CUevent ready, CUmodule module) {
  std::thread([=] {
    cuEventSynchronize(ready);
    cuEventDestroy(ready);
    cuMemFree(frame);
    cuMemFreeHost(host);
    cuModuleUnload(module);
  }).detach();
}

void onAStream(CUdeviceptr frame, void *host, CUstream stream) {
  std::thread([=] { cuMemcpyDtoHAsync(host, frame, 64, stream); }).join();
}

void onTheNullStream(CUdeviceptr frame, void *host) {
  std::thread([=] {
    cuMemcpyDtoHAsync(host, frame, 64, nullptr);
    // CHECK: :[[@LINE-1]]:5: warning: 'cuMemcpyDtoHAsync' fails here, as no context is current on a new thread [cudactx-no-current-context]
    // CHECK-NEXT: :[[@LINE-3]]:3: note: through this call to the lambda
  }).join();
}

void texture(CUtexObject object) {
  std::thread([=] {
    cuTexObjectDestroy(object);
    // CHECK: :[[@LINE-1]]:5: warning: 'cuTexObjectDestroy' fails here, as no context is current on a new thread [cudactx-no-current-context]
    // CHECK-NEXT: :[[@LINE-3]]:3: note: through this call to the lambda
  }).join();
}

void library(CUlibrary *loaded, CUmodule *module, const char *path) {
  std::thread([=] {
    cuLibraryLoadFromFile(loaded, path, nullptr, nullptr, 0, nullptr, nullptr, 0);
    cuLibraryGetModule(module, *loaded);
    // CHECK: :[[@LINE-1]]:5: warning: 'cuLibraryGetModule' fails here, as no context is current on a new thread [cudactx-no-current-context]
    // CHECK-NEXT: :[[@LINE-4]]:3: note: through this call to the lambda
  }).join();
}

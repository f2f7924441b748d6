// A call with no body cannot have pushed a context that it was never given.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

void announce(const char *stage);
void activate(CUcontext context);

int main() {
  CUcontext primary;
  CUevent tick;
  announce("starting");
  cuInit(0);
  cuDevicePrimaryCtxRetain(&primary, 0);
#ifdef CORRECT
  activate(primary);
#else
  announce("retained");
#endif
  cuEventCreate(&tick, CU_EVENT_BLOCKING_SYNC);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuEventCreate' fails here, as no context is current after a retain with no push [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-8]]:3: note: retaining a context does not make it current
  cuEventDestroy(tick);
  cuDevicePrimaryCtxRelease(0);
}

// One condition, spelled one way at the push and another at the pop.
//
// RUN: %check_cudactx %s

#include <cuda.h>

enum class Memory { Host, Device, Managed };
enum { ForeignThread = 1, Blocking = 2 };

void byMask(CUcontext context, unsigned flags) {
  if ((flags & ForeignThread) != 0)
    cuCtxPushCurrent(context);
  cuCtxSynchronize();
  if (flags & ForeignThread)
    cuCtxPopCurrent(nullptr);
}

void byNegation(CUcontext context, bool bound) {
  if (false == bound)
    cuCtxPushCurrent(context);
  cuCtxSynchronize();
  if (!bound)
    cuCtxPopCurrent(nullptr);
}

void byCopy(CUcontext context, Memory kind) {
  const bool onHost = kind == Memory::Host;
  if (kind != Memory::Host)
    cuCtxPushCurrent(context);
  cuCtxSynchronize();
  if (not onHost)
    cuCtxPopCurrent(nullptr);
}

void anotherBit(CUcontext context, unsigned flags) {
  if ((flags & ForeignThread) != 0)
    cuCtxPushCurrent(context);
    // CHECK: :[[@LINE-1]]:5: warning: context 'context' pushed here is still on the stack when 'anotherBit' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
    // CHECK-NEXT: :[[@LINE+5]]:1: note: returning here without a pop
    // CHECK-NEXT: :[[@LINE+3]]:5: note: on other paths it is popped here
  cuCtxSynchronize();
  if (flags & Blocking)
    cuCtxPopCurrent(nullptr);
}

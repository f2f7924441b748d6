// Wrappers declares what functions with no source do.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx-push-pop.Wrappers: 'gpu::enter: push(handle=1, success=true); gpu::leave: pop; gpu_open: create(handle=result, device=1); gpu_close: destroy(handle=1)'}}"
// RUN: %check_cudactx %s --check-prefix=SILENT

struct Context;

namespace gpu {
bool enter(Context *ctx);
void leave();
} // namespace gpu
Context *gpu_open(int device);
void gpu_close(Context *ctx);
bool ready();

void balanced(Context *ctx) {
  if (!gpu::enter(ctx))
    return;
  ready();
  gpu::leave();
}

void unbalanced(Context *ctx) {
  if (!gpu::enter(ctx))
  // CHECK: :[[@LINE-1]]:8: warning: context 'ctx' pushed here is still on the stack when 'unbalanced' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+4]]:3: note: on other paths it is popped here
    return;
  if (!ready())
    return;
  gpu::leave();
}

void closed() {
  if (Context *ctx = gpu_open(0))
    gpu_close(ctx);
}

void leaked() {
  Context *ctx = gpu_open(0);
  // CHECK: :[[@LINE-1]]:18: warning: the context created here is not destroyed when 'leaked' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+3]]:15: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here with the handle lost
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is destroyed here
  if (!ctx || !ready())
    return;
  gpu_close(ctx);
}

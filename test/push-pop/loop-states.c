// A fault in a state that only a later round of the loop reaches.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

int next_packet(const void **data, size_t *size);

int play(CUcontext context, CUdeviceptr surface) {
  enum { SEEKING, PLAYING } phase = SEEKING;
  const void *data;
  size_t size;
  while (next_packet(&data, &size)) {
    switch (phase) {
    case SEEKING:
      if (size > 4)
        phase = PLAYING;
      break;
    case PLAYING:
      cuCtxPushCurrent(context);
      // CHECK: :[[@LINE-1]]:7: warning: context 'context' pushed here is still on the stack when 'play' returns, if 'cuMemcpyHtoD' fails [cudactx-push-pop]
      // CHECK-NEXT: :[[@LINE+3]]:11: note: assuming 'cuMemcpyHtoD' fails
      // CHECK-NEXT: :[[@LINE+6]]:9: note: returning here without a pop
      // CHECK-NEXT: :[[@LINE+7]]:7: note: on other paths it is popped here
      if (cuMemcpyHtoD(surface, data, size) != CUDA_SUCCESS) {
#ifdef CORRECT
        cuCtxPopCurrent(NULL);
#endif
        return -1;
      }
      cuCtxPopCurrent(NULL);
      break;
    }
  }
  return 0;
}

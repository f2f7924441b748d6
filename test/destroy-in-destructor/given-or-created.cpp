// An object that makes a context only if it is given none, and destroys either.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

class Decoder {
public:
  explicit Decoder(CUcontext given) : ctx(given) {
    if (given)
      MUST(cuCtxPushCurrent(given));
    else
      MUST(cuCtxCreate(&ctx, nullptr, 0, 0));
    MUST(cuStreamCreate(&stream, 0));
    MUST(cuCtxPopCurrent(nullptr));
  }
  ~Decoder() {
    cuStreamDestroy(stream);
    cuCtxDestroy(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: 'Decoder::~Decoder' destroys context 'ctx', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
    // CHECK-NEXT: :[[@LINE-8]]:12: note: the context is created here
    // CHECK-NEXT: :[[@LINE-15]]:7: note: 'Decoder' holds 'stream', so it is a user of the context and not its owner
    // CHECK-NEXT: :[[@LINE-4]]:5: note: unsafe fix: retain the primary context instead of creating one; first confirm that this destroy gets no context from elsewhere, which would still need it
  }

private:
  CUcontext ctx;
  CUstream stream;
};

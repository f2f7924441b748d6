// A temporary guard gets a name.
// RUN: %check_fix %s
#include "Inputs/work.h"

struct Push {
  Push() { MUST(cuCtxPushCurrent(shared)); }
  explicit Push(CUcontext ctx, int = 0) { MUST(cuCtxPushCurrent(ctx)); }
  ~Push() { cuCtxPopCurrent(nullptr); }
  static CUcontext shared;
};

void braces(CUcontext ctx) {
  Push{ctx};
  cuCtxSynchronize();
}

// FIXED:        Push guard2{ctx};

void parentheses(CUcontext ctx, int guard) {
  Push (ctx, guard);
  cuCtxSynchronize();
}

// FIXED:        Push guard2(ctx, guard);

void no_arguments() {
  Push();
  cuCtxSynchronize();
}

// FIXED:        Push guard2;

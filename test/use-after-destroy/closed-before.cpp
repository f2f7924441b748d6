// Teardown that asks whether there is still anything to do.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

class Encoder {
public:
  explicit Encoder(CUcontext ctx) : ctx(ctx), open(true) {}
  void close();
  ~Encoder() {
    if (!open)
      return;
    cuCtxPushCurrent(ctx);
    cuCtxPopCurrent(nullptr);
  }

private:
  CUcontext ctx;
  bool open;
};

void closed_out_of_sight() {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, 0));
  Encoder encoder(ctx);
  encoder.close();
  cuCtxDestroy(ctx);
}

struct Home {
  CUcontext ctx;
  bool alive;
};

struct Array {
  ~Array() {
    if (!home->alive)
      return;
    cuCtxPushCurrent(home->ctx);
    cuCtxPopCurrent(nullptr);
  }
  Home *home;
};

// Its part reads the flag through a pointer to the whole.
class Simulation : Home {
public:
  Simulation() {
    MUST(cuCtxCreate(&ctx, nullptr, 0, 0));
    MUST(cuCtxPopCurrent(nullptr));
    alive = true;
    positions.home = this;
  }
  ~Simulation() {
    cuCtxDestroy(ctx);
    alive = false;
  }

private:
  Array positions;
};

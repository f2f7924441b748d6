#pragma once
#include <cuda.h>
#include <stdlib.h>

#define CHECK(call) do { if (call) abort(); } while (0)

class Session {
public:
  explicit Session(int ordinal);
  Session(const Session &) = delete;
  ~Session();

private:
  CUdevice device = 0;
  CUcontext context = nullptr;
};

void spectrum(int points);

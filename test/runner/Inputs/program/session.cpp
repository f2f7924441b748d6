#include "session.h"

Session::Session(int ordinal) {
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&device, ordinal));
  CHECK(cuCtxCreate(&context, nullptr, 0, device));
}

// Queries about devices need no context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(void) {
  int value;
  size_t total;
  CUdevice dev;
  cuInit(0);
  cuDriverGetVersion(&value);
  cuDeviceGetCount(&value);
  cuDeviceGet(&dev, 0);
  cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, dev);
  cuDeviceTotalMem(&total, dev);
}

/* What the tests of fixes share: an error macro, and some runtime work. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(call)                                                             \
  do {                                                                         \
    if ((call) != 0)                                                           \
      exit(1);                                                                 \
  } while (0)

#define WORK() cudaDeviceSynchronize()

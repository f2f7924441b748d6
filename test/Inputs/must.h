// An error macro that ends the process, as most programs have.
#include <cuda.h>
#include <stdlib.h>

#define MUST(call)                                                             \
  do {                                                                         \
    if ((call) != 0)                                                           \
      exit(1);                                                                 \
  } while (0)

#include "session.h"
#include <cufft.h>

void spectrum(int points) {
  cufftHandle plan;
  CHECK(cufftPlan1d(&plan, points, CUFFT_C2C, 1));
  CHECK(cufftDestroy(plan));
}

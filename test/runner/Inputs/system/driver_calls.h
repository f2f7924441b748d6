#include <cuda.h>

namespace vendor {
using Handle = CUcontext;
inline void enter(Handle H) { cuCtxPushCurrent(H); }
} // namespace vendor

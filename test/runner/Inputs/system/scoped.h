#include <driver_calls.h>

namespace vendor {
inline void begin(Handle H) { enter(H); }
} // namespace vendor

// Applies the changes of a plan to a copy of a function's IR.

#ifndef CUDACTX_FIX_VERIFY_PATCH_H
#define CUDACTX_FIX_VERIFY_PATCH_H

#include "fix/Plan.h"

namespace cudactx::fix {

/// \p FirstLocal is the number for the first variable that the plan declares.
void patch(ir::Function &Copy, const Change &What, uint32_t FirstLocal);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_VERIFY_PATCH_H

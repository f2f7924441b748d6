// Turns a verified plan into edits of the text.

#ifndef CUDACTX_FIX_RENDER_RENDER_H
#define CUDACTX_FIX_RENDER_RENDER_H

#include "fix/Plan.h"
#include "llvm/ADT/StringSet.h"

namespace cudactx::fix {

/// Refuses the plan if it cannot be written. \p Taken has the names of the
/// functions and macros that are in use, and gets those that the fix adds.
std::vector<Edit> render(FixPlan &Plan, llvm::StringSet<> &Taken);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_RENDER_RENDER_H

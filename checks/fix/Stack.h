// Decides whether a destroy pops its context.

#ifndef CUDACTX_FIX_STACK_H
#define CUDACTX_FIX_STACK_H

#include "fix/Program.h"

namespace cudactx::fix {

/// Whether the context is current at \p End, if that is the same on all paths.
std::optional<bool> isCurrentAt(const Program &Prog,
                                const rules::ContextLifetime &Lifetime,
                                const rules::ContextLifetime::End &End);

bool changesStack(const ir::Op &Op);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_STACK_H

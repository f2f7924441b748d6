// The reasons why a created context cannot become the primary one, however its
// calls are written.

#ifndef CUDACTX_FIX_PRECONDITIONS_H
#define CUDACTX_FIX_PRECONDITIONS_H

#include "fix/Fixes.h"

namespace cudactx::fix {

/// A fault in the file of \p Near that will still be there after the fixes.
const rules::Diagnostic *findUnfixed(const rules::Report &Report, Check Kind,
                                     const Site &Near);

/// Each of these has the editor refuse if it returns false.
bool canBePrimary(const FixContext &Ctx,
                  const rules::ContextLifetime &Lifetime);
bool canBeRelease(const FixContext &Ctx,
                  const rules::ContextLifetime::End &End);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PRECONDITIONS_H

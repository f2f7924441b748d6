// Checks the semantic preconditions for replacing a created context with the
// primary one.

#ifndef CUDACTX_FIX_PRECONDITIONS_H
#define CUDACTX_FIX_PRECONDITIONS_H

#include "fix/Fixes.h"

namespace cudactx::fix {

/// Finds a diagnostic of \p Kind in the file of \p Near that has no fix.
const rules::Diagnostic *findUnfixed(const rules::Report &Report, Check Kind,
                                     const Site &Near);

/// These call Editor::refuse() when they return false.
bool canBePrimary(const FixContext &Ctx,
                  const rules::ContextLifetime &Lifetime);
bool canBeRelease(const FixContext &Ctx,
                  const rules::ContextLifetime::End &End);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PRECONDITIONS_H

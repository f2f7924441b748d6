// What the user must confirm before created contexts become the primary one,
// where only the source text tells. rules/Sharing.h has the rest.

#ifndef CUDACTX_FIX_PLAN_PRECONDITIONS_H
#define CUDACTX_FIX_PLAN_PRECONDITIONS_H

#include "fix/Plan.h"

namespace cudactx::fix {

/// The contexts that one plan converts, and their calls.
struct ConvertedContexts {
  llvm::ArrayRef<const rules::ContextLifetime *> Group;
  llvm::ArrayRef<EditableCall> Starts;
  llvm::ArrayRef<EditableCall> Ends;
};

bool endsAt(const rules::ContextLifetime &Lifetime, const Place &At);

/// Adds to the risks of \p Plan.
void confirmPreconditions(const Program &Prog, const rules::Report &Report,
                          const ConvertedContexts &Converted, FixPlan &Plan);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PLAN_PRECONDITIONS_H

// Declares the fixes. Each one makes its edits or calls Editor::refuse().

#ifndef CUDACTX_FIX_FIXES_H
#define CUDACTX_FIX_FIXES_H

#include "fix/Editor.h"

namespace cudactx::fix {

struct FixContext {
  const Program &Prog;
  const rules::Report &Report;
  Editor &Edits;
  /// Notes to show the user if the fix succeeds.
  std::vector<Note> &Notes;
};

// CreateToRetain.cpp

/// \p Lifetime and every context that transitively shares a create or destroy
/// with it.
std::vector<size_t> convertedWith(const rules::Report &Report, size_t Lifetime);
bool createToRetain(const FixContext &Ctx, llvm::ArrayRef<size_t> Lifetimes);
bool destroyToRelease(const FixContext &Ctx, const rules::FixPlan &Plan);

// Exits.cpp

/// \p Plans are all the plans for the exits of one function.
bool undoBeforeExits(const FixContext &Ctx,
                     llvm::ArrayRef<const rules::FixPlan *> Plans);

// Statements.cpp

bool pushAfterRetain(const FixContext &Ctx, const rules::FixPlan &Plan);
bool nameGuard(const FixContext &Ctx, const rules::FixPlan &Plan);
/// Whether \p Destroy is redundant, because the context's owner destroys or
/// releases it anyway.
bool isSuperfluous(const Program &Prog, const rules::Report &Report,
                   const Site &Destroy);
bool removeCall(const FixContext &Ctx, const rules::FixPlan &Plan);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_FIXES_H

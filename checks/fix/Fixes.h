// The fixes. Each either makes its edits or has the editor refuse.

#ifndef CUDACTX_FIX_FIXES_H
#define CUDACTX_FIX_FIXES_H

#include "fix/Editor.h"

namespace cudactx::fix {

struct FixContext {
  const Program &Prog;
  const rules::Report &Report;
  Editor &Edits;
  /// What the user should know about the fix, if it is made.
  std::vector<Note> &Notes;
};

// CreateToRetain.cpp

/// The contexts that share a destroy with \p Lifetime, in turn, and itself.
std::vector<size_t> convertedWith(const rules::Report &Report, size_t Lifetime);
bool createToRetain(const FixContext &Ctx, llvm::ArrayRef<size_t> Lifetimes);
bool destroyToRelease(const FixContext &Ctx, const rules::FixPlan &Plan);

// Exits.cpp

/// \p Cures are all those for the exits of one function.
bool undoBeforeExits(const FixContext &Ctx,
                     llvm::ArrayRef<const rules::FixPlan *> Plans);

// Statements.cpp

bool pushAfterRetain(const FixContext &Ctx, const rules::FixPlan &Plan);
bool nameGuard(const FixContext &Ctx, const rules::FixPlan &Plan);
/// Whether whoever acquired the context ends it, whatever \p Destroy does.
bool isSuperfluous(const Program &Prog, const rules::Report &Report,
                   const Site &Destroy);
bool removeCall(const FixContext &Ctx, const rules::FixPlan &Plan);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_FIXES_H

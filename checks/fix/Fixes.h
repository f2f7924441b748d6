// The fixes. Each either makes its edits or has the editor refuse.

#ifndef CUDACTX_FIX_FIXES_H
#define CUDACTX_FIX_FIXES_H

#include "fix/Editor.h"

namespace cudactx::fix {

struct Job {
  const Program &Whole;
  const rules::Report &Report;
  Editor &Edits;
  /// What the user should know about the fix, if it is made.
  std::vector<Note> &Notes;
};

// CreateToRetain.cpp

/// The contexts that share a destroy with \p Life, in turn, and itself.
std::vector<size_t> convertedWith(const rules::Report &Report, size_t Life);
bool createToRetain(const Job &J, llvm::ArrayRef<size_t> Lives);
bool destroyToRelease(const Job &J, const rules::FixPlan &Plan);

// Exits.cpp

/// \p Cures are all those for the exits of one function.
bool undoBeforeExits(const Job &J,
                     llvm::ArrayRef<const rules::FixPlan *> Plans);

// Statements.cpp

bool pushAfterRetain(const Job &J, const rules::FixPlan &Plan);
bool nameGuard(const Job &J, const rules::FixPlan &Plan);
/// Whether whoever acquired the context ends it, whatever \p Destroy does.
bool isSuperfluous(const Program &Whole, const rules::Report &Report,
                   const Site &Destroy);
bool removeCall(const Job &J, const rules::FixPlan &Plan);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_FIXES_H

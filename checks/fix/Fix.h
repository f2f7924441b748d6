// Turns the plan of each diagnostic into edits, or into a note that says why
// not.

#ifndef CUDACTX_FIX_FIX_H
#define CUDACTX_FIX_FIX_H

#include "rules/Report.h"

namespace cudactx::fix {

/// Whether attachFixes() has anything to do, and so needs each unit's Spelling.
bool hasFixPlans(const rules::Report &Report);

/// Fills in the Repair, FixNotes and FixedWith of each diagnostic that has a
/// plan. \p Units are those that were given to rules::analyze. No two repairs
/// overlap, and each is right with or without the others.
void attachFixes(rules::Report &Report, llvm::ArrayRef<const ir::Unit *> Units);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_FIX_H

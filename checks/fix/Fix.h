// Turns the remedy of each fault into edits, or into a note that says why not.

#ifndef CUDACTX_FIX_FIX_H
#define CUDACTX_FIX_FIX_H

#include "rules/Report.h"

namespace cudactx::fix {

/// Whether attachFixes() has anything to do, and so needs each unit's Spelling.
bool hasFixPlans(const rules::Report &Report);

/// Fills in the Repair of each fault that can be cured safely, and adds notes.
/// \p Units are those that were given to rules::analyze. No two repairs
/// overlap, and each is right with or without the others.
///
/// One repair may cure several faults. Returns for each fault the index of the
/// one that has its repair, if there is any.
llvm::SmallVector<size_t> attachFixes(rules::Report &Report,
                                      llvm::ArrayRef<const ir::Unit *> Units);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_FIX_H

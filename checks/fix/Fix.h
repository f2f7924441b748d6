// Gives each diagnostic a safe fix, an unsafe one, or a note that says why it
// has neither.

#ifndef CUDACTX_FIX_FIX_H
#define CUDACTX_FIX_FIX_H

#include "rules/Report.h"
#include <map>

namespace cudactx::fix {

/// What the analysis of a fixed program has shown.
struct Verdict {
  /// Why the fix is wrong, if it is.
  std::optional<Note> Failure;
  std::vector<Note> Risks;
  /// The diagnostics that are gone, as indices into Report::Diagnostics.
  std::vector<size_t> Cured;
};

/// The verdicts for one report, by a hash of the fixed IR.
using VerdictCache = std::map<uint64_t, Verdict>;

/// Whether attachFixes() needs each unit's Spelling.
bool asksForFixes(const rules::Report &Report);

/// Fills in the Repair and the FixedWith of each diagnostic. \p Units and
/// \p Options are those of rules::analyze. No two fixes overlap, and each is
/// right by itself, with the other safe ones, and with all.
void attachFixes(rules::Report &Report, llvm::ArrayRef<const ir::Unit *> Units,
                 const rules::Settings &Options, VerdictCache *Known = nullptr);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_FIX_H

// A set of fixes, as edits sorted by file.

#ifndef CUDACTX_RUNNER_FINDINGS_PATCH_H
#define CUDACTX_RUNNER_FINDINGS_PATCH_H

#include "support/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace cudactx::runner {

struct Patch {
  /// By real path; each file's are in order and do not overlap.
  std::map<std::string, std::vector<Edit>> Edits;
  unsigned FixCount = 0;

  /// Adds all of the fix's edits, or none if one overlaps an edit that is here.
  bool add(const Fix &F);
};

/// Applies \p Edits to \p Text, which starts at file offset \p Start and must
/// contain all of them.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits,
                       size_t Start = 0);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_PATCH_H

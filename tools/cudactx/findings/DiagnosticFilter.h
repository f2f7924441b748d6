// Keeps a finding if clang-tidy would show it for some unit that includes its
// file.

#ifndef CUDACTX_RUNNER_FINDINGS_DIAGNOSTICFILTER_H
#define CUDACTX_RUNNER_FINDINGS_DIAGNOSTICFILTER_H

#include "findings/ProgramResults.h"
#include "project/Project.h"
#include "project/TidyConfig.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <set>

namespace cudactx::runner {

class DiagnosticFilter {
public:
  void add(const ir::Unit &Lowered, const Unit &Checked);

  /// Appends \p F to \p Results if some unit's configuration asks for it.
  void addIfShown(Finding F, std::vector<Result> &Results) const;
  /// Whether one of the units includes the file.
  bool reads(llvm::StringRef File) const {
    return ConfigsByFile.contains(File);
  }

private:
  bool passes(const Place &At, const UnitConfig &Config) const;

  /// The real paths of the files that pass any filter.
  llvm::StringSet<> Named;
  /// By real path, the other paths under which headers were found.
  llvm::StringMap<std::set<std::string>> Spellings;
  llvm::StringSet<> MainFiles;
  llvm::StringSet<> SystemFiles;
  llvm::StringMap<llvm::SmallPtrSet<const UnitConfig *, 2>> ConfigsByFile;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_DIAGNOSTICFILTER_H

// Keeps a finding if clang-tidy would show it for some unit that includes its
// file.

#ifndef CUDACTX_RUNNER_FINDINGS_DIAGNOSTICFILTER_H
#define CUDACTX_RUNNER_FINDINGS_DIAGNOSTICFILTER_H

#include "findings/ProgramResults.h"
#include "project/TidyConfig.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cudactx::runner {

class DiagnosticFilter {
public:
  void add(const ir::Unit &Lowered, const UnitConfig &Config);
  /// Appends \p F to \p Results if some unit's configuration asks for it.
  void addIfShown(Finding F, std::vector<Result> &Results) const;
  /// Whether one of the units includes the file.
  bool reads(llvm::StringRef File) const {
    return ConfigsByFile.contains(File);
  }

private:
  bool passes(const Place &At, const UnitConfig &Config) const;

  llvm::StringSet<> MainFiles;
  llvm::StringSet<> SystemFiles;
  llvm::StringMap<llvm::SmallPtrSet<const UnitConfig *, 2>> ConfigsByFile;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_DIAGNOSTICFILTER_H

// Runs the whole analysis on one parsed unit.

#ifndef CUDACTX_TIDY_UNITANALYSIS_H
#define CUDACTX_TIDY_UNITANALYSIS_H

#include "engine/SummaryCache.h"
#include "fix/Fix.h"
#include "ir/Summaries.h"
#include "tidy/Configuration.h"
#include "llvm/Support/FileSystem.h"

namespace clang {
class ASTContext;
class SourceLocation;
} // namespace clang

namespace cudactx {

/// Caches its last result, since an editor reruns it after each keystroke, and
/// that of each function, which also serves to verify fixes.
class UnitAnalysis {
public:
  explicit UnitAnalysis(bool InEditor) : InEditor(InEditor) {}

  /// Omits findings located in other translation units. Fails if the summaries
  /// file exists but cannot be read.
  llvm::Expected<std::vector<Finding>>
  run(clang::ASTContext &Context, llvm::ArrayRef<clang::SourceLocation> Errors,
      const Configuration &Config);

private:
  /// A report, and the inputs that produced it.
  struct Analysis {
    ir::Unit Own;
    /// Own, then the units of Others that are up to date.
    std::vector<const ir::Unit *> Units;
    std::vector<std::pair<std::string, std::string>> Options;
    rules::Report Report;
    fix::VerdictCache Verdicts;
  };

  rules::Settings settingsFor(const Configuration &Config);
  llvm::Error readOthers(const std::string &Path);
  Analysis &analyze(ir::Unit Own, llvm::ArrayRef<const ir::Unit *> Fresh,
                    const Configuration &Config);

  const bool InEditor;
  engine::SummaryCache Functions;
  ir::Summaries Others;
  /// The status of the file from which Others was read.
  llvm::sys::fs::file_status OthersStatus;
  std::optional<Analysis> Last;
};

} // namespace cudactx

#endif // CUDACTX_TIDY_UNITANALYSIS_H

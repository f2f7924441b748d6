// Runs the whole analysis on one parsed unit.

#ifndef CUDACTX_TIDY_UNITANALYSIS_H
#define CUDACTX_TIDY_UNITANALYSIS_H

#include "ir/Summaries.h"
#include "tidy/Configuration.h"
#include "llvm/Support/FileSystem.h"

namespace clang {
class ASTContext;
class SourceLocation;
} // namespace clang

namespace cudactx {

/// It remembers its last run, since an editor asks again after each keystroke.
/// What it finds does not depend on that.
class UnitAnalysis {
public:
  /// One fix may cure several findings. An editor offers it on each of them,
  /// but clang-tidy would apply it once for each.
  explicit UnitAnalysis(bool RepeatsFixes) : RepeatsFixes(RepeatsFixes) {}

  /// Leaves the findings in other units to those. It fails if the summaries
  /// file is there but cannot be read.
  llvm::Expected<std::vector<Finding>>
  run(clang::ASTContext &Context, llvm::ArrayRef<clang::SourceLocation> Errors,
      const Configuration &Config);

private:
  /// A report, and all that it came from.
  struct Analysis {
    ir::Unit Own;
    /// Own, and then those of Others that are fresh.
    std::vector<const ir::Unit *> Units;
    std::vector<std::pair<std::string, std::string>> Options;
    rules::Report Report;
  };

  llvm::Error readOthers(const std::string &Path);
  Analysis &analyze(ir::Unit Own, llvm::ArrayRef<const ir::Unit *> Fresh,
                    const Configuration &Config);

  const bool RepeatsFixes;
  ir::Summaries Others;
  /// That of the file from which Others was read.
  llvm::sys::fs::file_status OthersStatus;
  std::optional<Analysis> Last;
};

} // namespace cudactx

#endif // CUDACTX_TIDY_UNITANALYSIS_H

// The baseline: findings that a project has accepted.

#ifndef CUDACTX_RUNNER_FINDINGS_BASELINE_H
#define CUDACTX_RUNNER_FINDINGS_BASELINE_H

#include "findings/ProgramResults.h"
#include "findings/Sources.h"

namespace cudactx::runner {

/// Identifies a finding without its line number, message or absolute path, so
/// that it survives unrelated edits, reworded messages and a moved checkout.
struct BaselineEntry {
  std::string Check;
  /// Relative to the project's folder.
  std::string File;
  std::string Function;
  /// The reported line without its white space and trailing comment.
  std::string Code;
  /// The worst that is accepted. Format 1 has neither, and accepts any.
  Grade Worst = Grade::Hazard;
  std::optional<int64_t> Exits;

  static BaselineEntry of(const Finding &F, llvm::StringRef Folder,
                          Sources &Files);
  auto tied() const {
    return std::tie(File, Function, Check, Code, Worst, Exits);
  }
  bool operator<(const BaselineEntry &Other) const {
    return tied() < Other.tied();
  }
};

/// A finding that is there twice is listed twice.
using Baseline = std::vector<BaselineEntry>;

std::string formatBaseline(Baseline Accepted);
llvm::Expected<Baseline> parseBaseline(llvm::StringRef Bytes);
llvm::Expected<Baseline> readBaseline(llvm::StringRef Path);

/// Each entry hides at most one result. Returns the entries that match none.
Baseline dropAccepted(std::vector<Result> &Results, const Baseline &Accepted,
                      llvm::StringRef Folder, Sources &Files);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_BASELINE_H

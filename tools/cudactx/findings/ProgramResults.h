// The results of the analysis, as plain data that can be cached and printed.

#ifndef CUDACTX_RUNNER_FINDINGS_PROGRAMRESULTS_H
#define CUDACTX_RUNNER_FINDINGS_PROGRAMRESULTS_H

#include "rules/Report.h"
#include "llvm/Support/Error.h"

namespace cudactx::runner {

struct Result {
  Finding Shown;
  /// WarningsAsErrors names its check.
  bool IsError = false;

  llvm::StringRef severity() const { return IsError ? "error" : "warning"; }
  bool hasFix(Applicability Least) const {
    return Shown.Repair.Is >= Least && !Shown.Repair.Edits.empty();
  }
};

struct Call {
  Place At;
  std::string Callee;
  /// The function that makes the call.
  std::string Caller;
};

/// One entry of --map. See rules::ContextLifetime and rules::RuntimeStart.
struct MapEntry {
  enum Kind : uint8_t { Created, Retained, StartedByRuntime };
  Call Start;
  Kind Is = Created;
  std::string Device;
  /// The variable that receives the handle, as written.
  std::string Variable;
  std::vector<std::string> Holders;
  std::vector<std::string> Libraries;
  std::vector<Call> Ends;
  bool Escapes = false;
  bool IsIncomplete = false;
};

struct ProgramResults {
  /// Both are sorted by location.
  std::vector<Result> Results;
  std::vector<MapEntry> Contexts;
  rules::Statistics Stats;
  /// The notes of --explain.
  std::vector<Note> Explanation;
  /// If a unit has errors: the names of the functions that were analysed.
  std::vector<std::string> NamesNearCuda;
  /// The most bodies that one function has, under different macros.
  unsigned Configurations = 1;
};

std::string encodeResults(const ProgramResults &O);
llvm::Expected<ProgramResults> decodeResults(llvm::StringRef Bytes);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_PROGRAMRESULTS_H

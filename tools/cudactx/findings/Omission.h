// Something that a run has not checked, although no unit failed for it.

#ifndef CUDACTX_RUNNER_FINDINGS_OMISSION_H
#define CUDACTX_RUNNER_FINDINGS_OMISSION_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudactx::runner {

struct Omission {
  /// "error", "warning" or "note", as on standard error.
  llvm::StringRef Severity;
  std::string Message;
  /// Empty if it is about the whole run.
  std::string File = "";
  /// Zero if it is about the whole file.
  unsigned Line = 0;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_OMISSION_H

// Names the likely cause of a failed parse, and its cure.

#ifndef CUDACTX_RUNNER_PARSE_ADVICE_H
#define CUDACTX_RUNNER_PARSE_ADVICE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudactx::runner {

struct FailedParse {
  /// As Clang printed them, with their notes.
  llvm::StringRef Errors;
  /// The cuda.h that was read, if any.
  llvm::StringRef CudaHeader;
  bool IsCudaLanguage = false;
};

std::string explain(const FailedParse &Failure);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_ADVICE_H

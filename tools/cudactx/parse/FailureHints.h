// Explains why a parse probably failed, and how to fix it.

#ifndef CUDACTX_RUNNER_PARSE_FAILUREHINTS_H
#define CUDACTX_RUNNER_PARSE_FAILUREHINTS_H

#include "database/Translate.h"
#include "parse/Inputs.h"

namespace cudactx::runner {

struct FailedParse {
  const database::Command &Compile;
  /// As Clang printed them, with their notes.
  llvm::StringRef Errors;
  llvm::ArrayRef<Input> Inputs;
};

std::string explainParseFailure(const FailedParse &Failure);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_FAILUREHINTS_H

// Finds out whether the errors of a unit can bear on CUDA.

#ifndef CUDACTX_RUNNER_PARSE_BROKENBODIES_H
#define CUDACTX_RUNNER_PARSE_BROKENBODIES_H

#include "api/Recognize.h"
#include "ir/Unit.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace cudactx::runner {

/// The identifiers in the functions that have the errors. Nothing if an error
/// is outside every function's body, or such a function names CUDA.
std::optional<std::vector<std::string>>
findNamesNearErrors(clang::ASTContext &Context, const clang::Preprocessor &PP,
                    llvm::ArrayRef<clang::SourceLocation> Errors,
                    const ir::Unit &Lowered, const api::Recognizer &Api);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_BROKENBODIES_H

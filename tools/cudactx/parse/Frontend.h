// Runs Clang's front end, skipping whatever lowering does not need.

#ifndef CUDACTX_RUNNER_PARSE_FRONTEND_H
#define CUDACTX_RUNNER_PARSE_FRONTEND_H

#include "api/Recognize.h"
#include "database/Translate.h"
#include "parse/ErrorLog.h"
#include "parse/ParsedUnit.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudactx::runner {

struct ParseOptions {
  llvm::StringRef ResourceFolder;
  Dialect Accepts = Dialect::Standard;
  /// Keep the warnings that Clang makes errors by default and GCC does not,
  /// such as for a call of an undeclared function in C.
  bool IsStrict = false;
};

using UnitHandler = llvm::function_ref<void(clang::ASTContext &)>;

/// \p Handle is not called if the file is missing or the command is invalid.
void runFrontend(const database::Command &Compile, const ParseOptions &Options,
                 const api::Recognizer &Api,
                 const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
                 ErrorLog &Log, UnitHandler Handle);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_FRONTEND_H

// Parses the text of one .clang-tidy file.

#ifndef CUDACTX_RUNNER_PROJECT_CONFIGFILE_H
#define CUDACTX_RUNNER_PROJECT_CONFIGFILE_H

#include "base/Console.h"
#include "clang-tidy/ClangTidyOptions.h"

namespace cudactx::runner {

/// A key that this clang-tidy does not know only gets a warning, since a
/// project's file is often written for an older or a newer one.
llvm::Expected<clang::tidy::ClangTidyOptions>
parseConfigFile(llvm::MemoryBufferRef File, Console &Log);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PROJECT_CONFIGFILE_H

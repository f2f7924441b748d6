// Locates the files installed with this program, relative to the executable.

#ifndef CUDACTX_RUNNER_BASE_INSTALLATION_H
#define CUDACTX_RUNNER_BASE_INSTALLATION_H

#include "llvm/Support/Error.h"
#include <string>

namespace cudactx::runner {

llvm::StringRef version();

llvm::Expected<std::string> findPlugin();

/// The folder with Clang's own headers, such as stddef.h.
llvm::Expected<std::string> findResourceFolder();

/// Differs between any two builds of the runner or of Clang.
llvm::Expected<uint64_t> buildIdentity();

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_INSTALLATION_H

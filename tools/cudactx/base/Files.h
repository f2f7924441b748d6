// Writes files atomically.

#ifndef CUDACTX_RUNNER_BASE_FILES_H
#define CUDACTX_RUNNER_BASE_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cudactx::runner {

/// Replaces the file atomically, creating its folder if needed. Preserves its
/// mode and owner, and writes through a symbolic link.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

struct Replacement {
  std::string Path;
  llvm::StringRef Old;
  std::string New;
};

/// Replaces all of the files, even if this process is killed meanwhile. It
/// replaces none if one cannot be written or no longer has its old contents.
llvm::Error replaceTogether(llvm::ArrayRef<Replacement> Files);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_FILES_H

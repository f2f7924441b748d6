// Absolute and relative paths.

#ifndef CUDACTX_RUNNER_BASE_PATHS_H
#define CUDACTX_RUNNER_BASE_PATHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cudactx::runner {

std::string workingDirectory();

/// Absolute, with links resolved if the file exists.
std::string realPath(llvm::StringRef Path);

bool isInside(llvm::StringRef Path, llvm::StringRef Folder);

/// Both are absolute. The result may start with `..`.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// Relative if the file is inside \p Folder.
std::string shownPath(llvm::StringRef Path, llvm::StringRef Folder);

/// The repository that the run was started in, or else the working directory,
/// if \p File is there.
std::optional<std::string> repositoryOf(llvm::StringRef File);

/// The deepest folder that holds all of \p Files, of which there is at least
/// one.
std::string commonFolder(llvm::ArrayRef<std::string> Files);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_PATHS_H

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

/// The nearest folder with a `.git`, from \p Folder up; empty if there is none.
llvm::StringRef findGitRoot(llvm::StringRef Folder);

/// The root of the current repository, or else the working directory, if it
/// contains \p File.
std::optional<std::string> repositoryOf(llvm::StringRef File);

/// The deepest folder that contains all of \p Files, which must not be empty.
std::string commonFolder(llvm::ArrayRef<std::string> Files);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_PATHS_H

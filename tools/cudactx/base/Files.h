// Paths, and writing files so that no reader ever sees half of one.

#ifndef CUDACTX_RUNNER_BASE_FILES_H
#define CUDACTX_RUNNER_BASE_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include <string>

namespace cudactx::runner {

std::string workingDirectory();

/// Absolute, with links resolved if the file exists.
std::string realPath(llvm::StringRef Path);

bool isInside(llvm::StringRef Path, llvm::StringRef Folder);

/// Both are absolute. The result may start with `..`.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// The deepest folder that holds all of \p Files, of which there is at least
/// one.
std::string commonFolder(llvm::ArrayRef<std::string> Files);

/// New contents for a file, written beside it. Unless they are committed they
/// are removed, on a signal too.
class StagedFile {
public:
  /// The contents are on the disk on return if \p Sync is set. The file's mode
  /// and owner are kept, and a link stays a link.
  static llvm::Expected<StagedFile> create(llvm::StringRef Path,
                                           llvm::StringRef Contents, bool Sync);
  StagedFile(StagedFile &&Other) noexcept
      : Target(std::move(Other.Target)),
        Temporary(std::exchange(Other.Temporary, {})) {}
  ~StagedFile();

  llvm::Error commit();

private:
  StagedFile() = default;

  std::string Target;
  std::string Temporary;
};

/// Replaces the file in one step, and makes its folder if need be.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_FILES_H

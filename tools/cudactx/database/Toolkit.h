// Finds the CUDA Toolkit that a command is meant to be compiled against.

#ifndef CUDACTX_DATABASE_TOOLKIT_H
#define CUDACTX_DATABASE_TOOLKIT_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <optional>
#include <string>

namespace cudactx::database {

struct Toolkit {
  /// The folder that has include/cuda.h.
  std::string Root;
  /// As CUDA_VERSION has it: 12040 for 12.4.
  unsigned Version = 0;

  unsigned major() const { return Version / 1000; }
  unsigned minor() const { return Version % 1000 / 10; }
};

/// Reads CUDA_VERSION from the text of cuda.h; 0 if it is not there.
unsigned cudaVersionOf(llvm::StringRef Header);

/// Caches its results, so it is not thread-safe.
class ToolkitFinder {
public:
  explicit ToolkitFinder(llvm::vfs::FileSystem &Files) : Files(Files) {}

  /// The toolkit in \p Folder, in NVIDIA's, conda's or Debian's layout.
  std::optional<Toolkit> at(llvm::StringRef Folder);
  /// \p Nvcc is an absolute path, or a name to look for on the PATH.
  std::optional<Toolkit> ofCompiler(llvm::StringRef Nvcc);
  /// The toolkit named by $CUDA_PATH or $CUDA_HOME, else nvcc's, else one in a
  /// standard location.
  std::optional<Toolkit> installed();

private:
  llvm::vfs::FileSystem &Files;
  llvm::StringMap<std::optional<Toolkit>> Known;
};

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_TOOLKIT_H

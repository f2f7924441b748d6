// Finds the installations of GCC whose headers a build was written against.

#ifndef CUDACTX_DATABASE_GCC_H
#define CUDACTX_DATABASE_GCC_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <string>

namespace cudactx::database {

/// Each result is a folder such as /usr/lib/gcc/x86_64-linux-gnu/12, or empty.
/// Caches its results, so it is not thread-safe.
class GccFinder {
public:
  explicit GccFinder(llvm::vfs::FileSystem &Files) : Files(Files) {}

  /// \p Compiler is an absolute path, or a name to look for on the PATH.
  const std::string &ofCompiler(llvm::StringRef Compiler);
  std::string newestWithOpenMp();

private:
  llvm::vfs::FileSystem &Files;
  llvm::StringMap<std::string> Known;
};

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_GCC_H

// Reads nvcc's options.

#ifndef CUDACTX_DATABASE_NVCC_H
#define CUDACTX_DATABASE_NVCC_H

#include "database/Arguments.h"
#include <set>

namespace cudactx::database {

/// What an nvcc command line means for the parse of host code.
struct NvccCommand {
  /// As GCC or Clang would spell them.
  Arguments HostFlags;
  /// The value of -ccbin: a program or a folder.
  std::string HostCompiler;
  /// The virtual architectures, such as 80 for compute_80.
  std::set<unsigned> Architectures;
};

/// \p Args excludes \p Program, and has its options files already
/// expanded.
NvccCommand readNvccOptions(llvm::StringRef Program,
                            llvm::ArrayRef<std::string> Args);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_NVCC_H

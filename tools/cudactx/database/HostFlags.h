// Reduces GCC or Clang options to those that affect parsing.

#ifndef CUDACTX_DATABASE_HOSTFLAGS_H
#define CUDACTX_DATABASE_HOSTFLAGS_H

#include "database/Arguments.h"

namespace cudactx::database {

struct HostFlags {
  /// Only options that Clang knows: no inputs, outputs or warnings.
  Arguments Kept;
  /// The values of -x and --cuda-path, which are not in Kept.
  std::string Language;
  std::string CudaPath;
  /// The folders of -I and -isystem.
  Arguments IncludeFolders;
};

HostFlags readHostFlags(llvm::ArrayRef<std::string> Args);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_HOSTFLAGS_H

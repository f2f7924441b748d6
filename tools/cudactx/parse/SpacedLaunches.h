// Lets Clang read `kernel << <grid, block >> > (...)`. nvcc accepts that, and
// some editors write it.

#ifndef CUDACTX_RUNNER_PARSE_SPACEDLAUNCHES_H
#define CUDACTX_RUNNER_PARSE_SPACEDLAUNCHES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace cudactx::runner {

/// Shows the files of \p Files with the brackets of each launch closed up. All
/// else keeps its offset and line.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
closeUpLaunches(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_SPACEDLAUNCHES_H

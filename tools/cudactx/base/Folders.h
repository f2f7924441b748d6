// Lists a project's own files.

#ifndef CUDACTX_RUNNER_BASE_FOLDERS_H
#define CUDACTX_RUNNER_BASE_FOLDERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudactx::runner {

/// The files below the folder, in the order of their paths. It leaves out
/// environments, hidden folders and what git ignores.
std::vector<std::string>
findFiles(llvm::StringRef Folder,
          llvm::function_ref<bool(llvm::StringRef)> IsWanted);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_FOLDERS_H

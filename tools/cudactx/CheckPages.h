// The manual's page for each check, which is built into the program.

#ifndef CUDACTX_RUNNER_CHECKPAGES_H
#define CUDACTX_RUNNER_CHECKPAGES_H

#include "llvm/ADT/StringRef.h"

namespace cudactx::runner {

/// \p Name may lack its `cudactx-`. The page is empty if no check has that
/// name.
llvm::StringRef findCheckPage(llvm::StringRef Name);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_CHECKPAGES_H

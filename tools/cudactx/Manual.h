// The pages of the manual that are built into the program.

#ifndef CUDACTX_RUNNER_MANUAL_H
#define CUDACTX_RUNNER_MANUAL_H

#include "llvm/ADT/StringRef.h"

namespace cudactx::runner {

/// \p Name is a check's, with or without its `cudactx-`, or "symptoms". The
/// result is empty if there is no such page.
llvm::StringRef findPage(llvm::StringRef Name);

/// The section of the page of symptoms for an error's number, or for a message
/// that contains its name or its text. Empty if there is none.
llvm::StringRef findSymptom(llvm::StringRef Message);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_MANUAL_H

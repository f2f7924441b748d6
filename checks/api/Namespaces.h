// Recognises runtime work in the C++ libraries: Thrust, CUB, TensorRT and
// nvCOMP.

#ifndef CUDACTX_API_NAMESPACES_H
#define CUDACTX_API_NAMESPACES_H

#include "api/Recognize.h"

namespace cudactx::api {

/// The library that owns a top-level namespace.
std::optional<LibraryId> libraryOfNamespace(llvm::StringRef Name);

/// Whether a function of that library works on the device.
bool runsOnDevice(LibraryId Library, const Callee &C);

} // namespace cudactx::api

#endif // CUDACTX_API_NAMESPACES_H

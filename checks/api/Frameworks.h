// Recognises runtime work in the libraries that mostly run on the host: ATen,
// OpenCV, Kokkos and ONNX Runtime.
//
// Unlike Thrust's, their code is read like any other, since it may be the
// user's own. A match counts only where the body shows no CUDA call.

#ifndef CUDACTX_API_FRAMEWORKS_H
#define CUDACTX_API_FRAMEWORKS_H

#include "api/Recognize.h"

namespace cudactx::api {

/// The framework that owns a top-level namespace.
std::optional<LibraryId> frameworkOfNamespace(llvm::StringRef Name);

/// Whether the function gives ONNX Runtime a provider that runs on CUDA.
bool addsCudaProvider(llvm::StringRef Name);

std::optional<Semantics> recognizeFramework(const Callee &C);

/// The semantics of a framework's call that works on the device.
Semantics frameworkWork(LibraryId Library);

} // namespace cudactx::api

#endif // CUDACTX_API_FRAMEWORKS_H

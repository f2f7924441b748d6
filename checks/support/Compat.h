// Every difference between the versions of LLVM that the project builds with.
// It is included from all layers, so it includes next to nothing itself.

#ifndef CUDACTX_SUPPORT_COMPAT_H
#define CUDACTX_SUPPORT_COMPAT_H

#include "llvm/Config/llvm-config.h"

/// The header that declares ClangTidyModuleRegistry.
#if LLVM_VERSION_MAJOR >= 22
#define CUDACTX_TIDY_REGISTRY_HEADER "clang-tidy/ClangTidyModule.h"
#else
#define CUDACTX_TIDY_REGISTRY_HEADER "clang-tidy/ClangTidyModuleRegistry.h"
#endif

/// Where the compiler driver's table of options is, and createInvocation().
#if LLVM_VERSION_MAJOR >= 22
#define CUDACTX_DRIVER_OPTIONS_HEADER "clang/Options/Options.h"
#define CUDACTX_DRIVER_OPTIONS_NAMESPACE clang
#define CUDACTX_CREATE_INVOCATION_HEADER                                       \
  "clang/Driver/CreateInvocationFromArgs.h"
#else
#define CUDACTX_DRIVER_OPTIONS_HEADER "clang/Driver/Options.h"
#define CUDACTX_DRIVER_OPTIONS_NAMESPACE clang::driver
#define CUDACTX_CREATE_INVOCATION_HEADER "clang/Frontend/Utils.h"
#endif

namespace cudactx::compat {

/// Whether this Clang can parse CUDA 13's headers as CUDA.
constexpr bool ParsesCuda13 = LLVM_VERSION_MAJOR >= 22;

/// DiagnosticOptions as constructors take them. Older versions count references
/// to them, so they must be those of a CompilerInvocation or DiagnosticsEngine.
template <typename Options> decltype(auto) passOptions(Options &Shared) {
#if LLVM_VERSION_MAJOR >= 21
  return Shared;
#else
  return &Shared;
#endif
}

} // namespace cudactx::compat

#endif // CUDACTX_SUPPORT_COMPAT_H

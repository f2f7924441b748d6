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

#endif // CUDACTX_SUPPORT_COMPAT_H

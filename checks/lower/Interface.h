// Recognises code that makes no CUDA call, but shows how a library is used.

#ifndef CUDACTX_LOWER_INTERFACE_H
#define CUDACTX_LOWER_INTERFACE_H

#include "lower/Clang.h"

namespace cudactx::lower {

/// Whether \p S turns a CUdeviceptr into a plain pointer.
bool castsDeviceAddress(const Stmt *S);

/// The record that \p S frees or deletes, if that holds a context.
const RecordDecl *freedContextHolder(const Stmt *S);

/// Whether the unit defines a `PyInit_` function, as the module macros of
/// pybind11, nanobind and Boost.Python do too.
bool definesPythonModule(const ASTContext &AST);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_INTERFACE_H

// Recognises CUDA functions under the names that dynamic loaders give them.

#ifndef CUDACTX_API_LOADERS_H
#define CUDACTX_API_LOADERS_H

#include "api/Recognize.h"

namespace cudactx::api {

/// Whether a name is that of a table's function with something added to it or,
/// for a context function, with `cu` taken away.
bool isLoaderSpelling(llvm::StringRef Name);

/// Recognises \p C as the function that \p Name spells, if the shapes agree.
std::optional<Semantics> recognizeLoader(llvm::StringRef Name, const Callee &C);

/// How a function that stands in for a CUDA function reports success.
Success successOf(const Callee &C);

} // namespace cudactx::api

#endif // CUDACTX_API_LOADERS_H

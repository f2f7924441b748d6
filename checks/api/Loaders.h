// Recognises CUDA functions under the names that dynamic loaders give them.

#ifndef CUDACTX_API_LOADERS_H
#define CUDACTX_API_LOADERS_H

#include "api/Recognize.h"

namespace cudactx::api {

/// Whether \p Name is a known CUDA function's name with a prefix or suffix
/// added or, for a context function, with `cu` removed.
bool isLoaderSpelling(llvm::StringRef Name);

/// Recognises \p C as the function that \p Name refers to, if the signatures
/// match.
std::optional<Semantics> recognizeLoader(llvm::StringRef Name, const Callee &C);

/// Guesses from the result type how a wrapper or loader stub reports success.
Success successOf(const Callee &C);

} // namespace cudactx::api

#endif // CUDACTX_API_LOADERS_H

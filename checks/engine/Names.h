// What the name of a function suggests. A name is never evidence of a fault; it
// can only give the benefit of the doubt.

#ifndef CUDACTX_ENGINE_NAMES_H
#define CUDACTX_ENGINE_NAMES_H

#include "llvm/ADT/StringRef.h"

namespace cudactx::engine {

/// A function with no body in sight may be there to pop, release or destroy.
bool soundsLikeCleanup(llvm::StringRef Name);

/// A method may be meant to be called only once.
bool soundsLikeSetUp(llvm::StringRef Name);
/// Whether it may have to do with devices or with making a context current.
bool soundsLikeCuda(llvm::StringRef Name);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_NAMES_H

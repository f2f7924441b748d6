// The limits listed in Limits.def, and their values in one analysis.

#ifndef CUDACTX_MODEL_LIMITS_H
#define CUDACTX_MODEL_LIMITS_H

#include "llvm/ADT/StringRef.h"

namespace cudactx::model {

enum class Limit : uint8_t {
#define LIMIT(Id, Name, Usual, Tiny, Bounds) Id,
#include "model/Limits.def"
};

/// "limit 'name': what it bounds".
std::string describe(Limit L);

struct Limits {
#define LIMIT(Id, Name, Usual, Tiny, Bounds) size_t Id = Usual;
#include "model/Limits.def"

  /// Makes the named limit tiny, or all of them if the name is empty. Returns
  /// false if there is no such limit.
  bool shrink(llvm::StringRef Which);
};

} // namespace cudactx::model

#endif // CUDACTX_MODEL_LIMITS_H

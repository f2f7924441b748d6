// The guesses listed in Heuristics.def.

#ifndef CUDACTX_MODEL_HEURISTICS_H
#define CUDACTX_MODEL_HEURISTICS_H

#include "llvm/ADT/StringRef.h"

namespace cudactx::model {

enum class Heuristic : uint8_t {
#define HEURISTIC(Id, Name, Assumption) Id,
#include "model/Heuristics.def"
};

/// "heuristic 'name': what it assumes".
std::string describe(Heuristic H);

/// Whether a whole word of the function's name, without its class, is one of
/// the heuristic's words.
bool matchesName(Heuristic H, llvm::StringRef Function);

} // namespace cudactx::model

#endif // CUDACTX_MODEL_HEURISTICS_H

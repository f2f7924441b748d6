// Hashes that are the same in every run, which llvm::hash_code is not.

#ifndef CUDACTX_IR_HASH_H
#define CUDACTX_IR_HASH_H

#include "ir/Function.h"

namespace cudactx::ir {

class Hasher {
public:
  /// Takes integers and enumerators.
  template <typename... T> Hasher &add(T... Values) {
    constexpr uint64_t GoldenRatio = 0x9E3779B97F4A7C15;
    ((State = (State ^ (State >> 32) ^ static_cast<uint64_t>(Values)) *
              GoldenRatio),
     ...);
    return *this;
  }
  uint64_t result() const { return State; }

private:
  uint64_t State = 1;
};

/// Leaves the locations out, so that it outlasts an edit which only moves the
/// code.
uint64_t hashFunction(const Function &F);
uint64_t hashSemantics(const std::optional<api::Semantics> &Api);

} // namespace cudactx::ir

#endif // CUDACTX_IR_HASH_H

// Hashes all that the analysis of a function depends on: its body, the bodies
// that it may reach, and what it asks about the program as a whole.

#ifndef CUDACTX_ENGINE_SUMMARYKEYS_H
#define CUDACTX_ENGINE_SUMMARYKEYS_H

#include "ir/Hash.h"
#include "ir/Program.h"
#include "llvm/ADT/DenseSet.h"

namespace cudactx::engine {

class Engine;

class SummaryKeys {
public:
  explicit SummaryKeys(const Engine &E);

  /// To be called for each function, just before its turn.
  uint64_t keyOf(ir::FunctionId F);
  /// The functions that the key of \p F covers directly.
  llvm::ArrayRef<ir::FunctionId> dependencies(ir::FunctionId F) {
    return node(F).Dependencies;
  }

  /// A name for a function of the program that holds in other runs too.
  uint64_t nameOf(ir::FunctionId F) const { return Names[F]; }
  /// NoFunction unless just one function has the name.
  ir::FunctionId findByName(uint64_t Name) const {
    auto It = ByName.find(Name);
    return It == ByName.end() ? ir::NoFunction : It->second;
  }

private:
  struct Node {
    /// Of the function by itself.
    uint64_t Hash = 0;
    std::vector<ir::FunctionId> Dependencies;
    /// Set once the function has had its turn.
    std::optional<uint64_t> Key;
  };

  Node &node(ir::FunctionId F);
  Node describe(ir::FunctionId F) const;
  uint64_t hashReachable(ir::FunctionId From);

  const Engine &E;
  ir::Hasher WholeProgram;
  std::vector<uint64_t> Names;
  llvm::DenseMap<uint64_t, ir::FunctionId> ByName;
  std::deque<std::optional<Node>> Nodes;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SUMMARYKEYS_H

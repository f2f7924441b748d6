// Follows pointers through a path's memory, to find what can still be used.

#ifndef CUDACTX_ENGINE_REACHABILITY_H
#define CUDACTX_ENGINE_REACHABILITY_H

#include "engine/State.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudactx::engine {

class Reachability {
public:
  explicit Reachability(const TermTable &Terms) : Terms(Terms) {}

  /// Given the whole object that a cell lies in.
  using RootTest = llvm::function_ref<bool(TermId)>;

  /// Finds the values in the objects that pass \p IsRoot, and in the objects
  /// that those lead to. They are what reaches() holds for, until the next
  /// call.
  void trace(const Memory &Store, RootTest IsRoot);
  bool reaches(TermId T) const { return T < Marks.size() && Marks[T] == Epoch; }

  /// Forgets what no later operation can ask about, so that paths that differed
  /// only in that can merge. Variables that hold a handle that is still owed
  /// are kept if \p KeepHandles is set.
  void collect(State &S, RootTest IsLiveLocal, bool KeepHandles);

private:
  void begin();
  void mark(TermId T);
  void propagate(const Memory &Store, RootTest IsRoot);
  bool hasLostIndex(TermId Address, RootTest IsLiveLocal) const;
  bool isMeaningful(TermId Id, RootTest IsLiveLocal) const;

  const TermTable &Terms;
  std::vector<uint32_t> Marks;
  uint32_t Epoch = 0;
  std::vector<Cell> Waiting;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_REACHABILITY_H

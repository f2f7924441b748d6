// The paths that have reached one point. Merging them here is what makes the
// cost of a function grow with its length and not with its number of paths.

#ifndef CUDACTX_ENGINE_STATESET_H
#define CUDACTX_ENGINE_STATESET_H

#include "engine/State.h"
#include "llvm/ADT/DenseSet.h"

namespace cudactx::engine {

/// Only paths with equal ledgers merge. They do so at once if that loses
/// nothing, and otherwise when there are too many of them.
class Merger {
public:
  Merger(TermTable &Terms, const EventTable &Events)
      : Terms(Terms), Events(Events) {}

  void insert(States &Set, State &&New);
  /// Makes one state of two with equal ledgers, whatever that loses.
  void merge(State &Into, State &&Other);

  /// Notes that ownership changed on this path. A later change may depend on
  /// the same conditions, so paths that differ in them are not to merge.
  void protectConditions(const State &S);
  void protectCell(TermId Address) { Decisive.insert(Address); }
  bool isDecisive(TermId T) const { return Decisive.contains(T); }

  /// Whether a path with a ledger of its own has been dropped for want of room.
  bool droppedPaths() const { return Dropped; }
  bool droppedAnyPath() const { return Dropped || DroppedSimilar; }

private:
  bool mayMerge(const State &A, const State &B) const;
  unsigned memoryLoss(const State &A, const State &B);
  unsigned factLoss(const State &A, const State &B, bool SameMemory) const;
  unsigned loss(const State &A, const State &B);
  void mergeValues(State &Into, const State &Other);
  void makeRoom(States &Set);

  TermTable &Terms;
  const EventTable &Events;
  llvm::DenseSet<TermId> Decisive;
  bool Dropped = false;
  bool DroppedSimilar = false;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_STATESET_H

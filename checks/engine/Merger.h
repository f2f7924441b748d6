// The paths that have reached one point. Merging them here is what makes the
// cost of a function grow with its length and not with its number of paths.

#ifndef CUDACTX_ENGINE_MERGER_H
#define CUDACTX_ENGINE_MERGER_H

#include "engine/State.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace cudactx::engine {

/// Only paths with equal ledgers merge. They do so at once if that loses
/// nothing, and otherwise when there are too many of them.
class Merger {
public:
  /// The longer the function, the fewer paths it can afford to keep apart.
  Merger(TermTable &Terms, const CallChainTable &Chains, size_t Operations);

  /// Adds a path to those waiting at a point, which reduce() will merge.
  void add(States &Set, State &&New);
  void reduce(States &Set);
  /// Makes one state of two with equal ledgers, whatever that loses.
  void merge(State &Into, State &&Other);
  /// Forgets some facts and stores of a path that has too many.
  void trim(State &S) const;

  /// Paths are not to merge if the cell is zero on just one of them.
  void protectCell(TermId Address) { DecisiveCells.insert(Address); }

  /// Whether a path with a ledger of its own has been dropped for want of room.
  bool droppedPaths() const { return Dropped; }
  bool droppedAnyPath() const { return Dropped || DroppedSimilar; }
  /// The parameters that a merge has lost sight of after they were stored.
  llvm::ArrayRef<TermId> forgotten() const { return Forgotten.getArrayRef(); }

private:
  bool mayMerge(const State &A, const State &B) const;
  bool oweAlike(const State &A, const State &B) const;
  unsigned memoryLoss(const State &A, const State &B);
  unsigned factLoss(const State &A, const State &B, bool SameMemory) const;
  unsigned loss(const State &A, const State &B);
  void mergeValues(State &Into, const State &Other);
  void findDecisive(const State &A, const State &B);
  void findDecisive(const States &Set);
  void insert(States &Set, State &&New);
  void makeRoom(States &Set);

  TermTable &Terms;
  const CallChainTable &Chains;
  const size_t SimilarPaths;
  const size_t DecisivePaths;
  /// What has told paths with different ledgers apart, such as the condition of
  /// a push. The pop is likely to test it again.
  llvm::DenseSet<TermId> DecisiveFacts;
  llvm::DenseSet<TermId> DecisiveCells;
  llvm::SmallSetVector<TermId, 4> Forgotten;
  bool Dropped = false;
  bool DroppedSimilar = false;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_MERGER_H

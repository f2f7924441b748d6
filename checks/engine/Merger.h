// Merges the paths that reach one point. This is what makes the cost of a
// function grow with its length and not with its number of paths.

#ifndef CUDACTX_ENGINE_MERGER_H
#define CUDACTX_ENGINE_MERGER_H

#include "engine/MergeLog.h"
#include "engine/State.h"

namespace cudactx::engine {

class FunctionAnalysis;

/// Only paths that own the same merge. They do so at once if that loses
/// nothing, and otherwise when there are too many of them.
class Merger {
public:
  explicit Merger(FunctionAnalysis &R);

  /// Adds a path to those waiting at a point, which reduce() will merge.
  void add(States &Set, State &&New);
  void reduce(States &Set);
  /// Makes one state of two that own the same. What a lossy merge forgets goes
  /// into the log.
  void merge(State &Into, State &&Other, bool IsLossy);
  /// Forgets some facts and stores of a path that has too many.
  void trim(State &S);

  /// How many paths that own the same can be waiting before they must merge.
  size_t capacity() const { return DecisivePaths; }

  /// The facts and cells compared so far, which is where the time goes.
  size_t effort() const { return Effort; }

private:
  bool mayMerge(const State &A, const State &B) const;
  bool oweAlike(const State &A, const State &B) const;
  bool isProtectedFact(TermId Subject) const;
  bool violates(TermId Source, Range A, Range B) const;
  /// These stop counting at \p Bound.
  unsigned memoryLoss(const State &A, const State &B, unsigned Bound) const;
  unsigned factLoss(const State &A, const State &B, bool SameMemory,
                    unsigned Bound) const;
  unsigned loss(const State &A, const State &B, unsigned Bound) const;
  Range mergeCell(State &Into, const State &Other, TermId A, TermId B,
                  Cell Merged, MergeLog::Entry &Lost);
  void mergeValues(State &Into, const State &Other, bool IsLossy,
                   MergeLog::Entry &Lost);
  void findDecisive(const State &A, const State &B);
  void findDecisive(const States &Set);
  void findDecisiveGuesses(const States &Set);
  bool makeRoom(States &Set);
  void insert(States &Set, State &&New);

  FunctionAnalysis &R;
  TermTable &Terms;
  const size_t SimilarPaths;
  /// The same, for paths that differ in something decisive.
  const size_t DecisivePaths;
  size_t Effort = 0;
  /// What has told apart paths that own different things, such as the condition
  /// of a push. The pop is likely to test it again.
  llvm::DenseSet<TermId> DecisiveFacts;
  llvm::DenseSet<TermId> DecisiveCells;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_MERGER_H

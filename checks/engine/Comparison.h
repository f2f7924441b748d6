// Compares the exits of a function with one another. What they agree on is its
// contract, and where they differ one of them is likely wrong.

#ifndef CUDACTX_ENGINE_COMPARISON_H
#define CUDACTX_ENGINE_COMPARISON_H

#include "engine/FunctionAnalysis.h"

namespace cudactx::engine {

/// One way out, with what the comparison needs to know of it.
struct ExitState {
  State S;
  Range Result;
  /// A caller would take it for a failure.
  bool Fails = false;
  /// For each holding, whether a caller can still get at it.
  llvm::SmallVector<bool, 4> Kept;
  bool KeepsResources = false;

  bool throws() const { return S.Leaves == Exit::Throw; }
};

class Comparison {
public:
  Comparison(FunctionAnalysis &R, States Paths);

  bool someExitSucceeds() const;
  bool isUndoneElsewhere(const ExitState &End, ObligationKind Kind,
                         const Obligation &Owed);
  bool isLost(const ExitState &End, const OwnedRef &H, bool Kept);
  bool isLeftCurrent(const State &S, const OwnedRef &H) const;
  /// Whether another exit does less of it, under the same conditions.
  bool isDisputed(const ExitState &End, const CallerEffect &Effect) const;
  /// Whether the path changes something that it tested, and so cannot recur.
  bool runsOnce(const State &S) const;

  enum class Reaction : uint8_t { None, Records, GivesUp };
  /// What a constructor does about an acquisition that has failed.
  Reaction reactionTo(const ExitState &End) const;

protected:
  FunctionAnalysis &R;
  TermTable &Terms;
  const bool IsScenario;
  std::vector<ExitState> Exits;
  /// The paths that end the process, which owe nothing.
  States Fatal;

private:
  bool looksFailed(const ExitState &End) const;
  void findKept(ExitState &End);
  bool isKeptElsewhere(const OwnedRef &H) const;
  /// Whether the one exit undoes an acquisition only because it gives up, and
  /// the other leaves it by contract.
  bool backsOut(const ExitState &Undoing, const ExitState &Leaving) const;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_COMPARISON_H

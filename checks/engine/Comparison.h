// Compares the exits of a function with one another. What they agree on is its
// contract, and where they differ one of them is likely wrong.

#ifndef CUDACTX_ENGINE_COMPARISON_H
#define CUDACTX_ENGINE_COMPARISON_H

#include "engine/Run.h"

namespace cudactx::engine {

/// One way out, with what the comparison needs to know of it.
struct Ending {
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
  Comparison(Run &R, States Exits);

  bool someExitSucceeds() const;
  bool isUndoneElsewhere(const Ending &End, DutyKind Kind, const Duty &Owed);
  bool isLost(const Ending &End, const Holding &H, bool Kept);
  bool isLeftCurrent(const State &S, const Holding &H) const;
  /// Whether another exit does less of it, under the same conditions.
  bool isDisputed(const Ending &End, const OuterEffect &Effect) const;
  /// Whether the path changes something that it tested, and so cannot recur.
  bool runsOnce(const State &S) const;

  enum class Reaction : uint8_t { None, Records, GivesUp };
  /// What a constructor does about an acquisition that has failed.
  Reaction reactionTo(const Ending &End) const;

protected:
  Run &R;
  TermTable &Terms;
  const bool IsScenario;
  std::vector<Ending> Endings;
  /// The paths that end the process, which owe nothing.
  States Fatal;

private:
  bool looksFailed(const Ending &End) const;
  void findKept(Ending &End);
  bool isKeptElsewhere(const Holding &H) const;
  /// Whether the one exit undoes an acquisition only because it gives up, and
  /// the other leaves it by contract.
  bool backsOut(const Ending &Undoing, const Ending &Leaving) const;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_COMPARISON_H

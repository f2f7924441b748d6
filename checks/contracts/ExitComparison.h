// Compares the exits of a function with one another. What they agree on is its
// contract, and where they differ one of them is likely wrong.

#ifndef CUDACTX_CONTRACTS_EXITCOMPARISON_H
#define CUDACTX_CONTRACTS_EXITCOMPARISON_H

#include "engine/FunctionAnalysis.h"

namespace cudactx::contracts {

using namespace engine;

/// One way out, with what the comparison needs to know of it.
struct ExitState {
  State S;
  Range Result;
  /// A caller would take it for a failure.
  bool Fails = false;
  /// For each reference that it holds, whether a caller can still get at it.
  llvm::SmallVector<bool, 4> Kept;
  bool KeepsResources = false;

  bool throws() const { return S.Leaves == Exit::Throw; }
};

/// What the other exits say of an obligation that one exit leaves.
enum class Disagreement : uint8_t {
  None,
  /// Another exit undoes it, but neither fails and their results differ. It is
  /// for the callers to show whether they expect that.
  Latent,
  Certain,
};

class ExitComparison {
public:
  ExitComparison(FunctionAnalysis &R, States Paths);

  llvm::ArrayRef<ExitState> exits() const { return Exits; }
  /// The paths that end the process, which owe nothing.
  States takeFatalPaths() { return std::move(Fatal); }

  bool someExitSucceeds() const;
  /// Whether an exception leaves a constructor, and no destructor will run.
  bool abandonsObject(const ExitState &End) const;
  Disagreement isUndoneElsewhere(const ExitState &End, ObligationKind Kind,
                                 const Obligation &Owed) const;
  Disagreement isLost(const ExitState &End, const OwnedRef &H, bool Kept) const;
  /// Whether the inputs that lead to \p End ask for the new context to stay
  /// current, as a successful exit shows.
  bool isLeftCurrentByChoice(const ExitState &End,
                             const StackEntry &Entry) const;
  bool isLeftCurrent(const State &S, const OwnedRef &H) const;
  /// Whether another exit does less of it, under the same conditions.
  bool isDisputed(const ExitState &End, const CallerEffect &Effect) const;
  /// An exit that undoes the set or selection which \p End leaves, if \p End
  /// looks meant to as well.
  const ExitState *findRestoringExit(const ExitState &End) const;
  /// Whether the path changes something that it tested, and so cannot recur.
  bool runsOnce(const State &S) const;

  enum class Reaction : uint8_t { None, Records, GivesUp };
  /// What a constructor does about an acquisition that has failed.
  Reaction reactionTo(const ExitState &End) const;

private:
  Range findFailureResults() const;
  void classify(ExitState &End, Range FailureResults);
  void findKept(ExitState &End);
  bool isHandedOnAsDevice(const ExitState &End, const OwnedRef &H) const;
  bool isBackedOutOfAlike(const ExitState &End, const OwnedRef &H) const;
  bool isRestoreNeedless(const ExitState &End,
                         const ExitState &Restoring) const;
  bool anyExitHolds(
      const OwnedRef &H,
      llvm::function_ref<bool(const ExitState &, const OwnedRef &, bool Kept)>
          Test) const;

  FunctionAnalysis &R;
  TermTable &Terms;
  const bool IsScenario;
  std::vector<ExitState> Exits;
  States Fatal;
};

} // namespace cudactx::contracts

#endif // CUDACTX_CONTRACTS_EXITCOMPARISON_H

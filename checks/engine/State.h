// All that is known at one point of one path, or of several that have merged.

#ifndef CUDACTX_ENGINE_STATE_H
#define CUDACTX_ENGINE_STATE_H

#include "engine/Facts.h"
#include "engine/Memory.h"
#include "engine/OwnershipState.h"
#include "llvm/ADT/SmallBitVector.h"

namespace cudactx::engine {

/// A context or a resource that is gone.
struct Invalidation {
  TermId Victim = UnknownTerm;
  /// The destroy, release or reset.
  ChainId Cause = NoChain;
  /// For a release: the primary context, which lives on if a caller holds it.
  TermId UnlessHeld = UnknownTerm;

  bool operator==(const Invalidation &Other) const {
    return Victim == Other.Victim;
  }
};

/// A path forks at an acquisition that can fail. Both halves carry this mark
/// until they do different work; if instead they reach the next CUDA call
/// together, nobody acted on the result, and the failed half is dropped.
struct UncheckedResult {
  ChainId Call = NoChain;
  bool Failed = false;

  bool operator==(UncheckedResult Other) const {
    return Call == Other.Call && Failed == Other.Failed;
  }
};

/// How the path came here, for the notes of a finding.
struct PathTrace {
  /// The first call that failed.
  ChainId Failure = NoChain;
  /// The last branch that could have gone either way, before any Jump.
  const ir::Terminator *Branch = nullptr;
  /// The goto, break or continue taken since ownership last changed.
  const ir::Terminator *Jump = nullptr;
  const ir::Terminator *Return = nullptr;
  /// The exception in flight, or the call that ended the process.
  ChainId Thrown = NoChain;
  /// Where the exception in flight, or the one last caught, was first thrown.
  ChainId Exception = NoChain;
  bool BranchTaken = false;
};

/// What may have happened on some of the merged paths.
struct History {
  /// Code out of sight ran, so a lack of references is no longer certain.
  bool SawUnknownCall = false;
  /// It ran outside the function's own pushes, so nor is an empty stack.
  bool MayHaveContext = false;
  /// An unresolved indirect call may have pushed or popped.
  bool SawIndirectCall = false;
  /// Code that makes CUDA calls could not be followed, so nothing is known of
  /// what is left to undo.
  bool LostTrack = false;
  /// Code out of sight that may have cleaned up ran after the last CUDA work.
  bool EndsInUnknownCall = false;
  bool DidWork = false;
  bool RuntimeHoldsPrimary = false;
  /// A push or a retain was undone by the function that made it.
  bool PoppedOwn = false;
  bool ReleasedOwn = false;
  /// The driver refused to push a null handle, so a pop will be left over.
  bool PushedNull = false;
  /// The last access to a __device__ variable, and the last kernel launch, that
  /// were not made in a created context.
  ChainId SymbolAccess = NoChain;
  ChainId KernelLaunch = NoChain;

  void loseTrack() {
    SawUnknownCall = MayHaveContext = SawIndirectCall = LostTrack = true;
  }
  /// Adds what a callee, or another path, may have done.
  void include(const History &Other);
};

enum class Exit : uint8_t { Return, Throw, EndProcess };

struct State {
  Memory Store;
  Facts Known;
  OwnershipState Owned;
  std::vector<Invalidation> Invalidated;
  std::vector<TermId> Freed;
  llvm::SmallVector<UncheckedResult, 2> Unchecked;
  /// The function's own acquisitions that the path has undone; see dutyIndex().
  llvm::SmallBitVector Undone;
  History Past;
  PathTrace Trace;

  /// The status of the last CUDA call that failed.
  TermId FailedStatus = UnknownTerm;
  /// The CUDA call whose failure at shutdown leads to Route.Thrown.
  ChainId Fatal = NoChain;
  /// A reset that other holders of the primary context have lived through.
  ChainId ResetUnderHolder = NoChain;
  /// A callee's pop or release that took the function's own entry or reference,
  /// and does not look meant to.
  ChainId ConsumingCall = NoChain;
  /// What the function's result stands for, if it only relays a verdict.
  TermId RelayedVerdict = UnknownTerm;
  Exit Leaves = Exit::Return;
  /// For an outcome: a caller would take it for a failure.
  bool LooksFailed = false;

  /// Narrows a term, and notes any call that this shows to have failed. Returns
  /// false if the path cannot happen.
  bool assume(TermId T, Range Values, TermTable &Terms);
  Range rangeOf(TermId T, const TermTable &Terms) const {
    return Known.rangeOf(T, Terms);
  }

  /// The context \p Depth below the top of the stack.
  TermId peek(size_t Depth, TermTable &Terms) const;
  TermId current(TermTable &Terms) const { return peek(0, Terms); }
  bool areSame(TermId A, TermId B, TermTable &Terms) const;
  bool maySame(TermId A, TermId B, TermTable &Terms) const;

  OwnedRef *findRef(TermId Handle);
  const Invalidation *findInvalidation(TermId Victim) const;
  bool hasUndone(unsigned Index) const {
    return Index < Undone.size() && Undone[Index];
  }

private:
  void noteFailure(TermId Narrowed, const TermTable &Terms);
  void takeBack(const Term &Status, const TermTable &Terms);
};

/// Unlike std::vector, this moves the states when it grows.
using States = llvm::SmallVector<State, 0>;

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_STATE_H

// All that is known at one point of one path, or of several that have merged.

#ifndef CUDACTX_ENGINE_STATE_H
#define CUDACTX_ENGINE_STATE_H

#include "engine/ContextSwap.h"
#include "engine/ExitHandlers.h"
#include "engine/Facts.h"
#include "engine/Leftovers.h"
#include "engine/Memory.h"
#include "engine/OwnershipState.h"
#include "llvm/ADT/SmallBitVector.h"

namespace cudactx::engine {

/// What the driver and the runtime both return once the process is exiting,
/// and while work is still in flight.
constexpr int64_t DeinitializedStatus = 4;
constexpr int64_t NotReadyStatus = 600;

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

/// A path forks at an acquisition that can fail, and both halves carry this
/// mark until they do different things. If they reach the next CUDA call
/// together, the result was ignored, and the failed half is dropped.
struct UncheckedResult {
  ChainId Call = NoChain;
  bool Failed = false;

  bool operator==(UncheckedResult Other) const {
    return Call == Other.Call && Failed == Other.Failed;
  }
};

/// How the path came here, for the notes of a diagnostic.
struct PathTrace {
  /// The latest call that failed, and how many did.
  ChainId Failure = NoChain;
  unsigned FailureCount = 0;
  /// It has acquired something since that failure, and undone nothing after.
  bool Recovered = false;
  /// A pop, release or destroy that failed.
  ChainId FailedCleanup = NoChain;
  /// A cuCtxSetCurrent that has failed.
  ChainId FailedToSet = NoChain;
  /// A call that found the driver shut down.
  ChainId DriverGone = NoChain;
  /// A probe that found no context.
  ChainId FailedProbe = NoChain;
  /// The last branch that could have gone either way, before any Jump.
  const ir::Terminator *Branch = nullptr;
  bool BranchTaken = false;
  /// The goto, break or continue taken since ownership last changed.
  const ir::Terminator *Jump = nullptr;
  const ir::Terminator *Return = nullptr;
  /// The exception in flight, or the call that ended the process.
  ChainId Thrown = NoChain;
  /// Where the exception in flight, or the one last caught, was first thrown.
  ChainId Exception = NoChain;

  /// \p Call may be NoChain.
  void addFailure(ChainId Call, unsigned Count = 1) {
    if (!Call || Call == Failure)
      return;
    Failure = Call;
    FailureCount += Count;
    Recovered = false;
  }
};

/// What has happened on at least one of the merged paths.
struct History {
  UncertaintySet Unknown;
  bool DidWork = false;
  bool RuntimeHoldsPrimary = false;
  /// A test has shown that someone holds the primary context.
  bool PrimaryIsActive = false;
  /// A push or a retain was undone by the function that made it.
  bool PoppedOwn = false;
  bool ReleasedOwn = false;
  /// The driver refused to push a null handle, so a pop will be left over.
  bool PushedNull = false;
  /// The last access to a __device__ variable, and the last kernel launch, that
  /// were not made in a created context.
  ChainId SymbolAccess = NoChain;
  ChainId KernelLaunch = NoChain;

  /// The last call that set the context or selected a device.
  ChainId LastSet = NoChain;
  bool WorkedSinceSet = false;
  /// A set or a selection that the function has undone, and the call that did.
  ChainId Restored = NoChain;
  ChainId RestoredBy = NoChain;

  /// A call that has pinned memory on a device that the code has not chosen.
  ChainId PinnedEarly = NoChain;

  /// Adds what a callee, or another path, has done.
  void include(const History &Other, Aspect Except = Aspect::None);
};

/// A call that needs its handle's device to be the one that it runs on, where
/// that is neither known to hold nor known not to.
struct DeviceUse {
  ChainId Call;
  TermId OfHandle;
  TermId OfCall;

  bool operator==(const DeviceUse &Other) const {
    return Call == Other.Call && OfHandle == Other.OfHandle &&
           OfCall == Other.OfCall;
  }
};

/// A question about a device, after which none has been selected.
struct DeviceQuery {
  ChainId Call = NoChain;
  TermId Device = UnknownTerm;
};

/// Which process the path is in. Only programs that fork keep this.
struct ProcessState {
  /// The first call that started the driver.
  ChainId Init = NoChain;
  /// The fork whose child this is, and Init as it was then.
  ChainId Fork = NoChain;
  ChainId InitBeforeFork = NoChain;

  bool isLike(const ProcessState &Other) const {
    return !Init == !Other.Init && Fork == Other.Fork &&
           !InitBeforeFork == !Other.InitBeforeFork;
  }
};

enum class Exit : uint8_t { Return, Throw, EndProcess };

struct State {
  Memory Store;
  Facts Known;
  OwnershipState Owned;
  std::vector<Invalidation> Invalidated;
  std::vector<TermId> Freed;
  llvm::SmallVector<UncheckedResult, 2> Unchecked;
  /// What the path has assumed of values that a merge had made imprecise.
  llvm::SmallVector<Fact, 0> Guesses;
  /// The acquisitions that it has undone, by Pairing::Index.
  llvm::SmallBitVector Undone;
  /// The inputs that it has let escape, by their index in Summary::Escapes.
  llvm::SmallBitVector EscapedInputs;
  llvm::SmallVector<DeviceUse, 0> DeviceUses;
  DeviceQuery Asked;
  ProcessState Process;
  ExitHandlers AtExit;
  ContextSwap Swap;
  /// Only programs that create or reset keep this.
  Leftovers Left;
  History Past;
  PathTrace Trace;

  /// The status of the last CUDA call that failed.
  TermId FailedStatus = UnknownTerm;
  /// The CUDA call whose failure at shutdown leads to Trace.Thrown.
  ChainId Fatal = NoChain;
  /// A callee's destroy, release or reset whose first broken call is known.
  ChainId Broke = NoChain;
  /// A reset that other holders of the primary context have lived through.
  ChainId ResetUnderHolder = NoChain;
  /// A callee's pop or release that took the function's own entry or reference,
  /// and does not look meant to.
  ChainId ConsumingCall = NoChain;
  /// The verdict that the function's constant result stands for, if any.
  TermId RelayedVerdict = UnknownTerm;
  Exit Leaves = Exit::Return;
  /// For an outcome: a caller would take it for a failure.
  bool LooksFailed = false;

  /// Narrows a term, and draws what follows from that for the calls that
  /// produced it. Returns false if the path cannot happen.
  bool assume(TermId T, Range Values, TermTable &Terms,
              llvm::SmallVectorImpl<TermId> &Narrowed);
  bool assume(TermId T, Range Values, TermTable &Terms) {
    llvm::SmallVector<TermId, 4> Narrowed;
    return assume(T, Values, Terms, Narrowed);
  }
  Range rangeOf(TermId T, const TermTable &Terms) const {
    return Known.rangeOf(T, Terms);
  }

  /// The context \p Depth below the top of the stack.
  TermId peek(size_t Depth, TermTable &Terms) const;
  TermId current(TermTable &Terms) const { return peek(0, Terms); }
  /// The current device, if nothing out of sight has selected another.
  TermId device(TermTable &Terms) const;
  /// Why code out of sight may have selected another, or null.
  const Uncertainty *mayHaveSelected() const {
    return Owned.Stack.empty() ? Past.Unknown.find(Aspect::Device) : nullptr;
  }
  /// What a query of the current device returns at \p Call.
  TermId queryDevice(ChainId Call, TermTable &Terms) const;
  /// Whether the code in sight has left no context current.
  bool hasEmptyStack() const {
    return Owned.Stack.empty() && Owned.Base == NullTerm;
  }
  /// Why a context may be current all the same, or null. \p InCallee is such a
  /// reason from the function that is being called.
  const Uncertainty *
  mayHaveContext(const TermTable &Terms,
                 const Uncertainty *InCallee = nullptr) const;
  bool areSame(TermId A, TermId B, TermTable &Terms) const;
  bool maySame(TermId A, TermId B, TermTable &Terms) const;

  OwnedRef *findRef(TermId Handle);
  const Invalidation *findInvalidation(TermId Victim) const;
  /// Only the first use that one destroy, release or reset breaks is of
  /// interest.
  void forgetInvalidations(ChainId Cause) {
    llvm::erase_if(Invalidated, [&](const Invalidation &Gone) {
      return Gone.Cause == Cause;
    });
  }
  bool hasUndone(unsigned Index) const {
    return Index < Undone.size() && Undone[Index];
  }
  /// The path has met code that makes CUDA calls and cannot be followed.
  void loseTrack(const Uncertainty *Why);

  /// The retain of a context that the path has never made current, and that no
  /// other code can get at.
  ChainId findUnusedRetain(const TermTable &Terms) const;

private:
  bool deduce(TermId Narrowed, TermTable &Terms);
  bool deduceFromStatus(TermId Status, TermTable &Terms);
  void undoAssumedSuccess(const Term &Status, const TermTable &Terms);
};

/// Unlike std::vector, this moves the states when it grows.
using States = llvm::SmallVector<State, 0>;

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_STATE_H

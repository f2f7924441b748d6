// What the engine observes. The checks decide which of it to report.
//
// key() tells issues of one kind apart within a function. Of several with one
// key, the one whose path needs the fewest failed calls is kept.

#ifndef CUDACTX_ENGINE_ISSUE_H
#define CUDACTX_ENGINE_ISSUE_H

#include "engine/State.h"

namespace cudactx::engine {

/// The path on which something was observed.
struct Witness {
  /// The function being analysed.
  ir::FunctionId In = ir::NoFunction;
  PathTrace Trace;
  UncertaintySet Unknown;

  /// Whether the observation itself can be relied on.
  bool isCertain() const {
    return !Unknown.find(Aspect::Paths | Aspect::Subject);
  }
};

template <typename Kind> struct Issue : Kind, Witness {};

/// The runtime, or a library on it, runs in the context.
struct RuntimeWork {
  ChainId Call;
  TermId Context;
  /// The create or the retain of the context, if it is known.
  ChainId Start;
  /// Made state in another context that this call depends on.
  ChainId LostState;

  auto key() const { return std::tuple(Call, Context, Start, !LostState); }
};

/// A call is meant for a context that cufftDestroy has swapped for the primary.
struct SwappedContext {
  ChainId Destroy;
  ChainId Call;
  TermId Context;

  auto key() const { return std::tuple(Destroy, Context); }
};

struct UseAfterEnd {
  ChainId Use;
  /// The destroy, release or reset.
  ChainId End;
  /// A context or a resource.
  TermId Victim;

  auto key() const { return std::tuple(Use, End, Victim); }
};

/// A call needs a context, and none is current.
struct EmptyStack {
  ChainId Call;
  /// A retain whose reference is held, if any.
  ChainId Retain;
  bool AfterPop;

  auto key() const { return std::tuple(Call, Retain, AfterPop); }
};

/// A call runs in the caller's context, while one that the function has
/// retained lies unused.
struct UnusedRetain {
  ChainId Call;
  ChainId Retain;

  auto key() const { return std::tuple(Call, Retain); }
};

/// A resource is used under a context other than its own.
struct WrongContext {
  ChainId Call;
  TermId Resource;
  TermId Context;

  auto key() const { return std::tuple(Call, Resource); }
};

/// A destroy, a detach, or the release of a reference that the path holds.
struct ContextEnd {
  ChainId Call;
  TermId Handle;
  /// The create or retain, if it is known.
  ChainId Start;
  CallerEffect::Position Where = CallerEffect::CallerKnows;
  bool WasDestroyedBefore = false;
  /// cudaSetDevice has put a primary context in its place on top of the stack.
  bool WasReplaced = false;
  /// It is current because an earlier call has set it, and not pushed it.
  bool WasSetEarlier = false;
  /// A test has shown that the handle is not null.
  bool IsTested = false;
  /// For a release: its device is the very one that was retained.
  bool IsExact = false;

  auto key() const {
    return std::tuple(Call, Handle, Start, Where, WasDestroyedBefore,
                      WasReplaced, WasSetEarlier, IsTested, IsExact);
  }
};

/// A destroy is given null, which it ignores.
struct NullEnd {
  ChainId Call;

  auto key() const { return std::tuple(Call); }
};

/// A destroy or a reset frees a resource or, if there is none, waits for work.
struct Cleanup {
  ChainId End;
  TermId Resource;

  auto key() const { return std::tuple(End, Resource); }
};

/// A call changes something that each context has for itself, such as a limit.
struct StateChange {
  ChainId Call;
  TermId Context;

  auto key() const { return std::tuple(Call, Context); }
};

/// A handle is compared with another, or is used as a key.
struct IdentityUse {
  ir::FunctionId Function;
  const ir::Location *At;
  TermId Handle;

  auto key() const { return std::tuple(At, Handle); }
};

/// A context is created while another is alive on what may be the same device.
struct AliveTogether {
  ChainId Create;
  ChainId Earlier;

  auto key() const { return std::tuple(Create, Earlier); }
};

/// A call treats a created context in a way that it would not treat a primary.
struct NeedsCreated {
  ChainId Call;
  ChainId Create;
  /// The call only replaces it with the primary context of the same device.
  bool SwapsForOwnPrimary = false;

  auto key() const { return std::tuple(Call, Create, SwapsForOwnPrimary); }
};

/// A handle goes out of sight.
struct HandleEscape {
  ChainId Start;
  /// The receiver cannot clear the variable that holds it without being seen.
  bool IsLent;
  const Uncertainty *Where;

  auto key() const { return std::tuple(Start, IsLent); }
};

/// Work goes on after a reset, while a reference from before it is held.
struct ResetUnderHolder {
  ChainId Reset;
  ChainId Retain;
  ChainId Work;

  auto key() const { return std::tuple(Reset, Retain); }
};

/// A release is given another device than was retained, or no device at all.
struct WrongRelease {
  ChainId Release;
  /// NoChain if the argument is a context.
  ChainId Retain;
  TermId RetainedDevice;
  bool RuntimeHolds;

  auto key() const { return std::tuple(Release, Retain, RuntimeHolds); }
};

/// A resource is used on a device other than its own.
struct WrongDevice {
  ChainId Call;
  TermId Resource;
  /// The last selection before the call, if its function has made one.
  ChainId Selection;
  /// It may not hold in every round of the loop that the call is in.
  bool InSomeRound = false;

  auto key() const { return std::tuple(Call, InSomeRound); }
};

/// A push, a set or the selection of a device.
struct Activation {
  ChainId Call;
  TermId Context;
  /// It puts back what was current before an earlier set or selection.
  bool Restores = false;
  bool IsInLoop = false;

  auto key() const { return std::tuple(Call, Context, Restores); }
};

/// A call runs in a context, or on a device, that the function has made
/// current.
struct CoveredWork {
  ChainId Call;

  auto key() const { return std::tuple(Call); }
};

/// Memory is pinned on a device that the code has not chosen, and then it
/// chooses one.
struct PinBeforeSelection {
  ChainId Pin;
  ChainId Selection;

  auto key() const { return std::tuple(Pin); }
};

/// The free memory of the current device is asked for, along with the
/// properties of what may be another.
struct QueryOfOtherDevice {
  ChainId Call;
  DeviceQuery Earlier;

  auto key() const { return std::tuple(Call, Earlier.Device); }
};

/// A loop goes on to select another device.
struct NextSelection {
  ChainId Call;
  /// The earlier one got work, or may have.
  bool AfterWork;

  auto key() const { return std::tuple(Call, AfterWork); }
};

/// A forked child makes a call, after Init has started the driver in its
/// parent.
struct CallAfterFork {
  ChainId Call;
  ChainId Fork;
  ChainId Init;

  auto key() const { return std::tuple(Call, Fork); }
};

/// A stream or a graph is given a host function.
struct HostCallback {
  ChainId Call;
  ir::FunctionId Function;

  auto key() const { return std::tuple(Call, Function); }
};

// The rest are found by comparing the exits of a function.

/// This exit leaves a set or a selection that another exit undoes.
struct MissingRestore {
  ChainId Set;
  ChainId Restore;

  auto key() const { return std::tuple(Set); }
};

/// An obligation that an exit leaves behind.
struct Leak {
  /// The push, create or retain, from the call at which to report it.
  ChainId Start = NoChain;
  TermId Handle = UnknownTerm;
  /// A call that undoes it on other paths.
  ChainId Undo = NoChain;
  /// A later push has lain above this one, and may have taken its pop.
  bool IsCovered = false;
  /// The exits differ in their results and none of them fails, so the callers
  /// may be meant to undo it.
  bool IsLatent = false;
};

/// This exit leaves a push that other exits pop.
struct MissingPop : Leak {
  /// See StackEntry.
  ChainId CoveredBy = NoChain;
  /// The function has acquired the context, and its handle outlives the call.
  bool HandleIsKept = false;

  auto key() const { return std::tuple(Start, Undo, HandleIsKept, IsLatent); }
};

/// This exit loses a context or a reference that others undo or hand on.
struct LostRef : Leak {
  ChainId Overwrite = NoChain;
  /// It takes the place of an earlier one of the same thing.
  bool IsRepeated = false;

  auto key() const {
    return std::tuple(Start, Handle, Undo, !Overwrite, IsRepeated, IsLatent);
  }
};

/// A push that no exit pops. It may be left to the callers.
struct LeftPushed : Leak {
  bool Worked = false;
  /// The function has acquired the context too, and still holds it.
  bool OwnsContext = false;
  bool HandleIsKept = false;
  bool ContextIsDestroyed = false;
  /// For a create: a push of the new context, whose pop left this entry.
  ChainId SecondPush = NoChain;

  auto key() const {
    return std::tuple(Start, Worked, OwnsContext, HandleIsKept,
                      ContextIsDestroyed, SecondPush);
  }
};

/// A context or a reference that no exit undoes. It may be left to the callers.
struct LeftHeld : Leak {
  bool Worked = false;
  bool HandleIsKept = false;
  bool IsCurrent = false;
  /// A resource that the function has made outlives the call.
  bool ResourcesAreKept = false;
  bool IsRepeated = false;
  bool RunsOnce = false;
  /// The resource that it was acquired for, if that has been freed.
  TermId FreedCompanion = UnknownTerm;

  auto key() const {
    return std::tuple(Start, Handle, Worked, HandleIsKept, IsCurrent,
                      ResourcesAreKept, IsRepeated, RunsOnce, FreedCompanion);
  }
};

/// A pop or a release of something that the path has not acquired.
struct Unmatched {
  ChainId Call = NoChain;
  /// The acquisition that it undoes on other paths, or that has just failed.
  ChainId Meant = NoChain;
  /// See CallerEffect.
  ChainId ConsumingCall = NoChain;
  bool AfterOwn = false;
  bool AfterWork = false;
  bool Disputed = false;
  /// It is in main, so it cannot be meant for something of a caller's.
  bool HasNoCaller = false;

  auto commonKey() const {
    return std::tuple(Call, Meant, !ConsumingCall, AfterOwn, AfterWork,
                      Disputed);
  }
};

struct UnmatchedPop : Unmatched {
  auto key() const { return commonKey(); }
};

struct UnmatchedRelease : Unmatched {
  TermId Device = UnknownTerm;
  bool RuntimeHolds = false;

  auto key() const { return std::tuple(commonKey(), Device, RuntimeHolds); }
};

/// Holds a container for each kind of issue.
template <template <typename> class Container>
using ForEachIssueKind = std::tuple<
    Container<RuntimeWork>, Container<UseAfterEnd>, Container<EmptyStack>,
    Container<WrongContext>, Container<ContextEnd>, Container<AliveTogether>,
    Container<NeedsCreated>, Container<HandleEscape>,
    Container<ResetUnderHolder>, Container<WrongRelease>, Container<MissingPop>,
    Container<LostRef>, Container<LeftPushed>, Container<LeftHeld>,
    Container<UnmatchedPop>, Container<UnmatchedRelease>,
    Container<WrongDevice>, Container<Activation>, Container<CoveredWork>,
    Container<NextSelection>, Container<CallAfterFork>, Container<HostCallback>,
    Container<MissingRestore>, Container<SwappedContext>,
    Container<UnusedRetain>, Container<PinBeforeSelection>,
    Container<QueryOfOtherDevice>, Container<NullEnd>, Container<Cleanup>,
    Container<StateChange>, Container<IdentityUse>>;

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_ISSUE_H

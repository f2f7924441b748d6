// All that is known at one point of one path.

#include "engine/State.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

using api::Effect;

void History::include(const History &Other, Aspect Except) {
  Unknown.join(Other.Unknown, Except);
  DidWork |= Other.DidWork;
  RuntimeHoldsPrimary |= Other.RuntimeHoldsPrimary;
  PrimaryIsActive |= Other.PrimaryIsActive;
  PoppedOwn |= Other.PoppedOwn;
  ReleasedOwn |= Other.ReleasedOwn;
  PushedNull |= Other.PushedNull;
  WorkedSinceSet |= Other.WorkedSinceSet;
  if (!LastSet)
    LastSet = Other.LastSet;
  if (!PinnedEarly)
    PinnedEarly = Other.PinnedEarly;
  if (!Restored)
    std::tie(Restored, RestoredBy) = std::tie(Other.Restored, Other.RestoredBy);
  if (Other.SymbolAccess)
    SymbolAccess = Other.SymbolAccess;
  if (Other.KernelLaunch)
    KernelLaunch = Other.KernelLaunch;
}

void State::loseTrack(const Uncertainty *Why) {
  Owned.doubtAll(Why);
  Past.Unknown.add(Why, Aspect::Ownership | Aspect::Stack | Aspect::Current |
                            Aspect::References | Aspect::Device |
                            Aspect::Activation);
  // That code may have been the first to use these, or have revived them.
  Invalidated.clear();
}

bool State::assume(TermId T, Range Values, TermTable &Terms,
                   SmallVectorImpl<TermId> &Narrowed) {
  return Known.constrain(T, Values, Terms, Narrowed) &&
         all_of(Narrowed,
                [&](TermId Changed) { return deduce(Changed, Terms); });
}

/// A call that does not fork the path was taken to succeed, and has not.
void State::undoAssumedSuccess(const Term &Status, const TermTable &Terms) {
  forgetInvalidations(Status.Origin);
  for (Cell &C : Store.Cells)
    if (Terms[C.Value].Is == Term::Resource &&
        Terms[C.Value].Origin == Status.Origin)
      C.Value = NullTerm;
  TermId &Top = Owned.Stack.empty() ? Owned.Base : Owned.Stack.back().Handle;
  if (Status.Number == to_underlying(Effect::Probe) || !Status.Right ||
      Terms.context(Top) != Terms.context(Status.Right))
    return;
  Top = Status.Left;
  if (Past.LastSet == Status.Origin)
    Past.LastSet = NoChain;
  if (!Owned.Stack.empty() || Owned.CallerEffects.empty() ||
      Owned.CallerEffects.back().Call != Status.Origin)
    return;
  if (Owned.CallerEffects.back().Previous == Top)
    Owned.CallerEffects.pop_back();
  else
    Owned.CallerEffects.back().Subject = Top;
}

bool State::deduceFromStatus(TermId Id, TermTable &Terms) {
  const Term &Status = Terms[Id];
  auto Does = static_cast<Effect>(Status.Number);
  Range Values = rangeOf(Id, Terms);
  Range Success = Range::success(static_cast<api::Success>(Status.Detail));
  bool IsProbe =
      Does == Effect::Probe && Status.Left && Status.Right == NullTerm;
  if (Success.covers(Values)) {
    // What a call has surely made is not null.
    if (Does == Effect::Make)
      for (Cell C : Store.Cells)
        if (Terms[C.Value].Is == Term::Resource &&
            Terms[C.Value].Origin == Status.Origin &&
            !assume(C.Value, Range::nonZero(), Terms))
          return false;
    return !IsProbe || assume(Status.Left, Range::nonZero(), Terms);
  }
  if (Success.overlaps(Values))
    return true;

  FailedStatus = Id;
  if (Values == Range::exactly(DeinitializedStatus))
    Trace.DriverGone = Status.Origin;
  // These two are answers, and no failures.
  if (IsProbe) {
    Trace.FailedProbe = Status.Origin;
    return assume(Status.Left, Range::exactly(0), Terms);
  }
  TermId NotReady = Terms.constant(NotReadyStatus);
  if (Does == Effect::Poll ? maySame(Id, NotReady, Terms)
                           : areSame(Id, NotReady, Terms))
    return true;

  if (isCleanup(Does))
    Trace.FailedCleanup = Status.Origin;
  if (Does == Effect::SetCurrent)
    Trace.FailedToSet = Status.Origin;
  undoAssumedSuccess(Status, Terms);
  Trace.addFailure(Status.Origin);
  return true;
}

bool State::deduce(TermId Narrowed, TermTable &Terms) {
  const Term &T = Terms[Narrowed];
  Range Values = rangeOf(Narrowed, Terms);
  if (T.Is == Term::Status)
    return deduceFromStatus(Narrowed, Terms);
  if (T.is(ir::Operator::Equal) && Terms[T.Left].Is == Term::Status)
    return deduceFromStatus(T.Left, Terms);

  // What equals a context is not null.
  if (T.is(ir::Operator::Equal) && Values.NonZero)
    for (auto [Context, Other] :
         {std::pair(T.Left, T.Right), std::pair(T.Right, T.Left)})
      if (Terms[Context].isContext() && Terms.isInput(Other))
        return assume(Other, Range::nonZero(), Terms);

  if (T.Is == Term::Active && Values.NonZero) {
    Past.PrimaryIsActive = true;
    erase_if(Invalidated, [&](const Invalidation &Gone) {
      const Term &Victim = Terms[Gone.Victim];
      return Gone.UnlessHeld || Victim.Is == Term::Primary ||
             (Victim.Is == Term::Resource &&
              Terms[Victim.Left].Is == Term::Primary);
    });
  } else if (T.Is == Term::ChildId && Values.isZero()) {
    Process.Fork = T.Origin;
    Process.InitBeforeFork = Process.Init;
  } else if (T.is(ir::Operator::Or) && Values.NonZero) {
    // One of the statuses that were gathered is a failure.
    for (TermId Part : {T.Right, T.Left})
      if (Terms[Part].Is == Term::Status && rangeOf(Part, Terms).isAll() &&
          !Trace.Failure)
        Trace.addFailure(Terms[Part].Origin);
  } else if (((T.Is == Term::Result || T.Is == Term::ChildId) &&
              Values.High < 0) ||
             ((T.Is == Term::Heap || T.Is == Term::Resource) &&
              Values.isZero())) {
    Trace.addFailure(T.Origin);
  }
  return true;
}

ChainId State::findUnusedRetain(const TermTable &Terms) const {
  auto It = find_if(Owned.Held, [&](const OwnedRef &H) {
    return Terms[H.Handle].Is == Term::Retained && !H.WasCurrent &&
           !H.Escaped && none_of(Store.Cells, [&](Cell C) {
             return C.Value == H.Handle &&
                    Terms[Terms.root(C.Address)].Is != Term::Local;
           });
  });
  return It == Owned.Held.end() ? NoChain : It->Call;
}

const Uncertainty *State::mayHaveContext(const TermTable &Terms,
                                         const Uncertainty *InCallee) const {
  const Uncertainty *Why = Past.Unknown.find(Aspect::Stack | Aspect::Current);
  doubt(Why, InCallee);
  // Had that call been there to set a context up, the retain would be needless.
  if (Why && Why->Why == Uncertainty::Reason(Cause::OpaqueCall) &&
      findUnusedRetain(Terms))
    return nullptr;
  return Why;
}

TermId State::peek(size_t Depth, TermTable &Terms) const {
  if (Depth < Owned.Stack.size())
    return Terms.context(Owned.Stack.rbegin()[Depth].Handle);
  Depth -= Owned.Stack.size();
  if (Owned.Base == NullTerm)
    return mayHaveContext(Terms) ? UnknownTerm : NullTerm;
  if (Depth == 0)
    return Owned.Base;
  const Term &Base = Terms[Owned.Base];
  return Base.Is == Term::EntryStack
             ? Terms.numbered(Term::EntryStack, Base.Number + Depth)
             : UnknownTerm;
}

TermId State::device(TermTable &Terms) const {
  if (!Owned.Stack.empty())
    return Terms.deviceOf(Owned.Stack.back().Handle);
  // The runtime has bound device 0 for want of a selection.
  TermId Device = Terms.deviceOf(Owned.Base);
  return Device == NullTerm && !Past.LastSet ? Terms.deviceOf(NullTerm)
                                             : Device;
}

TermId State::queryDevice(ChainId Call, TermTable &Terms) const {
  TermId Device = mayHaveSelected() ? UnknownTerm : device(Terms);
  return Device ? Device : Terms.made(Term::SavedDevice, Call);
}

bool State::areSame(TermId A, TermId B, TermTable &Terms) const {
  return rangeOf(Terms.equal(A, B), Terms).NonZero;
}

bool State::maySame(TermId A, TermId B, TermTable &Terms) const {
  return !rangeOf(Terms.equal(A, B), Terms).isZero();
}

OwnedRef *State::findRef(TermId Handle) {
  auto It = find_if(Owned.Held,
                    [&](const OwnedRef &H) { return H.Handle == Handle; });
  return It == Owned.Held.end() ? nullptr : &*It;
}

const Invalidation *State::findInvalidation(TermId Victim) const {
  auto It = find(Invalidated, Invalidation{Victim});
  return It == Invalidated.end() ? nullptr : &*It;
}

} // namespace cudactx::engine

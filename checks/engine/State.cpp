// All that is known at one point of one path.

#include "engine/State.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

void History::include(const History &Other) {
  SawUnknownCall |= Other.SawUnknownCall;
  MayHaveContext |= Other.MayHaveContext;
  LostTrack |= Other.LostTrack;
  SawIndirectCall |= Other.SawIndirectCall;
  EndsInUnknownCall |= Other.EndsInUnknownCall;
  DidWork |= Other.DidWork;
  RuntimeHoldsPrimary |= Other.RuntimeHoldsPrimary;
  PoppedOwn |= Other.PoppedOwn;
  ReleasedOwn |= Other.ReleasedOwn;
  PushedNull |= Other.PushedNull;
  if (Other.SymbolAccess)
    SymbolAccess = Other.SymbolAccess;
  if (Other.KernelLaunch)
    KernelLaunch = Other.KernelLaunch;
}

bool State::assume(TermId T, Range Values, TermTable &Terms) {
  SmallVector<TermId, 4> Narrowed;
  if (!Known.constrain(T, Values, Terms, Narrowed))
    return false;
  for (TermId Changed : Narrowed)
    noteFailure(Changed, Terms);
  return true;
}

/// A call that does not fork the path was taken to succeed, and has not.
void State::takeBack(const Term &Status, const TermTable &Terms) {
  auto Does = static_cast<api::Effect>(Status.Number);
  // If cleaning up fails, what is still owed is not held against the path.
  if (isCleanup(Does))
    Owned.doubtAll();
  erase_if(Invalidated,
           [&](const Invalidation &D) { return D.Cause == Status.Origin; });
  for (Cell &C : Store.Cells)
    if (Terms[C.Value].Is == Term::Resource &&
        Terms[C.Value].Origin == Status.Origin)
      C.Value = NullTerm;
  TermId &Top = Owned.Stack.empty() ? Owned.Base : Owned.Stack.back().Handle;
  if (!Status.Right || Terms.context(Top) != Terms.context(Status.Right))
    return;
  Top = Status.Left;
  if (!Owned.Stack.empty() || Owned.CallerEffects.empty() ||
      Owned.CallerEffects.back().Call != Status.Origin)
    return;
  if (Owned.CallerEffects.back().Previous == Top)
    Owned.CallerEffects.pop_back();
  else
    Owned.CallerEffects.back().Subject = Top;
}

void State::noteFailure(TermId Narrowed, const TermTable &Terms) {
  const Term &T = Terms[Narrowed];
  Range Values = rangeOf(Narrowed, Terms);
  if (T.Is == Term::Status) {
    if (Values.overlaps(Range::success(static_cast<api::Success>(T.Detail))))
      return;
    FailedStatus = Narrowed;
    takeBack(T, Terms);
  } else if (!(T.Is == Term::Result && Values.High < 0) &&
             !((T.Is == Term::Heap || T.Is == Term::Resource) &&
               Values.isZero())) {
    return;
  }
  if (!Trace.Failure)
    Trace.Failure = T.Origin;
}

TermId State::peek(size_t Depth, TermTable &Terms) const {
  if (Depth < Owned.Stack.size())
    return Terms.context(Owned.Stack.rbegin()[Depth].Handle);
  Depth -= Owned.Stack.size();
  if (Owned.Base == NullTerm)
    return Past.MayHaveContext ? UnknownTerm : NullTerm;
  if (Depth == 0)
    return Owned.Base;
  const Term &Base = Terms[Owned.Base];
  return Base.Is == Term::EntryStack
             ? Terms.numbered(Term::EntryStack, Base.Number + Depth)
             : UnknownTerm;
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

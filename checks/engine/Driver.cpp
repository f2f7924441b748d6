// The model of the CUDA driver. docs/contexts.md has the facts behind it.

#include "engine/Driver.h"

using namespace llvm;

namespace cudactx::engine {

void Driver::noteWork() {
  S.Past.DidWork = S.Past.WorkedSinceSet = true;
  if (ChainId End = std::exchange(S.Left.LastEnd, NoChain))
    R.Found.WorkFollows.insert(R.Chains.site(End));
  S.Past.Unknown.remove(Aspect::FinalPop | Aspect::FinalRelease);
  if (!S.Owned.Stack.empty())
    S.Owned.Stack.back().WasPushedAgain = false;
  for (StackEntry &Entry : S.Owned.Stack)
    Entry.Worked = true;
  for (OwnedRef &H : S.Owned.Held)
    H.Worked = true;
}

void Driver::noteAcquisition() {
  // However the path came here with nothing owed, what follows starts afresh.
  if (!R.Refined.Distrusted.empty() && !S.Owned.size())
    S.Guesses.clear();
  S.Trace.Jump = S.Trace.Branch = nullptr;
  S.Trace.Recovered = true;
  R.noteRecovery(S);
}

void Driver::noteCurrent(TermId Context) {
  for (OwnedRef &H : S.Owned.Held)
    H.WasCurrent |= S.maySame(H.Handle, Context, Terms);
  R.noteRecovery(S);
}

bool Driver::acquire(OwnedRef New) {
  const Term &Made = Terms[New.Handle];
  for (const OwnedRef &Old : S.Owned.Held) {
    const Term &Other = Terms[Old.Handle];
    if (Other.Is != Made.Is)
      continue;
    if (Made.Is == Term::Created && S.maySame(Made.Left, Other.Left, Terms))
      record(AliveTogether{New.Call, Old.Call});
    // Main keeps its variables to the end, so what is in none of them is lost.
    New.Repeated |=
        R.IsMain && Made.Left == Other.Left && !Old.Escaped &&
        R.Chains.site(Old.Call) == R.Chains.site(New.Call) &&
        none_of(S.Store.Cells, [&](Cell C) { return C.Value == Old.Handle; });
  }
  if (New.Repeated && R.IsMain && How != Preview)
    for (ChainId Link = R.Chains[New.Call].Inner; Link;
         Link = R.Chains[Link].Inner)
      R.Found.Repeated.insert(R.Chains[Link].In);
  if (Made.Is == Term::Created)
    R.Creates.insert(R.Chains.site(New.Call));
  if (Made.Is == Term::Attached)
    record(NeedsCreated{New.Call, Terms[Made.Left].Origin});
  // The handle of a primary context works again, though its resources do not.
  if (Made.Is == Term::Retained)
    llvm::erase(S.Invalidated, Invalidation{Made.Left});
  noteAcquisition();
  if (S.Owned.Held.size() >= R.Max.Obligations) {
    R.giveUp(R.reach(Limit::Obligations));
    return false;
  }
  S.Owned.Held.push_back(New);
  return true;
}

void Driver::push(const StackEntry &New) {
  if (New.Handle == NullTerm) {
    S.Past.PushedNull = true;
    return;
  }
  std::vector<CallerEffect> &CallerEffects = S.Owned.CallerEffects;
  TermId Context = Terms.context(New.Handle);
  noteAcquisition();
  record(Activation{New.Call, Context});
  if (S.Owned.Stack.empty() && Context && !CallerEffects.empty() &&
      CallerEffects.back().Is == CallerEffect::Pop &&
      CallerEffects.back().Previous == Context) {
    // The caller's context, taken off for a while, is back.
    S.Owned.Base = Context;
    CallerEffects.pop_back();
  } else if (S.Owned.Stack.size() < R.Max.Obligations) {
    S.Owned.Stack.push_back(New);
  } else {
    R.giveUp(R.reach(Limit::Obligations));
    S.Owned.Stack.back().Handle = UnknownTerm;
  }
  noteCurrent(Context);
}

void Driver::bindRuntime() {
  R.noteRecovery(S);
  TermId Bound = Terms.unary(Term::Bound, S.current(Terms));
  if (S.Owned.Stack.empty() && Bound != S.Owned.Base) {
    S.Owned.Base = Bound;
    // The call is left out, so that paths which bind at different ones merge.
    if (!R.IsMain && Bound)
      passOn({CallerEffect::Bind});
  }
  if (!Bound && S.Owned.Stack.empty() && !S.Owned.CallerEffects.empty() &&
      S.Owned.CallerEffects.back().Is == CallerEffect::Pop)
    passOn({CallerEffect::Bind});
  if (Terms[Bound].Is == Term::Primary)
    llvm::erase(S.Invalidated, Invalidation{Bound});
}

void Driver::apply(CallerEffect Effect) {
  if (Effect.Is == CallerEffect::Pop)
    Effect.OpaqueBefore = S.mayHaveContext(Terms, Effect.OpaqueBefore);
  else
    doubt(Effect.OpaqueBefore, S.Past.Unknown.find(Aspect::References));
  doubt(Effect.Unsure, S.Past.Unknown.find(Aspect::Subject));
  switch (Effect.Is) {
  case CallerEffect::Bind:
    return bindRuntime();
  case CallerEffect::Pop:
    pop(Effect);
    break;
  case CallerEffect::Set:
    set(Effect);
    break;
  case CallerEffect::Destroy:
  case CallerEffect::Detach:
    destroy(Effect);
    break;
  case CallerEffect::Release:
    release(Effect);
    break;
  case CallerEffect::Reset:
    reset(Effect);
    break;
  }
}

void Driver::passOn(const CallerEffect &Effect) {
  if (S.Owned.CallerEffects.size() < R.Max.Obligations)
    S.Owned.CallerEffects.push_back(Effect);
  else
    R.giveUp(R.reach(Limit::Obligations));
}

void Driver::popOwn(ChainId Call) {
  S.Swap.reset(S.Owned.Stack.size());
  StackEntry Top = S.Owned.Stack.back();
  S.Owned.Stack.pop_back();
  if (!S.Owned.Stack.empty()) {
    StackEntry &Below = S.Owned.Stack.back();
    Below.CoveredBy = Top.Call;
    Below.CoveredBySuspect = Top.Suspect;
    Below.WasPushedAgain = Top.Handle == Below.Handle;
  }
  S.Past.PoppedOwn = true;
  S.Trace.Recovered = false;
  // A context that is pushed and popped again has been put to use.
  if (R.Chains.does(Top.Call, api::Effect::Push))
    for (OwnedRef &H : S.Owned.Held)
      H.Worked |= Terms.context(H.Handle) == Terms.context(Top.Handle);
  if (How != Preview)
    R.noteUndoing(S, ObligationKind::Stack, Top, Call);
}

void Driver::popEntryOfCaller() {
  S.Past.LastSet = NoChain;
  S.Swap.reset(0);
  S.Owned.Base = R.IsMain ? NullTerm : S.peek(1, Terms);
}

/// The function's own call of one of the kinds, if the path is here because
/// that has failed.
ChainId Driver::failedAcquisition(ArrayRef<api::Effect> Kinds) const {
  const CallChain &Failed = R.Chains[S.Trace.Failure];
  bool Fits = Failed.Api && is_contained(Kinds, Failed.Api->Does) &&
              !S.Unchecked.empty() && S.Unchecked.back().Failed &&
              R.Chains[S.Unchecked.back().Call].Op == Failed.Op;
  return Fits && !R.E.scenario(R.Id) ? S.Trace.Failure : NoChain;
}

void Driver::pop(CallerEffect Effect) {
  S.Past.Unknown.add(Effect.Unsure, Aspect::Stack);
  if (!S.Owned.Stack.empty()) {
    if (Effect.Disputed || Effect.AfterOwn)
      S.ConsumingCall = Effect.Call;
    return popOwn(Effect.Call);
  }
  if (S.Past.PushedNull)
    return;
  Effect.Previous = S.current(Terms);
  if (R.Chains.does(S.ConsumingCall, api::Effect::Pop))
    Effect.ConsumingCall = S.ConsumingCall;
  Effect.Failed = failedAcquisition({api::Effect::Push, api::Effect::Create});
  Effect.AfterOwn |= S.Past.PoppedOwn;
  Effect.AfterWork |= S.Past.DidWork;
  const Term &Base = Terms[S.Owned.Base];
  bool IsEntry = Base.Is == Term::EntryStack;
  doubt(Effect.Unsure, S.Past.Unknown.find(Aspect::Stack));
  Effect.HasContextToPop |= IsEntry && S.rangeOf(S.Owned.Base, Terms).NonZero;
  Effect.MayPopSet = !IsEntry && !Effect.Failed && S.Owned.Base != NullTerm &&
                     !(Effect.AfterOwn && Base.Is == Term::Bound);
  passOn(Effect);
  popEntryOfCaller();
}

/// Notes whether a set puts back what the function found, or moves on from a
/// device that has had no work.
void Driver::noteSet(CallerEffect &Effect, TermId Previous) {
  History &Past = S.Past;
  TermId Context = Terms.context(Effect.Subject);
  const Term &Device = Terms[Terms.deviceOf(Context)];
  bool Selects = R.Chains.does(Effect.Call, api::Effect::SetDevice);
  if (Effect.Restores)
    return;
  // A device that was saved after the last selection brings that one back.
  if (Device.Is == Term::SavedDevice && Past.LastSet &&
      Device.Origin > Past.LastSet)
    return;
  bool Restores =
      Selects ? Device.isFoundDevice() : Terms[Context].Is == Term::EntryStack;
  Effect.Restores = Restores && Past.LastSet;
  record(Activation{Effect.Call, Context, Effect.Restores,
                    R.isInLoop(Effect.Call)});
  if (Effect.Restores) {
    Past.Restored = Past.LastSet;
    Past.RestoredBy = Effect.Call;
    addUnique(R.pairing(ObligationKind::Set, Past.LastSet).Owed.Undos,
              R.Chains[Effect.Call].Op);
  }
  if (Selects && Past.LastSet && Terms.areDistinct(Previous, Context) &&
      R.Chains[Past.LastSet].Op == R.Chains[Effect.Call].Op &&
      R.Chains[Past.LastSet].Inner == R.Chains[Effect.Call].Inner)
    record(
        NextSelection{Effect.Call, Past.WorkedSinceSet || S.mayHaveSelected()});
  // A pop will undo a set of the function's own entry.
  if (S.Owned.Stack.empty())
    Past.LastSet = Restores ? NoChain : Effect.Call;
  Past.WorkedSinceSet = false;
  S.Asked = {};
  if (S.Owned.Stack.empty())
    Past.Unknown.remove(Aspect::Device);
}

void Driver::set(CallerEffect Effect) {
  // A callee has put back what this function has set.
  if (Effect.Restores && S.Past.LastSet && S.Owned.Stack.empty() &&
      R.Chains.does(S.Past.LastSet, api::Effect::SetDevice))
    return;
  TermId Previous = S.current(Terms);
  noteSet(Effect, Previous);
  Effect.Restores &= !S.Past.LastSet;
  TermId Context = Terms.context(Effect.Subject);
  if (Terms[Context].Is == Term::Primary &&
      Terms[Terms[Context].Left].Is == Term::DefaultDevice)
    Context = Terms.unary(Term::Primary, NullTerm);
  bool IsRuntime = R.Chains.does(Effect.Call, api::Effect::SetDevice);
  if (IsRuntime && Terms[Previous].Is == Term::Created)
    record(
        NeedsCreated{Effect.Call, Terms[Previous].Origin,
                     Context && Terms[Context].Left == Terms[Previous].Left});
  if (IsRuntime)
    llvm::erase(S.Invalidated, Invalidation{Context});

  noteCurrent(Context);
  S.Swap.reset(S.Owned.Stack.size());
  bool Pops = S.rangeOf(Context, Terms).isZero();
  if (!S.Owned.Stack.empty()) {
    if (Pops)
      return popOwn(Effect.Call);
    StackEntry &Top = S.Owned.Stack.back();
    // What is set may be null, or may be what was current before the push.
    if (!IsRuntime && Context && Context == S.peek(1, Terms))
      doubt(Top.Unsure,
            R.uncertainty(Cause::UnknownHandle, Aspect::Subject, Effect.Call));
    Top.Handle = Context;
    return;
  }

  // Only the last of several sets has an effect, and none if it restores.
  std::vector<CallerEffect> &CallerEffects = S.Owned.CallerEffects;
  Effect.Previous = Previous;
  auto Last = find_if(reverse(CallerEffects), [](const CallerEffect &Earlier) {
    return Earlier.Is < CallerEffect::Release;
  });
  if (Last != CallerEffects.rend() && Last->Is == CallerEffect::Set) {
    Effect.Previous = Last->Previous;
    CallerEffects.erase(std::next(Last).base());
  }
  bool Restores = Context && S.areSame(Context, Effect.Previous, Terms);
  if (!Restores && !R.IsMain)
    passOn(Effect);
  if (Restores)
    S.Owned.Base = Effect.Previous;
  else
    S.Owned.Base = Pops && !R.IsMain ? UnknownTerm : Context;
}

/// Whether the context is on top, as far as this function can tell.
CallerEffect::Position Driver::findPosition(const CallerEffect &Effect,
                                            TermId Context) const {
  if (Effect.Where != CallerEffect::CallerKnows)
    return Effect.Where;
  if (S.areSame(S.current(Terms), Context, Terms))
    return CallerEffect::Top;
  bool HasSwitched = !S.Owned.Stack.empty() ||
                     any_of(S.Owned.CallerEffects, [](const CallerEffect &Was) {
                       return Was.Is <= CallerEffect::Set;
                     });
  return HasSwitched || !Terms.isInput(Context) ? CallerEffect::NotTop
                                                : CallerEffect::CallerKnows;
}

/// A destroy pops its context if, and only if, that is on top.
void Driver::leaveStack(CallerEffect &Effect, TermId Context) {
  if (Effect.Where != CallerEffect::CallerKnows)
    return;
  TermId Top = S.current(Terms);
  bool IsTop = S.areSame(Top, Context, Terms);
  bool MayBeTop = S.maySame(Top, Context, Terms) &&
                  !(Terms[Context].Is == Term::Created && !Top);
  if (!S.Owned.Stack.empty()) {
    Effect.Where = IsTop ? CallerEffect::Top : CallerEffect::NotTop;
    if (IsTop)
      popOwn(Effect.Call);
    else if (MayBeTop)
      doubt(S.Owned.Stack.back().Unsure,
            R.uncertainty(Cause::UnknownHandle, Aspect::Subject, Effect.Call));
    return;
  }
  if (IsTop)
    popEntryOfCaller();
  else if (MayBeTop && Top != NullTerm)
    S.Owned.Base = UnknownTerm;
  if (!Terms.isInput(Context))
    Effect.Where = IsTop ? CallerEffect::Top : CallerEffect::NotTop;
}

void Driver::drop(const OwnedRef &Held, ChainId Call) {
  if (How != Preview) {
    R.noteUndoing(S, ObligationKind::Ref, Held, Call);
    R.pairing(ObligationKind::Ref, Held.Call).UndoneAfterEscape |=
        Held.Escaped != nullptr;
  }
  S.Trace.Recovered = false;
  S.Owned.Held.erase(S.Owned.Held.begin() + (&Held - S.Owned.Held.data()));
}

/// Unlike cuCtxDestroy, this pops nothing, and gives up a reference to the
/// primary context.
void Driver::destroyGreen(const CallerEffect &Effect, TermId Context) {
  if (const OwnedRef *Held = S.findRef(Context)) {
    drop(*Held, Effect.Call);
    endPrimaryIfLast(Terms.owner(Context), Effect.Call);
  } else if (Terms.isInput(Context)) {
    passOn(Effect);
  }
  invalidate(Context, Effect.Call);
}

/// PyCUDA's detach ends a context of either kind, and takes every entry of it
/// off the stack.
void Driver::detach(CallerEffect Effect, TermId Context) {
  const OwnedRef *Held = nullptr;
  for (const OwnedRef &H : S.Owned.Held)
    if (Terms.context(H.Handle) == Context)
      Held = &H;
  ContextEnd End{Effect.Call, Effect.Subject, Terms[Context].Origin,
                 findPosition(Effect, Context)};
  bool IsPrimary = Terms[Context].Is == Term::Primary;
  if (Held)
    drop(*Held, Effect.Call);
  std::vector<StackEntry> &Stack = S.Owned.Stack;
  for (size_t I = Stack.size(); I-- > 0;)
    if (S.areSame(Stack[I].Handle, Context, Terms)) {
      std::rotate(Stack.begin() + I, Stack.begin() + I + 1, Stack.end());
      popOwn(Effect.Call);
    } else if (!Terms[Context].isContext() ||
               !Terms[Terms.context(Stack[I].Handle)].isContext()) {
      doubt(Stack[I].Unsure,
            R.uncertainty(Cause::UnknownHandle, Aspect::Subject, Effect.Call));
    }
  if (!Terms[Context].isContext() && !R.IsMain) {
    S.Owned.Base = UnknownTerm;
    passOn(Effect);
  }
  if (How != Preview)
    R.noteCleanup(S, Effect, Context);
  if (Context && !IsPrimary && !Effect.Unsure)
    invalidate(Context, Effect.Call);
  record(End, Effect.Unsure);
}

void Driver::destroy(CallerEffect Effect) {
  TermId Context = Terms.context(Effect.Subject);
  if (S.rangeOf(Context, Terms).isZero())
    return record(NullEnd{Effect.Call});
  if (R.Chains.does(Effect.Call, api::Effect::GreenDestroy))
    return destroyGreen(Effect, Context);
  if (R.Chains.isOfPyCuda(Effect.Call))
    return detach(Effect, Context);
  Term::Kind Is = Terms[Context].Is;
  ContextEnd End{Effect.Call, Effect.Subject, Terms[Context].Origin};
  End.IsTested = S.rangeOf(Context, Terms).NonZero;
  End.Where = findPosition(Effect, Context);
  auto Record = [&] {
    Witness Path = R.witness(S);
    Path.Unknown.add(Effect.OpaqueBefore, Aspect::References);
    if (How != Preview)
      R.record(End, Path, Effect.Unsure);
  };

  bool Detaches = Effect.Is == CallerEffect::Detach;
  if (Detaches) {
    record(NeedsCreated{Effect.Call, End.Start});
    for (const OwnedRef &H : reverse(S.Owned.Held))
      if (Terms[H.Handle].Is == Term::Attached &&
          S.maySame(H.Handle, Context, Terms))
        return drop(H, Effect.Call);
  }
  // The driver refuses to destroy these, and changes nothing.
  if (Is == Term::Primary || Is == Term::Green) {
    const Uncertainty *Why =
        R.uncertainty(Cause::OtherFault, Aspect::Subject, Effect.Call);
    for (OwnedRef &H : S.Owned.Held)
      if (Terms.context(H.Handle) == Context)
        doubt(H.Unsure, Why);
    for (StackEntry &Entry : S.Owned.Stack)
      if (Terms.context(Entry.Handle) == Context)
        doubt(Entry.Unsure, Why);
    return Record();
  }

  End.WasDestroyedBefore = Is == Term::Created && !S.findRef(Context);
  End.WasReplaced = Effect.Where == CallerEffect::CallerKnows &&
                    !S.Owned.Stack.empty() &&
                    S.Owned.Stack.back().Call == End.Start &&
                    Terms[S.current(Terms)].Is == Term::Primary;
  End.WasSetEarlier = S.Owned.Stack.empty() && S.Owned.Base == Context &&
                      S.Past.LastSet &&
                      R.Chains[S.Past.LastSet].Op != R.Chains[Effect.Call].Op;
  leaveStack(Effect, Context);
  if (How != Preview)
    R.noteCleanup(S, Effect, Context);
  if (const OwnedRef *Held = S.findRef(Context))
    drop(*Held, Effect.Call);
  else if (Terms.isInput(Context))
    passOn(Effect);
  else if (Is != Term::Created)
    // An unknown handle may be one of ours that came back from a container.
    for (OwnedRef &H : S.Owned.Held)
      if (Terms[H.Handle].Is == Term::Created)
        doubt(H.Unsure, R.uncertainty(Cause::UnknownHandle, Aspect::Subject,
                                      Effect.Call));
  // The count that a detach lowers is known only for a context made here.
  if (Context && !Effect.Unsure && (!Detaches || Is == Term::Created))
    invalidate(Context, Effect.Call);
  Record();
}

/// References are interchangeable, so this takes the one most likely meant: a
/// sure match before a possible one, one that looks leaked or kept last, else
/// the latest.
const OwnedRef *Driver::findReference(TermId Device) const {
  const OwnedRef *Best = nullptr;
  unsigned BestRank = 0;
  for (const OwnedRef &H : reverse(S.Owned.Held)) {
    if (Terms[H.Handle].Is != Term::Retained)
      continue;
    TermId Held = Terms[Terms[H.Handle].Left].Left;
    if (!S.maySame(Held, Device, Terms))
      continue;
    unsigned Rank = 1 + 4 * S.areSame(Held, Device, Terms) +
                    2 * !(H.Suspect || H.Repeated || H.Once) + !H.Escaped;
    if (Rank > BestRank) {
      Best = &H;
      BestRank = Rank;
    }
  }
  return Best;
}

bool Driver::holdsPrimary(TermId Primary) const {
  return S.Past.RuntimeHoldsPrimary || S.Past.PrimaryIsActive ||
         findReference(Terms[Primary].Left) ||
         any_of(S.Owned.Held, [&](const OwnedRef &H) {
           return Terms[H.Handle].Is == Term::Green;
         });
}

/// A caller may still hold a reference, unless the function is main.
void Driver::endPrimaryIfLast(TermId Primary, ChainId Call) {
  if (Primary && !holdsPrimary(Primary) &&
      !S.Past.Unknown.find(Aspect::Ownership))
    invalidate(Primary, Call, R.IsMain ? UnknownTerm : Primary);
}

void Driver::release(CallerEffect Effect) {
  // C only warns if a context is passed where a device is wanted.
  if (R.isContext(Effect.Subject)) {
    record(WrongRelease{Effect.Call, NoChain, UnknownTerm, false});
    doubt(Effect.Unsure,
          R.uncertainty(Cause::OtherFault, Aspect::Subject, Effect.Call));
    Effect.Subject = UnknownTerm;
  }
  TermId Primary = Terms.unary(Term::Primary, Effect.Subject);
  if (const OwnedRef *Held = findReference(Effect.Subject)) {
    ContextEnd End{Effect.Call, Held->Handle, Held->Call};
    End.IsExact = Terms.context(Held->Handle) == Primary;
    drop(*Held, Effect.Call);
    S.Past.ReleasedOwn = true;
    S.Past.Unknown.add(Effect.Unsure, Aspect::Ownership);
    if (Effect.AfterOwn)
      S.ConsumingCall = Effect.Call;
    if (End.IsExact)
      endPrimaryIfLast(Primary, Effect.Call);
    return record(End);
  }

  doubt(Effect.Unsure, S.Past.Unknown.find(Aspect::Ownership));
  if (R.Chains.does(S.ConsumingCall, api::Effect::Release))
    Effect.ConsumingCall = S.ConsumingCall;
  auto Other = find_if(S.Owned.Held, [&](const OwnedRef &H) {
    return Terms[H.Handle].Is == Term::Retained && !H.Unsure;
  });
  if (Other != S.Owned.Held.end() && !S.Past.ReleasedOwn) {
    // After a failure the device may be a stand-in for the one not found.
    if (!S.Trace.Failure)
      record(WrongRelease{Effect.Call, Other->Call,
                          Terms[Terms[Other->Handle].Left].Left,
                          S.Past.RuntimeHoldsPrimary},
             Effect.Unsure);
    Other->Unsure = Effect.Unsure =
        R.uncertainty(Cause::OtherFault, Aspect::Subject, Effect.Call);
  }
  Effect.AfterOwn |= S.Past.ReleasedOwn;
  Effect.AfterWork |= S.Past.DidWork;
  Effect.Failed = failedAcquisition(api::Effect::Retain);
  passOn(Effect);
  // With no reference of its own to drop, it takes the runtime's.
  if (R.IsMain && S.Past.RuntimeHoldsPrimary && !Effect.OpaqueBefore &&
      !Effect.Unsure)
    invalidate(Primary, Effect.Call);
}

void Driver::reset(CallerEffect Effect) {
  S.Past.WorkedSinceSet = true;
  if (!Effect.Previous)
    Effect.Previous = S.current(Terms);
  TermId Current = Terms.unary(Term::Bound, Terms.context(Effect.Previous));
  for (const OwnedRef &H : S.Owned.Held)
    if (Terms[H.Handle].Is == Term::Created)
      record(NeedsCreated{Effect.Call, H.Call});
  if (How != Preview)
    R.noteCleanup(S, Effect, UnknownTerm);
  // The runtime resets the device of the current context, but does nothing
  // under a created one.
  TermId Device = Effect.Subject;
  if (Device == Terms.constant(CurrentDevice) &&
      Terms[Current].Is == Term::Created)
    return;
  if (Device == Terms.constant(CurrentDevice) && Terms[Current].isContext())
    Device = Terms[Current].Left;
  if (!R.IsMain)
    passOn(Effect);
  if (R.Chains[Effect.Call].Api->Device == api::NoArgument)
    S.Past.RuntimeHoldsPrimary = false;

  TermId Victim = Device == Terms.constant(CurrentDevice)
                      ? Current
                      : Terms.unary(Term::Primary, Device);
  if (Terms[Victim].Is != Term::Primary && Terms[Victim].Is != Term::Bound)
    return;
  invalidate(Victim, Effect.Call);
  if (const OwnedRef *Held = findReference(Device);
      Held && Terms.context(Held->Handle) == Victim)
    S.ResetUnderHolder = Effect.Call;
  // The runtime starts afresh at its next call.
  if (Terms[Victim].Is == Term::Bound)
    llvm::erase(S.Invalidated, Invalidation{Victim});
}

void Driver::invalidate(TermId Context, ChainId Cause, TermId UnlessHeld) {
  if (!Context)
    return;
  addUnique(S.Invalidated, Invalidation{Context, Cause, UnlessHeld});
  for (Cell C : S.Store.Cells)
    if (const Term &Value = Terms[C.Value]; Value.Is == Term::Resource &&
                                            Value.Left == Context &&
                                            !is_contained(S.Freed, C.Value))
      addUnique(S.Invalidated, Invalidation{C.Value, Cause, UnlessHeld});
}

} // namespace cudactx::engine

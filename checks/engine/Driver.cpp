// The model of the CUDA driver. docs/contexts.md has the facts behind it.

#include "engine/Driver.h"
#include "engine/Limits.h"

using namespace llvm;

namespace cudactx::engine {

void Driver::see(Sighting Seen) {
  if (How == Replay)
    Seen.Flags |= Sighting::Replayed;
  if (How != Preview)
    R.see(std::move(Seen), S);
}

void Driver::noteWork() {
  S.Past.DidWork = true;
  S.Past.EndsInUnknownCall = false;
  for (StackEntry &Entry : S.Owned.Stack)
    Entry.Worked = true;
  for (Holding &H : S.Owned.Held)
    H.Worked = true;
}

void Driver::noteUnseenWork() {
  for (StackEntry &Entry : S.Owned.Stack)
    Entry.Worked |= R.Events.does(Entry.Call, api::Effect::Push);
  for (Holding &H : S.Owned.Held)
    H.Worked |= Terms[H.Handle].Is == Term::Retained &&
                S.current(Terms) != Terms.context(H.Handle);
}

void Driver::acquire(Holding New) {
  const Term &Made = Terms[New.Handle];
  for (const Holding &Old : S.Owned.Held) {
    const Term &Other = Terms[Old.Handle];
    if (Other.Is != Made.Is)
      continue;
    if (Made.Is == Term::Created && S.maySame(Made.Left, Other.Left, Terms))
      see({Sighting::AliveTogether, New.Call, Old.Call});
    // Main keeps its variables to the end, so what is in none of them is lost.
    New.Repeated |=
        R.IsMain && Made.Left == Other.Left && !Old.Escaped &&
        R.Events.site(Old.Call) == R.Events.site(New.Call) &&
        none_of(S.Store.Cells, [&](Cell C) { return C.Value == Old.Handle; });
  }
  if (Made.Is == Term::Attached)
    see({Sighting::NeedsCreated, New.Call, Terms[Made.Left].Origin});
  // The handle of a primary context works again, though its resources do not.
  if (Made.Is == Term::Retained)
    llvm::erase(S.Dead, Death{Made.Left});
  if (S.Owned.Held.size() < limits::LedgerEntries)
    S.Owned.Held.push_back(New);
  else
    S.Past.loseTrack();
  S.Route.Jump = S.Route.Branch = nullptr;
}

void Driver::push(const StackEntry &New) {
  if (New.Handle == NullTerm) {
    S.Past.PushedNull = true;
    return;
  }
  std::vector<OuterEffect> &Outer = S.Owned.Outer;
  TermId Context = Terms.context(New.Handle);
  if (S.Owned.Stack.empty() && Context && !Outer.empty() &&
      Outer.back().Is == OuterEffect::Pop && Outer.back().Previous == Context) {
    // The caller's context, taken off for a while, is back.
    S.Owned.Base = Context;
    Outer.pop_back();
  } else if (S.Owned.Stack.size() < limits::LedgerEntries) {
    S.Owned.Stack.push_back(New);
  } else {
    S.Past.loseTrack();
  }
  S.Route.Jump = S.Route.Branch = nullptr;
}

void Driver::bindRuntime() {
  TermId Bound = Terms.unary(Term::Bound, S.current(Terms));
  if (S.Owned.Stack.empty() && Bound != S.Owned.Base) {
    S.Owned.Base = Bound;
    // The call is left out, so that paths which bind at different ones merge.
    if (!R.StartsEmpty && Bound)
      passOn({OuterEffect::Bind});
  }
  if (!Bound && S.Owned.Stack.empty() && !S.Owned.Outer.empty() &&
      S.Owned.Outer.back().Is == OuterEffect::Pop)
    passOn({OuterEffect::Bind});
  if (Terms[Bound].Is == Term::Primary)
    llvm::erase(S.Dead, Death{Bound});
}

void Driver::apply(OuterEffect Effect) {
  Effect.AfterUnknownCall |= S.Past.SawUnknownCall;
  switch (Effect.Is) {
  case OuterEffect::Bind:
    return bindRuntime();
  case OuterEffect::Pop:
    pop(Effect);
    break;
  case OuterEffect::Set:
    set(Effect);
    break;
  case OuterEffect::Destroy:
  case OuterEffect::Detach:
    destroy(Effect);
    break;
  case OuterEffect::Release:
    release(Effect);
    break;
  case OuterEffect::Reset:
    reset(Effect);
    break;
  }
}

void Driver::passOn(const OuterEffect &Effect) {
  if (S.Owned.Outer.size() < limits::LedgerEntries)
    S.Owned.Outer.push_back(Effect);
}

void Driver::popOwn(EventId Call) {
  StackEntry Top = S.Owned.Stack.back();
  S.Owned.Stack.pop_back();
  if (!S.Owned.Stack.empty()) {
    S.Owned.Stack.back().CoveredBy = Top.Call;
    S.Owned.Stack.back().CoveredBySuspect = Top.Suspect;
  }
  S.Past.PoppedOwn = true;
  // Whatever ran in between was what the context was pushed for.
  if (S.Past.SawUnknownCall && R.Events.does(Top.Call, api::Effect::Push))
    for (Holding &H : S.Owned.Held)
      H.Worked |= Terms.context(H.Handle) == Terms.context(Top.Handle);
  if (How != Preview)
    R.noteUndoing(S, DutyKind::Stack, Top, Call);
}

void Driver::popEntryOfCaller() {
  S.Owned.Base = R.StartsEmpty ? NullTerm : S.peek(1, Terms);
}

/// The function's own call of one of the kinds, if the path is here because
/// that has failed.
EventId Driver::failedAttempt(ArrayRef<api::Effect> Kinds) const {
  const Event &Failed = R.Events[S.Route.Failure];
  bool Fits = Failed.Api && is_contained(Kinds, Failed.Api->Does) &&
              !S.Attempts.empty() && S.Attempts.back().Failed &&
              R.Events[S.Attempts.back().Call].Op == Failed.Op;
  return Fits && !R.E.scenario(R.Id) ? S.Route.Failure : NoEvent;
}

void Driver::pop(OuterEffect Effect) {
  if (!S.Owned.Stack.empty()) {
    if (Effect.Disputed || Effect.AfterOwn)
      S.Thief = Effect.Call;
    return popOwn(Effect.Call);
  }
  if (S.Past.PushedNull || S.Past.LostTrack)
    return;
  Effect.Previous = S.current(Terms);
  if (R.Events.does(S.Thief, api::Effect::Pop))
    Effect.Thief = S.Thief;
  Effect.Failed = failedAttempt({api::Effect::Push, api::Effect::Create});
  Effect.AfterOwn |= S.Past.PoppedOwn;
  Effect.AfterWork |= S.Past.DidWork;
  const Term &Base = Terms[S.Owned.Base];
  bool IsEntry = Base.Is == Term::EntryStack;
  Effect.Excused |= S.Past.SawIndirectCall ||
                    (IsEntry && S.rangeOf(S.Owned.Base, Terms).NonZero);
  Effect.MayTakeSet = S.Owned.Base != NullTerm && !IsEntry &&
                      !(Effect.AfterOwn && Base.Is == Term::Bound);
  passOn(Effect);
  popEntryOfCaller();
}

void Driver::set(OuterEffect Effect) {
  TermId Context = Terms.context(Effect.Subject);
  TermId Previous = S.current(Terms);
  bool IsRuntime = R.Events.does(Effect.Call, api::Effect::SetDevice);
  if (IsRuntime && Terms[Previous].Is == Term::Created)
    see({Sighting::NeedsCreated, Effect.Call, Terms[Previous].Origin, NoEvent,
         Context, Previous});
  if (IsRuntime)
    llvm::erase(S.Dead, Death{Context});

  bool Pops = S.rangeOf(Context, Terms).isZero();
  if (!S.Owned.Stack.empty()) {
    if (Pops)
      return popOwn(Effect.Call);
    StackEntry &Top = S.Owned.Stack.back();
    // What is set may be null, or may be what was current before the push.
    if (!IsRuntime && Context && Context == S.peek(1, Terms))
      Top.Doubtful = true;
    Top.Handle = Context;
    return;
  }

  // Only the last of several sets has an effect, and none if it restores.
  std::vector<OuterEffect> &Outer = S.Owned.Outer;
  Effect.Previous = Previous;
  auto Last = find_if(reverse(Outer), [](const OuterEffect &Earlier) {
    return Earlier.Is < OuterEffect::Release;
  });
  if (Last != Outer.rend() && Last->Is == OuterEffect::Set) {
    Effect.Previous = Last->Previous;
    Outer.erase(std::next(Last).base());
  }
  bool Restores = Context && S.areSame(Context, Effect.Previous, Terms);
  if (!Restores && !R.StartsEmpty)
    passOn(Effect);
  if (Restores)
    S.Owned.Base = Effect.Previous;
  else
    S.Owned.Base = Pops && !R.StartsEmpty ? UnknownTerm : Context;
}

/// A destroy pops its context if, and only if, that is on top.
void Driver::leaveStack(OuterEffect &Effect, TermId Context) {
  if (Effect.Where != OuterEffect::CallerKnows)
    return;
  TermId Top = S.current(Terms);
  bool IsTop = S.areSame(Top, Context, Terms);
  bool MayBeTop = S.maySame(Top, Context, Terms) &&
                  !(Terms[Context].Is == Term::Created && !Top);
  if (!S.Owned.Stack.empty()) {
    Effect.Where = IsTop ? OuterEffect::Top : OuterEffect::NotTop;
    if (IsTop)
      popOwn(Effect.Call);
    else
      S.Owned.Stack.back().Doubtful |= MayBeTop;
    return;
  }
  if (IsTop)
    popEntryOfCaller();
  else if (MayBeTop && Top != NullTerm)
    S.Owned.Base = UnknownTerm;
  if (!Terms.isInput(Context))
    Effect.Where = IsTop ? OuterEffect::Top : OuterEffect::NotTop;
}

void Driver::drop(const Holding &Held, EventId Call) {
  if (How != Preview) {
    R.noteUndoing(S, DutyKind::Holding, Held, Call);
    R.pairing(DutyKind::Holding, Held.Call).UndoneAfterEscape |= Held.Escaped;
  }
  S.Owned.Held.erase(S.Owned.Held.begin() + (&Held - S.Owned.Held.data()));
}

void Driver::destroy(OuterEffect Effect) {
  TermId Context = Terms.context(Effect.Subject);
  if (S.rangeOf(Context, Terms).isZero())
    return;
  Term::Kind Is = Terms[Context].Is;
  Sighting End{Sighting::End, Effect.Call, Terms[Context].Origin, NoEvent,
               Effect.Subject};
  if (Effect.AfterUnknownCall)
    End.Flags |= Sighting::Excused;
  if (Effect.Excused)
    End.Flags |= Sighting::Disputed;

  bool Detaches = Effect.Is == OuterEffect::Detach;
  if (Detaches) {
    see({Sighting::NeedsCreated, Effect.Call, End.Cause});
    for (const Holding &H : reverse(S.Owned.Held))
      if (Terms[H.Handle].Is == Term::Attached &&
          S.maySame(H.Handle, Context, Terms))
        return drop(H, Effect.Call);
  }
  // The driver refuses to destroy these, and changes nothing.
  if (Is == Term::Primary ||
      (Is == Term::Green &&
       !R.Events.does(Effect.Call, api::Effect::GreenDestroy))) {
    // It was meant to end the reference and the entry, so they are no leaks.
    for (Holding &H : S.Owned.Held)
      H.Doubtful |= Terms.context(H.Handle) == Context;
    for (StackEntry &Entry : S.Owned.Stack)
      Entry.Doubtful |= Terms.context(Entry.Handle) == Context;
    return see(End);
  }

  if (Is == Term::Created && !S.findHolding(Context))
    End.Flags |= Sighting::Repeated;
  if (Effect.Where == OuterEffect::CallerKnows && !S.Owned.Stack.empty() &&
      S.Owned.Stack.back().Call == End.Cause &&
      Terms[S.current(Terms)].Is == Term::Primary)
    End.Flags |= Sighting::WasReplaced;
  leaveStack(Effect, Context);
  if (Effect.Where != OuterEffect::CallerKnows)
    End.Flags |= Effect.Where == OuterEffect::Top ? Sighting::WasCurrent
                                                  : Sighting::WasNotCurrent;
  if (const Holding *Held = S.findHolding(Context))
    drop(*Held, Effect.Call);
  else if (Terms.isInput(Context))
    passOn(Effect);
  else if (Is != Term::Created)
    // An unknown handle may be one of ours that came back from a container.
    for (Holding &H : S.Owned.Held)
      H.Doubtful |= Terms[H.Handle].Is == Term::Created;
  // The count that a detach lowers is known only for a context made here.
  if (Context && (!Detaches || Is == Term::Created))
    End.Other = kill(Context, Effect.Call);
  see(End);
}

/// References are interchangeable, so this takes the one most likely meant: a
/// sure match before a possible one, one that looks leaked or kept last, else
/// the latest.
const Holding *Driver::findReference(TermId Device) const {
  const Holding *Best = nullptr;
  unsigned BestRank = 0;
  for (const Holding &H : reverse(S.Owned.Held)) {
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
  return S.Past.RuntimeHoldsPrimary || findReference(Terms[Primary].Left) ||
         any_of(S.Owned.Held, [&](const Holding &H) {
           return Terms[H.Handle].Is == Term::Green;
         });
}

void Driver::release(OuterEffect Effect) {
  TermId Primary = Terms.unary(Term::Primary, Effect.Subject);
  if (const Holding *Held = findReference(Effect.Subject)) {
    Sighting End{Sighting::End, Effect.Call, Held->Call, NoEvent, Held->Handle};
    bool IsExact = Primary && Terms.context(Held->Handle) == Primary;
    drop(*Held, Effect.Call);
    S.Past.ReleasedOwn = true;
    if (Effect.AfterOwn)
      S.Thief = Effect.Call;
    if (IsExact && !holdsPrimary(Primary) && !S.Past.LostTrack)
      kill(Primary, Effect.Call, R.IsMain ? UnknownTerm : Primary);
    return see(End);
  }

  if (S.Past.LostTrack)
    return;
  if (R.Events.does(S.Thief, api::Effect::Release))
    Effect.Thief = S.Thief;
  auto Other = find_if(S.Owned.Held, [&](const Holding &H) {
    return Terms[H.Handle].Is == Term::Retained && !H.Doubtful;
  });
  if (Other != S.Owned.Held.end() && !S.Past.ReleasedOwn) {
    // After a failure the device may be a stand-in for the one not found.
    if (!S.Route.Failure)
      see({Sighting::WrongDevice, Effect.Call, Other->Call, NoEvent,
           Effect.Subject, Terms[Terms[Other->Handle].Left].Left});
    Other->Doubtful = Effect.Excused = true;
  }
  Effect.AfterOwn |= S.Past.ReleasedOwn;
  Effect.AfterWork |= S.Past.DidWork;
  Effect.Failed = failedAttempt(api::Effect::Retain);
  passOn(Effect);
  // With no reference of its own to drop, it takes the runtime's.
  if (R.IsMain && S.Past.RuntimeHoldsPrimary && !S.Past.SawUnknownCall)
    kill(Primary, Effect.Call);
}

void Driver::reset(OuterEffect Effect) {
  if (!Effect.Previous)
    Effect.Previous = S.current(Terms);
  TermId Current = Terms.unary(Term::Bound, Terms.context(Effect.Previous));
  for (const Holding &H : S.Owned.Held)
    if (Terms[H.Handle].Is == Term::Created)
      see({Sighting::NeedsCreated, Effect.Call, H.Call});
  // The runtime resets the device of the current context.
  TermId Device = Effect.Subject;
  if (Device == Terms.constant(CurrentDevice) && Terms[Current].isContext())
    Device = Terms[Current].Left;
  if (!R.StartsEmpty)
    passOn(Effect);
  if (R.Events[Effect.Call].Api->Device == api::NoArgument)
    S.Past.RuntimeHoldsPrimary = false;

  TermId Victim = Device == Terms.constant(CurrentDevice)
                      ? Current
                      : Terms.unary(Term::Primary, Device);
  if (Terms[Victim].Is != Term::Primary && Terms[Victim].Is != Term::Bound)
    return;
  kill(Victim, Effect.Call);
  if (const Holding *Held = findReference(Device);
      Held && Terms.context(Held->Handle) == Victim)
    S.ResetUnderHolder = Effect.Call;
  // The runtime starts afresh at its next call.
  if (Terms[Victim].Is == Term::Bound)
    llvm::erase(S.Dead, Death{Victim});
}

EventId Driver::kill(TermId Context, EventId Cause, TermId UnlessHeld) {
  if (!Context)
    return NoEvent;
  EventId Allocated = NoEvent;
  addUnique(S.Dead, Death{Context, Cause, UnlessHeld});
  for (Cell C : S.Store.Cells) {
    const Term &Value = Terms[C.Value];
    if (Value.Is != Term::Resource || Value.Left != Context ||
        is_contained(S.Freed, C.Value))
      continue;
    addUnique(S.Dead, Death{C.Value, Cause, UnlessHeld});
    Allocated = Value.Origin;
  }
  return Allocated;
}

} // namespace cudactx::engine

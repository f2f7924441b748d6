// What counts as a fault. A name that starts with "doubt-" is for something
// that the checks may report and need not: verdict.py says why for each. "ran"
// is no fault, and lists every call that was made.

#include "Judge.h"
#include <algorithm>

namespace oracle {

void Judge::before(const Call &Next) {
  Calls.push_back(Next);
  blameLatest("ran");
  switch (Next.Does) {
  case Op::Destroy:
    return destroy(Next.Subject);
  case Op::Retain:
    return References.push_back({Next.Subject, now() - 1, isInMain(now() - 1)});
  case Op::Release:
    return release(Next.Subject);
  case Op::Push:
  case Op::SetCurrent:
    return push(Next.Subject);
  case Op::Pop:
    return pop();
  case Op::SetDevice:
  case Op::PeerAccess:
    return switchDevice();
  case Op::Reset:
    return reset();
  case Op::Synchronize:
    return driverWork();
  case Op::Make:
    return isRuntime(Next.Kind) ? runtimeWork() : driverWork();
  case Op::Use:
  case Op::Free:
    return touch(Next.Subject, Next.Does == Op::Free);
  case Op::Record:
    return record(Next.Subject, Next.Stream);
  case Op::Init:
  case Op::Create:
  case Op::GetCurrent:
  case Op::Step:
    return;
  }
}

void Judge::push(Handle Ctx) {
  if (Ctx && !Gpu.context(Ctx).Alive)
    blameLatest("use-after-end");
  // Setting null pops, and may so make up for a pop that is missing.
  if (!Ctx && !Gpu.stack().empty() &&
      Calls[Gpu.stack().back().Since].Does == Op::Push)
    blame("doubt-imbalance-cancels", Gpu.stack().back().Since);
}

void Judge::pop() {
  // Time zero also serves for an empty stack: neither is the program's to pop.
  const Time Pushed = Gpu.stack().empty() ? 0 : Gpu.stack().back().Since;
  const Op Pusher = Calls[Pushed].Does;
  if ((Pusher != Op::Push && Pusher != Op::Create) ||
      (isInMain(Pushed) && !isInMain(now() - 1)))
    blameAll("unmatched-pop", Op::Pop, 0);
  else if (Pusher == Op::Push && Pushed + 2 == now())
    blame("push-undone-at-once", Pushed);
  else if (Pusher == Op::Create && lastCall(Op::Push) > Pushed &&
           !isBesideLatest(Pushed))
    for (const Op Does : {Op::Pop, Op::Create})
      blameAll("doubt-imbalance-cancels", Does, Pushed);
  else if (Pusher == Op::Push && !isBesideLatest(Pushed))
    LastPoppedForOther = Pushed;
  uncover();
}

void Judge::destroy(Handle Ctx) {
  if (!Ctx)
    return;
  endInTeardown();
  if (!isOwn(Ctx))
    return blameLatest("destroy-of-borrowed");
  if (!Gpu.context(Ctx).Alive)
    return blameLatest("use-after-end");
  if (UsedByRuntime.count(Ctx) && !isBesideLatest(Gpu.context(Ctx).Since))
    blame("doubt-mixing", Gpu.context(Ctx).Since);
  if (Gpu.current() != Ctx)
    return;
  const Time Pushed = Gpu.stack().back().Since;
  if (Calls[Pushed].Does == Op::Push && !isBesideLatest(Pushed))
    blameAll("doubt-imbalance-cancels", Op::Push, Pushed);
  // The pop just before may have been meant for the create.
  if (Calls[now() - 2].Does == Op::Pop && LastPoppedForOther > Pushed)
    blameAll("doubt-imbalance-cancels", Op::Push, Pushed);
  uncover();
}

/// The latest call ends a context, which a runtime object must not do.
void Judge::endInTeardown() {
  for (const auto &[Mark, Frees] : Teardowns)
    if (latest().From->isUnderFunctionOf(*Mark))
      blameLatest(Frees ? "teardown-ends-context" : "doubt-teardown");
}

/// The top of the stack is about to go.
void Judge::uncover() {
  const Stack &Entries = Gpu.stack();
  if (isInMain(now() - 1) && !Entries.empty())
    leftOnStack(Entries.back());
  if (Entries.size() < 2)
    return;
  const Handle Below = Entries[Entries.size() - 2].Current;
  if (!Gpu.context(Below).Alive ||
      (latest().Does == Op::Destroy && Below == latest().Subject))
    blameLatest("doubt-dead-context-current");
}

void Judge::release(Handle Device) {
  const bool InMain = isInMain(now() - 1);
  const auto Match = std::find_if(
      References.rbegin(), References.rend(), [&](const Reference &Held) {
        return Held.Device == Device &&
               (InMain ? isInMain(Held.Since) : !Held.Kept);
      });
  if (Match == References.rend())
    blameAll("unmatched-release", Op::Release, 0);
  else
    References.erase(std::next(Match).base());
}

void Judge::keptForGood() { References.back().Kept = true; }

void Judge::reset() {
  if (isInMain(now() - 1))
    return;
  const Handle Primary = Driver::primaryOf(0);
  endInTeardown();
  if (Gpu.context(Primary).Retains || Gpu.hasLiveResources(Primary))
    blameLatest("reset-under-holders");
  else
    blameLatest("doubt-reset");
}

void Judge::switchDevice() {
  if (isOwn(Gpu.current())) {
    blameLatest("primary-only-call");
    blame("primary-only-call", Gpu.context(Gpu.current()).Since);
  }
  UsedByRuntime.insert(Driver::primaryOf(0));
}

void Judge::driverWork() {
  if (!Gpu.current())
    blameLatest("no-context");
  else if (!Gpu.context(Gpu.current()).Alive)
    blameLatest("use-after-end");
}

void Judge::runtimeWork() {
  const Handle Ctx = Gpu.runtimeContext();
  if (Gpu.current() && !Gpu.context(Ctx).Alive)
    blameLatest("doubt-dead-context-current");
  if (isOwn(Ctx)) {
    const Time Created = Gpu.context(Ctx).Since;
    const bool RanElsewhere = std::any_of(
        UsedByRuntime.begin(), UsedByRuntime.end(),
        [&](Handle Other) { return Other != Ctx && Gpu.context(Other).Alive; });
    if (RanElsewhere || !latest().From->isUnderFunctionOf(*Calls[Created].From))
      blame("doubt-mixing", Created);
  }
  UsedByRuntime.insert(Ctx);
}

void Judge::touch(Handle Resource, bool Frees) {
  if (!Resource)
    return;
  const ResourceKind Kind = Gpu.resource(Resource).Kind;
  const Handle Home = Gpu.resource(Resource).Home;
  if (isRuntime(Kind))
    runtimeWork();
  if (!Frees && (Kind == ResourceKind::Memory || Kind == ResourceKind::Plan))
    driverWork();

  if (isRuntime(Kind) && lastCall(Op::Reset) > Gpu.resource(Resource).Since)
    blameLatest("doubt-use-after-reset");
  if (Gpu.isOrphan(Resource)) {
    blameLatest("use-after-end");
    if (isRuntime(Kind) && isOwn(Home))
      blame("runtime-state-lost", Gpu.context(Home).Since);
    return;
  }
  const Handle Ctx = Gpu.current();
  if (Kind != ResourceKind::Plan || Frees || !Ctx || Home == Ctx)
    return;
  crossed(Home, Ctx);
  if (isOwn(Ctx) && Gpu.context(Ctx).Since > Gpu.resource(Resource).Since)
    blame("runtime-state-lost", Gpu.context(Ctx).Since);
}

void Judge::record(Handle Event, Handle Stream) {
  const Handle First = Gpu.resource(Event).Home;
  const Handle Second = Gpu.resource(Stream).Home;
  if (Gpu.isOrphan(Event) || Gpu.isOrphan(Stream))
    blameLatest("use-after-end");
  else if (Event && Stream && First != Second)
    crossed(First, Second);
}

/// The latest call needs the two contexts to be the same, and they are not.
void Judge::crossed(Handle First, Handle Second) {
  blameLatest(isOwn(First) || isOwn(Second) ? "other-context"
                                            : "doubt-other-context");
}

/// The entry has outlived the routine.
void Judge::leftOnStack(const StackEntry &Entry) {
  const Op Pusher = Calls[Entry.Since].Does;
  if ((Pusher != Op::Push && Pusher != Op::Create) || isInMain(Entry.Since))
    return;
  // Any later push may be the one whose pop is missing.
  blameAll("push-left", Op::Push, Entry.Since);
  blameAll("push-left", Op::Create, Entry.Since);
}

void Judge::atEnd() {
  for (const StackEntry &Entry : Gpu.stack())
    leftOnStack(Entry);
  for (const Reference &Held : References)
    if (!Held.Kept)
      blameAll("retain-left", Op::Retain, Held.Since);
  for (Handle Ctx = 1; Ctx <= Gpu.newestContext(); ++Ctx) {
    const Time Created = Gpu.context(Ctx).Since;
    if (!isOwn(Ctx) || !Gpu.context(Ctx).Alive || isInMain(Created))
      continue;
    blame("context-left", Created);
    if (UsedByRuntime.count(Ctx))
      blame("doubt-mixing", Created);
  }
}

void Judge::atExit(const Site &Exit) {
  // The call of a function of the program's, whose result has led here.
  const Site *Failed = latest().From;
  while (Failed && Failed->caller() != Exit.caller())
    Failed = Failed->caller();
  if (!Failed || Failed == latest().From)
    return;
  auto LeftBy = [&](Time Since, std::string_view Fault, Op Does) {
    if (Since && Calls[Since].From->isUnder(*Failed))
      blameAll(Fault, Does, Since);
  };
  for (const StackEntry &Entry : Gpu.stack())
    for (const Op Does : {Op::Push, Op::Create})
      LeftBy(Entry.Since, "doubt-push-left", Does);
  for (const Reference &Held : References)
    LeftBy(Held.Since, "doubt-retain-left", Op::Retain);
  for (Handle Ctx = 1; Ctx <= Gpu.newestContext(); ++Ctx)
    if (isOwn(Ctx) && Gpu.context(Ctx).Alive)
      LeftBy(Gpu.context(Ctx).Since, "doubt-context-left", Op::Create);
}

bool Judge::isInMain(Time When) const {
  return HasMain && When && !Calls[When].From->caller()->caller();
}

/// The call at that time and the latest one are in the same function.
bool Judge::isBesideLatest(Time When) const {
  return Calls[When].From->caller() == latest().From->caller();
}

/// The program itself created it.
bool Judge::isOwn(Handle Ctx) const {
  return Gpu.context(Ctx).From == Origin::Created && Gpu.context(Ctx).Since;
}

Time Judge::lastCall(Op Does) const {
  Time When = now() - 1;
  while (When && Calls[When].Does != Does)
    --When;
  return When;
}

void Judge::blame(std::string_view Fault, Time When) {
  Found[Fault].insert(Calls[When].From);
}

void Judge::blameAll(std::string_view Fault, Op Does, Time Since) {
  for (Time When = Since; When < now(); ++When)
    if (Calls[When].Does == Does)
      blame(Fault, When);
}

} // namespace oracle

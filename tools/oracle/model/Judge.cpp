// What counts as a fault. A name that starts with "doubt-" is for something
// that the checks may report and need not: verdict.py says why for each.

#include "Judge.h"
#include <algorithm>

namespace oracle {

void Judge::before(const Call &Next) {
  Calls.push_back(Next);
  count(Next);
  useDevice(Next);
  switch (Next.Does) {
  case Op::Destroy:
    return destroy(Next.Subject);
  case Op::Retain:
    return References.push_back({Next.Subject, now() - 1, isInMain(now() - 1)});
  case Op::Release:
    return release(Next.Subject);
  case Op::Push:
    return push(Next.Subject);
  case Op::GetCurrent:
    return Switched.save();
  case Op::SetCurrent:
    Switched.set(Next, Gpu.stack(), now() - 1);
    return push(Next.Subject);
  case Op::Pop:
    return pop();
  case Op::GetDevice:
    return Selected.save();
  case Op::SetDevice:
    Selected.set(Next, Gpu.device());
    return switchDevice(static_cast<int>(Next.Subject));
  case Op::PeerAccess:
    return switchDevice(Gpu.device());
  case Op::Launch:
    return launch(Next.Subject);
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
  case Op::Step:
    return;
  }
}

void Judge::failed(const Call &Next) {
  Calls.push_back(Next);
  if (Next.Does == Op::SetDevice)
    Selected.failToSet();
  else if (Next.Does == Op::SetCurrent)
    Switched.failToSet(Next);
}

void Judge::useDevice(const Call &Next) {
  const bool Selects = Next.Does == Op::SetDevice;
  const bool Touches =
      Next.Does == Op::Use || Next.Does == Op::Free || Next.Does == Op::Record;
  DeviceUse &Use = Uses[Selects ? Next.Subject : Gpu.device()];
  Use.Works |= Next.Does == Op::Make || Next.Does == Op::Launch;
  // What is current on the thread of a library's caller is the caller's affair.
  if ((HasMain || Threads) &&
      (Selects || (Touches && isRuntime(Gpu.resource(Next.Subject).Kind))))
    Use.Starts.insert(Next.From);
}

Faults strayContexts(const DeviceUses &Uses, bool HasMain) {
  Faults Found;
  for (int Device = 0; Device < Driver::Devices; ++Device) {
    const DeviceUse &Use = Uses[Device];
    if (!Use.Works && !Use.Starts.empty() && Uses[1 - Device].Works)
      Found[HasMain && Device == 0 ? "idle-default-device"
                                   : "doubt-idle-device"] = Use.Starts;
  }
  return Found;
}

void Judge::count(const Call &Next) {
  const bool IsOnTop = Next.Subject && Next.Subject == Gpu.current();
  if (Next.Does == Op::Create || (Next.Does == Op::Push && Next.Subject))
    Sums.record({Counter::Stack, 1, Next});
  else if (Next.Does == Op::Pop)
    Sums.record({Counter::Stack, -1, Next});
  else if (Next.Does == Op::Destroy)
    Sums.record(
        {Counter::Stack, IsOnTop && isOwn(Next.Subject) ? -1 : 0, Next});
  else if (Next.Does == Op::Retain || Next.Does == Op::Release)
    Sums.record({Counter::References, Next.Does == Op::Retain ? 1 : -1, Next});
}

void Judge::push(Handle Ctx) {
  if (Ctx && !Gpu.context(Ctx).Alive)
    useAfterEnd(Ctx);
}

void Judge::pop() {
  // Time zero also serves for an empty stack: neither is the program's to pop.
  const Time Pushed = Gpu.stack().empty() ? 0 : Gpu.stack().back().Since;
  const Op Pusher = Calls[Pushed].Does;
  if ((Pusher != Op::Push && Pusher != Op::Create) ||
      (isInMain(Pushed) && !isInMain(now() - 1)))
    suspectAll("unmatched-pop", Op::Pop, 0);
  // One callee pushes and the next pops, as with a guard that has no name.
  else if (Pusher == Op::Push && Pushed + 2 == now() &&
           !Calls[Pushed].From->isUnderFunctionOf(*latest().From))
    blame("push-undone-at-once", Pushed);
  uncover();
}

void Judge::destroy(Handle Ctx) {
  if (!Ctx)
    return;
  endInTeardown();
  if (!isOwn(Ctx))
    return blameLatest("destroy-of-borrowed");
  if (!Gpu.context(Ctx).Alive)
    return useAfterEnd(Ctx);
  if (UsedByRuntime.count(Ctx) && !isBesideLatest(Gpu.context(Ctx).Since))
    blame("doubt-mixing", Gpu.context(Ctx).Since);
  if (Gpu.current() == Ctx)
    uncover();
}

/// The latest call ends a context, which a runtime object must not do.
void Judge::endInTeardown() {
  for (const Site *Mark : Teardowns)
    if (latest().From->isUnderFunctionOf(*Mark))
      blameLatest("teardown-ends-context");
}

/// The latest call needs \p Ctx, or something of it, and that has ended.
void Judge::useAfterEnd(Handle Ctx) {
  blameLatest("use-after-end");
  if (Ctx == Driver::primaryOf(0) && LastReset > Gpu.context(Ctx).Since)
    blame("reset-under-holders", LastReset);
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
    suspectAll("unmatched-release", Op::Release, 0);
  else
    References.erase(std::next(Match).base());
}

void Judge::keptForGood() {
  References.back().Kept = true;
  Sums.excuse(Calls[References.back().Since]);
}

void Judge::reset() {
  if (Gpu.isUnderCreated())
    return;
  LastReset = now() - 1;
  if (isInMain(LastReset))
    return;
  const Handle Primary = Driver::primaryOf(0);
  endInTeardown();
  if (!HasMain || Gpu.context(Primary).Retains || Gpu.hasLiveResources(Primary))
    blameLatest("reset-under-holders");
}

void Judge::switchDevice(int Device) {
  if (isOwn(Gpu.current())) {
    blameLatest("primary-only-call");
    blame("primary-only-call", Gpu.context(Gpu.current()).Since);
  }
  UsedByRuntime.insert(Driver::primaryOf(Device));
}

void Judge::launch(Handle On) {
  runtimeWork();
  if (Gpu.isOrphan(On))
    blameLatest("use-after-end");
  else if (Gpu.isOnOtherDevice(On))
    blameLatest("other-device");
}

void Judge::driverWork() {
  if (!Gpu.current())
    blameLatest("no-context");
  else if (!Gpu.context(Gpu.current()).Alive)
    useAfterEnd(Gpu.current());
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
  const bool IsSure = isOwn(First) || isOwn(Second) ||
                      Driver::deviceOf(First) != Driver::deviceOf(Second);
  blameLatest(IsSure ? "other-context" : "doubt-other-context");
}

/// The entry has outlived the routine.
void Judge::leftOnStack(const StackEntry &Entry) {
  const Op Pusher = Calls[Entry.Since].Does;
  if ((Pusher != Op::Push && Pusher != Op::Create) || isInMain(Entry.Since))
    return;
  // Any later push may be the one whose pop is missing.
  suspectAll("push-left", Op::Push, Entry.Since);
  suspectAll("push-left", Op::Create, Entry.Since);
}

void Judge::enterThread() {
  ++Threads;
  Sums.enter();
  Selected.enter();
  Switched.enter();
}

void Judge::leaveThread() {
  --Threads;
  Sums.discard();
  Selected.leave(Gpu.device());
  Switched.leave(Gpu.stack());
}

void Judge::enterBalanced() {
  Sums.enter();
  Selected.enter();
  Switched.enter();
  Entered.push_back(now());
}

void Judge::leaveBalanced() {
  for (const Imbalance &Each : Sums.leave()) {
    if (Each.IsSurplus && LeaksExcused)
      continue;
    const bool OfStack = Each.Of == Counter::Stack;
    const char *Surplus = OfStack ? "unbalanced-push" : "retain-left";
    const char *Deficit = OfStack ? "unbalanced-pop" : "unmatched-release";
    Unbalanced[Each.IsSurplus ? Surplus : Deficit].insert(Each.Calls.begin(),
                                                          Each.Calls.end());
    for (const Site *At : Each.Bystanders)
      Unbalanced[OfStack ? "bystander-on-stack" : "bystander-reference"].insert(
          At);
  }
  const Unrestored Left = Selected.leave(Gpu.device());
  for (const Site *At : Left.Calls)
    Unbalanced[Left.Shows ? "device-left" : "doubt-device-left"].insert(At);
  for (const SetLeft &Each : Switched.leave(Gpu.stack()))
    if (!LeaksExcused)
      Unbalanced[Each.Shows ? "set-left" : "doubt-set-left"].insert(Each.At);
  blameLiveContexts(Unbalanced, Entered.back());
  Entered.pop_back();
}

/// Nobody will destroy the contexts that were created from \p Since on.
void Judge::blameLiveContexts(Faults &Into, Time Since) const {
  for (Handle Ctx = 1; Ctx <= Gpu.newestContext() && !LeaksExcused; ++Ctx) {
    const Time Created = Gpu.context(Ctx).Since;
    if (!isOwn(Ctx) || !Gpu.context(Ctx).Alive || Created < Since ||
        isInMain(Created))
      continue;
    Into["context-left"].insert(Calls[Created].From);
    if (UsedByRuntime.count(Ctx))
      Into["doubt-mixing"].insert(Calls[Created].From);
  }
}

/// Where one function or type is known to be unbalanced, only it is to blame.
void Judge::blameSuspects() {
  for (const auto &[Fault, Sites] : Suspects) {
    if (LeaksExcused && (Fault == "push-left" || Fault == "retain-left"))
      continue;
    const auto Cause =
        Unbalanced.find(Fault == "push-left"       ? "unbalanced-push"
                        : Fault == "unmatched-pop" ? "unbalanced-pop"
                                                   : Fault);
    Found[Fault] = Cause == Unbalanced.end() ? Sites : Cause->second;
  }
}

void Judge::atEnd() {
  for (const StackEntry &Entry : Gpu.stack())
    leftOnStack(Entry);
  for (const Reference &Held : References)
    if (!Held.Kept)
      suspectAll("retain-left", Op::Retain, Held.Since);
  blameLiveContexts(Found, 0);
  blameSuspects();
  merge(Found, Unbalanced);
  Unbalanced.clear();
}

void Judge::atExit() { blameSuspects(); }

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

void Judge::blame(std::string_view Fault, Time When) {
  Found[Fault].insert(Calls[When].From);
}

void Judge::suspectAll(std::string_view Fault, Op Does, Time Since) {
  for (Time When = Since; When < now(); ++When)
    if (Calls[When].Does == Does)
      Suspects[Fault].insert(Calls[When].From);
}

} // namespace oracle

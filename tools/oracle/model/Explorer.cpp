// A depth-first search that reruns the program, in this process, for each path.

#include "Explorer.h"

extern "C" {
CUctx_st *callers_context; // NOLINT(readability-identifier-naming)
}

namespace oracle {

Explorer *Running = nullptr;

constexpr unsigned MostRuns = 2000000;

static void mix(uint64_t &Digest, uint64_t Value) {
  Digest = (Digest ^ (Value + 1)) * 0x9E3779B97F4A7C15;
  Digest ^= Digest >> 29;
}

static Status carryOut(Driver &Gpu, const Call &Next, Handle &Result) {
  switch (Next.Does) {
  case Op::Destroy:
    return Gpu.destroy(Next.Subject);
  case Op::Release:
    return Gpu.release(Next.Subject);
  case Op::Push:
    return Gpu.push(Next.Subject);
  case Op::Pop:
    Result = Gpu.current();
    return Gpu.pop();
  case Op::PeerAccess:
    return Gpu.enablePeerAccess();
  case Op::Synchronize:
    Gpu.state().IsBusy = false;
    return Gpu.synchronize();
  case Op::Make:
    return Gpu.make(Next.Kind, Result);
  case Op::Use:
    return Gpu.use(Next.Subject);
  case Op::Free:
    return Gpu.free(Next.Subject);
  case Op::Record:
    return Gpu.record(Next.Subject, Next.Stream);
  case Op::Launch:
    return Gpu.launch(Next.Subject);
  case Op::GetDevice:
    Result = Driver::primaryOf(Gpu.device());
    break;
  case Op::Create:
    Result = Gpu.create();
    break;
  case Op::Retain:
    Result = Gpu.retain(Next.Subject);
    break;
  case Op::SetCurrent:
    Gpu.setCurrent(Next.Subject);
    break;
  case Op::GetCurrent:
    Result = Gpu.current();
    break;
  case Op::SetDevice:
    Gpu.setDevice(Next.Subject);
    break;
  case Op::Reset:
    Gpu.resetDevice();
    break;
  case Op::Init:
  case Op::Step:
    break;
  }
  return Status::Success;
}

const Outcome &Explorer::explore() {
  Running = this;
  exploreCallers();
  SeeksLatent = true;
  exploreCallers();
  Running = nullptr;
  return Result;
}

std::vector<Explorer::Situation> Explorer::situations() const {
  std::vector<Situation> All;
  if (Subject.Main)
    All.push_back(Situation::Nothing);
  if (!Subject.showsMain()) {
    All.push_back(Subject.HasTwoDevices ? Situation::SecondPrimary
                                        : Situation::Created);
    All.push_back(Situation::Primary);
  }
  return All;
}

void Explorer::exploreCallers() {
  for (const Situation Next : situations()) {
    Caller = Next;
    Uses = {};
    TracesWithNoFailure.clear();
    for (const Pass Each : {Pass::NoFailure, Pass::FalseReport, Pass::Failure})
      explore(Each);
    merge(SeeksLatent ? Result.Latent : Result.Found[nullptr],
          strayContexts(Uses, Subject.showsMain()));
  }
}

void Explorer::explore(Pass Next) {
  Doing = Next;
  while ((Result.Complete = Runs++ < MostRuns)) {
    runOnce();
    learnFromRun();
    while (!Script.empty() && Script.back())
      Script.pop_back();
    if (Script.empty())
      return;
    Script.back() = true;
  }
}

void Explorer::runOnce() {
  Current.emplace(Subject.showsMain());
  for (CUctx_st **Cache : Caches)
    *Cache = nullptr;
  if (setjmp(ProcessEnd))
    return;
  enterProgram();
  Current->Watcher.atEnd();
}

/// A library is called twice, as its users would, under a context of theirs.
/// Where there are two devices, it is given each.
__attribute__((noinline)) void Explorer::enterProgram() {
  BaseFrame = __builtin_frame_address(0);
  Driver &Gpu = Current->Gpu;
  if (Caller == Situation::Created)
    Gpu.create();
  else if (Caller != Situation::Nothing)
    Gpu.push(Gpu.retain(Caller == Situation::SecondPrimary));
  mix(Current->Behaviour, Gpu.current());
  auto *Given = reinterpret_cast<CUctx_st *>(uintptr_t{Gpu.current()});
  callers_context = Given;
  if (Subject.Main)
    return mix(Current->Behaviour, Subject.Main());
  for (int Round = 0; Round < 2; ++Round) {
    try {
      mix(Current->Behaviour,
          Subject.Library(Given, Subject.HasTwoDevices ? Round : 0));
    } catch (...) {
      mix(Current->Behaviour, 2);
    }
    // The caller goes on, and so sees what the library has left.
    const ContextState Left = Gpu.totalState();
    for (const unsigned Value :
         {Left.Limit, Left.LostBlocks, unsigned{Left.IsBusy}, Gpu.PrimaryFlags})
      observe(Value);
  }
}

void Explorer::learnFromRun() {
  if (Doing == Pass::NoFailure)
    TracesWithNoFailure.insert(Current->Trace);
  else if (!Current->Victim)
    return;

  if (Doing == Pass::FalseReport) {
    if (!TracesWithNoFailure.count(Current->Trace))
      Tested.insert(Current->Victim);
    if (Tested.count(Current->Victim))
      Script.resize(Current->VictimDecisions);
    // Behind a guard, an early return makes the same calls as a success.
    else if (Current->VictimIsWork && !Current->WentWrong && !SeeksLatent)
      Result.Behaviours.insert(Current->Behaviour);
    return;
  }
  merge(Uses, judge().deviceUses());
  merge(Result.Latent, judge().latentFaults());
  if (SeeksLatent)
    return merge(Result.Latent, judge().faults());
  ++Result.Paths;
  merge(Result.Found[Current->Victim], judge().faults());
  if (!Current->WentWrong)
    Result.Behaviours.insert(Current->Behaviour);
}

bool Explorer::decide() {
  if (Current->Decisions == Script.size())
    Script.push_back(false);
  return Script[Current->Decisions++];
}

bool Explorer::choose() {
  const bool Choice = decide();
  mix(Current->Trace, Choice);
  mix(Current->Behaviour, Choice);
  return Choice;
}

void Explorer::observe(unsigned Value) { mix(Current->Behaviour, Value); }

bool Explorer::canFail(Op Does) const {
  return Does != Op::Step && (SeeksLatent || !givesBack(Does));
}

bool Explorer::picks(const Call &Next) {
  if (Doing == Pass::NoFailure || Current->Victim || !canFail(Next.Does) ||
      (Doing == Pass::Failure && !Tested.count(Next.From)) || !decide())
    return false;
  Current->Victim = Next.From;
  Current->VictimIsWork = isWork(Next.Does) && Next.Does != Op::SetDevice;
  Current->VictimDecisions = Current->Decisions;
  return true;
}

/// A frame starts with its caller's frame and its return address.
Site &Explorer::siteOf(void *Frame) {
  void **Words = static_cast<void **>(Frame);
  if (Words[0] == BaseFrame)
    return Root;
  return siteOf(Words[0]).inner(reinterpret_cast<uintptr_t>(Words[1]));
}

bool Explorer::perform(Call Next, void *Frame, Handle *Out) {
  Next.From = &siteOf(Frame);
  mix(Current->Trace, reinterpret_cast<uintptr_t>(Next.From));
  const bool Picked = picks(Next);
  // With two devices a selection is like a push: a fix may add one.
  // A fix may drop a reset, and with it the paths on which that fails.
  Current->WentWrong |= Picked && Next.Does == Op::Reset;
  if (isWork(Next.Does) && Next.Does != Op::Reset &&
      !(Subject.HasTwoDevices && Next.Does == Op::SetDevice))
    mix(Current->Behaviour, 2 * static_cast<unsigned>(Next.Does) + Picked);
  if (Picked && givesBack(Next.Does)) {
    Current->Watcher.excuseLeaks();
  } else if (Picked && Doing == Pass::Failure) {
    Current->Watcher.failed(Next);
    return false;
  }

  Current->Gpu.setTime(Current->Watcher.now());
  Current->Watcher.before(Next);
  Handle Made = 0;
  if (carryOut(Current->Gpu, Next, Made) != Status::Success) {
    Current->WentWrong = true;
    return SeeksLatent && !Picked;
  }
  if (Out)
    *Out = Made;
  return !Picked;
}

void Explorer::runThread(void *(*Entry)(void *), void *Argument) {
  Stack Other;
  Current->Gpu.swapStack(Other);
  judge().enterThread();
  Entry(Argument);
  judge().leaveThread();
  Current->Gpu.swapStack(Other);
}

void Explorer::keptForGood(CUctx_st **Cache) {
  Caches.insert(Cache);
  Current->Watcher.keptForGood();
}

void Explorer::endProcess() {
  Current->Watcher.atExit();
  mix(Current->Trace, 3);
  mix(Current->Behaviour, 3);
  std::longjmp(ProcessEnd, 1);
}

} // namespace oracle

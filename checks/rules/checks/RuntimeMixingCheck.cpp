// runtime-mixing: the runtime, or a library on it, meets a created context.

#include "rules/Lending.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;

namespace {
/// What is known of one create whose context the runtime gets to see.
struct MixedContext {
  ChainId Create = NoChain;
  /// Runtime calls under the context, or after it has been left current. The
  /// clearest comes first.
  std::vector<const Issue<RuntimeWork> *> Work;
  /// The exit at which unknown callers get it as their current context.
  const Issue<LeftHeld> *LeftCurrent = nullptr;
  /// The work is in other entries, which those callers are taken to go on to.
  bool WorkIsInSiblings = false;
  /// Nothing shows what is current once those entries have run.
  bool StackIsUnknown = false;
};

class MixingChecker {
public:
  explicit MixingChecker(CheckContext &C);
  void check();

private:
  MixedContext *find(ChainId Create);
  bool isIn(TermId Context, const MixedContext &M) {
    return find(Terms[Context].Origin) == &M;
  }
  bool isSurelyCreated(const RuntimeWork &Work) const;
  void gatherWork();
  void gatherLeftCurrent();
  void gatherFromEntries(MixedContext &M, ir::FunctionId SetUp);
  void gatherFromModule(ir::FunctionId Module);
  std::string library(ChainId Work) const {
    return api::libraryName(C.Chains[Work].Api->Library).str();
  }
  DiagnosticBuilder &warn(const MixedContext &M, const Witness &Path,
                          const Twine &Rest);
  DiagnosticBuilder &noteWork(DiagnosticBuilder &D, ChainId Work) const;
  bool reportFramework(const MixedContext &M);
  bool reportLostVariables(const MixedContext &M);
  bool reportFailingCall(const MixedContext &M);
  bool reportSwap(const MixedContext &M);
  bool reportOutliving(const MixedContext &M);
  bool adviseOfSwap(const MixedContext &M);
  void report(const MixedContext &M);

  CheckContext &C;
  const TermTable &Terms;
  /// In the order of Lifetimes::All.
  std::vector<MixedContext> Contexts;
};
} // namespace

MixingChecker::MixingChecker(CheckContext &C) : C(C), Terms(C.Terms) {
  for (ChainId Start : C.Contexts.Starts)
    Contexts.push_back({Start});
}

MixedContext *MixingChecker::find(ChainId Create) {
  std::optional<size_t> Index = C.Contexts.indexOf(Create);
  return Index && !C.Contexts.All[*Index].IsPrimary ? &Contexts[*Index]
                                                    : nullptr;
}

/// Whether the work runs in a created context, whoever calls its function.
bool MixingChecker::isSurelyCreated(const RuntimeWork &Work) const {
  ir::Symbol Holder = Terms.holderOfValue(Work.Context);
  if (!Holder)
    return Terms[Work.Context].Is == Term::Created;
  Sources From = C.Related.sourcesOf(Holder);
  return !From.Given && !From.Handles.empty() &&
         all_of(From.Handles, [&](TermId Handle) {
           return Terms[Handle].Is == Term::Created &&
                  C.Chains.site(Terms[Handle].Origin) ==
                      C.Chains.site(Terms[From.Handles.front()].Origin);
         });
}

void MixingChecker::gatherWork() {
  for (const Issue<RuntimeWork> &Work : C.issues<RuntimeWork>()) {
    if (MixedContext *M = find(Work.Start); M && !isSecondSetUp(C.E, Work))
      M->Work.push_back(&Work);
    // The function makes current what a field holds.
    ir::Symbol Holder = Terms.holderOfValue(Work.Context);
    if (Holder && (C.Entries.isRoot(Work.In) || isSurelyCreated(Work)))
      for (TermId Handle : C.Related.sourcesOf(Holder).Handles)
        if (MixedContext *M = find(Terms[Terms.context(Handle)].Origin))
          M->Work.push_back(&Work);
  }
}

void MixingChecker::gatherLeftCurrent() {
  for (const Issue<LeftHeld> &Left : C.issues<LeftHeld>()) {
    MixedContext *M = find(Left.Start);
    if (!M || C.Chains.isImport(Left.Start) || !Left.IsCurrent ||
        Left.Trace.Failure || !Left.isCertain() || !C.Entries.isRoot(Left.In) ||
        C.E.scenario(Left.In) ||
        (C.E.Program[Left.In]->IsInternal &&
         C.E.Graph.isCalledDirectly(Left.In)) ||
        C.Entries.isMain(Left.In) || C.Entries.mayBeThreadEntry(Left.In) ||
        C.Entries.unknownCaller(Left.In))
      continue;
    // In Python it is usual to leave a context current.
    if (!C.Entries.runsOncePerProcess(Left.In) && !C.isPython(Left.In))
      M->LeftCurrent = &Left;
    if (!M->Work.empty())
      continue;
    M->WorkIsInSiblings = true;
    SmallVector<ir::FunctionId> Siblings = C.Related.siblings(Left.In);
    for (const Issue<RuntimeWork> &Work : C.issues<RuntimeWork>()) {
      Term::Kind Context = Terms[Work.Context].Is;
      if ((Context == Term::Bound || Context == Term::EntryStack) &&
          !C.Chains.does(Work.Call, Effect::SetDevice) &&
          is_contained(Siblings, Work.In) && C.Entries.isRoot(Work.In))
        M->Work.push_back(&Work);
    }
    if (M->Work.empty() && C.Entries.isEntry(Left.In))
      gatherFromEntries(*M, Left.In);
  }
}

/// Any entry of the library may run after its set-up, and select a device too.
void MixingChecker::gatherFromEntries(MixedContext &M, ir::FunctionId SetUp) {
  SmallVector<ir::FunctionId> Siblings = C.Related.siblings(SetUp);
  for (const Issue<RuntimeWork> &Work : C.issues<RuntimeWork>()) {
    if (Terms[Terms.unbound(Work.Context)].Is != Term::EntryStack ||
        !C.Entries.isEntry(Work.In) || !C.Entries.isRoot(Work.In) ||
        (!is_contained(Siblings, Work.In) &&
         (C.E.Program[SetUp]->HasThis ||
          !C.Related.areInOneLibrary(SetUp, Work.In))))
      continue;
    // Another set-up means to replace the context, and a teardown to end it.
    const Summary &Does = C.E.summary(Work.In);
    if (leavesRef(Does, Term::Created, Terms) || Does.endsContext() ||
        Does.hasEffect(CallerEffect::Reset) ||
        C.E.Program[Work.In]->isConstructor())
      continue;
    M.Work.push_back(&Work);
    M.StackIsUnknown = true;
  }
}

/// What a Python module leaves current stays so for every entry of the modules
/// that it imports.
void MixingChecker::gatherFromModule(ir::FunctionId Module) {
  const std::string &Path = C.E.Program[Module].In->Files.front().Path;
  SetVector<MixedContext *> Left;
  for (const State &Outcome : C.E.summary(Module).Outcomes)
    if (Outcome.Leaves == Exit::Return && !Outcome.Trace.Failure &&
        !Outcome.Owned.Stack.empty() &&
        !Outcome.Past.Unknown.find(Aspect::Paths | Aspect::Ownership))
      if (MixedContext *M =
              find(Terms[Outcome.Owned.Stack.back().Handle].Origin))
        Left.insert(M);
  for (MixedContext *M : Left)
    for (const Issue<RuntimeWork> &Work : C.issues<RuntimeWork>()) {
      if (Terms[Terms.unbound(Work.Context)].Is == Term::EntryStack &&
          C.Entries.isEntry(Work.In) && C.Entries.isRoot(Work.In) &&
          is_contained(C.E.Program[Work.In].In->Targets, Path))
        M->Work.push_back(&Work);
    }
}

DiagnosticBuilder &MixingChecker::warn(const MixedContext &M,
                                       const Witness &Path, const Twine &Rest) {
  DiagnosticBuilder &D =
      C.warn(Path, M.Create,
             C.named("context", M.Create) +
                 (C.Chains.isImport(M.Create) ? " " : " created here ") + Rest);
  C.offerRetain(D, M.Create);
  if (M.StackIsUnknown)
    D.toConfirm(M.Create, "the library's other entries leave the context "
                          "current, if the fix pops it");
  // That work counts only because nothing in sight calls its function.
  if (M.WorkIsInSiblings ||
      (!M.Work.empty() && !isSurelyCreated(*M.Work.front())))
    D.assuming(Aspect::Callers);
  return D;
}

DiagnosticBuilder &MixingChecker::noteWork(DiagnosticBuilder &D,
                                           ChainId Work) const {
  return D.noteFailure().noteCall(Work, C.callName(Work) +
                                            " runs in the created context");
}

/// These Python libraries do not settle for the context that is current.
bool MixingChecker::reportFramework(const MixedContext &M) {
  for (const Issue<RuntimeWork> *Work : M.Work) {
    uint8_t Library = C.Chains[Work->Call].Api->Library;
    if (!Work->isCertain() || Library < api::PyTorch || Library > api::Numba)
      continue;
    noteWork(warn(M, *Work,
                  Library == api::Numba
                      ? "is refused by Numba, which raises \"Numba cannot "
                        "operate on non-primary CUDA context\""
                      : "is current for " + library(Work->Call) +
                            ", which can replace it with the primary context; "
                            "kernels, streams and events then fail with "
                            "\"invalid resource handle\""),
             Work->Call);
    return true;
  }
  return false;
}

bool MixingChecker::reportLostVariables(const MixedContext &M) {
  for (const Issue<RuntimeWork> *Work : M.Work)
    if (Work->LostState && Work->isCertain()) {
      noteWork(
          warn(M, *Work,
               "has its own copy of every __device__ variable, so "
               "the runtime loses the values from before it")
              .noteCall(Work->LostState, C.callName(Work->LostState) +
                                             " runs in the primary context"),
          Work->Call);
      return true;
    }
  return false;
}

bool MixingChecker::reportFailingCall(const MixedContext &M) {
  for (const Issue<WrongContext> &Wrong : C.issues<WrongContext>()) {
    const Term &Resource = Terms[Wrong.Resource];
    if (!Wrong.isCertain() || !C.Chains[Resource.Origin].Api->isRuntimeWork())
      continue;
    std::string Name = C.resourceName(Wrong.Resource);
    bool IsPlan = Resource.resourceKind() == api::Resource::Plan;
    if (isIn(Wrong.Context, M)) {
      noteWork(warn(M, Wrong,
                    "is current when " + Name + " from another context " +
                        (IsPlan ? "runs" : "is used") + ", which fails")
                   .noteCall(Resource.Origin, IsPlan ? "the plan is made here"
                                                     : "it is made here"),
               Wrong.Call);
      return true;
    }
    if (isIn(Resource.Left, M)) {
      warn(M, Wrong,
           "gets " + Name + " of " + library(Resource.Origin) +
               ", which then fails under another context")
          .noteFailure()
          .noteCall(Resource.Origin, "it is made here, in the created context")
          .noteCall(Wrong.Call, "it is used here");
      return true;
    }
  }
  for (const Issue<RuntimeWork> *Work : M.Work) {
    bool Swaps = C.Chains.does(Work->Call, Effect::SetDevice);
    if (!Work->isCertain() ||
        (!Swaps && !C.Chains.does(Work->Call, Effect::PeerAccess)))
      continue;
    warn(M, *Work,
         Swaps ? "stops being current when the runtime selects a device, and "
                 "kernels loaded in it then fail to launch"
               : "is current for the runtime's peer access, which fails there")
        .noteFailure()
        .noteCall(Work->Call,
                  C.callName(Work->Call) +
                      (Swaps ? " replaces it with the primary context"
                             : " runs in the created context"));
    return true;
  }
  return false;
}

bool MixingChecker::reportSwap(const MixedContext &M) {
  const Issue<SwappedContext> *Best = nullptr;
  for (const Issue<SwappedContext> &Swap : C.issues<SwappedContext>()) {
    bool IsOurs = any_of(M.Work, [&](const Issue<RuntimeWork> *Work) {
      return Work->In == Swap.In && Work->Context == Swap.Context;
    });
    // Unknown code may have put the context back.
    if (IsOurs && Swap.isCertain() && !Swap.Unknown.find(Aspect::Stack) &&
        (!Best || Swap.Trace.FailureCount < Best->Trace.FailureCount))
      Best = &Swap;
  }
  if (!Best)
    return false;
  // Before CUDA 12 it does not even start the primary context.
  bool IsCuda11 = C.Chains[Best->Destroy].Api->Version < api::CufftOfCuda120;
  bool Fails = IsCuda11 && !C.Chains[Best->Call].Api->isRuntimeWork();
  warn(M, *Best,
       Twine("stops being current when a plan is destroyed, as the cuFFT of ") +
           (C.isPython(C.Chains[C.written(Best->Destroy)].In)
                ? "CUDA 11.8 to 12.2"
            : IsCuda11 ? "CUDA 11.8"
                       : "CUDA 12.0 to 12.2") +
           " swaps it for the primary context")
      .noteFailure()
      .noteCall(Best->Destroy, C.callName(Best->Destroy) +
                                   " replaces it with the primary context")
      .noteCall(Best->Call,
                C.callName(Best->Call) +
                    (Fails
                         ? " then fails with \"context is destroyed\", unless "
                           "something holds the primary context"
                         : " then runs in the primary context"));
  return true;
}

/// Advises where a plan is destroyed, but no call in sight suffers from the
/// swap, or this release of cuFFT does not swap.
bool MixingChecker::adviseOfSwap(const MixedContext &M) {
  auto It = find_if(M.Work, [&](const Issue<RuntimeWork> *Work) {
    return Work->isCertain() && C.Chains[Work->Call].Api->destroysPlan() &&
           Work->Trace.FailureCount <= M.Work.front()->Trace.FailureCount;
  });
  if (It == M.Work.end())
    return false;
  ChainId Destroy = (*It)->Call;
  bool IsMended = C.Chains[Destroy].Api->Version > api::CufftOfCuda122;
  DiagnosticBuilder &D = warn(
      M, **It,
      Twine("is used by cuFFT; ") + (IsMended ? "that works today, but " : "") +
          "in CUDA 11.8 to 12.2 destroying a plan swaps it for the "
          "primary context, which is the one to retain");
  if (ChainId First = M.Work.front()->Call; First != Destroy)
    D.noteCall(First, C.callName(First) + " runs in the created context");
  noteWork(D, Destroy).Result.Shown.IsAdvisory = !C.Options.FlagEveryCreate;
  return true;
}

bool MixingChecker::reportOutliving(const MixedContext &M) {
  const Issue<RuntimeWork> &Work = *M.Work.front();
  for (const Teardown &T : C.Teardowns)
    if (!T.MayEnd && any_of(T.From.Handles,
                            [&](TermId Handle) { return isIn(Handle, M); })) {
      noteWork(warn(M, Work,
                    "is used by " + library(Work.Call) +
                        " and dies with an object, taking along whatever "
                        "else the runtime has allocated in it"),
               Work.Call)
          .note(C.written(T.Effect.Call), "it is destroyed here");
      return true;
    }
  for (const Issue<UseAfterEnd> &Late : C.issues<UseAfterEnd>()) {
    const Term &Victim = Terms[Late.Victim];
    if (!Late.isCertain() || Victim.Is != Term::Resource ||
        !C.Chains[Victim.Origin].Api->isRuntimeWork() || !isIn(Victim.Left, M))
      continue;
    warn(M, Late,
         "takes " + C.resourceName(Late.Victim) + " of " +
             library(Victim.Origin) +
             " with it when it is destroyed, while that is still in use")
        .noteFailure()
        .noteCall(Victim.Origin, "it is made here, in the created context")
        .noteCall(Late.End, "the context is destroyed here")
        .noteCall(Late.Use, "it is used here");
    return true;
  }
  if (!M.LeftCurrent)
    return false;
  noteWork(warn(M, Work,
                "is left current " + C.whenLeaving(*M.LeftCurrent) +
                    ", so its caller's runtime work moves there and "
                    "loses its __device__ variables and plans"),
           Work.Call);
  return true;
}

void MixingChecker::report(const MixedContext &M) {
  if (M.Work.empty() ||
      (C.Options.FlagEveryCreate && !M.Work.front()->isCertain())) {
    if (C.Options.FlagEveryCreate)
      warn({M.Create}, {C.Chains[M.Create].In},
           "is not the primary context, which callers that use the runtime "
           "expect");
    else if (C.isPython(C.Chains[M.Create].In) || !checkLending(C, M.Create))
      C.dismiss(M.Create, "no runtime work in sight runs in the context");
    return;
  }
  if (reportFramework(M) || reportLostVariables(M) || reportFailingCall(M) ||
      reportSwap(M) || reportOutliving(M) || adviseOfSwap(M))
    return;
  const Issue<RuntimeWork> &Work = *M.Work.front();
  noteWork(warn(M, Work,
                "is used by " + library(Work.Call) +
                    "; that works today, but retaining the primary "
                    "context avoids a second context and its hazards"),
           Work.Call)
      .Result.Shown.IsAdvisory = !C.Options.FlagEveryCreate;
}

void MixingChecker::check() {
  gatherWork();
  gatherLeftCurrent();
  for (ir::FunctionId F : C.E.Graph.order())
    if (C.E.Program[F]->IsModuleBody)
      gatherFromModule(F);
  // The clearest work is certain, needs no failure, and is real work in real
  // code.
  auto Rank = [&](const Issue<RuntimeWork> *Work) {
    return std::tuple(!Work->isCertain(), Work->Trace.FailureCount,
                      Terms[Work->Context].Is != Term::Created &&
                          !isSurelyCreated(*Work),
                      C.E.scenario(Work->In) != nullptr,
                      C.Chains.does(Work->Call, Effect::Free), Work->Call,
                      Work->In, !Work->LostState, Work);
  };
  for (MixedContext &M : Contexts) {
    llvm::sort(M.Work,
               [&](const auto *A, const auto *B) { return Rank(A) < Rank(B); });
    if (find(M.Create))
      report(M);
  }
}

void checkRuntimeMixing(CheckContext &C) { MixingChecker(C).check(); }

} // namespace cudactx::rules

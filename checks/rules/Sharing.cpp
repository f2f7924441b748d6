// Finds where a program could tell the primary context from a created one.

#include "rules/Sharing.h"
#include "rules/CheckContext.h"
#include "rules/LateUses.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;
using ir::FunctionId;

bool isOnlyWait(const Engine &E, const ir::Op *End) {
  return any_of(E.Results.issues<Cleanup>(), [&](const Cleanup &Found) {
    return !Found.Resource && E.Chains.site(Found.End) == End;
  });
}

static bool processGoesOn(const Engine &E, ChainId End) {
  return E.Results.WorkFollows.contains(E.Chains[End].Op) ||
         !E.Entries.runsOncePerProcess(E.Chains[End].In);
}

/// Whether the function is a method of the record that has the field, or takes
/// that record.
static bool worksOnField(const Engine &E, FunctionId F, ir::Symbol Field) {
  return any_of(E.Program[F]->Parameters, [&](const ir::Parameter &P) {
    const auto *Record = E.Program.findRecord(P.Record);
    return Record && any_of((*Record)->Fields, [&](const ir::Field &Member) {
             return Member.Id == Field;
           });
  });
}

std::vector<Note> findUnfreed(const DiagnosticNames &Names, ChainId End) {
  const Engine &E = Names.E;
  const AnalysisResults &Results = E.Results;
  if (!processGoesOn(E, End))
    return {};
  MapVector<const ir::Op *, TermId> Unfreed;
  auto MakerOf = [&](TermId Resource) {
    return E.Chains.site(E.Terms[Resource].Origin);
  };
  for (const Cleanup &Found : Results.issues<Cleanup>())
    if (Found.Resource && E.Chains.site(Found.End) == E.Chains[End].Op &&
        !Results.FreedTooLate.contains(MakerOf(Found.Resource)))
      Unfreed.try_emplace(MakerOf(Found.Resource), Found.Resource);
  for (auto [Make, Resource] : Results.FreedAfterLoop)
    if (!Results.FreedInLoop.contains(Make) &&
        E.Chains[E.Terms[Resource].Origin].In == E.Chains[End].In)
      Unfreed.try_emplace(Make, Resource);
  // No path need lead from where an object or a library allocates to its end.
  for (auto [Holder, Resource] : Results.ResourceHolders) {
    FunctionId Maker = E.Chains[Names.written(E.Terms[Resource].Origin)].In;
    bool IsOurs = E.Program.globals().contains(Holder)
                      ? E.Program[Maker].In == E.Program[E.Chains[End].In].In
                      : worksOnField(E, E.Chains[End].In, Holder);
    api::Resource Kind = E.Terms[Resource].resourceKind();
    if (IsOurs && Kind != api::Resource::None &&
        Kind != api::Resource::Function &&
        !Results.FreedHolders.contains(Holder) &&
        !Results.FreedSites.contains(MakerOf(Resource)))
      Unfreed.try_emplace(MakerOf(Resource), Resource);
  }

  std::vector<Note> Risks;
  for (TermId Resource : make_second_range(Unfreed))
    Risks.push_back(
        {Names.site(Names.written(E.Terms[Resource].Origin)).place(),
         Names.resourceName(Resource) +
             " may stay allocated, or free it: only " + Names.callName(End) +
             " does so today"});
  return Risks;
}

namespace {

class SharingChecker {
public:
  SharingChecker(const CheckContext &C, ChainId Create,
                 ContextLifetime &Lifetime)
      : C(C), E(C.E), Create(Create), Creator(C.Chains[Create].In),
        Lifetime(Lifetime) {}

  void check() {
    checkIdentity();
    checkOtherCreates();
    checkState();
    checkSpecialCalls();
    checkEnds();
  }

private:
  void add(const Place &At, const Twine &What) {
    if (none_of(Lifetime.Risks, [&](const Note &N) { return N.At == At; }))
      Lifetime.Risks.push_back({At, What.str()});
  }
  void add(ChainId Call, const Twine &What) {
    add(C.site(C.written(Call)).place(), What);
  }
  bool isOurs(ChainId Call) const {
    return Call && C.Chains.site(Call) == C.Chains.site(Create);
  }
  bool isLinked(FunctionId F) const {
    return E.Program.mayBeLinked(E.Program[F].In, E.Program[Creator].In);
  }
  bool isSurely(TermId Context) const;
  bool mayRunIn(const Issue<StateChange> &Change) const;
  bool runsAgain() const;
  bool releasesPrimary() const;
  size_t countCalls(FunctionId From, api::Trait Which) const;

  void checkIdentity();
  void checkOtherCreates();
  void checkState();
  void checkSpecialCalls();
  void checkEnds();
  void checkLeftovers();

  const CheckContext &C;
  const Engine &E;
  const ChainId Create;
  const FunctionId Creator;
  ContextLifetime &Lifetime;
};

} // namespace

/// Whether the value is the context, or comes from a variable that holds it.
bool SharingChecker::isSurely(TermId Context) const {
  Context = C.Terms.context(Context);
  if (C.Terms[Context].Is == Term::Created)
    return isOurs(C.Terms[Context].Origin);
  ir::Symbol Holder = C.Terms.holderOfValue(Context);
  return Holder &&
         any_of(C.Related.sourcesOf(Holder).Handles, [&](TermId Handle) {
           return isOurs(C.Terms[C.Terms.context(Handle)].Origin);
         });
}

void SharingChecker::checkIdentity() {
  for (const Issue<IdentityUse> &Use : C.issues<IdentityUse>()) {
    // A parameter, or what was current on entry, may be any context.
    TermId Context = C.Terms.context(Use.Handle);
    bool MayBeAny = !C.Terms[Context].isContext() &&
                    !C.Terms.holderOfValue(Context) && isLinked(Use.Function);
    if (MayBeAny || isSurely(Context))
      return add(C.place(Use.Function, *Use.At),
                 "this need not tell contexts apart: all handles of a device "
                 "become equal");
  }
}

void SharingChecker::checkOtherCreates() {
  constexpr const char *Together =
      "the context that is created here and the other one, which is alive "
      "together with it, can be the same";
  // The objects of one class may share, unless the program compares them.
  bool IsInObject = any_of(
      Lifetime.Holders, [](StringRef Holder) { return Holder.contains("::"); });
  for (const Issue<AliveTogether> &Pair : C.issues<AliveTogether>())
    if (isOurs(Pair.Create) && isOurs(Pair.Earlier)
            ? !IsInObject
            : isOurs(Pair.Create) || isOurs(Pair.Earlier))
      if (!E.scenario(Pair.In) ||
          C.Chains[Pair.Create].Op == C.Chains[Pair.Earlier].Op)
        add(isOurs(Pair.Create) ? Pair.Earlier : Pair.Create, Together);
  // Once PyCUDA drops a retained context, that stays current in place of any
  // created one that lies beneath.
  if (C.Chains.isOfPyCuda(Create) && !C.Chains.isImport(Create))
    for (ChainId Start : C.Contexts.Starts)
      if (!isOurs(Start) && C.Chains.does(Start, Effect::Create) &&
          ir::shareTarget(*E.Program[C.Chains[Start].In].In,
                          *E.Program[Creator].In))
        add(Start, "this created context is never beneath the retained one");
  // Each thread is analysed by itself, so the engine sees no overlap there.
  for (auto [Other, Start] : zip_equal(C.Contexts.All, C.Contexts.Starts))
    if (!Other.IsPrimary && isLinked(C.Chains[Start].In) &&
        !(isOurs(Start) && IsInObject) &&
        (C.Entries.mayRunOnNewThread(Creator) ||
         C.Entries.mayRunOnNewThread(C.Chains[Start].In)))
      add(Start, "the contexts that several threads create can be the same");
}

/// Callers that are out of sight may run any entry while the context is
/// current.
bool SharingChecker::mayRunIn(const Issue<StateChange> &Change) const {
  return isSurely(Change.Context) ||
         (!C.Terms[Change.Context].isContext() && Lifetime.LeftCurrent &&
          !E.scenario(Change.In) && C.Entries.isEntry(Change.In) &&
          C.Related.areInOneLibrary(Change.In, Creator));
}

/// Whether the program may count on a second context being as new.
bool SharingChecker::runsAgain() const {
  return !C.Entries.runsAtMostOnce(Creator) ||
         E.Results.CreatesInLoop.contains(C.Chains.site(Create)) ||
         any_of(C.Contexts.Starts, [&](ChainId Start) {
           return !isOurs(Start) && C.Chains.does(Start, Effect::Create) &&
                  isLinked(C.Chains[Start].In);
         });
}

size_t SharingChecker::countCalls(FunctionId From, api::Trait Which) const {
  size_t Count = 0;
  for (FunctionId F : C.Related.findCallees(From))
    for (const ir::Block &B : E.Program[F]->Blocks)
      Count += count_if(B.Ops, [&](const ir::Op &Op) {
        return Op.Api && Op.Api->has(Which);
      });
  return Count;
}

bool SharingChecker::releasesPrimary() const {
  return any_of(C.Contexts.All, [&](const ContextLifetime &Other) {
    return Other.IsPrimary && !Other.Ends.empty() &&
           E.Program.mayBeLinked(Other.Start.Unit, Lifetime.Start.Unit);
  });
}

void SharingChecker::checkState() {
  bool RunsAgain = runsAgain();
  bool IsReleased = releasesPrimary();
  for (const Issue<StateChange> &Change : C.issues<StateChange>()) {
    const api::Semantics &Api = *C.Chains[Change.Call].Api;
    // The fix keeps the primary alive, so that a release no longer clears it.
    bool IsInPrimary =
        C.Terms[C.Terms.context(Change.Context)].Is == Term::Primary &&
        isLinked(Change.In) && Api.Does != Effect::Launch;
    if (!IsInPrimary && !mayRunIn(Change))
      continue;
    if (Api.has(api::SetsLimit))
      add(Change.Call, "what " + C.callName(Change.Call) +
                           " sets may apply to every user of the device");
    else if (IsInPrimary ? !IsReleased &&
                               !(RunsAgain && Api.has(api::RegistersHostMemory))
                         : !RunsAgain)
      continue;
    else if (Api.Does == Effect::Launch)
      Lifetime.RepeatedLaunches.push_back(C.site(C.written(Change.Call)));
    else if (Api.Does == Effect::AccessSymbol || Api.has(api::LocatesSymbol))
      add(Change.Call, "this variable need not start afresh each time the "
                       "context is made");
    else if (countCalls(Change.In, api::RegistersHostMemory) >
             countCalls(Change.In, api::UnregistersHostMemory))
      add(Change.Call, "this memory is unregistered before it is registered "
                       "again: only the destroy does so today");
  }
}

void SharingChecker::checkSpecialCalls() {
  auto RuleOut = [&](const Site &Call, const std::string &Name) {
    Lifetime.Obstacle = {Call.place(),
                         Name + " does not work on the primary context"};
  };
  // A field may link a detach to the create where no path does.
  for (const ContextLifetime::End &End : Lifetime.Ends)
    if (End.Call.Op->Api && End.Call.Op->Api->Does == Effect::Detach)
      RuleOut(End.Call, "'" + End.Call.Op->Name + "'");
  for (const Issue<NeedsCreated> &Needs : C.issues<NeedsCreated>()) {
    const Scenario *Plan = E.scenario(Needs.In);
    if (!isOurs(Needs.Create) || Needs.SwapsForOwnPrimary ||
        (Plan && Plan->Is == Scenario::Repeat))
      continue;
    std::string Name = C.callName(Needs.Call);
    if (C.Chains.does(Needs.Call, Effect::SetDevice))
      add(Needs.Call, Name + " selects the device of the context, or that "
                             "popping what it selects does no harm");
    else if (!C.Chains.does(Needs.Call, Effect::Reset))
      RuleOut(C.site(C.written(Needs.Call)), Name);
    else if (processGoesOn(E, C.written(Needs.Call)))
      add(Needs.Call, Name + " may free what is in the context, which it "
                             "spares today");
  }
  if (ChainId Fault = E.Results.StackFaults.lookup(C.Chains.site(Create)))
    add(Fault, "the context is current where the fix pops it, though the "
               "pushes and pops do not add up here");
  for (const Issue<MissingPop> &Missing : C.issues<MissingPop>())
    if (Missing.isCertain() && !Missing.IsLatent && Missing.In != Creator &&
        !Lifetime.Ends.empty() && !isOurs(Missing.Start) &&
        isSurely(Missing.Handle))
      add(Missing.Start, "this push is popped on every path: where it is not, "
                         "the destroy pops it today");
  // The runtime holds the primary, so what it has made outlives the release.
  auto IsCuredByRuntime = [&](const UseAfterEnd &Late) {
    const api::Semantics *Maker = C.Chains[C.Terms[Late.Victim].Origin].Api;
    return C.Terms[Late.Victim].Is == Term::Resource && Maker &&
           Maker->isRuntimeWork();
  };
  for (const Issue<UseAfterEnd> &Late : findLateUses(C))
    if (!E.scenario(Late.In) || E.scenario(Late.In)->Is == Scenario::Lifetime)
      if (isLinked(C.Chains[Late.Use].In) &&
          !C.Chains.does(Late.End, Effect::Reset) && !IsCuredByRuntime(Late) &&
          (C.Chains.does(Late.End, Effect::Release) ||
           isSurely(C.Terms[Late.Victim].Is == Term::Resource
                        ? C.Terms[Late.Victim].Left
                        : Late.Victim)))
        add(Late.Use,
            "this call is meant to come after the end of its context");
  for (const Issue<UnmatchedRelease> &Extra : C.issues<UnmatchedRelease>())
    if (isLinked(C.Chains[Extra.Call].In) && !E.scenario(Extra.In) &&
        (Extra.AfterOwn || Extra.Meant))
      add(Extra.Call,
          "this release is not one too many, which would end the context");
  if (Lifetime.Incomplete)
    add(Create, "the fix is right on the paths that were too many to follow");
}

void SharingChecker::checkEnds() {
  // PyCUDA detaches either kind of context, and frees what is no longer used.
  if (C.Chains.isOfPyCuda(Create))
    return;
  if (Lifetime.Escape)
    add(*Lifetime.Escape, "the code out of sight that gets the context here "
                          "does not destroy it");
  DenseSet<const ir::Op *> Seen;
  for (const Issue<ContextEnd> &End : C.issues<ContextEnd>()) {
    ChainId Call = C.written(End.Call);
    if (any_of(Lifetime.Ends,
               [&](auto &Ours) { return Ours.Call.Op == C.Chains[Call].Op; }) &&
        Seen.insert(C.Chains[Call].Op).second)
      for (const Note &Risk : findUnfreed(C, Call))
        add(Risk.At, Risk.Message);
  }
  if (!Seen.empty() && runsAgain())
    checkLeftovers();
}

/// What a thread leaves is not known where the context ends. And a release no
/// longer frees what is left in the primary, once the runtime holds that.
void SharingChecker::checkLeftovers() {
  bool IsReleased = releasesPrimary();
  for (FunctionId F : make_filter_range(
           E.Graph.order(), [&](FunctionId Next) { return isLinked(Next); })) {
    bool IsThread = E.Graph.isSpawned(F);
    for (const State &Outcome : E.summary(F).Outcomes) {
      if (Outcome.Trace.Failure || Outcome.Trace.Thrown)
        continue;
      for (TermId Resource : Outcome.Left.Allocated) {
        const Term &Made = C.Terms[Resource];
        if ((IsThread ||
             (IsReleased && C.Terms[Made.Left].Is == Term::Primary)) &&
            !E.Results.FreedSites.contains(C.Chains.site(Made.Origin)))
          add(Made.Origin,
              C.resourceName(Resource) + " is freed before the context ends");
      }
      if (IsThread && Outcome.Left.BusyStream)
        add(C.place(F, E.Program[F]->Loc),
            "the work that this thread starts is waited for before the context "
            "ends");
    }
  }
}

void checkSharing(const CheckContext &C, ChainId Create,
                  ContextLifetime &Lifetime) {
  SharingChecker(C, Create, Lifetime).check();
}

} // namespace cudactx::rules

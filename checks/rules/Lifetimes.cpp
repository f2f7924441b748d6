// Links each create and retain to its ends, its holders and its users.

#include "rules/Lifetimes.h"
#include "rules/Sharing.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::rules {

namespace {
class LifetimeBuilder {
public:
  LifetimeBuilder(Lifetimes &Out, const DiagnosticNames &Names,
                  const Relations &Related)
      : Out(Out), Names(Names), Related(Related), E(Names.E), Terms(E.Terms),
        Chains(E.Chains) {}
  void build();

private:
  template <typename Kind> ArrayRef<Issue<Kind>> issues() const {
    return E.Results.issues<Kind>();
  }
  ContextLifetime *find(ChainId Start) const;
  void findStarts();
  void findHolders();
  void addEnd(ChainId Start, const Issue<ContextEnd> &End);
  void linkEnd(const Issue<ContextEnd> &End);
  void findLibraries();
  void notePosition(const ContextLifetime &Lifetime,
                    const Issue<ContextEnd> &End);
  bool mayBeSwitched(ChainId Start, const Site &End) const;
  void findPosition(ChainId Start, const ContextLifetime &Lifetime,
                    ContextLifetime::End &End);
  void finishEnds();
  bool isAlwaysTakenBack(const ContextLifetime &Lifetime) const;
  void findEscapes();
  void findExits();

  Lifetimes &Out;
  const DiagnosticNames &Names;
  const Relations &Related;
  const Engine &E;
  const TermTable &Terms;
  const CallChainTable &Chains;
  /// The destroys that may be given a context from elsewhere.
  DenseSet<const ir::Op *> OpenEnds;
  /// Those that would be, but for a flag; and those that a scenario has given a
  /// context from its caller all the same.
  DenseSet<const ir::Op *> BehindFlag, GivenInScenario;
  /// The destroys that are seen to get null, and those whose handle comes
  /// unchecked from callers out of sight.
  DenseSet<const ir::Op *> MaybeNull, Untested;
  /// The destroys that a scenario has tried from the object's construction on.
  DenseSet<const ir::Op *> Tried;
  /// For a start and an end, the chains that lead to the end, by where the
  /// context is on the stack then.
  struct Positions {
    SmallVector<ChainId, 2> Current, NotCurrent;
    bool AfterFailedPush = false;
  };
  DenseMap<std::pair<const ir::Op *, const ir::Op *>, Positions> Sightings;
  /// The start and the end of each context that real code was seen to link.
  DenseSet<std::pair<const ir::Op *, const ir::Op *>> Linked;
  /// The contexts that cudaSetDevice replaces with their own device's primary.
  DenseSet<const ContextLifetime *> Replaced;
  /// The contexts that a scenario takes to a destructor.
  DenseSet<const ContextLifetime *> EndWithObject;
  bool HasMain = false;
};
} // namespace

ContextLifetime *LifetimeBuilder::find(ChainId Start) const {
  std::optional<size_t> Index = Out.indexOf(Start);
  return Index ? &Out.All[*Index] : nullptr;
}

void LifetimeBuilder::findStarts() {
  for (ChainId Id : Chains.withEffect()) {
    bool IsRetain = Chains.does(Id, api::Effect::Retain);
    if (Names.written(Id) != Id ||
        (!IsRetain && !Chains.does(Id, api::Effect::Create)) ||
        E.isTrampoline(Chains[Id].In) ||
        !Out.Index.try_emplace(Chains.site(Id), Out.All.size()).second)
      continue;
    std::string Device = Names.deviceName(Id);
    if (StringRef Bare = StringRef(Device).trim('\''); all_of(Bare, isDigit))
      Device = Bare.str();
    Out.All.push_back({Names.site(Id), IsRetain, Device});
    Out.Starts.push_back(Id);
  }
}

void LifetimeBuilder::findHolders() {
  for (const auto &[Holder, Direct] : E.Results.Holders)
    for (TermId Handle : Direct.Handles)
      if (ContextLifetime *Lifetime = find(Terms[Handle].Origin))
        if (std::string Name = Related.holderName(Holder); !Name.empty()) {
          Lifetime->IsIndexedByDevice =
              !Direct.IsOutOfOrder &&
              (Lifetime->Holders.empty() || Lifetime->IsIndexedByDevice);
          addUnique(Lifetime->Holders, Name);
        }
}

/// Notes where the context is on the stack at the end, and by which call the
/// path has come there.
void LifetimeBuilder::notePosition(const ContextLifetime &Lifetime,
                                   const Issue<ContextEnd> &End) {
  Positions &Seen = Sightings[{Lifetime.Start.Op, Chains.site(End.Call)}];
  bool IsReplaced = End.WasReplaced && Replaced.contains(&Lifetime);
  if (End.Where == CallerEffect::Top || IsReplaced)
    Seen.Current.push_back(End.Call);
  else if (End.Where != CallerEffect::NotTop)
    return;
  else if (Chains.does(End.Trace.Failure, api::Effect::Push))
    Seen.AfterFailedPush = true;
  else
    Seen.NotCurrent.push_back(End.Call);
}

void LifetimeBuilder::addEnd(ChainId Start, const Issue<ContextEnd> &End) {
  ContextLifetime *Lifetime = find(Start);
  if (!Lifetime)
    return;
  Site Call = Names.site(Names.written(End.Call));
  auto It = find_if(Lifetime->Ends, [&](const ContextLifetime::End &Known) {
    return Known.Call.Op == Call.Op;
  });
  ContextLifetime::End &Entry =
      It != Lifetime->Ends.end() ? *It : Lifetime->Ends.emplace_back();
  Entry.Call = Call;
  Entry.OnlyBacksOut &= End.Start && End.Trace.Failure;
  Entry.SeenDestroyed |= End.WasDestroyedBefore;
  Entry.IsInexact |= !End.IsExact;

  std::pair Link(Lifetime->Start.Op, Call.Op);
  const Scenario *Plan = E.scenario(End.In);
  if (Plan) {
    EndWithObject.insert(Lifetime);
    if (!Plan->isLoose())
      Tried.insert(Call.Op);
    // A second object, or a call that the program never makes, proves nothing.
    if (Plan->Is == Scenario::Assign || (HasMain && Linked.contains(Link)))
      return;
  } else if (Terms[Terms.context(End.Handle)].isContext()) {
    Linked.insert(Link);
  }
  Entry.FollowsSet |= End.WasSetEarlier;
  notePosition(*Lifetime, End);
}

void LifetimeBuilder::linkEnd(const Issue<ContextEnd> &End) {
  TermId Context = Terms.context(End.Handle);
  const ir::Op *Call = Chains.site(End.Call);
  if (Chains.does(End.Call, api::Effect::Release) ||
      Terms[Context].Is == Term::Created)
    return addEnd(End.Start, End);
  if (Terms[End.Handle].Is == Term::Retained)
    return addEnd(Terms[End.Handle].Origin, End);
  // A create that has failed leaves its handle as it was.
  if (Chains.does(End.Trace.Failure, api::Effect::Create) &&
      !Terms.holderOfValue(Context)) {
    MaybeNull.insert(Call);
    return addEnd(End.Trace.Failure, End);
  }

  // If its function has callers, they say what the handle is.
  bool IsLeftToCallers = Terms.isInput(Context) && !E.scenario(End.In) &&
                         !E.Entries.isRoot(End.In);
  if (!IsLeftToCallers && !End.IsTested && !E.scenario(End.In))
    Untested.insert(Call);
  ir::Symbol Holder = Terms.holderOfValue(Context);
  if (!Holder) {
    if (!IsLeftToCallers && !E.isTrampoline(End.In))
      (E.scenario(End.In) ? GivenInScenario : OpenEnds).insert(Call);
    return;
  }
  Sources From = Related.sourcesOf(Holder);
  // A method may be given another object's context in an argument.
  const Term &Object = Terms[Terms.root(Terms[Context].Left)];
  bool HasOthers =
      From.Unknown || (Object.Is == Term::Parameter && Object.Number > 0 &&
                       E.Program[End.In]->HasThis && E.Entries.isRoot(End.In));
  for (TermId Handle : From.Handles) {
    TermId Stored = Terms.context(Handle);
    if (Terms[Stored].Is == Term::Created)
      addEnd(Terms[Stored].Origin, End);
    else if (Terms[Handle].Is == Term::Retained)
      addEnd(Terms[Handle].Origin, End);
    else
      HasOthers = true;
  }
  if (HasOthers && !E.scenario(End.In))
    (Related.isBehindFlag(End.In, End.Call) ? BehindFlag : OpenEnds)
        .insert(Call);
}

/// Whether code that no path shows may change the stack between the start and
/// the end: another thread has the end, or an entry only pushes or pops.
bool LifetimeBuilder::mayBeSwitched(ChainId Start, const Site &End) const {
  ir::FunctionId Starter = Chains[Start].In;
  ir::FunctionId Ender = E.Program.findFunction(End.Unit, End.Function->Id);
  auto IsOnThread = [&](ir::FunctionId F) {
    return F != ir::NoFunction && E.Entries.mayRunOnNewThread(F);
  };
  if (Starter != Ender && (IsOnThread(Starter) || IsOnThread(Ender)))
    return true;
  return any_of(Related.siblings(Starter), [&](ir::FunctionId F) {
    const ir::Function &Body = *E.Program[F];
    const Summary &Does = E.summary(F);
    return E.Entries.isRoot(F) && !E.Entries.isMain(F) &&
           !Body.isConstructor() && Body.Is != ir::Function::Role::Destructor &&
           !Does.endsContext() && !leavesRef(Does, Term::Created, Terms) &&
           (leavesPush(Does) || Does.hasEffect(CallerEffect::Pop));
  });
}

void LifetimeBuilder::findPosition(ChainId Start,
                                   const ContextLifetime &Lifetime,
                                   ContextLifetime::End &End) {
  using Position = ContextLifetime::End::Position;
  const Positions &Seen = Sightings[{Lifetime.Start.Op, End.Call.Op}];
  bool IsLinked = Linked.contains({Lifetime.Start.Op, End.Call.Op}) &&
                  (HasMain || End.Call.Function == Lifetime.Start.Function);
  // A push or a pop in the end's own function overrides what its callers do.
  auto IsOwn = [&](ChainId Call) { return Names.written(Call) == Call; };
  bool IsDecided =
      IsLinked || any_of(Seen.Current, IsOwn) || any_of(Seen.NotCurrent, IsOwn);
  // With no path from the start to the end, the start's exits have to tell.
  if (Seen.Current.empty() && Seen.NotCurrent.empty())
    End.FollowsSet |=
        any_of(E.summary(Chains[Start].In).Outcomes, [&](const State &Exit) {
          return Exit.Owned.Stack.empty() &&
                 Chains.site(Terms[Exit.Owned.Base].Origin) ==
                     Lifetime.Start.Op;
        });
  if (!IsDecided && (End.FollowsSet || mayBeSwitched(Start, End.Call)))
    return;
  if (Seen.NotCurrent.empty()) {
    bool IsCurrent = !Seen.Current.empty() ||
                     (Lifetime.LeftCurrent && !Seen.AfterFailedPush);
    End.Where = IsCurrent ? Position::Current : Position::NotCurrent;
    return;
  }
  // If it is current even after the function's own pop, some push is left over,
  // and maybe not on every path.
  bool PopsItself =
      makesCall(*End.Call.Function, [](const api::Semantics &Api) {
        return Api.Does == api::Effect::Pop;
      });
  for (ChainId Call : Seen.Current) {
    const ir::Op *Link = Chains[Call].Op;
    if (IsOwn(Call) || End.FollowsSet || PopsItself || !Link->Loc.isValid() ||
        Link->has(ir::Op::Destructs) ||
        any_of(Seen.NotCurrent,
               [&](ChainId Other) { return Chains[Other].Op == Link; })) {
      // A scenario's call stands for one that may be in sight too.
      if (!Link->Loc.isValid() && IsLinked)
        continue;
      return End.CurrentAt.clear();
    }
    if (none_of(End.CurrentAt, [&](auto &Known) { return Known.Op == Link; }))
      End.CurrentAt.push_back(Names.site(Call));
  }
  End.Where = Position::NotCurrent;
}

void LifetimeBuilder::finishEnds() {
  for (const NullEnd &End : issues<NullEnd>())
    MaybeNull.insert(Chains.site(End.Call));
  for (auto [Lifetime, Start] : zip_equal(Out.All, Out.Starts))
    for (ContextLifetime::End &End : Lifetime.Ends) {
      const ir::Op *Call = End.Call.Op;
      bool IsSeenWhole =
          Tried.contains(Call) || Linked.contains({Lifetime.Start.Op, Call});
      // A flag may say that this code has created the context.
      bool FlagWorks = !GivenInScenario.contains(Call) &&
                       (IsSeenWhole || EndWithObject.contains(&Lifetime));
      End.TakesOthers =
          OpenEnds.contains(Call) || (BehindFlag.contains(Call) && !FlagWorks);
      End.MayBeNull = MaybeNull.contains(Call) ||
                      (Untested.contains(Call) && !Tried.contains(Call) &&
                       !BehindFlag.contains(Call));
      End.Waits = isOnlyWait(E, Call);
      findPosition(Start, Lifetime, End);
    }
}

void LifetimeBuilder::findLibraries() {
  for (const RuntimeWork &Work : issues<RuntimeWork>()) {
    auto Add = [&](ChainId Start) {
      if (ContextLifetime *Lifetime = find(Start))
        addUnique(Lifetime->Libraries,
                  api::libraryName(Chains[Work.Call].Api->Library).str());
    };
    Add(Work.Start);
    if (ir::Symbol Holder = Terms.holderOfValue(Work.Context))
      for (TermId Handle : Related.sourcesOf(Holder).Handles)
        Add(Terms[Handle].Origin);
  }
}

/// Whether every path that lends the context goes on to a destroy in sight. If
/// so, the borrower cannot be destroying it too.
bool LifetimeBuilder::isAlwaysTakenBack(const ContextLifetime &Lifetime) const {
  if (Lifetime.Ends.empty())
    return false;
  for (ir::FunctionId F = 0; F < E.Program.size(); ++F) {
    const Scenario *Plan = E.scenario(F);
    // Where a function leaves it to an object, the scenario tells the rest.
    bool IsLast =
        Plan ? Plan->Destructor != ir::NoFunction
             : E.Entries.isRoot(F) && !EndWithObject.contains(&Lifetime);
    if (!IsLast)
      continue;
    for (const State &Outcome : E.summary(F).Outcomes)
      for (const OwnedRef &H : Outcome.Owned.Held)
        if (H.Escaped && find(H.Call) == &Lifetime)
          return false;
  }
  return true;
}

void LifetimeBuilder::findEscapes() {
  for (const Issue<HandleEscape> &Escape : issues<HandleEscape>()) {
    ContextLifetime *Lifetime = find(Escape.Start);
    if (!Lifetime || Lifetime->Escape || !Escape.Where->At->isValid())
      continue;
    Place At = Names.place(Escape.Where->In, *Escape.Where->At);
    if (!isAlwaysTakenBack(*Lifetime))
      Lifetime->Escape = At;
    else if (!Escape.IsLent && !Lifetime->HolderLent)
      Lifetime->HolderLent = At;
  }
}

void LifetimeBuilder::findExits() {
  for (const Issue<LeftHeld> &Left : issues<LeftHeld>()) {
    ContextLifetime *Lifetime = find(Left.Start);
    if (!Lifetime || E.scenario(Left.In) || !Left.isCertain())
      continue;
    if (E.Program[Left.In].Item == Lifetime->Start.Function)
      Lifetime->LeftCurrent |= Left.IsCurrent;
    // Unknown callers get it, and no holder ties it to a destroy in sight.
    if (Left.HandleIsKept && E.Entries.isRoot(Left.In) &&
        !E.Entries.isMain(Left.In) &&
        (Lifetime->Ends.empty() || Lifetime->Holders.empty()))
      Lifetime->Escape = Names.place(Left.In, E.Program[Left.In]->Loc);
  }
  for (auto [Lifetime, Start] : zip_equal(Out.All, Out.Starts)) {
    ir::FunctionId In = Chains[Start].In;
    Lifetime.Incomplete = !E.hasSummary(In) || Related.findUnknownCaller(In) ||
                          Related.findUnknownSibling(In);
  }
}

void LifetimeBuilder::build() {
  findStarts();
  findHolders();
  for (const NeedsCreated &Needs : issues<NeedsCreated>())
    if (Needs.SwapsForOwnPrimary)
      Replaced.insert(find(Needs.Create));
  HasMain = E.Entries.hasMain();
  for (bool IsMadeUp : {false, true})
    for (const Issue<ContextEnd> &End : issues<ContextEnd>())
      if ((E.scenario(End.In) != nullptr) == IsMadeUp)
        linkEnd(End);
  findLibraries();
  findEscapes();
  findExits();
  finishEnds();
}

Lifetimes::Lifetimes(const DiagnosticNames &Names, const Relations &Related)
    : Chains(Names.E.Chains) {
  LifetimeBuilder(*this, Names, Related).build();
}

} // namespace cudactx::rules

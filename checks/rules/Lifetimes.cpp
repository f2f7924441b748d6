// Links each create and retain to its ends, its holders and its users.

#include "rules/Lifetimes.h"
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
  void findObstacles();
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
  for (ChainId Id = 1; Id < Chains.size(); ++Id) {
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
        if (std::string Name = Related.holderName(Holder); !Name.empty())
          addUnique(Lifetime->Holders, Name);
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
  Lifetime->EndFreesResources |= End.FreesResources;

  std::pair Link(Lifetime->Start.Op, Call.Op);
  if (const Scenario *Plan = E.scenario(End.In)) {
    EndWithObject.insert(Lifetime);
    // The object's user may set another context between its calls.
    Entry.SeenNotCurrent |= End.WasSetEarlier && !HasMain;
    // A second object, or a call that the program never makes, proves nothing.
    if (Plan->Is == Scenario::Assign || (HasMain && Linked.contains(Link)))
      return;
  } else if (Terms[Terms.context(End.Handle)].Is == Term::Created) {
    Linked.insert(Link);
  }
  bool IsReplaced = End.WasReplaced && Replaced.contains(Lifetime);
  Entry.SeenReplaced |= IsReplaced;
  Entry.SeenCurrent |= End.Where == CallerEffect::Top || IsReplaced;
  Entry.SeenNotCurrent |= End.Where == CallerEffect::NotTop && !IsReplaced;
}

void LifetimeBuilder::linkEnd(const Issue<ContextEnd> &End) {
  TermId Context = Terms.context(End.Handle);
  const ir::Op *Call = Chains.site(End.Call);
  if (Chains.does(End.Call, api::Effect::Release) ||
      Terms[Context].Is == Term::Created)
    return addEnd(End.Start, End);
  if (Terms[End.Handle].Is == Term::Retained)
    return addEnd(Terms[End.Handle].Origin, End);

  ir::Symbol Holder = Terms.holderOfValue(Context);
  if (!Holder) {
    // If its function has callers, they say what the handle is.
    bool IsLeftToCallers = !E.Entries.isRoot(End.In) && Terms.isInput(Context);
    if (!IsLeftToCallers && !E.scenario(End.In) && !E.isTrampoline(End.In))
      OpenEnds.insert(Call);
    return;
  }
  Sources From = Related.sourcesOf(Holder);
  if (From.Unknown)
    OpenEnds.insert(Call);
  for (TermId Handle : From.Handles) {
    TermId Stored = Terms.context(Handle);
    if (Terms[Stored].Is == Term::Created)
      addEnd(Terms[Stored].Origin, End);
    else if (Terms[Handle].Is == Term::Retained)
      addEnd(Terms[Handle].Origin, End);
    else
      OpenEnds.insert(Call);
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

void LifetimeBuilder::findObstacles() {
  for (const Issue<AliveTogether> &Pair : issues<AliveTogether>()) {
    // That a class can have two objects is no sign that it ever does.
    if (E.scenario(Pair.In) &&
        Chains[Pair.Create].Op != Chains[Pair.Earlier].Op)
      continue;
    for (auto [Self, Other] : {std::pair(Pair.Create, Pair.Earlier),
                               std::pair(Pair.Earlier, Pair.Create)})
      if (ContextLifetime *Lifetime = find(Self))
        Lifetime->AliveWith = Names.site(Names.written(Other));
  }
  for (const Issue<NeedsCreated> &Needs : issues<NeedsCreated>()) {
    ContextLifetime *Lifetime = find(Needs.Create);
    const Scenario *Plan = E.scenario(Needs.In);
    if (!Lifetime || (Plan && Plan->Is == Scenario::Repeat))
      continue;
    if (Needs.SwapsForOwnPrimary)
      Replaced.insert(Lifetime);
    else
      Lifetime->Obstacles.push_back(Names.site(Names.written(Needs.Call)));
  }
}

/// Whether every path that lends the context goes on to a destroy in sight. If
/// so, the borrower cannot be destroying it too.
bool LifetimeBuilder::isAlwaysTakenBack(const ContextLifetime &Lifetime) const {
  if (Lifetime.Ends.empty() ||
      any_of(issues<LostRef>(), [&](const Issue<LostRef> &Lost) {
        return Lost.isCertain() && find(Lost.Start) == &Lifetime;
      }))
    return false;
  for (ir::FunctionId F = 0; F < E.Program.size(); ++F) {
    const Scenario *Plan = E.scenario(F);
    // Where a function leaves it to an object, the scenario tells the rest.
    bool IsLast =
        Plan ? Plan->Destructor != ir::NoFunction
             : E.Entries.isRoot(F) &&
                   (!EndWithObject.contains(&Lifetime) || E.Entries.isMain(F));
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
  DenseSet<ContextLifetime *> Lent;
  for (const Issue<HandleEscape> &Escape : issues<HandleEscape>()) {
    ContextLifetime *Lifetime = find(Escape.Start);
    if (Lifetime && Escape.IsLent)
      Lent.insert(Lifetime);
    else if (Lifetime && !E.scenario(Escape.In))
      Lifetime->Escapes = true;
  }
  for (ContextLifetime *Lifetime : Lent)
    Lifetime->Escapes |= !isAlwaysTakenBack(*Lifetime);
}

void LifetimeBuilder::findExits() {
  for (const Issue<LeftHeld> &Left : issues<LeftHeld>()) {
    ContextLifetime *Lifetime = find(Left.Start);
    if (!Lifetime || E.scenario(Left.In) || !Left.isCertain())
      continue;
    if (E.Program[Left.In].Item == Lifetime->Start.Function)
      Lifetime->LeftCurrent |= Left.IsCurrent;
    // Unknown callers get it, and no holder ties it to a destroy in sight.
    Lifetime->Escapes |= Left.HandleIsKept && E.Entries.isRoot(Left.In) &&
                         !E.Entries.isMain(Left.In) &&
                         (Lifetime->Ends.empty() || Lifetime->Holders.empty());
  }
  for (auto [Lifetime, Start] : zip_equal(Out.All, Out.Starts)) {
    ir::FunctionId In = Chains[Start].In;
    Lifetime.Incomplete = !E.hasSummary(In) || Related.findUnknownCaller(In) ||
                          Related.findUnknownSibling(In);
    if (ChainId Fault = E.Results.StackFaults.lookup(Chains.site(Start)))
      Lifetime.StackFault = Names.site(Chains[Fault].Written);
  }
}

void LifetimeBuilder::build() {
  findStarts();
  findHolders();
  findObstacles();
  HasMain = any_of(E.Graph.order(),
                   [&](ir::FunctionId F) { return E.Entries.isMain(F); });
  for (bool IsMadeUp : {false, true})
    for (const Issue<ContextEnd> &End : issues<ContextEnd>())
      if ((E.scenario(End.In) != nullptr) == IsMadeUp)
        linkEnd(End);
  for (ContextLifetime &Lifetime : Out.All)
    for (ContextLifetime::End &End : Lifetime.Ends)
      End.TakesOthers = OpenEnds.contains(End.Call.Op);
  findLibraries();
  findEscapes();
  findExits();
}

Lifetimes::Lifetimes(const DiagnosticNames &Names, const Relations &Related)
    : Chains(Names.E.Chains) {
  LifetimeBuilder(*this, Names, Related).build();
}

} // namespace cudactx::rules

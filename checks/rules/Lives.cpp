// Pieces together the life of each context: for the fixes, and for the map.

#include "engine/FunctionAnalysis.h"
#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using Role = ir::Function::Role;

namespace {
class LifeTracer {
public:
  explicit LifeTracer(CheckContext &Q) : Q(Q), Terms(Q.Terms) {}
  void trace();

private:
  ContextLifetime *life(ChainId Start);
  void findStarts();
  void findHolders();
  void addEnd(ChainId Start, const Issue &End);
  void traceEnd(const Issue &End);
  void findLibraries();
  void findObstacles();
  bool isAlwaysTakenBack(const ContextLifetime &Life);
  void findEscapes();
  void findExits();

  CheckContext &Q;
  const TermTable &Terms;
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

ContextLifetime *LifeTracer::life(ChainId Start) {
  std::optional<size_t> Index = Start ? Q.lifeOf(Start) : std::nullopt;
  return Index ? &Q.Lives[*Index] : nullptr;
}

void LifeTracer::findStarts() {
  for (ChainId Id = 1; Id < Q.Chains.size(); ++Id) {
    bool IsRetain = Q.Chains.does(Id, api::Effect::Retain);
    if (Q.written(Id) != Id ||
        (!IsRetain && !Q.Chains.does(Id, api::Effect::Create)) ||
        Q.E.isTrampoline(Q.Chains[Id].In) ||
        !Q.LifeIndex.try_emplace(Q.Chains.site(Id), Q.Lives.size()).second)
      continue;
    Q.Lives.push_back({Q.site(Id), IsRetain});
    Q.Starts.push_back(Id);
  }
}

void LifeTracer::findHolders() {
  for (const auto &[Holder, Direct] : Q.E.Seen.Holders)
    for (TermId Handle : Direct.Handles)
      if (ContextLifetime *Life = life(Terms[Handle].Origin))
        if (std::string Name = Q.holderName(Holder); !Name.empty())
          addUnique(Life->Holders, Name);
}

void LifeTracer::addEnd(ChainId Start, const Issue &End) {
  ContextLifetime *Life = life(Start);
  if (!Life)
    return;
  Site Call = Q.site(Q.written(End.At));
  auto It = find_if(Life->Ends, [&](const ContextLifetime::End &Known) {
    return Known.Call.Op == Call.Op;
  });
  ContextLifetime::End &Entry =
      It != Life->Ends.end() ? *It : Life->Ends.emplace_back();
  Entry.Call = Call;
  Entry.SeenDestroyed |= End.has(Issue::Repeated);
  Life->EndFreesResources |= End.Other != NoChain;

  std::pair Link(Life->Start.Op, Call.Op);
  if (const Scenario *Plan = Q.E.scenario(End.In)) {
    EndWithObject.insert(Life);
    // A second object, or a call that the program never makes, proves nothing.
    if (Plan->Is == Scenario::Assign || (HasMain && Linked.contains(Link)))
      return;
  } else if (Terms[Terms.context(End.Subject)].Is == Term::Created) {
    Linked.insert(Link);
  }
  bool IsReplaced = End.has(Issue::WasReplaced) && Replaced.contains(Life);
  Entry.SeenReplaced |= IsReplaced;
  Entry.SeenCurrent |= End.has(Issue::WasCurrent) || IsReplaced;
  Entry.SeenNotCurrent |= End.has(Issue::WasNotCurrent) && !IsReplaced;
}

void LifeTracer::traceEnd(const Issue &End) {
  TermId Context = Terms.context(End.Subject);
  const ir::Op *Call = Q.Chains.site(End.At);
  bool IsRelease = Q.Chains.does(End.At, api::Effect::Release);
  if (IsRelease || Terms[Context].Is == Term::Created)
    return addEnd(End.Cause, End);
  if (Terms[End.Subject].Is == Term::Retained)
    return addEnd(Terms[End.Subject].Origin, End);

  // If its function has callers, they say what the handle is.
  bool IsSettled = Q.isRoot(End.In) || !Terms.isInput(Context);
  ir::Symbol Holder = Terms.holderOfValue(Context);
  if (!Holder) {
    if (IsSettled && !Q.E.scenario(End.In) && !Q.E.isTrampoline(End.In))
      OpenEnds.insert(Call);
    return;
  }
  Sources From = Q.sourcesOf(Holder);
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

void LifeTracer::findLibraries() {
  auto Add = [&](ChainId Start, const Issue &Work) {
    if (ContextLifetime *Life = life(Start))
      addUnique(Life->Libraries,
                api::libraryName(Q.Chains[Work.At].Api->Library).str());
  };
  for (const Issue &Work : Q.seen(Issue::RuntimeWork))
    Add(Work.Cause, Work);
  for (const Issue &Work : Q.seen(Issue::RuntimeWorkElsewhere)) {
    Add(Work.Cause, Work);
    if (ir::Symbol Holder = Terms.holderOfValue(Work.Subject))
      for (TermId Handle : Q.sourcesOf(Holder).Handles)
        Add(Terms[Handle].Origin, Work);
  }
}

void LifeTracer::findObstacles() {
  for (const Issue &Pair : Q.seen(Issue::AliveTogether)) {
    // That a class can have two objects is no sign that it ever does.
    if (Q.E.scenario(Pair.In) &&
        Q.Chains[Pair.At].Op != Q.Chains[Pair.Cause].Op)
      continue;
    for (auto [Self, Other] :
         {std::pair(Pair.At, Pair.Cause), std::pair(Pair.Cause, Pair.At)})
      if (ContextLifetime *Life = life(Self))
        Life->AliveWith = Q.site(Q.written(Other));
  }
  for (const Issue &Call : Q.seen(Issue::NeedsCreated)) {
    ContextLifetime *Life = life(Call.Cause);
    const Scenario *Plan = Q.E.scenario(Call.In);
    if (!Life || (Plan && Plan->Is == Scenario::Repeat))
      continue;
    if (Call.Subject && Terms[Call.Subject].Left == Terms[Call.Second].Left)
      Replaced.insert(Life);
    else
      Life->Obstacles.push_back(Q.site(Q.written(Call.At)));
  }
}

/// Whether every path that lends the context goes on to a destroy in sight. If
/// so, the borrower cannot be destroying it too.
bool LifeTracer::isAlwaysTakenBack(const ContextLifetime &Life) {
  if (Life.Ends.empty() ||
      any_of(Q.seen(Issue::LostRef),
             [&](const Issue &Lost) { return life(Lost.At) == &Life; }))
    return false;
  for (ir::FunctionId F = 0; F < Q.E.Program.size(); ++F) {
    const Scenario *Plan = Q.E.scenario(F);
    // Where a function leaves it to an object, the scenario tells the rest.
    bool IsLast = Plan ? Plan->Destructor != ir::NoFunction
                       : Q.isRoot(F) && (!EndWithObject.contains(&Life) ||
                                         Q.E.Program[F]->Is == Role::Main);
    if (!IsLast)
      continue;
    for (const State &Outcome : Q.E.summary(F).Outcomes)
      for (const OwnedRef &H : Outcome.Owned.Held)
        if (H.Escaped && Outcome.Leaves != Exit::EndProcess &&
            life(H.Call) == &Life)
          return false;
  }
  return true;
}

void LifeTracer::findEscapes() {
  DenseSet<ContextLifetime *> Lent;
  for (const Issue &Gone : Q.seen(Issue::Escape)) {
    ContextLifetime *Life = life(Gone.At);
    if (!Life || (Q.E.scenario(Gone.In) && !Gone.has(Issue::Lent)))
      continue;
    if (Gone.has(Issue::Lent))
      Lent.insert(Life);
    else
      Life->Escapes = true;
  }
  for (ContextLifetime *Life : Lent)
    Life->Escapes |= !isAlwaysTakenBack(*Life);
}

void LifeTracer::findExits() {
  for (const Issue &Left : Q.seen(Issue::LeftHeld)) {
    ContextLifetime *Life = life(Left.At);
    if (!Life || Q.E.scenario(Left.In))
      continue;
    if (Q.E.Program[Left.In].Item == Life->Start.Function)
      Life->LeftCurrent |= Left.has(Issue::WasCurrent);
    // Unknown callers get it, and no holder ties it to a destroy in sight.
    Life->Escapes |= Left.has(Issue::Kept) && Q.isRoot(Left.In) &&
                     Q.E.Program[Left.In]->Is != Role::Main &&
                     (Life->Ends.empty() || Life->Holders.empty());
  }
  for (auto [Life, Start] : zip(Q.Lives, Q.Starts)) {
    SmallVector<ir::FunctionId> Around{Q.Chains[Start].In};
    for (size_t I = 0; I < Around.size(); ++I)
      for (Summary::Caller C : Q.E.summary(Around[I]).Callers)
        addUnique(Around, C.In);
    Life.Incomplete = any_of(Around, [&](ir::FunctionId F) {
      return Q.E.Seen.Incomplete.contains(F);
    });
  }
}

void LifeTracer::trace() {
  findStarts();
  findHolders();
  findObstacles();
  HasMain = any_of(Q.E.Graph.order(), [&](ir::FunctionId F) {
    return Q.E.Program[F]->Is == Role::Main;
  });
  for (bool IsMadeUp : {false, true})
    for (const Issue &End : Q.seen(Issue::End))
      if ((Q.E.scenario(End.In) != nullptr) == IsMadeUp)
        traceEnd(End);
  for (ContextLifetime &Life : Q.Lives)
    for (ContextLifetime::End &End : Life.Ends)
      End.TakesOthers = OpenEnds.contains(End.Call.Op);
  findLibraries();
  findEscapes();
  findExits();
}

void traceLives(CheckContext &Q) { LifeTracer(Q).trace(); }

} // namespace cudactx::rules

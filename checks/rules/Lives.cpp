// Pieces together the life of each context: for the fixes, and for the map.

#include "engine/Run.h"
#include "rules/Inquiry.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using Role = ir::Function::Role;

namespace {
class LifeTracer {
public:
  explicit LifeTracer(Inquiry &Q) : Q(Q), Terms(Q.Terms) {}
  void trace();

private:
  ContextLife *life(EventId Start);
  void findStarts();
  void findHolders();
  void addEnd(EventId Start, const Sighting &End);
  void traceEnd(const Sighting &End);
  void findLibraries();
  void findObstacles();
  bool isAlwaysTakenBack(const ContextLife &Life);
  void findEscapes();
  void findExits();

  Inquiry &Q;
  const TermTable &Terms;
  /// The destroys that may be given a context from elsewhere.
  DenseSet<const ir::Op *> OpenEnds;
  /// The start and the end of each context that real code was seen to link.
  DenseSet<std::pair<const ir::Op *, const ir::Op *>> Linked;
  /// The contexts that cudaSetDevice replaces with their own device's primary.
  DenseSet<const ContextLife *> Replaced;
  /// The contexts that a scenario takes to a destructor.
  DenseSet<const ContextLife *> EndWithObject;
  bool HasMain = false;
};
} // namespace

ContextLife *LifeTracer::life(EventId Start) {
  std::optional<size_t> Index = Start ? Q.lifeOf(Start) : std::nullopt;
  return Index ? &Q.Lives[*Index] : nullptr;
}

void LifeTracer::findStarts() {
  for (EventId Id = 1; Id < Q.Events.size(); ++Id) {
    bool IsRetain = Q.Events.does(Id, api::Effect::Retain);
    if (Q.written(Id) != Id ||
        (!IsRetain && !Q.Events.does(Id, api::Effect::Create)) ||
        Q.E.isTrampoline(Q.Events[Id].In) ||
        !Q.LifeIndex.try_emplace(Q.Events.site(Id), Q.Lives.size()).second)
      continue;
    Q.Lives.push_back({Q.site(Id), IsRetain});
    Q.Starts.push_back(Id);
  }
}

void LifeTracer::findHolders() {
  for (const auto &[Holder, Direct] : Q.E.Seen.Holders)
    for (TermId Handle : Direct.Handles)
      if (ContextLife *Life = life(Terms[Handle].Origin))
        if (std::string Name = Q.holderName(Holder); !Name.empty())
          addUnique(Life->Holders, Name);
}

void LifeTracer::addEnd(EventId Start, const Sighting &End) {
  ContextLife *Life = life(Start);
  if (!Life)
    return;
  Site Call = Q.site(Q.written(End.At));
  auto It = find_if(Life->Ends, [&](const ContextLife::End &Known) {
    return Known.Call.Op == Call.Op;
  });
  ContextLife::End &Entry =
      It != Life->Ends.end() ? *It : Life->Ends.emplace_back();
  Entry.Call = Call;
  Entry.SeenDestroyed |= End.has(Sighting::Repeated);
  Life->EndFreesResources |= End.Other != NoEvent;

  std::pair Link(Life->Start.Op, Call.Op);
  if (const Scenario *Plan = Q.E.scenario(End.In)) {
    EndWithObject.insert(Life);
    // A second object, or a call that the program never makes, proves nothing.
    if (Plan->Is == Scenario::Assign || (HasMain && Linked.contains(Link)))
      return;
  } else if (Terms[Terms.context(End.Subject)].Is == Term::Created) {
    Linked.insert(Link);
  }
  bool IsReplaced = End.has(Sighting::WasReplaced) && Replaced.contains(Life);
  Entry.SeenReplaced |= IsReplaced;
  Entry.SeenCurrent |= End.has(Sighting::WasCurrent) || IsReplaced;
  Entry.SeenNotCurrent |= End.has(Sighting::WasNotCurrent) && !IsReplaced;
}

void LifeTracer::traceEnd(const Sighting &End) {
  TermId Context = Terms.context(End.Subject);
  const ir::Op *Call = Q.Events.site(End.At);
  bool IsRelease = Q.Events.does(End.At, api::Effect::Release);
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
  auto Add = [&](EventId Start, const Sighting &Work) {
    if (ContextLife *Life = life(Start))
      addUnique(Life->Libraries,
                api::libraryName(Q.Events[Work.At].Api->Library).str());
  };
  for (const Sighting &Work : Q.seen(Sighting::RuntimeWork))
    Add(Work.Cause, Work);
  for (const Sighting &Work : Q.seen(Sighting::RuntimeWorkElsewhere)) {
    Add(Work.Cause, Work);
    if (ir::Symbol Holder = Terms.holderOfValue(Work.Subject))
      for (TermId Handle : Q.sourcesOf(Holder).Handles)
        Add(Terms[Handle].Origin, Work);
  }
}

void LifeTracer::findObstacles() {
  for (const Sighting &Pair : Q.seen(Sighting::AliveTogether)) {
    // That a class can have two objects is no sign that it ever does.
    if (Q.E.scenario(Pair.In) &&
        Q.Events[Pair.At].Op != Q.Events[Pair.Cause].Op)
      continue;
    for (auto [Self, Other] :
         {std::pair(Pair.At, Pair.Cause), std::pair(Pair.Cause, Pair.At)})
      if (ContextLife *Life = life(Self))
        Life->AliveWith = Q.site(Q.written(Other));
  }
  for (const Sighting &Call : Q.seen(Sighting::NeedsCreated)) {
    ContextLife *Life = life(Call.Cause);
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
bool LifeTracer::isAlwaysTakenBack(const ContextLife &Life) {
  if (Life.Ends.empty() ||
      any_of(Q.seen(Sighting::LostHolding),
             [&](const Sighting &Lost) { return life(Lost.At) == &Life; }))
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
      for (const Holding &H : Outcome.Owned.Held)
        if (H.Escaped && Outcome.Leaves != Exit::EndProcess &&
            life(H.Call) == &Life)
          return false;
  }
  return true;
}

void LifeTracer::findEscapes() {
  DenseSet<ContextLife *> Lent;
  for (const Sighting &Gone : Q.seen(Sighting::Escape)) {
    ContextLife *Life = life(Gone.At);
    if (!Life || (Q.E.scenario(Gone.In) && !Gone.has(Sighting::Lent)))
      continue;
    if (Gone.has(Sighting::Lent))
      Lent.insert(Life);
    else
      Life->Escapes = true;
  }
  for (ContextLife *Life : Lent)
    Life->Escapes |= !isAlwaysTakenBack(*Life);
}

void LifeTracer::findExits() {
  for (const Sighting &Left : Q.seen(Sighting::LeftHeld)) {
    ContextLife *Life = life(Left.At);
    if (!Life || Q.E.scenario(Left.In))
      continue;
    if (Q.E.Program[Left.In].Item == Life->Start.Function)
      Life->LeftCurrent |= Left.has(Sighting::WasCurrent);
    // Unknown callers get it, and no holder ties it to a destroy in sight.
    Life->Escapes |= Left.has(Sighting::Kept) && Q.isRoot(Left.In) &&
                     Q.E.Program[Left.In]->Is != Role::Main &&
                     (Life->Ends.empty() || Life->Holders.empty());
  }
  for (auto [Life, Start] : zip(Q.Lives, Q.Starts)) {
    SmallVector<ir::FunctionId> Around{Q.Events[Start].In};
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
    for (const Sighting &End : Q.seen(Sighting::End))
      if ((Q.E.scenario(End.In) != nullptr) == IsMadeUp)
        traceEnd(End);
  for (ContextLife &Life : Q.Lives)
    for (ContextLife::End &End : Life.Ends)
      End.TakesOthers = OpenEnds.contains(End.Call.Op);
  findLibraries();
  findEscapes();
  findExits();
}

void traceLives(Inquiry &Q) { LifeTracer(Q).trace(); }

} // namespace cudactx::rules

// Chooses the scenarios for each type.

#include "engine/Scenario.h"
#include "engine/Engine.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;
using ir::NoFunction;
using Role = ir::Function::Role;

static bool changesOwnership(const Summary &S) {
  return S.acquires() || S.endsContext() || S.hasEffect(CallerEffect::Pop) ||
         any_of(S.Outcomes,
                [](const State &O) { return !O.Owned.Stack.empty(); });
}

/// Keeps the first of the scenarios from \p First on, which are for one type.
static void applyLimit(Engine &E, std::vector<Scenario> &Plans, size_t First) {
  if (Plans.size() - First <= E.Max.Scenarios)
    return;
  for (const Scenario &Plan : drop_begin(Plans, First + E.Max.Scenarios)) {
    FunctionId F = Plan.Middle == NoFunction ? Plan.Constructor : Plan.Middle;
    const Uncertainty *Why =
        E.reach(F, {Limit::Scenarios, Aspect::Callers, F, &E.Program[F]->Loc});
    for (FunctionId Member : {Plan.Constructor, Plan.Middle, Plan.Destructor})
      if (Member != NoFunction)
        E.Entries.addUnknownCaller(Member, Why);
  }
  Plans.resize(First + E.Max.Scenarios);
}

static void planClass(const Engine &E, ir::Symbol Id,
                      const ir::Program::LinkedRecord &Record,
                      std::vector<Scenario> &Plans) {
  SmallVector<FunctionId> Constructors, Others;
  bool Matters = false;
  for (ir::Symbol Method : Record.Methods) {
    FunctionId F = E.Program.findFunction(Record.In, Method);
    if (!E.hasSummary(F) || !E.Program[F]->HasThis)
      continue;
    Matters |= changesOwnership(E.summary(F));
    if (E.Program[F]->Is != Role::Destructor &&
        (E.Program[F]->Is == Role::Method ? E.Entries.isPublicMethod(F)
                                          : E.Program[F]->IsPublic))
      (E.Program[F]->Is == Role::Constructor ? Constructors : Others)
          .push_back(F);
  }
  if (!Matters)
    return;
  for (FunctionId F : Others)
    if (E.Program[F]->Is == Role::Method && E.summary(F).acquires())
      Plans.push_back({Scenario::Repeat, Id, NoFunction, F});

  FunctionId Destructor = E.Program.findFunction(Record.In, Record->Destructor);
  if (Record->IsAbstract || (Record->Destructor && !E.hasSummary(Destructor)))
    return;
  for (FunctionId Constructor : Constructors)
    Plans.push_back(
        {Scenario::Lifetime, Id, Constructor, NoFunction, Destructor});
  for (FunctionId Constructor : Constructors) {
    for (FunctionId F : Others) {
      const ir::Function &Member = *E.Program[F];
      Scenario::Kind Is = Member.Is == Role::Method ? Scenario::Method
                          : Member.isConstructor()  ? Scenario::Copy
                                                    : Scenario::Assign;
      // A copy that the compiler wrote is judged where it is used.
      if (Is == Scenario::Method
              ? E.Graph.reachesCuda(F)
              : !Member.IsImplicit || Member.Is == Role::MoveConstructor ||
                    Member.Is == Role::MoveAssignment)
        Plans.push_back({Is, Id, Constructor, F, Destructor});
    }
  }
}

/// A C struct has a destructor if just one function frees it or what it holds.
static void planStructs(const Engine &E, std::vector<Scenario> &Plans) {
  DenseMap<ir::Symbol, FunctionId> Destructors;
  for (FunctionId F : E.Graph.order()) {
    const ir::Function &Body = *E.Program[F];
    if (Body.Is != Role::Free || !E.hasSummary(F) || Body.Parameters.empty() ||
        !Body.Parameters.front().Record)
      continue;
    const Summary &S = E.summary(F);
    bool FreesIt = any_of(S.Frees, [&](TermId T) {
      return E.Terms[T].Is == Term::Parameter && E.Terms[T].Number == 0;
    });
    if (!FreesIt && !S.endsContext())
      continue;
    auto [It, IsFirst] = Destructors.try_emplace(Body.Parameters[0].Record, F);
    if (!IsFirst || !FreesIt)
      It->second = NoFunction;
  }
  for (FunctionId F : E.Graph.order()) {
    const ir::Function &Body = *E.Program[F];
    auto It = Destructors.find(Body.ResultRecord);
    if (Body.Is == Role::Free &&
        Body.Result == ir::Function::ResultKind::Pointer &&
        It != Destructors.end() && It->second != NoFunction &&
        E.hasSummary(F) && E.summary(F).acquires())
      Plans.push_back(
          {Scenario::Lifetime, Body.ResultRecord, F, NoFunction, It->second});
  }
}

/// What a free function keeps its state in: the record of its first parameter,
/// or, if it is given none, its unit's globals.
static std::pair<ir::Symbol, const ir::Unit *> stateOf(const Engine &E,
                                                       FunctionId F) {
  ir::Defined<ir::Function> Body = E.Program[F];
  if (!Body->Parameters.empty() && Body->Parameters.front().Record)
    return {Body->Parameters.front().Record, nullptr};
  return {ir::NoSymbol, Body.In};
}

/// Whether the function leaves a context in the state that stateOf() names.
static bool fillsState(const Engine &E, FunctionId F) {
  bool InGlobals = stateOf(E, F).second;
  return any_of(E.summary(F).Outcomes, [&](const State &O) {
    return !O.LooksFailed && any_of(O.Store.Cells, [&](Cell C) {
      const Term &Value = E.Terms[C.Value];
      const Term &Object = E.Terms[E.Terms.root(C.Address)];
      return (Value.isContext() || Value.isHandle()) &&
             (InGlobals ? Object.Is == Term::Global
                        : Object.Is == Term::Parameter && Object.Number == 0);
    });
  });
}

/// Pairs the C functions that set a state up with those that end it.
static void planLooseStates(Engine &E, std::vector<Scenario> &Plans) {
  struct Group {
    SmallVector<FunctionId> Starters, Workers, Enders;
  };
  MapVector<std::pair<ir::Symbol, const ir::Unit *>, Group> Groups;
  for (FunctionId F : E.Graph.order()) {
    if (E.Program[F]->Is != Role::Free || !E.hasSummary(F) ||
        !E.Graph.reachesCuda(F))
      continue;
    const Summary &S = E.summary(F);
    Group &G = Groups[stateOf(E, F)];
    // Keep only the outermost functions, since those do the whole job.
    for (SmallVector<FunctionId> *List : {&G.Starters, &G.Workers, &G.Enders})
      erase_if(*List, [&](FunctionId Other) {
        return is_contained(E.Graph.callees(F), Other) &&
               (List != &G.Enders || !S.IsProductive);
      });
    if (fillsState(E, F))
      G.Starters.push_back(F);
    else if (S.IsProductive)
      G.Workers.push_back(F);
    else if (S.endsContext())
      G.Enders.push_back(F);
  }
  for (const auto &[Where, G] : Groups) {
    // With a choice, it is unknown which end belongs to which start.
    if (G.Starters.size() != 1 || G.Enders.size() != 1)
      continue;
    Scenario Plan{Scenario::Lifetime,
                  Where.first,
                  G.Starters.front(),
                  NoFunction,
                  G.Enders.front(),
                  Where.second ? Scenario::Globals : Scenario::Filled};
    size_t First = Plans.size();
    Plans.push_back(Plan);
    Plan.Is = Scenario::Method;
    for (FunctionId F : G.Workers) {
      Plan.Middle = F;
      Plans.push_back(Plan);
    }
    applyLimit(E, Plans, First);
  }
}

std::vector<Scenario> planScenarios(Engine &E) {
  std::vector<Scenario> Plans;
  for (const auto &[Id, Record] : E.Program.records()) {
    size_t First = Plans.size();
    planClass(E, Id, Record, Plans);
    applyLimit(E, Plans, First);
  }
  planStructs(E, Plans);
  planLooseStates(E, Plans);
  for (const std::vector<Scenario> &Pair : planSetUps(E)) {
    if (any_of(Plans, [&](const Scenario &Known) {
          return Known.Constructor == Pair.front().Constructor &&
                 Known.Destructor == Pair.front().Destructor;
        }))
      continue;
    size_t First = Plans.size();
    append_range(Plans, Pair);
    applyLimit(E, Plans, First);
  }
  return Plans;
}

} // namespace cudactx::engine

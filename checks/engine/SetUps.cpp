// Pairs a library's set-up with its teardown, by where they keep their context.

#include "engine/Engine.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;
using Role = ir::Function::Role;

namespace {
/// A function, and the parameter through which it reaches a field.
struct Access {
  FunctionId Function;
  unsigned Parameter;
  Scenario::Form Start = Scenario::Filled;

  bool operator==(const Access &Other) const {
    return Function == Other.Function;
  }
};

/// The functions that share a context field.
struct Users {
  SmallVector<Access, 1> SetUps, Workers, Teardowns;
};

class SetUpPlanner {
public:
  explicit SetUpPlanner(const Engine &E) : E(E), Terms(E.Terms) {}
  std::vector<std::vector<Scenario>> plan();

private:
  std::optional<unsigned> parameterOf(TermId Input) const;
  std::optional<Access> findHandle(FunctionId F, const State &Outcome,
                                   TermId Address) const;
  bool addSetUp(FunctionId F);
  void addUse(FunctionId F, TermId Input, SmallVector<Access, 1> Users::*As);
  void addTeardown(FunctionId F);

  const Engine &E;
  const TermTable &Terms;
  MapVector<ir::Symbol, Users> ByField;
  /// For each field that a set-up fills, the one that has its context.
  DenseMap<ir::Symbol, ir::Symbol> ContextField;
};
} // namespace

/// The parameter from which pointers lead to the input.
std::optional<unsigned> SetUpPlanner::parameterOf(TermId Input) const {
  while (Terms[Input].Is == Term::Initial || Terms[Input].isPart())
    Input = Terms[Input].Left;
  if (Terms[Input].Is != Term::Parameter)
    return std::nullopt;
  return Terms[Input].Number;
}

/// How the callers of \p F get hold of the object that \p Address is in.
std::optional<Access> SetUpPlanner::findHandle(FunctionId F,
                                               const State &Outcome,
                                               TermId Address) const {
  SmallVector<TermId, 4> Addresses{Address};
  for (size_t I = 0; I < Addresses.size(); ++I) {
    if (Addresses[I] == E.summary(F).ResultCell)
      return Access{F, 0, Scenario::Returned};
    if (std::optional<unsigned> Index = parameterOf(Addresses[I]))
      return Access{F, *Index,
                    E.Program[F]->Parameters[*Index].IsPointerOutput
                        ? Scenario::Output
                        : Scenario::Filled};
    for (Cell C : Outcome.Store.Cells)
      if (Terms.root(C.Value) == Terms.root(Addresses[I]))
        addUnique(Addresses, C.Address);
  }
  return std::nullopt;
}

/// Adds \p F if it leaves a context that it has acquired in a field.
bool SetUpPlanner::addSetUp(FunctionId F) {
  bool IsSetUp = false;
  for (const State &Outcome : E.summary(F).Outcomes) {
    if (Outcome.LooksFailed)
      continue;
    for (const OwnedRef &H : Outcome.Owned.Held)
      for (Cell C : Outcome.Store.Cells) {
        ir::Symbol Field = Terms.holder(C.Address);
        if (C.Value != H.Handle || !Field)
          continue;
        std::optional<Access> Handle = findHandle(F, Outcome, C.Address);
        if (!Handle)
          continue;
        IsSetUp = true;
        addUnique(ByField[Field].SetUps, *Handle);
        ContextField[Field] = Field;
        for (Cell Other : Outcome.Store.Cells)
          if (Terms.root(Other.Address) == Terms.root(C.Address))
            if (ir::Symbol Filled = Terms.holder(Other.Address))
              ContextField.try_emplace(Filled, Field);
      }
  }
  return IsSetUp;
}

void SetUpPlanner::addUse(FunctionId F, TermId Input,
                          SmallVector<Access, 1> Users::*As) {
  ir::Symbol Field = ContextField.lookup(Terms.holderOfValue(Input));
  if (std::optional<unsigned> Index = parameterOf(Input); Field && Index)
    addUnique(ByField[Field].*As, Access{F, *Index});
}

void SetUpPlanner::addTeardown(FunctionId F) {
  for (const State &Outcome : E.summary(F).Outcomes)
    for (const CallerEffect &Effect : Outcome.Owned.CallerEffects) {
      if (Effect.Is != CallerEffect::Destroy &&
          Effect.Is != CallerEffect::Release)
        continue;
      addUse(F, Effect.Subject, &Users::Teardowns);
      if (Effect.Is != CallerEffect::Release)
        continue;
      // A release needs no handle, so go by what else the function touches.
      for (TermId Resource : Outcome.Freed)
        addUse(F, Resource, &Users::Teardowns);
      for (const Fact &Test : Outcome.Known.List)
        addUse(F, Test.Subject, &Users::Teardowns);
    }
}

std::vector<std::vector<Scenario>> SetUpPlanner::plan() {
  SmallVector<FunctionId> Others;
  for (FunctionId F : E.Graph.order())
    if (is_contained({Role::Free, Role::Method}, E.Program[F]->Is) &&
        E.hasSummary(F) && E.Entries.isRoot(F) && !addSetUp(F))
      Others.push_back(F);
  if (ByField.empty())
    return {};
  for (FunctionId F : Others) {
    if (!E.summary(F).IsProductive)
      addTeardown(F);
    else if (!E.summary(F).endsContext())
      for (const Requirement &Required : E.summary(F).Requirements)
        addUse(F, Required.Subject, &Users::Workers);
  }

  std::vector<std::vector<Scenario>> Pairs;
  for (const auto &[Field, Of] : ByField) {
    // With a choice, it is unknown which end belongs to which start.
    if (Of.Teardowns.size() != 1)
      continue;
    for (const Access &SetUp : Of.SetUps) {
      Scenario Plan{Scenario::Lifetime, E.Program[SetUp.Function]->Owner};
      Plan.Constructor = SetUp.Function;
      Plan.ConstructorParameter = SetUp.Parameter;
      Plan.Start = SetUp.Start;
      Plan.Destructor = Of.Teardowns.front().Function;
      Plan.DestructorParameter = Of.Teardowns.front().Parameter;
      Pairs.push_back({Plan});
      Plan.Is = Scenario::Method;
      for (const Access &Worker : Of.Workers) {
        Plan.Middle = Worker.Function;
        Plan.MiddleParameter = Worker.Parameter;
        Pairs.back().push_back(Plan);
      }
    }
  }
  return Pairs;
}

std::vector<std::vector<Scenario>> planSetUps(const Engine &E) {
  return SetUpPlanner(E).plan();
}

} // namespace cudactx::engine

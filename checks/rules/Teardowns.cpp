// Finds the teardown that ends a context, and whether its object owns that.

#include "rules/Teardowns.h"

using namespace llvm;

namespace cudactx::rules {

using api::Resource;
using Role = ir::Function::Role;

namespace {
/// Looks at one function.
class TeardownFinder {
public:
  TeardownFinder(const DiagnosticNames &Names, const Relations &Related,
                 ir::FunctionId F);

  /// Whether it is a destructor, or frees its struct or what that holds.
  bool endsObject() const;
  Teardown describe(const CallerEffect &Effect) const;

private:
  ir::Symbol findRecordBehindHandle() const;
  bool isCreatedFor(ir::Symbol Holder, TermId Handle) const;
  ChainId findRuntimeWork(const Teardown &T) const;
  bool isGivenContext(const Teardown &T) const;
  Exemption findExemption(Teardown &T) const;

  const DiagnosticNames &Names;
  const Relations &Related;
  const Engine &E;
  const ir::FunctionId F;
  const ir::Function &Body;
  const Summary &Does;
  ir::Symbol Record = ir::NoSymbol;
};
} // namespace

TeardownFinder::TeardownFinder(const DiagnosticNames &Names,
                               const Relations &Related, ir::FunctionId F)
    : Names(Names), Related(Related), E(Names.E), F(F), Body(*E.Program[F]),
      Does(E.summary(F)) {
  if (Body.Is == Role::Destructor || (Body.HasThis && Names.isPython(F)))
    Record = Body.Owner;
  else if (Body.Parameters.size() > Body.HasThis)
    Record = Body.Parameters[Body.HasThis].Record;
  if (!Record && Body.Is == Role::Free)
    Record = findRecordBehindHandle();
}

/// A function that is given an opaque handle shows its type by the field from
/// which it takes the context.
ir::Symbol TeardownFinder::findRecordBehindHandle() const {
  for (const State &Outcome : Does.Outcomes)
    for (const CallerEffect &Effect : Outcome.Owned.CallerEffects)
      if (ir::Symbol Holder = E.Terms.holderOfValue(Effect.Subject);
          Holder && Effect.Is == CallerEffect::Destroy &&
          E.Terms[E.Terms.root(E.Terms[Effect.Subject].Left)].Is ==
              Term::Parameter)
        return Related.recordOf(Holder);
  return ir::NoSymbol;
}

bool TeardownFinder::endsObject() const {
  if (Body.Is == Role::Destructor)
    return true;
  // Python's objects often have a method that ends them.
  if (Body.Is == Role::Method && Names.isPython(F))
    return !Does.IsProductive &&
           (Does.frees(Resource::Plan) || Does.frees(Resource::LibraryHandle));
  if (Body.Is != Role::Free || !Record || Does.IsProductive)
    return false;
  // A reset names no field, so only what is freed can tie it to the struct.
  auto IsForeign = [&](TermId Resource) {
    while (E.Terms[Resource].Is == Term::Initial)
      Resource = E.Terms.root(E.Terms[Resource].Left);
    return E.Terms[Resource].Is != Term::Parameter;
  };
  bool FreesFields =
      Does.FreedKinds && (!Does.hasEffect(CallerEffect::Reset) ||
                          !all_of(Does.Outcomes, [&](const State &Outcome) {
                            return all_of(Outcome.Freed, IsForeign);
                          }));
  return FreesFields || any_of(Does.Frees, [&](TermId Freed) {
           return E.Terms[Freed].Is == Term::Parameter;
         });
}

/// Runtime work by the type's own functions, in the context that is ended.
ChainId TeardownFinder::findRuntimeWork(const Teardown &T) const {
  SmallVector<ir::FunctionId> Members = Related.members(Record);
  ir::Symbol Holder = E.Terms.holderOfValue(T.Effect.Subject);
  auto IsInEndedContext = [&](const RuntimeWork &Work) {
    if (E.Terms[Work.Context].Is != Term::Created)
      return T.isReset() ||
             (Holder && E.Terms.holderOfValue(Work.Context) == Holder);
    return any_of(T.From.Handles, [&](TermId Handle) {
      return E.Chains.site(E.Terms[Handle].Origin) == E.Chains.site(Work.Start);
    });
  };
  for (const Issue<RuntimeWork> &Work : E.Results.issues<RuntimeWork>()) {
    ir::FunctionId Worker = E.Chains[Names.outermost(Work.Call)].In;
    const Scenario *Plan = E.scenario(Work.In);
    if (Work.isCertain() && Worker != F && IsInEndedContext(Work) &&
        is_contained(Members, Worker) && (!Plan || Plan->Record == Record) &&
        (E.Program[Worker]->Owner || Body.Is != Role::Destructor) &&
        !E.Chains.does(Work.Call, api::Effect::SetDevice))
      return Work.Call;
  }
  return NoChain;
}

/// Whether the function that creates the context leaves it there alone.
bool TeardownFinder::isCreatedFor(ir::Symbol Holder, TermId Handle) const {
  ChainId Create = E.Terms[Handle].Origin;
  DenseSet<ir::Symbol> Holders;
  for (const State &Outcome : E.summary(E.Chains[Create].In).Outcomes)
    for (Cell Stored : Outcome.Store.Cells)
      if (Stored.Value == Handle)
        Holders.insert(E.Terms.holder(Stored.Address));
  return Body.Is == Role::Free && Holders.size() == 1 &&
         Holders.contains(Holder);
}

/// An ownership flag says that a context which is given is also handed over.
bool TeardownFinder::isGivenContext(const Teardown &T) const {
  bool IsCreatedHere = any_of(T.From.Handles, [&](TermId Handle) {
    return E.Terms[Handle].Is == Term::Created &&
           (is_contained(Related.members(Record),
                         E.Chains[Names.written(E.Terms[Handle].Origin)].In) ||
            isCreatedFor(E.Terms.holderOfValue(T.Effect.Subject), Handle));
  });
  return T.From.Given && (!IsCreatedHere || T.From.GivenFromOutside) &&
         !Related.isBehindFlag(F, T.Effect.Call);
}

Exemption TeardownFinder::findExemption(Teardown &T) const {
  if (!T.isReset() && Related.isByLastHolder(F, T.Effect.Call))
    return "only the last holder of a count destroys the context";
  if (E.Chains.isOfPyCuda(T.Effect.Call) && !T.From.Given &&
      none_of(T.From.Handles, [&](TermId Handle) {
        return E.Terms[Handle].Is != Term::Retained ||
               E.Chains.isImport(E.Terms[Handle].Origin);
      }))
    return "it only gives up the object's own reference";
  T.Resource = Related.findField(Record, [](const ir::Field &Field) {
    return Field.Holds == Resource::Plan ||
           Field.Holds == Resource::LibraryHandle;
  });
  if (T.Resource || Does.frees(Resource::Plan) ||
      Does.frees(Resource::LibraryHandle))
    return {};
  T.Work = findRuntimeWork(T);
  if (T.Work)
    return {};
  if (!T.isReset() && !isGivenContext(T))
    return "the context is the object's own, and no runtime library uses it";
  T.Resource = Related.findField(Record, [](const ir::Field &Field) {
    return Field.Holds != Resource::None;
  });
  if (T.Resource || Does.FreedKinds)
    return {};
  return "the object holds nothing but the context";
}

Teardown TeardownFinder::describe(const CallerEffect &Effect) const {
  Teardown T{F, Record, Effect};
  Term::Kind Is = E.Terms[Effect.Subject].Is;
  if (ir::Symbol Holder = E.Terms.holderOfValue(Effect.Subject))
    T.From = Related.sourcesOf(Holder);
  else if (Is == Term::Borrowed || Is == Term::Created)
    T.From.Handles.push_back(Effect.Subject);
  T.MayEnd = findExemption(T);
  return T;
}

/// A deleter that the constructor has stored shows only in a whole lifetime of
/// the object.
static void findStoredDeleters(const DiagnosticNames &Names,
                               const Relations &Related,
                               std::vector<Teardown> &Found) {
  const Engine &E = Names.E;
  for (const Issue<ContextEnd> &End : E.Results.issues<ContextEnd>()) {
    const Scenario *Plan = E.scenario(End.In);
    if (!Plan || Plan->Is != Scenario::Lifetime || !End.isCertain() ||
        !E.Chains.does(End.Call, api::Effect::Destroy) ||
        E.Terms[End.Handle].Is != Term::Created ||
        Names.firstCallee(End.Call) != Plan->Destructor)
      continue;
    const Summary &Does = E.summary(Plan->Destructor);
    if (!Does.hasEffect(CallerEffect::Destroy) && !Does.Callbacks.empty())
      Found.push_back(
          TeardownFinder(Names, Related, Plan->Destructor)
              .describe({CallerEffect::Destroy, End.Handle, End.Call}));
  }
}

std::vector<Teardown> findTeardowns(const DiagnosticNames &Names,
                                    const Relations &Related) {
  const Engine &E = Names.E;
  DenseSet<ir::FunctionId> Deleters;
  for (const ir::Unit *U : E.Program.units())
    for (ir::Symbol Deleter : U->Deleters)
      if (ir::FunctionId F = E.Program.findFunction(U, Deleter);
          F != ir::NoFunction)
        Deleters.insert(F);

  std::vector<Teardown> Found;
  for (ir::FunctionId F : E.Graph.order()) {
    TeardownFinder Finder(Names, Related, F);
    if (!E.Graph.reachesCuda(F) ||
        !(Deleters.contains(F) || Finder.endsObject()))
      continue;
    DenseSet<ChainId> Seen;
    for (const State &Outcome : E.summary(F).Outcomes)
      for (const CallerEffect &Effect : Outcome.Owned.CallerEffects)
        if ((Effect.Is == CallerEffect::Reset ||
             E.Chains.does(Effect.Call, api::Effect::Destroy)) &&
            Seen.insert(Effect.Call).second)
          Found.push_back(Finder.describe(Effect));
  }
  findStoredDeleters(Names, Related, Found);
  return Found;
}

} // namespace cudactx::rules

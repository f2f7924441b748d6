// How the functions, types and fields of a program relate to one another.

#include "rules/Relations.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudactx::rules {

using ir::FunctionId;
using Role = ir::Function::Role;

Witness witnessOf(FunctionId F, const Requirement &Use) {
  Witness Path{F, {}, Use.Unknown};
  Path.Trace.addFailure(Use.Failure);
  // Whose context it is has no bearing on where the driver can be called.
  if (Use.Is == Requirement::Usable)
    Path.Unknown.remove(Aspect::Subject);
  return Path;
}

bool leavesPush(const Summary &S) {
  return any_of(S.Outcomes, [](const State &O) {
    return O.Leaves == Exit::Return && !O.Owned.Stack.empty();
  });
}

bool leavesRef(const Summary &S, Term::Kind Kind, const TermTable &Terms) {
  return any_of(S.Outcomes, [&](const State &O) {
    return any_of(O.Owned.Held, [&](const OwnedRef &H) {
      return Terms[H.Handle].Is == Kind;
    });
  });
}

bool makesCall(const ir::Function &Body,
               function_ref<bool(const api::Semantics &)> Test) {
  return any_of(Body.Blocks, [&](const ir::Block &B) {
    return any_of(B.Ops,
                  [&](const ir::Op &Op) { return Op.Api && Test(*Op.Api); });
  });
}

bool isSecondSetUp(const Engine &E, const Issue<RuntimeWork> &Work) {
  const Scenario *Plan = E.scenario(Work.In);
  return Plan && Plan->Is == Scenario::Repeat &&
         E.Chains.does(Work.Call, api::Effect::SetDevice);
}

Relations::Relations(const Engine &E) : E(E) {
  for (FunctionId F : E.Graph.order()) {
    const ir::Function &Body = *E.Program[F];
    if (!E.Graph.reachesCuda(F) && !Body.IsBroken)
      continue;
    GaveUpOnAny |= E.summary(F).Is == Summary::GivenUp;
    if (Body.Owner && Body.Is != Role::Lambda)
      ByOwner[Body.Owner].push_back(F);
    if (Body.HasThis && Body.Is != Role::Lambda)
      continue;
    ByFile[fileOf(F)].push_back(F);
    for (const ir::Parameter &P : Body.Parameters)
      if (P.Record)
        addUnique(ByParameter[P.Record], F);
    if (Body.ResultRecord)
      addUnique(ByParameter[Body.ResultRecord], F);
  }
}

StringRef Relations::fileOf(FunctionId F) const {
  return E.Program[F].In->Files[E.Program[F]->Loc.File].Path;
}

DenseSet<FunctionId> Relations::findCallees(FunctionId F) const {
  SetVector<FunctionId> Found;
  Found.insert(F);
  for (size_t I = 0; I < Found.size(); ++I)
    if (!E.scenario(Found[I]))
      for (FunctionId Callee : E.Graph.callees(Found[I]))
        if (E.Graph.reachesCuda(Callee))
          Found.insert(Callee);
  return {Found.begin(), Found.end()};
}

bool Relations::hasGlobalObject(ir::Symbol Record) const {
  return any_of(E.Program.globals(), [&](const auto &Entry) {
    return Entry.second->Record == Record;
  });
}

SmallVector<ir::Symbol, 4> Relations::related(ir::Symbol Record,
                                              bool WithParts) const {
  SmallVector<ir::Symbol, 4> All{Record};
  for (size_t I = 0; I < All.size(); ++I) {
    const auto *Known = E.Program.findRecord(All[I]);
    if (!Known)
      continue;
    for (ir::Symbol Base : (*Known)->Bases)
      addUnique(All, Base);
    for (const ir::Field &Field : (*Known)->Fields)
      if (WithParts && Field.Record)
        addUnique(All, Field.Record);
  }
  return All;
}

SmallVector<FunctionId> Relations::members(ir::Symbol Record) const {
  SmallVector<FunctionId> All;
  for (ir::Symbol Class : related(Record, /*WithParts=*/false))
    for (const auto *Index : {&ByOwner, &ByParameter})
      if (auto It = Index->find(Class); It != Index->end())
        append_range(All, It->second);
  return All;
}

SmallVector<FunctionId> Relations::siblings(FunctionId F) const {
  const ir::Function &Body = *E.Program[F];
  SmallVector<FunctionId> All = members(Body.Owner);
  if (!Body.HasThis || Body.Is == Role::Lambda) {
    append_range(All, ByFile.lookup(fileOf(F)));
    for (const ir::Parameter &P : Body.Parameters)
      append_range(All, members(P.Record));
  }
  llvm::erase(All, F);
  return All;
}

bool Relations::areInOneLibrary(FunctionId A, FunctionId B) const {
  return E.Program[A].In == E.Program[B].In ||
         ir::shareTarget(*E.Program[A].In, *E.Program[B].In);
}

bool Relations::seesAllMembers(ir::Symbol Record) const {
  return all_of(related(Record, /*WithParts=*/false), [&](ir::Symbol Class) {
    const auto *Known = E.Program.findRecord(Class);
    return !Known || all_of(Known->Methods, [&](ir::Symbol Method) {
      FunctionId F = E.Program.findFunction(Known->In, Method);
      return F != ir::NoFunction && !E.Program[F]->IsBroken;
    });
  });
}

bool Relations::anyOf(ArrayRef<FunctionId> Functions, SummaryTest Test) const {
  return any_of(Functions, [&](FunctionId F) { return Test(E.summary(F)); });
}

bool Relations::isBalancedByCallers(FunctionId F) const {
  const ir::Function &Body = *E.Program[F];
  if (Body.Is == Role::Main)
    return true;
  if (E.Entries.isRoot(F) || Body.HasThis)
    return false;
  auto IsPaired = [&](const auto &Half) {
    return !Half.Call ||
           E.Results.PairedByCaller.contains(E.Chains[Half.Call].Op);
  };
  return all_of(E.summary(F).Outcomes, [&](const State &O) {
    return all_of(O.Owned.Held, IsPaired) &&
           all_of(O.Owned.CallerEffects, [&](const CallerEffect &Effect) {
             return Effect.Is == CallerEffect::Set || IsPaired(Effect);
           });
  });
}

bool Relations::hasTwin(FunctionId F, SummaryTest Test) const {
  return any_of(siblings(F), [&](FunctionId Twin) {
    return Test(E.summary(Twin)) && !isBalancedByCallers(Twin) &&
           (E.Program[Twin]->HasThis ||
            !is_contained(E.Graph.callees(F), Twin));
  });
}

const Uncertainty *Relations::findUnknownCaller(FunctionId F) const {
  const Scenario *Plan = E.scenario(F);
  SmallVector<FunctionId> Functions{F};
  if (Plan)
    Functions = {Plan->Constructor, Plan->Middle, Plan->Destructor};
  for (FunctionId Own : Functions)
    if (Own != ir::NoFunction && E.Entries.unknownCaller(Own))
      return E.Entries.unknownCaller(Own);
  return nullptr;
}

const Uncertainty *Relations::findUnknownSibling(FunctionId F) const {
  const Scenario *Plan = E.scenario(F);
  if (GaveUpOnAny)
    for (FunctionId Other : Plan ? members(Plan->Record) : siblings(F))
      if (const Uncertainty *Why = E.summary(Other).WhyGivenUp)
        return Why;
  return nullptr;
}

/// Whether each outcome that makes the call has tested an address that passes.
bool Relations::isGuarded(FunctionId F, ChainId Call,
                          function_ref<bool(TermId Address)> IsGuard) const {
  auto Making =
      make_filter_range(E.summary(F).Outcomes, [&](const State &Outcome) {
        return any_of(
            Outcome.Owned.CallerEffects,
            [&](const CallerEffect &Effect) { return Effect.Call == Call; });
      });
  return !Making.empty() && all_of(Making, [&](const State &Outcome) {
    return any_of(Outcome.Known.List, [&](const Fact &Test) {
      TermId Address = E.Terms.addressTested(Test.Subject);
      return Address && IsGuard(Address);
    });
  });
}

bool Relations::isBehindFlag(FunctionId F, ChainId Call) const {
  const ir::Function &Body = *E.Program[F];
  return isGuarded(F, Call, [&](TermId Address) {
    return any_of(Body.Parameters, [&](const ir::Parameter &P) {
      return findField(P.Record, [&](const ir::Field &Field) {
        return Field.Id == E.Terms.holder(Address) && !Field.IsContext &&
               Field.Holds == api::Resource::None && !Field.Record;
      });
    });
  });
}

bool Relations::isByLastHolder(FunctionId F, ChainId Call) const {
  return isGuarded(F, Call, [&](TermId Address) {
    return E.summary(F).countsDown(Address, E.Terms);
  });
}

const ir::Field *
Relations::findField(ir::Symbol Record,
                     function_ref<bool(const ir::Field &)> Test) const {
  for (ir::Symbol Class : related(Record, /*WithParts=*/true))
    if (const auto *Known = E.Program.findRecord(Class))
      for (const ir::Field &Field : (*Known)->Fields)
        if (Test(Field))
          return &Field;
  return nullptr;
}

ir::Symbol Relations::recordOf(ir::Symbol Field) const {
  for (const auto &[Id, Record] : E.Program.records())
    if (any_of(Record->Fields, [&](const auto &F) { return F.Id == Field; }))
      return Id;
  return ir::NoSymbol;
}

Sources Relations::sourcesOf(ir::Symbol Holder) const {
  Sources All;
  SmallVector<ir::Symbol, 4> Holders{Holder};
  for (size_t I = 0; I < Holders.size(); ++I) {
    const auto *It = E.Results.Holders.find(Holders[I]);
    if (It == E.Results.Holders.end()) {
      All.Unknown = true;
      continue;
    }
    const Origins &Direct = It->second;
    append_range(All.Handles, Direct.Handles);
    All.Given |= !Direct.GivenTo.empty();
    // What callers in sight pass is among the handles.
    All.GivenFromOutside |= any_of(
        Direct.GivenTo, [&](FunctionId F) { return E.Entries.isRoot(F); });
    All.Unknown |= Direct.Unknown || All.GivenFromOutside;
    for (ir::Symbol Source : Direct.CopiedFrom)
      addUnique(Holders, Source);
  }
  return All;
}

std::string Relations::holderName(ir::Symbol Holder) const {
  if (const auto *It = E.Program.globals().find(Holder);
      It != E.Program.globals().end())
    return It->second->Name;
  for (const auto &[Id, Record] : E.Program.records())
    for (const ir::Field &Field : Record->Fields)
      if (Field.Id == Holder)
        return Record->Name + "::" + Field.Name;
  for (const ir::Unit *U : E.Program.units())
    if (auto It = U->Names.find(Holder); It != U->Names.end())
      return It->second;
  return "";
}

} // namespace cudactx::rules

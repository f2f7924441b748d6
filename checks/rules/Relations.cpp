// How functions, types and fields of a program relate to one another.

#include "rules/Relations.h"
#include "engine/FunctionAnalysis.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using ir::FunctionId;
using Role = ir::Function::Role;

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

Relations::Relations(const Engine &E) : E(E) {
  for (FunctionId F : E.Graph.order()) {
    const ir::Function &Body = *E.Program[F];
    if (!E.Graph.reachesCuda(F))
      continue;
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

bool Relations::isRoot(FunctionId F) const {
  return all_of(E.summary(F).Callers,
                [&](Summary::Caller C) { return C.In == F; });
}

static bool isInLoop(const ir::Function &Body, const ir::Op *Call) {
  ir::BlockId At = 0;
  for (auto [B, Block] : enumerate(Body.Blocks)) {
    if (!At && any_of(Block.Ops, [&](const ir::Op &Op) { return &Op == Call; }))
      At = B + 1;
    if (At && std::min(Block.End.Next, Block.End.Other) < At)
      return true;
  }
  return false;
}

bool Relations::runsOncePerProcess(FunctionId F, unsigned Depth) const {
  Role Is = E.Program[F]->Is;
  if (Is == Role::Main || Is == Role::StaticInitializer)
    return true;
  ArrayRef<Summary::Caller> Callers = E.summary(F).Callers;
  return !Callers.empty() && Depth < 8 &&
         all_of(
             Callers,
             [&](Summary::Caller C) {
               return C.Call->has(ir::Op::Once) ||
                      (!isInLoop(*E.Program[C.In], C.Call) &&
                       runsOncePerProcess(C.In, Depth + 1));
             });
}

bool Relations::runsOncePerThread(FunctionId F, unsigned Depth) const {
  ArrayRef<Summary::Caller> Callers = E.summary(F).Callers;
  return E.Graph.isThreadEntry(F) ||
         (!Callers.empty() && Depth < 8 &&
          all_of(
              Callers,
              [&](Summary::Caller C) {
                return !isInLoop(*E.Program[C.In], C.Call) &&
                       runsOncePerThread(C.In, Depth + 1);
              }));
}

bool Relations::isRepeatedByMain(FunctionId F) const {
  SmallVector<FunctionId> Above{F};
  for (size_t I = 0; I < Above.size(); ++I) {
    if (isRoot(Above[I]) && E.Program[Above[I]]->Is != Role::Main)
      return false;
    for (Summary::Caller C : E.summary(Above[I]).Callers)
      addUnique(Above, C.In);
  }
  return !runsOncePerProcess(F);
}

bool Relations::livesForTheProcess(const Scenario &Life) const {
  return (Life.Constructor != ir::NoFunction &&
          runsOncePerProcess(Life.Constructor)) ||
         any_of(E.Program.globals(), [&](const auto &Entry) {
           return Entry.second->Record == Life.Record;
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

SmallVector<FunctionId> Relations::kin(FunctionId F) const {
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

bool Relations::isSpokenFor(FunctionId F) const {
  const ir::Function &Body = *E.Program[F];
  if (Body.Is == Role::Main)
    return true;
  if (isRoot(F) || Body.HasThis)
    return false;
  auto IsPaired = [&](const auto &Half) {
    return !Half.Call || E.Seen.PairedByCaller.contains(E.Chains[Half.Call].Op);
  };
  return all_of(E.summary(F).Outcomes, [&](const State &O) {
    return all_of(O.Owned.Held, IsPaired) &&
           all_of(O.Owned.CallerEffects, [&](const CallerEffect &Effect) {
             return Effect.Is == CallerEffect::Set || IsPaired(Effect);
           });
  });
}

bool Relations::hasTwin(FunctionId F, SummaryTest Test) const {
  return any_of(kin(F), [&](FunctionId Twin) {
    return Test(E.summary(Twin)) && !isSpokenFor(Twin) &&
           (E.Program[Twin]->HasThis ||
            !is_contained(E.Graph.callees(F), Twin));
  });
}

bool Relations::hasField(ir::Symbol Record,
                         function_ref<bool(const ir::Field &)> Test) const {
  return any_of(related(Record, /*WithParts=*/true), [&](ir::Symbol Class) {
    const auto *Known = E.Program.findRecord(Class);
    return Known && any_of((*Known)->Fields, Test);
  });
}

Sources Relations::sourcesOf(ir::Symbol Holder) const {
  Sources All;
  SmallVector<ir::Symbol, 4> Holders{Holder};
  for (size_t I = 0; I < Holders.size(); ++I) {
    const auto *It = E.Seen.Holders.find(Holders[I]);
    if (It == E.Seen.Holders.end()) {
      All.Unknown = true;
      continue;
    }
    const Origins &Direct = It->second;
    append_range(All.Handles, Direct.Handles);
    All.Given |= !Direct.GivenTo.empty();
    // What callers in sight pass is among the handles.
    All.GivenFromOutside |=
        any_of(Direct.GivenTo, [&](FunctionId F) { return isRoot(F); });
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

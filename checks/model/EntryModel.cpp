// Propagates what is known of callers down the call graph.

#include "model/EntryModel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudactx::model {

using ir::FunctionId;

bool EntryModel::hasMain() const {
  return any_of(Graph.order(), [&](FunctionId F) { return isMain(F); });
}

bool EntryModel::isThreadEntry(FunctionId F) const {
  return F < Nodes.size() && Graph.isSpawned(F) && !Graph.isCalledDirectly(F);
}

bool EntryModel::mayBeThreadEntry(FunctionId F) const {
  return isThreadEntry(F) ||
         (Program[F]->HasThreadEntryType && !Graph.isCalledDirectly(F));
}

bool EntryModel::isEntry(FunctionId F) const {
  using Role = ir::Function::Role;
  if (F >= Nodes.size())
    return false;
  ir::Defined<ir::Function> Body = Program[F];
  if (isMain(F) || Graph.isSpawned(F) || mayBeThreadEntry(F) ||
      Body->Is >= Role::StaticInitializer)
    return false;
  return Graph.isAddressTaken(F) ||
         (Body->IsPublic && !Body->IsInternal && Body->Is != Role::Lambda &&
          !Program.isInExecutable(Body.In));
}

void EntryModel::addCall(FunctionId Callee, Call C) {
  assert(!IsSolved && "the answers would be out of date");
  if (KnownCalls.insert({Callee, C.Op}).second)
    Nodes[Callee].Callers.push_back(C);
}

void EntryModel::addUnknownCaller(FunctionId F, const Uncertainty *Why) {
  assert(!IsSolved && "the answers would be out of date");
  if (!Nodes[F].UnknownCaller)
    Nodes[F].UnknownCaller = Why;
}

bool EntryModel::isRoot(FunctionId F) const {
  return all_of(callers(F), [&](Call C) { return C.Caller == F; });
}

std::vector<FunctionId> EntryModel::withCallers(FunctionId F) const {
  SetVector<FunctionId, std::vector<FunctionId>> Found;
  Found.insert(F);
  for (size_t I = 0; I < Found.size(); ++I)
    for (const Call &C : callers(Found[I]))
      Found.insert(C.Caller);
  return Found.takeVector();
}

bool EntryModel::mayRunOnNewThread(FunctionId F) const {
  return any_of(withCallers(F),
                [&](FunctionId Caller) { return Graph.isSpawned(Caller); });
}

bool EntryModel::runsAtMostOnce(FunctionId F) const {
  if (!runsOncePerProcess(F) || unknownCaller(F))
    return false;
  while (callers(F).size() == 1 && !callers(F).front().Op->has(ir::Op::Once))
    F = callers(F).front().Caller;
  return callers(F).size() <= 1;
}

bool EntryModel::isPublicMethod(FunctionId F) const {
  const ir::Function &Body = *Program[F];
  auto IsFromOwnClass = [&](Call C) {
    return Program[C.Caller]->Owner == Body.Owner;
  };
  // All callers of an internal class are in sight.
  return Body.IsPublic &&
         !(Body.IsInternal && !isRoot(F) && all_of(callers(F), IsFromOwnClass));
}

void EntryModel::propagateUnknownCallers() {
  std::vector<FunctionId> Work;
  for (FunctionId F = 0; F < Nodes.size(); ++F)
    if (Nodes[F].UnknownCaller)
      Work.push_back(F);
  for (size_t I = 0; I < Work.size(); ++I)
    for (FunctionId Callee : Graph.callees(Work[I]))
      if (!Nodes[Callee].UnknownCaller) {
        Nodes[Callee].UnknownCaller = Nodes[Work[I]].UnknownCaller;
        Work.push_back(Callee);
      }
}

static Frequency join(Frequency A, Frequency B) {
  if (A == B)
    return A;
  auto IsFromMain = [](Frequency Runs) {
    return Runs == Frequency::OncePerProcess || Runs == Frequency::Repeatedly;
  };
  if (IsFromMain(A) && IsFromMain(B))
    return Frequency::Repeatedly;
  return Frequency::Unknown;
}

Frequency EntryModel::frequencyFromCallers(FunctionId F) const {
  if (isMain(F) || Program[F]->Is == ir::Function::Role::StaticInitializer)
    return Frequency::OncePerProcess;
  if (acquiresAgain(F))
    return Frequency::Repeatedly;
  if (mayBeThreadEntry(F))
    return Frequency::OncePerThread;
  std::optional<Frequency> All;
  for (const Call &C : callers(F)) {
    Frequency Runs = Nodes[C.Caller].Runs;
    if (C.Op->has(ir::Op::Once))
      Runs = Frequency::OncePerProcess;
    else if (C.IsInLoop)
      Runs = join(Runs, Frequency::Repeatedly);
    All = join(All.value_or(Runs), Runs);
  }
  return All.value_or(Frequency::Unknown);
}

/// Visits callers before their callees. A recursive function never comes up,
/// and so stays unknown.
void EntryModel::findFrequencies() {
  std::vector<size_t> Waiting(Nodes.size());
  std::vector<std::vector<FunctionId>> Callees(Nodes.size());
  std::vector<FunctionId> Ready;
  for (FunctionId F = 0; F < Nodes.size(); ++F) {
    for (const Call &C : callers(F))
      if (!C.Op->has(ir::Op::Once)) {
        Callees[C.Caller].push_back(F);
        ++Waiting[F];
      }
    if (!Waiting[F])
      Ready.push_back(F);
  }
  for (size_t I = 0; I < Ready.size(); ++I) {
    Nodes[Ready[I]].Runs = frequencyFromCallers(Ready[I]);
    for (FunctionId Callee : Callees[Ready[I]])
      if (--Waiting[Callee] == 0)
        Ready.push_back(Callee);
  }
}

void EntryModel::solve() {
  propagateUnknownCallers();
  findFrequencies();
  IsSolved = true;
}

} // namespace cudactx::model

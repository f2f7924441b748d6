// Gives the fix of a diagnostic what the engine knows about its calls.

#include "rules/DiagnosticBuilder.h"
#include "rules/Sharing.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace cudactx::rules {

DiagnosticBuilder &DiagnosticBuilder::fixWith(FixRequest::Kind Is, ChainId Call,
                                              ChainId Cause) {
  FixRequest &Request = Result.Request = {Is, site(Call), site(Cause)};
  for (ChainId Link = Call; Link && Link != E.Chains[written(Call)].Inner;
       Link = E.Chains[Link].Inner)
    Request.Path.push_back(site(Link));
  if (const api::Semantics *Api = E.Chains[Call].Api)
    Request.Does = Api->Does;
  Request.StartsThread = E.Entries.isMain(E.Chains[Call].In) ||
                         E.Entries.isThreadEntry(E.Chains[Call].In);
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::fixByUndoing(FixRequest::Kind Is,
                                                   ObligationKind Kind,
                                                   ChainId Call) {
  auto It = E.Results.Debts.find({E.Chains[Call].Op, Kind});
  if (It == E.Results.Debts.end() || E.Chains[Call].In != Path.In)
    return *this;
  const Debt &Owed = It->second;
  FixRequest &Request = fixWith(Is, Call).Result.Request;
  Request.IsOfStack = Kind == ObligationKind::Stack;
  Request.IsHandedOn = Owed.IsHandedOn && Is == FixRequest::UndoAtExits;
  Request.IsSkippedByException = Owed.IsSkippedByException;
  SmallPtrSet<const ir::Location *, 8> OnStack;
  if (auto Pop =
          E.Results.Debts.find({E.Chains[Call].Op, ObligationKind::Stack});
      Pop != E.Results.Debts.end())
    for (const Debt::Exit &Exit : Pop->second.Exits)
      OnStack.insert(Exit.At);
  for (const Debt::Exit &Exit : Owed.Exits) {
    bool IsFaulty = Exit.IsFaulty || Is != FixRequest::UndoAtExits;
    Request.Exits.push_back(
        {Exit.At, Exit.IsAlways, IsFaulty, OnStack.contains(Exit.At)});
    if (IsFaulty && Exit.At->isValid())
      Result.Shown.Exits.push_back(Request.At.placeOf(*Exit.At));
  }
  for (const ir::Op *Undo : Owed.Undos)
    Request.Undos.push_back({Request.At.Unit, Request.At.Function, Undo});
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::fixInTeardown(ObligationKind Kind,
                                                    ChainId Call,
                                                    ir::FunctionId Teardown) {
  FixRequest &Request =
      fixWith(FixRequest::UndoInTeardown, outermost(Call)).Result.Request;
  Request.Cause = {E.Program[Teardown].In, E.Program[Teardown].Item};
  Request.IsOfStack = Kind == ObligationKind::Stack;
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::fixByRemoving(ChainId End) {
  FixRequest &Request =
      fixWith(FixRequest::RemoveCall, written(End)).Result.Request;
  Request.Waits = isOnlyWait(E, Request.At.Op);
  if (Request.Does == api::Effect::Reset)
    Request.Risks = findUnfreed(*this, written(End));
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::withModel(ChainId Activation,
                                                bool Restores) {
  Activation = outermost(Activation);
  if (!Activation)
    return *this;
  ChainId Undo = E.Results.Partners.lookup(E.Chains[Activation].Op);
  bool IsOwn = Undo && E.Chains[Undo].In == E.Chains[Activation].In;
  Result.Request.Models.push_back({site(Activation),
                                   E.Chains[Activation].Api->Does,
                                   IsOwn ? site(Undo) : Site(), Restores});
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::toConfirm(ChainId Link,
                                                const Twine &What) {
  Result.Request.Risks.push_back({site(Link).place(), What.str()});
  return *this;
}

DiagnosticBuilder &DiagnosticBuilder::toConfirmOfCallers(ChainId Link,
                                                         const Twine &What) {
  ir::FunctionId In = E.Chains[Link].In;
  if (E.Entries.frequency(In) != model::Frequency::Unknown)
    return *this;
  return toConfirm(Link, "no caller of " + functionName(In) + " " + What);
}

} // namespace cudactx::rules

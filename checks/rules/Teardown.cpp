// destroy-in-destructor: an object that takes a shared context down with it.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Resource;
using Role = ir::Function::Role;

namespace {
/// A destructor, a deleter or the free function of a C struct.
class Teardown {
public:
  Teardown(CheckContext &Q, ir::FunctionId F, bool IsDeleter);
  void check();
  /// Judges a destroy that only a whole life of the object shows, as it comes
  /// through a deleter that the constructor has stored.
  void checkStoredDeleter(const Issue &End);

private:
  bool isTeardown() const;
  const ir::Field *findField(function_ref<bool(Resource)> Wanted) const;
  ChainId findRuntimeWork(const CallerEffect &Effect,
                          const Sources &From) const;
  void check(const CallerEffect &Effect);
  DiagnosticBuilder &warn(const CallerEffect &Effect, const Sources &From);

  CheckContext &Q;
  const ir::FunctionId F;
  const ir::Function &Body;
  const Summary &Does;
  const bool IsDeleter;
  ir::Symbol Record = ir::NoSymbol;
};
} // namespace

static bool isLibraryObject(Resource Kind) {
  return Kind == Resource::Plan || Kind == Resource::LibraryHandle;
}

Teardown::Teardown(CheckContext &Q, ir::FunctionId F, bool IsDeleter)
    : Q(Q), F(F), Body(*Q.E.Program[F]), Does(Q.E.summary(F)),
      IsDeleter(IsDeleter) {
  if (Body.Is == Role::Destructor)
    Record = Body.Owner;
  else if (Body.Parameters.size() > Body.HasThis)
    Record = Body.Parameters[Body.HasThis].Record;
}

bool Teardown::isTeardown() const {
  if (Body.Is == Role::Destructor || IsDeleter)
    return true;
  if (Body.Is != Role::Free || !Record || Does.IsProductive)
    return false;
  return Does.FreedKinds || any_of(Does.Frees, [&](TermId Freed) {
           return Q.Terms[Freed].Is == Term::Parameter;
         });
}

const ir::Field *
Teardown::findField(function_ref<bool(Resource)> Wanted) const {
  const ir::Field *Found = nullptr;
  Q.hasField(Record, [&](const ir::Field &Field) {
    Found = Wanted(Field.Holds) ? &Field : nullptr;
    return Found != nullptr;
  });
  return Found;
}

/// Runtime work by the type's own functions, in the context that is ended.
ChainId Teardown::findRuntimeWork(const CallerEffect &Effect,
                                  const Sources &From) const {
  SmallVector<ir::FunctionId> Members = Q.members(Record);
  auto IsOwnWork = [&](const Issue &Work) {
    ir::FunctionId Worker = Q.Chains[Q.outermost(Work.At)].In;
    const Scenario *Life = Q.E.scenario(Work.In);
    return Worker != F && is_contained(Members, Worker) &&
           (!Life || Life->Record == Record) &&
           (Q.E.Program[Worker]->Owner || Body.Is != Role::Destructor) &&
           !Q.Chains.does(Work.At, api::Effect::SetDevice);
  };
  bool IsReset = Effect.Is == CallerEffect::Reset;
  for (const Issue &Work : Q.seen(Issue::RuntimeWork))
    if (IsOwnWork(Work) && any_of(From.Handles, [&](TermId Handle) {
          return Q.Terms[Handle].Origin &&
                 Q.Chains.site(Q.Terms[Handle].Origin) ==
                     Q.Chains.site(Work.Cause);
        }))
      return Work.At;
  ir::Symbol Holder = Q.Terms.holderOfValue(Effect.Subject);
  for (const Issue &Work : Q.seen(Issue::RuntimeWorkElsewhere))
    if (IsOwnWork(Work) &&
        (IsReset || (Holder && Q.Terms.holderOfValue(Work.Subject) == Holder)))
      return Work.At;
  return NoChain;
}

DiagnosticBuilder &Teardown::warn(const CallerEffect &Effect,
                                  const Sources &From) {
  ChainId Call = Q.written(Effect.Call);
  std::string Who = Q.functionName(F);
  bool IsReset = Effect.Is == CallerEffect::Reset;
  auto IsPrimary = [&](TermId Handle) {
    return Q.Terms[Q.Terms.context(Handle)].Is == Term::Primary;
  };
  bool IsRefused = !From.Handles.empty() && all_of(From.Handles, IsPrimary);
  std::string What =
      IsReset ? " resets the device, which frees the memory and plans of every "
                "other user of the primary context"
      : IsRefused
          ? " destroys " + Q.named("context", Call) +
                ", a primary context that others share; the call fails and "
                "the reference is never released"
          : " destroys " + Q.named("context", Call) +
                ", and with it everything that other code has allocated there";
  DiagnosticBuilder &D = Q.warn(Check::DestroyInDestructor, Call, Who + What);

  for (TermId Handle : From.Handles) {
    const Term &Made = Q.Terms[Handle];
    if (Made.Is == Term::Created) {
      D.note(Q.written(Made.Origin), "the context is created here");
      Q.DiesWithObject[Q.Chains.site(Made.Origin)] = Effect.Call;
      Q.offerRetain(D, Made.Origin);
      break;
    }
    if (Made.Origin && From.Handles.size() == 1)
      D.note(Q.written(Made.Origin), Made.Is == Term::Retained
                                         ? "the context is retained here"
                                         : "the context is only borrowed here");
  }
  if (IsReset)
    D.fixWith(FixPlan::RemoveCall, Call);
  else if (!From.Unknown && !From.Handles.empty() &&
           all_of(From.Handles, [&](TermId Handle) {
             return Q.Terms[Handle].Is == Term::Borrowed &&
                    !Q.Terms[Q.Terms.context(Handle)].Origin;
           }))
    D.fixWith(FixPlan::RemoveCall, Call);
  else if (!From.Unknown && IsRefused &&
           Q.Terms[From.Handles.front()].Is == Term::Retained)
    D.fixWith(FixPlan::DestroyToRelease, Call,
              Q.written(Q.Terms[From.Handles.front()].Origin));
  return D.noteCallers(Effect.Call, Call);
}

void Teardown::check(const CallerEffect &Effect) {
  Sources From;
  if (ir::Symbol Holder = Q.Terms.holderOfValue(Effect.Subject))
    From = Q.sourcesOf(Holder);
  else if (Q.Terms[Effect.Subject].Is == Term::Borrowed ||
           Q.Terms[Effect.Subject].Is == Term::Created)
    From.Handles.push_back(Effect.Subject);
  const auto *Type = Q.E.Program.findRecord(Record);
  auto NoteField = [&](DiagnosticBuilder &D, const ir::Field &Field) {
    D.Result.Shown.Notes.push_back(
        {Site{Type->In}.placeOf((*Type)->Loc),
         "'" + (*Type)->Name + "' holds '" + Field.Name +
             "', so it is a user of the context and not its owner"});
  };

  // An ownership flag that a caller sets says that the context is handed over.
  bool IsCreatedHere = any_of(From.Handles, [&](TermId Handle) {
    return Q.Terms[Handle].Is == Term::Created &&
           is_contained(Q.members(Record),
                        Q.Chains[Q.written(Q.Terms[Handle].Origin)].In);
  });
  bool IsBehindFlag = all_of(Does.Outcomes, [&](const State &Other) {
    return !is_contained(Other.Owned.CallerEffects, Effect) ||
           any_of(Other.Known.List, [&](const Fact &Test) {
             ir::Symbol Flag = Q.Terms.holderOfValue(Test.Subject);
             return Flag && Q.hasField(Record, [&](const ir::Field &Field) {
               return Field.Id == Flag && !Field.IsContext &&
                      Field.Holds == Resource::None && !Field.Record;
             });
           });
  });

  if (const ir::Field *Plan = findField(isLibraryObject))
    return NoteField(warn(Effect, From), *Plan);
  if (Does.frees(Resource::Plan) || Does.frees(Resource::LibraryHandle))
    return (void)warn(Effect, From);
  if (ChainId Work = findRuntimeWork(Effect, From))
    return (void)warn(Effect, From)
        .note(Q.written(Work), "the type's own call to " + Q.callName(Work) +
                                   " runs in that context");
  bool IsShared = Effect.Is == CallerEffect::Reset ||
                  (From.Given && (!IsCreatedHere || From.GivenFromOutside) &&
                   !IsBehindFlag);
  if (!IsShared)
    return;
  if (const ir::Field *Held =
          findField([](Resource Kind) { return Kind != Resource::None; }))
    return NoteField(warn(Effect, From), *Held);
  if (Does.FreedKinds)
    warn(Effect, From);
}

void Teardown::check() {
  if (!isTeardown())
    return;
  DenseSet<ChainId> Checked;
  for (const State &Outcome : Does.Outcomes)
    for (const CallerEffect &Effect : Outcome.Owned.CallerEffects)
      if ((Effect.Is == CallerEffect::Reset ||
           Q.Chains.does(Effect.Call, api::Effect::Destroy)) &&
          Checked.insert(Effect.Call).second)
        check(Effect);
}

void Teardown::checkStoredDeleter(const Issue &End) {
  if (!Does.hasEffect(CallerEffect::Destroy) && !Does.Callbacks.empty())
    check({CallerEffect::Destroy, End.Subject, End.At});
}

void checkTeardown(CheckContext &Q) {
  DenseSet<ir::FunctionId> Deleters;
  for (const ir::Unit *U : Q.E.Program.units())
    for (ir::Symbol Deleter : U->Deleters)
      if (ir::FunctionId F = Q.E.Program.findFunction(U, Deleter);
          F != ir::NoFunction)
        Deleters.insert(F);
  for (ir::FunctionId F : Q.E.Graph.order())
    if (Q.E.Graph.reachesCuda(F))
      Teardown(Q, F, Deleters.contains(F)).check();
  for (const Issue &End : Q.seen(Issue::End)) {
    const Scenario *Life = Q.E.scenario(End.In);
    if (Life && Life->Is == Scenario::Lifetime &&
        Q.Chains.does(End.At, api::Effect::Destroy) &&
        Q.Terms[End.Subject].Is == Term::Created &&
        Q.Chains[Q.Chains[End.At].Inner].In == Life->Destructor)
      Teardown(Q, Life->Destructor, /*IsDeleter=*/false)
          .checkStoredDeleter(End);
  }
}

} // namespace cudactx::rules

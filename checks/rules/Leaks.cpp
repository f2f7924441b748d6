// References and contexts that are never given back.

#include "rules/Leaks.h"
#include "rules/FreeFunctions.h"
#include "rules/PythonExits.h"

using namespace llvm;

namespace cudactx::rules {

using Role = ir::Function::Role;

namespace {
class LeakChecker {
public:
  LeakChecker(CheckContext &C, bool IsCreated)
      : C(C), Terms(C.Terms), IsCreated(IsCreated),
        Undone(IsCreated ? "destroyed" : "released") {}

  void check(const Issue<LostRef> &Lost);
  void check(const Issue<LeftHeld> &Left);
  /// Whether Python gives it back by itself.
  template <typename Kind> bool isCollected(const Issue<Kind> &Found) {
    return C.Chains.isOfPyCuda(Found.Start) ||
           C.dismiss(Found.Start, isUndoneLater(C, Found.In, Found.Start,
                                                [&](const Summary &S) {
                                                  return canUndo(S);
                                                }));
  }

private:
  bool canUndo(const Summary &S) const {
    return IsCreated ? S.hasEffect(CallerEffect::Destroy) ||
                           S.hasEffect(CallerEffect::Detach)
                     : S.hasEffect(CallerEffect::Release);
  }
  bool hasTwin(ir::FunctionId F) const {
    return C.Related.hasTwin(F, [&](const Summary &S) { return canUndo(S); });
  }
  bool isKeptInGlobal(const Leak &Found) const {
    return C.E.Results.KeptInGlobal.contains(C.Chains.site(Found.Start));
  }
  std::string subject(ChainId Start) const;
  StringRef eachCall() const {
    return IsCreated ? "created again by each call, and none of those contexts "
                       "is destroyed"
                     : "retained again by each call, and those references are "
                       "not all released";
  }
  void warnRepeated(const Leak &Found, const Witness &Path, Aspect Premises);
  DiagnosticBuilder &warn(const Leak &Found, const Witness &Path,
                          const Twine &What);
  bool isOwnedByResult(const Leak &Found, const Witness &Path) const;
  Exemption exemptSecondCall(const Scenario &Plan) const;
  Exemption exempt(const Issue<LostRef> &Lost) const;
  Exemption exemptObject(const Issue<LeftHeld> &Left,
                         const Scenario &Plan) const;
  Exemption exemptDropped(const Issue<LeftHeld> &Left) const;
  void checkObject(const Issue<LeftHeld> &Left, const Scenario &Plan);
  bool isOnlyUpToObject(const Scenario &Plan) const;
  void checkCompanion(const Issue<LeftHeld> &Left);
  void checkStored(const Issue<LeftHeld> &Left);

  CheckContext &C;
  const TermTable &Terms;
  const bool IsCreated;
  const std::string Undone;
};
} // namespace

std::string LeakChecker::subject(ChainId Start) const {
  return IsCreated ? C.named("context", Start) + " created here is "
                   : C.named("primary context", Start) + " retained here is ";
}

DiagnosticBuilder &LeakChecker::warn(const Leak &Found, const Witness &Path,
                                     const Twine &What) {
  ChainId Call = C.outermost(Found.Start), Written = C.written(Call);
  DiagnosticBuilder &D =
      C.warn(Path, Call, subject(Found.Start) + What).yieldsToCallee();
  if (IsCreated)
    D.passesOn(Imbalance::ExtraPush);
  if (Call != Written)
    D.note(Written, C.callName(Call) + " is called here");
  // The callee's exit that skips the pop is the one that skips the destroy.
  if (IsCreated && Path.Trace.Failure && C.Chains[Written].In != Path.In)
    D.yieldsTo(Check::PushPop, Written);
  return D;
}

void LeakChecker::warnRepeated(const Leak &Found, const Witness &Path,
                               Aspect Premises) {
  warn(Found, Path, eachCall())
      .assuming(Premises)
      .causedBy(C.Chains.site(Found.Start))
      .noteFailure()
      .orInHelper(subject(Found.Start) + eachCall());
}

/// A reference needs no handle, so a result that can release may have it.
bool LeakChecker::isOwnedByResult(const Leak &Found,
                                  const Witness &Path) const {
  return !IsCreated && !Path.Trace.Thrown && !Path.Trace.Failure &&
         !Found.Undo &&
         C.Related.anyOf(C.Related.members(C.E.Program[Path.In]->ResultRecord),
                         [&](const Summary &S) { return canUndo(S); });
}

/// A method acquires again while the object still holds the earlier one.
Exemption LeakChecker::exemptSecondCall(const Scenario &Plan) const {
  // It tries to allow for a second call, so it expects one.
  bool ExpectsSecondCall = canUndo(C.E.summary(Plan.Middle));
  if (!ExpectsSecondCall &&
      matchesName(Heuristic::SetUpName, C.E.Program[Plan.Middle]->Name))
    return Heuristic::SetUpName;
  if ((!IsCreated || !ExpectsSecondCall) &&
      any_of(C.Related.members(Plan.Record), [&](ir::FunctionId F) {
        return F != Plan.Middle && C.Entries.isRoot(F) &&
               C.E.Program[F]->Is == Role::Method && canUndo(C.E.summary(F));
      }))
    return Heuristic::WrapperPair;
  return {};
}

Exemption LeakChecker::exempt(const Issue<LostRef> &Lost) const {
  const Scenario *Plan = C.E.scenario(Lost.In);
  bool IsReplaced = Lost.IsRepeated || Lost.Overwrite;
  if (Plan && IsReplaced &&
      (Plan->Is == Scenario::Repeat || Plan->Is == Scenario::Method))
    if (Exemption Why = exemptSecondCall(*Plan))
      return Why;
  if (Exemption Why = isBeyondRepair(C, Lost))
    return Why;
  if (Lost.IsLatent && C.isPairedByCaller(Lost.Start))
    return "the result tells the caller whether it is held, and a caller gives "
           "it back";
  if (Lost.IsLatent && hasTwin(Lost.In))
    return Heuristic::WrapperPair;
  if (!Lost.IsRepeated && isOwnedByResult(Lost, Lost))
    return Heuristic::OwnedByResult;
  return {};
}

void LeakChecker::check(const Issue<LostRef> &Lost) {
  const Scenario *Plan = C.E.scenario(Lost.In);
  bool IsOverwritten = IsCreated && Lost.Overwrite;
  if ((Plan && Plan->Is == Scenario::Repeat && !Lost.IsRepeated &&
       !IsOverwritten) ||
      C.dismiss(Lost.Start, exempt(Lost)))
    return;
  Aspect Premises = Plan || Lost.IsLatent ? Aspect::Callers : Aspect::None;
  if (Lost.IsRepeated)
    return warnRepeated(Lost, Lost, Premises);
  if (IsOverwritten) {
    ChainId Store = C.Chains[Lost.Overwrite].Leaf;
    DiagnosticBuilder &D =
        warn(Lost, Lost, "never destroyed, as its last handle is overwritten")
            .assuming(Premises)
            .noteFailure()
            .noteCallers(Lost.Overwrite, Store)
            .note(Store, "the handle is overwritten here");
    // A method that also loses its own context is the one at fault.
    if (Plan && Plan->Is == Scenario::Method)
      for (const Issue<LostRef> &Own : C.issues<LostRef>())
        if (const Scenario *Twice = C.E.scenario(Own.In);
            Twice && Twice->Middle == Plan->Middle && Own.Overwrite &&
            C.firstCallee(Own.Start) == Plan->Middle &&
            C.firstCallee(Lost.Start) != Plan->Middle)
          D.yieldsTo(Check::ContextLeak, C.outermost(Own.Start));
    return;
  }
  DiagnosticBuilder &D =
      warn(Lost, Lost, "not " + Undone + " " + C.whenLeaving(Lost))
          .assuming(Premises)
          .notePath();
  if (Lost.Trace.Thrown && C.E.Program[Lost.In]->isConstructor())
    D.noteExit("before the object is complete, so no destructor runs");
  else
    D.noteExit(IsCreated ? "with the handle lost" : "without the release");
  D.note(C.outermost(Lost.Undo), "on other paths it is " + Undone + " here")
      .fixByUndoing(FixRequest::UndoAtExits, ObligationKind::Ref, Lost.Start);
  if (Lost.IsLatent)
    D.toConfirmOfCallers(D.At, "gives it back after this exit");
}

Exemption LeakChecker::exemptObject(const Issue<LeftHeld> &Left,
                                    const Scenario &Plan) const {
  if (Left.HandleIsKept)
    return "the handle outlives the object";
  bool HasDestructor = Plan.Destructor != ir::NoFunction;
  bool DestructorUndoes =
      HasDestructor && canUndo(C.E.summary(Plan.Destructor));
  bool MethodUndoes =
      any_of(C.Related.members(Plan.Record), [&](ir::FunctionId F) {
        Role Is = C.E.Program[F]->Is;
        return F != Plan.Destructor &&
               (Is == Role::Method || Is == Role::Free) &&
               (!DestructorUndoes || C.Entries.isRoot(F)) &&
               canUndo(C.E.summary(F));
      });
  if (MethodUndoes && (!DestructorUndoes || Plan.Is == Scenario::Method))
    return Heuristic::WrapperPair;
  if (DestructorUndoes)
    return {};

  if (!C.Contexts.hasNoEnd(Left.Start))
    return "code outside the type gives it back";
  if (!C.Related.seesAllMembers(Plan.Record))
    return "some member functions of the type have no body in sight";
  // A destructor that cleans up other CUDA state shows that the object ends.
  bool CleansUp = HasDestructor && C.E.Graph.reachesCuda(Plan.Destructor);
  if (C.Related.hasGlobalObject(Plan.Record) || isKeptInGlobal(Left) ||
      (Left.RunsOnce && Plan.Is == Scenario::Lifetime) ||
      (!CleansUp && C.Entries.runsOncePerProcess(Plan.Constructor)))
    return "it is acquired once, for the life of the process";
  if (!HasDestructor &&
      C.Related.findField(Plan.Record, [](const ir::Field &Field) {
        return Field.IsContext && Field.IsPublic;
      }))
    return "the type has no destructor, and its users can reach the handle";
  return {};
}

/// If no Python in sight releases, and the object's end cleans up, it does not
/// matter who calls it or who else holds it.
bool LeakChecker::isOnlyUpToObject(const Scenario &Plan) const {
  return !IsCreated && C.isPython(Plan.Constructor) &&
         Plan.Destructor != ir::NoFunction &&
         C.E.Graph.reachesCuda(Plan.Destructor) &&
         none_of(C.E.Graph.order(), [&](ir::FunctionId F) {
           return makesCall(*C.E.Program[F], [](const api::Semantics &Api) {
             return Api.Does == api::Effect::Release;
           });
         });
}

void LeakChecker::checkObject(const Issue<LeftHeld> &Left,
                              const Scenario &Plan) {
  if (Plan.Is == Scenario::Repeat || Left.Trace.Failure ||
      C.dismiss(Left.Start, exemptObject(Left, Plan)))
    return;
  Witness Path = Left;
  bool IsAlone = isOnlyUpToObject(Plan);
  if (const Uncertainty *Why = Path.Unknown.find(Aspect::Subject);
      IsAlone && Why && Why->Why == Uncertainty::Reason(Cause::Escape))
    Path.Unknown.remove(Aspect::Subject);
  DiagnosticBuilder &D =
      warn(Left, Path, "not " + Undone + " " + C.whenLeaving(Left))
          .assuming(Aspect::FinalRelease |
                    (IsAlone ? Aspect::None : Aspect::Callers));
  if (Plan.Middle != ir::NoFunction)
    D.noteFunction(Plan.Middle,
                   "after a call of " + C.functionName(Plan.Middle));
  if (Plan.Destructor != ir::NoFunction)
    D.noteFunction(Plan.Destructor,
                   C.functionName(Plan.Destructor) + " leaves it behind")
        .fixInTeardown(ObligationKind::Ref, Left.Start, Plan.Destructor);
}

/// A reference that was taken for a resource should go when that is freed, if
/// the library has a function that does both.
void LeakChecker::checkCompanion(const Issue<LeftHeld> &Left) {
  api::Resource Kind = Terms[Left.FreedCompanion].resourceKind();
  if (C.Entries.isRoot(Left.In) &&
      C.Related.anyOf(
          C.Related.siblings(C.Chains[Left.Start].In),
          [&](const Summary &S) { return S.frees(Kind) && canUndo(S); }))
    warn(Left, Left,
         "not released when " + C.resourceName(Left.FreedCompanion) +
             ", which it is retained for, is freed")
        .assuming(Aspect::Callers)
        .noteFailure()
        .noteExit("with that freed and the reference still held");
}

/// A set-up stores the handle, and its free function forgets it.
void LeakChecker::checkStored(const Issue<LeftHeld> &Left) {
  std::variant<FreeFunction, Exemption> Found = findForgetfulFree(C, Left);
  const auto *Free = std::get_if<FreeFunction>(&Found);
  if (!Free) {
    C.dismiss(Left.Start, std::get<Exemption>(Found));
    return;
  }
  // The search has allowed for where the handle may have escaped to.
  Witness Path = Left;
  if (const Uncertainty *Why = Path.Unknown.find(Aspect::Subject);
      Why && Why->Why == Uncertainty::Reason(Cause::Escape))
    Path.Unknown.remove(Aspect::Subject | Aspect::FinalRelease);
  std::string Name = C.functionName(Free->Function);
  warn(Left, Path, "not " + Undone + " by " + Name)
      .assuming(Aspect::FinalRelease | Aspect::Callers)
      .noteFunction(Free->Function,
                    Name + " frees " +
                        (Free->FreesObject ? "the object that holds it"
                                           : "what was made in it") +
                        ", and leaves it behind")
      .fixInTeardown(ObligationKind::Ref, Left.Start, Free->Function);
}

/// No exit gives it back, and the handle is gone.
Exemption LeakChecker::exemptDropped(const Issue<LeftHeld> &Left) const {
  if (C.Entries.runsOncePerProcess(Left.In))
    return "it is acquired once, for the life of the process";
  bool IsCurrent = Left.IsCurrent && !C.Entries.mayBeThreadEntry(Left.In);
  if (IsCurrent && C.isReliedOn(Left.Start))
    return "a caller goes on to work in the context";
  if (IsCurrent &&
      (!Left.Worked || Left.ResourcesAreKept || Left.Trace.Failure))
    return Heuristic::SetsUpContext;
  // Nothing can destroy a context that is neither current nor has a handle.
  if (IsCreated && !IsCurrent)
    return {};
  if (!Left.Worked)
    return "the function does nothing but acquire it, so it is a wrapper";
  if (Left.ResourcesAreKept)
    return "resources that were made in it outlive the call";
  if (hasTwin(Left.In))
    return Heuristic::WrapperPair;
  if (isOwnedByResult(Left, Left))
    return Heuristic::OwnedByResult;
  return {};
}

void LeakChecker::check(const Issue<LeftHeld> &Left) {
  if (const Scenario *Plan = C.E.scenario(Left.In))
    return checkObject(Left, *Plan);
  if (C.dismiss(Left.Start,
                Left.RunsOnce && !C.Entries.acquiresAgain(Left.In)
                    ? "a flag or a cache keeps it from being acquired again"
                    : nullptr))
    return;
  if (Left.FreedCompanion)
    return checkCompanion(Left);
  if (Left.IsRepeated)
    return warnRepeated(Left, Left, Aspect::FinalRelease);
  if (C.dismiss(Left.Start, C.isPairedByCaller(Left.Start)
                                ? "a caller gives it back"
                                : nullptr))
    return;
  if (Left.HandleIsKept)
    return checkStored(Left);
  if (C.dismiss(Left.Start, exemptDropped(Left)))
    return;
  DiagnosticBuilder &D =
      warn(Left, Left,
           IsCreated ? "never destroyed, and its handle is lost " +
                           C.whenLeaving(Left)
                     : "never released, so each call of " +
                           C.functionName(Left.In) + " leaks a reference")
          .assuming(Aspect::FinalRelease | Aspect::Callers)
          .noteFailure()
          .noteExit(IsCreated ? "with the handle lost" : "without a release");
  D.fixByUndoing(FixRequest::UndoAfterWork, ObligationKind::Ref, Left.Start)
      .toConfirmOfCallers(D.At, "relies on the context staying alive");
  if (!C.isPairedByCaller(C.written(Left.Start)))
    D.orInHelper(subject(Left.Start) + eachCall());
}

void checkLeaks(CheckContext &C, Term::Kind Kind) {
  assert((Kind == Term::Created || Kind == Term::Retained) && "no such leak");
  LeakChecker Checker(C, /*IsCreated=*/Kind == Term::Created);
  // Of two diagnostics at one call the first is kept, and these say more.
  for (bool IsOverwritten : {true, false})
    for (const Issue<LostRef> &Lost : C.issues<LostRef>())
      if (C.Terms[Lost.Handle].Is == Kind &&
          (Lost.Overwrite != NoChain) == IsOverwritten &&
          !Checker.isCollected(Lost))
        Checker.check(Lost);
  for (const Issue<LeftHeld> &Left : C.issues<LeftHeld>())
    if (C.Terms[Left.Handle].Is == Kind && !Checker.isCollected(Left))
      Checker.check(Left);
}

} // namespace cudactx::rules

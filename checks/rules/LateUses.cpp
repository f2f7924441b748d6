// Gathers the uses of something that has ended.

#include "rules/LateUses.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;

/// A scenario calls methods in any order, but a destructor does come last.
static bool isRealOrder(const CheckContext &C, const Issue<UseAfterEnd> &Late) {
  const Scenario *Plan = C.E.scenario(Late.In);
  if (!Plan)
    return true;
  bool EndsInOtherCall = C.Chains[Late.End].Op != C.Chains[Late.Use].Op;
  return Plan->Is != Scenario::Repeat &&
         C.firstCallee(Late.Use) == Plan->Destructor &&
         !(Plan->Is == Scenario::Method && EndsInOtherCall &&
           C.Terms[Late.Victim].Is == Term::Resource);
}

/// Whether no caller in sight can show that someone else holds the context.
static bool hasNoCaller(const CheckContext &C, ir::FunctionId F) {
  const Scenario *Plan = C.E.scenario(F);
  return C.Entries.isRoot(
      Plan && Plan->Constructor != ir::NoFunction ? Plan->Constructor : F);
}

IssueList<UseAfterEnd> findLateUses(const CheckContext &C) {
  IssueList<UseAfterEnd> Found = C.issues<UseAfterEnd>();
  for (ir::FunctionId F = 0; F < C.E.Program.size(); ++F)
    for (const Requirement &Use : C.E.summary(F).Requirements)
      if (Use.Is == Requirement::AfterRelease && hasNoCaller(C, F)) {
        Found.push_back({{Use.Call, Use.Cause, Use.Subject}, {F}});
        Found.back().Trace.addFailure(Use.Failure);
      }
  erase_if(Found, [&](const Issue<UseAfterEnd> &Late) {
    return !isRealOrder(C, Late);
  });
  return Found;
}

Aspect premisesOf(const CheckContext &C, const Issue<UseAfterEnd> &Late) {
  bool IsLastRelease = C.Chains.does(Late.End, Effect::Release);
  return IsLastRelease || C.E.scenario(Late.In) ? Aspect::Callers
                                                : Aspect::None;
}

std::string victimName(const CheckContext &C, const UseAfterEnd &Late) {
  const Term &Victim = C.Terms[Late.Victim];
  if (Victim.Is == Term::Resource)
    return C.resourceName(Late.Victim);
  if (Victim.Origin)
    return C.named("context", Victim.Origin);
  return C.Chains.does(Late.End, Effect::Destroy) ||
                 C.Chains.does(Late.End, Effect::Detach)
             ? C.named("context", Late.End)
             : "the primary context";
}

} // namespace cudactx::rules

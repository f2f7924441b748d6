// retain-release: releases of what was never retained.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using Role = ir::Function::Role;

static bool retains(const CheckContext &Q, const Summary &S) {
  return leavesRef(S, Term::Retained, Q.Terms);
}

static DiagnosticBuilder &warnRelease(CheckContext &Q, const Issue &Release,
                                      const Twine &Why) {
  ChainId Chain = Release.Other ? Release.Other : Release.At;
  ChainId Call = Q.wrapped(Chain);
  std::string Device = Q.deviceName(Chain);
  DiagnosticBuilder &D = Q.warn(
      Check::RetainRelease, Call,
      "the primary context" + (Device.empty() ? "" : " of device " + Device) +
          " is released here " + Why +
          (Release.has(Issue::RuntimeHolds)
               ? "; that takes the runtime's reference and frees its memory"
               : "; that fails, or takes another holder's reference"));
  D.YieldsToCallee = true;
  if (const Scenario *Plan = Q.E.scenario(Release.In)) {
    ir::FunctionId Before =
        Plan->Middle != ir::NoFunction ? Plan->Middle : Plan->Constructor;
    D.note(Before, Q.E.Program[Before]->Loc,
           Q.functionName(Before) +
               (Plan->Middle != ir::NoFunction
                    ? " leaves the object with no reference of its own"
                    : " can finish without a retain"));
  }
  if (Release.Cause)
    D.note(Q.written(Release.Cause),
           Release.Is == Issue::WrongDevice
               ? "the retain is here"
               : "on other paths it is retained here");
  return D.notePath(Release).noteCallers(Chain, Call);
}

static void checkObjectRelease(CheckContext &Q, const Issue &Release,
                               const Scenario &Plan) {
  if (Q.Chains[Q.Chains[Release.At].Inner].In != Plan.Destructor)
    return;
  SmallVector<ir::FunctionId> Members = Q.members(Plan.Record);
  if (Release.has(Issue::AfterOwn)) {
    // Methods that count references by hand are to be called in pairs.
    if (Plan.Is != Scenario::Method || none_of(Members, [&](ir::FunctionId F) {
          return Q.E.Program[F]->Is == Role::Method && Q.isRoot(F) &&
                 retains(Q, Q.E.summary(F));
        }))
      warnRelease(Q, Release, "more often than it is retained");
    return;
  }
  // A constructor that is given a context adopts a reference along with it,
  // unless it does not even learn the device.
  const ir::Function &Constructor = *Q.E.Program[Plan.Constructor];
  bool Adopts =
      any_of(drop_begin(Constructor.Parameters, Constructor.HasThis),
             [](const ir::Parameter &P) { return P.IsContext || P.Record; });
  bool LacksDevice =
      Q.Terms[Release.Subject].Is == Term::Initial &&
      Q.Terms[Q.Terms.root(Q.Terms[Release.Subject].Left)].Is == Term::Local;
  if (Plan.Is != Scenario::Lifetime || (Adopts && !LacksDevice) ||
      Release.has(Issue::Excused))
    return;
  bool TypeRetains =
      Q.anyOf(Members, [&](const Summary &S) { return retains(Q, S); });
  // A guard that only releases pairs with a retain by its user.
  bool GetsContextElsewhere =
      Q.hasField(Plan.Record, [&](const ir::Field &Field) {
        return Field.IsContext &&
               any_of(Q.sourcesOf(Field.Id).Handles, [&](TermId Handle) {
                 return Q.Terms[Handle].Is == Term::Borrowed;
               });
      });
  if (TypeRetains || GetsContextElsewhere)
    warnRelease(Q, Release, "though the object may never have retained it");
}

static void checkOuterRelease(CheckContext &Q, const Issue &Release) {
  if (const Scenario *Plan = Q.E.scenario(Release.In))
    return checkObjectRelease(Q, Release, *Plan);
  if (Q.isPairedByCaller(Release.At) ||
      Q.E.Program[Release.In]->Is == Role::Destructor ||
      Q.hasTwin(Release.In, [&](const Summary &S) { return retains(Q, S); }))
    return;
  if (Release.has(Issue::AfterOwn))
    warnRelease(Q, Release, "more often than it is retained");
  // Teardown is given its device by a holder; a routine that sets up its own
  // work should have retained too.
  else if (Q.isRoot(Release.In) && !Release.has(Issue::Excused) &&
           Q.E.summary(Release.In).IsProductive &&
           !retains(Q, Q.E.summary(Release.In)) &&
           !Q.Terms.holderOfValue(Release.Subject))
    warnRelease(Q, Release, "without a retain");
}

void checkReleases(CheckContext &Q) {
  for (const Issue &Release : Q.seen(Issue::WrongDevice))
    warnRelease(Q, Release,
                "but device " + Twine(Q.Terms[Release.Second].Number) +
                    " was retained");
  for (const Issue &Release : Q.seen(Issue::UnmatchedRelease))
    if (const Scenario *Plan = Q.E.scenario(Release.In);
        !Plan || Plan->Is != Scenario::Repeat)
      warnRelease(Q, Release,
                  Release.has(Issue::AfterOwn)
                      ? "more often than it is retained"
                  : Release.Cause ? "on a path that has not retained it"
                                  : "without a retain");
  for (const Issue &Release : Q.seen(Issue::OuterRelease))
    checkOuterRelease(Q, Release);
}

} // namespace cudactx::rules

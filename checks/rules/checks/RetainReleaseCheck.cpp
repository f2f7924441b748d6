// retain-release: a retain with no release, or a release with no retain.

#include "rules/Leaks.h"

using namespace llvm;

namespace cudactx::rules {

using Role = ir::Function::Role;

static bool retains(const CheckContext &C, const Summary &S) {
  return leavesRef(S, Term::Retained, C.Terms);
}

static DiagnosticBuilder &warnRelease(CheckContext &C, const Witness &Path,
                                      ChainId Release, bool RuntimeHolds,
                                      const Twine &Why, bool IsSecond = false) {
  std::string Device = C.deviceName(Release);
  DiagnosticBuilder &D = C.warn(
      Path, C.wrapped(Release),
      "the primary context" + (Device.empty() ? "" : " of device " + Device) +
          " is released here " + Why +
          (RuntimeHolds
               ? "; that takes the runtime's reference and frees its memory"
               : "; that fails, or takes another holder's reference"));
  if (const Scenario *Plan = C.E.scenario(Path.In)) {
    if (Plan->Middle != ir::NoFunction)
      D.noteFunction(Plan->Middle,
                     C.functionName(Plan->Middle) +
                         " leaves the object with no reference of its own");
    else if (!IsSecond)
      D.noteFunction(Plan->Constructor, C.functionName(Plan->Constructor) +
                                            " can finish without a retain");
  }
  return D.yieldsToCallee();
}

static void checkWrongRelease(CheckContext &C,
                              const Issue<WrongRelease> &Wrong) {
  ChainId Call = C.wrapped(Wrong.Release);
  if (!Wrong.Retain) {
    C.warn(Wrong, Call,
           C.callName(Wrong.Release) +
               " is given a context where it takes a device, so it fails and "
               "the reference is never released")
        .yieldsToCallee()
        .noteCallers(Wrong.Release, Call);
    return;
  }
  const Term &Device = C.Terms[Wrong.RetainedDevice];
  warnRelease(C, Wrong, Wrong.Release, Wrong.RuntimeHolds,
              Device.Is == Term::Constant
                  ? "but device " + std::to_string(Device.Number) +
                        " was retained"
                  : "but another device was retained")
      .note(C.written(Wrong.Retain), "the retain is here")
      .notePath()
      .noteCallers(Wrong.Release, Call);
}

/// A destructor releases what the object's lifetime has not retained.
static Exemption exemptObject(const CheckContext &C,
                              const Issue<UnmatchedRelease> &Release,
                              const Scenario &Plan) {
  SmallVector<ir::FunctionId> Members = C.Related.members(Plan.Record);
  if (Release.AfterOwn) {
    // Methods that count references by hand are to be called in pairs.
    if (Plan.Is == Scenario::Method && any_of(Members, [&](ir::FunctionId F) {
          return C.E.Program[F]->Is == Role::Method && C.Entries.isRoot(F) &&
                 retains(C, C.E.summary(F));
        }))
      return Heuristic::WrapperPair;
    return {};
  }
  bool IsGivenContext =
      any_of(drop_begin(C.E.Program[Plan.Constructor]->Parameters,
                        C.E.Program[Plan.Constructor]->HasThis),
             [](const ir::Parameter &P) { return P.IsContext || P.Record; });
  // It cannot have adopted a reference if it has not even learnt the device.
  const Term &Device = C.Terms[Release.Device];
  bool LacksDevice = Device.Is == Term::Initial &&
                     C.Terms[C.Terms.root(Device.Left)].Is == Term::Local;
  if (IsGivenContext && !LacksDevice)
    return Heuristic::AdoptsReference;
  bool BorrowsContext =
      C.Related.findField(Plan.Record, [&](const ir::Field &Field) {
        return Field.IsContext &&
               any_of(C.Related.sourcesOf(Field.Id).Handles,
                      [&](TermId Handle) {
                        return C.Terms[Handle].Is == Term::Borrowed;
                      });
      });
  if (!BorrowsContext && !C.Related.anyOf(Members, [&](const Summary &S) {
        return retains(C, S);
      }))
    return "the type only releases, so its user is to retain";
  return {};
}

/// The release may be meant for a reference that a caller holds.
static Exemption exemptFunction(const CheckContext &C,
                                const Issue<UnmatchedRelease> &Release) {
  if (C.isPairedByCaller(Release.Call))
    return "a caller has retained what it releases";
  if (C.E.Program[Release.In]->Is == Role::Destructor)
    return "a destructor is judged together with its constructors";
  if (C.Related.hasTwin(Release.In,
                        [&](const Summary &S) { return retains(C, S); }))
    return Heuristic::WrapperPair;
  if (Release.AfterOwn)
    return {};
  // A routine that sets up its own work should have retained too.
  const Summary &Does = C.E.summary(Release.In);
  if (!C.Entries.isRoot(Release.In) || !Does.IsProductive || retains(C, Does) ||
      C.Terms.holderOfValue(Release.Device))
    return "the function is teardown, so its callers are to retain";
  return {};
}

/// Whether the set-up retains on some paths, and on others stores a context
/// that it holds no reference to.
static bool setsUpWithoutRetain(const CheckContext &C, const Scenario &Plan) {
  auto Tested = [&](const State &Outcome) {
    SmallVector<ir::Symbol> Flags;
    for (const Fact &Test : Outcome.Known.List)
      if (ir::Symbol Flag = C.Terms.holder(C.Terms.addressTested(Test.Subject));
          Flag && !C.E.Graph.isContextField(Flag))
        Flags.push_back(Flag);
    return Flags;
  };
  SmallVector<ir::Symbol> TeardownFlags;
  for (const State &Outcome : C.E.summary(Plan.Destructor).Outcomes)
    append_range(TeardownFlags, Tested(Outcome));

  bool StoresOther = false;
  for (const State &Outcome : C.E.summary(Plan.Constructor).Outcomes) {
    if (Outcome.LooksFailed || any_of(Outcome.Owned.Held, [&](const auto &H) {
          return C.Terms[H.Handle].Is == Term::Retained;
        }))
      continue;
    if (any_of(Outcome.Store.Cells, [&](Cell Stored) {
          return is_contained({Term::Borrowed, Term::Created},
                              C.Terms[Stored.Value].Is) &&
                 C.Terms.holder(Stored.Address);
        }))
      StoresOther = true;
    // The flag may say that an earlier call has retained.
    else if (any_of(Tested(Outcome), [&](ir::Symbol Flag) {
               return is_contained(TeardownFlags, Flag);
             }))
      return false;
  }
  return StoresOther && retains(C, C.E.summary(Plan.Constructor));
}

/// Other code may retain too, so only the set-up's own choice counts.
static void checkTeardown(CheckContext &C,
                          const Issue<UnmatchedRelease> &Release,
                          const Scenario &Plan) {
  if (Plan.Is != Scenario::Lifetime || !Release.Meant ||
      Release.Trace.Failure || C.firstCallee(Release.Call) != Plan.Destructor ||
      !setsUpWithoutRetain(C, Plan))
    return;
  warnRelease(C, Release, Release.Call, Release.RuntimeHolds,
              "though " + C.functionName(Plan.Constructor) +
                  " may not have retained it")
      .assuming(Aspect::Callers)
      .note(C.written(Release.Meant), "on other paths it is retained here");
}

/// With one retain in all the program, a teardown has only one reference to
/// give.
static void checkSecondRelease(CheckContext &C,
                               const Issue<UnmatchedRelease> &Release,
                               const Scenario &Plan) {
  const Summary &SetUp = C.E.summary(Plan.Constructor);
  bool SameDevice =
      any_of(C.issues<ContextEnd>(), [&](const Issue<ContextEnd> &End) {
        return End.In == Release.In &&
               C.Chains[End.Call].Op == C.Chains[Release.Call].Op &&
               C.Chains.site(End.Call) != C.Chains.site(Release.Call) &&
               C.Terms[C.Terms.context(End.Handle)].Left == Release.Device;
      });
  if (Plan.Is == Scenario::Lifetime && !Release.Trace.Failure && SameDevice &&
      !SetUp.CutLoop && C.firstCallee(Release.Call) == Plan.Destructor &&
      count_if(C.Contexts.All, std::mem_fn(&ContextLifetime::IsPrimary)) == 1)
    warnRelease(C, Release, Release.Call, Release.RuntimeHolds,
                "more often than it is retained", /*IsSecond=*/true)
        .assuming(Aspect::Callers | Aspect::References);
}

/// Whether the scenario destroys an object of another class that retains for
/// itself, and whose reference the constructor has not taken. What that object
/// holds is then unknown.
static bool destroysUnknownHolder(const CheckContext &C, ir::FunctionId In,
                                  const Scenario &Plan) {
  auto Writer = [&](ChainId Call) -> const ir::Function & {
    return *C.E.Program[C.Chains[C.written(Call)].In];
  };
  SmallVector<ir::Symbol> Known = {Plan.Record};
  if (Plan.Constructor != ir::NoFunction)
    for (const State &Outcome : C.E.summary(Plan.Constructor).Outcomes)
      for (const OwnedRef &Ref : Outcome.Owned.Held)
        Known.push_back(Writer(Ref.Call).Owner);
  auto IsOfUnknownHolder = [&](const auto &Release) {
    const ir::Function &Ends = Writer(Release.Call);
    return Release.In == In && Ends.Is == Role::Destructor &&
           !is_contained(Known, Ends.Owner) &&
           C.Related.anyOf(C.Related.members(Ends.Owner),
                           [&](const Summary &S) { return retains(C, S); });
  };
  return any_of(C.issues<ContextEnd>(), IsOfUnknownHolder) ||
         any_of(C.issues<UnmatchedRelease>(), IsOfUnknownHolder);
}

static void checkUnmatched(CheckContext &C,
                           const Issue<UnmatchedRelease> &Release) {
  const Scenario *Plan = C.E.scenario(Release.In);
  if (Plan && destroysUnknownHolder(C, Release.In, *Plan)) {
    C.dismiss(Release.Call, "the class destroys objects whose references are "
                            "not known");
    return;
  }
  if (Plan && Plan->isLoose())
    return Release.AfterOwn ? checkSecondRelease(C, Release, *Plan)
                            : checkTeardown(C, Release, *Plan);
  Aspect Premises =
      Release.AfterOwn || Release.Meant ? Aspect::None : Aspect::References;
  const char *Why =
      Release.Meant ? "on a path that has not retained it" : "without a retain";
  if (Plan && Plan->Is == Scenario::Repeat)
    return;
  if (!Release.Meant && !Release.HasNoCaller) {
    if (Plan && (C.firstCallee(Release.Call) != Plan->Destructor ||
                 (!Release.AfterOwn && Plan->Is != Scenario::Lifetime)))
      return;
    if (C.dismiss(Release.Call, Plan ? exemptObject(C, Release, *Plan)
                                     : exemptFunction(C, Release)))
      return;
    Premises |= Aspect::Callers;
    if (Plan)
      Why = "though the object may never have retained it";
  }
  ChainId Chain = Release.ConsumingCall ? Release.ConsumingCall : Release.Call;
  DiagnosticBuilder &D =
      warnRelease(C, Release, Chain, Release.RuntimeHolds,
                  Release.AfterOwn ? "more often than it is retained" : Why);
  if (Release.AfterOwn)
    D.mayResultFrom(Imbalance::ExtraRelease);
  if (!Release.Meant || C.Chains[C.written(Chain)].In != Release.In)
    D.passesOn(Imbalance::ExtraRelease);
  if (Release.Meant)
    D.note(C.written(Release.Meant), "on other paths it is retained here");
  D.assuming(Premises).notePath().noteCallers(Chain, C.wrapped(Chain));
  if (Release.Meant && !Release.ConsumingCall)
    D.fixWith(FixRequest::UndoOnlyIfDone,
              Plan ? C.written(Release.Call) : Release.Call,
              Plan ? C.written(Release.Meant) : Release.Meant);
  else if (!Plan &&
           C.E.Program[C.Chains[D.At].In]->Is != ir::Function::Role::Destructor)
    D.fixWith(FixRequest::RemoveCall, D.At)
        .toConfirm(D.At,
                   "this release is one too many, and no retain is missing");
}

void checkRetainRelease(CheckContext &C) {
  checkLeaks(C, Term::Retained);
  for (const Issue<WrongRelease> &Wrong : C.issues<WrongRelease>())
    checkWrongRelease(C, Wrong);
  // Of two diagnostics at one call the first is kept, and these say more.
  for (bool IsMeant : {true, false})
    for (const Issue<UnmatchedRelease> &Release : C.issues<UnmatchedRelease>())
      if ((Release.Meant || Release.HasNoCaller) == IsMeant)
        checkUnmatched(C, Release);
}

} // namespace cudactx::rules

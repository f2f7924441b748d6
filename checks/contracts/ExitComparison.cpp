// Compares the exits of a function with one another.

#include "contracts/ExitComparison.h"

using namespace llvm;

namespace cudactx::contracts {

using ResultKind = ir::Function::ResultKind;

ExitComparison::ExitComparison(FunctionAnalysis &R, States Paths)
    : R(R), Terms(R.Terms), IsScenario(R.E.scenario(R.Id)) {
  for (State &S : Paths) {
    if (S.Leaves == Exit::EndProcess) {
      Fatal.push_back(std::move(S));
      continue;
    }
    if (IsScenario && S.Leaves == Exit::Throw)
      continue;
    const Uncertainty *Unsure = R.cleanupFailure(S.Trace);
    doubt(Unsure, S.Past.Unknown.find(Aspect::Subject));
    S.Owned.doubtAll(Unsure);
    for (CallerEffect &Effect : S.Owned.CallerEffects)
      doubt(Effect.Unsure,
            Effect.Is == CallerEffect::Pop || Effect.Is == CallerEffect::Release
                ? Unsure
                : nullptr);
    ExitState &End = Exits.emplace_back(ExitState{std::move(S)});
    End.Result = R.Result.resultOf(End.S, Terms);
  }
  Range FailureResults = findFailureResults();
  for (ExitState &End : Exits) {
    classify(End, FailureResults);
    findKept(End);
  }
}

/// The results that mean failure. The exits that a failed call leads to show
/// the function's convention; without one, its type suggests it.
Range ExitComparison::findFailureResults() const {
  ResultKind Kind = R.Body.Result;
  if (Kind == ResultKind::Void || Kind == ResultKind::Object)
    return Range::none();
  if (Kind == ResultKind::Enumeration || R.IsMain)
    return Range::nonZero();
  Range Usual = Kind == ResultKind::Integer ? Range::between(INT64_MIN, -1)
                                            : Range::exactly(0);

  auto Clean = make_filter_range(Exits, [](const ExitState &End) {
    return !End.throws() && !End.S.Trace.Failure;
  });
  std::optional<Range> AfterFailure;
  for (const ExitState &End : Exits) {
    // A failure that is only logged goes on to an ordinary return.
    if (End.throws() || !End.S.Trace.Failure || End.S.Trace.Recovered ||
        any_of(Clean, [&](const ExitState &Other) {
          return Other.S.Trace.Return == End.S.Trace.Return &&
                 Other.Result.overlaps(End.Result);
        }))
      continue;
    AfterFailure = AfterFailure.value_or(End.Result).hull(End.Result);
  }
  if (!AfterFailure || Usual.covers(*AfterFailure))
    return Usual;
  for (bool IsNonZero : {false, true})
    if (Range::truth(IsNonZero).covers(*AfterFailure) &&
        any_of(Clean, [&](const ExitState &End) {
          return Range::truth(!IsNonZero).covers(End.Result);
        }))
      return Range::truth(IsNonZero);
  return Usual;
}

void ExitComparison::classify(ExitState &End, Range FailureResults) {
  bool ReturnsFailure = End.throws() || FailureResults.covers(End.Result);
  bool ReturnsSuccess =
      R.Body.Result == ResultKind::Enumeration && End.Result.isZero();
  const PathTrace &Trace = End.S.Trace;
  End.Fails =
      ReturnsFailure || (Trace.Failure && !Trace.Recovered && !ReturnsSuccess);
  // A predicate's "no" is an answer too.
  if (!ReturnsFailure || (!End.throws() && R.Body.Result == ResultKind::Bool))
    R.noteRecovery(End.S);
}

bool ExitComparison::abandonsObject(const ExitState &End) const {
  if (!End.throws() || !R.Body.isConstructor())
    return false;
  // Python calls `__del__` all the same.
  const auto *Class = R.E.Program.findRecord(R.Body.Owner);
  return !Class || !Class->In->IsPython || !(*Class)->Destructor;
}

bool ExitComparison::someExitSucceeds() const {
  return any_of(Exits, [](const ExitState &End) { return !End.Fails; });
}

/// A reference needs no handle: whoever has the device can release it.
bool ExitComparison::isHandedOnAsDevice(const ExitState &End,
                                        const OwnedRef &H) const {
  TermId Device = Terms[Terms.context(H.Handle)].Left;
  return !End.Fails && !IsScenario && Terms[H.Handle].Is == Term::Retained &&
         Terms[Device].Is != Term::Constant && R.E.Tracer.reaches(Device) &&
         any_of(End.S.Store.Cells, [&](Cell C) { return C.Value == Device; });
}

/// Whether a test on the path has shown that the value is the handle's context.
static bool isKnownEqual(const State &S, TermId Value, TermId Handle,
                         const TermTable &Terms) {
  TermId Context = Terms.context(Handle);
  return any_of(S.Known.List, [&](const Fact &F) {
    const Term &Test = Terms[F.Subject];
    return Test.is(ir::Operator::Equal) && F.Values.NonZero &&
           std::minmax(Test.Left, Test.Right) == std::minmax(Value, Context);
  });
}

void ExitComparison::findKept(ExitState &End) {
  if (End.S.Owned.Held.empty())
    return;
  // What was being built when an exception came is never destroyed.
  TermId Unfinished = UnknownTerm;
  if (abandonsObject(End))
    Unfinished = Terms.numbered(Term::Parameter, 0);
  else if (End.throws() && R.Body.Result == ResultKind::Object)
    Unfinished = Terms.numbered(Term::Parameter, R.Body.Parameters.size() - 1);

  Reachability &Tracer = R.E.Tracer;
  Tracer.trace(End.S.Store,
               [&](TermId Object) { return Terms[Object].Is == Term::Global; });
  for (const OwnedRef &H : End.S.Owned.Held)
    if (Tracer.reaches(H.Handle)) {
      R.Found.KeptInGlobal.insert(R.Chains.site(H.Call));
      R.Found.KeptInGlobalBy.insert({R.Id, R.Chains.site(H.Call)});
    }

  Tracer.trace(End.S.Store, [&](TermId Object) {
    Term::Kind Is = Terms[Object].Is;
    return Object != Unfinished && (R.IsMain || Object == R.Result.ResultCell ||
                                    (Is != Term::Local && Is != Term::Heap));
  });
  for (Cell C : End.S.Store.Cells)
    End.KeepsResources |= Terms[C.Value].Is == Term::Resource &&
                          Tracer.reaches(C.Value) &&
                          !is_contained(End.S.Freed, C.Value);
  for (const OwnedRef &H : End.S.Owned.Held)
    End.Kept.push_back(
        isHandedOnAsDevice(End, H) || any_of(End.S.Store.Cells, [&](Cell C) {
          // References are alike, so a release may have been matched with this
          // one.
          bool IsSpare = Terms[C.Value].isHandle() && !End.S.findRef(C.Value);
          bool IsHandle =
              C.Value == H.Handle || C.Value == H.Companion ||
              (IsSpare && Terms.context(C.Value) == Terms.context(H.Handle)) ||
              (Terms.isInput(C.Value) &&
               isKnownEqual(End.S, C.Value, H.Handle, Terms));
          return IsHandle && Tracer.reaches(C.Value) &&
                 Terms.root(C.Address) != Unfinished;
        }));
}

bool ExitComparison::runsOnce(const State &S) const {
  return any_of(S.Known.List, [&](const Fact &F) {
    if (Terms[F.Subject].Is == Term::EntryStack)
      return F.Values.isZero() && S.current(Terms) != F.Subject;
    if (Terms[F.Subject].Is != Term::Initial)
      return false;
    TermId Now = S.Store.find(Terms[F.Subject].Left);
    return Now && !S.rangeOf(Now, Terms).overlaps(F.Values);
  });
}

Disagreement ExitComparison::isUndoneElsewhere(const ExitState &End,
                                               ObligationKind Kind,
                                               const Obligation &Owed) const {
  unsigned Index = R.pairing(Kind, Owed.Call).Index;
  Disagreement Worst = Disagreement::None;
  for (const ExitState &Other : Exits) {
    // An exit that fails may back out of what success leaves to the caller.
    if (!Other.S.hasUndone(Index) || (Other.Fails && !End.Fails))
      continue;
    bool CallerCanTell = !End.Fails && !Other.Result.overlaps(End.Result);
    Worst = std::max(Worst, CallerCanTell ? Disagreement::Latent
                                          : Disagreement::Certain);
  }
  return Worst;
}

/// Tests each exit's references that come from the same call as \p H.
bool ExitComparison::anyExitHolds(
    const OwnedRef &H,
    function_ref<bool(const ExitState &, const OwnedRef &, bool Kept)> Test)
    const {
  for (const ExitState &End : Exits)
    for (auto [Theirs, Kept] : zip(End.S.Owned.Held, End.Kept))
      if (R.Chains[Theirs.Call].Op == R.Chains[H.Call].Op &&
          Test(End, Theirs, Kept))
        return true;
  return false;
}

bool ExitComparison::isLeftCurrent(const State &S, const OwnedRef &H) const {
  TermId Context = Terms.context(H.Handle);
  return S.Owned.Base == Context ||
         any_of(S.Owned.Stack, [&](const StackEntry &Entry) {
           return Terms.context(Entry.Handle) == Context;
         });
}

static bool mayShareInputs(const State &A, const State &B,
                           const TermTable &Terms) {
  return all_of(A.Known.List, [&](const Fact &F) {
    return !Terms.isInput(F.Subject) ||
           B.rangeOf(F.Subject, Terms).overlaps(F.Values);
  });
}

bool ExitComparison::isLeftCurrentByChoice(const ExitState &End,
                                           const StackEntry &Entry) const {
  return any_of(Exits, [&](const ExitState &Success) {
    return !Success.Fails && !Success.S.Trace.Jump &&
           is_contained(Success.S.Owned.Stack, Entry) &&
           mayShareInputs(End.S, Success.S, Terms) &&
           any_of(Exits, [&](const ExitState &Other) {
             return &Other != &Success &&
                    Other.S.Trace.Return == Success.S.Trace.Return &&
                    (&Success == &End ||
                     (!Other.Fails &&
                      !is_contained(Other.S.Owned.Stack, Entry)));
           });
  });
}

/// Whether another failure gives it back, and leaves no sign of that.
/// The callers then cannot be meant to clean up after a failure.
bool ExitComparison::isBackedOutOfAlike(const ExitState &End,
                                        const OwnedRef &H) const {
  unsigned Index = R.pairing(ObligationKind::Ref, H.Call).Index;
  return End.S.Trace.Failure && any_of(Exits, [&](const ExitState &Other) {
           return Other.Fails && Other.S.hasUndone(Index) &&
                  Other.Result == End.Result &&
                  all_of(End.S.Store.Cells, [&](Cell Stored) {
                    return (Stored.Value != H.Handle &&
                            Terms[Stored.Value].Is != Term::Constant) ||
                           Other.S.Store.find(Stored.Address) == Stored.Value;
                  });
         });
}

Disagreement ExitComparison::isLost(const ExitState &End, const OwnedRef &H,
                                    bool Kept) const {
  auto If = [](bool IsLost) {
    return IsLost ? Disagreement::Certain : Disagreement::None;
  };
  bool IsCreated = Terms[H.Handle].Is == Term::Created;
  const Pairing &Pair = R.pairing(ObligationKind::Ref, H.Call);
  bool IsUndoneOnSuccess = any_of(Exits, [&](const ExitState &Other) {
    return !Other.Fails && Other.S.hasUndone(Pair.Index);
  });
  if (H.Escaped && !(Pair.UndoneAfterEscape && IsUndoneOnSuccess))
    return Disagreement::None;
  if (IsCreated ? H.Overwritten && !Kept : H.Repeated && !R.IsMain)
    return If(!isLeftCurrent(End.S, H) || End.S.Owned.Held.size() > 1 ||
              IsScenario);
  if (R.IsMain || R.Body.Is == ir::Function::Role::StaticInitializer ||
      (H.Once && H.Call != R.Chains[H.Call].Written &&
       R.isKeptInGlobal(H.Call)))
    return Disagreement::None;
  // A stored retain leaks on failure if a successful exit releases it.
  if (Kept)
    return If(
        End.Fails && !IsScenario &&
        ((!IsCreated && IsUndoneOnSuccess) || isBackedOutOfAlike(End, H)));
  if (abandonsObject(End))
    return Disagreement::Certain;
  if (Disagreement Found = isUndoneElsewhere(End, ObligationKind::Ref, H);
      Found != Disagreement::None || H.Escaped)
    return Found;
  bool IsKeptElsewhere =
      anyExitHolds(H, [](auto &, const OwnedRef &Theirs, bool IsKept) {
        return IsKept || Theirs.Escaped;
      });
  bool IsHeldOnlyOnFailure =
      !IsScenario && !H.Suspect && someExitSucceeds() &&
      H.Call == R.Chains[H.Call].Written &&
      !anyExitHolds(
          H, [](const ExitState &Other, auto &, bool) { return !Other.Fails; });
  return If(IsKeptElsewhere || IsHeldOnlyOnFailure);
}

bool ExitComparison::isDisputed(const ExitState &End,
                                const CallerEffect &Effect) const {
  auto Count = [&](const ExitState &Of) {
    return count_if(Of.S.Owned.CallerEffects, [&](const CallerEffect &Theirs) {
      return Theirs.Is == Effect.Is;
    });
  };
  return any_of(Exits, [&](const ExitState &Other) {
    return !Other.throws() && Other.Fails != End.Fails &&
           Count(Other) < Count(End) && mayShareInputs(End.S, Other.S, Terms);
  });
}

const ExitState *ExitComparison::findRestoringExit(const ExitState &End) const {
  const PathTrace &Trace = End.S.Trace;
  ChainId Set = End.S.Past.LastSet;
  // After a failed set or selection there may be nothing to put back.
  if (!Set || R.IsMain || IsScenario || !End.S.Owned.Stack.empty() ||
      none_of(End.S.Owned.CallerEffects,
              [](const CallerEffect &Effect) {
                return Effect.Is == CallerEffect::Set && !Effect.Restores;
              }) ||
      any_of(
          std::array{api::Effect::SetCurrent, api::Effect::SetDevice,
                     api::Effect::GetCurrent, api::Effect::GetCurrentDevice},
          [&](api::Effect Does) { return R.Chains.does(Trace.Failure, Does); }))
    return nullptr;
  for (const ExitState &Other : Exits) {
    // A restore that only a condition skips is skipped on purpose, and an exit
    // that fails may back out of what success leaves to the caller.
    bool LeavesEarly = Trace.Return != Other.S.Trace.Return ||
                       (End.Fails && Trace.Jump && !Other.S.Trace.Jump);
    // No exit skips a destructor.
    if (!Other.S.Past.LastSet && Other.S.Past.Restored && LeavesEarly &&
        !R.Chains[Other.S.Past.RestoredBy].Op->has(ir::Op::Destructs) &&
        R.Chains[Other.S.Past.Restored].Op == R.Chains[Set].Op &&
        (End.Fails || !Other.Fails) && !isRestoreNeedless(End, Other))
      return &Other;
  }
  return nullptr;
}

/// Whether \p End has tested what was current, and has found that there is
/// nothing to restore.
bool ExitComparison::isRestoreNeedless(const ExitState &End,
                                       const ExitState &Restoring) const {
  auto IsFound = [&](TermId T) {
    return Terms[T].isFoundDevice() || Terms[T].Is == Term::EntryStack;
  };
  return (Restoring.S.Past.PrimaryIsActive && !End.S.Past.PrimaryIsActive) ||
         any_of(End.S.Known.List, [&](const Fact &F) {
           const Term &Test = Terms[F.Subject];
           return (IsFound(F.Subject) || IsFound(Test.Left) ||
                   IsFound(Test.Right)) &&
                  !Restoring.S.rangeOf(F.Subject, Terms).overlaps(F.Values);
         });
}

ExitComparison::Reaction
ExitComparison::reactionTo(const ExitState &End) const {
  auto Fields = [&](const State &S) {
    return to_vector(make_filter_range(S.Store.Cells, [&](Cell C) {
      return Terms.root(C.Address) == Terms.numbered(Term::Parameter, 0) &&
             !Terms[C.Value].isHandle() && !Terms[C.Value].isContext();
    }));
  };
  auto KeepsStatus = [&](const State &S) {
    return any_of(Fields(S),
                  [&](Cell C) { return Terms.mentionsIdentity(C.Value); });
  };
  Reaction Least = Reaction::GivesUp;
  for (UncheckedResult A : End.S.Unchecked)
    for (const ExitState &Twin : Exits)
      if (A.Failed && Twin.S.Trace.Return == End.S.Trace.Return &&
          is_contained(Twin.S.Unchecked, UncheckedResult{A.Call, false}))
        Least = std::min(Least,
                         Fields(Twin.S) == Fields(End.S) && !KeepsStatus(End.S)
                             ? Reaction::None
                             : Reaction::Records);
  return Least;
}

} // namespace cudactx::contracts

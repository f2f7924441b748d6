// The analysis of one function: what all of its paths share.

#include "engine/FunctionAnalysis.h"

using namespace llvm;

namespace cudactx::engine {

/// The steps that each operation of a function adds to its budget, as a share
/// of the limit.
constexpr size_t OperationsPerBudget = 1000;
constexpr size_t HelperOperationsPerBudget = 100;
/// Older guesses have had their chance to decide something.
constexpr size_t MaxGuesses = 8;
/// Without a bound the list would grow with each caller.
constexpr size_t MaxDroppedRequirements = 256;

static size_t budgetFor(const Engine &E, ir::FunctionId F) {
  size_t Operations = model::countOperations(*E.Program[F]);
  if (E.Graph.reachesCuda(F))
    return E.Max.Steps + (E.Max.Steps * Operations / OperationsPerBudget);
  return E.Max.HelperSteps +
         (E.Max.HelperSteps * Operations / HelperOperationsPerBudget);
}

FunctionAnalysis::FunctionAnalysis(Engine &E, ir::FunctionId F,
                                   const Refinement &Refined,
                                   FunctionResults &Found)
    : E(E), Terms(E.Terms), Chains(E.Chains), Max(E.Max), Id(F),
      Body(*E.Program[F]), Refined(Refined), Result(E.summary(F)), Found(Found),
      Merges(Terms), Paths(*this), IsMain(E.Entries.startsWithEmptyStack(F)),
      Here(&Body.Loc), HereIn(F),
      IsLooseScenario(E.scenario(F) && E.scenario(F)->isLoose()),
      Budget(budgetFor(E, F)) {
  Result = {};
}

bool FunctionAnalysis::spend(size_t Steps) {
  if (Steps > Budget)
    giveUp(reach(E.Graph.reachesCuda(Id) ? Limit::Steps : Limit::HelperSteps));
  Budget -= std::min(Budget, Steps);
  return !WhyGivenUp;
}

void FunctionAnalysis::dropPath() {
  // A coarser analysis is still to come.
  doubt(Refined.addsPrecision() ? WhyGivenUp : WhyPathsDropped,
        reach(Limit::Paths));
}

const Uncertainty *FunctionAnalysis::uncertainty(Uncertainty::Reason Why,
                                                 Aspect Affects) {
  return E.Uncertainties.get({Why, Affects, HereIn, Here});
}

const Uncertainty *FunctionAnalysis::uncertainty(Uncertainty::Reason Why,
                                                 Aspect Affects, ChainId At) {
  const CallChain &Call = Chains[Chains[At].Written];
  return E.Uncertainties.get({Why, Affects, Call.In, &Call.Op->Loc});
}

const Uncertainty *FunctionAnalysis::reach(Limit L, Aspect Affects) {
  const Uncertainty *Why = uncertainty(L, Affects);
  Found.LimitsReached.insert({{Id, static_cast<unsigned>(L)}, Why});
  return Why;
}

const Uncertainty *FunctionAnalysis::cleanupFailure(const PathTrace &Trace) {
  if (Trace.DriverGone)
    return uncertainty(Cause::DriverGone, Aspect::Subject, Trace.DriverGone);
  if (Trace.FailedCleanup)
    return uncertainty(Cause::FailedCleanup, Aspect::Subject,
                       Trace.FailedCleanup);
  return nullptr;
}

bool FunctionAnalysis::assume(State &S, TermId T, Range Values) {
  SmallVector<TermId, 4> Narrowed;
  if (!S.assume(T, Values, Terms, Narrowed))
    return false;
  for (TermId Subject : Narrowed)
    guess(S, {Subject, S.rangeOf(Subject, Terms)});
  // The driver refuses to push a null context.
  erase_if(S.Owned.Stack, [&](const StackEntry &Entry) {
    bool IsNull = is_contained(Narrowed, Entry.Handle) &&
                  S.rangeOf(Entry.Handle, Terms).isZero();
    S.Past.PushedNull |= IsNull;
    return IsNull;
  });
  return true;
}

void FunctionAnalysis::guess(State &S, Fact Assumed) {
  if (!Merges.noteTest(Assumed.Subject))
    return;
  if (S.Guesses.size() == MaxGuesses)
    forgetGuesses(S, 1);
  S.Guesses.push_back(Assumed);
}

const Uncertainty *FunctionAnalysis::findDistrusted(ArrayRef<Fact> Guesses) {
  if (Refined.Distrusted.empty())
    return nullptr;
  for (const Fact &Guess : Guesses)
    for (TermId Source : Merges.sourcesOf(Guess.Subject))
      if (Refined.Distrusted.contains(Source))
        return reach(Limit::Reanalyses);
  return nullptr;
}

void FunctionAnalysis::forgetGuesses(State &S, size_t Count) {
  ArrayRef<Fact> Oldest = ArrayRef(S.Guesses).take_front(Count);
  S.Past.Unknown.add(findDistrusted(Oldest));
  S.Guesses.erase(Oldest.begin(), Oldest.end());
}

Witness FunctionAnalysis::witness(const State &S) {
  Witness Path{Id, S.Trace, S.Past.Unknown};
  Path.Unknown.add(findDistrusted(S.Guesses));
  return Path;
}

void FunctionAnalysis::dropRequirement(TermId Subject) {
  reach(Limit::Requirements);
  if (Result.DroppedRequirements.size() < MaxDroppedRequirements)
    addUnique(Result.DroppedRequirements, Subject);
}

void FunctionAnalysis::noteRecovery(const State &S) {
  if (S.Trace.FailedProbe)
    RecoveredProbes.insert(S.Trace.FailedProbe);
}

bool FunctionAnalysis::dependsOnPaths() const {
  // Nothing calls a scenario, so its outcomes do not matter.
  if (HasIssue || E.scenario(Id))
    return HasIssue;
  return any_of(Result.Outcomes, [&](const State &Outcome) {
    return Outcome.Leaves != Exit::EndProcess &&
           !Outcome.Owned.balancesLike(Result.Outcomes.front().Owned);
  });
}

void FunctionAnalysis::exportImprecision() {
  for (const State &Outcome : Result.Outcomes)
    for (Cell C : Outcome.Store.Cells)
      if (Terms.mentionsIdentity(C.Value) && !Merges.sourcesOf(C.Value).empty())
        addUnique(Result.Imprecise, C.Value);
  // What a predicate returns depends on nothing but the conditions.
  if (!E.Graph.reachesCuda(Id) &&
      all_of(Result.Outcomes, [](const State &Outcome) {
        return !Outcome.Trace.Failure && Outcome.Store.Cells.size() <= 1;
      }))
    Merges.findInputs(Result.Imprecise);
  llvm::sort(Result.DroppedStores);
  Result.DroppedStores.erase(unique(Result.DroppedStores),
                             Result.DroppedStores.end());
}

/// An input is spared only by the outcomes that a caller can tell, by the
/// result, from all of those in which it escapes.
void FunctionAnalysis::widenEscapes() {
  SmallBitVector Seen(Result.Escapes.size());
  for (const State &Outcome : Result.Outcomes)
    Seen |= Outcome.EscapedInputs;
  std::vector<SmallBitVector> Widened;
  for (const State &Outcome : Result.Outcomes) {
    SmallBitVector &Escaped = Widened.emplace_back(~Seen);
    for (const State &Other : Result.Outcomes)
      if (Result.resultOf(Outcome, Terms)
              .overlaps(Result.resultOf(Other, Terms)))
        Escaped |= Other.EscapedInputs;
  }
  for (auto [Outcome, Escaped] : zip_equal(Result.Outcomes, Widened))
    Outcome.EscapedInputs = std::move(Escaped);
}

/// Commits the issues that the paths which were followed prove, whatever the
/// dropped ones do. A fix would have to know them all.
void FunctionAnalysis::commitProvenIssues() {
  auto Work = std::exchange(std::get<IssueSet<RuntimeWork>>(Issues), {});
  Found.append(Work, /*Unsure=*/nullptr);
  IssueSet<MissingPop> Certain;
  erase_if(std::get<IssueSet<MissingPop>>(Issues).Issues,
           [&](Issue<MissingPop> &Missing) {
             if (!Missing.Undo || Missing.IsLatent ||
                 !Chains.does(Missing.Start, api::Effect::Push))
               return false;
             Certain.insert(Missing);
             return true;
           });
  Found.append(Certain, /*Unsure=*/nullptr);
}

void FunctionAnalysis::commitDebts() {
  for (auto &[Which, Pair] : Pairings) {
    for (const auto &[At, Visits] : Pair.OwedAt) {
      // Exits that have merged keep only one of their places.
      bool IsFaulty = !Pair.RightfulAt.contains(At) &&
                      (!Pair.Owed.IsHandedOn || Pair.FaultyAt.contains(At));
      Pair.Owed.Exits.push_back(
          {At, Visits.second == ExitVisits.lookup(At), IsFaulty});
    }
    Found.Debts[{Which.first, static_cast<ObligationKind>(Which.second)}] =
        std::move(Pair.Owed);
  }
}

void FunctionAnalysis::findPopsOutOfOrder() {
  // Each exit has its own call of a guard's destructor.
  auto AreSame = [&](ChainId A, ChainId B) {
    const ir::Op &First = *Chains[A].Op, &Second = *Chains[B].Op;
    return A == B ||
           (First.has(ir::Op::Destructs) && Second.has(ir::Op::Destructs) &&
            Chains[A].Inner == Chains[B].Inner && !First.Args.empty() &&
            !Second.Args.empty() &&
            First.Args.front().Expr == Second.Args.front().Expr);
  };
  auto Add = [&](ChainId Push) {
    Found.PoppedOutOfOrder.insert({Chains[Push].Op, Push});
  };
  for (const Pairing &Upper : make_second_range(Pairings)) {
    if (Upper.UncoversDestroyed)
      Add(Upper.Acquired);
    auto PopsUpper = [&](ChainId Pop) {
      return any_of(Upper.Pops, [&](ChainId Own) { return AreSame(Own, Pop); });
    };
    for (ChainId Push : Upper.Beneath)
      if (auto Lower = Pairings.find(key(ObligationKind::Stack, Push));
          Lower != Pairings.end() && &Lower->second != &Upper &&
          any_of(Lower->second.Pops, PopsUpper)) {
        Add(Push);
        Add(Upper.Acquired);
      }
  }
}

void FunctionAnalysis::commit() {
  if (WhyPathsDropped && !WhyGivenUp) {
    commitProvenIssues();
    giveUp(WhyPathsDropped);
  }
  erase_if(Result.Requirements, [&](const Requirement &Required) {
    return RecoveredProbes.contains(Required.Call);
  });
  erase_if(std::get<IssueSet<EmptyStack>>(Issues).Issues,
           [&](const EmptyStack &Empty) {
             return RecoveredProbes.contains(Empty.Call);
           });
  std::apply([&](auto &...Sets) { (Found.append(Sets, WhyGivenUp), ...); },
             Issues);
  for (const ir::Op *Create : Creates)
    if (Result.StackFault && Chains.site(Result.StackFault) != Create)
      Found.StackFaults.try_emplace(Create, Result.StackFault);
  if (WhyGivenUp) {
    Result = {Summary::GivenUp, WhyGivenUp};
    return;
  }
  if (HasIssue && !E.scenario(Id))
    commitDebts();
  if (!E.scenario(Id))
    findPopsOutOfOrder();
  exportImprecision();
  widenEscapes();
  Result.Is = Summary::Complete;
}

bool FunctionAnalysis::isKeptInGlobal(ChainId Start) const {
  const ir::Op *Site = Chains.site(Start);
  for (ChainId Link = Start; Link; Link = Chains[Link].Inner)
    if (E.Results.KeptInGlobalBy.contains({Chains[Link].In, Site}))
      return true;
  return Found.KeptInGlobal.contains(Site);
}

Pairing &FunctionAnalysis::pairing(ObligationKind Kind, ChainId Acquired) {
  unsigned Next = Pairings.size();
  return Pairings.try_emplace(key(Kind, Acquired), Pairing{Next, Acquired})
      .first->second;
}

void FunctionAnalysis::noteUndoing(State &S, ObligationKind Kind,
                                   const Obligation &Undone, ChainId By) {
  // What one call both does and undoes is the callee's own affair, unless that
  // is interpreted for the sake of a callback.
  const CallChain &First = Chains[Undone.Call], &Second = Chains[By];
  if (IsExiting || (First.Op == Second.Op && First.Round == Second.Round &&
                    Refined.Inlined.contains(Chains[First.Inner].In)))
    return;
  Pairing &Pair = pairing(Kind, Undone.Call);
  if (!Pair.UndoneBy)
    Pair.UndoneBy = By;
  addUnique(Pair.Owed.Undos, Second.Op);
  if (Kind == ObligationKind::Stack) {
    addUnique(Pair.Pops, By);
    for (const StackEntry &Lower : S.Owned.Stack)
      addUnique(Pair.Beneath, Lower.Call);
    Pair.UncoversDestroyed |= !S.Owned.Stack.empty() &&
                              S.findInvalidation(S.Owned.Stack.back().Handle);
  }
  if (S.Undone.size() <= Pair.Index)
    S.Undone.resize(Pair.Index + 1);
  S.Undone.set(Pair.Index);
  Undoers.try_emplace(key(Kind, By), Undone.Call);

  auto Acquiring = Loops.find(First.Op), Undoing = Loops.find(Second.Op);
  if (Acquiring != Loops.end() && Undoing != Loops.end() &&
      Acquiring->second != Undoing->second &&
      E.flow(Id).loopEnd(Acquiring->second) < Undoing->second)
    Pair.AcrossLoops = uncertainty(Heuristic::PairedLoops, Aspect::Subject, By);

  for (auto [Chain, Partner] :
       {std::pair(Undone.Call, By), std::pair(By, Undone.Call)})
    for (ChainId Link = Chain; Link; Link = Chains[Link].Inner) {
      Found.Partners.try_emplace(Chains[Link].Op, Partner);
      if (Link != Chain)
        Found.PairedByCaller.insert(Chains[Link].Op);
    }
}

void FunctionAnalysis::noteExit(const ir::Location &Exit, const State &S) {
  unsigned Visit = ++ExitVisits[&Exit];
  auto Note = [&](ObligationKind Kind, ChainId Call) {
    auto &[Last, Count] = pairing(Kind, Call).OwedAt[&Exit];
    Count += std::exchange(Last, Visit) != Visit;
  };
  for (const StackEntry &Entry : S.Owned.Stack)
    Note(ObligationKind::Stack, Entry.Call);
  for (const OwnedRef &H : S.Owned.Held)
    Note(ObligationKind::Ref, H.Call);
  if (S.Past.LastSet)
    Note(ObligationKind::Set, S.Past.LastSet);
}

ChainId FunctionAnalysis::undoneBy(ObligationKind Kind, ChainId Undoer) const {
  return Undoers.lookup(key(Kind, Undoer));
}

} // namespace cudactx::engine

// The interpreter's branches: which sides a path can take, and what it learns.

#include "engine/Interpreter.h"

using namespace llvm;

namespace cudactx::engine {

using ir::Terminator;

/// The value that a condition compares with constants.
static TermId testedValue(TermId Condition, const TermTable &Terms) {
  while (Terms[Condition].isComparison()) {
    const Term &Test = Terms[Condition];
    Condition = Terms[Test.Left].Is == Term::Constant ? Test.Right : Test.Left;
  }
  return Condition;
}

/// A helper that we cannot read has turned a status into the value that is
/// tested here. Returns false if, going by that status, the path takes the
/// other side.
bool Interpreter::assumeVerdict(const Terminator &End, TermId Condition,
                                bool Taken, State &S) {
  TermId Verdict = testedValue(Condition, Terms);
  if (Terms[Verdict].Is == Term::Initial)
    Verdict = Terms.root(Terms[Verdict].Left);
  if (Terms[Verdict].Is != Term::Verdict)
    return true;

  std::optional<bool> FailsIfTaken;
  for (bool IsNegated = false; Terms[Condition].isComparison();
       Condition = Terms[Condition].Left, IsNegated = !IsNegated)
    if (Terms[Condition].is(ir::Operator::Less) &&
        Terms[Condition].Right == NullTerm)
      FailsIfTaken = !IsNegated;
  if (!FailsIfTaken) {
    Flow::Side GivesUp = Shape.givingUpSide(End);
    if (GivesUp == Flow::Side::BothLeave)
      S.RelayedVerdict = Verdict;
    if (GivesUp != Flow::Side::Next && GivesUp != Flow::Side::Other)
      return true;
    FailsIfTaken = GivesUp == Flow::Side::Next;
  }
  TermId Status = Terms[Verdict].Left;
  auto Convention = static_cast<api::Success>(Terms[Status].Detail);
  return S.assume(Status,
                  Taken == *FailsIfTaken ? Range::failure(Convention)
                                         : Range::success(Convention),
                  Terms);
}

/// A loader's stub that skips a CUDA function, because its symbol is missing,
/// has failed to make that call.
void Interpreter::checkMissingSymbol(TermId Tested, State &S) {
  const ir::Op *Skipped = Shape.callThrough(Terms.holderOfValue(Tested));
  if (!Skipped || !Skipped->Api || !S.rangeOf(Tested, Terms).isZero())
    return;
  ChainId Call = chain(*Skipped, &*Skipped->Api);
  S.Trace.addFailure(Call);
  if (isCleanup(Skipped->Api->Does))
    S.Trace.FailedCleanup = Call;
  else
    S.Unchecked.push_back({Call, /*Failed=*/true});
}

/// Whether the path takes an integer for neither 0 nor 1, in two tests that are
/// not parts of one `switch` or `else if`.
bool Interpreter::assumesThirdValue(TermId Tested, const State &S) {
  const Terminator *Previous = S.Trace.Branch;
  bool IsChained = !Shape.isJoin(Current) && Previous &&
                   (Previous->Next == Current || Previous->Other == Current);
  return !IsChained && Terms.isInput(Tested) &&
         S.rangeOf(Tested, Terms) == Range::nonZero() &&
         any_of(S.Known.List, [&](const Fact &F) {
           const Term &Test = Terms[F.Subject];
           return Test.is(ir::Operator::Equal) && Test.Left == Tested &&
                  Test.Right == Terms.constant(1);
         });
}

/// Whether the path has counted the value up and down again.
static bool isRestoredCounter(TermId Tested, const State &S,
                              const TermTable &Terms) {
  return Terms[Tested].Is == Term::Initial &&
         S.Store.find(Terms[Tested].Left) == Tested;
}

/// Takes one side of a branch that the path's facts do not decide.
void Interpreter::follow(const Terminator &End, TermId Condition, bool Taken,
                         State &&S) {
  if (!R.assume(S, Condition, Range::truth(Taken)) ||
      !assumeVerdict(End, Condition, Taken, S))
    return;
  TermId Tested = testedValue(Condition, Terms);
  checkMissingSymbol(Tested, S);
  bool IsAgainstZeroOrOne =
      Condition == Tested || Terms[Condition].is(ir::Operator::Equal);
  if (IsAgainstZeroOrOne && assumesThirdValue(Tested, S))
    S.Past.Unknown.add(
        R.uncertainty(Heuristic::TwoValuedFlag, Aspect::Subject));
  S.Past.Unknown.add(R.UnfollowedResults.lookup(Tested), Aspect::Subject);
  if (isRestoredCounter(Tested, S, Terms))
    S.Past.Unknown.add(R.uncertainty(Heuristic::UnknownCount, Aspect::Subject));
  if (!Caller && !S.Trace.Jump && !S.Trace.Thrown) {
    S.Trace.Branch = &End;
    S.Trace.BranchTaken = Taken;
  }
  flowTo(Taken ? End.Next : End.Other, std::move(S));
}

void Interpreter::doubtFurtherRounds(const Loop &L, bool GoesOn, State &S) {
  if (is_contained(L.OwnedOnEntry, S.Owned.size()))
    return;
  if (L.Shortened)
    S.loseTrack(L.Shortened);
  else if (GoesOn)
    S.Past.Unknown.add(
        R.uncertainty(Cause::LongLoop, Aspect::Stack | Aspect::References));
}

/// If every path needs more rounds than are followed, the code after the loop
/// must still be reached. What the test reads becomes unknown.
void Interpreter::finishLoop(Loop &L) {
  if (!L.WayOut)
    return;
  ir::BlockId Exit = std::max(L.WayOut->Next, L.WayOut->Other);
  if (!Waiting[Exit].empty())
    return;
  for (State &S : L.Unfinished) {
    doubtFurtherRounds(L, /*GoesOn=*/true, S);
    SmallVector<ir::ExprId> Parts{L.WayOut->Value};
    while (!Parts.empty()) {
      const ir::Expr &Part = Body->Exprs[Parts.pop_back_val()];
      if (Part.Is == ir::Expr::Binary)
        Parts.append({Part.Left, Part.Right});
      else if (Part.Is == ir::Expr::Load)
        S.Store.store(evaluate(Part.Left, S), Terms.unique());
    }
    flowTo(Exit, std::move(S));
  }
}

/// The rounds that are skipped may change the rest of each array whose elements
/// the loop hands to a callee.
void Interpreter::forgetLaterElements(const Loop &L, State &S) {
  SmallVector<TermId, 2> Arrays;
  for (ir::BlockId B = L.Header; B <= Shape.loopEnd(L.Header); ++B)
    for (const ir::Op &Op : Body->Blocks[B].Ops)
      for (const ir::Argument &Arg : Op.Args)
        if (const ir::Expr &Passed = Body->Exprs[Arg.Expr];
            Passed.Is == ir::Expr::Element && Arg.As == ir::Argument::Object &&
            Body->Exprs[Passed.Right].Is != ir::Expr::Constant)
          addUnique(Arrays, evaluate(Passed.Left, S));
  if (Arrays.empty())
    return;
  auto IsLater = [&](TermId Address) {
    while (Terms[Address].Is == Term::Field)
      Address = Terms[Address].Left;
    const Term &Element = Terms[Address];
    return Element.Is == Term::Element &&
           llvm::is_contained(Arrays, Element.Left) &&
           Terms[Element.Right].Number >= L.Round;
  };
  for (Cell C : std::vector(S.Store.Cells))
    if (IsLater(C.Address)) {
      R.escape(S, C.Value, /*ToVisibleCode=*/true);
      S.Store.store(C.Address, Terms.unique());
    }
}

/// The path stands for any number of further rounds, so it must not assume that
/// the bound is small. The counter jumps to the bound instead.
void Interpreter::skipRemainingRounds(const Terminator &Test, State &S) {
  Range GoesOn = S.rangeOf(evaluate(Test.Value, S), Terms);
  if (GoesOn.isZero())
    return;
  doubtFurtherRounds(Loops.back(), GoesOn.NonZero, S);
  forgetLaterElements(Loops.back(), S);
  const ir::Expr &Comparison = Body->Exprs[Test.Value];
  const ir::Expr &Counter = Body->Exprs[Comparison.Left];
  if (Comparison.Is != ir::Expr::Binary || Counter.Is != ir::Expr::Load)
    return;
  bool EndsAtBound = Comparison.Op == ir::Operator::Less ||
                     Comparison.Op == ir::Operator::Greater ||
                     Comparison.Op == ir::Operator::NotEqual;
  TermId Final = EndsAtBound ? evaluate(Comparison.Right, S) : UnknownTerm;
  S.Store.store(evaluate(Counter.Left, S), Final ? Final : Terms.unique());
}

void Interpreter::branch(const Terminator &End, State &&S) {
  if (ir::BlockId Join = Shape.slice().skipTo(Current); Join != ir::NoBlock)
    return flowTo(Join, std::move(S));
  if (End.IsCountedLoopTest && !Loops.empty() && Loops.back().IsLast &&
      End.Other > Shape.loopEnd(Loops.back().Header)) {
    skipRemainingRounds(End, S);
    return flowTo(End.Other, std::move(S));
  }
  size_t Overflows = Terms.overflows();
  TermId Condition = evaluate(End.Value, S);
  // A later test of the same condition could not be matched with this one.
  if (!Condition && Terms.overflows() != Overflows)
    S.Past.Unknown.add(R.reach(Limit::TermDepth, Aspect::Subject));
  R.noteComputed(S, Condition);
  Range Known = S.rangeOf(Condition, Terms);
  if (Known.NonZero || Known.isZero()) {
    ir::BlockId Taken = Known.NonZero ? End.Next : End.Other;
    if (!Loops.empty() && Loops.back().IsLast) {
      Loop &L = Loops.back();
      ir::BlockId Last = Shape.loopEnd(L.Header);
      if (Taken <= Last && std::max(End.Next, End.Other) > Last &&
          (!L.WayOut || L.WayOut == &End)) {
        L.WayOut = &End;
        L.Unfinished.push_back(S);
      }
    }
    return flowTo(Taken, std::move(S));
  }
  follow(End, Condition, /*Taken=*/true, State(S));
  follow(End, Condition, /*Taken=*/false, std::move(S));
}

} // namespace cudactx::engine

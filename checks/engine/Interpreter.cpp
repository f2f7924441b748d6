// The interpreter's control flow: branches, loops, exceptions and exits.

#include "engine/Interpreter.h"
#include "engine/Limits.h"

using namespace llvm;

namespace cudactx::engine {

using ir::BlockId;
using ir::NoBlock;
using ir::Terminator;

Interpreter::Interpreter(FunctionAnalysis &R, ir::FunctionId F,
                         const Interpreter *Caller, ChainId CalledAt)
    : R(R), Terms(R.Terms), Id(F), Body(R.E.Program[F]), Shape(R.E.flow(F)),
      Caller(Caller), CalledAt(CalledAt), Depth(Caller ? Caller->Depth + 1 : 0),
      Waiting(Body->Blocks.size()) {}

bool Interpreter::isActive(ir::FunctionId F) const {
  return F == Id || (Caller && Caller->isActive(F));
}

States Interpreter::run(States Entry) {
  Waiting.front() = std::move(Entry);
  for (BlockId B = 0; B < Waiting.size() && R.spend(0); B = advance(B)) {
    if (Shape.loopEnd(B) != NoBlock &&
        (Loops.empty() || Loops.back().Header != B))
      Loops.push_back({B});
    if (!Waiting[B].empty())
      runBlock(B);
  }
  R.Paths.reduce(Exits);
  return std::move(Exits);
}

/// Returns the next block: the one after \p Done, or the header of a loop that
/// ends there and has another round to go.
BlockId Interpreter::advance(BlockId Done) {
  for (; !Loops.empty() && Shape.loopEnd(Loops.back().Header) <= Done;
       Loops.pop_back()) {
    Loop &L = Loops.back();
    if (L.Again.empty())
      continue;
    ++L.Round;
    L.IsLast = L.Round >= limits::LoopRounds || !L.ChangesOwnership ||
               Loops.size() > limits::LoopDepth ||
               Done - L.Header > limits::LoopBlocks;
    if (L.IsLast)
      for (uint32_t Counter : Shape.untestedCounters(L.Header))
        for (State &S : L.Again)
          S.Store.store(Terms.local(Id, Counter), Terms.unique());
    Waiting[L.Header] = std::exchange(L.Again, {});
    return L.Header;
  }
  return Done + 1;
}

void Interpreter::runBlock(BlockId B) {
  Current = B;
  States Paths = std::exchange(Waiting[B], {});
  if (Shape.isJoin(B))
    R.Paths.reduce(Paths);
  const ir::Block &Block = Body->Blocks[B];
  for (const ir::Op &Op : Block.Ops) {
    if (Paths.empty() || !R.spend(Paths.size()))
      return;
    execute(Op, Paths);
  }
  R.spend(Paths.size());
  for (State &S : Paths)
    terminate(Block.End, std::move(S));
}

void Interpreter::terminate(const Terminator &End, State &&S) {
  switch (End.Is) {
  case Terminator::Jump:
    if (End.Loc.isValid() && !Caller && !S.Trace.Jump)
      S.Trace.Jump = &End;
    return flowTo(End.Next, std::move(S));
  case Terminator::Branch:
    return branch(End, std::move(S));
  case Terminator::Catch:
    return dispatchException(End, std::move(S));
  case Terminator::Return:
    if (End.Value != ir::NoExpr) {
      TermId Result = evaluate(End.Value, S);
      R.noteComputed(S, Result);
      if (S.RelayedVerdict && Terms[Result].Is == Term::Constant)
        Result = S.RelayedVerdict;
      S.Store.store(resultCell(), Result ? Result : Terms.unique());
    }
    S.RelayedVerdict = UnknownTerm;
    S.Trace.Thrown = NoChain;
    if (!Caller) {
      S.Trace.Return = &End;
      R.noteReturn(End.Loc, S);
    }
    return exit(std::move(S));
  case Terminator::Resume:
    S.Leaves = Exit::Throw;
    return exit(std::move(S));
  case Terminator::Unreachable:
    return;
  }
}

/// A helper with no body has turned a status into the value that is tested
/// here. Returns false if the path, going by that status, takes the other side.
bool Interpreter::assumeVerdict(const Terminator &End, TermId Condition,
                                bool Taken, State &S) {
  bool IsNegated = false;
  std::optional<bool> FailsIfTaken;
  while (Terms[Condition].isComparison()) {
    const Term &Test = Terms[Condition];
    if (Test.is(ir::Operator::Less) && Test.Right == NullTerm)
      FailsIfTaken = !IsNegated;
    IsNegated = !IsNegated;
    Condition = Terms[Test.Left].Is == Term::Constant ? Test.Right : Test.Left;
  }
  if (Terms[Condition].Is == Term::Initial)
    Condition = Terms.root(Terms[Condition].Left);
  if (Terms[Condition].Is != Term::Verdict)
    return true;
  if (!FailsIfTaken) {
    Flow::Side GivesUp = Shape.givingUpSide(End);
    if (GivesUp == Flow::Side::BothLeave)
      S.RelayedVerdict = Condition;
    if (GivesUp != Flow::Side::Next && GivesUp != Flow::Side::Other)
      return true;
    FailsIfTaken = GivesUp == Flow::Side::Next;
  }
  TermId Status = Terms[Condition].Left;
  auto Convention = static_cast<api::Success>(Terms[Status].Detail);
  return S.assume(Status,
                  Taken == *FailsIfTaken ? Range::failure(Convention)
                                         : Range::success(Convention),
                  Terms);
}

/// The path stands for any number of further rounds, so it must not assume that
/// the bound is small. The counter jumps to the bound instead.
void Interpreter::skipRemainingRounds(const Terminator &Test, State &S) {
  const ir::Expr &Comparison = Body->Exprs[Test.Value];
  const ir::Expr &Counter = Body->Exprs[Comparison.Left];
  if (Comparison.Is != ir::Expr::Binary || Counter.Is != ir::Expr::Load ||
      S.rangeOf(evaluate(Test.Value, S), Terms).isZero())
    return;
  bool EndsAtBound = Comparison.Op == ir::Operator::Less ||
                     Comparison.Op == ir::Operator::Greater ||
                     Comparison.Op == ir::Operator::NotEqual;
  TermId Final = EndsAtBound ? evaluate(Comparison.Right, S) : UnknownTerm;
  S.Store.store(evaluate(Counter.Left, S), Final ? Final : Terms.unique());
}

void Interpreter::branch(const Terminator &End, State &&S) {
  TermId Condition = evaluate(End.Value, S);
  if (End.IsCountedLoopTest && !Loops.empty() && Loops.back().IsLast &&
      End.Other > Shape.loopEnd(Loops.back().Header)) {
    skipRemainingRounds(End, S);
    return flowTo(End.Other, std::move(S));
  }
  R.noteComputed(S, Condition);
  Range Known = S.rangeOf(Condition, Terms);
  if (Known.NonZero || Known.isZero())
    return flowTo(Known.NonZero ? End.Next : End.Other, std::move(S));
  auto Follow = [&](bool Taken, State &&Side) {
    if (!Side.assume(Condition, Range::truth(Taken), Terms) ||
        !assumeVerdict(End, Condition, Taken, Side))
      return;
    if (!Caller && !Side.Trace.Jump && !Side.Trace.Thrown) {
      Side.Trace.Branch = &End;
      Side.Trace.BranchTaken = Taken;
    }
    flowTo(Taken ? End.Next : End.Other, std::move(Side));
  };
  Follow(true, State(S));
  Follow(false, std::move(S));
}

void Interpreter::dispatchException(const Terminator &End, State &&S) {
  if (!S.Trace.Thrown)
    return;
  ChainId First = S.Trace.Exception;
  ArrayRef<ir::Symbol> Types = R.Chains.leaf(First).CaughtAs;
  bool IsCaught = !End.Type || is_contained(Types, End.Type);
  if (!IsCaught && End.Other != NoBlock) {
    State Passing = S;
    // That one of unknown type gets past a handler is only an assumption.
    if (Types.empty())
      Passing.Trace.Thrown = First;
    flowTo(End.Other, std::move(Passing));
  }
  if (!IsCaught && !Types.empty())
    return;
  S.Trace.Thrown = S.Fatal = NoChain;
  if (!Caller && End.Loc.isValid())
    S.Trace.Jump = &End;
  flowTo(End.Next, std::move(S));
}

void Interpreter::flowTo(BlockId Target, State &&S) {
  if (!Shape.isJoin(Target) && S.Known.List.size() <= limits::Facts &&
      S.Store.Cells.size() <= 2 * limits::Cells)
    return Waiting[Target].push_back(std::move(S));
  R.E.Tracer.collect(
      S,
      [&](TermId Local) {
        ir::FunctionId Owner = Terms[Local].localOwner();
        return Owner == Id ? Shape.isLive(Target, Terms[Local].localIndex())
                           : isActive(Owner);
      },
      /*KeepHandles=*/true);
  R.Paths.trim(S);
  if (Target > Current)
    return R.Paths.add(Waiting[Target], std::move(S));
  for (Loop &L : Loops)
    if (L.Header == Target && !L.IsLast)
      return R.Paths.add(L.Again, std::move(S));
  R.Result.IsPartial = true;
}

void Interpreter::exit(State &&S) {
  if (S.Leaves == Exit::Throw) {
    // That a callee with no body throws is assumed for the handlers' sake only.
    if (!S.Trace.Thrown || R.Chains.leaf(S.Trace.Thrown).Is != ir::Op::Throw)
      return;
    if (Body->IsNoexcept)
      S.Leaves = Exit::EndProcess;
  }
  if (S.Leaves == Exit::EndProcess) {
    // All that a caller can learn from it is which arguments are fatal.
    S.Store = {};
    S.Owned = {};
    S.Invalidated.clear();
    S.FailedStatus = UnknownTerm;
    erase_if(S.Known.List, [&](const Fact &F) {
      TermId Tested = F.Subject;
      if (Terms[Tested].isComparison())
        Tested = Terms[Tested].Left;
      return S.Fatal || Terms[Tested].Is != Term::Parameter;
    });
    if (!S.Fatal && S.Known.List.empty())
      return;
  }
  TermId Result = resultCell();
  R.Paths.protectCell(Result);
  R.E.Tracer.collect(
      S,
      [&](TermId Local) {
        return Local == Result ||
               (Caller && Caller->isActive(Terms[Local].localOwner()));
      },
      /*KeepHandles=*/Caller || R.IsMain);
  R.Paths.add(Exits, std::move(S));
}

} // namespace cudactx::engine

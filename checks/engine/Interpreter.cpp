// The interpreter's control flow: loops, joins, exceptions and exits.

#include "engine/Interpreter.h"

using namespace llvm;

namespace cudactx::engine {

using ir::BlockId;
using ir::NoBlock;
using ir::Terminator;

Interpreter::Interpreter(FunctionAnalysis &R, ir::FunctionId F,
                         const Interpreter *Caller, ChainId CalledAt)
    : R(R), Terms(R.Terms), Id(F), Body(R.E.Program[F]), Shape(R.E.flow(F)),
      Caller(Caller), CalledAt(CalledAt), Depth(Caller ? Caller->Depth + 1 : 0),
      Waiting(Body->Blocks.size()), Visited(Body->Blocks.size()) {}

bool Interpreter::isActive(ir::FunctionId F) const {
  return F == Id || (Caller && Caller->isActive(F));
}

void Interpreter::moveTo(const ir::Location &Loc) {
  if (!Loc.isValid())
    return;
  R.Here = &Loc;
  R.HereIn = Id;
}

States Interpreter::run(States Entry) {
  Waiting.front() = std::move(Entry);
  for (BlockId B = 0; B < Waiting.size() && R.spend(0); B = advance(B)) {
    if (Shape.loopEnd(B) != NoBlock &&
        (Loops.empty() || Loops.back().Header != B)) {
      Loops.push_back({B});
      for (const State &S : Waiting[B])
        addUnique(Loops.back().OwnedOnEntry, S.Owned.size());
    }
    if (!Waiting[B].empty())
      runBlock(B);
  }
  R.Paths.reduce(Exits);
  return std::move(Exits);
}

void Interpreter::startNextRound(Loop &L, BlockId Last) {
  // Each level of nesting doubles the cost of a further round.
  constexpr size_t DeepestRepeatedLoop = 2;
  bool IsAffordable =
      Loops.size() <= DeepestRepeatedLoop &&
      Shape.slice().countBlocks(L.Header, Last) <= R.Max.LoopBlocks;
  bool MayReachMore = false;
  if (std::exchange(L.FoundNewBlock, false))
    for (BlockId B = L.Header; B <= Last && !MayReachMore; ++B)
      MayReachMore = !Visited[B] && Shape.callsCuda(B);
  ++L.Round;
  L.IsLast = !(L.NeedsSecondRound && L.Round < FullRounds) &&
             !(MayReachMore && L.Round < MaxRounds);
  if (!L.IsLast && !IsAffordable) {
    L.Shortened = R.reach(Limit::LoopBlocks);
    L.IsLast = true;
  }
  if (L.IsLast)
    for (uint32_t Counter : Shape.untestedCounters(L.Header))
      for (State &S : L.Again)
        S.Store.store(Terms.local(Id, Counter), Terms.unique());
  Waiting[L.Header] = std::exchange(L.Again, {});
}

/// Only a few rounds are followed, so the counter does not tell which device is
/// current after a loop that selects several.
void Interpreter::forgetLastDevice(const Loop &L, BlockId Last) {
  if (L.Selected.size() < 2 && (L.Selected.empty() || !L.Shortened))
    return;
  TermId Some = Terms.unary(Term::Primary, Terms.unique());
  auto Forget = [&](States &Paths) {
    for (State &S : Paths)
      if (is_contained(L.Selected, S.Owned.Base))
        S.Owned.replaceBase(Some);
  };
  for_each(drop_begin(Waiting, Last + 1), Forget);
  for (Loop &Outer : Loops)
    Forget(Outer.Again);
}

/// Returns the next block: the one after \p Done, or the header of a loop that
/// ends there and has another round to go.
BlockId Interpreter::advance(BlockId Done) {
  for (; !Loops.empty() && Shape.loopEnd(Loops.back().Header) <= Done;
       Loops.pop_back()) {
    Loop &L = Loops.back();
    if (L.Again.empty()) {
      finishLoop(L);
      forgetLastDevice(L, Done);
      continue;
    }
    startNextRound(L, Done);
    return L.Header;
  }
  return Done + 1;
}

void Interpreter::runBlock(BlockId B) {
  Current = B;
  if (!Visited[B])
    for (Loop &L : Loops)
      L.FoundNewBlock = true;
  Visited[B] = true;
  States Paths = std::exchange(Waiting[B], {});
  if (Shape.isJoin(B))
    R.Paths.reduce(Paths);
  const ir::Block &Block = Body->Blocks[B];
  for (const ir::Op &Op : Block.Ops) {
    if (Paths.empty() || !R.spend(Paths.size()))
      return;
    moveTo(Op.Loc);
    execute(Op, Paths);
  }
  R.spend(Paths.size());
  moveTo(Block.End.Loc);
  noteHandledFailures(Block.End, Paths);
  for (State &S : Paths)
    terminate(Block.End, std::move(S));
}

/// Whether a test has singled out one of the status's error codes.
static bool testsErrorCode(const State &S, ChainId Call,
                           const TermTable &Terms) {
  return any_of(S.Known.List, [&](const Fact &F) {
    const Term &T = Terms[F.Subject];
    if (T.Is == Term::Status)
      return T.Origin == Call && !(F.Values == Range::nonZero());
    return T.isComparison() && Terms[T.Left].Origin == Call;
  });
}

/// A failed acquisition whose path leaves, while the path of its success does
/// not, has been acted on. See UncheckedResult.
void Interpreter::noteHandledFailures(const Terminator &End,
                                      const States &Paths) {
  bool Returns = End.Is == Terminator::Return;
  if (Caller || !(Returns || (End.Is == Terminator::Jump && End.Loc.isValid())))
    return;
  for (const State &S : Paths)
    for (UncheckedResult Result : S.Unchecked) {
      if (!Result.Failed || any_of(Paths, [&](const State &Other) {
            return is_contained(Other.Unchecked,
                                UncheckedResult{Result.Call, false});
          }))
        continue;
      if (!Returns)
        R.FailuresThatJump.insert(Result.Call);
      // The other error codes may be ones that cannot come up.
      else if (R.Chains[Result.Call].Api &&
               !testsErrorCode(S, Result.Call, Terms))
        R.FailuresThatReturn.insert(Result.Call);
    }
}

void Interpreter::terminate(const Terminator &End, State &&S) {
  switch (End.Is) {
  case Terminator::Jump:
    if (End.Loc.isValid() && !Caller) {
      R.noteExit(End.Loc, S);
      if (!S.Trace.Jump)
        S.Trace.Jump = &End;
    }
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
      R.noteExit(End.Loc, S);
    }
    return exit(std::move(S));
  case Terminator::Resume:
    S.Leaves = Exit::Throw;
    return exit(std::move(S));
  case Terminator::Unreachable:
    return;
  }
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
  if (!Shape.isJoin(Target) && S.Known.List.size() <= R.Max.Facts &&
      S.Store.Cells.size() <= 2 * R.Max.Cells)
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
  doubt(R.Result.CutLoop, R.uncertainty(Cause::LongLoop, Aspect::Ownership));
}

void Interpreter::exit(State &&S) {
  if (S.Leaves == Exit::Throw) {
    // That a callee with no body throws is assumed for the handlers' sake only.
    if (!S.Trace.Thrown || R.Chains.leaf(S.Trace.Thrown).Is != ir::Op::Throw)
      return;
    if (Body->IsNoexcept)
      S.Leaves = Exit::EndProcess;
  }
  if (R.IsMain)
    noteProcessExit(S);
  if (S.Leaves == Exit::EndProcess) {
    // All that a caller can learn from it is which arguments are fatal.
    S.Store = {};
    S.Owned = {};
    S.Guesses.clear();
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

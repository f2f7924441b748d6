// The interpreter's operations: expressions, stores, and finding a callee.

#include "engine/Interpreter.h"

using namespace llvm;

namespace cudactx::engine {

using ir::Expr;
using ir::FunctionId;
using ir::NoFunction;

TermId Interpreter::evaluate(ir::ExprId Which, const State &S) {
  const Expr &E = Body->Exprs[Which];
  switch (E.Is) {
  case Expr::Unknown:
    break;
  case Expr::Constant:
    return Terms.constant(E.Value);
  case Expr::Local:
    return Terms.local(Id, E.Value);
  case Expr::Global:
    return Terms.numbered(Term::Global,
                          R.E.Program.globalKey(Body.In, E.Value));
  case Expr::Function: {
    FunctionId F = R.E.Program.findFunction(Body.In, E.Value);
    return F == NoFunction ? Terms.numbered(Term::Global, E.Value)
                           : Terms.numbered(Term::Function, F);
  }
  case Expr::Field:
    return Terms.field(evaluate(E.Left, S), E.Value);
  case Expr::Element: {
    TermId Key = evaluate(E.Right, S);
    R.noteIdentityUse(S, Key);
    return Terms.get({Term::Element, 0, NoChain, evaluate(E.Left, S), Key});
  }
  case Expr::Load:
    return R.load(S, evaluate(E.Left, S));
  case Expr::Binary: {
    TermId Left = evaluate(E.Left, S), Right = evaluate(E.Right, S);
    if (Terms[Left].Is != Term::Constant && Terms[Right].Is != Term::Constant) {
      R.noteIdentityUse(S, Left);
      R.noteIdentityUse(S, Right);
    }
    return Terms.binary(E.Op, Left, Right);
  }
  }
  return UnknownTerm;
}

ChainId Interpreter::chain(const ir::Op &Op, const api::Semantics *Api) {
  uint32_t Round = 0;
  for (const Loop &L : Loops)
    Round = Round * (MaxRounds + 1) + L.Round;
  return R.Chains.nest(CalledAt, R.Chains.get(Op, Id, Round, Api));
}

/// See UncheckedResult.
void Interpreter::dropIgnoredFailures(const ir::Op &Op, States &Paths) {
  SmallVector<UncheckedResult, 4> Present;
  for (const State &S : Paths)
    for (UncheckedResult A : S.Unchecked)
      addUnique(Present, A);
  if (all_of(Present, [](UncheckedResult A) { return A.Failed; }))
    return;
  auto HasTwin = [&](UncheckedResult A) {
    return is_contained(Present, UncheckedResult{A.Call, !A.Failed});
  };

  bool IsCuda = R.E.Graph.reachesCuda(Body.In, Op);
  // A helper that is given the status is there to test it.
  if (IsCuda && !Op.Api && any_of(Op.Args, [&](const ir::Argument &Arg) {
        return Terms[evaluate(Arg.Expr, Paths.front())].Is == Term::Status;
      }))
    return;
  if (IsCuda)
    erase_if(Paths, [&](const State &S) {
      return any_of(S.Unchecked, [&](UncheckedResult A) {
        return A.Failed && HasTwin(A) && !R.FailuresThatReturn.contains(A.Call);
      });
    });
  // A call may only report the success, unless the failure has jumped past it.
  auto IsWork = [&](UncheckedResult A) {
    if (Op.Is != ir::Op::Call)
      return Body->Exprs[Op.Dest].Is != Expr::Local;
    return !Op.has(ir::Op::Logs) && !Op.has(ir::Op::Destructs) &&
           R.FailuresThatJump.contains(A.Call);
  };
  for (State &S : Paths)
    erase_if(S.Unchecked, [&](UncheckedResult A) {
      return !A.Failed && (IsCuda || (IsWork(A) && !HasTwin(A)));
    });
}

void Interpreter::executeSimple(const ir::Op &Op, State &S) {
  TermId Dest = evaluate(Op.Dest, S), Value = evaluate(Op.Value, S);
  switch (Op.Is) {
  case ir::Op::Assign:
    return R.store(S, Dest, Value,
                   Value && S.Owned.Held.empty() ? NoChain : chain(Op));
  case ir::Op::Zero:
    return S.Store.fill(Dest, NullTerm, Terms);
  case ir::Op::Forget:
    return S.Store.fill(Dest, Terms.opaque(chain(Op), 0), Terms);
  case ir::Op::Allocate: {
    TermId Object = Terms.made(Term::Heap, chain(Op));
    if (!Op.has(ir::Op::MayFail))
      S.assume(Object, Range::nonZero(), Terms);
    if (Op.has(ir::Op::Zeroed))
      S.Store.fill(Object, NullTerm, Terms);
    return R.store(S, Dest, Object, chain(Op));
  }
  case ir::Op::Free:
    if (Terms.isInput(Value))
      addUnique(R.Result.Frees, Value);
    // What a freed buffer held matters only if it can be a struct of ours.
    if (Terms[Value].Is == Term::Parameter ||
        any_of(S.Store.Cells,
               [&](Cell C) { return Terms.isWithin(C.Address, Value); }))
      S.Store.fill(Value, Terms.opaque(chain(Op), 0), Terms);
    return;
  case ir::Op::Escape:
    return Op.has(ir::Op::Discarded) ? R.escapeStored(S, Value)
                                     : R.escape(S, Value);
  case ir::Op::AtExit:
    return registerAtExit(Op, Value, S);
  case ir::Op::Throw:
    if (!Caller)
      R.noteExit(Op.Loc, S);
    leave(R, S, Exit::Return, chain(Op));
    if (!Op.CaughtAs.empty() || !S.Trace.Exception)
      S.Trace.Exception = S.Trace.Thrown;
    return;
  default:
    return;
  }
}

void Interpreter::execute(const ir::Op &Op, States &Paths) {
  dropIgnoredFailures(Op, Paths);
  if (Op.Is != ir::Op::Call && Op.Is != ir::Op::Spawn) {
    for (State &S : Paths)
      executeSimple(Op, S);
    return;
  }
  if (!Caller && !Loops.empty())
    R.noteLoop(Op, Loops.back().Header);

  States Before = std::exchange(Paths, {}), After;
  // A call that can fail has two outcomes, and moving a state is not cheap.
  Paths.reserve(2 * Before.size());
  After.reserve(2);
  for (State &S : Before) {
    size_t Owned = S.Owned.size(), Pushed = S.Owned.Stack.size(),
           Invalidated = S.Invalidated.size();
    ChainId LastSet = S.Past.LastSet, Swap = S.Swap.By;
    After.clear();
    moveTo(Op.Loc);
    R.DependsOnDevice = false;
    call(Op, std::move(S), After);
    for (State &Next : After) {
      if (Next.Leaves == Exit::Throw && Op.has(ir::Op::Terminates))
        Next.Leaves = Exit::EndProcess;
      if (Next.Leaves == Exit::EndProcess ||
          (Next.Leaves == Exit::Throw && Op.Unwind == ir::NoBlock)) {
        exit(std::move(Next));
        continue;
      }
      const Term &Base = Terms[Next.Owned.Base];
      bool SelectsByNumber = Next.Past.LastSet != LastSet &&
                             Base.Is == Term::Primary &&
                             Terms[Base.Left].Is == Term::Constant;
      for (Loop &L : Loops) {
        L.NeedsSecondRound |= Next.Owned.size() != Owned ||
                              Next.Owned.Stack.size() != Pushed ||
                              Next.Invalidated.size() > Invalidated ||
                              R.DependsOnDevice || Next.Swap.By != Swap;
        if (SelectsByNumber)
          addUnique(L.Selected, Next.Owned.Base);
      }
      if (std::exchange(Next.Leaves, Exit::Return) == Exit::Throw)
        flowTo(Op.Unwind, std::move(Next));
      else
        Paths.push_back(std::move(Next));
    }
  }
  // A short block will branch on the result, or reach a join, soon enough.
  if (Paths.size() > std::max(Before.size(), R.Paths.capacity()))
    R.Paths.reduce(Paths);
}

/// A function that is only named like CUDA's is judged by its body. That of a
/// framework may hand the work to code out of sight.
static bool isJudgedByBody(const api::Semantics &Api, FunctionId Callee,
                           const Engine &E) {
  if (!Api.IsGuess || Callee == NoFunction || E.Program[Callee]->IsBroken)
    return false;
  return E.Graph.reachesCuda(Callee) ||
         (!Api.isFramework() &&
          (!E.hasSummary(Callee) || E.summary(Callee).Callbacks.empty()));
}

void Interpreter::call(const ir::Op &Op, State &&S, States &Out) {
  Call C{Op, chain(Op)};
  for (const ir::Argument &Arg : Op.Args)
    C.Args.push_back(evaluate(Arg.Expr, S));
  if (Op.Dest != ir::NoExpr)
    C.Dest = evaluate(Op.Dest, S);
  if (Op.has(ir::Op::Destructs) && !C.Args.empty() &&
      S.Store.find(Terms.field(C.Args.front(), ir::builtin::MovedOut)))
    return Out.push_back(std::move(S));

  TermId Pointer = evaluate(Op.Value, S);
  FunctionId Callee = Terms[Pointer].Is == Term::Function
                          ? Terms[Pointer].Number
                          : R.E.Program.findFunction(Body.In, Op.Callee);
  if (Op.Api && !isJudgedByBody(*Op.Api, Callee, R.E)) {
    C.Chain = chain(Op, &*Op.Api);
    return callCuda(R, C, std::move(S), Out);
  }
  if (Op.Slot && Terms[Pointer].Is != Term::Function &&
      (exceedsCallTargets(C, S, Out) || callThroughTable(C, S, Out)))
    return;
  if (Callee != NoFunction)
    return callFunction(C, Callee, std::move(S), Out);

  if (Terms.isInput(Pointer))
    addUnique(R.Result.Callbacks, Pointer);
  bool IsDirect = (Op.Callee && !Op.Slot) || Terms[Pointer].Is == Term::Global;
  callOpaque(R, C, IsDirect ? OpaqueCallee::Direct : OpaqueCallee::Indirect,
             std::move(S), Out);
}

/// If one override undoes the caller's push and another does not, the caller
/// may know which of them it has.
static void doubtDeeperStacks(FunctionAnalysis &R, MutableArrayRef<State> After,
                              size_t Depth) {
  auto MayUndo = [&](const State &S) {
    return !S.Trace.Failure && (S.Owned.Stack.size() < Depth ||
                                (Depth && S.Owned.Stack[Depth - 1].Unsure));
  };
  if (any_of(After, MayUndo))
    for (State &S : After)
      if (S.Owned.Stack.size() >= Depth)
        doubt(S.Owned.Stack[Depth - 1].Unsure,
              R.uncertainty(Heuristic::OverrideMayPop, Aspect::Subject));
}

/// Executes a call that has too many targets to follow.
bool Interpreter::exceedsCallTargets(const Call &C, State &S, States &Out) {
  ArrayRef<ir::Defined<ir::Binding>> Targets = R.E.Program.bindings(C.Op.Slot);
  if (Targets.size() <= R.Max.CallTargets)
    return false;
  const Uncertainty *Why = nullptr;
  for (ir::Defined<ir::Binding> Target : Targets) {
    FunctionId Callee = R.E.Program.findFunction(Target.In, Target->Target);
    if (Target->Api || (Callee != NoFunction && R.E.Graph.reachesCuda(Callee)))
      Why = R.reach(Limit::CallTargets);
    if (Why && Callee != NoFunction)
      R.Found.MissedCallees.try_emplace(Callee, Why);
  }
  if (Why)
    callUnfollowed(R, C, Why, std::move(S), Out);
  return Why;
}

/// Whether one table gives the slot several targets, so that a later call
/// through it cannot be matched with this one.
static bool isAmbiguous(ArrayRef<ir::Defined<ir::Binding>> Targets,
                        ir::Symbol Table) {
  return count_if(Targets, [&](ir::Defined<ir::Binding> Target) {
           return Target->Table == Table;
         }) > 1;
}

/// Follows the call to each target that the slot is known to have. The path
/// remembers the table, so that its next call goes to the same implementation.
bool Interpreter::callThroughTable(Call &C, State &S, States &Out) {
  ArrayRef<ir::Defined<ir::Binding>> Targets = R.E.Graph.targets(C.Op.Slot);
  if (!C.Op.Callee && !R.E.Graph.reachesCuda(Body.In, C.Op))
    return false;
  TermId Table = S.Store.load(
      Terms.field(evaluate(C.Op.Table, S), ir::builtin::DynamicType), Terms);
  bool IsExact = Terms[Table].Is == Term::Constant;
  if (!C.Op.Callee && (IsExact || Targets.size() == 1))
    Table = UnknownTerm;

  size_t First = Out.size();
  bool Followed = false;
  for (ir::Defined<ir::Binding> Target : Targets) {
    Range Which = Range::exactly(static_cast<int64_t>(Target->Table));
    if (!S.rangeOf(Table, Terms).overlaps(Which))
      continue;
    State Chosen = S;
    if (!Chosen.assume(Table, Which, Terms))
      continue;
    Followed = true;
    if (!Target->Api && isAmbiguous(Targets, Target->Table))
      Chosen.loseTrack(R.uncertainty(Cause::IndirectCall, Aspect::Ownership));
    FunctionId Callee = R.E.Program.findFunction(Target.In, Target->Target);
    if (Target->Api) {
      Call Bound = C;
      Bound.Chain = chain(C.Op, &*Target->Api);
      callCuda(R, Bound, std::move(Chosen), Out);
    } else if (Callee != NoFunction) {
      callFunction(C, Callee, std::move(Chosen), Out);
    } else {
      callOpaque(R, C, OpaqueCallee::Indirect, std::move(Chosen), Out);
    }
  }
  moveTo(C.Op.Loc);
  if (C.Op.Callee && Targets.size() > 1)
    doubtDeeperStacks(R, MutableArrayRef(Out).drop_front(First),
                      S.Owned.Stack.size());
  return Followed;
}

void Interpreter::callFunction(Call C, FunctionId Callee, State &&S,
                               States &Out) {
  const ir::Function &Target = *R.E.Program[Callee];
  Summary &Theirs = R.E.summary(Callee);
  // A helper that never returns is still worth reading if it throws.
  bool OnlyEndsProcess = C.Op.has(ir::Op::NoReturn) &&
                         none_of(Theirs.Outcomes, [](const State &O) {
                           return O.Leaves == Exit::Throw;
                         });
  if (Theirs.Is == Summary::GivenUp)
    return callUnfollowed(R, C, Theirs.WhyGivenUp, std::move(S), Out);
  if (Theirs.Is == Summary::Pending || OnlyEndsProcess)
    return callOpaque(R, C, OpaqueCallee::Direct, std::move(S), Out);
  if (C.Op.has(ir::Op::HasThis) && !Target.HasThis && !C.Args.empty())
    C.Args.erase(C.Args.begin());
  else if (!C.Op.has(ir::Op::HasThis) && Target.HasThis)
    C.Args.insert(C.Args.begin(), UnknownTerm);

  if (C.Op.Is == ir::Op::Spawn) {
    R.Result.IsProductive |= Theirs.IsProductive;
    R.Found.CurrentAtSpawn[&C.Op] =
        S.Owned.Stack.empty() ? S.Past.LastSet : S.Owned.Stack.back().Call;
    if (suppliesCallback(R, C, Callee, S) && !isActive(Callee) &&
        Depth < R.Max.InlineDepth) {
      States Ends;
      callInPlace(C, Callee, threadState(S, Terms), Ends);
      moveTo(C.Op.Loc);
    } else {
      spawnSummary(R, C, Callee, S);
    }
    // A thread that only uses a stored context does not take it over.
    bool OnlyBorrows = Theirs.Escapes.empty() && !Theirs.endsContext();
    for (TermId Arg : C.Args)
      if (!OnlyBorrows || !R.E.Graph.isContextField(Terms.holderOfValue(Arg)))
        R.escape(S, Arg, /*ToVisibleCode=*/true);
    C.setResult(R, S, Terms.made(Term::Result, C.Chain));
    return Out.push_back(std::move(S));
  }

  if (!R.E.scenario(R.Id) && !R.IsExiting)
    R.Found.Calls.insert(
        {{Callee, &C.Op}, {Id, Shape.loopOf(Current) != ir::NoBlock}});
  R.Result.IsProductive |= Theirs.IsProductive;
  if (!R.Result.StackFault)
    R.Result.StackFault = Theirs.StackFault;
  R.Result.FreedKinds |= Theirs.FreedKinds;
  bool WantsBody =
      suppliesCallback(R, C, Callee, S) || R.Refined.Inlined.contains(Callee);
  if (!WantsBody || isActive(Callee))
    return callSummary(R, C, Callee, std::move(S), Out);
  if (Depth < R.Max.InlineDepth)
    return callInPlace(C, Callee, std::move(S), Out);
  const Uncertainty *Why = R.reach(Limit::InlineDepth);
  for (FunctionId Missed : R.E.Graph.callees(R.Id))
    R.Found.MissedCallees.try_emplace(Missed, Why);
  callUnfollowed(R, C, Why, std::move(S), Out);
}

void Interpreter::callInPlace(const Call &C, FunctionId Callee, State &&S,
                              States &Out) {
  size_t Count = R.E.Program[Callee]->Parameters.size();
  for (size_t I = 0; I < Count; ++I)
    R.store(S, Terms.local(Callee, I),
            I < C.Args.size() ? C.Args[I] : UnknownTerm, C.Chain);
  // A destructor may run while an exception is on its way.
  ChainId Unwinding = std::exchange(S.Trace.Thrown, NoChain);
  States Entry;
  Entry.push_back(std::move(S));
  Interpreter Inner(R, Callee, this, C.Chain);
  for (State &End : Inner.run(std::move(Entry))) {
    if (End.Leaves == Exit::Return) {
      End.Trace.Thrown = Unwinding;
      C.setResult(R, End, End.Store.find(Inner.resultCell()));
    }
    Out.push_back(std::move(End));
  }
}

} // namespace cudactx::engine

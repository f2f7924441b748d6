// Executes a call whose callee has no body in sight.
//
// Such a call leaves the stack as it was, and the fields that the caller has
// set: were they forgotten, a push and a pop under the same flag would come
// apart at every call that is given the struct.

#include "engine/Call.h"

using namespace llvm;

namespace cudactx::engine {

void leave(FunctionAnalysis &R, State &S, Exit How, ChainId Cause) {
  S.Leaves = How;
  S.Trace.Thrown = Cause;
  if (S.Fatal || !S.FailedStatus)
    return;
  if (S.maySame(S.FailedStatus, R.Terms.constant(DeinitializedStatus), R.Terms))
    S.Fatal = R.Terms[S.FailedStatus].Origin;
}

TermId verdictOf(const Call &C, const State &S, TermTable &Terms) {
  TermId Verdict = UnknownTerm;
  for (auto [Arg, Passed] : zip(C.Args, C.Op.Args)) {
    TermId Value = Arg;
    if (Passed.As == ir::Argument::ReadOnly && S.Store.find(Arg)) {
      Value = S.Store.find(Arg);
      // A test's assertion may expect the call to fail.
      if (Terms[Value].Is == Term::Constant && Value != NullTerm)
        return UnknownTerm;
    }
    while (Terms[Value].isComparison())
      Value = Terms[Value].Left;
    if (Terms[Value].Is == Term::Status)
      Value = Terms.unary(Term::Verdict, Value);
    for (TermId Found : {Value, S.Store.find(Terms.findContents(Arg))})
      if (!Verdict && Terms[Found].Is == Term::Verdict)
        Verdict = Found;
  }
  return Verdict;
}

static void passArgument(FunctionAnalysis &R, const Call &C, size_t Index,
                         TermId Verdict, State &S) {
  TermTable &Terms = R.Terms;
  TermId Value = C.Args[Index];
  ir::Argument::Passing As = C.Op.Args[Index].As;
  if (Terms[Value].Is == Term::Constant)
    return;
  if (Terms[Value].Is == Term::Function &&
      (!S.Owned.Stack.empty() || S.Past.LastSet))
    R.Found.PassedUnderContext.insert(Terms[Value].Number);
  if (!C.Op.has(ir::Op::Logs) &&
      (As != ir::Argument::Number || S.findRef(Value)))
    R.escape(S, Value);

  TermId Written = Terms.opaque(C.Chain, Index + 1);
  bool IsBuilt =
      (Index == 0 && C.Op.has(ir::Op::Constructs)) ||
      (Index + 1 == C.Args.size() && C.Op.has(ir::Op::HasResultObject));
  if (IsBuilt) {
    S.Store.fill(Value, Verdict ? Verdict : Written, Terms);
  } else if (As == ir::Argument::Scalar) {
    R.store(S, Value, Written, C.Chain);
  } else if (As == ir::Argument::Moved) {
    S.Store.fill(Value, NullTerm, Terms);
    S.Store.store(Terms.field(Value, ir::builtin::MovedOut), Terms.constant(1));
  } else if (As == ir::Argument::Object && !C.Op.has(ir::Op::Logs)) {
    // An object that was only cleared is there to be filled in.
    TermId Contents = Terms.findContents(Value);
    if (S.Store.find(Contents) == NullTerm)
      S.Store.store(Contents, Written);
    if (Index == 0 && !C.Op.has(ir::Op::System) &&
        !C.Op.has(ir::Op::Destructs) &&
        matchesName(Heuristic::CleanupName, C.Op.Name))
      S.Store.store(Terms.field(Value, CleanedMark), Terms.constant(1));
  }
}

static TermId resultOf(FunctionAnalysis &R, const Call &C) {
  TermTable &Terms = R.Terms;
  bool IsQuery = C.Op.has(ir::Op::ReturnsFlag) &&
                 matchesName(Heuristic::QueryName, C.Op.Name);
  if (C.Op.Callee && (IsQuery || C.Op.has(ir::Op::Repeatable))) {
    TermId Applied = NullTerm;
    auto Apply = [&](TermId Arg) {
      Applied = Terms.get({Term::Applied, 0, NoChain, Applied, Arg,
                           static_cast<int64_t>(C.Op.Callee)});
    };
    Apply(NullTerm);
    for_each(C.Args, Apply);
    R.noteAssumption(Heuristic::QueryName);
    if (Applied)
      return Applied;
  }
  return Terms.made(Term::Result, C.Chain);
}

/// Whether the callee can get at the context of the function's object: it is
/// given that, or the object, or nothing and so works on globals.
static bool mayReachContext(const FunctionAnalysis &R, const Call &C) {
  const TermTable &Terms = R.Terms;
  return C.Args.empty() || C.Op.has(ir::Op::HasThis) ||
         any_of(C.Args, [&](TermId Arg) {
           const Term &Object = Terms[Terms.root(Arg)];
           return (Object.Is == Term::Parameter &&
                   R.Body.Parameters[Object.Number].Record) ||
                  Object.Is == Term::Global ||
                  R.E.Graph.isContextField(Terms.holderOfValue(Arg));
         });
}

/// Notes what a function of the user's may have done to contexts.
static void addUncertainty(FunctionAnalysis &R, const Call &C, bool IsDirect,
                           State &S) {
  const ir::Op &Op = C.Op;
  auto Add = [&](Uncertainty::Reason Why, Aspect Affects) {
    S.Past.Unknown.add(R.uncertainty(Why, Affects));
  };
  S.AtExit.DriverMayHaveStarted = true;
  // It may launch a kernel whose results the host then reads.
  if (R.E.Graph.sharesMemoryWithHost())
    S.Left.queue(UnknownTerm);
  constexpr Aspect Final = Aspect::FinalPop | Aspect::FinalRelease;
  if (S.Owned.Stack.empty()) {
    if (!IsDirect || mayReachContext(R, C))
      Add(IsDirect ? Cause::OpaqueCall : Cause::IndirectCall,
          Aspect::Device | Aspect::Activation);
    else if (any_of(C.Args,
                    [&](TermId Arg) { return R.Terms[Arg].isFoundDevice(); }))
      Add(Cause::OpaqueCall, Aspect::Device);
    else if (R.E.Graph.selectsDevice() &&
             matchesName(Heuristic::DeviceName, Op.Name))
      Add(Heuristic::DeviceName, Aspect::Device);
  }
  if (!IsDirect)
    return Add(Cause::IndirectCall,
               Aspect::Stack | Aspect::Current | Aspect::References | Final);
  Add(Cause::OpaqueCall, S.Owned.Stack.empty()
                             ? Aspect::Current | Aspect::References
                             : Aspect::References);
  if (Op.has(ir::Op::Destructs))
    return Add(Cause::OpaqueDestructor, Final);
  if (matchesName(Heuristic::PopName, Op.Name))
    Add(Heuristic::PopName, Aspect::FinalPop);
  if (matchesName(Heuristic::CleanupName, Op.Name))
    Add(Heuristic::CleanupName, Aspect::FinalRelease);
}

void callOpaque(FunctionAnalysis &R, const Call &C, OpaqueCallee Callee,
                State &&S, States &Out) {
  if (C.Op.has(ir::Op::NoReturn)) {
    leave(R, S, Exit::EndProcess, C.Chain);
    return Out.push_back(std::move(S));
  }
  TermId Verdict = verdictOf(C, S, R.Terms);
  TermId Result = Verdict || !C.Dest ? Verdict : resultOf(R, C);
  for (size_t I = 0; I < C.Args.size(); ++I)
    passArgument(R, C, I, Verdict, S);

  if (!C.Op.has(ir::Op::System) && !C.Op.has(ir::Op::Logs) && !C.Op.Api &&
      !Verdict)
    addUncertainty(R, C, Callee == OpaqueCallee::Direct, S);
  if (model::isFork(C.Op)) {
    S.Owned.doubtAll(R.uncertainty(Cause::Fork, Aspect::Subject));
    Result = R.Terms.made(Term::ChildId, C.Chain);
  }

  // A child that gets past this has failed to exec, and is about to end.
  if (C.Op.has(ir::Op::System) && StringRef(C.Op.Name).starts_with("exec"))
    S.Process.Fork = S.Process.InitBeforeFork = NoChain;

  if (C.Op.has(ir::Op::MayBeCaught) && !C.Op.has(ir::Op::Terminates)) {
    Out.push_back(S);
    leave(R, Out.back(), Exit::Throw, C.Chain);
    Out.back().Trace.Exception = C.Chain;
    Out.back().Trace.addFailure(C.Chain);
  }
  C.setResult(R, S, Result);
  Out.push_back(std::move(S));
}

void callUnfollowed(FunctionAnalysis &R, const Call &C, const Uncertainty *Why,
                    State &&S, States &Out) {
  assert(Why && "there is a reason why the callee is not followed");
  S.loseTrack(Why);
  // It may be there to throw or exit if the status is a failure.
  if (verdictOf(C, S, R.Terms))
    S.Past.Unknown.add(Why, Aspect::Paths);
  // Unlike that of a function with no body, its result could have been known.
  if (C.Dest)
    R.UnfollowedResults[R.Terms.made(Term::Result, C.Chain)] = Why;
  callOpaque(R, C, OpaqueCallee::Direct, std::move(S), Out);
}

} // namespace cudactx::engine

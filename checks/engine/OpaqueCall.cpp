// Executes a call whose callee has no body in sight.
//
// Such a call leaves the stack as it was, and the fields that the caller has
// set: were they forgotten, a push and a pop under the same flag would come
// apart at every call that is given the struct.

#include "engine/Call.h"
#include "engine/Driver.h"
#include "engine/Names.h"

using namespace llvm;

namespace cudactx::engine {

/// What the driver and the runtime both return once the process is exiting.
constexpr int64_t ShutDownStatus = 4;

void leave(FunctionAnalysis &R, State &S, Exit How, ChainId Cause) {
  S.Leaves = How;
  S.Trace.Thrown = Cause;
  if (S.Fatal || !S.FailedStatus)
    return;
  if (S.maySame(S.FailedStatus, R.Terms.constant(ShutDownStatus), R.Terms))
    S.Fatal = R.Terms[S.FailedStatus].Origin;
}

/// What the callee makes of a status, if it is given one, or an object that has
/// been made of one.
static TermId verdictOf(const Call &C, const State &S, TermTable &Terms) {
  for (TermId Arg : C.Args) {
    while (Terms[Arg].isComparison())
      Arg = Terms[Arg].Left;
    if (Terms[Arg].Is == Term::Status)
      return Terms.unary(Term::Verdict, Arg);
    for (TermId Value : {Arg, S.Store.find(Terms.findContents(Arg))})
      if (Terms[Value].Is == Term::Verdict)
        return Value;
  }
  return UnknownTerm;
}

static void passArgument(FunctionAnalysis &R, const Call &C, size_t Index,
                         TermId Verdict, State &S) {
  TermTable &Terms = R.Terms;
  TermId Value = C.Args[Index];
  ir::Argument::Passing As = C.Op.Args[Index].As;
  if (Terms[Value].Is == Term::Constant)
    return;
  bool OnlyPrints = C.Op.has(ir::Op::System) && C.Op.has(ir::Op::Logs);
  if (!OnlyPrints && (As != ir::Argument::Number || S.findRef(Value)))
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
  } else if (As == ir::Argument::Object) {
    // An object that was only cleared is there to be filled in.
    TermId Contents = Terms.findContents(Value);
    if (S.Store.find(Contents) == NullTerm && !C.Op.has(ir::Op::Logs))
      S.Store.store(Contents, Written);
    if (Index == 0 && !C.Op.has(ir::Op::System) &&
        !C.Op.has(ir::Op::Destructs) && soundsLikeCleanup(C.Op.Name))
      S.Store.store(Terms.field(Value, CleanedMark), Terms.constant(1));
  }
}

static TermId resultOf(FunctionAnalysis &R, const Call &C) {
  TermTable &Terms = R.Terms;
  if (C.Op.has(ir::Op::Repeatable) && C.Op.Callee) {
    TermId Applied = NullTerm;
    auto Apply = [&](TermId Arg) {
      Applied = Terms.get({Term::Applied, 0, NoChain, Applied, Arg,
                           static_cast<int64_t>(C.Op.Callee)});
    };
    Apply(NullTerm);
    for_each(C.Args, Apply);
    if (Applied)
      return Applied;
  }
  return Terms.made(Term::Result, C.Chain);
}

/// A call that is given nothing to work on shows by its name what it is for.
static bool maySetUp(const ir::Op &Call) {
  bool TakesObject = any_of(Call.Args, [](const ir::Argument &Arg) {
    return Arg.As != ir::Argument::Number;
  });
  return (TakesObject && !Call.has(ir::Op::Logs)) ||
         Call.has(ir::Op::HasThis) || soundsLikeSetUp(Call.Name) ||
         soundsLikeCuda(Call.Name);
}

void callOpaque(FunctionAnalysis &R, const Call &C, OpaqueCall Callee,
                State &&S, States &Out) {
  if (C.Op.has(ir::Op::NoReturn)) {
    leave(R, S, Exit::EndProcess, C.Chain);
    return Out.push_back(std::move(S));
  }
  TermId Verdict = verdictOf(C, S, R.Terms);
  TermId Result = Verdict || !C.Dest ? Verdict : resultOf(R, C);
  for (size_t I = 0; I < C.Args.size(); ++I)
    passArgument(R, C, I, Verdict, S);

  if (Callee == OpaqueCall::GivenUp ||
      (!C.Op.has(ir::Op::System) && !C.Op.Api && !Verdict)) {
    S.Past.SawUnknownCall = true;
    S.Past.MayHaveContext |= Callee != OpaqueCall::Direct ||
                             (S.Owned.Stack.empty() && maySetUp(C.Op));
    if (Callee == OpaqueCall::Direct && !C.Op.has(ir::Op::Logs))
      Driver(R, S).noteOpaqueWork();
    S.Past.SawIndirectCall |= Callee != OpaqueCall::Direct;
    S.Past.EndsInUnknownCall |=
        !C.Op.has(ir::Op::Logs) &&
        (Callee != OpaqueCall::Direct || C.Op.has(ir::Op::Destructs) ||
         soundsLikeCleanup(C.Op.Name));
  }
  if (Callee == OpaqueCall::GivenUp) {
    S.Owned.doubtAll();
    S.Past.loseTrack();
  }

  // A child process must not give back what its parent holds.
  if (C.Op.has(ir::Op::System) && C.Op.Name == "fork")
    S.Owned.doubtAll();

  if (C.Op.has(ir::Op::MayBeCaught) && !C.Op.has(ir::Op::Terminates)) {
    Out.push_back(S);
    leave(R, Out.back(), Exit::Throw, C.Chain);
    Out.back().Trace.Exception = C.Chain;
    if (!S.Trace.Failure)
      Out.back().Trace.Failure = C.Chain;
  }
  C.setResult(R, S, Result);
  Out.push_back(std::move(S));
}

} // namespace cudactx::engine

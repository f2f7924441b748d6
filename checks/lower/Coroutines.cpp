// Lowers coroutines.
//
// A call may return before the body has run, so to its callers it has no body.
// The body is checked by itself.

#include "lower/ErrorRecovery.h"
#include "lower/FunctionLowering.h"

namespace cudactx::lower {

ir::Function FunctionLowering::lowerCoroutine(const FunctionDecl *F) {
  Function = F;
  at(F->getLocation());
  describe(F);
  Out.Id = deriveSymbol(Out.Id, "the coroutine's body");
  Out.Result = ir::Function::ResultKind::Void;
  Out.ResultRecord = ir::NoSymbol;
  Out.IsInternal = true;
  Out.IsPublic = Out.IsNoexcept = false;
  bindParameters(F);
  if (hasErrors(F, Unit.Wanted.Errors)) {
    markBroken();
    return finish();
  }
  if (isLambdaBody(F))
    bindCaptures(cast<CXXMethodDecl>(F)->getParent());
  lowerBody(cast<CoroutineBodyStmt>(F->getBody())->getBody());
  B.terminate(ir::Terminator::Return);
  return finish();
}

void FunctionLowering::lowerCoreturn(const CoreturnStmt *Return) {
  at(Return->getKeywordLoc());
  ExprId Value = Unknown;
  // The promise hands the result on. Its call has the operand's conversions.
  const Expr *Result = Return->getOperand();
  if (const auto *Call = dyn_cast_or_null<CallExpr>(
          Return->getPromiseCall() ? Return->getPromiseCall()->IgnoreImplicit()
                                   : nullptr);
      Call && Call->getNumArgs() > 0)
    Result = Call->getArg(0);
  if (Result)
    fullExpression([&] {
      Operand Given = operand(Result);
      if (!isObject(Given.Type)) {
        Value = B.snapshot(valueOf(Given));
        return;
      }
      ExprId Copy = B.allocate();
      constructFrom(Copy, Given.Type.getUnqualifiedType(), Given);
      B.escape(Copy);
    });
  at(Return->getKeywordLoc());
  runCleanups(0);
  B.terminate(ir::Terminator::Return, Value);
}

ExprId FunctionLowering::evaluateSuspension(const CoroutineSuspendExpr *E) {
  const Expr *Awaited = E->getOperand();
  if (nameOf(E->getCommonExpr()->getType()->getAsRecordDecl()) ==
          "suspend_never" &&
      isa<CoawaitExpr>(E)) {
    evaluate(Awaited);
    return Unknown;
  }
  // Any code may run meanwhile, and the rest may be on another thread. That is
  // like a call through an unknown pointer.
  ir::Op Suspend{ir::Op::Call};
  Suspend.Name = isa<CoawaitExpr>(E) ? "co_await" : "co_yield";
  Suspend.Args = {{evaluate(Awaited), ir::Argument::Value}};
  if (isInTry()) {
    Suspend.Flags |= ir::Op::MayBeCaught;
    Suspend.Unwind = unwindTarget();
  }
  at(E->getKeywordLoc());
  B.emit(std::move(Suspend));
  return Unknown;
}

} // namespace cudactx::lower

// Lowers OpenMP directives.
//
// The thread that meets a parallel region takes part in it, so the region is
// lowered in place. The other threads run a copy that is made into a function.

#include "lower/FunctionLowering.h"
#include "clang/AST/StmtOpenMP.h"

namespace cudactx::lower {

/// Whether \p S compares the number of the thread, or a copy of it.
static bool testsThread(const Stmt *S) {
  auto IsNumber = [](const Expr *E) {
    if (const auto *Copy = dyn_cast_or_null<VarDecl>(slotOf(E));
        Copy && Copy->hasInit())
      E = Copy->getInit();
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    return Call && nameOf(Call->getDirectCallee()) == "omp_get_thread_num";
  };
  if (const auto *Not = dyn_cast<UnaryOperator>(S))
    return Not->getOpcode() == UO_LNot && IsNumber(Not->getSubExpr());
  const auto *Test = dyn_cast<BinaryOperator>(S);
  return Test && Test->isEqualityOp() &&
         (IsNumber(Test->getLHS()) || IsNumber(Test->getRHS()));
}

/// Whether other threads surely run all of the region.
static bool isRunByWorkers(const OMPExecutableDirective *Directive,
                           const ASTContext &AST) {
  if (!isParallelRegion(Directive) ||
      Directive->hasClausesOfKind<OMPIfClause>())
    return false;
  if (const auto *Count = Directive->getSingleClause<OMPNumThreadsClause>())
    if (evaluateConstant(Count->getNumThreads(), AST) == 1)
      return false;
  SmallVector<const Stmt *> Pending = {Directive->getRawStmt()};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (isa<OMPMasterDirective, OMPMaskedDirective>(S) || testsThread(S))
      return false;
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      Pending.push_back(Captured->getCapturedStmt());
    else
      llvm::append_range(Pending, S->children());
  }
  return true;
}

void FunctionLowering::startWorkers(const CapturedStmt *Region,
                                    SourceLocation Loc) {
  at(Loc);
  FunctionLowering Worker(Unit);
  Worker.Function = Function;
  Worker.at(Loc);
  ir::Function &Body = Worker.Out;
  Body.Id = deriveSymbol(Out.Id, "the region at " + Twine(B.Here.Offset));
  Body.Name = "the parallel region";
  Body.Loc = B.Here;
  Body.Is = ir::Function::Role::Lambda;
  Body.IsInternal = true;

  ir::Op Start{ir::Op::Spawn};
  Start.Callee = Body.Id;
  Start.Name = Body.Name;
  auto Share = [&](StringRef Name, QualType T, ExprId Address) {
    Start.Args.push_back({Address, ir::Argument::Object});
    return Worker.addParameter(
        Name, AST.getLValueReferenceType(T.getNonReferenceType()));
  };
  for (const CapturedStmt::Capture &Capture : Region->captures()) {
    if (Capture.capturesThis()) {
      Worker.This = Share("this", AST.VoidPtrTy, This);
    } else if (!Capture.capturesVariableArrayType()) {
      const VarDecl *Variable = Capture.getCapturedVar();
      Worker.Variables[Variable] = Share(nameOf(Variable), Variable->getType(),
                                         addressOf(Variable, Loc));
    }
  }
  Worker.lower(Region);
  Worker.B.terminate(ir::Terminator::Return);
  Unit.Out.Functions.push_back(Worker.finish());
  B.emit(std::move(Start));
}

void FunctionLowering::lowerDirective(const Stmt *S) {
  const auto *Directive = cast<OMPExecutableDirective>(S);
  // The workers keep their contexts from one region to the next.
  if (Unit.countParallelRegions() == 1 && isRunByWorkers(Directive, AST))
    startWorkers(Directive->getInnermostCapturedStmt(), S->getBeginLoc());
  for (const Stmt *Region : S->children())
    lower(Region);
}

} // namespace cudactx::lower

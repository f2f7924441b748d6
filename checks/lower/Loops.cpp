// Lowers loops.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

void FunctionLowering::loopBody(BlockId Exit, size_t ExitDepth, Action Body) {
  BlockId Next = B.newBlock();
  llvm::SaveAndRestore Break(BreakTarget, {Exit, ExitDepth});
  llvm::SaveAndRestore Continue(ContinueTarget, {Next, Cleanups.size()});
  Body();
  B.enter(Next);
}

void FunctionLowering::lowerLoop(const Stmt *Loop, const VarDecl *Variable,
                                 const Expr *Condition, const Expr *Step,
                                 Action Body) {
  BlockId Test = B.newBlock();
  BlockId Start = B.newBlock();
  BlockId Exit = B.newBlock();
  size_t Outer = Cleanups.size();
  B.enter(Test);
  scope(Loop, [&] {
    declare(Variable);
    if (Condition) {
      BlockId Leave = B.newBlock();
      llvm::SaveAndRestore Counted(CountedExit, Leave);
      branchOn(Condition, Start, Leave);
      B.enter(Leave);
      runCleanups(Outer);
      B.jump(Exit);
    }
    B.enter(Start);
    loopBody(Exit, Outer, Body);
    lower(Step);
  });
  B.jump(Test);
  B.enter(Exit);
}

void FunctionLowering::lowerDo(const DoStmt *Do) {
  BlockId Start = B.newBlock();
  BlockId Exit = B.newBlock();
  B.enter(Start);
  loopBody(Exit, Cleanups.size(), [&] { lowerScoped(Do->getBody()); });
  llvm::SaveAndRestore Counted(CountedExit, Exit);
  branchOn(Do->getCond(), Start, Exit);
  B.enter(Exit);
}

/// The `*__begin` in the initialiser of a range-for's variable.
static const Expr *elementOf(const CXXForRangeStmt *For) {
  const Decl *Iterator = For->getBeginStmt()->getSingleDecl();
  SmallVector<const Stmt *> Pending = {For->getLoopVariable()->getInit()};
  while (!Pending.empty()) {
    const auto *E = dyn_cast_or_null<Expr>(Pending.pop_back_val());
    if (!E)
      continue;
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
    if ((isa<UnaryOperator>(E) && slotOf(E) == Iterator) ||
        (Call && slotOf(Call->getArg(0)) == Iterator))
      return E->isGLValue() ? E : nullptr;
    llvm::append_range(Pending, E->children());
  }
  return nullptr;
}

void FunctionLowering::lowerRangeFor(const CXXForRangeStmt *For) {
  if (!For->getBeginStmt() || !For->getCond()) {
    markBroken();
    return;
  }
  lower(For->getInit());
  lower(For->getRangeStmt());
  const auto *Range = cast<VarDecl>(For->getRangeStmt()->getSingleDecl());
  if (const Expr *Element = elementOf(For);
      Element &&
      !Type.contentOf(Range->getType().getNonReferenceType()).isNull())
    return lowerIndexLoop(For, Range, Element);
  lower(For->getBeginStmt());
  lower(For->getEndStmt());
  lowerLoop(For, nullptr, For->getCond(), For->getInc(),
            [&] { lowerRangeBody(For); });
}

void FunctionLowering::lowerRangeBody(const CXXForRangeStmt *For) {
  scope(For->getBody(), [&] {
    lower(For->getLoopVarStmt());
    lowerScoped(For->getBody());
  });
}

void FunctionLowering::lowerIndexLoop(const CXXForRangeStmt *For,
                                      const VarDecl *Range,
                                      const Expr *Element) {
  ExprId Container = Variables.lookup(Range);
  QualType T = Range->getType().getNonReferenceType();
  std::optional<uint64_t> Length = Type.lengthOf(T);
  ExprId Size =
      Length ? B.constant(*Length) : B.load(Container, ir::builtin::Size);
  ExprId Counter = B.newLocal();
  ExprId Index = B.load(Counter);
  BlockId Test = B.newBlock();
  BlockId Start = B.newBlock();
  BlockId Exit = B.newBlock();
  at(For->getRangeInit()->getBeginLoc());
  B.assign(Counter, B.constant(0));
  B.enter(Test);
  B.branch(B.binary(Operator::Less, Index, Size), Start, Exit,
           /*IsCountedLoopTest=*/true);
  B.enter(Start);
  Substitutes[Element] =
      LibraryModels(*this).elementAt(Operand::lvalue(Container, T), Index);
  loopBody(Exit, Cleanups.size(), [&] { lowerRangeBody(For); });
  B.assign(Counter, B.binary(Operator::Add, Index, B.constant(1)));
  B.jump(Test);
  B.enter(Exit);
}

} // namespace cudactx::lower

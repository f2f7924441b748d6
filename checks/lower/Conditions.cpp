// Lowers conditions directly to branches.

#include "lower/FunctionLowering.h"
#include "clang/Basic/Builtins.h"

namespace cudactx::lower {

/// The constant that \p S assigns to \p Flag, if that is all it does.
static std::optional<bool> storedTruth(const Stmt *S, const Decl *Flag) {
  const auto *Store = dyn_cast_or_null<BinaryOperator>(S);
  if (!Store || Store->getOpcode() != BO_Assign ||
      slotOf(Store->getLHS()) != Flag)
    return std::nullopt;
  const auto *Value = dyn_cast<IntegerLiteral>(Store->getRHS());
  return Value ? std::optional(!Value->getValue().isZero()) : std::nullopt;
}

/// Extracts `c` from `({ c; })`, or from `({ int v; if (c) v = 1; else v = 0;
/// v; })`, which some macros use to make a boolean.
static const Expr *conditionOf(const StmtExpr *E) {
  const CompoundStmt *Block = E->getSubStmt();
  const auto *Result = dyn_cast_or_null<Expr>(Block->body_back());
  if (!Result || Block->size() != 3)
    return Block->size() == 1 ? Result : nullptr;
  const auto *Flag = dyn_cast_or_null<VarDecl>(slotOf(Result));
  const auto *Declaration = dyn_cast<DeclStmt>(Block->body_front());
  const auto *If = dyn_cast<IfStmt>(Block->body_begin()[1]);
  if (!Flag || !Declaration || !Declaration->isSingleDecl() ||
      Declaration->getSingleDecl() != Flag || !If || If->hasInitStorage() ||
      If->hasVarStorage() || storedTruth(If->getThen(), Flag) != true)
    return nullptr;
  const auto *Initial = dyn_cast_or_null<IntegerLiteral>(Flag->getInit());
  bool IsElseFalse = If->getElse() ? storedTruth(If->getElse(), Flag) == false
                                   : Initial && Initial->getValue().isZero();
  return IsElseFalse ? If->getCond() : nullptr;
}

/// A simpler expression with the same truth value as \p E, or null.
static const Expr *unwrapCondition(const Expr *E) {
  if (const Expr *Inner = E->IgnoreParens(); Inner != E)
    return Inner;
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
    return Full->getSubExpr();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return llvm::is_contained({CK_IntegralToBoolean, CK_PointerToBoolean,
                               CK_IntegralCast, CK_NoOp},
                              Cast->getCastKind())
               ? Cast->getSubExpr()
               : nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return llvm::is_contained({Builtin::BI__builtin_expect,
                               Builtin::BI__builtin_expect_with_probability,
                               Builtin::BI__builtin_unpredictable},
                              Call->getBuiltinCallee())
               ? Call->getArg(0)
               : nullptr;
  const auto *Block = dyn_cast<StmtExpr>(E);
  return Block ? conditionOf(Block) : nullptr;
}

static bool comparesCounter(const Expr *E, Types &Type) {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return Call->getOperator() == OO_ExclaimEqual &&
           Type.modelOf(Call->getArg(0)->getType()) == Model::Iterator;
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getOperator() == BO_NE &&
           Type.modelOf(Rewritten->getLHS()->getType()) == Model::Iterator;
  if (const auto *Step = dyn_cast<UnaryOperator>(E))
    return Step->isIncrementDecrementOp();
  const auto *Comparison = dyn_cast<BinaryOperator>(E);
  if (!Comparison || !Comparison->getLHS()->getType()->isIntegerType())
    return false;
  // `i != n` compares a counter, but `status != 0` does not.
  return Comparison->isRelationalOp() ||
         (Comparison->getOpcode() == BO_NE &&
          isa_and_nonnull<VarDecl>(slotOf(Comparison->getLHS())) &&
          !Comparison->getLHS()
               ->IgnoreParenImpCasts()
               ->getType()
               ->isEnumeralType() &&
          !isa<IntegerLiteral>(Comparison->getRHS()->IgnoreParenImpCasts()));
}

void FunctionLowering::branchOn(const Expr *E, BlockId IfTrue,
                                BlockId IfFalse) {
  Nesting Level(*this);
  if (!Level || E->containsErrors()) {
    markBroken();
    return;
  }
  SourceLocation Loc = E->getBeginLoc();
  size_t Outer = Cleanups.size();
  while (Cleanups.size() == Outer) {
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    if (const Expr *Inner = unwrapCondition(E)) {
      E = Inner;
    } else if (Unary && Unary->getOpcode() == UO_LNot) {
      E = Unary->getSubExpr();
      std::swap(IfTrue, IfFalse);
    } else if (Binary && Binary->isCommaOp()) {
      evaluate(Binary->getLHS());
      E = Binary->getRHS();
    } else if (Binary && Binary->isLogicalOp()) {
      return branchOnChain(Binary, IfTrue, IfFalse);
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      return choose(Choice,
                    [&](const Expr *Arm) { branchOn(Arm, IfTrue, IfFalse); });
    } else {
      break;
    }
  }
  ExprId Value = evaluate(E);
  at(Loc);
  if (Cleanups.size() > Outer)
    Value = B.snapshot(Value);
  popCleanups(Outer);
  B.branch(Value, IfTrue, IfFalse,
           IfFalse == CountedExit && comparesCounter(E, Type));
}

// Iterates, because the left-nested `a && b && c` can be too deep for
// recursion.
void FunctionLowering::branchOnChain(const BinaryOperator *E, BlockId IfTrue,
                                     BlockId IfFalse) {
  SmallVector<const Expr *> Reversed;
  const Expr *First = E;
  for (const BinaryOperator *Link = E;
       Link && Link->getOpcode() == E->getOpcode();
       Link = dyn_cast<BinaryOperator>(First)) {
    Reversed.push_back(Link->getRHS());
    First = Link->getLHS();
  }
  bool IsAnd = E->getOpcode() == BO_LAnd;
  for (const Expr *Following : llvm::reverse(Reversed)) {
    BlockId Next = B.newBlock();
    branchOn(std::exchange(First, Following), IsAnd ? Next : IfTrue,
             IsAnd ? IfFalse : Next);
    B.enter(Next);
  }
  branchOn(First, IfTrue, IfFalse);
}

ExprId FunctionLowering::evaluateLogical(const Expr *E) {
  ExprId Result = B.newTemporary();
  BlockId IfTrue = B.newBlock();
  BlockId IfFalse = B.newBlock();
  BlockId After = B.newBlock();
  branchOn(E, IfTrue, IfFalse);
  for (BlockId Arm : {IfTrue, IfFalse}) {
    B.enter(Arm);
    B.assign(Result, B.constant(Arm == IfTrue));
    B.jump(After);
  }
  B.enter(After);
  return B.load(Result);
}

void FunctionLowering::choose(const AbstractConditionalOperator *E,
                              llvm::function_ref<void(const Expr *)> Arm) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E)) {
    ExprId Common = B.snapshot(evaluate(Short->getCommon()));
    Substitutes[Short->getOpaqueValue()] = Common;
  }
  BlockId IfTrue = B.newBlock();
  BlockId IfFalse = B.newBlock();
  BlockId After = B.newBlock();
  branchOn(E->getCond(), IfTrue, IfFalse);
  for (BlockId Block : {IfTrue, IfFalse}) {
    size_t Outer = Cleanups.size();
    B.enter(Block);
    Arm(Block == IfTrue ? E->getTrueExpr() : E->getFalseExpr());
    popCleanups(Outer);
    B.jump(After);
  }
  B.enter(After);
}

ExprId FunctionLowering::evaluateChoice(const AbstractConditionalOperator *E) {
  ExprId Result = B.newTemporary();
  choose(E, [&](const Expr *Arm) { B.assign(Result, evaluate(Arm)); });
  return B.load(Result);
}

} // namespace cudactx::lower

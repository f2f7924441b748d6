// Lowers scalar expressions and lvalues.

#include "lower/FunctionLowering.h"

namespace cudactx::lower {

ExprId FunctionLowering::evaluate(const Expr *E) {
  Nesting Level(*this);
  if (!Level || !E || E->containsErrors() || E->isTypeDependent())
    return markBroken();
  E = skipWrappers(E);
  if (auto Entry = Substitutes.find(E); Entry != Substitutes.end())
    return Entry->second;
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evaluateMember(Member);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && Binary->isAssignmentOp())
    return evaluateAssignment(Binary);
  if (E->isPRValue() && isObject(E->getType()))
    return materialize(E);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return E->isPRValue() && !isa<FunctionDecl>(Reference->getDecl())
               ? constantOrUnknown(E)
               : addressOf(Reference->getDecl(), Reference->getLocation());
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return lowerCall(Call);
  if (Binary)
    return evaluateBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(Unary);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return evaluateChoice(Choice);
  return evaluateOther(E);
}

ExprId FunctionLowering::evaluateOther(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return B.constant(1);
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
    return B.constant(0);
  case Stmt::CXXThisExprClass:
    return This;
  case Stmt::ArrayInitIndexExprClass:
    return ArrayIndex;
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    ExprId Array = evaluate(Subscript->getBase());
    ExprId Index = evaluate(Subscript->getIdx());
    return E->isPRValue() ? Unknown : B.element(Array, Index);
  }
  case Stmt::MaterializeTemporaryExprClass:
    return evaluateTemporary(cast<MaterializeTemporaryExpr>(E));
  case Stmt::CompoundLiteralExprClass: {
    const Expr *Init = cast<CompoundLiteralExpr>(E)->getInitializer();
    return E->isPRValue() ? evaluate(Init) : materialize(Init);
  }
  case Stmt::InitListExprClass: {
    const auto *List = cast<InitListExpr>(E);
    return List->getNumInits() ? evaluate(List->getInit(0)) : B.constant(0);
  }
  case Stmt::StmtExprClass: {
    ExprId Result = Unknown;
    lowerStatementExpression(cast<StmtExpr>(E), [&](const Expr *Last) {
      Result = B.snapshot(fullValue(Last));
    });
    return Result;
  }
  case Stmt::CXXNewExprClass:
    return evaluateNew(cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass: {
    const auto *Delete = cast<CXXDeleteExpr>(E);
    ExprId Pointer = evaluate(Delete->getArgument());
    at(Delete->getBeginLoc());
    deleteObject(Pointer, Delete->getDestroyedType(), Delete->isArrayForm());
    return Unknown;
  }
  case Stmt::CXXThrowExprClass:
    lowerThrow(cast<CXXThrowExpr>(E));
    return Unknown;
  case Stmt::AtomicExprClass:
    return evaluateAtomic(cast<AtomicExpr>(E));
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass:
    return evaluateSuspension(cast<CoroutineSuspendExpr>(E));
  case Stmt::BlockExprClass:
    return markBroken();
  default:
    // Literals, sizeof, type traits and the like.
    return E->isPRValue() ? constantOrUnknown(E) : Unknown;
  }
}

ExprId FunctionLowering::constantOrUnknown(const Expr *E) {
  std::optional<int64_t> Value = evaluateConstant(E, AST);
  return Value ? B.constant(*Value) : Unknown;
}

ExprId FunctionLowering::addressOf(const ValueDecl *D, SourceLocation Loc) {
  if (auto Entry = Variables.find(D); Entry != Variables.end())
    return Entry->second;
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    return B.function(Unit.requireAddress(F, Loc));
  if (const auto *Part = dyn_cast<BindingDecl>(D))
    return evaluate(Part->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return Unknown;
  if (Variable->hasLocalStorage())
    return Function ? Unknown : markBroken();
  if (Type.modelOf(Variable->getType()) == Model::Inert &&
      Unit.Origin.isStandard(Variable))
    return Unknown;
  ExprId Address = B.global(Unit.requireGlobal(Variable));
  return Variable->getType()->isReferenceType() ? B.load(Address) : Address;
}

ExprId FunctionLowering::addressOfField(ExprId Object, const FieldDecl *Field) {
  switch (Type.modelOf(Field->getParent())) {
  case Model::Pair:
    return B.field(Object, Field->getFieldIndex() == 0 ? ir::builtin::First
                                                       : ir::builtin::Second);
  case Model::Array:
    return Object;
  default:
    return B.field(Object, Unit.Names.mention(Field));
  }
}

ExprId FunctionLowering::evaluateMember(const MemberExpr *E) {
  ExprId Object = evaluate(E->getBase());
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return isa<EnumConstantDecl>(E->getMemberDecl())
               ? constantOrUnknown(E)
               : addressOf(E->getMemberDecl(), E->getMemberLoc());
  ExprId Address = addressOfField(Object, Field);
  // In C, a member of a call's result is an rvalue.
  bool IsLoaded = Field->getType()->isReferenceType() ||
                  (E->isPRValue() && !isObject(E->getType()));
  return IsLoaded ? B.load(Address) : Address;
}

ExprId FunctionLowering::evaluateLoad(const Expr *E) {
  const auto *Reference = dyn_cast<DeclRefExpr>(E->IgnoreParens());
  if (Reference && Reference->getType().isConstQualified() &&
      !isa<ParmVarDecl>(Reference->getDecl()))
    if (ExprId Value = constantOrUnknown(Reference))
      return Value;
  // Loading in each arm keeps the addresses of both variables from escaping.
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E->IgnoreParens())) {
    ExprId Result = B.newTemporary();
    Nesting Level(*this);
    if (Level)
      choose(Choice,
             [&](const Expr *Arm) { B.assign(Result, evaluateLoad(Arm)); });
    return B.load(Result);
  }
  return B.load(evaluate(E));
}

ExprId FunctionLowering::evaluateCast(const CastExpr *E) {
  const Expr *Source = E->getSubExpr();
  if (E->getCastKind() == CK_LValueToRValue)
    return evaluateLoad(Source);
  ExprId Value = evaluate(Source);
  std::optional<int64_t> Known = B.constantOf(Value);
  if (Known)
    Known = unwrap(*Known, Source->getType(), AST);
  switch (E->getCastKind()) {
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
  case CK_MemberPointerToBoolean:
    return B.isNonZero(Value);
  case CK_IntegralCast:
    return Known ? B.constant(wrapTo(*Known, E->getType(), AST)) : Value;
  case CK_IntegralToFloating:
    return Known ? B.constant(encodeFloat(static_cast<double>(*Known)))
                 : Unknown;
  case CK_NullToPointer:
  case CK_NullToMemberPointer:
    return B.constant(0);
  case CK_Dynamic:
    if (E->isGLValue())
      return Value;
    // The cast may fail, and its result may be kept.
    B.escape(Value);
    return Unknown;
  case CK_ToVoid:
  case CK_FloatingToIntegral:
  case CK_LValueToRValueBitCast:
    return Unknown;
  default:
    return Value;
  }
}

ExprId FunctionLowering::evaluateTemporary(const MaterializeTemporaryExpr *E) {
  const Expr *Init = E->getSubExpr();
  ExprId Address = B.newLocal();
  if (!isObject(Init->getType())) {
    ExprId Value = evaluate(Init);
    if (B.constantOf(Value) || B[Value].Is == ir::Expr::Function)
      KnownTemporaries[Address] = Value;
    B.consume(Address, Value);
    return Address;
  }
  initialize(Address, Init);
  StorageDuration Duration = E->getStorageDuration();
  if (Duration != SD_FullExpression && Duration != SD_Automatic)
    B.escape(Address);
  else if (Type.needsDestruction(Init->getType()))
    push({Cleanup::Destroy, Address, Init->getType(), nullptr,
          /*OnlyOnUnwind=*/false, /*IsExtended=*/Duration == SD_Automatic});
  return Address;
}

void FunctionLowering::lowerStatementExpression(
    const StmtExpr *E, llvm::function_ref<void(const Expr *)> Last) {
  const CompoundStmt *Block = E->getSubStmt();
  scope(Block, [&] {
    for (const Stmt *S : Block->body())
      if (S == Block->body_back() && isa<Expr>(S))
        Last(cast<Expr>(S));
      else
        lower(S);
  });
}

Operand FunctionLowering::operand(const Expr *E) {
  return {evaluate(E), E->getType(), E->isGLValue() || isObject(E->getType()),
          !E->isLValue(), E};
}

ExprId FunctionLowering::valueOf(const Operand &O) {
  if (!O.IsAddress || O.Type->isFunctionType() || O.Type->isArrayType())
    return O.Id;
  if (O.Type->isNullPtrType())
    return B.constant(0);
  if (ExprId Known = KnownTemporaries.lookup(O.Id))
    return Known;
  return B.load(O.Id);
}

const Expr *skipWrappers(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    if (const auto *Constant = dyn_cast<ConstantExpr>(E);
        Constant && E->isPRValue() && E->getType()->isScalarType())
      return E;
    if (const auto *Full = dyn_cast<FullExpr>(E))
      E = Full->getSubExpr();
    else if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(E))
      E = Bind->getSubExpr();
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(E))
      E = Argument->getExpr();
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
      E = Member->getExpr();
    else if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
      E = Parameter->getReplacement();
    else if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
      E = Rewritten->getSemanticForm();
    else
      return E;
  }
}

} // namespace cudactx::lower

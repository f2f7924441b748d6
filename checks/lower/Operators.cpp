// Lowers the built-in operators.

#include "lower/FunctionLowering.h"

namespace cudactx::lower {

static std::optional<Operator> operatorOf(BinaryOperatorKind Kind) {
  static constexpr std::pair<BinaryOperatorKind, Operator> Table[] = {
      {BO_EQ, Operator::Equal},      {BO_NE, Operator::NotEqual},
      {BO_LT, Operator::Less},       {BO_LE, Operator::LessEqual},
      {BO_GT, Operator::Greater},    {BO_GE, Operator::GreaterEqual},
      {BO_Add, Operator::Add},       {BO_Sub, Operator::Subtract},
      {BO_Mul, Operator::Multiply},  {BO_Div, Operator::Divide},
      {BO_Rem, Operator::Remainder}, {BO_And, Operator::And},
      {BO_Or, Operator::Or},         {BO_Xor, Operator::Xor},
      {BO_Shl, Operator::ShiftLeft}, {BO_Shr, Operator::ShiftRight}};
  for (auto [From, To] : Table)
    if (From == Kind)
      return To;
  return std::nullopt;
}

ExprId FunctionLowering::compute(BinaryOperatorKind Kind, const Operand &Left,
                                 const Operand &Right) {
  std::optional<Operator> Op = operatorOf(Kind);
  bool Compares = BinaryOperator::isComparisonOp(Kind);
  if (!Op || !Left.Type->isScalarType() ||
      (!Compares &&
       (Left.Type->isFloatingType() || Right.Type->isFloatingType())))
    return Unknown;
  if (!Compares && Right.Type->isPointerType())
    return Left.Type->isPointerType() ? Unknown : B.element(Right.Id, Left.Id);
  if (!Compares && Left.Type->isPointerType())
    return B.element(Left.Id, Kind == BO_Add
                                  ? Right.Id
                                  : B.binary(*Op, B.constant(0), Right.Id));

  std::optional<int64_t> First = B.constantOf(Left.Id);
  std::optional<int64_t> Second = B.constantOf(Right.Id);
  // Large unsigned values are represented as negative, which breaks their
  // ordering.
  if (Left.Type->isUnsignedIntegerOrEnumerationType()) {
    if (Second == 0 && (Kind == BO_GT || Kind == BO_LE))
      return Kind == BO_GT ? B.isNonZero(Left.Id) : B.isZero(Left.Id);
    if (Second == 1 && (Kind == BO_GE || Kind == BO_LT))
      return Kind == BO_GE ? B.isNonZero(Left.Id) : B.isZero(Left.Id);
    if (First == 0 && (Kind == BO_LT || Kind == BO_GE))
      return Kind == BO_LT ? B.isNonZero(Right.Id) : B.isZero(Right.Id);
    bool DependsOnOrder = BinaryOperator::isRelationalOp(Kind) ||
                          Kind == BO_Div || Kind == BO_Rem || Kind == BO_Shr;
    if (DependsOnOrder && (First.value_or(0) < 0 || Second.value_or(0) < 0))
      return Unknown;
  }
  ExprId Result = B.binary(*Op, Left.Id, Right.Id);
  if (std::optional<int64_t> Folded = B.constantOf(Result))
    return B.constant(wrapTo(*Folded, Left.Type, AST));
  return Result;
}

ExprId FunctionLowering::evaluateUnary(const UnaryOperator *E) {
  Operand Inner = operand(E->getSubExpr());
  auto Constant = [&](int64_t Value) {
    return Operand::value(B.constant(Value), AST.IntTy);
  };
  if (E->isIncrementDecrementOp()) {
    at(E->getOperatorLoc());
    ExprId Old = B.load(Inner.Id);
    ExprId Result = E->isPostfix() ? B.snapshot(Old) : Old;
    B.assign(Inner.Id, compute(E->isIncrementOp() ? BO_Add : BO_Sub,
                               Operand::value(Old, Inner.Type), Constant(1)));
    return E->isGLValue() ? Inner.Id : Result;
  }
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
    return Inner.Id;
  case UO_Minus:
    return compute(BO_Sub, Operand::value(B.constant(0), Inner.Type), Inner);
  case UO_Not:
    return compute(BO_Xor, Inner, Constant(-1));
  case UO_LNot:
    return B.isZero(Inner.Id);
  default:
    return Unknown;
  }
}

ExprId FunctionLowering::evaluateBinary(const BinaryOperator *E) {
  if (E->isLogicalOp())
    return evaluateLogical(E);
  Operand Left = operand(E->getLHS());
  Operand Right = operand(E->getRHS());
  if (E->isCommaOp())
    return Right.Id;
  if (E->isPtrMemOp()) {
    // Any member may be read or written through it.
    B.escape(Left.Id);
    return Unknown;
  }
  // `flag == true` is the same condition as `flag`.
  if (E->isEqualityOp())
    for (auto [Flag, True] : {std::pair(Left, Right), std::pair(Right, Left)})
      if (B.constantOf(True.Id) == 1 && Flag.Source &&
          isBoolean(Flag.Source->IgnoreParenImpCasts()->getType()))
        return E->getOpcode() == BO_EQ ? B.isNonZero(Flag.Id)
                                       : B.isZero(Flag.Id);
  return compute(E->getOpcode(), Left, Right);
}

ExprId FunctionLowering::evaluateAssignment(const BinaryOperator *E) {
  // Only C assigns a struct with the built-in operator.
  if (isObject(E->getType())) {
    ExprId Dest = B.snapshot(evaluate(E->getLHS()));
    at(E->getBeginLoc());
    initialize(Dest, E->getRHS());
    return Dest;
  }
  Operand Right = operand(E->getRHS());
  ExprId Dest = evaluate(E->getLHS());
  at(E->getBeginLoc());
  if (E->isCompoundAssignmentOp())
    B.assign(Dest,
             compute(BinaryOperator::getOpForCompoundAssignment(E->getOpcode()),
                     Operand::value(B.load(Dest), E->getLHS()->getType()),
                     Right));
  else
    B.consume(Dest, Right.Id);
  return E->isGLValue() ? Dest : B.load(Dest);
}

ExprId FunctionLowering::evaluateAtomic(const AtomicExpr *E) {
  // The address comes first, then the memory order, then any value.
  SmallVector<ExprId> Operands;
  for (const Stmt *Child : E->children())
    Operands.push_back(evaluate(cast<Expr>(Child)));
  ExprId Address = Operands.front();
  StringRef Name = E->getOpAsString();
  if (Operands.size() == 2 && Name.contains("load"))
    return B.load(Address);
  at(E->getBeginLoc());
  ExprId Old = B.snapshot(B.load(Address));
  ExprId Value = Operands.size() > 2 ? Operands[2] : Unknown;
  if (bool Adds = Name.contains("_add"); Adds || Name.contains("_sub")) {
    B.assign(Address,
             B.binary(Adds ? Operator::Add : Operator::Subtract, Old, Value));
    return Name.ends_with("fetch") ? B.load(Address) : Old;
  }
  if (isOneOf(Name, {"__atomic_store_n", "__atomic_exchange_n",
                     "__c11_atomic_store", "__c11_atomic_exchange"})) {
    B.assign(Address, Value);
    return Old;
  }
  for (ExprId Other : Operands)
    B.escape(Other);
  if (E->isCmpXChg() || Name.contains("load"))
    B.assign(Value, Unknown);
  B.assign(Address, Unknown);
  return Unknown;
}

} // namespace cudactx::lower

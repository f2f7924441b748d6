// Lowers expressions, other than calls.

#include "python/lower/FunctionLowering.h"

using namespace llvm;

namespace cudactx::python {

void FunctionLowering::escape(ExprId Expr, ArrayRef<Value> May) {
  if (any_of(May, [](Value V) { return isFollowed(V); }))
    B.escape(Expr);
}

ExprId FunctionLowering::makeTuple(ArrayRef<ExprId> Items, bool HasSize) {
  ExprId Tuple = B.allocate();
  if (HasSize)
    B.assign(Tuple, ir::builtin::Size, B.constant(Items.size()));
  for (auto [Position, Item] : enumerate(Items))
    if (Item)
      B.assign(B.element(B.field(Tuple, ir::builtin::Elements),
                         B.constant(Position)),
               Item);
  return Tuple;
}

ExprId FunctionLowering::itemOf(ExprId Tuple, int64_t Position) {
  return B.load(
      B.element(B.field(Tuple, ir::builtin::Elements), B.constant(Position)));
}

/// The address of a name or an attribute; Unknown if its stores do not matter.
ExprId FunctionLowering::placeOf(const Node &Target) {
  Variable *Place = meaningOf(Target).Place;
  ExprId Object =
      Target.Is == Kind::Name ? Unknown : lower(Target[Field::Value]);
  if (!Place)
    return Unknown;
  if (Place->Is != Variable::Attribute)
    return addressOf(*Place);
  return isFollowed(*Place) ? B.field(Object, Unit.mention(*Place)) : Unknown;
}

/// \p Attribute has the name and the meaning.
ExprId FunctionLowering::lowerAttribute(const Node &Object,
                                        const Node &Attribute) {
  const Values &May = meaningOf(Attribute).May;
  Variable *Place = meaningOf(Attribute).Place;
  ExprId Receiver = lower(Object);
  const Values &Receivers = meaningOf(Object).May;
  if (Place && Place->Holds.size() == 1 && Place->Holds[0].isFunction() &&
      Place->Holds[0].scope().isProperty())
    return invokeMethod(Receivers, Attribute.Text,
                        {Attribute,
                         locate(Attribute.Begin),
                         Attribute.Text.str(),
                         {Receiver, Receivers}});
  bool IsStored = Place && Place->Is == Variable::Attribute &&
                  !Place->merged().Sources.empty();
  // A bound method is its receiver, and so is the `value` of a number.
  if (!IsStored && any_of(May, [&](Value V) {
        return V.Is == Value::Method || V.name().contains("().") ||
               (Attribute.Text == "value" && V.Is == Value::Library);
      }))
    return Receiver;
  if (Place && Place->Is != Variable::Attribute) {
    // A subclass may have another.
    bool IsAmbiguous = any_of(Receivers, [&](Value V) {
      return (V.Is == Value::Instance || V.Is == Value::Class) &&
             V.scope().findMember(Attribute.Text) != Place;
    });
    return IsAmbiguous ? Unknown : B.load(addressOf(*Place));
  }
  if (Place)
    return isFollowed(*Place) ? B.load(Receiver, Unit.mention(*Place))
                              : Unknown;
  return B.constantOf(Receiver) || !keepsConditions()
             ? Unknown
             : B.load(Receiver,
                      ir::deriveSymbol(ir::NoSymbol, "." + Attribute.Text));
}

void FunctionLowering::lowerComprehension(const Node &E, ArrayRef<Node> Loops) {
  if (Loops.empty()) {
    for (const Node &Item : E.Children)
      if (Item.Role != Field::Generators)
        escape(lower(Item), meaningOf(Item).May);
    return;
  }
  lower(Loops.front()[Field::Iter]);
  // Most are of no interest, and a loop costs the engine several rounds.
  bool HasCall = false;
  walk(E, [&](const Node &N) {
    HasCall |=
        N.Is == Kind::Call && any_of(meaningOf(N[Field::Func]).May,
                                     [&](Value V) { return matters(V); });
    return !HasCall;
  });
  if (HasCall)
    lowerLoop(nullptr, [&] {
      assign(Loops.front()[Field::Target], Unknown, {});
      lowerComprehension(E, Loops.drop_front());
    });
}

ExprId FunctionLowering::lowerContainer(const Node &E) {
  SmallVector<ExprId> Items;
  for (const Node &Item : E.Children)
    Items.push_back(lower(Item));
  const Values &May = meaningOf(E).May;
  // A tuple of flags and numbers may decide what the caller does.
  if (countParts(May) && any_of(zip(E.Children, Items), [&](auto Pair) {
        return B.constantOf(std::get<1>(Pair)) ? E.Role == Field::Value
                                               : isFollowed(May.front());
      }))
    return makeTuple(Items);
  for (auto [Item, Expr] : zip(E.Children, Items))
    escape(Expr, meaningOf(Item).May);
  return Unknown;
}

/// `a if test else b`, `a or b` and `a and b`.
ExprId FunctionLowering::lowerChoice(const Node &E) {
  ExprId Result = B.newTemporary();
  BlockId After = B.newBlock();
  if (E.Is == Kind::IfExp) {
    BlockId Then = B.newBlock(), Else = B.newBlock();
    branch(E[Field::Test], Then, Else, E);
    for (auto [Block, Which] :
         {std::pair(Then, Field::Body), std::pair(Else, Field::OrElse)}) {
      B.enter(Block);
      B.assign(Result, lower(E[Which]));
      B.jump(After);
    }
  } else {
    for (const Node &Operand : E.all(Field::Values)) {
      BlockId Next = B.newBlock();
      B.assign(Result, lowerOperand(Operand, /*IsRepeatable=*/true));
      if (&Operand == &E.Children.back())
        break;
      bool IsOr = E[Field::Op].Is == Kind::Or;
      B.branch(B.load(Result), IsOr ? After : Next, IsOr ? Next : After);
      B.enter(Next);
    }
  }
  B.enter(After);
  return B.load(Result);
}

static ir::Symbol hashText(const Node &E) {
  ir::Symbol Hash = ir::NoSymbol;
  walk(E, [&](const Node &N) {
    Hash = ir::deriveSymbol(Hash, Twine(static_cast<unsigned>(N.Is)) + N.Text +
                                      Twine(N.Number));
    return true;
  });
  return Hash;
}

/// What is not followed is taken to be the same wherever it is written alike,
/// so that a push and a pop under one condition stay together.
ExprId FunctionLowering::byText(ir::Symbol Hash, bool IsRepeatable) {
  return IsRepeatable && keepsConditions() ? B.load(B.global(Hash)) : Unknown;
}

ExprId FunctionLowering::lowerOperand(const Node &E, bool IsRepeatable) {
  ExprId Result = lower(E);
  return Result ? Result : byText(hashText(E), IsRepeatable);
}

ExprId FunctionLowering::lowerComparison(const Node &E, bool IsRepeatable) {
  static constexpr std::pair<Kind, Operator> Operators[] = {
      {Kind::Eq, Operator::Equal},   {Kind::NotEq, Operator::NotEqual},
      {Kind::Is, Operator::Equal},   {Kind::IsNot, Operator::NotEqual},
      {Kind::Lt, Operator::Less},    {Kind::LtE, Operator::LessEqual},
      {Kind::Gt, Operator::Greater}, {Kind::GtE, Operator::GreaterEqual}};
  if (isMainTest(E))
    return B.constant(RunsAsScript);
  const Node &First = E[Field::Left], &Second = E[Field::Comparators];
  ExprId Left = lowerOperand(First, IsRepeatable);
  ExprId Right = lowerOperand(Second, IsRepeatable);
  Kind Op = E[Field::Ops].Is;
  if (E.all(Field::Ops).size() > 1)
    return Unknown;
  if (Op == Kind::In || Op == Kind::NotIn) {
    ir::Symbol Pair =
        ir::deriveSymbol(hashText(First), Twine(hashText(Second)));
    ExprId Contains = byText(Pair, IsRepeatable);
    return Op == Kind::In ? Contains : B.isZero(Contains);
  }
  const auto *Found =
      find_if(Operators, [&](auto Entry) { return Entry.first == Op; });
  // Zero is null too in the IR, and is not None.
  const Values &May = meaningOf(First).May;
  if (Second.Literal == Node::None && is_contained(May, Value{Value::Zero}))
    Left = is_contained(May, Value{Value::None})
               ? byText(hashText(First), IsRepeatable)
               : B.constant(1);
  return B.binary(Found->second, Left, Right);
}

/// \p Parent is the statement or the expression that has the test.
void FunctionLowering::branch(const Node &Test, BlockId IfTrue, BlockId IfFalse,
                              const Node &Parent) {
  if (Test.Is == Kind::UnaryOp && Test[Field::Op].Is == Kind::Not)
    return branch(Test[Field::Operand], IfFalse, IfTrue, Parent);
  if (Test.Is == Kind::BoolOp) {
    ArrayRef<Node> Operands = Test.all(Field::Values);
    for (const Node &Operand : Operands.drop_back()) {
      BlockId Next = B.newBlock();
      bool IsOr = Test[Field::Op].Is == Kind::Or;
      branch(Operand, IsOr ? IfTrue : Next, IsOr ? Next : IfFalse, Parent);
      B.enter(Next);
    }
    return branch(Operands.back(), IfTrue, IfFalse, Parent);
  }
  bool IsRepeatable = Parent.Is != Kind::While && Parent.Is != Kind::Assert;
  ExprId Condition = Test.Is == Kind::Compare
                         ? lowerComparison(Test, IsRepeatable)
                         : lowerOperand(Test, IsRepeatable);
  B.Here = Parent.Is == Kind::Assert ? ir::Location() : locate(Test.Begin);
  B.branch(Condition, IfTrue, IfFalse);
}

void FunctionLowering::when(ExprId Condition, Action Then) {
  ir::Location Here = std::exchange(B.Here, {});
  B.when(Condition, [&] {
    B.Here = Here;
    Then();
  });
  B.Here = Here;
}

void FunctionLowering::assume(ExprId Condition) {
  when(B.isZero(Condition), [&] { B.terminate(ir::Terminator::Unreachable); });
}

/// \p Target is what the value is about to be assigned to.
ExprId FunctionLowering::lower(const Node &E, const Node *Target) {
  if (std::optional<int64_t> Known = constantOf(*Active->Frame, E))
    return B.constant(*Known);
  const auto &[May, Place] = meaningOf(E);
  if (May.size() == 1 && isContext(May[0]) && !May[0].name().ends_with("()") &&
      !(Place && Place->Is != Variable::Global))
    return B.load(B.global(contextOfModule(May[0].name().rsplit('.').first)));
  switch (E.Is) {
  case Kind::Name:
    return Place ? B.load(addressOf(*Place)) : Unknown;
  case Kind::Attribute:
    return lowerAttribute(E[Field::Value], E);
  case Kind::Call:
    return lowerCall(E, Target);
  case Kind::Subscript: {
    ExprId Container = lower(E[Field::Value]);
    const Node &Index = E[Field::Slice];
    lower(Index);
    if (Index.Literal == Node::Integer &&
        countParts(meaningOf(E[Field::Value]).May))
      return itemOf(Container, Index.Number);
    if (droppedBy(Index) == 1 &&
        any_of(meaningOf(E[Field::Value]).May, isTupleWithStatus)) {
      ExprId Outputs = makeTuple(itemOf(Container, 1), /*HasSize=*/false);
      B.assign(Outputs, ir::builtin::Size,
               B.binary(Operator::Subtract,
                        B.load(Container, ir::builtin::Size), B.constant(1)));
      return Outputs;
    }
    if (Index.Is == Kind::Slice)
      escape(Container, May);
    return Unknown;
  }
  case Kind::NamedExpr: {
    ExprId New = B.snapshot(lower(E[Field::Value], E.find(Field::Target)));
    assign(E[Field::Target], New, May);
    return New;
  }
  case Kind::Await:
    return lower(E[Field::Value], Target);
  case Kind::Yield: {
    ExprId Yielded = lower(E[Field::Value]);
    if (Active->Yield)
      Active->Yield(Yielded, E);
    else
      escape(Yielded, meaningOf(E[Field::Value]).May);
    return Unknown;
  }
  case Kind::IfExp:
  case Kind::BoolOp:
    return lowerChoice(E);
  case Kind::Compare:
    return lowerComparison(E, /*IsRepeatable=*/true);
  case Kind::UnaryOp: {
    ExprId Operand = lower(E[Field::Operand]);
    return E[Field::Op].Is == Kind::Not ? B.isZero(Operand) : Unknown;
  }
  case Kind::Lambda:
    return Unknown;
  default:
    if (!E.isComprehension())
      return lowerContainer(E);
    lowerComprehension(E, E.all(Field::Generators));
    return Unknown;
  }
}

} // namespace cudactx::python

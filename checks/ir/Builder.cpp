// Assembles the expressions and blocks of one function.

#include "ir/Builder.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/xxhash.h"
#include <cassert>

namespace cudactx::ir {

Symbol deriveSymbol(Symbol Parent, const llvm::Twine &Name) {
  llvm::SmallString<256> Text;
  Symbol Hash =
      llvm::xxh3_64bits((llvm::Twine(Parent) + " " + Name).toStringRef(Text)) >>
      1;
  return std::max(Hash, FirstHashedSymbol);
}

Builder::Builder(Function &F) : F(F) {
  assert(F.Exprs.empty() && F.Blocks.empty() &&
         "the function already has a body");
  F.Exprs.emplace_back();
  enter(newBlock());
}

ExprId Builder::intern(const Expr &E) {
  assert(E.Left < F.Exprs.size() && E.Right < F.Exprs.size() &&
         "operands must precede their users");
  unsigned Kind = (E.Is << 8) | static_cast<unsigned>(E.Op);
  auto [Entry, IsNew] =
      Ids.try_emplace({Kind, E.Left, E.Right, E.Value}, F.Exprs.size());
  if (IsNew)
    F.Exprs.push_back(E);
  return Entry->second;
}

static Expr leaf(Expr::Kind Kind, uint64_t Value) {
  return {Kind, Operator::Equal, Unknown, Unknown, static_cast<int64_t>(Value)};
}

ExprId Builder::constant(int64_t Value) {
  return intern(leaf(Expr::Constant, Value));
}

ExprId Builder::global(Symbol Id) { return intern(leaf(Expr::Global, Id)); }

ExprId Builder::function(Symbol Id) { return intern(leaf(Expr::Function, Id)); }

ExprId Builder::field(ExprId Object, Symbol Id) {
  Expr Field = leaf(Expr::Field, Id);
  Field.Left = Object;
  return Object ? intern(Field) : Unknown;
}

ExprId Builder::element(ExprId Array, ExprId Index) {
  if (!Array || constantOf(Array))
    return Unknown;
  return intern({Expr::Element, Operator::Equal, Array, Index});
}

ExprId Builder::load(ExprId Address) {
  if (!Address || constantOf(Address))
    return Unknown;
  return intern({Expr::Load, Operator::Equal, Address});
}

std::optional<int64_t> Builder::constantOf(ExprId Id) const {
  if (F.Exprs[Id].Is != Expr::Constant)
    return std::nullopt;
  return F.Exprs[Id].Value;
}

static std::optional<int64_t> fold(Operator Op, int64_t Left, int64_t Right) {
  auto Bits = static_cast<uint64_t>(Left);
  bool CanDivide = Right != 0 && (Right != -1 || Left != INT64_MIN);
  bool CanShift = Right >= 0 && Right < 64;
  switch (Op) {
  case Operator::Equal:
    return Left == Right;
  case Operator::NotEqual:
    return Left != Right;
  case Operator::Less:
    return Left < Right;
  case Operator::LessEqual:
    return Left <= Right;
  case Operator::Greater:
    return Left > Right;
  case Operator::GreaterEqual:
    return Left >= Right;
  case Operator::Add:
    return Bits + Right;
  case Operator::Subtract:
    return Bits - Right;
  case Operator::Multiply:
    return Bits * Right;
  case Operator::Divide:
    return CanDivide ? std::optional(Left / Right) : std::nullopt;
  case Operator::Remainder:
    return CanDivide ? std::optional(Left % Right) : std::nullopt;
  case Operator::And:
    return Left & Right;
  case Operator::Or:
    return Left | Right;
  case Operator::Xor:
    return Left ^ Right;
  case Operator::ShiftLeft:
    return CanShift ? std::optional<int64_t>(Bits << Right) : std::nullopt;
  case Operator::ShiftRight:
    return CanShift ? std::optional(Left >> Right) : std::nullopt;
  }
  return std::nullopt;
}

ExprId Builder::binary(Operator Op, ExprId Left, ExprId Right) {
  if (!Left || !Right)
    return Unknown;
  if (!constantOf(Left) || !constantOf(Right))
    return intern({Expr::Binary, Op, Left, Right});
  std::optional<int64_t> Result =
      fold(Op, F.Exprs[Left].Value, F.Exprs[Right].Value);
  return Result ? constant(*Result) : Unknown;
}

ExprId Builder::isZero(ExprId Value) {
  return binary(Operator::Equal, Value, constant(0));
}

ExprId Builder::isNonZero(ExprId Value) {
  const Expr &E = F.Exprs[Value];
  if (E.Is == Expr::Binary && E.Op <= Operator::GreaterEqual)
    return Value;
  return binary(Operator::NotEqual, Value, constant(0));
}

ExprId Builder::newLocal() {
  Locals.push_back(LocalKind::Variable);
  return intern(leaf(Expr::Local, Locals.size() - 1));
}

ExprId Builder::newVariable(const Location &Declaration) {
  F.Declarations.resize(Locals.size());
  F.Declarations.push_back(Declaration);
  return newLocal();
}

ExprId Builder::newTemporary() {
  ExprId Address = newLocal();
  Locals.back() = LocalKind::Temporary;
  return Address;
}

void Builder::freeze(ExprId Address) {
  assert(F.Exprs[Address].Is == Expr::Local && "only a local can be frozen");
  Locals[F.Exprs[Address].Value] = LocalKind::Frozen;
}

bool Builder::isLocal(ExprId Address, LocalKind Kind) const {
  const Expr &E = F.Exprs[Address];
  return E.Is == Expr::Local && Locals[E.Value] == Kind;
}

bool Builder::isStable(ExprId Value) const {
  const Expr &E = F.Exprs[Value];
  if (E.Is == Expr::Load)
    return isLocal(E.Left, LocalKind::Frozen) ||
           isLocal(E.Left, LocalKind::Temporary);
  // Treat a non-constant Right as unstable, to avoid recursing on long chains.
  return (!E.Right || constantOf(E.Right)) && (!E.Left || isStable(E.Left));
}

ExprId Builder::snapshot(ExprId Value) {
  FreshResult = Unknown;
  if (isStable(Value))
    return Value;
  ExprId Copy = newTemporary();
  assign(Copy, Value);
  return load(Copy);
}

Block &Builder::openBlock() {
  if (Open == NoBlock)
    enter(newBlock());
  return F.Blocks[Open];
}

void Builder::emit(Op Op) {
  Op.Loc = Here;
  FreshResult = Op.Is == Op::Call ? load(Op.Dest) : Unknown;
  openBlock().Ops.push_back(std::move(Op));
  ++Operations;
}

void Builder::assign(ExprId Dest, ExprId Value) {
  if (Dest)
    emit({Op::Assign, 0, Dest, Value});
  else
    escape(Value);
}

void Builder::consume(ExprId Dest, ExprId Value) {
  std::vector<Op> &Ops = openBlock().Ops;
  if (Dest && Value && Value == std::exchange(FreshResult, Unknown) &&
      !Ops.empty())
    Ops.back().Dest = Dest;
  else
    assign(Dest, Value);
}

void Builder::zero(ExprId Dest) {
  if (Dest)
    emit({Op::Zero, 0, Dest});
}

void Builder::forget(ExprId Dest) {
  if (Dest)
    emit({Op::Forget, 0, Dest});
}

void Builder::escape(ExprId Value) {
  if (Value && !constantOf(Value))
    emit({Op::Escape, 0, Unknown, Value});
}

void Builder::free(ExprId Value) {
  if (Value && !constantOf(Value))
    emit({Op::Free, 0, Unknown, Value});
}

ExprId Builder::allocate(uint16_t Flags) {
  ExprId Address = newTemporary();
  emit({Op::Allocate, Flags, Address});
  return load(Address);
}

BlockId Builder::newBlock() {
  F.Blocks.emplace_back();
  return F.Blocks.size() - 1;
}

void Builder::enter(BlockId Block) {
  assert(Block < F.Blocks.size() && "the block must come from newBlock()");
  jump(Block);
  Order.push_back(Block);
  Open = Block;
}

void Builder::terminate(const Terminator &End) {
  if (Open != NoBlock)
    F.Blocks[Open].End = End;
  Open = NoBlock;
}

void Builder::terminate(Terminator::Kind Kind, ExprId Value) {
  terminate({Kind, false, Value, NoBlock, NoBlock, NoSymbol, Here});
}

void Builder::jump(BlockId Target, Location Written) {
  terminate(
      {Terminator::Jump, false, Unknown, Target, NoBlock, NoSymbol, Written});
}

void Builder::branch(ExprId Condition, BlockId IfTrue, BlockId IfFalse,
                     bool IsCountedLoopTest) {
  if (std::optional<int64_t> Known = constantOf(Condition))
    jump(*Known ? IfTrue : IfFalse);
  else
    terminate({Terminator::Branch, IsCountedLoopTest, Condition, IfTrue,
               IfFalse, NoSymbol, Here});
}

void Builder::when(ExprId Condition, llvm::function_ref<void()> Then,
                   llvm::function_ref<void()> Else) {
  BlockId IfTrue = newBlock();
  BlockId IfFalse = newBlock();
  branch(Condition, IfTrue, IfFalse);
  enter(IfTrue);
  Then();
  if (!Else) {
    enter(IfFalse);
    return;
  }
  BlockId After = newBlock();
  jump(After);
  enter(IfFalse);
  Else();
  enter(After);
}

} // namespace cudactx::ir

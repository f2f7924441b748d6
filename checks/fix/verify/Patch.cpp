// Applies the changes of a plan to a copy of a function's IR.
//
// A statement is the set of operations that are written in its range. Code goes
// before or after it by going on the edges that enter or leave that set.

#include "fix/verify/Patch.h"
#include "api/Table.h"

using namespace llvm;

namespace cudactx::fix {

using ir::BlockId;
using ir::NoBlock;
using ir::Terminator;

namespace {

/// The ways in which control leaves a range, as bits.
enum Way : uint8_t {
  Onward = 1,
  Jump = 2,
  Return = 4,
  Exception = 8,
  Any = 15
};

class Patcher {
public:
  Patcher(ir::Function &F, const Change &What, uint32_t FirstLocal)
      : F(F), What(What), FirstLocal(FirstLocal) {}

  void run();

private:
  ir::ExprId import(const Value &V);
  ir::Op lower(const Operation &Op, const ir::Location &Loc);
  void insertBlock(BlockId At, ir::Block New);
  void split(BlockId B, size_t Index);
  BlockId fill(BlockId B, ArrayRef<Operation> Ops, const ir::Location &Loc);
  void isolate(Span Range);
  std::vector<bool> findUnwinding() const;
  void enter(Span Range);
  void leave(Span Range, unsigned Ways);
  void replace();
  bool isCall(const ir::Op &Op) const;

  ir::Function &F;
  const Change &What;
  const uint32_t FirstLocal;
  /// For each block, whether it is in the range that was last isolated.
  std::vector<bool> Inside;
};

} // namespace

static void forEachEdge(ir::Block &B, function_ref<void(BlockId &)> Visit) {
  for (ir::Op &Op : B.Ops)
    if (Op.Unwind != NoBlock)
      Visit(Op.Unwind);
  for (BlockId *Edge : {&B.End.Next, &B.End.Other})
    if (*Edge != NoBlock)
      Visit(*Edge);
}

static ir::Block jumpTo(BlockId Target) {
  return {{}, {Terminator::Jump, false, ir::NoExpr, Target}};
}

ir::ExprId Patcher::import(const Value &V) {
  ir::Expr E = V.Root;
  if (E.Is == ir::Expr::Unknown)
    return ir::NoExpr;
  if (E.Is == ir::Expr::Local && E.Value < 0)
    E.Value = FirstLocal - E.Value - 1;
  E.Left = V.Operands.empty() ? ir::NoExpr : import(V.Operands[0]);
  E.Right = V.Operands.size() < 2 ? ir::NoExpr : import(V.Operands[1]);
  F.Exprs.push_back(E);
  return F.Exprs.size() - 1;
}

/// Its result is not tested, so the engine takes it to succeed.
ir::Op Patcher::lower(const Operation &Op, const ir::Location &Loc) {
  ir::Op New{ir::Op::Call};
  if (Op.Is == Operation::Store) {
    New = {ir::Op::Assign, 0, import(Op.Args[0]), import(Op.Args[1])};
  } else if (Op.Is == Operation::Copy) {
    New = *Op.Original;
    New.Flags &= ~(ir::Op::Discarded | ir::Op::MayBeCaught);
    New.Dest = New.Value = New.Table = ir::NoExpr;
    New.Unwind = NoBlock;
    for (auto [Arg, Given] : zip_equal(New.Args, Op.Args))
      Arg.Expr = import(Given);
  } else {
    const api::Row &Row = api::findRows(Op.cudaName()).front();
    New.Name = Row.Name;
    New.Api = Row.semantics();
    New.Flags = ir::Op::System;
    for (auto [Letter, Given] : zip_equal(Row.Parameters, Op.Args))
      New.Args.push_back({import(Given),
                          Letter == 'H' ? ir::Argument::Value
                          : Letter == 'O' || Letter == 'p'
                              ? ir::Argument::Scalar
                              : ir::Argument::Number,
                          StringRef(Given.Text).ltrim('&').str()});
  }
  New.Loc = Loc;
  return New;
}

/// The edges of \p New are numbered as before the insertion.
void Patcher::insertBlock(BlockId At, ir::Block New) {
  F.Blocks.insert(F.Blocks.begin() + At, std::move(New));
  for (ir::Block &B : F.Blocks)
    forEachEdge(B, [&](BlockId &Edge) { Edge += Edge >= At; });
  Inside.resize(F.Blocks.size() - 1);
  Inside.insert(Inside.begin() + At, false);
}

/// Moves the operations from \p Index on, and the terminator, to a new block.
void Patcher::split(BlockId B, size_t Index) {
  ir::Block &Old = F.Blocks[B];
  ir::Block Tail{{Old.Ops.begin() + Index, Old.Ops.end()}, Old.End};
  Old.Ops.resize(Index);
  insertBlock(B + 1, std::move(Tail));
  F.Blocks[B].End = jumpTo(B + 1).End;
}

/// Appends to a block that ends in a jump, and returns the one that now does.
BlockId Patcher::fill(BlockId B, ArrayRef<Operation> Ops,
                      const ir::Location &Loc) {
  for (const Operation &Op : Ops) {
    ir::Op New = lower(Op, Loc);
    if (!Op.If) {
      F.Blocks[B].Ops.push_back(std::move(New));
      continue;
    }
    split(B, F.Blocks[B].Ops.size());
    split(B + 1, 0);
    F.Blocks[B].End = {Terminator::Branch, false, import(*Op.If), B + 1, B + 2,
                       ir::NoSymbol,       Loc};
    F.Blocks[B + 1].Ops.push_back(std::move(New));
    B += 2;
  }
  return B;
}

/// Splits the blocks until each is wholly inside the range or outside it.
void Patcher::isolate(Span Range) {
  Inside.assign(F.Blocks.size(), false);
  bool IsInside = false;
  for (BlockId B = 0; B < F.Blocks.size(); ++B) {
    std::optional<bool> Own;
    for (size_t I = 0; I <= F.Blocks[B].Ops.size(); ++I) {
      const ir::Block &Block = F.Blocks[B];
      bool IsEnd = I == Block.Ops.size();
      const ir::Location &Loc = IsEnd ? Block.End.Loc : Block.Ops[I].Loc;
      if (!Loc.isValid() || (IsEnd && Block.End.Is >= Terminator::Resume))
        continue;
      bool Is = What.In.isIn(Loc, Range);
      if (Own.value_or(Is) != Is) {
        split(B, I);
        break;
      }
      Own = Is;
    }
    IsInside = Own.value_or(IsInside);
    Inside[B] = IsInside;
  }
}

/// The blocks that end with an exception in flight.
std::vector<bool> Patcher::findUnwinding() const {
  std::vector<bool> IsNormal(F.Blocks.size()), Unwinds(F.Blocks.size());
  IsNormal[0] = true;
  for (auto [B, Block] : enumerate(F.Blocks)) {
    Unwinds[B] = !IsNormal[B] || any_of(Block.Ops, isThrow);
    if (Block.End.Next != NoBlock &&
        (!Unwinds[B] || Block.End.Is == Terminator::Catch))
      IsNormal[Block.End.Next] = true;
    if (Block.End.Other != NoBlock && !Unwinds[B])
      IsNormal[Block.End.Other] = true;
  }
  return Unwinds;
}

void Patcher::enter(Span Range) {
  isolate(Range);
  BlockId First = find(Inside, true) - Inside.begin();
  if (First == F.Blocks.size())
    return;
  ir::Location Loc =
      What.Call ? What.Call.At.Op->Loc : firstLocation(F.Blocks[First]);
  insertBlock(First, jumpTo(First));
  for (BlockId B = 0; B < F.Blocks.size(); ++B)
    if (!Inside[B] && B != First)
      forEachEdge(F.Blocks[B],
                  [&](BlockId &Edge) { Edge -= Edge == First + 1; });
  fill(First, What.Ops, Loc);
}

void Patcher::leave(Span Range, unsigned Ways) {
  // Give every return and every exception an edge to go by.
  if (Ways & Exception)
    F.Blocks.push_back({{}, {Terminator::Resume}});
  isolate(Range);
  ir::Location Loc =
      What.Call ? What.Call.At.Op->Loc : What.In.In.Function->Loc;
  for (BlockId B = F.Blocks.size(); B-- > 0;) {
    if (!Inside[B])
      continue;
    if (!What.Call && firstLocation(F.Blocks[B]).isValid())
      Loc = firstLocation(F.Blocks[B]);
    for (ir::Op &Op : F.Blocks[B].Ops)
      if ((Ways & Exception) && Op.Is == ir::Op::Call && !Op.Api &&
          !Op.has(ir::Op::System) && Op.Unwind == NoBlock)
        Op.Unwind = F.Blocks.size() - 1;
    if (F.Blocks[B].End.Is == Terminator::Return ||
        F.Blocks[B].End.Is == Terminator::Resume)
      split(B, F.Blocks[B].Ops.size());
  }
  if (Ways & Exception)
    Inside.back() = false;

  // The edges to one block share their code.
  std::vector<bool> Unwinds = findUnwinding();
  auto WayOf = [&](BlockId From, const BlockId &Edge) {
    const Terminator &End = F.Blocks[From].End;
    const ir::Block &Target = F.Blocks[Edge];
    if (Unwinds[From] || (&Edge != &End.Next && &Edge != &End.Other))
      return Exception;
    if (End.Is == Terminator::Jump && End.Loc.isValid())
      return Jump;
    return Target.End.Is == Terminator::Return && Target.Ops.empty() &&
                   What.In.isIn(Target.End.Loc, Range)
               ? Return
               : Onward;
  };
  // Each is marked, until its block exists, by a number that no block has.
  constexpr BlockId Marked = 1U << 30;
  std::map<BlockId, BlockId> LastSources;
  for (BlockId B = 0; B < F.Blocks.size(); ++B)
    if (Inside[B])
      forEachEdge(F.Blocks[B], [&](BlockId &Edge) {
        if (!Inside[Edge] && (WayOf(B, Edge) & Ways)) {
          LastSources[Edge] = B;
          Edge |= Marked;
        }
      });
  std::vector<ir::Block> Old = std::exchange(F.Blocks, {});
  std::vector<BlockId> NewId(Old.size()), Detours;
  std::map<BlockId, BlockId> DetourTo;
  for (BlockId B = 0; B <= Old.size(); ++B) {
    for (auto [Target, Last] : LastSources)
      if (std::max(Target, Last + 1) == B) {
        Detours.push_back(DetourTo[Target] = F.Blocks.size());
        F.Blocks.push_back(jumpTo(Target));
      }
    if (B < Old.size()) {
      NewId[B] = F.Blocks.size();
      F.Blocks.push_back(std::move(Old[B]));
    }
  }
  for (ir::Block &B : F.Blocks)
    forEachEdge(B, [&](BlockId &Edge) {
      Edge = Edge & Marked ? DetourTo[Edge & ~Marked] : NewId[Edge];
    });
  for (BlockId B : reverse(Detours))
    fill(B, What.Ops, Loc);
}

/// A macro may make the call several times.
bool Patcher::isCall(const ir::Op &Op) const {
  const ir::Op &Old = *What.Call.At.Op;
  return Op.Is == Old.Is && Op.Name == Old.Name && Op.Callee == Old.Callee &&
         isSameLocation(Op.Loc, Old.Loc);
}

void Patcher::replace() {
  for (BlockId B = F.Blocks.size(); B-- > 0;)
    for (size_t I = F.Blocks[B].Ops.size(); I-- > 0;) {
      if (!isCall(F.Blocks[B].Ops[I]))
        continue;
      ir::Op Old = F.Blocks[B].Ops[I];
      F.Blocks[B].Ops.erase(F.Blocks[B].Ops.begin() + I);
      split(B, I);
      BlockId Last = B;
      Value Result = Value::of(F, Old.Dest);
      for (auto [Index, Planned] : enumerate(What.Ops)) {
        Operation Op = Planned;
        if (Index > What.Main && Old.Dest)
          Op.If = Value{"",
                        {ir::Expr::Binary},
                        {Result.load(""), Value::constant(0, "")}};
        else if (What.Condition && !Op.If)
          Op.If = What.Condition;
        if (Index == What.Main && Op.If && Old.Dest)
          Last = fill(Last, Operation::assign(Result, Value::constant(0, "")),
                      Old.Loc);
        Last = fill(Last, Op, Old.Loc);
        // The module that takes autoinit's place pops at exit too.
        if (Old.Api && Old.Api->has(api::PopsAtExit))
          F.Blocks[Last].Ops.back().Api->Traits |= api::PopsAtExit;
        if (Index != What.Main)
          continue;
        ir::Op &Main = F.Blocks[Last - Op.If.has_value()].Ops.back();
        Main.Dest = Old.Dest;
        Main.Flags |= Old.Flags & ir::Op::Once;
        if (Main.Api && Old.Api)
          Main.Api->SucceedsOn = Old.Api->SucceedsOn;
      }
      if (What.Ops.empty() && Old.Dest)
        fill(Last, Operation::assign(Result, Value::constant(0, "")), Old.Loc);
    }
}

void Patcher::run() {
  switch (What.Is) {
  case Change::Before:
    // A statement may have no operation of its own.
    return enter({What.At->Range.Begin,
                  What.At->IsBody ? What.At->Range.End : What.At->Block.End});
  case Change::After:
    return leave(What.In.operations(What.At->Range).empty()
                     ? Span{What.At->Block.Begin, What.At->Range.End}
                     : What.At->Range,
                 Onward);
  case Change::BeforeReturn:
  case Change::AtLabel:
    return leave(What.At->Range, Return);
  case Change::Guard:
    return leave(What.Scope, Any);
  case Change::Catch:
    return leave(What.Scope, Exception);
  case Change::Replace:
    return replace();
  case Change::Remove:
    for (ir::Block &B : F.Blocks)
      erase_if(B.Ops, [&](const ir::Op &Op) {
        return What.In.isIn(Op.Loc, What.At->Range);
      });
    // A test of the result is never taken.
    for (ir::Block &B : F.Blocks)
      if (B.End.Is == Terminator::Branch &&
          What.In.isIn(B.End.Loc, What.At->Range))
        B.End = jumpTo(std::max(B.End.Next, B.End.Other)).End;
    return;
  case Change::OnlyIf:
    isolate(What.At->Range);
    BlockId First = find(Inside, true) - Inside.begin();
    BlockId Next = Inside.rend() - find(reverse(Inside), true);
    if (First >= Next)
      return;
    // The last block of the statement shows where it goes on.
    const Terminator &End = F.Blocks[Next - 1].End;
    if (End.Is == Terminator::Jump && !End.Loc.isValid())
      Next = End.Next;
    split(First, 0);
    F.Blocks[First].End = {
        Terminator::Branch,    false,        import(*What.Condition), First + 1,
        Next + (Next > First), ir::NoSymbol, What.Call.At.Op->Loc};
  }
}

void patch(ir::Function &Copy, const Change &What, uint32_t FirstLocal) {
  Patcher(Copy, What, FirstLocal).run();
}

} // namespace cudactx::fix

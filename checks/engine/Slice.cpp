// Finds the relevant locals, starting from none, until no more turn up.

#include "engine/Slice.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <set>

using namespace llvm;

namespace cudactx::engine {

using ir::BlockId;
using ir::NoBlock;
using ir::Terminator;

Slice::Slice(const ir::Function &Body)
    : Body(Body), Relevant(Body.LocalCount), Joins(Body.Blocks.size()) {
  size_t Before = 0;
  do {
    Before = Relevant.count();
    for (BlockId B = Joins.size(); B-- > 0;) {
      const ir::Block &Block = Body.Blocks[B];
      Joins[B] = findJoin(B);
      if (Joins[B] == NoBlock)
        markRelevant(Block.End.Value);
      for (const ir::Op &Op : reverse(Block.Ops)) {
        if (isIrrelevant(Op))
          continue;
        for (ir::ExprId Operand : {Op.Dest, Op.Value, Op.Table})
          markRelevant(Operand);
        for (const ir::Argument &Arg : Op.Args)
          markRelevant(Arg.Expr);
      }
    }
  } while (Relevant.count() != Before);
}

void Slice::markRelevant(ir::ExprId Id) {
  for (; Id != ir::NoExpr; Id = Body.Exprs[Id].Left) {
    const ir::Expr &E = Body.Exprs[Id];
    if (E.Is == ir::Expr::Local)
      Relevant.set(E.Value);
    markRelevant(E.Right);
  }
}

bool Slice::isIrrelevant(const ir::Op &Op) const {
  const ir::Expr &Dest = Body.Exprs[Op.Dest];
  return Op.Is == ir::Op::Assign && Dest.Is == ir::Expr::Local &&
         !Relevant.test(Dest.Value);
}

size_t Slice::countOperations(BlockId B) const {
  const ir::Block &Block = Body.Blocks[B];
  bool Forks = Block.End.Is == Terminator::Branch && Joins[B] == NoBlock;
  return Forks + count_if(Block.Ops,
                          [&](const ir::Op &Op) { return !isIrrelevant(Op); });
}

size_t Slice::countOperations() const {
  size_t Count = 0;
  for (BlockId B = 0; B < Joins.size(); ++B)
    Count += countOperations(B);
  return Count;
}

size_t Slice::countBlocks(BlockId First, BlockId Last) const {
  return count_if(seq_inclusive(First, Last),
                  [&](BlockId B) { return countOperations(B) != 0; });
}

/// Follows both sides, earliest block first, until they have become one.
BlockId Slice::findJoin(BlockId B) const {
  if (Body.Blocks[B].End.Is != Terminator::Branch)
    return NoBlock;
  std::set<BlockId> Ahead;
  for (BlockId At = B;;) {
    const Terminator &End = Body.Blocks[At].End;
    if ((End.Is != Terminator::Jump && End.Is != Terminator::Branch) ||
        End.Next <= At || End.Other <= At)
      return NoBlock;
    Ahead.insert(End.Next);
    if (End.Is == Terminator::Branch)
      Ahead.insert(End.Other);
    At = Ahead.extract(Ahead.begin()).value();
    if (Ahead.empty())
      return At;
    if (!all_of(Body.Blocks[At].Ops,
                [&](const ir::Op &Op) { return isIrrelevant(Op); }))
      return NoBlock;
  }
}

} // namespace cudactx::engine

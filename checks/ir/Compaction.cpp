// Orders the blocks of a finished function, and removes dead blocks and stores.

#include "ir/Builder.h"
#include "llvm/ADT/STLExtras.h"
#include <cassert>
#include <numeric>

namespace cudactx::ir {

static void forEachEdge(Block &B, llvm::function_ref<void(BlockId &)> Visit) {
  for (Op &O : B.Ops)
    if (O.Unwind != NoBlock)
      Visit(O.Unwind);
  for (BlockId *Edge : {&B.End.Next, &B.End.Other})
    if (*Edge != NoBlock)
      Visit(*Edge);
}

static void forEachOperand(Op &O, llvm::function_ref<void(ExprId &)> Visit) {
  Visit(O.Dest);
  Visit(O.Value);
  Visit(O.Table);
  for (Argument &Argument : O.Args)
    Visit(Argument.Expr);
}

static bool endsInPlainJump(const Block &B) {
  return B.End.Is == Terminator::Jump && !B.End.Loc.isValid();
}

void Builder::finish() {
  assert(Open == NoBlock && "the last block has no terminator");
  skipEmptyBlocks();
  arrangeBlocks();
  compactExprs(dropUnusedStores());
}

// Only forward jumps are skipped, so that no edge turns into a backward one.
void Builder::skipEmptyBlocks() {
  std::vector<BlockId> Target(F.Blocks.size());
  std::iota(Target.begin(), Target.end(), 0);
  std::vector<bool> IsLater(F.Blocks.size());
  for (BlockId Id : llvm::reverse(Order)) {
    const Block &B = F.Blocks[Id];
    if (B.Ops.empty() && endsInPlainJump(B) && IsLater[B.End.Next])
      Target[Id] = Target[B.End.Next];
    IsLater[Id] = true;
  }
  for (Block &B : F.Blocks)
    forEachEdge(B, [&](BlockId &Edge) { Edge = Target[Edge]; });
}

void Builder::arrangeBlocks() {
  std::vector<unsigned> Entries(F.Blocks.size());
  std::vector<BlockId> Pending = {0};
  Entries[0] = 1;
  while (!Pending.empty()) {
    BlockId Id = Pending.back();
    Pending.pop_back();
    forEachEdge(F.Blocks[Id], [&](BlockId &Edge) {
      if (Entries[Edge]++ == 0)
        Pending.push_back(Edge);
    });
  }

  std::vector<Block> Kept;
  std::vector<BlockId> NewId(F.Blocks.size(), NoBlock);
  for (BlockId Id : Order) {
    Block &B = F.Blocks[Id];
    if (Entries[Id] == 0)
      continue;
    if (Entries[Id] == 1 && !Kept.empty() && endsInPlainJump(Kept.back()) &&
        Kept.back().End.Next == Id) {
      llvm::move(B.Ops, std::back_inserter(Kept.back().Ops));
      Kept.back().End = B.End;
      continue;
    }
    NewId[Id] = Kept.size();
    Kept.push_back(std::move(B));
  }
  // An edge to a block that was never entered targets a label lost to a parse
  // error.
  for (Block &B : Kept)
    forEachEdge(B, [&](BlockId &Edge) {
      Edge = NewId[Edge];
      F.IsBroken |= Edge == NoBlock;
    });
  F.Blocks = std::move(Kept);
}

// A temporary is stored before it is loaded, so one backward pass finds all.
std::vector<bool> Builder::dropUnusedStores() {
  std::vector<bool> Used(F.Exprs.size());
  Used[Unknown] = true;
  std::vector<ExprId> Pending;
  auto Mark = [&](ExprId &Root) {
    for (Pending.push_back(Root); !Pending.empty();) {
      ExprId Id = Pending.back();
      Pending.pop_back();
      if (!Used[Id])
        Pending.insert(Pending.end(), {F.Exprs[Id].Left, F.Exprs[Id].Right});
      Used[Id] = true;
    }
  };
  auto IsDropped = [](const Op &O) { return O.Is == Op::Assign && !O.Dest; };
  for (Block &B : llvm::reverse(F.Blocks)) {
    Mark(B.End.Value);
    for (Op &O : llvm::reverse(B.Ops)) {
      if (O.Is != Op::Allocate && !Used[O.Dest] &&
          isLocal(O.Dest, LocalKind::Temporary))
        O.Dest = Unknown;
      if (!IsDropped(O))
        forEachOperand(O, Mark);
    }
    llvm::erase_if(B.Ops, IsDropped);
  }
  return Used;
}

void Builder::compactExprs(const std::vector<bool> &Used) {
  auto ParameterCount = static_cast<int64_t>(F.Parameters.size());
  F.LocalCount = ParameterCount;
  std::vector<Location> Declarations = std::exchange(F.Declarations, {});
  std::vector<Expr> Kept;
  std::vector<ExprId> NewId(F.Exprs.size());
  for (auto [Id, E] : llvm::enumerate(F.Exprs)) {
    if (!Used[Id])
      continue;
    if (E.Is == Expr::Local && E.Value >= ParameterCount) {
      if (static_cast<size_t>(E.Value) < Declarations.size()) {
        F.Declarations.resize(F.LocalCount);
        F.Declarations.push_back(Declarations[E.Value]);
      }
      E.Value = F.LocalCount++;
    }
    NewId[Id] = Kept.size();
    Kept.push_back({E.Is, E.Op, NewId[E.Left], NewId[E.Right], E.Value});
  }
  auto Renumber = [&](ExprId &Id) { Id = NewId[Id]; };
  for (Block &B : F.Blocks) {
    Renumber(B.End.Value);
    for (Op &O : B.Ops)
      forEachOperand(O, Renumber);
  }
  F.Exprs = std::move(Kept);
}

} // namespace cudactx::ir

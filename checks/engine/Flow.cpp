// What can be told of a function's control flow without running it.

#include "engine/Flow.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

using ir::BlockId;
using ir::NoBlock;

Flow::Flow(ir::Defined<ir::Function> Body, const model::CallGraph &Graph)
    : Body(Body), Graph(Graph), Sliced(*Body), LiveIn(Body->Blocks.size()),
      Predecessors(Body->Blocks.size()), LoopEnds(Body->Blocks.size(), NoBlock),
      Loops(Body->Blocks.size(), NoBlock) {
  Predecessors.front() = 1;
  for (const ir::Block &Block : Body->Blocks) {
    for (BlockId Target : {Block.End.Next, Block.End.Other})
      if (Target != NoBlock)
        ++Predecessors[Target];
    for (const ir::Op &Op : Block.Ops) {
      if (Op.Unwind != NoBlock)
        ++Predecessors[Op.Unwind];
      if (Op.Slot && Op.Api && Op.Api->changesOwnership())
        SlotCalls.try_emplace(Op.Slot, &Op);
    }
  }
  findLoops();
  findLiveness();
}

void Flow::findLoops() {
  for (auto [B, Block] : enumerate(Body->Blocks))
    for (BlockId Target : {Block.End.Next, Block.End.Other})
      if (Target <= B)
        LoopEnds[Target] = B;
  SmallVector<BlockId> Open;
  for (BlockId B = 0; B < Loops.size(); ++B) {
    while (!Open.empty() && LoopEnds[Open.back()] < B)
      Open.pop_back();
    if (LoopEnds[B] != NoBlock) {
      // Loops made of gotos can overlap; the outer one then takes in the other.
      for (BlockId Outer : Open)
        LoopEnds[Outer] = std::max(LoopEnds[Outer], LoopEnds[B]);
      Open.push_back(B);
    }
    if (!Open.empty())
      Loops[B] = Open.back();
  }
}

static void insertSorted(SmallVectorImpl<uint32_t> &Set, uint32_t Item) {
  auto *It = lower_bound(Set, Item);
  if (It == Set.end() || *It != Item)
    Set.insert(It, Item);
}

void Flow::addUses(ir::ExprId Id, Locals &Live) const {
  for (; Id != ir::NoExpr; Id = Body->Exprs[Id].Left) {
    const ir::Expr &E = Body->Exprs[Id];
    if (E.Is == ir::Expr::Local)
      insertSorted(Live, E.Value);
    addUses(E.Right, Live);
  }
}

Flow::Locals Flow::liveBefore(BlockId B) const {
  const ir::Block &Block = Body->Blocks[B];
  Locals Live;
  auto Include = [&](BlockId Successor) {
    if (Successor == NoBlock)
      return;
    Locals Both;
    std::set_union(Live.begin(), Live.end(), LiveIn[Successor].begin(),
                   LiveIn[Successor].end(), std::back_inserter(Both));
    Live = std::move(Both);
  };
  Include(Block.End.Next);
  Include(Block.End.Other);
  addUses(Block.End.Value, Live);
  for (const ir::Op &Op : reverse(Block.Ops)) {
    const ir::Expr &Dest = Body->Exprs[Op.Dest];
    if (Dest.Is == ir::Expr::Local)
      llvm::erase(Live, static_cast<uint32_t>(Dest.Value));
    else
      addUses(Op.Dest, Live);
    Include(Op.Unwind);
    addUses(Op.Value, Live);
    addUses(Op.Table, Live);
    for (const ir::Argument &Arg : Op.Args)
      addUses(Arg.Expr, Live);
  }
  return Live;
}

void Flow::findLiveness() {
  bool HasLoops = any_of(Loops, [](BlockId B) { return B != NoBlock; });
  for (bool Changed = true; Changed; Changed &= HasLoops) {
    Changed = false;
    for (BlockId B = LiveIn.size(); B-- > 0;) {
      Locals Live = liveBefore(B);
      Changed |= Live != LiveIn[B];
      LiveIn[B] = std::move(Live);
    }
  }
}

bool Flow::isLive(BlockId At, uint32_t Local) const {
  return binary_search(LiveIn[At], Local);
}

std::vector<uint32_t> Flow::untestedCounters(BlockId Header) const {
  std::vector<uint32_t> Counters;
  for (BlockId B = Header; B <= LoopEnds[Header]; ++B) {
    const ir::Block &Block = Body->Blocks[B];
    if (Block.End.IsCountedLoopTest && Loops[B] == Header)
      return {};
    for (const ir::Op &Op : Block.Ops)
      if (Op.Is == ir::Op::Assign &&
          Body->Exprs[Op.Dest].Is == ir::Expr::Local &&
          Body->Exprs[Op.Value].Is == ir::Expr::Binary &&
          Body->Exprs[Op.Value].Op >= ir::Operator::Add)
        Counters.push_back(Body->Exprs[Op.Dest].Value);
  }
  return Counters;
}

bool Flow::leavesAtOnce(BlockId B) const {
  for (;;) {
    const ir::Terminator &End = Body->Blocks[B].End;
    if (End.Is != ir::Terminator::Jump)
      return End.Is != ir::Terminator::Branch;
    if (End.Loc.isValid() || End.Next <= B)
      return End.Loc.isValid();
    B = End.Next;
  }
}

bool Flow::callsCuda(BlockId B) const {
  return any_of(Body->Blocks[B].Ops, [&](const ir::Op &Op) {
    return Graph.reachesCuda(Body.In, Op);
  });
}

/// The earliest block with a CUDA call that forward edges lead to.
BlockId Flow::firstCudaBlock(BlockId From) const {
  if (FirstCudaBlocks.empty()) {
    FirstCudaBlocks.assign(Body->Blocks.size(), NoBlock);
    for (BlockId B = FirstCudaBlocks.size(); B-- > 0;) {
      const ir::Block &Block = Body->Blocks[B];
      BlockId &First = FirstCudaBlocks[B];
      for (BlockId Target : {Block.End.Next, Block.End.Other})
        if (Target != NoBlock && Target > B)
          First = std::min(First, FirstCudaBlocks[Target]);
      if (callsCuda(B))
        First = B;
    }
  }
  return FirstCudaBlocks[From];
}

Flow::Side Flow::givingUpSide(const ir::Terminator &Branch) const {
  BlockId AfterNext = firstCudaBlock(Branch.Next);
  BlockId AfterOther = firstCudaBlock(Branch.Other);
  if ((AfterNext == NoBlock) != (AfterOther == NoBlock))
    return AfterNext == NoBlock ? Side::Next : Side::Other;

  // The arm of the `if` is the side that comes first in the source.
  bool NextIsArm = Branch.Next < Branch.Other;
  Side Arm = NextIsArm ? Side::Next : Side::Other;
  Side Rest = NextIsArm ? Side::Other : Side::Next;
  BlockId ArmStart = std::min(Branch.Next, Branch.Other);
  BlockId RestStart = std::max(Branch.Next, Branch.Other);
  bool ArmExits = false;
  if (RestStart > 0) {
    const ir::Terminator &End = Body->Blocks[RestStart - 1].End;
    ArmExits = End.Is != ir::Terminator::Branch &&
               (End.Is != ir::Terminator::Jump || End.Loc.isValid());
  }
  if (AfterNext == NoBlock && leavesAtOnce(ArmStart) && leavesAtOnce(RestStart))
    return ArmExits ? Side::BothLeave : Side::Neither;
  if (ArmExits)
    return Arm;
  if (AfterNext == AfterOther)
    return Side::Neither;
  return firstCudaBlock(ArmStart) < RestStart ? Rest : Arm;
}

} // namespace cudactx::engine

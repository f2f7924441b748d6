// What can be told of a function's control flow without running it.

#ifndef CUDACTX_ENGINE_FLOW_H
#define CUDACTX_ENGINE_FLOW_H

#include "engine/Slice.h"
#include "model/CallGraph.h"

namespace cudactx::engine {

class Flow {
public:
  Flow(ir::Defined<ir::Function> Body, const model::CallGraph &Graph);

  /// Whether the local may be read from the start of the block on.
  bool isLive(ir::BlockId At, uint32_t Local) const;

  /// Whether paths can come to the block from more than one place.
  bool isJoin(ir::BlockId B) const { return Predecessors[B] > 1; }

  const Slice &slice() const { return Sliced; }

  /// Whether one of the block's calls is, or may lead to, a CUDA call.
  bool callsCuda(ir::BlockId B) const;

  /// The last block of the loop that starts here, or NoBlock.
  ir::BlockId loopEnd(ir::BlockId Header) const { return LoopEnds[Header]; }
  /// The header of the innermost loop around the block, or NoBlock.
  ir::BlockId loopOf(ir::BlockId B) const { return Loops[B]; }
  /// The locals that the loop counts with, if no counted test ends it.
  std::vector<uint32_t> untestedCounters(ir::BlockId Header) const;

  /// The push, pop or the like that the function calls through the slot, if
  /// any.
  const ir::Op *callThrough(ir::Symbol Slot) const {
    return SlotCalls.lookup(Slot);
  }

  enum class Side : uint8_t { Next, Other, BothLeave, Neither };
  /// The side of a branch that gives up: the one with less CUDA work ahead of
  /// it or, failing that, the one that leaves at once.
  Side givingUpSide(const ir::Terminator &Branch) const;

private:
  using Locals = llvm::SmallVector<uint32_t, 4>;

  void findLoops();
  void findLiveness();
  Locals liveBefore(ir::BlockId B) const;
  void addUses(ir::ExprId Id, Locals &Live) const;
  bool leavesAtOnce(ir::BlockId B) const;
  ir::BlockId firstCudaBlock(ir::BlockId From) const;

  ir::Defined<ir::Function> Body;
  const model::CallGraph &Graph;
  Slice Sliced;
  std::vector<Locals> LiveIn;
  std::vector<unsigned> Predecessors;
  std::vector<ir::BlockId> LoopEnds;
  std::vector<ir::BlockId> Loops;
  llvm::SmallDenseMap<ir::Symbol, const ir::Op *> SlotCalls;
  mutable std::vector<ir::BlockId> FirstCudaBlocks;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_FLOW_H

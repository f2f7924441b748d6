// The branches of a function that cannot affect anything that is checked.

#ifndef CUDACTX_ENGINE_SLICE_H
#define CUDACTX_ENGINE_SLICE_H

#include "ir/Function.h"
#include "llvm/ADT/BitVector.h"

namespace cudactx::engine {

/// A local is relevant if its value can reach a call, a store to memory, the
/// result, or a branch that guards one of these. Paths need not fork at a
/// branch whose sides only assign other locals.
class Slice {
public:
  explicit Slice(const ir::Function &Body);

  /// Where the sides of the block's branch meet again, if the branch can be
  /// skipped; otherwise NoBlock.
  ir::BlockId skipTo(ir::BlockId B) const { return Joins[B]; }

  /// These measure the code without what is irrelevant.
  size_t countOperations() const;
  size_t countBlocks(ir::BlockId First, ir::BlockId Last) const;

private:
  size_t countOperations(ir::BlockId B) const;
  bool isIrrelevant(const ir::Op &Op) const;
  ir::BlockId findJoin(ir::BlockId B) const;
  void markRelevant(ir::ExprId Id);

  const ir::Function &Body;
  llvm::BitVector Relevant;
  std::vector<ir::BlockId> Joins;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SLICE_H

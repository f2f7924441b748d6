// Builds the expressions and blocks of one function, independently of the AST.

#ifndef CUDACTX_LOWER_BUILDER_H
#define CUDACTX_LOWER_BUILDER_H

#include "ir/Function.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudactx::lower {

using ir::BlockId;
using ir::ExprId;
using ir::Operator;
constexpr ExprId Unknown = ir::NoExpr;

class Builder {
public:
  explicit Builder(ir::Function &F);

  /// The location given to subsequent operations.
  ir::Location Here;

  // Equal expressions have equal ids, and constants are folded.
  ExprId constant(int64_t Value);
  ExprId global(ir::Symbol Id);
  ExprId function(ir::Symbol Id);
  ExprId field(ExprId Object, ir::Symbol Id);
  ExprId element(ExprId Array, ExprId Index);
  ExprId load(ExprId Address);
  ExprId load(ExprId Object, ir::Symbol Id) { return load(field(Object, Id)); }
  ExprId binary(Operator Op, ExprId Left, ExprId Right);
  ExprId isZero(ExprId Value);
  ExprId isNonZero(ExprId Value);
  const ir::Expr &operator[](ExprId Id) const { return F.Exprs[Id]; }
  std::optional<int64_t> constantOf(ExprId Id) const;

  ExprId newLocal();
  ExprId newVariable(const ir::Location &Declaration);
  /// A local that is only assigned and loaded, and is dropped if never loaded.
  ExprId newTemporary();
  /// Saves the current value of an expression, so that later stores do not
  /// affect it.
  ExprId snapshot(ExprId Value);
  /// Whether no store can change its value.
  bool isStable(ExprId Value) const;
  /// Promises that the local at \p Address is assigned at most once.
  void freeze(ExprId Address);

  void emit(ir::Op Op);
  void assign(ExprId Dest, ExprId Value);
  void assign(ExprId Object, ir::Symbol Id, ExprId Value) {
    assign(field(Object, Id), Value);
  }
  /// Like assign(), for a value with no other use. If the last call produced
  /// it, that call stores directly to \p Dest.
  void consume(ExprId Dest, ExprId Value);
  void zero(ExprId Dest);
  void forget(ExprId Dest);
  void escape(ExprId Value);
  void free(ExprId Value);
  ExprId allocate(uint16_t Flags = 0);
  size_t operationCount() const { return Operations; }

  BlockId newBlock();
  /// Starts emitting into \p Block. An open block falls through to it.
  void enter(BlockId Block);
  void terminate(const ir::Terminator &End);
  void terminate(ir::Terminator::Kind Kind, ExprId Value = Unknown);
  void jump(BlockId Target, ir::Location Written = {});
  void branch(ExprId Condition, BlockId IfTrue, BlockId IfFalse,
              bool IsCountedLoopTest = false);
  void when(ExprId Condition, llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else = nullptr);

  /// Orders the blocks, and drops what is unreachable or unused.
  void finish();

private:
  enum class LocalKind : uint8_t { Variable, Frozen, Temporary };

  ExprId intern(const ir::Expr &E);
  bool isLocal(ExprId Address, LocalKind Kind) const;
  ir::Block &openBlock();
  void skipEmptyBlocks();
  void arrangeBlocks();
  std::vector<bool> dropUnusedStores();
  void compactExprs(const std::vector<bool> &Used);

  ir::Function &F;
  llvm::DenseMap<std::tuple<unsigned, ExprId, ExprId, int64_t>, ExprId> Ids;
  std::vector<LocalKind> Locals;
  std::vector<BlockId> Order;
  BlockId Open = ir::NoBlock;
  /// The result of the last call, until something else uses it.
  ExprId FreshResult = Unknown;
  size_t Operations = 0;
};

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_BUILDER_H

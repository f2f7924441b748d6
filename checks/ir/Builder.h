// Builds the expressions and blocks of one function, for either front end.

#ifndef CUDACTX_IR_BUILDER_H
#define CUDACTX_IR_BUILDER_H

#include "ir/Function.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace cudactx::ir {

constexpr ExprId Unknown = NoExpr;

/// A symbol for an entity that belongs to \p Parent.
Symbol deriveSymbol(Symbol Parent, const llvm::Twine &Name);

class Builder {
public:
  explicit Builder(Function &F);

  /// The location given to subsequent operations.
  Location Here;

  // Equal expressions have equal ids, and constants are folded.
  ExprId constant(int64_t Value);
  ExprId global(Symbol Id);
  ExprId function(Symbol Id);
  ExprId field(ExprId Object, Symbol Id);
  ExprId element(ExprId Array, ExprId Index);
  ExprId load(ExprId Address);
  ExprId load(ExprId Object, Symbol Id) { return load(field(Object, Id)); }
  ExprId binary(Operator Op, ExprId Left, ExprId Right);
  ExprId isZero(ExprId Value);
  ExprId isNonZero(ExprId Value);
  const Expr &operator[](ExprId Id) const { return F.Exprs[Id]; }
  std::optional<int64_t> constantOf(ExprId Id) const;

  ExprId newLocal();
  ExprId newVariable(const Location &Declaration);
  /// A local that is only assigned and loaded, and is dropped if never loaded.
  ExprId newTemporary();
  /// Saves the current value of an expression, so that later stores do not
  /// affect it.
  ExprId snapshot(ExprId Value);
  /// Whether no store can change its value.
  bool isStable(ExprId Value) const;
  /// Promises that the local at \p Address is assigned at most once.
  void freeze(ExprId Address);

  void emit(Op Op);
  void assign(ExprId Dest, ExprId Value);
  void assign(ExprId Object, Symbol Id, ExprId Value) {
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
  void terminate(const Terminator &End);
  void terminate(Terminator::Kind Kind, ExprId Value = Unknown);
  void jump(BlockId Target, Location Written = {});
  void branch(ExprId Condition, BlockId IfTrue, BlockId IfFalse,
              bool IsCountedLoopTest = false);
  void when(ExprId Condition, llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else = nullptr);

  /// Orders the blocks, and drops what is unreachable or unused.
  void finish();

private:
  enum class LocalKind : uint8_t { Variable, Frozen, Temporary };

  ExprId intern(const Expr &E);
  bool isLocal(ExprId Address, LocalKind Kind) const;
  Block &openBlock();
  void skipEmptyBlocks();
  void arrangeBlocks();
  std::vector<bool> dropUnusedStores();
  void compactExprs(const std::vector<bool> &Used);

  Function &F;
  llvm::DenseMap<std::tuple<unsigned, ExprId, ExprId, int64_t>, ExprId> Ids;
  std::vector<LocalKind> Locals;
  std::vector<BlockId> Order;
  BlockId Open = NoBlock;
  /// The result of the last call, until something else uses it.
  ExprId FreshResult = Unknown;
  size_t Operations = 0;
};

} // namespace cudactx::ir

#endif // CUDACTX_IR_BUILDER_H

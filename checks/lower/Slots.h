// Finds what is stored in each slot: a variable or field that holds a function
// pointer.

#ifndef CUDACTX_LOWER_SLOTS_H
#define CUDACTX_LOWER_SLOTS_H

#include "lower/Clang.h"
#include "llvm/ADT/MapVector.h"

namespace cudactx::lower {

/// A value stored in a slot.
struct SlotSource {
  /// A function, or another slot.
  const ValueDecl *Value = nullptr;
  /// Otherwise, the name by which the function is looked up, as with dlsym.
  StringRef Name;
  /// The global whose initialiser, or the function whose body, does the store.
  const NamedDecl *Table = nullptr;
  /// Tells the structs of an array apart.
  unsigned Row = 0;
};

class Slots {
public:
  using SourceMap =
      llvm::MapVector<const ValueDecl *, SmallVector<SlotSource, 1>>;

  /// Takes the nodes of a body or an initialiser, in source order.
  void visit(const Stmt *S, const NamedDecl *Table);
  void bind(const ValueDecl *Slot, const Expr *Value, const NamedDecl *Table,
            unsigned Row = 0);

  ArrayRef<SlotSource> sourcesOf(const ValueDecl *Slot) const;
  const SourceMap &all() const { return Sources; }

private:
  void visitList(const InitListExpr *List, const NamedDecl *Table);
  void bindAddresses(ArrayRef<const Expr *> Items, const NamedDecl *Table);
  void bindCallable(const CallExpr *Call, const NamedDecl *Table);
  void add(const ValueDecl *Slot, const SlotSource &Source);

  SourceMap Sources;
  llvm::DenseMap<std::pair<const NamedDecl *, const RecordDecl *>, unsigned>
      RowCounts;
};

/// The canonical variable, field or function that \p E names, through casts,
/// `*`, `&` and subscripts.
const ValueDecl *slotOf(const Expr *E);
/// The subexpression that slotOf() reads the name from.
const Expr *stripToSlot(const Expr *E);

/// Whether other functions can access \p D: it is a field or has static
/// storage.
bool isSharedSlot(const ValueDecl *D);

/// If \p E is a call with a function name as a string argument, that name.
StringRef lookedUpName(const Expr *E);

/// The function that a lambda converts to, if \p E is that conversion.
const FunctionDecl *convertedLambda(const Expr *E);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_SLOTS_H

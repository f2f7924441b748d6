// Finds out what is stored in the variables and fields that get called.

#ifndef CUDACTX_LOWER_SLOTS_H
#define CUDACTX_LOWER_SLOTS_H

#include "lower/Clang.h"
#include "llvm/ADT/MapVector.h"

namespace cudactx::lower {

/// Something that a slot is given.
struct SlotSource {
  /// A function, or another slot.
  const ValueDecl *Value = nullptr;
  /// Or else the string by which a function is looked up.
  StringRef Name;
  /// The global whose initialiser does it, or the function that does.
  const NamedDecl *Table = nullptr;
};

class Slots {
public:
  using SourceMap =
      llvm::MapVector<const ValueDecl *, SmallVector<SlotSource, 1>>;

  /// Takes the nodes of a body or an initialiser, in source order.
  void visit(const Stmt *S, const NamedDecl *Table);
  void bind(const ValueDecl *Slot, const Expr *Value, const NamedDecl *Table);

  ArrayRef<SlotSource> sourcesOf(const ValueDecl *Slot) const;
  const SourceMap &all() const { return Sources; }

private:
  void visitList(const InitListExpr *List, const NamedDecl *Table);
  void bindAddresses(ArrayRef<const Expr *> Items, const NamedDecl *Table);
  void add(const ValueDecl *Slot, const SlotSource &Source);

  SourceMap Sources;
};

/// The canonical variable, field or function that \p E names, through casts,
/// `*`, `&` and subscripts.
const ValueDecl *slotOf(const Expr *E);
/// The expression that names it.
const Expr *stripToSlot(const Expr *E);

/// Whether other functions can see it: it is a field or has static storage.
bool isSharedSlot(const ValueDecl *D);

/// The name of a function, if \p E is a call that is given one as a string.
StringRef lookedUpName(const Expr *E);

/// The function that a lambda converts to, if \p E is that conversion.
const FunctionDecl *convertedLambda(const Expr *E);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_SLOTS_H

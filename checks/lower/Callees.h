// Looks up AST callees in the table of CUDA functions.

#ifndef CUDACTX_LOWER_CALLEES_H
#define CUDACTX_LOWER_CALLEES_H

#include "lower/Origins.h"
#include "lower/Slots.h"

namespace cudactx::lower {

class Callees {
public:
  using MaybeSemantics = std::optional<api::Semantics>;

  Callees(const ASTContext &AST, const api::Recognizer &Api, Origins &Origin,
          const Slots &Bound)
      : AST(AST), Api(Api), Origin(Origin), Bound(Bound) {}

  MaybeSemantics ofFunction(const FunctionDecl *F);
  /// For a call that only its arguments send to the device: `x.to(at::kCUDA)`.
  static MaybeSemantics ofArguments(const CallExpr *Call);
  /// See nameCalledBy(). The name is not counted as an argument.
  MaybeSemantics ofCallByName(const CallExpr *Call);
  /// For a call through a pointer or function object. All slots must be bound
  /// first.
  MaybeSemantics ofIndirectCall(const CallExpr *Call);
  /// The semantics of a call of type \p Type through a slot that holds
  /// \p Source.
  MaybeSemantics ofSource(const SlotSource &Source, const FunctionType *Type,
                          unsigned Depth = 0);

private:
  MaybeSemantics ofSlot(const ValueDecl *Slot, QualType Written,
                        const FunctionType *Type, unsigned Depth);
  MaybeSemantics ofName(StringRef Name, const NamedDecl *Declared,
                        QualType Written, const FunctionType *Type);
  MaybeSemantics recognize(api::Callee Callee, const NamedDecl *Declared,
                           const FunctionType *Type);

  const ASTContext &AST;
  const api::Recognizer &Api;
  Origins &Origin;
  const Slots &Bound;
  llvm::DenseMap<const FunctionDecl *, MaybeSemantics> Functions;
};

/// The pointer or function object that is called; null for a direct call.
const Expr *indirectCalleeOf(const CallExpr *Call);
/// The name in `call("cuInit", 0)`, where a template forwards the other
/// arguments and returns the status; or empty.
StringRef nameCalledBy(const CallExpr *Call);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_CALLEES_H

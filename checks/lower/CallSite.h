// A call whose operands have been evaluated, but that has not been emitted yet.

#ifndef CUDACTX_LOWER_CALLSITE_H
#define CUDACTX_LOWER_CALLSITE_H

#include "ir/Builder.h"
#include "lower/Clang.h"

namespace cudactx::lower {

using ir::BlockId;
using ir::Builder;
using ir::ExprId;
using ir::Operator;
using ir::Unknown;

struct Operand {
  ExprId Id = Unknown;
  /// Never a reference.
  QualType Type;
  /// Id is the operand's address, not its value. Always true for objects.
  bool IsAddress = false;
  bool IsRValue = false;
  /// Null if a library model synthesised it.
  const Expr *Source = nullptr;

  static Operand value(ExprId Id, QualType T) { return {Id, T, false, true}; }
  static Operand lvalue(ExprId Id, QualType T) { return {Id, T, true, false}; }
  static Operand xvalue(ExprId Id, QualType T) { return {Id, T, true, true}; }
  /// A subobject, which is moved if this object is.
  Operand part(ExprId Address, QualType T) const {
    return {Address, T, true, IsRValue};
  }
  bool isMoved() const { return IsRValue && !Type.isConstQualified(); }
};

struct CallSite {
  /// The operation so far: its kind, flags, function pointer, slot and
  /// semantics.
  ir::Op Op{ir::Op::Call};
  const FunctionDecl *Callee = nullptr;
  const FunctionType *Signature = nullptr;
  /// The implicit object argument, or the object being constructed.
  std::optional<Operand> Object;
  SmallVector<Operand, 4> Args;
  /// Where to construct an object result, if already chosen.
  std::optional<ExprId> Result;
  /// Null if a library model synthesised it.
  const Expr *Source = nullptr;

  CallSite() = default;
  explicit CallSite(const FunctionDecl *F)
      : Callee(F), Signature(F->getType()->getAs<FunctionType>()) {}

  QualType resultType() const {
    return Signature ? Signature->getReturnType() : QualType();
  }
  bool is(StringRef Name) const { return nameOf(Callee) == Name; }
  bool is(OverloadedOperatorKind Operator) const {
    return Callee->getOverloadedOperator() == Operator;
  }
  bool constructs() const { return isa<CXXConstructorDecl>(Callee); }
  bool converts() const { return isa<CXXConversionDecl>(Callee); }
};

/// Where the name of the callee is written.
SourceLocation calleeLocation(const CallExpr *Call);
/// The name to use for the callee of an indirect call.
StringRef indirectName(const CallExpr *Call);
/// The name of a CUDA function before a macro gave it a suffix.
std::string writtenName(StringRef Name, SourceLocation Loc,
                        const ASTContext &AST);

/// Describes an operand of \p Site to the engine.
ir::Argument describeArgument(const Operand &Arg, const CallSite &Site,
                              const ASTContext &AST);
/// Whether the callee prints or formats.
bool logs(const CallSite &Site);
/// Whether the callee is declared not to change anything.
bool isPure(const FunctionDecl *F);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_CALLSITE_H

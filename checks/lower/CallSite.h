// A call whose operands have been evaluated, and that has yet to be emitted.

#ifndef CUDACTX_LOWER_CALLSITE_H
#define CUDACTX_LOWER_CALLSITE_H

#include "lower/Builder.h"
#include "lower/Clang.h"

namespace cudactx::lower {

struct Operand {
  ExprId Id = Unknown;
  /// Never a reference.
  QualType Type;
  /// Id is its address, as for every object, and not its value.
  bool IsAddress = false;
  bool IsRValue = false;
  /// Null if a model made it up.
  const Expr *Source = nullptr;

  static Operand value(ExprId Id, QualType T) { return {Id, T, false, true}; }
  static Operand lvalue(ExprId Id, QualType T) { return {Id, T, true, false}; }
  static Operand xvalue(ExprId Id, QualType T) { return {Id, T, true, true}; }
  /// A part of this object, which is moved if this one is.
  Operand part(ExprId Address, QualType T) const {
    return {Address, T, true, IsRValue};
  }
  bool isMoved() const { return IsRValue && !Type.isConstQualified(); }
};

struct CallSite {
  /// What is known of it so far: the kind, flags, pointer, slot and semantics.
  ir::Op Op{ir::Op::Call};
  const FunctionDecl *Callee = nullptr;
  const FunctionType *Signature = nullptr;
  /// The object of a method, or the one that is constructed.
  std::optional<Operand> Object;
  SmallVector<Operand, 4> Args;
  /// Where a result that is an object is to be built, if that is settled.
  std::optional<ExprId> Result;
  /// Null if a model made it up.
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
/// What a call through a pointer is known by.
StringRef indirectName(const CallExpr *Call);
/// The name of a CUDA function before a macro gave it a suffix.
std::string writtenName(StringRef Name, SourceLocation Loc,
                        const ASTContext &AST);

/// Describes an operand of \p Site to the engine.
ir::Argument describeArgument(const Operand &Arg, const CallSite &Site,
                              const ASTContext &AST);
/// Whether the callee prints or formats.
bool logs(const CallSite &Site);
/// Whether the callee looks as if it only answers a question.
bool isQuery(const FunctionDecl *F);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_CALLSITE_H

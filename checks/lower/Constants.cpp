// Converts constants to their IR representation.

#include "lower/Constants.h"
#include "llvm/ADT/bit.h"
#include <cmath>

namespace cudactx::lower {

int64_t wrapTo(int64_t Value, QualType T, const ASTContext &AST) {
  if (!T->isIntegralOrEnumerationType())
    return Value;
  unsigned Width = AST.getIntWidth(T);
  if (Width >= 64)
    return Value;
  if (Width < 32 && T->isUnsignedIntegerOrEnumerationType())
    return Value & llvm::maskTrailingOnes<uint64_t>(Width);
  return llvm::SignExtend64(Value, Width);
}

int64_t unwrap(int64_t Value, QualType T, const ASTContext &AST) {
  if (!T->isUnsignedIntegerOrEnumerationType() || AST.getIntWidth(T) >= 64)
    return Value;
  return Value & llvm::maskTrailingOnes<uint64_t>(AST.getIntWidth(T));
}

int64_t encodeFloat(double Value) {
  auto Magnitude = llvm::bit_cast<int64_t>(std::fabs(Value));
  return Value < 0 ? -Magnitude : Magnitude;
}

std::optional<int64_t> evaluateConstant(const Expr *E, const ASTContext &AST) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || E->containsErrors() || isObject(E->getType()) ||
      !E->EvaluateAsRValue(Result, AST) || Result.HasSideEffects)
    return std::nullopt;
  if (Result.Val.isInt())
    return wrapTo(Result.Val.getInt().extOrTrunc(64).getSExtValue(),
                  E->getType(), AST);
  if (Result.Val.isFloat()) {
    llvm::APFloat Number = Result.Val.getFloat();
    bool LosesPrecision = false;
    Number.convert(llvm::APFloat::IEEEdouble(),
                   llvm::APFloat::rmNearestTiesToEven, &LosesPrecision);
    return encodeFloat(Number.convertToDouble());
  }
  if (Result.Val.isLValue() && !Result.Val.getLValueBase())
    return Result.Val.getLValueOffset().getQuantity();
  return std::nullopt;
}

static bool constructsZeros(const CXXConstructExpr *Construct, Types &Type,
                            bool IsStatic) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  bool IsDefault = Construct->getNumArgs() == 0;
  if (Construct->isElidable())
    return isZeroInitializer(Construct->getArg(0), Type, IsStatic);
  switch (Type.modelOf(Constructor->getParent())) {
  case Model::UniquePtr:
  case Model::SharedPtr:
  case Model::Function:
  case Model::Atomic:
    return IsDefault || (Construct->getNumArgs() == 1 &&
                         isZeroInitializer(Construct->getArg(0), Type));
  case Model::Optional:
  case Model::Any:
  case Model::OnceFlag:
    return IsDefault;
  case Model::Sequence:
  case Model::Associative:
    return IsDefault && IsStatic;
  default:
    return IsDefault && Constructor->isTrivial() &&
           (IsStatic || Construct->requiresZeroInitialization());
  }
}

bool isZeroInitializer(const Expr *Init, Types &Type, bool IsStatic) {
  bool IsPointer = Init->getType()->isPointerType();
  const Expr *Outer = nullptr;
  while (Init != Outer) {
    Outer = Init;
    Init = Init->IgnoreImplicit()->IgnoreParenCasts();
  }
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Init))
    return !IsPointer &&
           isZeroInitializer(Literal->getInitializer(), Type, IsStatic);
  if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    auto IsZero = [&](const Expr *Item) {
      return !Item || isZeroInitializer(Item, Type, IsStatic);
    };
    return llvm::all_of(List->inits(), IsZero) &&
           IsZero(List->getArrayFiller());
  }
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init))
    return constructsZeros(Construct, Type, IsStatic);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Init))
    return isZeroInitializer(Default->getExpr(), Type, IsStatic);
  if (const auto *Integer = dyn_cast<IntegerLiteral>(Init))
    return Integer->getValue().isZero();
  if (const auto *Truth = dyn_cast<CXXBoolLiteralExpr>(Init))
    return !Truth->getValue();
  return isa<ImplicitValueInitExpr, CXXScalarValueInitExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr>(Init);
}

} // namespace cudactx::lower

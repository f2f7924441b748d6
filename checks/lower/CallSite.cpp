// What the spelling and the types of a call say about it.

#include "lower/CallSite.h"
#include "lower/Callees.h"
#include "lower/Types.h"
#include "clang/Basic/CharInfo.h"

namespace cudactx::lower {

using ir::Argument;

SourceLocation calleeLocation(const CallExpr *Call) {
  const Expr *Pointer = indirectCalleeOf(Call);
  SourceLocation Loc =
      stripToSlot(Pointer ? Pointer : Call->getCallee())->getExprLoc();
  return Loc.isValid() ? Loc : Call->getBeginLoc();
}

StringRef indirectName(const CallExpr *Call) {
  const Expr *Pointer = indirectCalleeOf(Call);
  const auto *Accessor = dyn_cast<CallExpr>(stripToSlot(Pointer));
  if (!Accessor)
    return nameOf(slotOf(Pointer));
  StringRef Name = lookedUpName(Accessor);
  return Name.empty() ? nameOf(Accessor->getDirectCallee()) : Name;
}

std::string writtenName(StringRef Name, SourceLocation Loc,
                        const ASTContext &AST) {
  if (!Loc.isMacroID())
    return Name.str();
  const SourceManager &Sources = AST.getSourceManager();
  SmallString<64> Buffer;
  if (Lexer::getSpelling(Sources.getFileLoc(Loc), Buffer, Sources,
                         AST.getLangOpts()) == Name)
    return Name.str();
  if (!Name.consume_back("_ptsz"))
    Name.consume_back("_ptds");
  StringRef Stem = Name.rtrim("0123456789");
  return (Stem != Name && Stem.consume_back("_v") ? Stem : Name).str();
}

static const Expr *addressOperand(const Expr *E) {
  const auto *Unary =
      E ? dyn_cast<UnaryOperator>(E->IgnoreParenCasts()) : nullptr;
  return Unary && Unary->getOpcode() == UO_AddrOf
             ? Unary->getSubExpr()->IgnoreParens()
             : nullptr;
}

static std::string textOf(const Expr *E, const ASTContext &AST) {
  if (const Expr *Variable = addressOperand(E))
    E = Variable;
  E = E->IgnoreParenCasts()->IgnoreUnlessSpelledInSource();
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  E->printPretty(Stream, nullptr, AST.getPrintingPolicy());
  StringRef Short = Text;
  Short.consume_front("this->");
  return Short.str();
}

static Argument::Passing passingOfAddress(QualType Target) {
  if (Target->isFunctionType())
    return Argument::Value;
  if (Target.isConstQualified())
    return Argument::ReadOnly;
  return isObject(Target) ? Argument::Object : Argument::Scalar;
}

static Argument::Passing passingOfPointer(const Operand &Arg, bool IsApi) {
  QualType Target = Arg.Type->getPointeeType();
  if (Arg.Source && isa<CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral>(
                        Arg.Source->IgnoreParenCasts()))
    return Argument::Value;
  // `&x` and an array are addresses of the caller's own, whatever the cast.
  const Expr *Named = addressOperand(Arg.Source);
  if (Arg.Source && Arg.Source->IgnoreParenCasts()->getType()->isArrayType())
    Named = Arg.Source->IgnoreParenCasts();
  if (const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(Named);
      Subscript && IsApi &&
      Subscript->getBase()->IgnoreParenImpCasts()->getType()->isPointerType())
    Named = nullptr;
  if (Named)
    return Target.isConstQualified() || isa<StringLiteral>(Named)
               ? Argument::ReadOnly
               : passingOfAddress(Named->getType());
  if (Target->isIncompleteType() || isContext(Arg.Type) ||
      resourceOf(Arg.Type) != api::Resource::None)
    return Argument::Value;
  // Any other pointer that CUDA is given may well be device memory.
  if (IsApi &&
      (Target.isConstQualified() || Target->isCharType() ||
       !(Target->isPointerType() || Target->isIntegralOrEnumerationType())))
    return Argument::Value;
  return passingOfAddress(Target);
}

static Argument::Passing passingOfNumber(QualType T, const ASTContext &AST) {
  if (T->isNullPtrType() || isContext(T) ||
      resourceOf(T) != api::Resource::None)
    return Argument::Value;
  bool MayBeAddress = T->isIntegerType() && !T->isEnumeralType() &&
                      AST.getTypeSize(T) == AST.getTypeSize(AST.VoidPtrTy) &&
                      !hasTypeName(T, [](StringRef Name) {
                        return Name.ends_with("size_t") || Name == "size_type";
                      });
  return MayBeAddress ? Argument::Value : Argument::Number;
}

static Argument::Passing passingOf(const Operand &Arg, const CallSite &Site,
                                   const ASTContext &AST) {
  // A product loses the typedef of `count * sizeof(float)`.
  if (const auto *Product = dyn_cast_or_null<BinaryOperator>(
          Arg.Source ? Arg.Source->IgnoreParenImpCasts() : nullptr);
      Product && Product->isMultiplicativeOp() && !Arg.IsAddress)
    return Argument::Number;
  if (!Arg.IsAddress)
    return Arg.Type->isPointerType()
               ? passingOfPointer(Arg, Site.Op.Api.has_value())
               : passingOfNumber(Arg.Type, AST);
  if (Arg.IsRValue)
    return isObject(Arg.Type) && Arg.isMoved() ? Argument::Moved
                                               : Argument::ReadOnly;
  Argument::Passing As = passingOfAddress(Arg.Type);
  // A template takes by reference what it only means to forward and keep.
  if (As == Argument::Scalar && !Site.Op.Api && Site.Callee &&
      Site.Callee->getPrimaryTemplate())
    return Argument::Object;
  return As;
}

Argument describeArgument(const Operand &Arg, const CallSite &Site,
                          const ASTContext &AST) {
  Argument Result{Arg.Id, passingOf(Arg, Site, AST)};
  if (!Site.Op.Api || !Arg.Source)
    return Result;
  const api::Semantics &Api = *Site.Op.Api;
  ptrdiff_t Position = &Arg - Site.Args.begin();
  if (Result.As == Argument::Value ||
      llvm::is_contained({Api.Handle, Api.Device, Api.Stream, Api.Source},
                         Position))
    Result.Text = textOf(Arg.Source, AST);
  return Result;
}

bool logs(const CallSite &Site) {
  const auto *Prototype = dyn_cast_or_null<FunctionProtoType>(Site.Signature);
  return (Prototype && Prototype->isVariadic()) ||
         (Site.Callee && Site.is(OO_LessLess)) ||
         llvm::any_of(Site.Args, [](const Operand &Arg) {
           return Arg.Source && isa<StringLiteral, PredefinedExpr>(
                                    Arg.Source->IgnoreParenCasts());
         });
}

bool isQuery(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if ((Method && Method->isConst()) || F->hasAttr<PureAttr>() ||
      F->hasAttr<ConstAttr>())
    return true;
  QualType Result = F->getReturnType();
  if (!Result->isPointerType() && !isBoolean(Result))
    return false;
  return llvm::any_of(std::array{"is", "has", "get", "use", "should", "can"},
                      [Name = nameOf(F)](StringRef Verb) {
                        StringRef Rest = Name;
                        return Rest.consume_front_insensitive(Verb) &&
                               (Rest.empty() || !isLowercase(Rest.front()));
                      });
}

} // namespace cudactx::lower

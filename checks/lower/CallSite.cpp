// What the spelling and the types of a call say about it.

#include "lower/CallSite.h"
#include "api/Table.h"
#include "lower/Callees.h"
#include "lower/Types.h"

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
  return api::withoutVersion(Name).str();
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

static Argument::Passing passingOfNumber(QualType T, bool IsApi,
                                         const ASTContext &AST) {
  if (T->isNullPtrType() || isContext(T) ||
      resourceOf(T) != api::Resource::None)
    return Argument::Value;
  // Other code than CUDA's may take a handle that is cast to an integer.
  bool MayBeHandle = !IsApi && T->isIntegerType() && !T->isEnumeralType() &&
                     AST.getTypeSize(T) == AST.getTypeSize(AST.VoidPtrTy);
  return MayBeHandle ? Argument::Value : Argument::Number;
}

static Argument::Passing passingOf(const Operand &Arg, const CallSite &Site,
                                   const ASTContext &AST) {
  bool IsApi = Site.Op.Api.has_value();
  if (!Arg.IsAddress)
    return Arg.Type->isPointerType() ? passingOfPointer(Arg, IsApi)
                                     : passingOfNumber(Arg.Type, IsApi, AST);
  if (Arg.IsRValue)
    return isObject(Arg.Type) && Arg.isMoved() ? Argument::Moved
                                               : Argument::ReadOnly;
  Argument::Passing As = passingOfAddress(Arg.Type);
  // A template takes by reference what it only means to forward and keep.
  if (As == Argument::Scalar && !IsApi && Site.Callee &&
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
      llvm::is_contained(
          {Api.Handle, Api.Device, Api.Stream, Api.Source, Api.Context},
          Position))
    Result.Text = textOf(Arg.Source, AST);
  return Result;
}

bool logs(const CallSite &Site) {
  if (Site.Callee &&
      (Site.is(OO_LessLess) || Site.Callee->hasAttr<FormatAttr>()))
    return true;
  const auto *Prototype = dyn_cast_or_null<FunctionProtoType>(Site.Signature);
  if (!Prototype || !Prototype->isVariadic())
    return false;
  // A string that does not format the other arguments may be a key for them.
  return llvm::any_of(Site.Args, [&](const Operand &Arg) {
    const auto *Text = dyn_cast_or_null<StringLiteral>(
        Arg.Source ? Arg.Source->IgnoreParenCasts() : nullptr);
    return Text &&
           (&Arg == &Site.Args.back() || Text->getBytes().contains('%'));
  });
}

bool isPure(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return (Method && Method->isConst()) || F->hasAttr<PureAttr>() ||
         F->hasAttr<ConstAttr>();
}

} // namespace cudactx::lower

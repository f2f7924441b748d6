// Describes a call of the driver and its arguments.

#include "lower/syntax/Parts.h"
#include <cassert>

namespace cudactx::lower::syntax {

static bool isStandardAccessor(const CallExpr &Called) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Called.getCalleeDecl());
  if (!Method || !Method->getParent()->isInStdNamespace())
    return false;
  // A map's operator[] may insert, but repeating it is harmless.
  return llvm::is_contained({OO_Arrow, OO_Star, OO_Subscript},
                            Method->getOverloadedOperator()) ||
         (Method->getIdentifier() && Method->getName() == "get" &&
          Method->isConst());
}

bool isPure(const Expr &E, const ASTContext &Context) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Bare))
    return !Member->getType().isVolatileQualified() &&
           isPure(*Member->getBase(), Context);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Bare))
    if (Unary->getOpcode() == UO_AddrOf)
      return isPure(*Unary->getSubExpr(), Context);
  const auto *Called = dyn_cast<CallExpr>(Bare);
  if (!Called || !isStandardAccessor(*Called))
    return !E.HasSideEffects(Context);
  return llvm::all_of(Called->children(), [&](const Stmt *Part) {
    return isPure(*cast<Expr>(Part), Context);
  });
}

static bool needsParentheses(const Expr &E, StringRef Text) {
  // Check the AST, since a macro such as `#define FLAGS A | B` hides its
  // operator.
  const Expr *Bare = E.IgnoreImplicit();
  return isa<BinaryOperator, AbstractConditionalOperator>(Bare) ||
         (isa<CXXOperatorCallExpr>(Bare) && Text.contains(' '));
}

static bool hasVariable(const Expr &E) {
  return anyWithin(&E, [](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    return (Name && !isa<EnumConstantDecl>(Name->getDecl())) ||
           isa<MemberExpr, SubstNonTypeTemplateParmExpr>(S);
  });
}

static bool isInstantiated(const Decl &Owner) {
  for (const DeclContext *In = dyn_cast<DeclContext>(&Owner); In;
       In = In->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(In))
      if (Function->isTemplateInstantiation())
        return true;
  return !isa<DeclContext>(Owner) &&
         isa<ClassTemplateSpecializationDecl>(Owner.getDeclContext());
}

static std::optional<int64_t> valueOf(const Cursor &At, const Expr &E) {
  // `Traits::Flags` may be something else in the next instantiation.
  bool MayDiffer = anyWithin(&E, [](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    return isa<SubstNonTypeTemplateParmExpr, UnaryExprOrTypeTraitExpr>(S) ||
           (Name && (Name->getLocation().isInvalid() || Name->hasQualifier() ||
                     !Name->getDecl()
                          ->getDeclContext()
                          ->getRedeclContext()
                          ->isFileContext()));
  });
  if (E.isValueDependent() || (MayDiffer && isInstantiated(At.Owner)))
    return std::nullopt;
  if (isZero(E, At.Context))
    return 0;
  Expr::EvalResult Result;
  if (!E.EvaluateAsInt(Result, At.Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

static void splitFlags(const Expr &E, SmallVectorImpl<const Expr *> &Terms) {
  const auto *Or = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
  if (!Or || Or->getOpcode() != BO_Or) {
    Terms.push_back(&E);
    return;
  }
  splitFlags(*Or->getLHS(), Terms);
  splitFlags(*Or->getRHS(), Terms);
}

/// The flags without the term for CU_CTX_MAP_HOST, if no other term has it.
static std::optional<std::string> withoutMapHost(const Cursor &At,
                                                 const Expr &Flags) {
  SmallVector<const Expr *> Terms;
  splitFlags(Flags, Terms);
  std::string Text;
  for (const Expr *Term : Terms) {
    std::optional<int64_t> Value = valueOf(At, *Term);
    std::optional<Span> Range = At.File.exactSpan(Term->getSourceRange());
    if (!Value || !Range || (*Value != MapHostFlag && (*Value & MapHostFlag)))
      return std::nullopt;
    if (*Value != MapHostFlag)
      Text += (Text.empty() ? "" : " | ") + At.File.text(*Range).str();
  }
  return Text.empty() ? "0" : Text;
}

/// Records which variable \p E refers to, if the source spells its name
/// directly.
static void nameVariable(const Cursor &At, const Expr &E, Operand &Arg,
                         VariableTable &Variables) {
  const ValueDecl *Named = namedBy(E);
  std::optional<Span> Range =
      At.File.exactSpan(E.IgnoreParenCasts()->getSourceRange());
  if (!Named || !Range || !Named->getIdentifier() ||
      Named->getType()->isReferenceType() || !Arg.IsPure)
    return;
  StringRef Object = At.File.text(*Range);
  if (!Object.consume_back(Named->getName()))
    return;
  Arg.VariableIndex = Variables.add(*Named);
  Arg.Object = Object;
}

static void describeTarget(const Cursor &At, const Expr &Pointer, Operand &Arg,
                           VariableTable &Variables) {
  const auto *Address = dyn_cast<UnaryOperator>(Pointer.IgnoreParenImpCasts());
  if (Address && Address->getOpcode() == UO_AddrOf) {
    const Expr &Handle = *Address->getSubExpr();
    if (auto Range = At.File.exactSpan(Handle.getSourceRange())) {
      Arg.Target = At.File.text(*Range);
      return nameVariable(At, Handle, Arg, Variables);
    }
  }
  Arg.Target = Arg.NeedsParentheses ? "*(" + Arg.Text + ")" : "*" + Arg.Text;
}

static Operand describeOperand(const Cursor &At, const Expr &E, Span Range) {
  Operand Arg;
  Arg.Text = Arg.Target = At.File.text(Range);
  Arg.IsPure = isPure(E, At.Context);
  Arg.NeedsParentheses = needsParentheses(E, Arg.Text);
  Arg.Value = Arg.IsPure ? valueOf(At, E) : std::nullopt;
  Arg.IsLiteral = llvm::all_of(At.File.tokensIn(Range), [](const RawToken &T) {
    return T.Kind != tok::raw_identifier;
  });
  Arg.IsFreeOfVariables = Arg.Value && !hasVariable(E);
  return Arg;
}

static bool writesHandle(api::Effect Does) {
  return Does == api::Effect::Create || Does == api::Effect::Retain ||
         Does == api::Effect::Pop || Does == api::Effect::GetCurrent;
}

/// The source ranges of the call and then its arguments, unless a macro hides
/// one.
static std::optional<SmallVector<Span>> spansOf(const Cursor &At,
                                                const CallExpr &Called) {
  std::optional<Span> Whole = At.File.exactSpan(Called.getSourceRange());
  std::optional<Span> Last =
      At.File.exactSpan(Called.getCallee()->getSourceRange());
  if (!Whole || !Last || Last->Begin != Whole->Begin ||
      !At.File.text(*Whole).ends_with(")"))
    return std::nullopt;
  SmallVector<Span> Spans = {*Whole};
  for (const Expr *Arg : Called.arguments()) {
    std::optional<Span> Range = At.File.exactSpan(Arg->getSourceRange());
    if (!Range || Range->Begin <= Last->End || Range->End >= Whole->End)
      return std::nullopt;
    Spans.push_back(*Range);
    Last = Range;
  }
  return Last->End < Whole->End ? std::optional(Spans) : std::nullopt;
}

Call describeCall(const Cursor &At, const ir::Op &Op,
                  VariableTable &Variables) {
  assert(Op.Api && "only CUDA calls are captured");
  const auto &Called = cast<CallExpr>(*At.Here.back());
  Call C;
  std::optional<SmallVector<Span>> Spans = spansOf(At, Called);
  if (!Spans)
    return C;
  C.Range = Spans->front();
  if (At.File.hasDirective(C.Range)) {
    C.Is = Call::Form::Split;
    return C;
  }
  C.Api = describeDriver(At);
  for (int Position = 0; Position + 1 < int(Spans->size()); ++Position) {
    const Expr &E = *Called.getArg(Position);
    Operand &Arg =
        C.Args.emplace_back(describeOperand(At, E, (*Spans)[Position + 1]));
    if (Position == Op.Api->Flags)
      Arg.WithoutMapHost = withoutMapHost(At, E);
    if (Position == Op.Api->Handle && writesHandle(Op.Api->Does))
      describeTarget(At, E, Arg, Variables);
    else
      nameVariable(At, E, Arg, Variables);
  }
  C.Loop = loopAround(At);
  describeUse(At, C);
  return C;
}

} // namespace cudactx::lower::syntax

// Describes a call of the driver and its arguments.

#include "api/Table.h"
#include "lower/syntax/Parts.h"
#include <cassert>

namespace cudactx::lower::syntax {

static bool isAccessor(const CallExpr &Called) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Called.getCalleeDecl());
  if (Method && Method->isConst() && Called.getNumArgs() == 0 &&
      Method->getReturnType()->isScalarType())
    return true;
  if (!Method || !Method->getParent()->isInStdNamespace())
    return false;
  // A map's operator[] may insert, but repeating it is harmless.
  return llvm::is_contained({OO_Arrow, OO_Star, OO_Subscript},
                            Method->getOverloadedOperator());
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
  if (!Called || !isAccessor(*Called))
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
static void nameVariable(const Cursor &At, const Expr &E,
                         ir::syntax::Operand &Arg, VariableTable &Variables) {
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

static void describeTarget(const Cursor &At, const Expr &Pointer,
                           ir::syntax::Operand &Arg, VariableTable &Variables) {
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

static ir::syntax::Operand describeOperand(const Cursor &At, const Expr &E,
                                           Span Range) {
  ir::syntax::Operand Arg;
  Arg.Text = Arg.Target = At.File.text(Range);
  Arg.IsPure = isPure(E, At.Context);
  Arg.NeedsParentheses = needsParentheses(E, Arg.Text);
  Arg.Value = Arg.IsPure ? valueOf(At, E) : std::nullopt;
  Arg.IsLiteral = llvm::all_of(At.File.tokensIn(Range), [](const RawToken &T) {
    return T.Kind != tok::raw_identifier;
  });
  Arg.IsFreeOfVariables = Arg.Value && !hasVariable(E);
  const Expr *Index = nullptr;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E.IgnoreParenCasts()))
    Index = Element->getIdx();
  else if (const auto *Called =
               dyn_cast<CXXOperatorCallExpr>(E.IgnoreParenCasts()))
    Index = Called->getOperator() == OO_Subscript ? Called->getArg(1) : nullptr;
  if (auto Part =
          At.File.exactSpan(Index ? Index->getSourceRange() : SourceRange()))
    Arg.Subscript = At.File.text(*Part);
  return Arg;
}

namespace {

struct CallLayout {
  Span Whole;
  SmallVector<Span> Args;
  /// Set if a macro takes the name apart from the arguments.
  std::optional<Span> Name;
  std::string MacroPrefix;
};

} // namespace

/// Finds the name in `CALL(name, a, b)` or `CALL(name, (a, b))`.
static bool findSeparateName(const Cursor &At, const CallExpr &Called,
                             CallLayout &Layout) {
  const SourceManager &Sources = At.Context.getSourceManager();
  if (Layout.Args.empty())
    return false;
  const RawToken *Name = At.File.tokenBefore(Layout.Args.front().Begin);
  const RawToken *Close = At.File.tokensFrom(Layout.Args.back().End).begin();
  bool HasParentheses = Name->Kind == tok::l_paren;
  Name -= HasParentheses;
  // Only a variadic macro takes another number of arguments.
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Called.getRParenLoc());
  if (Name->Kind != tok::comma || Close->Kind != tok::r_paren ||
      !(HasParentheses ||
        Sources.getBufferData(File).take_front(Offset).rtrim().ends_with(
            "__VA_ARGS__")))
    return false;
  Layout.Name = Name[-1].Range;
  Layout.Whole = {Name[-1].Range.Begin,
                  HasParentheses ? Close->Range.End : Layout.Args.back().End};
  return true;
}

/// Finds the name in `CALL(table, name(a, b))`.
static bool findMemberName(const Cursor &At, const CallExpr &Called,
                           CallLayout &Layout) {
  const auto *Slot = dyn_cast<MemberExpr>(Called.getCallee()->IgnoreImpCasts());
  if (!Slot || Slot->isImplicitAccess())
    return false;
  auto Whole = At.File.exactSpan({Slot->getMemberLoc(), Called.getRParenLoc()});
  auto Table = At.File.exactSpan(
      Slot->getBase()->IgnoreParenImpCasts()->getSourceRange());
  if (!Whole || !Table || Table->End >= Whole->Begin)
    return false;
  Layout.Whole = *Whole;
  Layout.Name = At.File.tokensIn(*Whole).front().Range;
  Layout.MacroPrefix =
      (At.File.text(*Table) + (Slot->isArrow() ? "->" : ".")).str();
  return true;
}

/// The source ranges of the call and of its arguments, unless a macro hides
/// one.
static std::optional<CallLayout> layOutCall(const Cursor &At,
                                            const CallExpr &Called) {
  CallLayout Layout;
  for (const Expr *Arg : Called.arguments()) {
    if (isa<CXXDefaultArgExpr>(Arg))
      break;
    std::optional<Span> Range = At.File.exactSpan(Arg->getSourceRange());
    if (!Range ||
        (!Layout.Args.empty() && Range->Begin <= Layout.Args.back().End))
      return std::nullopt;
    Layout.Args.push_back(*Range);
  }
  std::optional<Span> Whole = At.File.exactSpan(Called.getSourceRange());
  std::optional<Span> Callee =
      At.File.exactSpan(Called.getCallee()->getSourceRange());
  if (!Whole || !Callee || Callee->Begin != Whole->Begin ||
      !At.File.text(*Whole).ends_with(")") ||
      (!Layout.Args.empty() &&
       (Layout.Args.front().Begin <= Callee->End ||
        Layout.Args.back().End >= Whole->End ||
        At.File.tokensFrom(Callee->End).front().Kind != tok::l_paren)))
    return findMemberName(At, Called, Layout) ||
                   findSeparateName(At, Called, Layout)
               ? std::optional(Layout)
               : std::nullopt;
  Layout.Whole = *Whole;
  return Layout;
}

/// Finds the `member = device` and the `member(device)` of the function.
static void findDeviceCopies(const Cursor &At, const Expr &Device, Call &C,
                             VariableTable &Variables) {
  const ValueDecl *Source = namedBy(Device);
  if (!Source)
    return;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&At.Owner))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (const Expr *Value = Init->getInit();
          Init->isMemberInitializer() && Init->isWritten() &&
          Init->getMember()->getType()->isIntegerType() &&
          namedBy(isa<InitListExpr>(Value) && !Value->children().empty()
                      ? *cast<InitListExpr>(Value)->getInit(0)
                      : *Value) == Source) {
        ir::syntax::Operand &Copy = C.DeviceCopies.emplace_back();
        Copy.Text = Copy.Target = Init->getMember()->getName();
        Copy.VariableIndex = Variables.add(*Init->getMember());
      }
  anyWithin(At.Here.front(), [&](const Stmt &S) {
    const auto *Store = dyn_cast<BinaryOperator>(&S);
    if (!Store || Store->getOpcode() != BO_Assign ||
        namedBy(*Store->getRHS()) != Source)
      return false;
    if (auto Range = At.File.exactSpan(Store->getLHS()->getSourceRange()))
      nameVariable(At, *Store->getLHS(),
                   C.DeviceCopies.emplace_back(
                       describeOperand(At, *Store->getLHS(), *Range)),
                   Variables);
    return false;
  });
}

static void describeDriverCall(const Cursor &At, const api::Semantics &Api,
                               const CallLayout &Layout,
                               const ir::Unit &Lowered, Call &C,
                               VariableTable &Variables) {
  const auto &Called = cast<CallExpr>(*At.Here.back());
  C.Api = describeDriver(At, *Called.getCallee(), Api, Lowered, Layout.Name);
  C.Api.MacroPrefix = Layout.MacroPrefix;
  int First = Api.Handle < 0 ? Api.Device : Api.Handle;
  if (First >= 0 && First < int(C.Args.size()) && (First || Layout.Name)) {
    uint32_t CalleeEnd = C.Range.Begin + C.Api.Prefix.size() +
                         C.Api.CalleeName.size() + C.Api.Suffix.size();
    C.Api.Open = At.File.text({CalleeEnd, Layout.Args[First].Begin});
    C.Api.Close = C.Range.End > Layout.Args.back().End ? ")" : "";
  }
  for (int Position = 0; Position < int(C.Args.size()); ++Position) {
    const Expr &E = *Called.getArg(Position);
    ir::syntax::Operand &Arg = C.Args[Position];
    if (Position == Api.Flags)
      Arg.WithoutMapHost = withoutMapHost(At, E);
    if (Position == Api.Device && Api.yieldsHandle())
      findDeviceCopies(At, E, C, Variables);
    if ((Position == Api.Handle && Api.yieldsHandle()) ||
        (Position == Api.Parameters &&
         isa<UnaryOperator>(E.IgnoreParenImpCasts())))
      describeTarget(At, E, Arg, Variables);
    else
      nameVariable(At, E, Arg, Variables);
  }
}

Call describeCall(const Cursor &At, const ir::Op &Op, const ir::Unit &Lowered,
                  VariableTable &Variables) {
  const auto &Called = cast<CallExpr>(*At.Here.back());
  Call C;
  std::optional<CallLayout> Layout = layOutCall(At, Called);
  if (!Layout)
    return C;
  C.Range = Layout->Whole;
  if (At.File.hasDirective(C.Range)) {
    C.Is = Call::Form::Split;
    return C;
  }
  for (auto [Arg, Range] : llvm::zip(Called.arguments(), Layout->Args))
    C.Args.push_back(describeOperand(At, *Arg, Range));
  if (Op.namesCuda() && Op.Api->Library != api::Wrapper)
    describeDriverCall(At, *Op.Api, *Layout, Lowered, C, Variables);
  if (Layout->Name && C.Api.CalleeName.empty())
    return {};
  C.Uses = findNeeds(At, Called);
  C.Loop = loopAround(At);
  describeUse(At, Op, C);
  return C;
}

void describeMacroCall(const Cursor &At, const ir::Op &Op,
                       const ir::Unit &Lowered, Call &C) {
  const auto &Called = cast<CallExpr>(*At.Here.back());
  const auto *Name =
      dyn_cast<DeclRefExpr>(Called.getCallee()->IgnoreImpCasts());
  if (!Name || !isa<FunctionDecl>(Name->getDecl()) || Name->hasQualifier() ||
      !At.File.isMainFile() || !Name->getDecl()->getIdentifier() ||
      api::withoutVersion(Name->getDecl()->getName()) != "cuCtxDestroy")
    return;
  // The header's own macro adds a version to the name.
  const SourceManager &Sources = At.Context.getSourceManager();
  SourceLocation Loc = Name->getLocation();
  while (Loc.isMacroID() &&
         !Sources.isWrittenInMainFile(Sources.getSpellingLoc(Loc)))
    Loc = Sources.getImmediateMacroCallerLoc(Loc);
  std::optional<Span> Range = At.File.exactSpan(Sources.getSpellingLoc(Loc));
  if (!Range || At.File.tokensIn(*Range).empty() ||
      !At.File.tokensIn(*Range).front().InDirective)
    return;
  C.Api = describeDriver(At, *Name, *Op.Api, Lowered, Range);
  C.Api.IsGlobal = true;
  if (api::withoutVersion(C.Api.CalleeName) == "cuCtxDestroy")
    C.Range = *Range;
}

Call describeAddress(const Cursor &At, const ir::Op &Op,
                     const ir::Unit &Lowered) {
  const auto &Name = cast<Expr>(*At.Here.back());
  const auto *Address =
      At.Here.size() > 1 ? dyn_cast<UnaryOperator>(At.Here.end()[-2]) : nullptr;
  std::optional<Span> Range =
      At.File.exactSpan((Address ? *Address : Name).getSourceRange());
  Call C;
  if (!Range)
    return C;
  C.Is = Call::Form::Address;
  C.Range = *Range;
  C.Api = describeDriver(At, Name, *Op.Api, Lowered);

  const Stmt *const *Found = llvm::find_if(At.Here, llvm::IsaPred<DeclStmt>);
  const auto *Declaration =
      Found == At.Here.end() ? nullptr : cast<DeclStmt>(*Found);
  const Decl *Owner = Declaration && Declaration->isSingleDecl()
                          ? Declaration->getSingleDecl()
                          : nullptr;
  if (!Owner || anyWithin(At.Here.front(), [&](const Stmt &S) {
        const auto *Use = dyn_cast<DeclRefExpr>(&S);
        return Use && Use->getDecl() == Owner;
      }))
    return C;
  C.Enclosing = layOut(At, Found - At.Here.begin());
  ArrayRef<RawToken> Type =
      At.File.tokensIn({C.Enclosing ? C.Enclosing->Range.Begin : 0,
                        C.Enclosing ? Range->Begin : 0});
  for (; Type.size() > 4; Type = Type.drop_front())
    if (At.File.text(Type[0].Range) == "decltype" && Type[2].Kind == tok::amp &&
        At.File.text(Type[3].Range) == C.Api.CalleeName)
      C.Decltype = {Type[2].Range.Begin, Type[3].Range.End};
  return C;
}

} // namespace cudactx::lower::syntax

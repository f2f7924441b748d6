// Lists the statements and the variables of a function.

#include "lower/syntax/Parts.h"

namespace cudactx::lower::syntax {

Needs findNeeds(const Cursor &At, const Stmt &S) {
  const SourceManager &Sources = At.Context.getSourceManager();
  Span Own = At.File.outerSpan(S.getSourceRange()).value_or(Span());
  uint32_t BodyBegin = At.File.offset(At.Owner.getBeginLoc()).value_or(0);
  Needs Uses;
  auto Require = [&](SourceLocation Loc) {
    if (std::optional<uint32_t> Offset = At.File.offset(Loc);
        Offset < BodyBegin)
      Uses.After = std::max(Uses.After, Offset.value_or(0));
  };
  auto RequireDecl = [&](const NamedDecl *D) {
    if (D && !D->isCXXClassMember())
      Require(D->getCanonicalDecl()->getLocation());
  };
  anyWithin(&S, [&](const Stmt &Part) {
    Uses.This |= isa<CXXThisExpr>(Part);
    if (const auto *Built = dyn_cast<CXXConstructExpr>(&Part))
      RequireDecl(Built->getConstructor()->getParent());
    const auto *Name = dyn_cast<DeclRefExpr>(&Part);
    if (SourceLocation Loc = Part.getBeginLoc();
        Loc.isMacroID() && (Name || !isa<Expr>(Part)))
      Require(Sources.getSpellingLoc(Loc));
    const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Var || !Var->isLocalVarDeclOrParm()) {
      RequireDecl(Name ? Name->getDecl() : nullptr);
    } else if (uint32_t Offset = At.File.offset(Var->getLocation()).value_or(0);
               !Own.contains(Offset) &&
               !llvm::is_contained(Uses.Locals, Offset)) {
      Uses.Locals.push_back(Offset);
    }
    return false;
  });
  return Uses;
}

static void addVariable(const Cursor &At, const ValueDecl &Var, Span Scope,
                        Body &B) {
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&Var))
    for (const BindingDecl *Part : Whole->bindings())
      addVariable(At, *Part, Scope, B);
  if (std::optional<uint32_t> Offset = At.File.offset(Var.getLocation());
      Offset && Var.getIdentifier())
    B.Variables.push_back({Var.getName().str(),
                           Var.getType().getAsString(),
                           *Offset,
                           {std::max(*Offset, Scope.Begin), Scope.End}});
}

void addOuterVariables(const Cursor &At, Body &B) {
  const auto *Function = dyn_cast<FunctionDecl>(&At.Owner);
  if (!Function)
    return;
  for (const ParmVarDecl *Parameter : Function->parameters())
    addVariable(At, *Parameter, B.Range, B);
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  B.HasThis = Method && Method->isImplicitObjectMemberFunction();
  const CXXRecordDecl *Closure = Method ? Method->getParent() : nullptr;
  if (!Closure || !Closure->isLambda())
    return;

  bool TakesAll = Closure->getLambdaCaptureDefault() != LCD_None;
  const auto *Outer = dyn_cast<FunctionDecl>(Closure->getDeclContext());
  B.HasThis = TakesAll && isa_and_nonnull<CXXMethodDecl>(Outer);
  for (const LambdaCapture &Capture : Closure->captures()) {
    B.HasThis |= Capture.capturesThis();
    if (const auto *Var = Capture.capturesVariable() && !TakesAll
                              ? dyn_cast<VarDecl>(Capture.getCapturedVar())
                              : nullptr)
      addVariable(At, *Var, B.Range, B);
  }
  if (!TakesAll || !Outer)
    return;
  // Only those of the outermost block are surely in scope at the lambda.
  for (const ParmVarDecl *Parameter : Outer->parameters())
    addVariable(At, *Parameter, B.Range, B);
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Outer->getBody()))
    for (const Stmt *S : Block->body())
      if (const auto *Declaration = dyn_cast<DeclStmt>(S);
          Declaration && At.File.offset(S->getEndLoc()) < B.Range.Begin)
        for (const Decl *D : Declaration->decls())
          if (const auto *Var = dyn_cast<VarDecl>(D))
            addVariable(At, *Var, B.Range, B);
}

void addToOutline(const Cursor &At, Body &B) {
  const Stmt &S = *At.Here.back();
  const Stmt *Parent = At.Here.size() > 1 ? At.Here.end()[-2] : nullptr;
  if (!Parent || isa<Expr, DeclStmt, ReturnStmt>(Parent) ||
      isa<LabelStmt, SwitchCase, NullStmt>(S) ||
      (isa<CompoundStmt>(S) && !isa<CompoundStmt>(Parent)))
    return;
  const auto *Declaration = dyn_cast<DeclStmt>(&S);
  bool IsPure = Declaration;
  if (Declaration)
    for (const Decl *D : Declaration->decls()) {
      const auto *Var = dyn_cast<VarDecl>(D);
      IsPure &= Var && Var->hasLocalStorage() &&
                !Var->getType().isDestructedType() &&
                (!Var->hasInit() || isPure(*Var->getInit(), At.Context));
      if (Var && Var->getLocation().isFileID())
        addVariable(
            At, *Var,
            At.File.outerSpan(Parent->getSourceRange()).value_or(Span()), B);
    }
  std::optional<Statement> Layout = layOut(At, At.Here.size() - 1);
  if (!Layout)
    return;

  Node N{*Layout};
  N.IsDeclaration = Declaration;
  N.IsPure = IsPure;
  N.Leaves = exitOf(&S) != Exit::Unknown;
  N.IsLoop = S.getBeginLoc().isFileID() &&
             isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
  // Nothing copies a long statement.
  constexpr uint32_t LongestCopied = 600;
  if (Layout->Range.End - Layout->Range.Begin > LongestCopied) {
    N.HasJump = true;
  } else {
    N.Uses = findNeeds(At, S);
    anyWithin(&S, [&](const Stmt &Part) {
      N.HasReturn |= isa<ReturnStmt>(Part);
      N.HasJump |= isa<GotoStmt, LabelStmt, ContinueStmt>(Part) ||
                   (isa<BreakStmt>(Part) && Part.getBeginLoc().isFileID());
      return false;
    });
  }
  B.Outline.push_back(std::move(N));
}

} // namespace cudactx::lower::syntax

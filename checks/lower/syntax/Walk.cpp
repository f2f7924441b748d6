// Walks the statements in user code, tracking each one's ancestors.

#include "lower/syntax/Walk.h"

namespace cudactx::lower::syntax {

void Walker::walk(const ASTContext &Context) {
  // Loading the declarations of an editor's preamble would cost a parse.
  walkMembers(*Context.getTranslationUnitDecl());
}

void Walker::walkMembers(const DeclContext &Parent) {
  const SourceManager &Sources =
      Parent.getParentASTContext().getSourceManager();
  for (const Decl *Member : Parent.noload_decls()) {
    SourceLocation Loc = Sources.getExpansionLoc(Member->getLocation());
    const auto *Record = dyn_cast<CXXRecordDecl>(Member);
    if (Loc.isValid() && !Sources.isInSystemHeader(Loc) &&
        !(Record && Record->isLambda()))
      walkDecl(*Member);
  }
}

void Walker::walkDecl(const Decl &D) {
  if (const auto *Class = dyn_cast<ClassTemplateDecl>(&D)) {
    if (Class->isCanonicalDecl())
      for (const auto *Instance : Class->specializations())
        if (!Instance->isExplicitSpecialization())
          walkMembers(*Instance);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D)) {
    if (Template->isCanonicalDecl())
      for (const FunctionDecl *Instance : Template->specializations())
        walkFunction(*Instance);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (const NamedDecl *Named = Friend->getFriendDecl())
      walkDecl(*Named);
  } else if (D.isTemplated()) {
    return;
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    walkFunction(*Function);
  } else if (isa<VarDecl, FieldDecl>(D)) {
    walkBody(D);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(D)) {
    walkMembers(*cast<DeclContext>(&D));
  }
}

void Walker::walkFunction(const FunctionDecl &Function) {
  if (!Function.isDefaulted())
    walkBody(Function);
}

void Walker::walkBody(const Decl &Owner) {
  if (!enter(Owner))
    return;
  SmallVector<const Stmt *, 32> Above;
  for (const Stmt *Root : rootsOf(Owner))
    walkStmt(Owner, Root, Above);
}

void Walker::walkStmt(const Decl &Owner, const Stmt *S,
                      SmallVectorImpl<const Stmt *> &Above) {
  if (!S)
    return;
  Above.push_back(S);
  visit(Owner, Above);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    for (const Expr *Capture : Lambda->capture_inits())
      walkStmt(Owner, Capture, Above);
    if (const auto *Generic = Lambda->getDependentCallOperator())
      walkDecl(*Generic);
    else
      walkFunction(*Lambda->getCallOperator());
  } else {
    for (const Stmt *Child : S->children())
      walkStmt(Owner, Child, Above);
  }
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declaration->decls())
      if (isa<RecordDecl>(D))
        walkDecl(*D);
  Above.pop_back();
}

SmallVector<const Stmt *> rootsOf(const Decl &Owner) {
  SmallVector<const Stmt *> Roots;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Owner))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (Init->isWritten())
        Roots.push_back(Init->getInit());
  if (const auto *Function = dyn_cast<FunctionDecl>(&Owner)) {
    if (Function->doesThisDeclarationHaveABody())
      Roots.push_back(Function->getBody());
  } else if (const auto *Var = dyn_cast<VarDecl>(&Owner)) {
    Roots.push_back(Var->getInit());
  } else if (const auto *Field = dyn_cast<FieldDecl>(&Owner)) {
    Roots.push_back(Field->getInClassInitializer());
  }
  llvm::erase(Roots, nullptr);
  return Roots;
}

bool anyWithin(const Stmt *S, llvm::function_ref<bool(const Stmt &)> Test) {
  return S && (Test(*S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
                 return anyWithin(Child, Test);
               }));
}

const ValueDecl *namedBy(const Expr &E) {
  const Expr *Bare = E.IgnoreParenCasts();
  const ValueDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Bare))
    Named = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(Bare))
    Named = Member->getMemberDecl();
  return isa_and_nonnull<VarDecl, FieldDecl>(Named) ? Named : nullptr;
}

bool isZero(const Expr &E, const ASTContext &Context) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const auto *List = dyn_cast<InitListExpr>(Bare))
    return llvm::all_of(List->inits(), [&](const Expr *Init) {
      return !Init || isZero(*Init, Context);
    });
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
          CXXScalarValueInitExpr>(Bare))
    return true;
  if (Bare->isValueDependent() ||
      !Bare->getType()->isIntegralOrEnumerationType())
    return false;
  std::optional<llvm::APSInt> Value = Bare->getIntegerConstantExpr(Context);
  return Value && Value->isZero();
}

std::optional<size_t> userOf(Path Here, size_t Index) {
  while (Index-- > 0)
    if (!isa<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr>(
            Here[Index]))
      return Index;
  return std::nullopt;
}

} // namespace cudactx::lower::syntax

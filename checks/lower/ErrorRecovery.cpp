// Detects code that Clang altered or dropped while recovering from an error.
//
// Error locations are used where they are known. They are not known in a
// preamble or after a fatal error. There, a dropped statement shows up only as
// source text that no AST node covers.

#include "lower/ErrorRecovery.h"
#include "clang/Basic/Diagnostic.h"

namespace cudactx::lower {
namespace {

class ErrorFinder {
public:
  ErrorFinder(const ASTContext &AST, ArrayRef<SourceLocation> Errors)
      : AST(AST), Sources(AST.getSourceManager()), Errors(Errors) {}

  size_t countErrors(SourceRange Range) const;
  bool hasErrors(const CXXRecordDecl *Class) const;
  bool hasErrors(QualType T) const;
  bool hasErrors(const Stmt *S) const;

private:
  bool hasGap(const CompoundStmt *Block) const;
  bool hasCodeBetween(SourceLocation After, SourceLocation Before) const;
  bool lacksSemicolon(const Stmt *S) const;
  bool isSpelled(SourceLocation Loc, char Expected) const {
    return Loc.isValid() && *Sources.getCharacterData(Loc) == Expected;
  }

  const ASTContext &AST;
  const SourceManager &Sources;
  ArrayRef<SourceLocation> Errors;
};

} // namespace

size_t ErrorFinder::countErrors(SourceRange Range) const {
  if (Errors.empty() || Range.isInvalid())
    return 0;
  CharSourceRange Text = Sources.getExpansionRange(Range);
  const SourceLocation *First = llvm::lower_bound(Errors, Text.getBegin());
  return std::upper_bound(First, Errors.end(), Text.getEnd()) - First;
}

/// An error outside the method bodies may have dropped a member.
bool ErrorFinder::hasErrors(const CXXRecordDecl *Class) const {
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class || Class->isLambda())
    return false;
  if (const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern())
    Class = Pattern;
  size_t InClass = countErrors(Class->getSourceRange());
  if (InClass == 0)
    return false;
  size_t InBodies = 0;
  for (const Decl *Member : Class->decls())
    if (const FunctionDecl *F = Member->getAsFunction();
        F && F->doesThisDeclarationHaveABody() && F->getBody())
      InBodies += countErrors(F->getBody()->getSourceRange());
  return InClass > InBodies;
}

bool ErrorFinder::hasErrors(QualType T) const {
  return !T.isNull() &&
         hasErrors(T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
}

bool ErrorFinder::hasCodeBetween(SourceLocation After,
                                 SourceLocation Before) const {
  if (After.isInvalid() || Before.isInvalid())
    return true;
  // Within one macro argument, the text is where the argument is written.
  bool InArgument =
      Sources.isMacroArgExpansion(After) && Sources.isMacroArgExpansion(Before);
  auto [File, Begin] = Sources.getDecomposedLoc(
      InArgument ? Sources.getFileLoc(After)
                 : Sources.getExpansionRange(After).getEnd());
  auto [EndFile, End] =
      Sources.getDecomposedLoc(InArgument ? Sources.getFileLoc(Before)
                                          : Sources.getExpansionLoc(Before));
  std::optional<StringRef> Text = Sources.getBufferDataOrNone(File);
  if (File != EndFile || Begin >= End || !Text)
    return false;
  Lexer Raw(Sources.getLocForStartOfFile(File), AST.getLangOpts(),
            Text->begin(), Text->begin() + Begin, Text->end());
  Token Next;
  Raw.LexFromRawLexer(Next);
  bool InDirective = false, MayBeSkipped = false;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Sources.getFileOffset(Next.getLocation()) < End;
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    // The AST rightly lacks what the preprocessor has skipped.
    if (InDirective && Next.is(tok::raw_identifier))
      MayBeSkipped = llvm::StringSwitch<bool>(Next.getRawIdentifier())
                         .StartsWith("if", true)
                         .StartsWith("el", true)
                         .Case("endif", false)
                         .Default(MayBeSkipped);
    if (!InDirective && !MayBeSkipped &&
        !Next.isOneOf(tok::semi, tok::r_paren, tok::comma))
      return true;
  }
  return false;
}

/// Clang assumes a missing semicolon after a half-typed call such as `foo`.
bool ErrorFinder::lacksSemicolon(const Stmt *S) const {
  if (!isa<Expr>(S))
    return false;
  std::optional<Token> Next =
      Lexer::findNextToken(S->getEndLoc(), Sources, AST.getLangOpts());
  return Next && Next->isNot(tok::semi);
}

bool ErrorFinder::hasGap(const CompoundStmt *Block) const {
  SourceLocation Previous = Block->getLBracLoc();
  for (const Stmt *S : Block->body()) {
    if (hasCodeBetween(Previous, S->getBeginLoc()) || lacksSemicolon(S))
      return true;
    Previous = S->getEndLoc();
  }
  return !isSpelled(Block->getRBracLoc(), '}') ||
         hasCodeBetween(Previous, Block->getRBracLoc());
}

bool ErrorFinder::hasErrors(const Stmt *S) const {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return hasGap(Block);
  if (const auto *Empty = dyn_cast<NullStmt>(S))
    return !isSpelled(Empty->getSemiLoc(), ';');
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    return llvm::any_of(Declarations->decls(),
                        [](const Decl *D) { return D->isInvalidDecl(); });
  // In C, a misspelled function is implicitly declared.
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    if (const auto *F = dyn_cast<FunctionDecl>(Reference->getDecl()))
      return F->isInvalidDecl() ||
             (F->isImplicit() && !F->hasPrototype() && !F->getBuiltinID());
  const auto *E = dyn_cast<Expr>(S);
  return E && (E->containsErrors() || hasErrors(E->getType()));
}

bool hasErrors(const FunctionDecl *F, ArrayRef<SourceLocation> Errors) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (F->isInvalidDecl() || (Method && Method->getParent()->isInvalidDecl()))
    return true;
  const ASTContext &AST = F->getASTContext();
  if (F->isDefaulted() || !AST.getDiagnostics().hasUncompilableErrorOccurred())
    return false;
  // An instantiation lacks the branches of `if constexpr` that it discards.
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
    F = Pattern;
  ErrorFinder Finder(AST, Errors);
  if (Finder.countErrors(F->getSourceRange()) ||
      (Method && Finder.hasErrors(Method->getParent())))
    return true;
  SmallVector<const Stmt *, 64> Pending = {F->getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Pending.push_back(Initializer->getInit());
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (Finder.hasErrors(S))
      return true;
    llvm::append_range(Pending, S->children());
  }
  return false;
}

bool hasErrors(const VarDecl *Variable, ArrayRef<SourceLocation> Errors) {
  ErrorFinder Finder(Variable->getASTContext(), Errors);
  return Variable->isInvalidDecl() ||
         Finder.countErrors(Variable->getSourceRange()) ||
         Finder.hasErrors(Variable->getType());
}

} // namespace cudactx::lower

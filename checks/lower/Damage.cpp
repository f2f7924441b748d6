// Notices the statements that Clang dropped when it recovered from an error.
//
// They leave no node behind, only text that no statement covers.

#include "lower/Damage.h"
#include "clang/Basic/Diagnostic.h"

namespace cudactx::lower {
namespace {

class DamageFinder {
public:
  explicit DamageFinder(const ASTContext &AST)
      : AST(AST), Sources(AST.getSourceManager()) {}

  bool isDamaged(const Stmt *S) const;

private:
  bool hasGap(const CompoundStmt *Block) const;
  bool hasCodeBetween(SourceLocation After, SourceLocation Before) const;
  bool lacksSemicolon(const Stmt *S) const;
  bool isSpelled(SourceLocation Loc, char Expected) const {
    return Loc.isValid() && *Sources.getCharacterData(Loc) == Expected;
  }

  const ASTContext &AST;
  const SourceManager &Sources;
};

} // namespace

bool DamageFinder::hasCodeBetween(SourceLocation After,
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
  bool InDirective = false;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Sources.getFileOffset(Next.getLocation()) < End;
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (!InDirective && !Next.isOneOf(tok::semi, tok::r_paren, tok::comma))
      return true;
  }
  return false;
}

/// Clang makes one up after a call that is typed only as far as its name.
bool DamageFinder::lacksSemicolon(const Stmt *S) const {
  if (!isa<Expr>(S))
    return false;
  std::optional<Token> Next =
      Lexer::findNextToken(S->getEndLoc(), Sources, AST.getLangOpts());
  return Next && Next->isNot(tok::semi);
}

bool DamageFinder::hasGap(const CompoundStmt *Block) const {
  SourceLocation Previous = Block->getLBracLoc();
  for (const Stmt *S : Block->body()) {
    if (hasCodeBetween(Previous, S->getBeginLoc()) || lacksSemicolon(S))
      return true;
    Previous = S->getEndLoc();
  }
  return !isSpelled(Block->getRBracLoc(), '}') ||
         hasCodeBetween(Previous, Block->getRBracLoc());
}

bool DamageFinder::isDamaged(const Stmt *S) const {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return hasGap(Block);
  if (const auto *Empty = dyn_cast<NullStmt>(S))
    return !isSpelled(Empty->getSemiLoc(), ';');
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    return llvm::any_of(Declarations->decls(),
                        [](const Decl *D) { return D->isInvalidDecl(); });
  // C makes up a declaration for a misspelled function.
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    if (const auto *F = dyn_cast<FunctionDecl>(Reference->getDecl()))
      return F->isInvalidDecl() ||
             (F->isImplicit() && !F->hasPrototype() && !F->getBuiltinID());
  const auto *E = dyn_cast<Expr>(S);
  return E && E->containsErrors();
}

bool isDamaged(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (F->isInvalidDecl() || (Method && Method->getParent()->isInvalidDecl()))
    return true;
  const ASTContext &AST = F->getASTContext();
  if (F->isDefaulted() || !AST.getDiagnostics().hasUncompilableErrorOccurred())
    return false;
  // An instantiation lacks the branches of `if constexpr` that it discards.
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
    F = Pattern;
  DamageFinder Finder(AST);
  SmallVector<const Stmt *, 64> Pending = {F->getBody()};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (Finder.isDamaged(S))
      return true;
    llvm::append_range(Pending, S->children());
  }
  return false;
}

} // namespace cudactx::lower

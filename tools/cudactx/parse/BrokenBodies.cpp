// Reads the tokens of a function with an error, since its AST lacks the parts
// that Clang could not make sense of.

#include "parse/BrokenBodies.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include <set>

using namespace clang;
using llvm::any_of;

namespace cudactx::runner {

/// Also looks in the classes and templates below \p D.
static const Stmt *findBodyAround(const Decl *D, SourceLocation At,
                                  const SourceManager &Sources) {
  auto Has = [&](SourceRange Written) {
    CharSourceRange Range = Sources.getExpansionRange(Written);
    return Range.isValid() &&
           Sources.isPointWithin(At, Range.getBegin(), Range.getEnd());
  };
  if (const FunctionDecl *F = D->getAsFunction())
    return F->doesThisDeclarationHaveABody() && F->getBody() &&
                   Has(F->getBody()->getSourceRange())
               ? F->getBody()
               : nullptr;
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
    D = Template->getTemplatedDecl();
  if (const auto *Context = dyn_cast<DeclContext>(D);
      Context && (isa<TranslationUnitDecl>(D) || Has(D->getSourceRange())))
    for (const Decl *Inner : Context->decls())
      if (const Stmt *Body = findBodyAround(Inner, At, Sources))
        return Body;
  return nullptr;
}

/// Follows each macro to the names in its own body.
static void addName(const Preprocessor &PP, StringRef Name,
                    std::set<std::string> &Names) {
  if (!Names.emplace(Name).second)
    return;
  for (const MacroDirective *Next =
           PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Name));
       Next; Next = Next->getPrevious())
    if (const auto *Definition = dyn_cast<DefMacroDirective>(Next))
      for (const Token &Part : Definition->getInfo()->tokens())
        if (Part.is(tok::identifier))
          addName(PP, Part.getIdentifierInfo()->getName(), Names);
}

std::optional<std::vector<std::string>>
findNamesNearErrors(ASTContext &Context, const Preprocessor &PP,
                    ArrayRef<SourceLocation> Errors,
                    const api::Recognizer &Api) {
  const SourceManager &Sources = Context.getSourceManager();
  std::set<std::string> Names;
  SourceLocation Done;
  for (SourceLocation At : Errors) {
    if (Done.isValid() && Sources.isWrittenInSameFile(At, Done) && At < Done)
      continue;
    const Stmt *Body =
        findBodyAround(Context.getTranslationUnitDecl(), At, Sources);
    // An error in a system header's template may spoil its callers.
    if (!Body || Sources.isInSystemHeader(At))
      return std::nullopt;
    CharSourceRange Range = Sources.getExpansionRange(Body->getSourceRange());
    Done = Range.getEnd();
    for (std::optional<Token> Next = Lexer::findNextToken(
             Range.getBegin(), Sources, Context.getLangOpts());
         Next && Next->getLocation() < Done && Next->isNot(tok::eof);
         Next = Lexer::findNextToken(Next->getLocation(), Sources,
                                     Context.getLangOpts())) {
      if (Next->is(tok::lesslessless))
        return std::nullopt;
      if (Next->is(tok::raw_identifier))
        addName(PP, Next->getRawIdentifier(), Names);
    }
  }
  if (any_of(Names, [&](StringRef Name) {
        return Api.mayRecognize(Name) || Api.isLibraryNamespace(Name);
      }))
    return std::nullopt;
  return std::vector<std::string>(Names.begin(), Names.end());
}

} // namespace cudactx::runner

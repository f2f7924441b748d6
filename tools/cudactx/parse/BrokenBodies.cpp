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

/// The function in whose body \p At is, among \p D and what that declares.
static const FunctionDecl *findFunctionAround(const Decl *D, SourceLocation At,
                                              const SourceManager &Sources) {
  auto Has = [&](SourceRange Written) {
    CharSourceRange Range = Sources.getExpansionRange(Written);
    return Range.isValid() &&
           Sources.isPointWithin(At, Range.getBegin(), Range.getEnd());
  };
  if (const FunctionDecl *F = D->getAsFunction())
    return F->doesThisDeclarationHaveABody() && F->getBody() &&
                   Has(F->getBody()->getSourceRange())
               ? F
               : nullptr;
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
    D = Template->getTemplatedDecl();
  if (const auto *Context = dyn_cast<DeclContext>(D);
      Context && (isa<TranslationUnitDecl>(D) || Has(D->getSourceRange())))
    for (const Decl *Inner : Context->decls())
      if (const FunctionDecl *F = findFunctionAround(Inner, At, Sources))
        return F;
  return nullptr;
}

namespace {

/// Follows each macro, type alias and variable to the names that define it.
class NameCollector {
public:
  NameCollector(const Preprocessor &PP, const DeclContext &Scope,
                std::set<std::string> &Names)
      : PP(PP), Sources(PP.getSourceManager()), Scope(Scope), Names(Names) {}
  void add(const Decl &D);

private:
  void add(StringRef Name);

  const Preprocessor &PP;
  const SourceManager &Sources;
  const DeclContext &Scope;
  std::set<std::string> &Names;
};

} // namespace

constexpr StringRef Launch = "<<<";

/// Where a function's own name is written, which is no use of its namesakes.
/// That of a constructor or destructor stands for what it does implicitly.
static SourceRange ownNameOf(const Decl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!F || isa<CXXConstructorDecl, CXXDestructorDecl>(F) ||
      F->getLocation().isMacroID())
    return {};
  SourceLocation Qualifier = F->getQualifierLoc().getBeginLoc();
  return {Qualifier.isValid() ? Qualifier : F->getLocation(), F->getLocation()};
}

void NameCollector::add(const Decl &D) {
  CharSourceRange Range = Sources.getExpansionRange(D.getSourceRange());
  if (Range.isInvalid() || Sources.isInSystemHeader(Range.getBegin()))
    return;
  SourceRange OwnName = ownNameOf(D);
  std::optional<Token> Next = Token();
  Lexer::getRawToken(Range.getBegin(), *Next, Sources, PP.getLangOpts());
  for (; Next && Next->isNot(tok::eof) && Next->getLocation() <= Range.getEnd();
       Next =
           Lexer::findNextToken(Next->getLocation(), Sources, PP.getLangOpts()))
    if (Next->isOneOf(tok::raw_identifier, tok::lesslessless) &&
        !OwnName.fullyContains(Next->getLocation()))
      add(Next->is(tok::raw_identifier) ? Next->getRawIdentifier() : Launch);
}

void NameCollector::add(StringRef Name) {
  if (!Names.emplace(Name).second)
    return;
  IdentifierInfo *Id = PP.getIdentifierInfo(Name);
  for (const MacroDirective *Next = PP.getLocalMacroDirectiveHistory(Id); Next;
       Next = Next->getPrevious())
    if (const auto *Definition = dyn_cast<DefMacroDirective>(Next))
      for (const Token &Part : Definition->getInfo()->tokens())
        if (Part.isOneOf(tok::identifier, tok::lesslessless))
          add(Part.is(tok::identifier) ? Part.getIdentifierInfo()->getName()
                                       : Launch);
  for (const DeclContext *Around = &Scope; Around; Around = Around->getParent())
    if (Around->isFileContext() || Around->isRecord())
      for (const NamedDecl *Found : Around->getPrimaryContext()->lookup(Id))
        if (isa<TypedefNameDecl, VarDecl, FieldDecl>(Found))
          add(*Found);
}

std::optional<std::vector<std::string>>
findNamesNearErrors(ASTContext &Context, const Preprocessor &PP,
                    ArrayRef<SourceLocation> Errors, const ir::Unit &Lowered,
                    const api::Recognizer &Api) {
  const SourceManager &Sources = Context.getSourceManager();
  std::set<std::string> Names;
  std::set<unsigned> Offsets;
  const FunctionDecl *Last = nullptr;
  for (SourceLocation At : Errors) {
    const FunctionDecl *F =
        findFunctionAround(Context.getTranslationUnitDecl(), At, Sources);
    // An error in a system header's template may spoil its callers.
    if (!F || Sources.isInSystemHeader(At))
      return std::nullopt;
    if (std::exchange(Last, F) != F)
      NameCollector(PP, *F, Names).add(*F);
    Offsets.insert(Sources.getFileOffset(Sources.getFileLoc(F->getLocation())));
  }
  // Lowering distrusts other functions too, once a unit has errors.
  if (any_of(Lowered.Functions,
             [&](const ir::Function &F) {
               return F.IsBroken && !Offsets.count(F.Loc.Offset);
             }) ||
      any_of(Names, [&](StringRef Name) {
        return Name == Launch || Api.mayRecognize(Name) ||
               Api.isLibraryNamespace(Name);
      }))
    return std::nullopt;
  return std::vector<std::string>(Names.begin(), Names.end());
}

} // namespace cudactx::runner

// Records a function's local names and the coding style that a fix should
// match.

#include "lower/syntax/Parts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace cudactx::lower::syntax {

static const IdentifierInfo *identifier(const ASTContext &Context,
                                        StringRef Name) {
  auto Found = Context.Idents.find(Name);
  if (Found != Context.Idents.end())
    return Found->second;
  IdentifierInfoLookup *Preamble = Context.Idents.getExternalIdentifierLookup();
  return Preamble ? Preamble->get(Name) : nullptr;
}

bool isTaken(const ASTContext &Context, StringRef Name) {
  return identifier(Context, Name);
}

static bool isMacro(const ASTContext &Context, StringRef Name) {
  const IdentifierInfo *Id = identifier(Context, Name);
  return Id && Id->hasMacroDefinition();
}

/// Whether \p Name is a macro, or is declared at file scope before \p Limit.
static bool isDeclared(const ASTContext &Context, StringRef Name,
                       SourceLocation Limit) {
  const IdentifierInfo *Id = identifier(Context, Name);
  if (!Id || Id->hasMacroDefinition())
    return Id;
  // In C, a lookup would load the whole of an editor's preamble.
  if (Id->isFromAST() && !Context.getLangOpts().CPlusPlus)
    return true;
  return llvm::any_of(
      Context.getTranslationUnitDecl()->lookup(Id), [&](const NamedDecl *D) {
        return Context.getSourceManager().isBeforeInTranslationUnit(
            D->getCanonicalDecl()->getLocation(), Limit);
      });
}

std::string qualifierOf(const DeclContext &Scope) {
  std::string Qualifier;
  for (const DeclContext *In = &Scope; In; In = In->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(In))
      if (Named->getIdentifier() && !In->isFunctionOrMethod())
        Qualifier.insert(0, Named->getName().str() + "::");
  return Qualifier;
}

static const Decl &patternOf(const Decl &D) {
  const Decl *Pattern = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    Pattern = Function->getTemplateInstantiationPattern();
  else if (const auto *Class = dyn_cast<CXXRecordDecl>(&D))
    Pattern = Class->getTemplateInstantiationPattern();
  return Pattern ? *Pattern : D;
}

static const Decl &outermost(const Decl &Owner) {
  const Decl *D = &patternOf(Owner);
  for (;;) {
    const DeclContext *Parent = D->getLexicalDeclContext();
    const auto *Linkage = dyn_cast<LinkageSpecDecl>(Parent);
    if (Parent->isFileContext() || (Linkage && Linkage->hasBraces()))
      return *D;
    D = &patternOf(*cast<Decl>(Parent));
  }
}

SourceLocation outermostBegin(const Decl &Owner) {
  const Decl *D = &outermost(Owner);
  // A lambda at namespace scope is a separate declaration, so find the variable
  // whose initialiser contains it.
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  SourceLocation Begin = Sources.getExpansionLoc(D->getBeginLoc());
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
      Class && Class->isLambda())
    for (const Decl *Other : D->getLexicalDeclContext()->noload_decls())
      if (isa<VarDecl>(Other) &&
          Sources.isPointWithin(Begin,
                                Sources.getExpansionLoc(Other->getBeginLoc()),
                                Sources.getExpansionLoc(Other->getEndLoc())))
        return Sources.getExpansionLoc(Other->getBeginLoc());
  if (const TemplateDecl *Template = D->getDescribedTemplate())
    D = Template;
  return Sources.getExpansionLoc(D->getBeginLoc());
}

static void addFields(const CXXRecordDecl &Class, Body &B) {
  for (const Decl *Member : Class.decls())
    if (isa<FieldDecl, VarDecl>(Member))
      B.Members.push_back(cast<NamedDecl>(Member)->getNameAsString());
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl())
      addFields(*Parent, B);
}

/// Names from the functions and classes around a lambda count too.
static void addNames(const Decl &Owner, Body &B) {
  const auto *Scope = dyn_cast<DeclContext>(&Owner);
  for (Scope = Scope ? Scope : Owner.getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
      addFields(*Class, B);
    const auto *Function = dyn_cast<FunctionDecl>(Scope);
    if (!Function)
      continue;
    for (const ParmVarDecl *Parameter : Function->parameters())
      B.Locals.push_back(Parameter->getNameAsString());
    for (const Decl *Local : Function->decls())
      if (isa<VarDecl, BindingDecl>(Local) && !isa<ParmVarDecl>(Local))
        B.Locals.push_back(cast<NamedDecl>(Local)->getNameAsString());
  }
}

static void addContainers(const CXXRecordDecl &Class, Body &B) {
  for (const FieldDecl *Field : Class.fields())
    if (const CXXRecordDecl *Type = Field->getType()->getAsCXXRecordDecl();
        Type && Type->isInStdNamespace() &&
        !Field->getType().isConstQualified())
      for (StringRef Method : {"reset", "clear"})
        if (Type->hasMemberName(&Class.getASTContext().Idents.get(Method)))
          B.Containers.push_back({Field->getNameAsString(), Method.str()});
}

static std::string resultTypeOf(const Cursor &At) {
  const auto *Function = dyn_cast<FunctionDecl>(&At.Owner);
  if (!Function || Function->getReturnType()->isVoidType())
    return "";
  if (Function->isTemplateInstantiation() ||
      !Function->getReturnType()->isScalarType())
    return At.Context.getLangOpts().CPlusPlus11 &&
                   !Function->getReturnType()->isReferenceType()
               ? "auto"
               : "";
  std::string Type = Function->getReturnType().getUnqualifiedType().getAsString(
      At.Context.getPrintingPolicy());
  return StringRef(Type).contains('(') ? "" : Type;
}

static void addLabels(const Cursor &At, Body &B) {
  anyWithin(At.Here.front(), [&](const Stmt &S) {
    if (isa<LabelStmt>(S))
      B.Labels.push_back(At.File.offset(S.getBeginLoc()).value_or(0));
    return false;
  });
}

/// A header may be included from C, even if this translation unit is C++.
static bool mayBeC(const Cursor &At) {
  if (!At.Context.getLangOpts().CPlusPlus)
    return true;
  const auto *Function = dyn_cast<FunctionDecl>(&outermost(At.Owner));
  return !At.File.isMainFile() && Function && !Function->isTemplated() &&
         Function->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

static StringRef nullOf(const Cursor &At) {
  if (At.Context.getLangOpts().CPlusPlus11 &&
      (At.File.mentions("nullptr") ||
       !(mayBeC(At) || At.File.mentions("NULL"))))
    return "nullptr";
  return isMacro(At.Context, "NULL") ? "NULL" : "0";
}

static StringRef helperSpecifiers(const Cursor &At) {
  if (At.File.isMainFile())
    return "static";
  const LangOptions &Language = At.Context.getLangOpts();
  if (!mayBeC(At))
    return "inline";
  return Language.CPlusPlus || Language.C99 ? "static inline" : "static";
}

static std::string helperSuffix(const Cursor &At, SourceLocation Begin) {
  if (At.File.isMainFile())
    return "";
  std::string Suffix = "_in_";
  for (char C :
       llvm::sys::path::stem(At.Context.getSourceManager().getFilename(Begin)))
    Suffix += llvm::isAlnum(C) ? llvm::toLower(C) : '_';
  return Suffix;
}

Body describeBody(const Cursor &At, Span Range) {
  Body B;
  B.Range = Range;
  B.Qualifier = qualifierOf(*At.Owner.getDeclContext());
  addNames(At.Owner, B);
  addLabels(At, B);

  SourceLocation Begin = outermostBegin(At.Owner);
  auto Has = [&](StringRef Name) {
    return isDeclared(At.Context, Name, Begin);
  };
  std::optional<uint32_t> Offset = At.File.offset(Begin);
  if (Offset && Has("CUcontext") && Has("CUdevice") && Has("CUresult"))
    B.HelperInsertion = At.File.insertionPointBefore(*Offset);
  B.HelperQualifier = qualifierOf(*outermost(At.Owner).getLexicalDeclContext());
  B.HelperBranch = At.File.branchAt(Offset.value_or(0));
  B.HelperSpecifiers = helperSpecifiers(At);
  B.HelperSuffix = helperSuffix(At, Begin);
  B.Newline = At.File.newline();
  B.IndentUnit = At.File.indentUnit(Range);
  B.Null = nullOf(At);
  B.Success = Has("CUDA_SUCCESS") ? "CUDA_SUCCESS" : "0";
  B.InvalidValue = Has("CUDA_ERROR_INVALID_VALUE") ? "CUDA_ERROR_INVALID_VALUE"
                                                   : "(CUresult)1";
  B.HasExceptions = At.Context.getLangOpts().CXXExceptions;
  B.MapHost = Has("CU_CTX_MAP_HOST") ? "CU_CTX_MAP_HOST" : "0x08u";
  B.HasLineComments = !mayBeC(At);

  const LangOptions &Language = At.Context.getLangOpts();
  B.File = At.File.location(0).File;
  B.Text = At.File.text(Range);
  B.ResultType = resultTypeOf(At);
  B.HasLambdas = Language.CPlusPlus11;
  B.DeclaresFirst = !Language.CPlusPlus && !Language.C99;
  addOuterVariables(At, B);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&At.Owner))
    addContainers(*Destructor->getParent(), B);
  return B;
}

} // namespace cudactx::lower::syntax

// Decides which function bodies need not be parsed or instantiated.

#include "parse/SkipBodies.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudactx::runner {

using lower::Origin;

namespace {

/// Toggles delayed template parsing per file; the parser rereads the option for
/// each function.
class DelaySwitch : public PPCallbacks {
public:
  explicit DelaySwitch(LangOptions &Language) : Language(Language) {}

  void FileChanged(SourceLocation, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    Language.DelayedTemplateParsing = SrcMgr::isSystem(Kind);
  }

private:
  LangOptions &Language;
};

} // namespace

void delaySystemTemplates(Preprocessor &PP, LangOptions &Language) {
  if (Language.CPlusPlus && !Language.DelayedTemplateParsing)
    PP.addPPCallbacks(std::make_unique<DelaySwitch>(Language));
}

template <typename Attribute> static bool isWrittenOn(const FunctionDecl &F) {
  return llvm::any_of(F.redecls(), [](const FunctionDecl *Declaration) {
    const auto *Found = Declaration->getAttr<Attribute>();
    return Found && !Found->isImplicit();
  });
}

static bool runsOnlyOnDevice(const FunctionDecl &F) {
  return F.hasAttr<CUDAGlobalAttr>() ||
         (isWrittenOn<CUDADeviceAttr>(F) && !isWrittenOn<CUDAHostAttr>(F));
}

/// A `__device__` variable is valid only if these have empty bodies.
static bool mayServeDeviceVariable(const FunctionDecl &F) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F);
  return F.getLangOpts().CUDA &&
         (Constructor ? Constructor->param_empty() : isa<CXXDestructorDecl>(F));
}

bool BodySkipper::canSkipParsing(const Decl &D) {
  const FunctionDecl *F = D.getAsFunction();
  if (!F || mayServeDeviceVariable(*F))
    return false;
  if (runsOnlyOnDevice(*F))
    return true;
  Origin From = Origins.of(F);
  if (From == Origin::User || (From == Origin::System && mayReachCuda(*F)))
    return false;
  // A template may still be instantiated with user types.
  return !F->isTemplated() && !F->isTemplateInstantiation();
}

/// Once one system header has a CUDA name, any later one may call into it.
bool BodySkipper::mayReachCuda(const FunctionDecl &F) {
  if (SystemHeadersNameCuda)
    return true;
  const SourceManager &Sources = AST.getSourceManager();
  // With a macro, the name may be in either of two files.
  for (SourceLocation Loc : {Sources.getExpansionLoc(F.getBeginLoc()),
                             Sources.getSpellingLoc(F.getBeginLoc())})
    if (FileID File = Sources.getFileID(Loc); Scanned.insert(File).second)
      SystemHeadersNameCuda |= namesCuda(File);
  return SystemHeadersNameCuda;
}

bool BodySkipper::namesCuda(FileID File) const {
  const SourceManager &Sources = AST.getSourceManager();
  Lexer Raw(File, Sources.getBufferOrFake(File), Sources, AST.getLangOpts());
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.is(tok::lesslessless))
      return true;
    if (Next.is(tok::raw_identifier) &&
        (Api.mayRecognize(Next.getRawIdentifier()) ||
         Api.isLibraryNamespace(Next.getRawIdentifier())))
      return true;
  }
  return false;
}

/// Lowering reads make_unique, emplace_back and the like, to learn which
/// constructor they call.
static bool forwardsArguments(const FunctionDecl &F) {
  const FunctionTemplateDecl *Template = F.getPrimaryTemplate();
  return Template && Template->getTemplateParameters()->hasParameterPack();
}

bool BodySkipper::canSkipInstantiating(const FunctionDecl &F) {
  return Origins.of(&F) == Origin::Library && !forwardsArguments(F) &&
         !mayServeDeviceVariable(F) && !involvesUser(&F);
}

bool BodySkipper::involvesUser(const DeclContext *Context) {
  if (Context->isFileContext())
    return false;
  if (auto Known = InvolvesUser.find(Context); Known != InvolvesUser.end())
    return Known->second;
  bool Involves = involvesUser(Context->getParent());
  if (const auto *F = dyn_cast<FunctionDecl>(Context)) {
    if (const TemplateArgumentList *List = F->getTemplateSpecializationArgs())
      Involves = Involves || involvesUser(List->asArray());
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(Context)) {
    Involves = Involves || Origins.of(Class) != Origin::Library;
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class))
      Involves =
          Involves || involvesUser(Instance->getTemplateArgs().asArray());
  }
  return InvolvesUser[Context] = Involves;
}

bool BodySkipper::involvesUser(ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return involvesUser(Argument.getAsType());
    case TemplateArgument::Pack:
      return involvesUser(Argument.pack_elements());
    case TemplateArgument::Integral:
    case TemplateArgument::NullPtr:
      return false;
    default:
      return true;
    }
  });
}

bool BodySkipper::involvesUser(QualType T) {
  const clang::Type *Base = T->getBaseElementTypeUnsafe();
  if (const CXXRecordDecl *Class = Base->getAsCXXRecordDecl())
    return involvesUser(Class);
  if (const auto *Function = Base->getAs<FunctionProtoType>())
    return involvesUser(Function->getReturnType()) ||
           llvm::any_of(Function->param_types(),
                        [&](QualType P) { return involvesUser(P); });
  return Base->isMemberPointerType() || (!Base->getPointeeType().isNull() &&
                                         involvesUser(Base->getPointeeType()));
}

} // namespace cudactx::runner

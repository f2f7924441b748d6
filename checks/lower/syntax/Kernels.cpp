// Finds what kernels can leave behind in a context. The runner does not parse
// device code, so this reads its tokens.

#include "lower/syntax/Parts.h"

namespace cudactx::lower::syntax {

static void findHeapUse(const FunctionDecl &Function, const SourceText &File,
                        ir::Syntax &Result) {
  std::optional<uint32_t> Begin = File.offset(Function.getLocation());
  if (!Begin)
    return;
  int Depth = 0;
  for (const RawToken &T : File.tokensFrom(*Begin)) {
    Depth += (T.Kind == tok::l_brace) - (T.Kind == tok::r_brace);
    if (Depth <= 0 && (T.Kind == tok::r_brace || T.Kind == tok::semi))
      return;
    if (StringRef Word = File.text(T.Range); Word == "malloc" || Word == "new")
      return Result.KernelStates.push_back({File.location(T.Range.Begin)});
  }
}

static void describeMembers(const DeclContext &Parent, SourceFiles &Files,
                            ir::Syntax &Result) {
  const SourceManager &Sources =
      Parent.getParentASTContext().getSourceManager();
  for (const Decl *D : Parent.noload_decls()) {
    if (const auto *Template = dyn_cast<RedeclarableTemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (D->getLocation().isInvalid() ||
        Sources.isInSystemHeader(Sources.getExpansionLoc(D->getLocation())))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(D))
      describeMembers(*cast<DeclContext>(D), Files, Result);
    bool IsKernel = D->hasAttr<CUDAGlobalAttr>();
    const SourceText *File = IsKernel || D->hasAttr<CUDADeviceAttr>()
                                 ? Files.of(D->getLocation())
                                 : nullptr;
    if (!File)
      continue;
    if (const auto *Var = dyn_cast<VarDecl>(D)) {
      if (!Var->getType().isConstant(Var->getASTContext()) &&
          !Var->hasAttr<CUDAConstantAttr>())
        Result.KernelStates.push_back(
            {File->location(File->offset(Var->getLocation()).value_or(0)),
             Var->getNameAsString()});
    } else if (const auto *Function = dyn_cast<FunctionDecl>(D);
               Function && Function->isThisDeclarationADefinition()) {
      if (IsKernel)
        Result.Kernels.push_back(Function->getNameAsString());
      findHeapUse(*Function, *File, Result);
    }
  }
}

void describeKernels(const ASTContext &Context, SourceFiles &Files,
                     ir::Syntax &Result) {
  if (Context.getLangOpts().CUDA)
    describeMembers(*Context.getTranslationUnitDecl(), Files, Result);
}

} // namespace cudactx::lower::syntax

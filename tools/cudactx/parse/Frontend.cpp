// Turns a command into a compiler invocation, and runs it.

#include "parse/Frontend.h"
#include "parse/NvccDialect.h"
#include "parse/SkipBodies.h"
#include "parse/SpacedLaunches.h"
#include "support/Compat.h"
#include CUDACTX_CREATE_INVOCATION_HEADER
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudactx::runner {
namespace {

class Consumer : public ASTConsumer {
public:
  Consumer(const ASTContext &AST, const api::Recognizer &Api,
           UnitHandler Handle)
      : Skipper(AST, Api), Handle(Handle) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    return Skipper.canSkipParsing(*D);
  }
  /// Called when an instantiation is deferred. Marking the body as skipped
  /// makes Clang treat the function as already defined.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    if (Skipper.canSkipInstantiating(*F))
      F->setHasSkippedBody();
  }
  void HandleTranslationUnit(ASTContext &Context) override { Handle(Context); }

private:
  BodySkipper Skipper;
  UnitHandler Handle;
};

struct ActionArgs {
  const database::Command &Compile;
  const ParseOptions &Options;
  const api::Recognizer &Api;
  UnitHandler Handle;
};

class Action : public ASTFrontendAction {
public:
  explicit Action(const ActionArgs &Wanted) : Wanted(Wanted) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Dialect Accepts = Wanted.Options.Accepts;
    if (Accepts == Dialect::Fast)
      delaySystemTemplates(Compiler.getPreprocessor(), Compiler.getLangOpts());
    bool IsCuda = Compiler.getLangOpts().CUDA,
         HasOtherMacros = Accepts == Dialect::OtherMacros;
    if (IsCuda)
      hideShortMacrosFromPrelude(Compiler);
    if (IsCuda && Accepts >= Dialect::NvccLibrary)
      declareNvccLibrary(Compiler);
    if (IsCuda && Accepts >= Dialect::NvccTargets)
      ignoreTargets(Compiler);
    if (database::isFromNvcc(Wanted.Compile) ? !HasOtherMacros
                                             : IsCuda && HasOtherMacros)
      defineInUserCode(Compiler, "__NVCC__", "__clang__");
    if (database::isFromGcc(Wanted.Compile) && !HasOtherMacros)
      defineInUserCode(Compiler, "__GNUC__", database::GccVersionMacro);
    if (database::isForWindows(Wanted.Compile) && !HasOtherMacros)
      showWindowsToUserCode(Compiler, database::MsvcVersionMacro);
    return std::make_unique<Consumer>(Compiler.getASTContext(), Wanted.Api,
                                      Wanted.Handle);
  }

  const ActionArgs &Wanted;
};

class ActionFactory : public tooling::FrontendActionFactory {
public:
  explicit ActionFactory(const ActionArgs &Wanted) : Wanted(Wanted) {}

private:
  std::unique_ptr<FrontendAction> create() override {
    return std::make_unique<Action>(Wanted);
  }

  ActionArgs Wanted;
};

} // namespace

static std::shared_ptr<CompilerInvocation>
runDriver(const database::Command &Compile, StringRef ResourceFolder,
          IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files, ErrorLog &Log) {
  std::string ResourceFlag = "-resource-dir=" + ResourceFolder.str();
  SmallVector<const char *> Args;
  for (const std::string &Arg : Compile.CommandLine)
    Args.push_back(Arg.c_str());
  Args.insert(Args.end(), {ResourceFlag.c_str(), "-w", "-ferror-limit=0",
                           "-fno-spell-checking"});

  CreateInvocationOptions Options;
  Options.Diags = new DiagnosticsEngine(new DiagnosticIDs,
                                        compat::passOptions(Log.options()),
                                        &Log, /*ShouldOwnClient=*/false);
  Options.VFS = std::move(Files);
  Options.RecoverOnError = true;
  llvm::SaveAndRestore InDriver(Log.IsDriverRunning, true);
  return createInvocation(Args, std::move(Options));
}

void runFrontend(const database::Command &Compile, const ParseOptions &Options,
                 const api::Recognizer &Api,
                 const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
                 ErrorLog &Log, UnitHandler Handle) {
  if (Files->setCurrentWorkingDirectory(Compile.Directory) ||
      !Files->exists(Compile.Filename))
    return;
  std::shared_ptr<CompilerInvocation> Invocation =
      runDriver(Compile, Options.ResourceFolder, Files, Log);
  if (!Invocation || !Log.Messages.empty())
    return;

  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDependencyOutputOpts() = {};
  // Otherwise Clang prints its own count of errors.
  Invocation->getDiagnosticOpts().ShowCarets = false;
  if (!Options.IsStrict)
    Invocation->getDiagnosticOpts().Warnings = {"no-everything"};

  auto Manager = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(),
      Options.Accepts >= Dialect::NvccLibrary ? closeUpLaunches(Files) : Files);
  auto Finish = [&](ASTContext &Context) {
    // Clear any errors that ErrorLog ignored, since lowering treats a unit with
    // errors conservatively.
    if (Log.Messages.empty())
      Context.getDiagnostics().Reset(/*soft=*/true);
    Handle(Context);
  };
  ActionFactory({Compile, Options, Api, Finish})
      .runInvocation(Invocation, Manager.get(),
                     std::make_shared<PCHContainerOperations>(), &Log);
}

} // namespace cudactx::runner

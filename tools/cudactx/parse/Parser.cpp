// Sets up Clang for a parse that does as little as lowering allows.

#include "parse/Parser.h"
#include "base/Files.h"
#include "ir/Serialize.h"
#include "lower/Lower.h"
#include "lower/syntax/Capture.h"
#include "parse/Advice.h"
#include "parse/SkipBodies.h"
#include "support/Compat.h"
#include CUDACTX_CREATE_INVOCATION_HEADER
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudactx::runner {
namespace {

/// Keeps the message of every error, and prints the first few in full.
class ErrorLog : public DiagnosticConsumer {
public:
  ErrorLog() : Printer(Out, compat::passOptions(options())) {
    options().ShowCarets = true;
  }

  void BeginSourceFile(const LangOptions &Language,
                       const Preprocessor *PP) override {
    Printer.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Printer.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    constexpr size_t MaxPrinted = 5;
    if (Level != DiagnosticsEngine::Note)
      Prints = Level >= DiagnosticsEngine::Error && keep(Info) &&
               Messages.size() <= MaxPrinted;
    if (Prints)
      Printer.HandleDiagnostic(Level, Info);
  }

  DiagnosticOptions &options() { return OptionsOwner.getDiagnosticOpts(); }

  std::string Text;
  std::vector<std::string> Messages;
  /// The driver also objects to flags that only matter to code generation.
  bool IsDriverRunning = false;

private:
  bool keep(const Diagnostic &Info) {
    if (IsDriverRunning &&
        !llvm::is_contained({diag::err_drv_no_cuda_installation,
                             diag::err_drv_unknown_language,
                             diag::err_drv_argument_not_allowed_with},
                            Info.getID()))
      return false;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Messages.emplace_back(Message);
    return true;
  }

  CompilerInvocation OptionsOwner;
  llvm::raw_string_ostream Out{Text};
  TextDiagnosticPrinter Printer;
  bool Prints = false;
};

using UnitHandler = llvm::function_ref<void(ASTContext &)>;

class Consumer : public ASTConsumer {
public:
  Consumer(const ASTContext &AST, const api::Recognizer &Api,
           UnitHandler Handle)
      : Skipper(AST, Api), Handle(Handle) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    return Skipper.canSkipParsing(*D);
  }
  /// Runs when an instantiation is put off until later. Clang passes over one
  /// that by then counts as defined.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    if (Skipper.canSkipInstantiating(*F))
      F->setHasSkippedBody();
  }
  void HandleTranslationUnit(ASTContext &Context) override { Handle(Context); }

private:
  BodySkipper Skipper;
  UnitHandler Handle;
};

class Action : public ASTFrontendAction {
public:
  Action(const api::Recognizer &Api, UnitHandler Handle)
      : Api(Api), Handle(Handle) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Compiler.getASTContext(), Api, Handle);
  }

  const api::Recognizer &Api;
  UnitHandler Handle;
};

/// One run of the front end.
class Parse : tooling::FrontendActionFactory {
public:
  explicit Parse(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files)
      : Files(std::move(Files)) {}

  /// Returns false if there was nothing to parse or no way to.
  bool prepare(const database::Command &Compile, StringRef ResourceFolder) {
    if (Files->setCurrentWorkingDirectory(Compile.Directory) ||
        !Files->exists(Compile.Filename))
      return false;
    std::string ResourceFlag = "-resource-dir=" + ResourceFolder.str();
    std::vector<const char *> Args;
    for (const std::string &Arg : Compile.CommandLine)
      Args.push_back(Arg.c_str());
    Args.insert(Args.end(), {ResourceFlag.c_str(), "-w", "-ferror-limit=0",
                             "-fno-spell-checking"});

    CreateInvocationOptions Options;
    Options.Diags = new DiagnosticsEngine(new DiagnosticIDs,
                                          compat::passOptions(Log.options()),
                                          &Log, /*ShouldOwnClient=*/false);
    Options.VFS = Files;
    Options.RecoverOnError = true;
    Log.IsDriverRunning = true;
    Invocation = createInvocation(Args, std::move(Options));
    Log.IsDriverRunning = false;
    if (!Invocation || !Log.Messages.empty())
      return false;

    Invocation->getFrontendOpts().SkipFunctionBodies = true;
    Invocation->getFrontendOpts().DisableFree = false;
    Invocation->getDependencyOutputOpts() = {};
    // Otherwise Clang prints its own count of errors.
    Invocation->getDiagnosticOpts().ShowCarets = false;
    return true;
  }

  void run(const api::Recognizer &Api, UnitHandler Handle) {
    Pending = std::make_unique<Action>(Api, Handle);
    auto Manager =
        llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Files);
    runInvocation(Invocation, Manager.get(),
                  std::make_shared<PCHContainerOperations>(), &Log);
  }

  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  std::shared_ptr<CompilerInvocation> Invocation;
  ErrorLog Log;

private:
  std::unique_ptr<FrontendAction> create() override {
    return std::move(Pending);
  }

  std::unique_ptr<FrontendAction> Pending;
};

} // namespace

static std::vector<ir::SourceStamp> userSources(const SourceManager &Sources) {
  std::map<std::string, uint64_t> Hashes;
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    const SrcMgr::ContentCache &File = Entry.getFile().getContentCache();
    if (std::optional<StringRef> Text = File.getBufferDataIfLoaded();
        Text && File.OrigEntry) {
      SmallString<256> Path = File.OrigEntry->getName();
      Sources.getFileManager().makeAbsolutePath(Path);
      Hashes[realPath(Path)] = ir::hashContents(*Text);
    }
  }
  std::vector<ir::SourceStamp> Stamps;
  Stamps.reserve(Hashes.size());
  for (const auto &[Path, Hash] : Hashes)
    Stamps.push_back({Path, Hash});
  return Stamps;
}

static std::string whyFailed(const database::Command &Compile, const Parse &P,
                             ArrayRef<Input> Inputs) {
  for (const std::string &Path : {Compile.Filename, Compile.Directory})
    if (!P.Files->exists(Path))
      return "'" + Path +
             "' does not exist; if the build generates it, build "
             "first, and if it was moved, configure the build again";
  FailedParse Failure{
      P.Log.Text, "",
      llvm::is_contained(Compile.CommandLine, "--cuda-host-only")};
  for (const Input &In : Inputs)
    if (In.Was == Input::Read &&
        StringRef(In.Path).ends_with("/include/cuda.h"))
      Failure.CudaHeader = In.Path;
  return explain(Failure);
}

ParsedUnit Parser::lower(const database::Command &Compile,
                         const api::Recognizer &Api) const {
  ParsedUnit Unit;
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFileSystem>();
  Parse P(Files);
  if (P.prepare(Compile, ResourceFolder)) {
    // Unlike -w, this covers the warnings that Clang makes errors by default.
    P.Invocation->getDiagnosticOpts().Warnings = {"no-everything"};
    P.run(Api, [&](ASTContext &Context) {
      ir::Unit Lowered = lower::lowerUnit(Context, Api, {/*Everything=*/true});
      Lowered.Spelling = lower::captureSyntax(Context, Lowered);
      Unit.Lowered = ir::serialize(Lowered);
      Unit.Sources = userSources(Context.getSourceManager());
    });
  }
  Unit.Inputs = Files->inputs();
  if (Unit.Lowered.empty() || !P.Log.Messages.empty()) {
    Unit.Failure = whyFailed(Compile, P, Unit.Inputs);
    Unit.Errors = P.Log.Text;
  }
  return Unit;
}

std::string Parser::findNewError(const database::Command &Compile,
                                 const api::Recognizer &Api,
                                 const EditedFiles &Edited) const {
  auto ErrorsWith = [&](const EditedFiles &Files) -> std::vector<std::string> {
    Parse P(llvm::makeIntrusiveRefCnt<EditedFileSystem>(Files));
    if (!P.prepare(Compile, ResourceFolder))
      return {};
    P.run(Api, [](ASTContext &) {});
    return P.Log.Messages;
  };

  // This parse is strict, so that a call of an undeclared function shows in C.
  // What lower() overlooked is then told apart by being there without the
  // edits.
  std::vector<std::string> After = ErrorsWith(Edited);
  if (After.empty())
    return "";
  for (const std::string &Old : ErrorsWith({}))
    if (auto Same = llvm::find(After, Old); Same != After.end())
      After.erase(Same);
  return After.empty() ? "" : After.front();
}

} // namespace cudactx::runner

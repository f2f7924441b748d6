// Keeps the function bodies that the checks need in clangd's preamble.
//
// clangd skips function bodies in headers, which would hide what a guard's
// destructor or an error helper does. All non-template bodies in user headers
// are kept: they are parsed once, and deserialised only if called. A template
// would be instantiated again on every edit, so it is kept only if its header
// is related to CUDA.

#include "Wrap.h"
#include "api/Recognize.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudactx {
namespace {

/// Separates small helper headers, such as scope guards, from single-header
/// libraries.
constexpr unsigned HelperHeaderBytes = 64 * 1024;

/// Tracks which user headers are related to CUDA.
class CudaHeaderTracker : public PPCallbacks {
public:
  /// \p MainText is the whole main file; the compiler sees only its preamble.
  CudaHeaderTracker(CompilerInstance &Compiler, StringRef MainText)
      : Sources(Compiler.getSourceManager()), Language(Compiler.getLangOpts()),
        MainText(MainText) {}

  /// Whether the header uses CUDA, or is a small helper included by a file that
  /// does.
  bool isNearCuda(FileID Header) {
    if (UsesCuda.contains(Sources.getFileEntryForID(Header)))
      return true;
    FileID Includer = Sources.getFileID(Sources.getIncludeLoc(Header));
    return Sources.getFileIDSize(Header) < HelperHeaderBytes &&
           UsesCuda.contains(Sources.getFileEntryForID(Includer));
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID Previous,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::ExitFile)
      inherit(Id, Sources.getFileEntryForID(Previous));
    else if (!SrcMgr::isSystem(Kind) && namesCuda(Id))
      markAsUser(Id);
  }

  void FileSkipped(const FileEntryRef &Included, const Token &Name,
                   SrcMgr::CharacteristicKind) override {
    inherit(Sources.getFileID(Sources.getExpansionLoc(Name.getLocation())),
            &Included.getFileEntry());
  }

private:
  /// A file that includes a CUDA wrapper may use it without naming CUDA itself.
  void inherit(FileID Includer, const FileEntry *Included) {
    if (UsesCuda.contains(Included))
      markAsUser(Includer);
  }

  void markAsUser(FileID Id) {
    if (const FileEntry *Entry = Sources.getFileEntryForID(Id))
      UsesCuda.insert(Entry);
  }

  bool namesCuda(FileID Id) const {
    StringRef Text = Id == Sources.getMainFileID()
                         ? MainText
                         : Sources.getBufferOrFake(Id).getBuffer();
    Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
    for (Token Next; !Raw.LexFromRawLexer(Next);)
      if (Next.is(tok::raw_identifier) &&
          (Api.mayRecognize(Next.getRawIdentifier()) ||
           Api.isLibraryNamespace(Next.getRawIdentifier())))
        return true;
    return false;
  }

  const SourceManager &Sources;
  const LangOptions &Language;
  const StringRef MainText;
  const api::Recognizer Api;
  llvm::DenseSet<const FileEntry *> UsesCuda;
};

/// Forwards to clangd's callbacks, but overrides which bodies are skipped.
class BodyKeeper : public PreambleCallbacks {
public:
  BodyKeeper(PreambleCallbacks &Clangd, StringRef MainText)
      : Clangd(Clangd), MainText(MainText) {}

  void BeforeExecute(CompilerInstance &Compiler) override {
    Clangd.BeforeExecute(Compiler);
    auto Owned = std::make_unique<CudaHeaderTracker>(Compiler, MainText);
    Tracker = Owned.get();
    Compiler.getPreprocessor().addPPCallbacks(std::move(Owned));
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    return !isNeeded(*D) && Clangd.shouldSkipFunctionBody(D);
  }

  void AfterExecute(CompilerInstance &Compiler) override {
    Clangd.AfterExecute(Compiler);
  }
  void AfterPCHEmitted(ASTWriter &Writer) override {
    Clangd.AfterPCHEmitted(Writer);
  }
  void HandleTopLevelDecl(DeclGroupRef Group) override {
    Clangd.HandleTopLevelDecl(Group);
  }
  std::unique_ptr<PPCallbacks> createPPCallbacks() override {
    return Clangd.createPPCallbacks();
  }
  CommentHandler *getCommentHandler() override {
    return Clangd.getCommentHandler();
  }

private:
  bool isNeeded(const Decl &D) {
    const SourceManager &Sources = D.getASTContext().getSourceManager();
    SourceLocation At = Sources.getExpansionLoc(D.getLocation());
    if (At.isInvalid() || Sources.isInSystemHeader(At))
      return false;
    return !D.isTemplated() || Tracker->isNearCuda(Sources.getFileID(At));
  }

  PreambleCallbacks &Clangd;
  const StringRef MainText;
  CudaHeaderTracker *Tracker = nullptr;
};

} // namespace

CUDACTX_WRAP(CLANG_BUILD_PREAMBLE, llvm::ErrorOr<PrecompiledPreamble>,
             buildPreamble,
             (const CompilerInvocation &, const llvm::MemoryBuffer *,
              PreambleBounds, IntrusiveRefCntPtr<DiagnosticsEngine>,
              IntrusiveRefCntPtr<llvm::vfs::FileSystem>,
              std::shared_ptr<PCHContainerOperations>, bool, StringRef,
              PreambleCallbacks &))

llvm::ErrorOr<PrecompiledPreamble> wrapped::buildPreamble(
    const CompilerInvocation &Invocation, const llvm::MemoryBuffer *MainFile,
    PreambleBounds Bounds, IntrusiveRefCntPtr<DiagnosticsEngine> Diagnostics,
    IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
    std::shared_ptr<PCHContainerOperations> Containers, bool StoreInMemory,
    StringRef StoragePath, PreambleCallbacks &Callbacks) {
  // Otherwise the templates that the kept bodies use would be instantiated at
  // the end of the main file, at every edit.
  CompilerInvocation Instantiating = Invocation;
  Instantiating.getLangOpts().PCHInstantiateTemplates = true;
  BodyKeeper Keeper(Callbacks, MainFile->getBuffer());
  return real::buildPreamble(
      Instantiating, MainFile, Bounds, std::move(Diagnostics), std::move(Files),
      std::move(Containers), StoreInMemory, StoragePath, Keeper);
}

} // namespace cudactx

// Keeps the function bodies that the checks need in clangd's preamble.
//
// clangd skips the bodies in headers, and so would never see what a guard's
// destructor or an error helper does. Ordinary functions in the user's headers
// are all kept: they are parsed once, and read back only if something calls
// them. A template would be instantiated again at every edit, so it is kept
// only if its header is near CUDA.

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

/// A scope guard or a list of error helpers is smaller than this, and a library
/// in a single header is larger.
constexpr unsigned HelperHeaderBytes = 64 * 1024;

/// Tells which of the user's headers have to do with CUDA.
class CudaHeaderTracker : public PPCallbacks {
public:
  /// The compiler has only the start of \p MainText.
  CudaHeaderTracker(CompilerInstance &Compiler, StringRef MainText)
      : Sources(Compiler.getSourceManager()), Language(Compiler.getLangOpts()),
        MainText(MainText) {}

  /// It uses CUDA, or is a small helper that such a file includes.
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
  /// Whoever includes a wrapper may wrap it again, naming nothing of CUDA's.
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

/// clangd's own callbacks, but for the choice of bodies.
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

// Parses a unit to lower it, or to see whether edits break it.

#include "parse/Parser.h"
#include "base/Paths.h"
#include "base/Workers.h"
#include "ir/Serialize.h"
#include "lower/Lower.h"
#include "lower/syntax/Capture.h"
#include "parse/BrokenBodies.h"
#include "parse/FailureHints.h"
#include "parse/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudactx::runner {

/// \p AsStored gives the files as they are, where Clang may have seen others.
static std::vector<ir::SourceStamp>
userSources(const SourceManager &Sources, llvm::vfs::FileSystem *AsStored,
            std::map<std::string, std::string> &SpelledAs) {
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
      std::string Real = realPath(Path);
      if (StringRef Name = File.OrigEntry->getName(); Name != Real)
        SpelledAs[Real] = Name;
      uint64_t &Hash = Hashes[Real];
      if (!AsStored)
        Hash = ir::hashContents(*Text);
      else if (auto Stored = AsStored->getBufferForFile(Path))
        Hash = ir::hashContents((*Stored)->getBuffer());
    }
  }
  std::vector<ir::SourceStamp> Stamps;
  Stamps.reserve(Hashes.size());
  for (const auto &[Path, Hash] : Hashes)
    Stamps.push_back({Path, Hash});
  return Stamps;
}

static ir::Unit lowerAll(ASTContext &Context, const api::Recognizer &Api,
                         const ErrorLog &Log) {
  lower::Scope Wanted;
  Wanted.Everything = true;
  Wanted.Errors = Log.Locations;
  return lower::lowerUnit(Context, Api, Wanted);
}

static ParsedUnit
parseAndLower(const database::Command &Compile, const ParseOptions &Options,
              const api::Recognizer &Api,
              const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
              ErrorLog &Log) {
  ParsedUnit Unit;
  runFrontend(Compile, Options, Api, Files, Log, [&](ASTContext &Context) {
    ir::Unit Lowered = lowerAll(Context, Api, Log);
    Lowered.Spelling = lower::captureSyntax(Context, Lowered);

    if (!Log.Messages.empty() && !Log.HasFatalError &&
        Log.Locations.size() == Log.Messages.size())
      Unit.NamesNearErrors =
          findNamesNearErrors(Context, *Log.PP, Log.Locations, Lowered, Api);
    Unit.store(std::move(Lowered));
    Unit.Sources = userSources(
        Context.getSourceManager(),
        Options.Accepts >= Dialect::NvccLibrary ? Files.get() : nullptr,
        Unit.SpelledAs);
  });
  Unit.Errors = Log.Text;
  Unit.ParsedAs = Options.Accepts;
  return Unit;
}

static SmallVector<Dialect> dialectsFor(const database::Command &Compile) {
  SmallVector<Dialect> All = {Dialect::Fast, Dialect::Standard};
  bool IsCuda = database::isCudaLanguage(Compile);
  if (IsCuda)
    All = {Dialect::Fast, Dialect::NvccLibrary, Dialect::NvccTargets};
  if (IsCuda || database::isFromGcc(Compile) || database::isFromNvcc(Compile) ||
      database::isForWindows(Compile))
    All.push_back(Dialect::OtherMacros);
  return All;
}

ParsedUnit Parser::lower(const database::Command &Compile,
                         const api::Recognizer &Api) const {
  TimeLimit Limit(Seconds);
  // Record the inputs of all attempts, since each affects the result.
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFileSystem>();
  ParsedUnit Best;
  size_t FewestErrors = SIZE_MAX;
  bool IsFatal = false;
  for (Dialect Accepts : dialectsFor(Compile)) {
    // Only a macro can keep a missing header from being included.
    if (IsFatal && Accepts != Dialect::OtherMacros)
      continue;
    ErrorLog Log;
    ParsedUnit Attempt =
        parseAndLower(Compile, {ResourceFolder, Accepts}, Api, Files, Log);
    // A fatal error hides all later ones, so its error count is misleading.
    if (Accepts != Dialect::Fast && Log.HasFatalError)
      continue;
    // Other macros hide code, which is worth it only for a parse with no error.
    if (Log.Messages.empty() || (Log.Messages.size() < FewestErrors &&
                                 Accepts != Dialect::OtherMacros)) {
      FewestErrors = Log.Messages.size();
      Best = std::move(Attempt);
    }
    if (!FewestErrors)
      break;
    IsFatal |= Log.HasFatalError;
  }
  Best.Inputs = Files->inputs();
  if (Best.Lowered.empty() || FewestErrors)
    Best.Failure = explainParseFailure({Compile, Best.Errors, Best.Inputs});
  return Best;
}

ParsedUnit Parser::lowerEdited(const database::Command &Compile,
                               Dialect Accepts, const api::Recognizer &Api,
                               const EditedFiles &Edited) const {
  TimeLimit Limit(Seconds);
  ParsedUnit Unit;
  auto Parse = [&](const EditedFiles &Files, bool IsStrict) {
    ErrorLog Log;
    runFrontend(Compile, {ResourceFolder, Accepts, IsStrict}, Api,
                llvm::makeIntrusiveRefCnt<EditedFileSystem>(Files), Log,
                [&](ASTContext &Context) {
                  if (Log.Messages.empty() && !Files.empty())
                    Unit.store(lowerAll(Context, Api, Log));
                });
    return std::move(Log.Messages);
  };
  std::vector<std::string> After = Parse(Edited, /*IsStrict=*/true);
  if (After.empty())
    return Unit;

  // Discount the errors that also occur without the edits.
  for (const std::string &Old : Parse({}, /*IsStrict=*/true))
    if (auto Same = llvm::find(After, Old); Same != After.end())
      After.erase(Same);
  if (After.empty())
    After = Parse(Edited, /*IsStrict=*/false);
  if (!After.empty())
    Unit.Failure = After.front();
  return Unit;
}

} // namespace cudactx::runner

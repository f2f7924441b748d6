// Lowers a unit, joins it with the summaries of the others, and applies the
// rules.

#include "tidy/UnitAnalysis.h"
#include "fix/Fix.h"
#include "lower/Lower.h"
#include "lower/syntax/Capture.h"
#include "tidy/LocationRemap.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudactx {
namespace {

std::string mainFile(const SourceManager &Sources) {
  SmallString<256> Path;
  if (auto Entry = Sources.getFileEntryRefForID(Sources.getMainFileID()))
    Path = Entry->getName();
  Sources.getFileManager().makeAbsolutePath(Path);
  return std::string(Path);
}

bool isUnchanged(const llvm::sys::fs::file_status &A,
                 const llvm::sys::fs::file_status &B) {
  return A.getUniqueID() == B.getUniqueID() && A.getSize() == B.getSize() &&
         A.getLastModificationTime() == B.getLastModificationTime();
}

} // namespace

rules::Settings UnitAnalysis::settingsFor(const Configuration &Config) {
  rules::Settings Settings = Config.Rules;
  Settings.Cache = &Functions;
  return Settings;
}

llvm::Error UnitAnalysis::readOthers(const std::string &Path) {
  llvm::sys::fs::file_status Status;
  bool IsMissing = Path.empty() || llvm::sys::fs::status(Path, Status);
  if (isUnchanged(Status, OthersStatus))
    return llvm::Error::success();
  Last.reset();
  if (IsMissing)
    Others = {};
  else if (llvm::Error E = ir::readSummaries(Path).moveInto(Others))
    return E;
  OthersStatus = Status;
  return llvm::Error::success();
}

UnitAnalysis::Analysis &UnitAnalysis::analyze(ir::Unit Own,
                                              ArrayRef<const ir::Unit *> Fresh,
                                              const Configuration &Config) {
  auto Options = describeOptions(Config);
  if (Last && Last->Options == Options &&
      llvm::equal(llvm::drop_begin(Last->Units), Fresh) &&
      remapLocations(Last->Own, Last->Report, Last->Verdicts, Own))
    return *Last;

  Last = Analysis{std::move(Own), {}, std::move(Options)};
  // Of a function that several units define, this one's text is the newest.
  Last->Units = {&Last->Own};
  llvm::append_range(Last->Units, Fresh);
  Functions = engine::SummaryCache(Functions.takeUsed());
  Last->Report = rules::analyze(Last->Units, settingsFor(Config));
  return *Last;
}

Expected<std::vector<Finding>>
UnitAnalysis::run(ASTContext &Context, ArrayRef<SourceLocation> Errors,
                  const Configuration &Config) {
  const SourceManager &Sources = Context.getSourceManager();
  const std::string MainFile = mainFile(Sources);
  if (llvm::Error E = readOthers(findSummaries(Config.Summaries, MainFile)))
    return E;

  lower::Scope Wanted;
  Wanted.ReachCuda = &Others.ReachCuda;
  Wanted.Errors = Errors;
  ir::Unit Own = lower::lowerUnit(Context, Config.Api, Wanted);
  if (Own.Functions.empty())
    return std::vector<Finding>();

  llvm::vfs::FileSystem &Files =
      Sources.getFileManager().getVirtualFileSystem();
  Analysis &Done =
      analyze(std::move(Own), Others.otherUnits(MainFile, Files), Config);
  // A copy, since the fixes depend on more of the text than the report does.
  rules::Report Report = Done.Report;
  auto IsInUnit = [&](const Finding &F) {
    return llvm::any_of(Done.Own.Files, [&](const ir::File &File) {
      return File.Path == F.At.File;
    });
  };
  for (rules::Diagnostic &D : Report.Diagnostics)
    if (!IsInUnit(D.Shown))
      D.Request = {};
  if (fix::asksForFixes(Report))
    Done.Own.Spelling = lower::captureSyntax(Context, Done.Own);
  fix::attachFixes(Report, Done.Units, settingsFor(Config), &Done.Verdicts);
  return findingsOf(Report, Config.Rules,
                    InEditor ? rules::SharedFixes::OnEach
                             : rules::SharedFixes::Once,
                    IsInUnit);
}

} // namespace cudactx

// Lowers a unit, joins it with the summaries of the others, and applies the
// rules.

#include "UnitAnalysis.h"
#include "fix/Fix.h"
#include "ir/Summaries.h"
#include "lower/Lower.h"
#include "lower/syntax/Capture.h"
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

} // namespace

Expected<std::vector<Finding>> analyzeUnit(ASTContext &Context,
                                           const Configuration &Config) {
  const SourceManager &Sources = Context.getSourceManager();
  const std::string MainFile = mainFile(Sources);
  ir::Summaries Others;
  if (std::string Path = findSummaries(Config.Summaries, MainFile);
      !Path.empty())
    if (llvm::Error E = ir::readSummaries(Path).moveInto(Others))
      return E;

  lower::Scope Wanted;
  Wanted.ReachCuda = &Others.ReachCuda;
  ir::Unit Own = lower::lowerUnit(Context, Config.Api, Wanted);
  std::vector<Finding> Findings;
  if (Own.Functions.empty())
    return Findings;

  std::vector<const ir::Unit *> Units = Others.otherUnits(
      MainFile, Sources.getFileManager().getVirtualFileSystem());
  // Of a function that several units define, this one's text is the newest.
  Units.insert(Units.begin(), &Own);
  rules::Report Report = rules::analyze(Units, Config.Rules);
  if (fix::hasRemedies(Report)) {
    Own.Spelling = lower::captureSyntax(Context, Own);
    fix::attachFixes(Report, Units);
  }
  for (rules::Fault &F : Report.Faults)
    Findings.push_back(std::move(F.Shown));
  return Findings;
}

} // namespace cudactx

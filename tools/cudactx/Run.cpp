// One run of the checks over a project, from the database to the output.

#include "Run.h"
#include "base/Files.h"
#include "base/Installation.h"
#include "base/Paths.h"
#include "database/Database.h"
#include "findings/Analysis.h"
#include "findings/Baseline.h"
#include "findings/Coverage.h"
#include "findings/Fixer.h"
#include "findings/NoLint.h"
#include "output/Output.h"
#include "output/Statistics.h"
#include "python/PythonUnits.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudactx::runner {
namespace {

class Run {
public:
  Run(const CommandLine &Options, Project Code, Parser Clang, Cache Store,
      Console &Log)
      : Options(Options), Code(std::move(Code)), Clang(std::move(Clang)),
        Store(std::move(Store)), Log(Log) {}

  Expected<bool> execute();

private:
  Error writeDatabase();
  Error fillShard();
  Error check(const Baseline &Accepted);
  Error explain(const rules::SourceLine &Line, const Baseline &Accepted);
  Error writeSummaries();
  Error writeBaseline();
  Error applyFixes();

  void reportFailures();
  void printFindings(raw_ostream &OS);

  const CommandLine &Options;
  Project Code;
  Parser Clang;
  Cache Store;
  Console &Log;
  Loader Load{Clang, Store, Options.Jobs, Log};
  PythonUnits Python{Code, Store, Log};
  Sources Files;
  /// The units that this run parses and analyses.
  std::vector<Unit *> Units;
  std::vector<UnitFailure> Failures;
  std::vector<Omission> Omissions;
  ProgramResults Found;
  FindingCounts Counts;
};

} // namespace

Expected<bool> Run::execute() {
  Baseline Accepted;
  if (!Options.Baseline.empty() && Options.WriteBaseline.empty())
    if (Error Unreadable = readBaseline(Options.Baseline).moveInto(Accepted))
      return Unreadable;
  if (Error Invalid =
          Code.select([&](ArrayRef<Unit *> Some) { Load.load(Some); }, Log))
    return Invalid;
  // A fix must change all its call sites or none, so it needs every unit.
  Units = Options.Fix || Options.Diff ? Code.all() : Code.selected();

  Error Failure = !Options.WriteDatabase.empty() ? writeDatabase()
                  : Options.Slice                ? fillShard()
                                                 : check(Accepted);
  if (Failure)
    return Failure;
  if (Options.Stats)
    printStatistics(Units, Found.Stats, Counts);
  return Counts.Reported && any_of(Found.Results, [&](const Result &R) {
           return R.Shown.grade() >= Options.FailOn;
         });
}

Error Run::writeDatabase() {
  std::string Path = Options.WriteDatabase + "/compile_commands.json";
  if (sys::fs::equivalent(Path, Code.databasePath()))
    return createStringError("--write-database would replace '" + Path +
                             "', which it reads; name another folder");
  std::vector<database::Command> Commands;
  for (const Unit *U : Units) {
    if (U->Compile.CommandLine.empty())
      Log.error("cannot translate the command for '" + U->Path +
                "': " + U->Parsed->Failure);
    else
      Commands.push_back(U->Compile);
  }
  return writeFile(Path, database::formatDatabase(Commands));
}

void Run::reportFailures() {
  for (const Unit *U : Units) {
    if (!U->IsSelected || !U->hasFailed() ||
        U->Config->Checks.Rules.Enabled.none())
      continue;
    Log.quote(U->Parsed->Errors);
    Log.error("cannot check '" + U->Path + "': " + U->Parsed->Failure);
    // A file that is built twice may fail twice.
    if (Failures.empty() || Failures.back().File != U->Path)
      Failures.push_back(
          {U->Path, "cannot check this file: " + U->Parsed->Failure});
  }
}

Error Run::fillShard() {
  if (!Store.isEnabled())
    return createStringError(
        "--shard has no cache to fill; name a folder with --cache-dir");
  std::vector<Unit *> Slice;
  for (size_t I = Options.Slice->Index - 1; I < Units.size();
       I += Options.Slice->Count)
    Slice.push_back(Units[I]);
  Units = std::move(Slice);
  Load.load(Units);
  // Whether such errors matter is known only once all units are together.
  excuseHarmlessErrors(Units, {});
  reportFailures();
  return Load.cacheFailure().empty() ? Error::success()
                                     : createStringError(Load.cacheFailure());
}

Error Run::check(const Baseline &Accepted) {
  // A script may import what these define.
  Load.load(Units);
  if (Error Failure = Python.load(Options.Python, Options.Jobs, Units))
    return Failure;
  size_t Unseen = Units.empty() ? 0 : Code.all().size() - Units.size();
  append_range(Units, Python.all());
  if (!Load.cacheFailure().empty())
    Log.warning("the cache is not kept up: " + Load.cacheFailure());
  if (Error Failure =
          analyze(Units, Load, Store, Options.Analysis).moveInto(Found))
    return Failure;
  // A unit that is not loaded may be what leads to CUDA.
  if (all_of(Code.all(), [&](const Unit *U) {
        return U->IsSelected || Options.Fix || Options.Diff ||
               Code.isExcluded(U->Path);
      }))
    excuseHarmlessErrors(Units, Found);
  reportFailures();
  printGivenUp(Found.Stats, /*All=*/Options.Stats, Log);
  Coverage Covered(Code, Units, Log, Omissions);
  Covered.reportOmitted();
  Covered.reportUnread(Options.Changed);
  Covered.reportUnanalyzed(Found, /*HasFailures=*/!Failures.empty());
  if (Error Failure = writeSummaries())
    return Failure;
  if (Options.Map != MapFormat::None) {
    (Options.Map == MapFormat::Dot ? printMapDot : printMapText)(
        Found.Contexts, workingDirectory(), outs());
    return Error::success();
  }

  if (Options.Analysis.Explain)
    return explain(*Options.Analysis.Explain, Accepted);

  size_t Total = Found.Results.size();
  dropSuppressed(Found.Results, Files, Log);
  Counts.Suppressed = Total - Found.Results.size();
  if (!Options.WriteBaseline.empty())
    return writeBaseline();
  Covered.reportStale(
      dropAccepted(Found.Results, Accepted, Code.folder(), Files));
  Counts.Reported = Found.Results.size();
  Counts.InBaseline = Total - Counts.Suppressed - Counts.Reported;

  printFindings(Options.Diff ? errs() : outs());
  if (Options.Fix || Options.Diff)
    return applyFixes();
  printSummary(Found.Results, Units.size(), Units.size() + Unseen, Log);
  return Error::success();
}

Error Run::explain(const rules::SourceLine &Line, const Baseline &Accepted) {
  std::vector<Note> &Notes = Found.Explanation;
  if (Notes.empty())
    return createStringError("cannot explain " + Line.File + ":" +
                             Twine(Line.Number) +
                             ": the units that were checked have no CUDA call "
                             "there, nor a call that leads to one");
  rules::SourceLine Spelled{Notes.front().At.File, Line.Number};
  // Each step is applied to all results, since a baseline's entry counts once.
  auto Hide = [&](StringRef Why, function_ref<void()> Drop) {
    std::vector<Result> Before = Found.Results;
    Drop();
    for (const Result &R : Before)
      if (Spelled.isPartOf(R.Shown) &&
          none_of(Found.Results, [&](const Result &Left) {
            return Left.Shown.Kind == R.Shown.Kind &&
                   Left.Shown.At == R.Shown.At;
          }))
        Notes.push_back(notReported(R.Shown, Why));
  };
  Hide("a NOLINT comment hides it",
       [&] { dropSuppressed(Found.Results, Files, Log); });
  Hide("the baseline accepts it",
       [&] { dropAccepted(Found.Results, Accepted, Code.folder(), Files); });
  erase_if(Found.Results,
           [&](const Result &R) { return !Spelled.isPartOf(R.Shown); });
  if (Found.Results.empty())
    Notes.push_back({Notes.front().At, "no warning is about this line"});
  printFindings(outs());
  printNotes(Notes, Files, outs());
  return Error::success();
}

Error Run::writeSummaries() {
  if (Options.WriteSummaries.empty())
    return Error::success();
  Expected<std::string> Bytes = summarize(Units);
  return Bytes ? writeFile(Options.WriteSummaries, *Bytes) : Bytes.takeError();
}

Error Run::writeBaseline() {
  if (!Failures.empty())
    return createStringError(
        "the baseline is not written, since it would lack the findings of " +
        countOf(Failures.size(), "unit"));
  Baseline Accepted;
  for (const Result &R : Found.Results)
    Accepted.push_back(BaselineEntry::of(R.Shown, Code.folder(), Files));
  if (Error Failure =
          writeFile(Options.WriteBaseline, formatBaseline(Accepted)))
    return Failure;
  Log.note("accepted " + countOf(Accepted.size(), "finding") + " in '" +
           Options.WriteBaseline + "'");
  return Error::success();
}

Error Run::applyFixes() {
  Fixer Repairs(Units, Clang, Python, Options.Jobs, Files, Log);
  Patch Changes =
      Repairs.plan(Found.Results, Options.FixNotes ? Applicability::Unsafe
                                                   : Applicability::Safe);
  if (Options.Diff) {
    std::string Here = workingDirectory();
    bool IsHere = all_of(Changes.Edits, [&](const auto &File) {
      return isInside(File.first, Here);
    });
    std::vector<std::string> Paths = {Code.folder() + "/."};
    append_range(Paths, make_first_range(Changes.Edits));
    printDiff(Changes, Files, IsHere ? Here : commonFolder(Paths), outs());
    if (!IsHere)
      Log.note("the patch applies in '" + commonFolder(Paths) + "'");
    return Error::success();
  }
  if (Error Failure = Repairs.write(Changes))
    return Failure;
  if (Counts.Reported)
    Log.note("applied the fixes for " + Twine(Changes.FixCount) + " of " +
             countOf(Found.Results.size(), "finding") + ", in " +
             countOf(Changes.Edits.size(), "file"));
  return Error::success();
}

void Run::printFindings(raw_ostream &OS) {
  bool WantsColor = OS.has_colors() && allowsColor();
  OS.enable_colors(Options.Colors == Color::Always ||
                   (Options.Colors == Color::Auto && WantsColor));
  OutputData Data{
      Found.Results,
      Failures,
      Omissions,
      Files,
      repositoryOf(Units.empty() ? Code.folder() + "/." : Units.front()->Path)
          .value_or(Code.folder()),
      Code.folder()};
  switch (Options.Output) {
  case Format::Text:
    printText(Data, OS);
    break;
  case Format::Json:
    printJson(Data, OS);
    break;
  case Format::Sarif:
    printSarif(Data, OS);
    break;
  case Format::GitHub:
    printGitHub(Data, OS);
    break;
  case Format::GitLab:
    printGitLab(Data, OS);
    break;
  }
  OS.flush();
}

Expected<bool> run(const CommandLine &Options, Console &Log) {
  if (hasIneffectiveWildcard(Options.Input.Overrides.Checks))
    Log.note("'-*' turns off no check here; write '-cudactx-*' to run only "
             "those that follow");
  Expected<Project> Code = Project::open(Options.Input, Log);
  if (!Code)
    return Code.takeError();
  Expected<std::string> ResourceFolder = findResourceFolder();
  if (!ResourceFolder)
    return ResourceFolder.takeError();
  Expected<Cache> Store =
      Options.NoCache ? Cache() : Cache::open(Options.CacheFolder);
  if (!Store)
    return Store.takeError();
  return Run(Options, std::move(*Code),
             Parser(*ResourceFolder, Options.UnitTimeout), std::move(*Store),
             Log)
      .execute();
}

} // namespace cudactx::runner

// Declares and checks the runner's options.

#include "CommandLine.h"
#include "Manual.h"
#include "base/Installation.h"
#include "base/Paths.h"
#include "database/Database.h"
#include "python/Discovery.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace cudactx::runner {
namespace {

constexpr StringLiteral Overview =
    R"(finds and fixes misuse of CUDA contexts in C, C++, CUDA and Python

  cudactx -p build               check all of build/compile_commands.json
  cudactx -p build src/fft.cu    check only some files, folders or headers
  cudactx a.c b.c -- -Iinclude   check files that have no compile database
  cudactx script.py package/     check Python files, notebooks and folders
  cudactx -p build --diff        show the fixes, which --fix applies
  cudactx --explain push-pop     read about a check that a warning names
  cudactx --explain 709          read the causes of an error, by number or text

No GPU is needed, and your code is not run. A unit is one source file with what
it includes. The checks read their settings from .clang-tidy files.

The exit code is 0 if the code is clean, 1 if there are findings, and 2 if the
job could not be done.
)";

using Path = cl::opt<std::string>;
using Text = cl::opt<std::string>;
using Flag = cl::opt<bool>;

struct Options {
  cl::OptionCategory In{"Input"};
  cl::list<std::string> Files{cl::Positional, cl::desc("[FILE...] [-- FLAGS]"),
                              cl::cat(In)};
  Path BuildPath{"p", cl::value_desc("dir"), cl::cat(In),
                 cl::desc("The folder with compile_commands.json")};
  cl::list<std::string> ExtraArgs{
      "extra-arg", cl::value_desc("flag"), cl::cat(In),
      cl::desc("Add a flag to every compile command")};
  cl::list<std::string> Excluded{
      "exclude", cl::value_desc("regex"), cl::cat(In),
      cl::desc("Leave out the units whose path matches")};
  Flag Changed{"changed", cl::cat(In),
               cl::desc("Check every unit, and warn if none reads a FILE")};
  Path Python{
      "python", cl::value_desc("program"), cl::init("python3"), cl::cat(In),
      cl::desc("Parse Python with this interpreter (default: python3)")};
  Path WriteDatabase{
      "write-database", cl::value_desc("dir"), cl::cat(In),
      cl::desc("Translate nvcc's commands for clang-tidy, and stop")};

  cl::OptionCategory Choice{"Checks"};
  cl::list<std::string> Checks{
      "checks", cl::value_desc("globs"), cl::cat(Choice),
      cl::desc("Turn checks off or on, as in -cudactx-push-pop")};
  Text AsErrors{"warnings-as-errors", cl::value_desc("globs"), cl::cat(Choice),
                cl::desc("Print these checks' warnings as errors")};
  Text HeaderFilter{"header-filter", cl::value_desc("regex"), cl::cat(Choice),
                    cl::desc("Report only in the headers that match")};
  Text ExcludeHeaderFilter{"exclude-header-filter", cl::value_desc("regex"),
                           cl::cat(Choice),
                           cl::desc("Do not report in the headers that match")};
  cl::opt<Grade> FailOn{
      "fail-on", cl::init(Grade::Advisory), cl::cat(Choice),
      cl::desc("Which findings give exit code 1"),
      cl::values(
          clEnumValN(Grade::Advisory, "advisory", "any finding (the default)"),
          clEnumValN(Grade::ErrorPath, "error-path",
                     "hazards, and faults after a failed call"),
          clEnumValN(Grade::Hazard, "hazard",
                     "faults that break the program as it is"))};
  Text Config{"config", cl::value_desc("yaml"), cl::cat(Choice),
              cl::desc("Use this in place of .clang-tidy files")};
  Path ConfigFile{"config-file", cl::value_desc("file"), cl::cat(Choice),
                  cl::desc("Use this file in place of .clang-tidy files")};
  Path Baseline{"baseline", cl::value_desc("file"), cl::cat(Choice),
                cl::desc("Hide the findings that --write-baseline saved")};
  Path WriteBaseline{"write-baseline", cl::value_desc("file"), cl::cat(Choice),
                     cl::desc("Save today's findings as accepted")};
  Flag ListChecks{"list-checks", cl::cat(Choice),
                  cl::desc("Print every check's name, and stop")};

  cl::OptionCategory Out{"Output"};
  cl::opt<Format> Output{
      "format", cl::cat(Out), cl::desc("How findings are printed"),
      cl::values(
          clEnumValN(Format::Text, "text", "as Clang does (the default)"),
          clEnumValN(Format::Json, "json", "for scripts"),
          clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
          clEnumValN(Format::GitHub, "github",
                     "annotations for GitHub Actions"),
          clEnumValN(Format::GitLab, "gitlab", "a Code Quality report"))};
  cl::opt<Color> Colors{
      "color", cl::cat(Out), cl::desc("When text is in colour"),
      cl::values(clEnumValN(Color::Auto, "auto", "on a terminal (the default)"),
                 clEnumValN(Color::Always, "always", ""),
                 clEnumValN(Color::Never, "never", ""))};
  cl::opt<MapFormat> Map{
      "map", cl::ValueOptional, cl::cat(Out),
      cl::desc("Print the life of each context in place of findings"),
      cl::values(clEnumValN(MapFormat::Text, "", ""),
                 clEnumValN(MapFormat::Text, "text", "the default"),
                 clEnumValN(MapFormat::Dot, "dot", "for Graphviz"))};
  Flag Stats{"stats", cl::cat(Out),
             cl::desc("Say how much was analysed, and what was given up on")};
  Text Explain{"explain", cl::value_desc("check|error|file:line"), cl::cat(Out),
               cl::desc("Describe a check or a CUDA error, or why a line is "
                        "reported or not")};
  cl::list<std::string> TinyLimits{
      "tiny-limits",
      cl::Hidden,
      cl::ValueOptional,
      cl::CommaSeparated,
      cl::value_desc("names"),
      cl::cat(Out),
      cl::desc("For tests: make these limits of the analysis, or all, tiny")};
  Flag Fix{"fix", cl::cat(Out), cl::desc("Apply the safe fixes")};
  Flag FixNotes{
      "fix-notes", cl::cat(Out),
      cl::desc("Apply the unsafe fixes too, or with --diff print them")};
  Flag Diff{"diff", cl::cat(Out),
            cl::desc("Print the fixes as a patch, and change nothing")};
  Path WriteSummaries{
      "write-summaries", cl::value_desc("file"), cl::cat(Out),
      cl::desc("Save what clang-tidy and the editor need of other units")};
  Flag PrintPlugin{
      "print-plugin", cl::cat(Out),
      cl::desc("Print the path of the clang-tidy plugin, and stop")};

  cl::OptionCategory Speed{"Speed"};
  cl::opt<unsigned> Jobs{
      "j", cl::Prefix, cl::value_desc("n"), cl::cat(Speed),
      cl::desc("Parse this many units at once (default: all cores)")};
  cl::opt<unsigned> UnitTimeout{
      "unit-timeout", cl::value_desc("seconds"), cl::init(600), cl::cat(Speed),
      cl::desc(
          "Give up on a unit after this long (default: 600; 0 for never)")};
  Path CacheFolder{
      "cache-dir", cl::value_desc("dir"), cl::cat(Speed),
      cl::desc("Keep parsed units here (default: ~/.cache/cudactx)")};
  Flag NoCache{"no-cache", cl::cat(Speed),
               cl::desc("Neither read nor write the cache")};
  Text Slice{"shard", cl::value_desc("i/n"), cl::cat(Speed),
             cl::desc("Fill the cache for slice i of n, and stop")};
};

} // namespace

/// LLVM's libraries register thousands of options, including their own --stats.
static void removeLibraryOptions() {
  SmallPtrSet<cl::Option *, 32> Foreign;
  for (const auto &Entry : cl::getRegisteredOptions())
    if (!is_contained({"h", "help", "version"}, Entry.second->ArgStr))
      Foreign.insert(Entry.second);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();
}

/// Rejects conflicting options instead of silently ignoring one.
static Error checkCombination(const Options &O) {
  const std::pair<const cl::Option *, SmallVector<const cl::Option *>>
      Conflicts[] = {
          {&O.WriteDatabase,
           {&O.Slice, &O.Map, &O.WriteBaseline, &O.Fix, &O.FixNotes, &O.Diff,
            &O.WriteSummaries, &O.Output, &O.Baseline}},
          {&O.Slice,
           {&O.NoCache, &O.Map, &O.WriteBaseline, &O.Fix, &O.FixNotes, &O.Diff,
            &O.WriteSummaries}},
          {&O.Explain,
           {&O.WriteDatabase, &O.Slice, &O.Map, &O.WriteBaseline, &O.Fix,
            &O.FixNotes, &O.Diff, &O.Output}},
          {&O.Map, {&O.WriteBaseline, &O.Fix, &O.FixNotes, &O.Diff, &O.Output}},
          {&O.WriteBaseline, {&O.Fix, &O.FixNotes, &O.Diff}},
          {&O.Diff, {&O.Fix, &O.Output}}};
  for (const auto &[First, Others] : Conflicts)
    for (const cl::Option *Second : Others)
      if (First->getNumOccurrences() && Second->getNumOccurrences())
        return createStringError("--" + First->ArgStr +
                                 " cannot be used with --" + Second->ArgStr);
  for (const Path *Given :
       {&O.BuildPath, &O.Python, &O.WriteDatabase, &O.ConfigFile, &O.Baseline,
        &O.WriteBaseline, &O.WriteSummaries, &O.CacheFolder})
    if (Given->getNumOccurrences() && Given->empty())
      return createStringError("the option '" + Given->ArgStr +
                               "' needs a path");
  return Error::success();
}

static Expected<Shard> parseShard(StringRef Value) {
  auto [Index, Count] = Value.split('/');
  Shard S;
  if (Index.getAsInteger(10, S.Index) || Count.getAsInteger(10, S.Count) ||
      S.Count < 1 || S.Index > S.Count)
    return createStringError("invalid --shard '" + Value +
                             "': expected I/N with I from 1 to N, such as 2/4");
  // Some CI systems number their jobs from 0, and others from 1.
  if (S.Index == 0)
    S.Index = S.Count;
  return S;
}

static Expected<rules::SourceLine> parseSourceLine(StringRef Value) {
  auto [File, Number] = Value.rsplit(':');
  rules::SourceLine Line{File.str()};
  if (Number.getAsInteger(10, Line.Number) || Line.Number == 0)
    return createStringError("invalid --explain '" + Value +
                             "': expected FILE:LINE, such as src/fft.cpp:24");
  if (!sys::fs::is_regular_file(File))
    return createStringError("invalid --explain '" + Value +
                             "': there is no file '" + File + "'");
  return Line;
}

static Error interpretExplain(StringRef Value, CommandLine &C) {
  // An error's message may have a colon too.
  if (!sys::fs::exists(Value.rsplit(':').first) || !Value.contains(':')) {
    StringRef Page = findPage(Value);
    C.ManualText = Page.empty() ? findSymptom(Value) : Page;
    if (!C.ManualText.empty())
      return Error::success();
  }
  if (!Value.contains(':') || Value.contains(": "))
    return createStringError(
        "invalid --explain '" + Value +
        "': expected FILE:LINE, such as src/fft.cpp:24, an error that "
        "'--explain symptoms' lists, or one of these checks: " +
        join(CheckNames, ", "));
  if (Error Invalid = parseSourceLine(Value).moveInto(C.Analysis.Explain))
    return Invalid;
  // Where no database can say what to check, the line's own file is meant.
  const std::string &File = C.Analysis.Explain->File;
  if (C.Input.Files.empty() && C.Input.BuildPath.empty() &&
      (isPythonScript(File) || !database::findDatabase(workingDirectory())))
    C.Input.Files = {File};
  return Error::success();
}

static Error interpret(const Options &O, AnalysisRequest &Wanted) {
  if (!O.TinyLimits.empty())
    Wanted.Max.emplace();
  for (StringRef Name : O.TinyLimits)
    if (Wanted.Max && !Wanted.Max->shrink(Name))
      return createStringError("invalid --tiny-limits: there is no limit '" +
                               Name + "'");
  return Error::success();
}

static Expected<CommandLine> interpret(const Options &O) {
  if (Error Conflict = checkCombination(O))
    return Conflict;
  CommandLine C;
  C.Input.BuildPath = O.BuildPath;
  for (const std::string &File : O.Files)
    (O.Changed && !sys::fs::is_directory(File) ? C.Changed : C.Input.Files)
        .push_back(File);
  C.Input.Excluded = {O.Excluded.begin(), O.Excluded.end()};
  C.FailOn = O.FailOn;
  C.UnitTimeout = O.UnitTimeout;
  C.Input.ExtraArgs = {O.ExtraArgs.begin(), O.ExtraArgs.end()};
  C.Input.Overrides = {join(O.Checks, ","),   O.AsErrors, O.HeaderFilter,
                       O.ExcludeHeaderFilter, O.Config,   O.ConfigFile};
  C.Python = O.Python;
  C.Output = O.Output;
  C.Colors = O.Colors;
  C.Map = O.Map;
  C.Stats = O.Stats;
  C.Fix = O.Fix || (O.FixNotes && !O.Diff);
  C.FixNotes = O.FixNotes;
  C.Diff = O.Diff;
  C.Baseline = O.Baseline;
  C.WriteBaseline = O.WriteBaseline;
  C.WriteSummaries = O.WriteSummaries;
  C.WriteDatabase = O.WriteDatabase;
  C.Jobs = O.Jobs ? O.Jobs : hardware_concurrency().compute_thread_count();
  C.CacheFolder = O.CacheFolder;
  C.NoCache = O.NoCache;
  C.ListChecks = O.ListChecks;
  C.PrintPlugin = O.PrintPlugin;
  if (Error Invalid = interpret(O, C.Analysis))
    return Invalid;
  if (O.Explain.getNumOccurrences())
    if (Error Invalid = interpretExplain(O.Explain, C))
      return Invalid;
  if (O.Slice.getNumOccurrences())
    if (Error Invalid = parseShard(O.Slice).moveInto(C.Slice))
      return Invalid;
  return C;
}

/// The translation of the flags would drop these without a word.
static void warnOfOwnOptions(ArrayRef<std::string> Flags, Console &Log) {
  for (StringRef Flag : Flags) {
    StringRef Name = Flag.split('=').first;
    // Clang has a --config too.
    if (Name.consume_front("--") && Name != "config" &&
        cl::getRegisteredOptions().contains(Name))
      Log.warning("'" + Flag +
                  "' is ignored: an option of cudactx goes before the '--'");
  }
}

std::optional<CommandLine> parseCommandLine(ArrayRef<const char *> Args,
                                            Console &Log) {
  const auto *Dashes = find(Args, StringRef("--"));
  removeLibraryOptions();
  Options Given;
  cl::HideUnrelatedOptions(
      {&Given.In, &Given.Choice, &Given.Out, &Given.Speed});
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "cudactx " << version()
       << ", built for LLVM " LLVM_VERSION_STRING "\n";
  });
  if (!cl::ParseCommandLineOptions(static_cast<int>(Dashes - Args.begin()),
                                   Args.data(), Overview, &errs()))
    return std::nullopt;

  Expected<CommandLine> Result = interpret(Given);
  if (!Result) {
    Log.error(Result.takeError());
    return std::nullopt;
  }
  if (Dashes != Args.end())
    warnOfOwnOptions(Result->Input.Flags.emplace(Dashes + 1, Args.end()), Log);
  return std::move(*Result);
}

} // namespace cudactx::runner

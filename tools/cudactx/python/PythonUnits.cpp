// Makes a unit of each Python file that a run checks.

#include "python/PythonUnits.h"
#include "base/Folders.h"
#include "ir/Serialize.h"
#include "python/Lower.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::runner {

std::vector<Unit *> PythonUnits::all() {
  auto Pointers = make_pointer_range(Units);
  return {Pointers.begin(), Pointers.end()};
}

Error PythonUnits::findExtensions(ArrayRef<Unit *> Native) {
  for (const Unit *U : Native) {
    if (!U->Parsed || U->Parsed->Lowered.empty())
      continue;
    Expected<ir::Unit> Lowered = U->Parsed->load();
    if (!Lowered)
      return Lowered.takeError();
    ir::Unit &Kept = Extensions.emplace_back();
    Kept.Targets = U->Targets;
    Kept.IsPythonModule = Lowered->IsPythonModule;
    Kept.Exports = std::move(Lowered->Exports);
  }
  return Error::success();
}

void PythonUnits::chooseFiles() {
  const std::vector<std::string> &Named = Code.pythonFiles();
  // A module is fixed together with those of its package that import it.
  StringSet<> Packages;
  std::vector<std::string> Nearby;
  python::Importer Parents({});
  for (std::string Path : Code.namedPythonFiles()) {
    std::string Outermost =
        sys::path::filename(Path) == "__init__.py" ? Path : "";
    while (!(Path = Parents.parentOf(Path)).empty())
      Outermost = Path;
    if (!Outermost.empty() && Packages.insert(Outermost).second)
      append_range(Nearby,
                   findFiles(sys::path::parent_path(Outermost), isPythonFile));
  }
  Modules.emplace(Named);

  StringSet<> Native;
  for (StringRef Name : Options->packages())
    Native.insert(Name);
  for (const ir::Unit &U : Extensions)
    for (const ir::Export &Exported : U.Exports)
      if (Exported.IsInitializer)
        Native.insert(Exported.Name);
  Scanned = scanPythonFiles(Named, Nearby, Native, *Modules);

  // A small tree is parsed whole, so that every syntax error in it is named.
  constexpr size_t SmallTree = 100'000;
  size_t Size = 0;
  for (const ScannedFile &Next : Scanned)
    Size += Next.IsSelected ? Next.text().size() : 0;
  bool ParsesAll = Size < SmallTree &&
                   (Code.all().empty() ||
                    any_of(Scanned, std::mem_fn(&ScannedFile::IsWorthParsing)));
  for (ScannedFile &Next : Scanned)
    if (Next.ReadError && Next.IsSelected)
      Log.error("cannot read '" + Next.Path + "': " + Next.ReadError.message());
    else if (Next.IsWorthParsing || (ParsesAll && Next.IsSelected) ||
             is_contained(Code.namedPythonFiles(), Next.Path))
      Files.push_back({&Next});
}

static std::string describeError(const python::ParsedFile &Parsed,
                                 StringRef Text, StringRef Path) {
  std::string Cell = ir::cellAt({"", false, Parsed.Cells}, Parsed.ErrorOffset);
  size_t Line = Text.take_front(Parsed.ErrorOffset).count('\n') + 1;
  return (Path + ":" + Twine(Line) + ": " + (Cell.empty() ? "" : Cell + ": ") +
          Parsed.Error)
      .str();
}

Error PythonUnits::addUnit(File &Next, bool IsFromCache) {
  ScannedFile &Source = *Next.Scanned;
  ParsedUnit Parsed;
  Parsed.Sources = {{Source.Path, ir::hashContents(Source.text())}};
  if (!Next.Parsed.Root) {
    // A fix to a file that imports it might have to change it too.
    for (const File &Other : Files)
      if (Other.Parsed.Root && is_contained(Other.Scanned->Imports, &Source))
        Parsed.Sources.push_back(
            {Other.Scanned->Path, ir::hashContents(Other.Scanned->text())});
    Parsed.Failure = describeError(Next.Parsed, Source.text(), Source.Path);
    if (!Source.MentionsCuda && Parsed.Sources.size() == 1) {
      if (Source.IsSelected)
        Log.warning("skipped a file that does not parse: " + Parsed.Failure);
      return Error::success();
    }
  }
  Unit &New = Units.emplace_back();
  New.Compile = {"", Source.Path, {"python", Source.Path}, ""};
  New.Path = Source.Path;
  New.IsPython = true;
  New.IsSelected = Source.IsSelected;
  New.IsFromCache = IsFromCache;
  New.Parsed = std::move(Parsed);
  Next.Checked = &New;
  return Code.configFor(Source.Path).moveInto(New.Config);
}

std::vector<ir::Unit>
PythonUnits::lower(const EditedFiles &Edited,
                   const std::map<const File *, python::ParsedFile> &Parses) {
  std::vector<python::SourceFile> Sources;
  for (const File &Next : Files) {
    const std::string &Path = Next.Scanned->Path;
    auto Again = Parses.find(&Next);
    if (Again == Parses.end())
      Sources.push_back({Path, Next.Scanned->text(), &Next.Parsed});
    else
      Sources.push_back({Path, Edited.at(Path), &Again->second});
  }
  return python::lowerProgram(Sources, *Modules, *Options, Extensions);
}

Error PythonUnits::load(StringRef InterpreterName, unsigned Jobs,
                        ArrayRef<Unit *> Native) {
  if (Code.pythonFiles().empty())
    return Error::success();
  // The files are lowered together, with the options that name most of Python.
  for (const std::string &Path : Code.pythonFiles()) {
    Expected<const UnitConfig *> Config = Code.configFor(Path);
    if (!Config)
      return Config.takeError();
    if (const api::Recognizer &Own = (*Config)->Checks.Api;
        !Options || Own.packages().size() > Options->packages().size())
      Options = &Own;
  }
  if (Error Failure = findExtensions(Native))
    return Failure;
  chooseFiles();
  if (Files.empty())
    return Error::success();

  if (Error Missing = Interpreter::find(InterpreterName, Jobs).moveInto(Python))
    return Missing;
  std::vector<Interpreter::Task> Tasks;
  Tasks.reserve(Files.size());
  for (File &Next : Files)
    Tasks.push_back({Next.Scanned->Path, Next.Scanned->text(), &Next.Parsed});
  if (Error Failure = Python->parse(Tasks, Store))
    return Failure;
  for (auto [Next, Task] : zip_equal(Files, Tasks))
    if (Error Invalid = addUnit(Next, Task.IsFromCache))
      return Invalid;
  std::vector<ir::Unit> Lowered = lower({}, {});
  for (auto [Next, IR] : zip_equal(Files, Lowered))
    if (Next.Parsed.Root) {
      Next.Checked->Targets = IR.Targets;
      Next.Checked->Parsed->store(std::move(IR));
    }
  return Error::success();
}

std::map<const Unit *, ParsedUnit>
PythonUnits::lowerEdited(const EditedFiles &Edited) {
  std::map<const File *, python::ParsedFile> Parses;
  std::vector<Interpreter::Task> Tasks;
  for (const File &Next : Files)
    if (auto It = Edited.find(Next.Scanned->Path); It != Edited.end())
      Tasks.push_back({It->first, It->second, &Parses[&Next]});
  if (Tasks.empty())
    return {};
  std::string Failure = toString(Python->parse(Tasks, Cache()));
  std::map<const Unit *, ParsedUnit> Result;
  std::vector<ir::Unit> Lowered = lower(Edited, Parses);
  for (auto [Next, IR] : zip_equal(Files, Lowered)) {
    if (!Next.Parsed.Root)
      continue;
    ParsedUnit &New = Result[Next.Checked];
    New.store(std::move(IR));
    if (auto It = Parses.find(&Next); It != Parses.end() && !It->second.Root)
      New.Failure = Failure + It->second.Error;
  }
  return Result;
}

} // namespace cudactx::runner

// Finds the compile commands, and maps the named files to units.

#include "project/Project.h"
#include "base/Folders.h"
#include "base/Paths.h"
#include "database/Database.h"
#include "python/Discovery.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <cassert>

using namespace llvm;

namespace cudactx::runner {

using database::Command;

static bool usesDatabase(const ProjectRequest &Request) {
  return !Request.BuildPath.empty() || !Request.Flags || Request.Files.empty();
}

static Expected<std::string> locateDatabase(const ProjectRequest &Request) {
  if (!Request.BuildPath.empty())
    return database::databaseAt(realPath(Request.BuildPath));
  std::vector<std::string> Starts = Request.Files;
  Starts.emplace_back(".");
  for (const std::string &Start : Starts)
    if (std::optional<std::string> Found =
            database::findDatabase(realPath(Start)))
      return *Found;
  StringRef Make = "make a compile_commands.json with 'cmake "
                   "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON', Meson or 'bear -- "
                   "make' and name its folder with -p";
  if (Request.Files.size() == 1 && sys::fs::is_regular_file(Request.Files[0]))
    return createStringError(
        "found no compile database; to check the file alone, run 'cudactx " +
        Request.Files[0] + " --' with any flags at the end, or else " + Make);
  return createStringError("found no compile database; " + Make +
                           ", or give the flags: 'cudactx FILE... -- FLAGS'; "
                           "for Python, name its files or folder");
}

static Expected<std::vector<Command>>
makeCommands(const ProjectRequest &Request, database::Translator &Translator) {
  std::string Here = workingDirectory();
  std::vector<Command> Commands;
  for (const std::string &File : Request.Files) {
    if (sys::fs::is_directory(File))
      return createStringError(
          "'" + File +
          "' is a folder; name its files, or a compile database with -p");
    Commands.push_back(
        Translator.commandFor(database::absolutePath(File, Here), Here,
                              Request.Flags.value_or(database::Arguments())));
  }
  return Commands;
}

/// Sorts the units, and merges those with the same file and command.
static std::vector<Unit> mergeEqual(std::vector<Unit> Units) {
  auto Identity = [](const Unit &U) {
    return std::tie(U.Path, U.Compile.CommandLine, U.Compile.Directory);
  };
  sort(Units,
       [&](const Unit &A, const Unit &B) { return Identity(A) < Identity(B); });
  std::vector<Unit> Merged;
  for (Unit &U : Units) {
    if (!Merged.empty() && Identity(Merged.back()) == Identity(U))
      append_range(Merged.back().Targets, U.Targets);
    else
      Merged.push_back(std::move(U));
  }
  return Merged;
}

/// Returns the request for C and C++ alone.
ProjectRequest Project::takePython(ProjectRequest Request) {
  erase_if(Request.Files, [&](const std::string &File) {
    std::string Path = realPath(File);
    if (!sys::fs::is_directory(Path)) {
      if (!isPythonScript(File))
        return false;
      NamedPython.push_back(Path);
      return true;
    }
    std::vector<std::string> Found = findFiles(Path, isPythonFile);
    append_range(PythonFiles, Found);
    if (!Found.empty())
      PythonFolders.insert(Path);
    // A folder of Python needs no database, but its C++ is checked if it has
    // one.
    return !Found.empty() && Request.BuildPath.empty() &&
           (Request.Flags || !database::findDatabase(Path));
  });
  append_range(PythonFiles, NamedPython);
  sort(PythonFiles);
  PythonFiles.erase(unique(PythonFiles), PythonFiles.end());
  Wanted = Request.Files;
  return Request;
}

Error Project::readCommands(const ProjectRequest &Request) {
  Translator =
      std::make_unique<database::Translator>(*vfs::getRealFileSystem());
  ExtraArgs = Request.ExtraArgs;
  if (usesDatabase(Request) && Request.Flags)
    append_range(ExtraArgs, *Request.Flags);
  if (usesDatabase(Request))
    if (Error Missing = locateDatabase(Request).moveInto(DatabasePath))
      return Missing;
  auto Commands = usesDatabase(Request)
                      ? database::readDatabase(DatabasePath, &UnknownFiles)
                      : makeCommands(Request, *Translator);
  if (!Commands)
    return Commands.takeError();

  for (const Command &C : *Commands)
    if (Error Invalid = add(C))
      return Invalid;
  Units = mergeEqual(std::move(Units));
  assert(!Units.empty() && "an empty database is rejected when it is read");
  Folder = commonFolder({Units.front().Path, Units.back().Path});
  return Error::success();
}

Expected<Project> Project::open(const ProjectRequest &Request, Console &Log) {
  for (const std::string &File : Request.Files)
    if (!sys::fs::exists(File))
      return createStringError("no such file: '" + File + "'");
  Project P;
  P.Excluded = Request.Excluded;
  for (const std::string &Pattern : P.Excluded)
    if (std::string Why; !Regex(Pattern).isValid(Why))
      return createStringError("--exclude '" + Twine(Pattern) +
                               "' is no regular expression: " + Why);
  if (Error Invalid =
          ConfigReader::create(Request.Overrides, Log).moveInto(P.Configs))
    return Invalid;
  ProjectRequest Native = P.takePython(Request);
  if (Native.Files.empty() && !P.PythonFiles.empty() &&
      Native.BuildPath.empty())
    P.Folder = repositoryOf(P.PythonFiles.front())
                   .value_or(commonFolder(P.PythonFiles));
  else if (Error Failure = P.readCommands(Native))
    return Failure;
  // A database that was merely found above the folders has no bearing on them.
  if (Native.BuildPath.empty() && !P.Wanted.empty() &&
      all_of(P.Wanted, [&](const std::string &File) {
        std::string Path = realPath(File);
        return P.PythonFolders.contains(Path) &&
               none_of(P.Units,
                       [&](const Unit &U) { return isInside(U.Path, Path); });
      }))
    P.Units.clear();
  return P;
}

Error Project::add(const Command &Original) {
  Unit U;
  U.Path = realPath(Original.Filename);
  if (std::string Target = database::targetOf(Original); !Target.empty())
    U.Targets = {Target};
  if (Error Invalid = Configs->forFile(Original.Filename).moveInto(U.Config))
    return Invalid;
  database::Arguments After = U.Config->ExtraArgs;
  append_range(After, ExtraArgs);
  if (Error Failure = Translator
                          ->translate(Original, U.Config->ExtraArgsBefore,
                                      After, U.Config->RemovedArgs)
                          .moveInto(U.Compile))
    U.Parsed.emplace().Failure = toString(std::move(Failure));
  Units.push_back(std::move(U));
  return Error::success();
}

std::vector<Unit *> Project::all() {
  auto Pointers = make_pointer_range(Units);
  return {Pointers.begin(), Pointers.end()};
}

std::vector<Unit *> Project::selected() {
  std::vector<Unit *> Selected = all();
  erase_if(Selected, [](const Unit *U) { return !U->IsSelected; });
  return Selected;
}

std::vector<std::string> Project::sourcesWithoutDatabase() const {
  auto UsesCuda = [](StringRef Path) {
    if (database::isHeader(Path) ||
        !database::isSourceCommand(Command("", Path, {}, "")))
      return false;
    // A file that has only kernels, as beside PyCUDA, has nothing to check.
    constexpr StringRef HostCalls[] = {"cuCtx", "cuDevice", "cudaDevice",
                                       "cudaSetDevice", "cudaMalloc"};
    auto Text = MemoryBuffer::getFile(Path);
    return Text && any_of(HostCalls, [&](StringRef Call) {
             return (*Text)->getBuffer().contains(Call);
           });
  };
  std::vector<std::string> Sources;
  if (Units.empty())
    for (StringRef Named : PythonFolders.keys())
      append_range(Sources, findFiles(Named, UsesCuda));
  erase_if(Sources, [&](StringRef Path) { return isExcluded(Path); });
  sort(Sources);
  Sources.erase(unique(Sources), Sources.end());
  return Sources;
}

bool Project::isExcluded(StringRef Path) const {
  return any_of(Excluded, [&](StringRef Pattern) {
    return Regex(Pattern).match(Path) ||
           Regex(Pattern).match(shownPath(Path, workingDirectory()));
  });
}

Error Project::select(ParseUnits Parse, Console &Log) {
  if (isWhole())
    for (Unit &U : Units)
      U.IsSelected = true;
  // Headers come last, since a unit that is wanted anyway may include them.
  std::vector<std::string> Ordered = Wanted;
  sort(Ordered, [](StringRef A, StringRef B) {
    return std::pair(database::isHeader(A), A) <
           std::pair(database::isHeader(B), B);
  });
  for (const std::string &File : Ordered)
    if (Error Failure = selectFile(realPath(File), Parse, Log))
      return Failure;

  for (Unit &U : Units)
    U.IsSelected &= !isExcluded(U.Path);
  for (std::vector<std::string> *Files : {&PythonFiles, &NamedPython})
    erase_if(*Files, [&](StringRef File) { return isExcluded(File); });
  if (selected().empty() && PythonFiles.empty() && !Excluded.empty())
    return createStringError("--exclude leaves nothing to check");

  bool IsEnabled = any_of(selected(), [](const Unit *U) {
    return U->Config->Checks.Rules.Enabled.any();
  });
  for (const std::string &File : PythonFiles) {
    Expected<const UnitConfig *> Config = configFor(File);
    if (!Config)
      return Config.takeError();
    if ((IsEnabled |= (*Config)->Checks.Rules.Enabled.any()))
      break;
  }
  if (!IsEnabled)
    return createStringError(
        "no checks are enabled; turn some on with --checks='cudactx-*'");
  return Error::success();
}

Error Project::selectFile(const std::string &Path, ParseUnits Parse,
                          Console &Log) {
  bool IsFound = false;
  for (Unit &U : Units)
    if (U.Path == Path || isInside(U.Path, Path))
      U.IsSelected = IsFound = true;
  if (IsFound || PythonFolders.contains(Path))
    return Error::success();
  if (sys::fs::is_directory(Path))
    return createStringError("the compile database has no file in '" + Path +
                             (sys::fs::exists(database::databaseAt(Path))
                                  ? "'; to use the database there, write -p "
                                    "before the folder"
                                  : "'"));
  if (Unit *Includer = findIncluder(Path, Parse)) {
    Includer->IsSelected = true;
    Includer->NamedHeaders.push_back(Path);
    return Error::success();
  }

  std::vector<Command> Known;
  for (const Unit &U : Units)
    if (!U.Compile.CommandLine.empty())
      Known.push_back(U.Compile);
  std::optional<Command> Inferred = database::inferCommand(Known, Path);
  std::string Unknown =
      "'" + Path +
      "' is not in the compile database, and no unit there includes it";
  if (!Inferred || !database::isSourceCommand(Command("", Path, {}, "")))
    return createStringError(Twine(Unknown));
  Log.warning(Unknown + "; it gets the flags of a file near it");
  if (Error Invalid = add(*Inferred))
    return Invalid;
  Units.back().IsSelected = true;
  return Error::success();
}

/// A lower rank means that the unit is more likely to include and exercise the
/// header.
static unsigned includerRank(const Unit &U, StringRef Header) {
  auto Text = MemoryBuffer::getFile(U.Path);
  if (U.IsSelected)
    return 0;
  if (!Text || !(*Text)->getBuffer().contains(sys::path::filename(Header)))
    return 3;
  return sys::path::stem(U.Path) == sys::path::stem(Header) ? 1 : 2;
}

Unit *Project::findIncluder(const std::string &Header, ParseUnits Parse) {
  std::map<unsigned, std::vector<Unit *>> ByRank;
  for (Unit &U : Units)
    ByRank[includerRank(U, Header)].push_back(&U);
  // Source files are rarely included, so skip the units that do not mention
  // this one.
  if (!database::isHeader(Header))
    ByRank.erase(3);

  // Batches grow, so that a good guess costs one parse and a bad one runs in
  // parallel.
  size_t BatchSize = 1;
  for (const auto &[Rank, Candidates] : ByRank)
    for (ArrayRef<Unit *> Rest = Candidates; !Rest.empty();
         BatchSize += BatchSize < 64 ? BatchSize : 0) {
      ArrayRef<Unit *> Batch = Rest.take_front(BatchSize);
      Rest = Rest.drop_front(Batch.size());
      Parse(Batch);
      for (Unit *U : Batch)
        if (U->Parsed && U->Parsed->findSource(Header))
          return U;
    }
  return nullptr;
}

} // namespace cudactx::runner

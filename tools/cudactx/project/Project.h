// The units that a command line names, each with its command and configuration.

#ifndef CUDACTX_RUNNER_PROJECT_PROJECT_H
#define CUDACTX_RUNNER_PROJECT_PROJECT_H

#include "base/Console.h"
#include "database/Translate.h"
#include "parse/ParsedUnit.h"
#include "project/TidyConfig.h"

namespace cudactx::runner {

struct Unit {
  database::Command Compile;
  /// The real path of the main file.
  std::string Path;
  /// See database::targetOf().
  std::vector<std::string> Targets;
  const UnitConfig *Config = nullptr;
  /// Its findings are wanted.
  bool IsSelected = false;
  /// The headers for whose sake it is selected.
  std::vector<std::string> NamedHeaders;
  /// Set once the unit was parsed, was loaded from the cache, or failed.
  std::optional<ParsedUnit> Parsed;
  /// Where a long Parsed->Spelling has gone, so that it takes no memory.
  std::shared_ptr<llvm::MemoryBuffer> MappedSpelling;
  bool IsFromCache = false;
  bool IsPython = false;

  llvm::StringRef spelling() const {
    return MappedSpelling ? MappedSpelling->getBuffer() : Parsed->Spelling;
  }
  bool hasFailed() const { return Parsed && !Parsed->Failure.empty(); }
};

struct ProjectRequest {
  /// The value of -p, or empty.
  std::string BuildPath;
  std::vector<std::string> Files;
  /// What follows `--`, if there is one.
  std::optional<database::Arguments> Flags;
  database::Arguments ExtraArgs;
  ConfigOverrides Overrides;
  /// Regular expressions for the files that are left out.
  std::vector<std::string> Excluded;
};

class Project {
public:
  /// Reads the database and the configuration. Nothing is selected yet.
  static llvm::Expected<Project> open(const ProjectRequest &Request,
                                      Console &Log);

  /// Parses the units that are not parsed yet.
  using ParseUnits = llvm::function_ref<void(llvm::ArrayRef<Unit *>)>;

  /// Selects the units for the request's files and folders, or all units if it
  /// names none. May parse some units to find one that includes a header.
  llvm::Error select(ParseUnits Parse, Console &Log);

  /// The database's files whose language is not known.
  const std::vector<std::string> &unknownFiles() const { return UnknownFiles; }
  /// The C, C++ and CUDA files that call CUDA, in folders of which only the
  /// Python can be checked.
  std::vector<std::string> sourcesWithoutDatabase() const;
  /// Whether the request names no file or folder.
  bool isWhole() const { return Wanted.empty() && PythonFiles.empty(); }
  bool isExcluded(llvm::StringRef Path) const;

  /// Sorted by path, except that units added by select() come last.
  std::vector<Unit *> all();
  std::vector<Unit *> selected();

  /// The Python files that are named or are in a named folder, and the former.
  const std::vector<std::string> &pythonFiles() const { return PythonFiles; }
  const std::vector<std::string> &namedPythonFiles() const {
    return NamedPython;
  }
  llvm::Expected<const UnitConfig *> configFor(llvm::StringRef Path) {
    return Configs->forFile(Path);
  }

  /// The deepest folder with all of the database's sources; without one, the
  /// root of the repository.
  const std::string &folder() const { return Folder; }
  /// Empty if the flags were given instead.
  const std::string &databasePath() const { return DatabasePath; }

private:
  ProjectRequest takePython(ProjectRequest Request);
  llvm::Error readCommands(const ProjectRequest &Request);
  llvm::Error add(const database::Command &Original);
  llvm::Error selectFile(const std::string &Path, ParseUnits Parse,
                         Console &Log);
  Unit *findIncluder(const std::string &Header, ParseUnits Parse);

  std::unique_ptr<ConfigReader> Configs;
  std::unique_ptr<database::Translator> Translator;
  database::Arguments ExtraArgs;
  std::vector<Unit> Units;
  std::string Folder;
  std::string DatabasePath;
  std::vector<std::string> UnknownFiles;
  std::vector<std::string> Excluded;
  /// The named files and folders, other than Python files.
  std::vector<std::string> Wanted;
  std::vector<std::string> PythonFiles;
  std::vector<std::string> NamedPython;
  /// The named folders that have Python files, and so need have nothing else.
  llvm::StringSet<> PythonFolders;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PROJECT_PROJECT_H

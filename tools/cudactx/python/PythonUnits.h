// Makes a unit of each Python file that a run checks.

#ifndef CUDACTX_RUNNER_PYTHON_PYTHONUNITS_H
#define CUDACTX_RUNNER_PYTHON_PYTHONUNITS_H

#include "parse/EditedFileSystem.h"
#include "project/Project.h"
#include "python/Discovery.h"
#include "python/Interpreter.h"

namespace cudactx::runner {

class PythonUnits {
public:
  PythonUnits(Project &Code, const Cache &Store, Console &Log)
      : Code(Code), Store(Store), Log(Log) {}

  /// Parses and lowers the project's Python files. \p Native are the units of C
  /// and C++, which are loaded already.
  llvm::Error load(llvm::StringRef InterpreterName, unsigned Jobs,
                   llvm::ArrayRef<Unit *> Native);

  std::vector<Unit *> all();

  /// What each unit becomes with the edits. One file's IR depends on the
  /// others.
  std::map<const Unit *, ParsedUnit> lowerEdited(const EditedFiles &Edited);

private:
  struct File {
    ScannedFile *Scanned;
    python::ParsedFile Parsed;
    /// Null if the file does not parse, and that does not matter.
    Unit *Checked = nullptr;
  };

  llvm::Error findExtensions(llvm::ArrayRef<Unit *> Native);
  void chooseFiles();
  llvm::Error addUnit(File &Next, bool IsFromCache);
  std::vector<ir::Unit>
  lower(const EditedFiles &Edited,
        const std::map<const File *, python::ParsedFile> &Parses);

  Project &Code;
  const Cache &Store;
  Console &Log;
  const api::Recognizer *Options = nullptr;
  std::optional<Interpreter> Python;
  std::optional<python::Importer> Modules;
  /// Only what they export.
  std::vector<ir::Unit> Extensions;
  std::deque<ScannedFile> Scanned;
  std::deque<File> Files;
  std::deque<Unit> Units;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PYTHON_PYTHONUNITS_H

// Finds a project's Python files, and those among them that are worth parsing.

#ifndef CUDACTX_RUNNER_PYTHON_DISCOVERY_H
#define CUDACTX_RUNNER_PYTHON_DISCOVERY_H

#include "python/Importer.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include <deque>

namespace cudactx::runner {

bool isPythonFile(llvm::StringRef Path);
/// The same, or it has no suffix and its first line names the interpreter.
bool isPythonScript(llvm::StringRef Path);

/// What the text of a file shows without a parse.
struct ScannedFile {
  std::string Path;
  /// Null if it cannot be read, and ReadError then says why.
  std::unique_ptr<llvm::MemoryBuffer> Contents;
  std::error_code ReadError;
  std::vector<ScannedFile *> Imports;
  /// It names a library that does CUDA work.
  bool MentionsCuda = false;
  /// It may create a context, or call code that does.
  bool ManagesContexts = false;
  bool MayFork = false;
  /// The user has named it, or a file that leads to its import.
  bool IsSelected = false;
  bool IsWorthParsing = false;

  llvm::StringRef text() const { return Contents ? Contents->getBuffer() : ""; }
};

/// Reads \p Named, the files that they import and \p Nearby, which may import
/// them. \p Native has the packages that the options name, and the extension
/// modules. Only a file that can be in a program with a context or a fork, and
/// has a bearing on it, is worth parsing.
std::deque<ScannedFile> scanPythonFiles(llvm::ArrayRef<std::string> Named,
                                        llvm::ArrayRef<std::string> Nearby,
                                        const llvm::StringSet<> &Native,
                                        python::Importer &Modules);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PYTHON_DISCOVERY_H

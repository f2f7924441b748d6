// Has Python parse files, in isolation from the project that they belong to.

#ifndef CUDACTX_RUNNER_PYTHON_INTERPRETER_H
#define CUDACTX_RUNNER_PYTHON_INTERPRETER_H

#include "parse/Cache.h"
#include "python/Ast.h"

namespace cudactx::runner {

class Interpreter {
public:
  /// \p Name is a path, or a name on the PATH.
  static llvm::Expected<Interpreter> find(llvm::StringRef Name, unsigned Jobs);

  struct Task {
    llvm::StringRef Path;
    llvm::StringRef Text;
    /// These get the result.
    python::ParsedFile *Parsed = nullptr;
    bool IsFromCache = false;
  };
  llvm::Error parse(llvm::MutableArrayRef<Task> Tasks,
                    const Cache &Store) const;

private:
  Interpreter(std::string Path, unsigned Jobs)
      : Path(std::move(Path)), Jobs(Jobs) {}

  std::string Path;
  unsigned Jobs;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PYTHON_INTERPRETER_H

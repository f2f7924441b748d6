// Finds the file that an import names, without running anything.

#ifndef CUDACTX_PYTHON_IMPORTER_H
#define CUDACTX_PYTHON_IMPORTER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include <string>

namespace cudactx::python {

/// A module is known by the path of its file: for a package `__init__.py`, and
/// for a namespace package the folder. An empty path means that there is none.
class Importer {
public:
  /// \p Files are those of the project. A script may have put the folder of any
  /// of them on `sys.path`.
  explicit Importer(llvm::ArrayRef<std::string> Files);

  /// The top-level module \p Name, as the file \p From would find it.
  std::string findTopLevel(llvm::StringRef From, llvm::StringRef Name);
  /// The package that \p Level dots stand for.
  std::string findRelative(llvm::StringRef From, unsigned Level);
  std::string findSubmodule(llvm::StringRef Package, llvm::StringRef Name);

  /// The `__init__.py` of the package that the module is in.
  std::string parentOf(llvm::StringRef Module);
  /// "tomo.learn.denoise".
  std::string nameOf(llvm::StringRef Module);

private:
  bool exists(const llvm::Twine &Path);
  std::string findIn(llvm::StringRef Folder, llvm::StringRef Name);

  llvm::StringMap<bool> Existing;
  /// The top-level modules of the project, by name.
  llvm::StringMap<llvm::SmallVector<std::string, 1>> TopLevel;
};

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_IMPORTER_H

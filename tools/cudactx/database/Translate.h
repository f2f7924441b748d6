// Turns any build's compile command into one with which Clang parses the host
// side of the same code.

#ifndef CUDACTX_DATABASE_TRANSLATE_H
#define CUDACTX_DATABASE_TRANSLATE_H

#include "database/Gcc.h"
#include "database/HostFlags.h"
#include "database/Toolkit.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace cudactx::database {

using Command = clang::tooling::CompileCommand;

/// A translated command defines this as the major version of its GCC. The
/// system's headers must not see that as __GNUC__, or they use GCC's builtins.
constexpr llvm::StringLiteral GccVersionMacro = "__CUDACTX_GNUC__";

/// A translated command for Windows defines this as its _MSC_VER. The system's
/// headers are Linux's, so they must not see that either.
constexpr llvm::StringLiteral MsvcVersionMacro = "__CUDACTX_MSC_VER__";

/// Whether the command compiles a C, C++ or CUDA file of the project's: not
/// assembly or Fortran, and not one of the steps that nvcc runs.
bool isSourceCommand(const Command &C);
/// False only if the command is known to be of those other kinds.
bool mayBeSourceCommand(const Command &C);

bool isNvccCommand(const Command &C);

/// For these four, \p C is a translated command.
bool isCudaLanguage(const Command &C);
bool isFromNvcc(const Command &C);
bool isFromGcc(const Command &C);
bool isForWindows(const Command &C);

bool isHeader(llvm::StringRef Path);

/// Not thread-safe.
class Translator {
public:
  explicit Translator(llvm::vfs::FileSystem &Files)
      : Files(Files), Toolkits(Files), Gccs(Files) {}

  /// The result's last argument is its absolute Filename, and translating it
  /// again does not change its meaning. \p Before and \p After are extra Clang
  /// flags, and \p Removed are left out. Fails if an options file cannot be
  /// read.
  llvm::Expected<Command> translate(const Command &Original,
                                    const Arguments &Before = {},
                                    const Arguments &After = {},
                                    const Arguments &Removed = {});

  /// The command for a file that is in no database. The installed toolkit's
  /// headers are searched last.
  Command commandFor(llvm::StringRef File, llvm::StringRef Directory,
                     llvm::ArrayRef<std::string> Flags);

private:
  std::optional<Toolkit> findToolkit(const HostFlags &Flags,
                                     llvm::StringRef Nvcc,
                                     llvm::StringRef Directory);
  void addToolkitHeaders(const Toolkit &Cuda, Arguments &Args);
  void addCudaLanguage(const std::optional<Toolkit> &Cuda, Arguments &Args);
  void addGccVersion(llvm::StringRef Compiler, Arguments &Args);
  void addGccFolder(llvm::StringRef Compiler, Arguments &Args);
  void addOpenMpHeaders(llvm::StringRef File, bool IsC, Arguments &Args);

  llvm::vfs::FileSystem &Files;
  ToolkitFinder Toolkits;
  GccFinder Gccs;
};

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_TRANSLATE_H

// Adjusts clangd's compile commands so that it can parse CUDA host code.

#include "Wrap.h"
#include "base/Installation.h"
#include "database/Translate.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompilationDatabase;
using clang::tooling::CompileCommand;

namespace clang::clangd {
struct CommandMangler;
} // namespace clang::clangd

namespace cudactx {
namespace {

/// Translates nvcc commands, and passes all others through.
class NvccDatabase : public CompilationDatabase {
public:
  explicit NvccDatabase(std::unique_ptr<CompilationDatabase> Written)
      : Written(std::move(Written)) {}

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    return translate(Written->getCompileCommands(File));
  }
  std::vector<CompileCommand> getAllCompileCommands() const override {
    return translate(Written->getAllCompileCommands());
  }
  std::vector<std::string> getAllFiles() const override {
    return Written->getAllFiles();
  }

private:
  static std::vector<CompileCommand>
  translate(std::vector<CompileCommand> Commands) {
    std::unique_ptr<vfs::FileSystem> Files = vfs::createPhysicalFileSystem();
    database::Translator Translator(*Files);
    for (CompileCommand &Command : Commands)
      if (database::isNvccCommand(Command))
        if (Error E = Translator.translate(Command).moveInto(Command))
          errs() << "cudactx-clangd: " << Command.Filename << ": "
                 << toString(std::move(E)) << '\n';
    return Commands;
  }

  std::unique_ptr<CompilationDatabase> Written;
};

/// With no database, a file gets the toolkit that the runner would give it.
void addInstalledToolkit(CompileCommand &Command) {
  std::unique_ptr<vfs::FileSystem> Files = vfs::createPhysicalFileSystem();
  std::optional<database::Toolkit> Cuda =
      database::ToolkitFinder(*Files).installed();
  if (Cuda)
    Command.CommandLine.insert(
        std::next(Command.CommandLine.begin()),
        {"--cuda-path=" + Cuda->Root, "-idirafter", Cuda->Root + "/include"});
}

} // namespace

CUDACTX_WRAP(CLANG_INFER_COMMANDS, std::unique_ptr<CompilationDatabase>,
             inferCommands, (std::unique_ptr<CompilationDatabase> Written))

/// A header borrows the command of a source file, so translate before that.
std::unique_ptr<CompilationDatabase>
wrapped::inferCommands(std::unique_ptr<CompilationDatabase> Written) {
  return real::inferCommands(
      std::make_unique<NvccDatabase>(std::move(Written)));
}

CUDACTX_WRAP(CLANGD_ADJUST_COMMAND, void, adjustCommand,
             (const clang::clangd::CommandMangler *This,
              CompileCommand &Command, StringRef File))

/// Every command passes through here, before the settings in .clangd are
/// applied.
void wrapped::adjustCommand(const clang::clangd::CommandMangler *This,
                            CompileCommand &Command, StringRef File) {
  if (Command.Heuristic == "clangd fallback")
    addInstalledToolkit(Command);
  database::Arguments &Args = Command.CommandLine;
  if (!Args.empty()) {
    // Other languages ignore the first flag.
    Args.insert(std::next(Args.begin()), "--cuda-host-only");
    if (is_contained({".cu", ".cuh"}, sys::path::extension(File)))
      Args.insert(find(Args, "--"),
                  {"-xcuda", "-nocudalib", "-Wno-unknown-cuda-version"});
  }
  real::adjustCommand(This, Command, File);
}

CUDACTX_WRAP(CLANG_RESOURCES_PATH, std::string, resourcesPath,
             (const char *Program, void *Address))

/// clangd would look for Clang's own headers beside this program.
std::string wrapped::resourcesPath(const char *Program, void *Address) {
  Expected<std::string> Folder = runner::findResourceFolder();
  if (Folder)
    return *Folder;
  errs() << "cudactx-clangd: " << toString(Folder.takeError()) << '\n';
  return real::resourcesPath(Program, Address);
}

} // namespace cudactx

// Lists the Python files of a folder.

#include "base/Paths.h"
#include "python/Discovery.h"
#include "python/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudactx::runner {

bool isPythonFile(StringRef Path) {
  return Path.ends_with(".py") || Path.ends_with(".ipynb");
}

bool isPythonScript(StringRef Path) {
  if (sys::path::has_extension(Path))
    return isPythonFile(Path);
  auto Contents = MemoryBuffer::getFile(Path);
  StringRef First = Contents ? (*Contents)->getBuffer().split('\n').first : "";
  return First.starts_with("#!") && First.contains("python");
}

static StringSet<> findIgnored(StringRef Folder) {
  StringRef Root = Folder;
  while (!Root.empty() && !sys::fs::exists(Root + "/.git"))
    Root = sys::path::parent_path(Root);
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (Root.empty() || !Git)
    return {};
  // The repository's own configuration could name a program to run.
  std::optional<std::string> Listed = expectedToOptional(
      Process({*Git, "-c", "core.fsmonitor=false", "-C", Folder, "ls-files",
               "-z", "--others", "--ignored", "--exclude-standard",
               "--directory"})
          .wait());
  StringSet<> Ignored;
  if (Listed)
    for (StringRef Name : split(*Listed, '\0'))
      Ignored.insert((Folder + "/" + Name.rtrim('/')).str());
  return Ignored;
}

static bool isEnvironment(StringRef Folder) {
  return is_contained({"site-packages", "node_modules", "__pycache__"},
                      sys::path::filename(Folder)) ||
         sys::fs::exists(Folder + "/pyvenv.cfg") ||
         sys::fs::exists(Folder + "/conda-meta");
}

std::vector<std::string> findPythonFiles(StringRef Folder) {
  StringSet<> Ignored = findIgnored(Folder);
  std::vector<std::string> Files;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator It(Folder, Failure, false), End;
       It != End; It.increment(Failure)) {
    const std::string &Path = It->path();
    bool IsFolder = It->type() == sys::fs::file_type::directory_file;
    if (sys::path::filename(Path).starts_with(".") || Ignored.contains(Path) ||
        (IsFolder && isEnvironment(Path)))
      It.no_push();
    else if (isPythonFile(Path) && sys::fs::is_regular_file(Path))
      Files.push_back(It->type() == sys::fs::file_type::symlink_file
                          ? realPath(Path)
                          : Path);
  }
  sort(Files);
  return Files;
}

} // namespace cudactx::runner

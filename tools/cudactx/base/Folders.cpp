// Lists a project's own files.

#include "base/Folders.h"
#include "base/Paths.h"
#include "base/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::runner {

static StringSet<> findIgnored(StringRef Folder) {
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (findGitRoot(Folder).empty() || !Git)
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

static bool isNotOwnCode(StringRef Folder) {
  return is_contained(
             {"site-packages", "node_modules", "__pycache__", "CMakeFiles"},
             sys::path::filename(Folder)) ||
         sys::fs::exists(Folder + "/pyvenv.cfg") ||
         sys::fs::exists(Folder + "/conda-meta");
}

std::vector<std::string> findFiles(StringRef Folder,
                                   function_ref<bool(StringRef)> IsWanted) {
  StringSet<> Ignored = findIgnored(Folder);
  std::vector<std::string> Files;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator It(Folder, Failure, false), End;
       It != End; It.increment(Failure)) {
    const std::string &Path = It->path();
    bool IsFolder = It->type() == sys::fs::file_type::directory_file;
    if (sys::path::filename(Path).starts_with(".") || Ignored.contains(Path) ||
        (IsFolder && isNotOwnCode(Path)))
      It.no_push();
    else if (IsWanted(Path) && sys::fs::is_regular_file(Path))
      Files.push_back(It->type() == sys::fs::file_type::symlink_file
                          ? realPath(Path)
                          : Path);
  }
  sort(Files);
  return Files;
}

} // namespace cudactx::runner

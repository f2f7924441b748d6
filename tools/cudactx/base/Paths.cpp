// Absolute and relative paths.

#include "base/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cassert>

using namespace llvm;

namespace cudactx::runner {

std::string workingDirectory() { return realPath("."); }

std::string realPath(StringRef Path) {
  SmallString<256> Result;
  if (sys::fs::real_path(Path, Result)) {
    Result = Path;
    std::ignore = sys::fs::make_absolute(Result);
    sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  }
  return Result.str().str();
}

bool isInside(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && Path.starts_with("/");
}

std::string relativePath(StringRef Path, StringRef Folder) {
  std::string Up;
  for (; !Folder.empty() && !isInside(Path, Folder);
       Folder = sys::path::parent_path(Folder))
    Up += "../";
  return Up + Path.drop_front(Folder.size()).ltrim('/').str();
}

std::string shownPath(StringRef Path, StringRef Folder) {
  std::string Real = realPath(Path);
  return isInside(Real, Folder) ? relativePath(Real, Folder) : Path.str();
}

StringRef findGitRoot(StringRef Folder) {
  while (!Folder.empty() && !sys::fs::exists(Folder + "/.git"))
    Folder = sys::path::parent_path(Folder);
  return Folder;
}

std::optional<std::string> repositoryOf(StringRef File) {
  std::string Here = workingDirectory();
  StringRef Root = findGitRoot(Here);
  if (Root.empty())
    Root = Here;
  return isInside(File, Root) ? std::optional(Root.str()) : std::nullopt;
}

std::string commonFolder(ArrayRef<std::string> Files) {
  assert(!Files.empty() && "expected at least one file");
  StringRef Folder = sys::path::parent_path(Files.front());
  for (const std::string &File : Files)
    while (!Folder.empty() && !isInside(File, Folder))
      Folder = sys::path::parent_path(Folder);
  return Folder.str();
}

} // namespace cudactx::runner

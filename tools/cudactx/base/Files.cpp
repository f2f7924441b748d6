// Paths, and writing files so that no reader ever sees half of one.

#include "base/Files.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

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

std::string commonFolder(ArrayRef<std::string> Files) {
  StringRef Folder = sys::path::parent_path(Files.front());
  for (const std::string &File : Files)
    while (!Folder.empty() && !isInside(File, Folder))
      Folder = sys::path::parent_path(Folder);
  return Folder.str();
}

static Error cannotWrite(StringRef Path, std::error_code Why) {
  return createStringError("cannot write '" + Path + "': " + Why.message());
}

/// Writes the contents, and closes the descriptor.
static std::error_code fill(int Descriptor, StringRef Contents, bool Sync) {
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  Out << Contents;
  Out.flush();
  std::error_code Why =
      Sync && ::fsync(Descriptor) ? errnoAsErrorCode() : std::error_code();
  Out.close();
  if (Out.has_error())
    Why = Out.error();
  Out.clear_error();
  return Why;
}

Expected<StagedFile> StagedFile::create(StringRef Path, StringRef Contents,
                                        bool Sync) {
  StagedFile Staged;
  Staged.Target = realPath(Path);

  // The folder's name stays out of LLVM's pattern, which would replace a '%'.
  SmallString<32> Name;
  sys::fs::createUniquePath("/.cudactx-%%%%%%%%%%%%", Name,
                            /*MakeAbsolute=*/false);
  std::string Temporary = (sys::path::parent_path(Staged.Target) + Name).str();
  int Descriptor = -1;
  if (std::error_code Why = sys::fs::openFileForWrite(Temporary, Descriptor,
                                                      sys::fs::CD_CreateNew))
    return cannotWrite(Path, Why);
  Staged.Temporary = Temporary;
  sys::RemoveFileOnSignal(Temporary);

  sys::fs::file_status Old;
  if (!sys::fs::status(Staged.Target, Old)) {
    // Only root may give a file away, so this one is allowed to fail.
    std::ignore =
        sys::fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
    std::ignore = sys::fs::setPermissions(Descriptor, Old.permissions());
  }
  if (std::error_code Why = fill(Descriptor, Contents, Sync))
    return cannotWrite(Path, Why);
  return Staged;
}

StagedFile::~StagedFile() {
  if (Temporary.empty())
    return;
  std::ignore = sys::fs::remove(Temporary);
  sys::DontRemoveFileOnSignal(Temporary);
}

Error StagedFile::commit() {
  if (std::error_code Why = sys::fs::rename(Temporary, Target))
    return cannotWrite(Target, Why);
  sys::DontRemoveFileOnSignal(std::exchange(Temporary, {}));
  return Error::success();
}

Error writeFile(StringRef Path, StringRef Contents) {
  // A device or a pipe, such as /dev/stdout, must not be replaced.
  if (bool IsOther = false; !sys::fs::is_other(Path, IsOther) && IsOther) {
    int Descriptor = -1;
    std::error_code Why =
        sys::fs::openFileForWrite(Path, Descriptor, sys::fs::CD_OpenExisting);
    if (!Why)
      Why = fill(Descriptor, Contents, /*Sync=*/false);
    return Why ? cannotWrite(Path, Why) : Error::success();
  }
  if (std::error_code Why =
          sys::fs::create_directories(sys::path::parent_path(realPath(Path))))
    return cannotWrite(Path, Why);
  Expected<StagedFile> Staged =
      StagedFile::create(Path, Contents, /*Sync=*/false);
  return Staged ? Staged->commit() : Staged.takeError();
}

} // namespace cudactx::runner

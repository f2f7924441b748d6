// New contents are written beside the file, and then renamed over it.

#include "base/Files.h"
#include "base/Paths.h"
#include "base/Workers.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <cassert>
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace cudactx::runner {
namespace {

/// A temporary file with the new contents. It is removed unless committed, even
/// on a signal.
class StagedFile {
public:
  /// The contents are on the disk on return if \p Sync is set.
  static Expected<StagedFile> create(StringRef Path, StringRef Contents,
                                     bool Sync);
  StagedFile(StagedFile &&Other) noexcept
      : Target(std::move(Other.Target)),
        Temporary(std::exchange(Other.Temporary, {})) {}
  ~StagedFile();

  Error commit();

private:
  StagedFile() = default;

  std::string Target;
  std::string Temporary;
};

} // namespace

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

  // Keep the folder out of the pattern, since LLVM would replace any '%' in it.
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
    // Only root may change a file's owner, so ignore failure.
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
  assert(!Temporary.empty() && "already committed or moved from");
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

static Error unchanged(const Twine &Why) {
  return createStringError(Why + "; no file was changed");
}

static Error commitOrUndo(MutableArrayRef<StagedFile> Staged,
                          ArrayRef<Replacement> Files) {
  for (auto [Done, File] : enumerate(Staged)) {
    Error Failure = File.commit();
    if (!Failure)
      continue;
    std::string Why = toString(std::move(Failure));
    std::string Stuck;
    for (const Replacement &Undo : Files.take_front(Done))
      if (errorToBool(writeFile(Undo.Path, Undo.Old)))
        Stuck += "; '" + Undo.Path + "' was changed and cannot be put back";
    return Stuck.empty() ? unchanged(Why) : createStringError(Why + Stuck);
  }
  return Error::success();
}

/// Runs \p Task with signals blocked. SIGKILL cannot be blocked, so the task
/// runs in a child process with its own session, which survives if the runner
/// is killed.
static Error runUninterrupted(function_ref<Error()> Task) {
  sigset_t Every;
  sigset_t Before;
  ::sigfillset(&Every);
  ::sigprocmask(SIG_BLOCK, &Every, &Before);
  std::string Failure;
  runInWorkers(
      /*Count=*/1, /*Jobs=*/1,
      [&](size_t) {
        outliveRunner();
        return toString(Task());
      },
      [&](size_t, Expected<std::string> Reply) {
        Failure = Reply ? *Reply : toString(Reply.takeError());
      });
  ::sigprocmask(SIG_SETMASK, &Before, nullptr);
  return Failure.empty() ? Error::success() : createStringError(Failure);
}

Error replaceTogether(ArrayRef<Replacement> Files) {
  std::vector<StagedFile> Staged;
  for (const Replacement &File : Files) {
    auto New = StagedFile::create(File.Path, File.New, /*Sync=*/true);
    if (!New)
      return unchanged(toString(New.takeError()));
    Staged.push_back(std::move(*New));
  }
  return runUninterrupted([&]() -> Error {
    for (const Replacement &File : Files)
      if (auto Now = MemoryBuffer::getFile(File.Path);
          !Now || (*Now)->getBuffer() != File.Old)
        return unchanged("'" + File.Path + "' changed since it was read");
    return commitOrUndo(Staged, Files);
  });
}

} // namespace cudactx::runner

// Records the files that a parse reads or misses, and checks them again later.

#include "parse/Inputs.h"
#include "ir/Summaries.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace cudactx::runner {

/// Uses stat() because LLVM's status lacks ctime, the only timestamp that `cp
/// -p` and `touch` cannot set back.
static std::optional<uint64_t> stampOf(const std::string &Path) {
  struct stat Status = {};
  if (::stat(Path.c_str(), &Status))
    return std::nullopt;
  // A write within the same tick of the file system's clock would be missed.
  constexpr time_t CoarsestTick = 2;
  if (std::time(nullptr) - Status.st_ctim.tv_sec <= CoarsestTick)
    return 0;
  const int64_t Facts[] = {
      Status.st_size,        static_cast<int64_t>(Status.st_ino),
      Status.st_mtim.tv_sec, Status.st_mtim.tv_nsec,
      Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec};
  return xxh3_64bits(
      ArrayRef(reinterpret_cast<const uint8_t *>(Facts), sizeof Facts));
}

/// Sums the hashes, so that the order of the entries does not matter.
static uint64_t hashListing(StringRef Folder) {
  uint64_t Hash = 0;
  std::error_code Error;
  for (sys::fs::directory_iterator Entry(Folder, Error), End;
       !Error && Entry != End; Entry.increment(Error))
    Hash += xxh3_64bits(sys::path::filename(Entry->path()));
  return Hash;
}

static uint64_t hashFile(StringRef Path) {
  auto Contents = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
  return Contents ? ir::hashContents((*Contents)->getBuffer()) : 0;
}

namespace {

/// Hashes exactly the bytes that the parser reads.
class RecordingFile : public vfs::File {
public:
  RecordingFile(std::unique_ptr<vfs::File> Real, Input &Record)
      : Real(std::move(Real)), Record(Record),
        Stamp(stampOf(Record.Path).value_or(0)) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   int64_t Size, bool NeedsNull,
                                                   bool IsVolatile) override {
    auto Contents = Real->getBuffer(Name, Size, NeedsNull, IsVolatile);
    if (Contents) {
      Record.Was = Input::Read;
      Record.Hash = ir::hashContents((*Contents)->getBuffer());
      Record.Stamp = Stamp;
    }
    return Contents;
  }

private:
  std::unique_ptr<vfs::File> Real;
  Input &Record;
  uint64_t Stamp;
};

} // namespace

RecordingFileSystem::RecordingFileSystem()
    : ProxyFileSystem(vfs::createPhysicalFileSystem()) {}

Input &RecordingFileSystem::record(const Twine &Path, Input::Kind Was) {
  SmallString<256> Absolute;
  Path.toVector(Absolute);
  std::ignore = makeAbsolute(Absolute);
  Input &Record = Seen[Absolute];
  Record.Path = Absolute.str();
  Record.Was = std::max(Record.Was, Was);
  return Record;
}

ErrorOr<vfs::Status> RecordingFileSystem::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  record(Path, Status ? Input::Present : Input::Absent);
  return Status;
}

bool RecordingFileSystem::exists(const Twine &Path) {
  return static_cast<bool>(status(Path));
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFileSystem::openFileForRead(const Twine &Path) {
  auto File = ProxyFileSystem::openFileForRead(Path);
  Input &Record = record(Path, File ? Input::Present : Input::Absent);
  if (!File)
    return File;
  return std::make_unique<RecordingFile>(std::move(*File), Record);
}

vfs::directory_iterator RecordingFileSystem::dir_begin(const Twine &Folder,
                                                       std::error_code &Error) {
  vfs::directory_iterator First = ProxyFileSystem::dir_begin(Folder, Error);
  Input &Record = record(Folder, Error ? Input::Absent : Input::Listed);
  if (!Error)
    Record.Hash = hashListing(Record.Path);
  return First;
}

std::vector<Input> RecordingFileSystem::inputs() const {
  std::vector<Input> Inputs;
  for (const auto &Entry : Seen)
    Inputs.push_back(Entry.second);
  sort(Inputs, [](const Input &A, const Input &B) { return A.Path < B.Path; });
  return Inputs;
}

bool InputChecker::isUnchanged(const Input &In) {
  auto [Entry, IsNew] = Paths.try_emplace(In.Path);
  Known &Now = Entry->second;
  if (IsNew)
    Now.Stamp = stampOf(In.Path);
  if (!Now.Stamp || In.Was == Input::Absent)
    return !Now.Stamp && In.Was == Input::Absent;
  if (In.Was == Input::Present || (In.Stamp && In.Stamp == Now.Stamp))
    return true;
  if (!Now.Hash)
    Now.Hash =
        In.Was == Input::Listed ? hashListing(In.Path) : hashFile(In.Path);
  return Now.Hash == In.Hash;
}

} // namespace cudactx::runner

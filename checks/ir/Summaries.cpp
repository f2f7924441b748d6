// Reads and writes the summaries file, and filters out stale units.

#include "ir/Summaries.h"
#include "ir/Archive.h"
#include "ir/Serialize.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudactx::ir {
namespace {

constexpr FileFormat Format{"summaries", 1};

struct StoredEntry {
  std::string Lowered;
  std::vector<SourceStamp> Sources;
};

struct StoredSummaries {
  std::vector<StoredEntry> Entries;
  std::vector<Symbol> ReachCuda;
};

} // namespace

static constexpr auto fieldsOf(Of<StoredEntry>) {
  return std::tuple(&StoredEntry::Lowered, &StoredEntry::Sources);
}
static constexpr auto fieldsOf(Of<StoredSummaries>) {
  return std::tuple(&StoredSummaries::Entries, &StoredSummaries::ReachCuda);
}

uint64_t hashContents(StringRef Contents) { return xxh3_64bits(Contents); }

std::vector<const Unit *> Summaries::otherUnits(StringRef MainFile,
                                                vfs::FileSystem &Files) const {
  ErrorOr<vfs::Status> Main = Files.status(MainFile);
  auto IsMain = [&](StringRef Path) {
    ErrorOr<vfs::Status> Other = Files.status(Path);
    return Path == MainFile || (Main && Other && Main->equivalent(*Other));
  };

  StringMap<std::optional<uint64_t>> Hashes;
  auto IsUnchanged = [&](const SourceStamp &Source) {
    auto [Known, IsNew] = Hashes.try_emplace(Source.Path);
    if (IsNew)
      if (auto Buffer = Files.getBufferForFile(Source.Path))
        Known->second = hashContents((*Buffer)->getBuffer());
    return Known->second == Source.Hash;
  };

  std::vector<const Unit *> Units;
  for (const Entry &E : Entries)
    if (!IsMain(E.Lowered.Files.front().Path) && all_of(E.Sources, IsUnchanged))
      Units.push_back(&E.Lowered);
  return Units;
}

std::string encodeSummaries(const Summaries &S) {
  StoredSummaries Stored;
  for (const Summaries::Entry &E : S.Entries)
    Stored.Entries.push_back({serialize(E.Lowered), E.Sources});
  Stored.ReachCuda.assign(S.ReachCuda.begin(), S.ReachCuda.end());
  sort(Stored.ReachCuda);
  return Format.seal(pack(Stored));
}

Expected<Summaries> decodeSummaries(StringRef Bytes) {
  Expected<StringRef> Payload = Format.unseal(Bytes);
  if (!Payload)
    return Payload.takeError();
  Expected<StoredSummaries> Stored = unpack<StoredSummaries>(*Payload);
  if (!Stored)
    return Stored.takeError();

  Summaries S;
  for (StoredEntry &E : Stored->Entries) {
    Expected<Unit> Lowered = deserialize(E.Lowered);
    if (!Lowered)
      return Lowered.takeError();
    S.Entries.push_back({std::move(*Lowered), std::move(E.Sources)});
  }
  for (Symbol Reaches : Stored->ReachCuda) {
    if (!isSymbol(Reaches))
      return createStringError("a symbol is out of range");
    S.ReachCuda.insert(Reaches);
  }
  return S;
}

Expected<Summaries> readSummaries(StringRef Path) {
  constexpr uint64_t MostMegabytes = 1024;
  if (sys::fs::file_status File;
      !sys::fs::status(Path, File) &&
      (sys::fs::is_other(File) || File.getSize() > MostMegabytes << 20))
    return createStringError("cannot read the summaries file '" + Path +
                             "': it is no plain file of at most " +
                             Twine(MostMegabytes) + " MB");
  auto Buffer = MemoryBuffer::getFile(Path);
  if (Buffer.getError() == std::errc::no_such_file_or_directory)
    return Summaries();
  Expected<Summaries> S = Buffer ? decodeSummaries((*Buffer)->getBuffer())
                                 : errorCodeToError(Buffer.getError());
  if (S)
    return S;
  return createStringError("cannot read the summaries file '" + Path +
                           "': " + toString(S.takeError()) +
                           "; write it again with 'cudactx --write-summaries'");
}

} // namespace cudactx::ir

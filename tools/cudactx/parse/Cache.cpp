// Each entry is one file, named by the hash of its key and replaced atomically.

#include "parse/Cache.h"
#include "base/Files.h"
#include "base/Installation.h"
#include "base/Paths.h"
#include "ir/Archive.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::runner {

constexpr ir::FileFormat Format{"cache", 1};

static std::error_code makeWritable(StringRef Folder) {
  if (std::error_code Why = sys::fs::create_directories(Folder))
    return Why;
  return sys::fs::access(Folder + "/.", sys::fs::AccessMode::Write);
}

/// Empty if there is no writable cache folder.
static std::string openUserFolder() {
  SmallString<128> Folder;
  if (!sys::path::cache_directory(Folder) || sys::path::is_relative(Folder))
    return "";
  sys::path::append(Folder, "cudactx");
  if (makeWritable(Folder))
    return "";
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::hours(24);
  Policy.Expiration = std::chrono::hours(24 * 30);
  Policy.MaxSizeBytes = uint64_t{5} << 30;
  pruneCache(Folder, Policy);
  return Folder.str().str();
}

Expected<Cache> Cache::open(StringRef Folder) {
  Expected<uint64_t> Build = buildIdentity();
  if (!Build)
    return Build.takeError();
  // An existing folder may be read-only, such as a mounted one.
  if (!Folder.empty() && !sys::fs::is_directory(Folder))
    if (std::error_code Why = makeWritable(Folder))
      return createStringError(
          "cannot make the cache folder '" + Folder + "': " + Why.message() +
          "; name another with --cache-dir, or use --no-cache");
  Cache Result;
  Result.Folder = Folder.empty() ? openUserFolder() : realPath(Folder);
  Result.Build = utohexstr(*Build) + "\n";
  return Result;
}

// LLVM's pruning only touches files with this prefix. The build is not in the
// name, so that a new one replaces the old one's entries.
std::string Cache::pathOf(StringRef Key) const {
  return Folder + "/llvmcache-" +
         toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Key)),
               /*LowerCase=*/true);
}

std::optional<std::string> Cache::load(StringRef Key) const {
  if (!isEnabled())
    return std::nullopt;
  auto File = MemoryBuffer::getFile(pathOf(Key), /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return std::nullopt;
  std::optional<StringRef> Value =
      expectedToOptional(Format.unseal((*File)->getBuffer()));
  if (!Value || !Value->consume_front(Build))
    return std::nullopt;
  return Value->str();
}

Error Cache::store(StringRef Key, StringRef Value) const {
  if (!isEnabled())
    return Error::success();
  return writeFile(pathOf(Key), Format.seal(Build + Value.str()));
}

} // namespace cudactx::runner

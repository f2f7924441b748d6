// Records a parse's file system accesses, to tell whether a cached result is
// still valid.

#ifndef CUDACTX_RUNNER_PARSE_INPUTS_H
#define CUDACTX_RUNNER_PARSE_INPUTS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <optional>
#include <vector>

namespace cudactx::runner {

struct Input {
  enum Kind : uint8_t {
    /// Looked up but not found. Creating it could change how an include
    /// resolves.
    Absent,
    Present,
    Listed, ///< A folder, with Hash over the names in it.
    Read,   ///< A file, with Hash over its contents.
  };
  std::string Path;
  Kind Was = Absent;
  uint64_t Hash = 0;
  /// A hash of the file's size, timestamps and inode. While it is unchanged,
  /// the file need not be reread. 0 if the file is too recent to trust its
  /// timestamps.
  uint64_t Stamp = 0;
};

/// The real file system, with a record of every access.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  RecordingFileSystem();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Error) override;

  /// In the order of their paths.
  std::vector<Input> inputs() const;

private:
  Input &record(const llvm::Twine &Path, Input::Kind Was);

  llvm::StringMap<Input> Seen;
};

/// Checks each path once, however many units use it.
class InputChecker {
public:
  bool isUnchanged(const Input &In);

private:
  struct Known {
    /// Empty if there is nothing at the path.
    std::optional<uint64_t> Stamp;
    std::optional<uint64_t> Hash;
  };
  llvm::StringMap<Known> Paths;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_INPUTS_H

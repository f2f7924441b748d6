// A file system that overlays edited contents on some files.

#ifndef CUDACTX_RUNNER_PARSE_EDITEDFILESYSTEM_H
#define CUDACTX_RUNNER_PARSE_EDITEDFILESYSTEM_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace cudactx::runner {

/// The edited contents, keyed by real path.
using EditedFiles = std::map<std::string, std::string>;

/// Clang's own remapping would rename a file that is reached through a link,
/// and so change what its includes mean.
class EditedFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  /// \p Edited must outlive this.
  explicit EditedFileSystem(const EditedFiles &Edited);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

private:
  /// The real path of the file, if it is an edited one.
  std::optional<std::string> findEdited(const llvm::Twine &Path);

  const EditedFiles &Edited;
  llvm::vfs::InMemoryFileSystem Memory;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_EDITEDFILESYSTEM_H

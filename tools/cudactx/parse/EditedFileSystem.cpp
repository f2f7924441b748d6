// A file system that overlays edited contents on some files.

#include "parse/EditedFileSystem.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cudactx::runner {

EditedFileSystem::EditedFileSystem(const EditedFiles &Edited)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), Edited(Edited) {
  for (const auto &[Path, Text] : Edited)
    Memory.addFile(Path, 0, MemoryBuffer::getMemBuffer(Text, Path));
}

std::optional<std::string> EditedFileSystem::findEdited(const Twine &Path) {
  SmallString<256> Real;
  if (getRealPath(Path, Real) || !Edited.count(std::string(Real)))
    return std::nullopt;
  return std::string(Real);
}

ErrorOr<vfs::Status> EditedFileSystem::status(const Twine &Path) {
  if (std::optional<std::string> Real = findEdited(Path))
    return vfs::Status::copyWithNewName(*Memory.status(*Real), Path);
  return ProxyFileSystem::status(Path);
}

ErrorOr<std::unique_ptr<vfs::File>>
EditedFileSystem::openFileForRead(const Twine &Path) {
  if (std::optional<std::string> Real = findEdited(Path))
    return vfs::File::getWithPath(Memory.openFileForRead(*Real), Path);
  return ProxyFileSystem::openFileForRead(Path);
}

} // namespace cudactx::runner

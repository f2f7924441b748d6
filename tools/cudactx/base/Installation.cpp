// Locates the files installed with this program, relative to the executable.

#include "base/Installation.h"
#include "base/Paths.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <dlfcn.h>

using namespace llvm;

namespace cudactx::runner {

StringRef version() { return CUDACTX_VERSION; }

static std::string executable() {
  return sys::fs::getMainExecutable("cudactx",
                                    reinterpret_cast<void *>(&version));
}

static std::string libraryFolder() {
  return realPath(sys::path::parent_path(executable()).str() + "/../lib");
}

Expected<std::string> findPlugin() {
  if (CUDACTX_STANDALONE)
    return createStringError(
        "this standalone cudactx has no plugin, since a plugin must be built "
        "for its clang-tidy; install the conda package or the .deb, or build "
        "from source");
  std::string Path = libraryFolder() + "/libcudactx.so";
  if (!sys::fs::exists(Path))
    return createStringError("the plugin is not at '" + Path +
                             "'; build or install cudactx again");
  return Path;
}

static std::string clangLibraryFolder() {
  Dl_info Loaded{};
  if (!::dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Loaded))
    return "";
  return sys::path::parent_path(realPath(Loaded.dli_fname)).str();
}

Expected<std::string> findResourceFolder() {
  if (CUDACTX_STANDALONE) {
    std::string Path = libraryFolder() + "/clang/" CLANG_VERSION_MAJOR_STRING;
    if (!sys::fs::exists(Path + "/include/stddef.h"))
      return createStringError("Clang's own headers are not in '" + Path +
                               "'; keep the folders bin and lib together, and "
                               "link to the program instead of copying it");
    return Path;
  }
  for (const std::string &Folder :
       {clangLibraryFolder(), libraryFolder(),
        std::string(CUDACTX_LLVM_LIBRARY_DIR),
        std::string("/usr/lib/llvm-" CLANG_VERSION_MAJOR_STRING "/lib")}) {
    std::string Path = Folder + "/clang/" CLANG_VERSION_MAJOR_STRING;
    if (sys::fs::exists(Path + "/include/stddef.h"))
      return Path;
  }
  return createStringError(
      "cannot find Clang's own headers; install "
      "libclang-common-" CLANG_VERSION_MAJOR_STRING
      "-dev from Debian, or clang-" CLANG_VERSION_MAJOR_STRING
      " from conda-forge");
}

Expected<uint64_t> buildIdentity() {
  auto Self = MemoryBuffer::getFile(executable(), /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!Self)
    return createFileError(executable(), Self.getError());
  return xxh3_64bits((*Self)->getBuffer()) ^
         xxh3_64bits(clang::getClangFullVersion());
}

} // namespace cudactx::runner

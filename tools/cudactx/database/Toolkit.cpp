// Finds CUDA Toolkits and reads their versions.

#include "database/Toolkit.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudactx::database {

unsigned cudaVersionOf(StringRef Header) {
  unsigned Version = 0;
  Header.split("#define CUDA_VERSION ")
      .second.ltrim()
      .consumeInteger(10, Version);
  return Version;
}

std::optional<Toolkit> ToolkitFinder::at(StringRef Folder) {
  auto [Answer, IsNew] = Known.try_emplace(Folder);
  if (!IsNew)
    return Answer->second;
  for (StringRef Below : {"", "/targets/x86_64-linux", "/targets/sbsa-linux",
                          "/targets/aarch64-linux"}) {
    std::string Root = (Folder + Below).str();
    if (auto Header = Files.getBufferForFile(Root + "/include/cuda.h"))
      if (unsigned Version = cudaVersionOf((*Header)->getBuffer()))
        return Answer->second = Toolkit{Root, Version};
  }
  return std::nullopt;
}

std::optional<Toolkit> ToolkitFinder::ofCompiler(StringRef Nvcc) {
  ErrorOr<std::string> Path = sys::findProgramByName(Nvcc);
  if (!Path)
    return std::nullopt;
  auto AboveBin = [&](StringRef Program) {
    return at(sys::path::parent_path(sys::path::parent_path(Program)));
  };
  // A link such as /usr/bin/nvcc belongs to the toolkit that it points into.
  SmallString<128> Target;
  if (!Files.getRealPath(*Path, Target))
    if (std::optional<Toolkit> Found = AboveBin(Target))
      return Found;
  return AboveBin(*Path);
}

std::optional<Toolkit> ToolkitFinder::installed() {
  for (StringRef Variable : {"CUDA_PATH", "CUDA_HOME"})
    if (std::optional<std::string> Folder = sys::Process::GetEnv(Variable))
      if (std::optional<Toolkit> Found = at(*Folder))
        return Found;
  if (std::optional<Toolkit> Found = ofCompiler("nvcc"))
    return Found;
  for (StringRef Folder : {"/usr/local/cuda", "/opt/cuda", "/usr"})
    if (std::optional<Toolkit> Found = at(Folder))
      return Found;
  return std::nullopt;
}

} // namespace cudactx::database

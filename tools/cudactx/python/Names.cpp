// Tells which files are Python.

#include "python/Discovery.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::runner {

bool isPythonFile(StringRef Path) {
  return Path.ends_with(".py") || Path.ends_with(".ipynb");
}

bool isPythonScript(StringRef Path) {
  if (sys::path::has_extension(Path))
    return isPythonFile(Path);
  auto Contents = MemoryBuffer::getFile(Path);
  StringRef First = Contents ? (*Contents)->getBuffer().split('\n').first : "";
  return First.starts_with("#!") && First.contains("python");
}

} // namespace cudactx::runner

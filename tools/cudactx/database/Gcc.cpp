// Finds GCC installations from file names alone, without running a compiler.

#include "database/Gcc.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudactx::database {

// Where several versions can be installed side by side, `c++` is a link to a
// name such as x86_64-linux-gnu-g++-12.
const std::string &GccFinder::ofCompiler(StringRef Compiler) {
  auto [Answer, IsNew] = Known.try_emplace(Compiler);
  if (!IsNew || Compiler.empty())
    return Answer->second;
  ErrorOr<std::string> Path = sys::findProgramByName(Compiler);
  SmallString<128> Real;
  SmallVector<StringRef> Parts;
  if (Path && !Files.getRealPath(*Path, Real) &&
      Regex("^(.*)/bin/([^/]+)-g(cc|\\+\\+)-([0-9]+)$").match(Real, &Parts)) {
    std::string Folder =
        (Parts[1] + "/lib/gcc/" + Parts[2] + "/" + Parts[4]).str();
    if (Files.exists(Folder + "/crtbegin.o"))
      Answer->second = Folder;
  }
  return Answer->second;
}

std::string GccFinder::newestWithOpenMp() {
  std::error_code Error;
  std::string Newest;
  for (vfs::recursive_directory_iterator Entry(Files, "/usr/lib/gcc", Error),
       End;
       !Error && Entry != End; Entry.increment(Error)) {
    if (Entry.level() == 0)
      continue;
    Entry.no_push();
    if (Files.exists(Entry->path() + "/include/omp.h") &&
        Entry->path().compare_numeric(Newest) > 0)
      Newest = Entry->path();
  }
  return Newest;
}

} // namespace cudactx::database

// Gets each unit's IR, from the cache or from a worker that parses it.

#include "project/Loader.h"
#include "base/Workers.h"
#include "ir/Archive.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudactx::runner {

std::string Loader::keyOf(const Unit &U) const {
  const Configuration &Checks = U.Config->Checks;
  std::vector<std::string> Parts = {"unit", U.Compile.Directory,
                                    Clang.resourceFolder(), Checks.Wrappers,
                                    Checks.RuntimeLibraries};
  for (StringRef Variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Parts.push_back(sys::Process::GetEnv(Variable).value_or(""));
  append_range(Parts, U.Compile.CommandLine);
  return ir::pack(Parts);
}

/// Most runs never read it. If this fails, it stays where it is.
static void mapSpelling(Unit &U) {
  constexpr size_t Long = 1 << 16;
  SmallString<64> Path;
  if (U.Parsed->Spelling.size() < Long ||
      sys::fs::createTemporaryFile("cudactx", "", Path))
    return;
  FileRemover Remover(Path);
  if (sys::writeFileWithEncoding(Path, U.Parsed->Spelling))
    return;
  if (auto Mapped = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false)) {
    U.MappedSpelling = std::move(*Mapped);
    std::string().swap(U.Parsed->Spelling);
  }
}

bool Loader::loadFromCache(Unit &U) {
  std::optional<std::string> Entry = Store.load(keyOf(U));
  if (!Entry)
    return false;
  std::optional<ParsedUnit> Cached = expectedToOptional(decodeUnit(*Entry));
  if (!Cached || !all_of(Cached->Inputs, [&](const Input &In) {
        return Checker.isUnchanged(In);
      }))
    return false;
  Cached->Inputs = std::vector<Input>();
  U.Parsed = std::move(Cached);
  U.IsFromCache = true;
  mapSpelling(U);
  return true;
}

void Loader::accept(Unit &U, Expected<std::string> Result) {
  ParsedUnit &Parsed = U.Parsed.emplace();
  if (Error Failure =
          Result ? decodeUnit(*Result).moveInto(Parsed) : Result.takeError()) {
    Parsed.Failure = toString(std::move(Failure));
    return;
  }
  Parsed.Inputs = std::vector<Input>();
  mapSpelling(U);
  if (Error Failure = Store.store(keyOf(U), *Result))
    CacheFailure = toString(std::move(Failure));
}

void Loader::load(ArrayRef<Unit *> Units) {
  std::vector<Unit *> Missing;
  for (Unit *U : Units)
    if (!U->Parsed && !loadFromCache(*U))
      Missing.push_back(U);
  if (Missing.empty())
    return;

  size_t Done = 0;
  Log.progress(Done, Missing.size(), "parsing");
  runInWorkers(
      Missing.size(), Jobs,
      [&](size_t I) {
        return encodeUnit(
            Clang.lower(Missing[I]->Compile, Missing[I]->Config->Checks.Api));
      },
      [&](size_t I, Expected<std::string> Result) {
        accept(*Missing[I], std::move(Result));
        Log.progress(++Done, Missing.size(),
                     sys::path::filename(Missing[I]->Path));
      });
  Log.endProgress();
}

} // namespace cudactx::runner

// Says what a run has not checked.

#include "findings/Coverage.h"
#include "base/Folders.h"
#include "base/Paths.h"
#include "findings/Analysis.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudactx::runner {

constexpr size_t MostNamed = 10;

Coverage::Coverage(Project &Code, ArrayRef<Unit *> Units, Console &Log,
                   std::vector<Omission> &Omissions)
    : Code(Code), Units(Units), Log(Log), Omissions(Omissions) {
  for (const Unit *U : Units) {
    Read.insert(U->Path);
    for (const ir::SourceStamp &Source : U->Parsed->Sources)
      Read.insert(Source.Path);
  }
}

void Coverage::warn(ArrayRef<std::string> Paths, StringRef Why) {
  auto Left = to_vector(make_filter_range(Paths, [&](StringRef Path) {
    return !Read.contains(Path) && !Code.isExcluded(Path);
  }));
  for (const std::string &Path : Left)
    Omissions.push_back(
        {"warning", "this file is not checked: " + Why.str(), Path});
  for (const std::string &Path : ArrayRef(Left).take_front(MostNamed))
    Log.warning("'" + Path + "' is not checked: " + Why);
  if (Left.size() > MostNamed)
    Log.warning("the same goes for " +
                countOf(Left.size() - MostNamed, "more file"));
}

/// The macros of the unit's compiler that its parse had to do without.
static StringRef macrosLeftOut(const Unit &U) {
  if (U.Parsed->ParsedAs != Dialect::OtherMacros)
    return "";
  if (database::isForWindows(U.Compile))
    return "_WIN32 and _MSC_VER";
  if (database::isFromNvcc(U.Compile) || database::isFromGcc(U.Compile))
    return "__NVCC__ and __GNUC__";
  return "";
}

void Coverage::reportOmitted() {
  // A file may be built twice.
  StringSet<> Named;
  for (const Unit *U : Units) {
    StringRef Macros = macrosLeftOut(*U);
    if (!U->IsSelected || Macros.empty() || !Named.insert(U->Path).second)
      continue;
    std::string Why = "does not parse with its compiler's " + Macros.str() +
                      ", so code that depends on them is not checked";
    Log.warning("'" + U->Path + "' " + Why);
    Omissions.push_back({"warning", "this file " + Why, U->Path});
  }
  std::vector<std::string> Sources = Code.sourcesWithoutDatabase();
  LacksDatabase = !Sources.empty();
  warn(Sources, "it needs a compile database, or 'cudactx FILE... -- FLAGS'");
  if (!Code.isWhole())
    return;
  warn(Code.unknownFiles(), "its language is not known; give it with -x");
  // The project is the folder with both the sources and the build, unless that
  // is more than the repository.
  std::string Root = commonFolder({Code.folder() + "/.", Code.databasePath()});
  if (!repositoryOf(Root + "/."))
    Root = Code.folder();
  if (repositoryOf(Root + "/."))
    warn(findFiles(Root, [](StringRef Path) { return Path.ends_with(".cu"); }),
         "the compile database lacks it; add it, or leave it out with "
         "--exclude");
}

void Coverage::reportUnread(ArrayRef<std::string> Paths) {
  SmallVector<std::string> Real(map_range(Paths, realPath));
  warn(Real,
       "it is not in the compile database, and no unit there includes it");
}

void Coverage::reportUnanalyzed(const ProgramResults &Found, bool HasFailures) {
  if (Found.Configurations > MostConfigurations) {
    Omissions.push_back(
        {"error", ("a function is built in " + Twine(Found.Configurations) +
                   " ways, and only " + Twine(MostConfigurations) +
                   " are checked; name fewer units, or use --exclude")
                      .str()});
    Log.error(Omissions.back().Message);
  }
  // printGivenUp() has these on standard error.
  for (const Note &N : Found.Stats.GivenUp)
    Omissions.push_back({"note", N.Message, N.At.File, N.At.Line});
  if (!Found.Stats.FunctionsAnalyzed && !Found.Stats.ContextCalls &&
      !HasFailures)
    reportNothingChecked();
}

void Coverage::reportNothingChecked() {
  if (LacksDatabase) {
    Omissions.push_back({"error", "found no compile database, and no CUDA call "
                                  "in Python, so nothing was checked"});
    return Log.error(Omissions.back().Message);
  }
  Omissions.push_back(
      {"note", "no CUDA call was recognised, so there was nothing to check"});
  Log.note(Omissions.back().Message);
}

void Coverage::reportStale(const Baseline &Unmatched) const {
  // A finding may need any of the units, and its check.
  rules::Options::CheckSet Enabled;
  for (const Unit *U : Units) {
    if (U->hasFailed() && U->IsSelected)
      return;
    Enabled |= U->Config->Checks.Rules.Enabled;
  }
  if (any_of(Code.all(), [&](const Unit *U) {
        return !U->IsSelected && !Code.isExcluded(U->Path);
      }))
    return;
  size_t Count = 0;
  StringMap<bool> WasLookedFor;
  for (const BaselineEntry &Entry : Unmatched) {
    auto [File, IsNew] = WasLookedFor.try_emplace(Entry.File);
    if (std::string Path = Code.folder() + "/" + Entry.File; IsNew)
      File->second = Read.contains(realPath(Path)) || !sys::fs::exists(Path);
    const auto *Kind = find(CheckNames, Entry.Check);
    if (File->second &&
        (Kind == CheckNames.end() || Enabled[Kind - CheckNames.begin()]) &&
        ++Count <= MostNamed)
      Log.note("stale entry in the baseline: " + Entry.Check +
               " no longer reports '" + Entry.Function + "' in " + Entry.File);
  }
  if (Count)
    Log.note("--write-baseline drops " +
             std::string(Count == 1 ? "it" : "all " + std::to_string(Count)));
}

void excuseHarmlessErrors(ArrayRef<Unit *> Units, const ProgramResults &Found) {
  DenseSet<StringRef> NearCuda(Found.NamesNearCuda.begin(),
                               Found.NamesNearCuda.end());
  for (Unit *U : Units)
    if (const auto &Names = U->Parsed->NamesNearErrors;
        Names && none_of(*Names, [&](StringRef Name) {
          return NearCuda.contains(Name);
        }))
      U->Parsed->Failure.clear();
}

} // namespace cudactx::runner

// Applies the header filters and WarningsAsErrors.

#include "findings/DiagnosticFilter.h"
#include "base/Paths.h"
#include "llvm/Support/Regex.h"
#include <cassert>

using namespace llvm;

namespace cudactx::runner {

void DiagnosticFilter::add(const ir::Unit &Lowered, const Unit &Checked) {
  assert(!Lowered.Files.empty() && "a verified unit has a main file");
  MainFiles.insert(Lowered.Files.front().Path);
  Named.insert(Checked.NamedHeaders.begin(), Checked.NamedHeaders.end());
  for (const auto &[Real, Spelled] : Checked.Parsed->SpelledAs)
    Spellings[Real].insert(Spelled);
  for (const ir::File &File : Lowered.Files) {
    ConfigsByFile[File.Path].insert(Checked.Config);
    if (File.IsSystem)
      SystemFiles.insert(File.Path);
  }
}

void DiagnosticFilter::addIfShown(Finding F,
                                  std::vector<Result> &Results) const {
  bool IsShown = false;
  bool IsError = false;
  for (const UnitConfig *Config : ConfigsByFile.lookup(F.At.File))
    if (passes(F.At, *Config) ||
        any_of(F.Notes, [&](const Note &N) { return passes(N.At, *Config); })) {
      IsShown = true;
      IsError |= Config->AsErrors[static_cast<size_t>(F.Kind)];
    }
  if (IsShown)
    Results.push_back({std::move(F), IsError});
}

bool DiagnosticFilter::passes(const Place &At, const UnitConfig &Config) const {
  std::string Real = realPath(At.File);
  if (MainFiles.contains(At.File) || Named.contains(Real))
    return true;
  std::set<std::string> Paths = Spellings.lookup(Real);
  Paths.insert(At.File);
  auto Matches = [&](const std::string &Filter) {
    return any_of(Paths,
                  [&](StringRef Path) { return Regex(Filter).match(Path); });
  };
  return (Config.SystemHeaders || !SystemFiles.contains(At.File)) &&
         (Config.HeaderFilter.empty() || Matches(Config.HeaderFilter)) &&
         (Config.ExcludeHeaderFilter.empty() ||
          !Matches(Config.ExcludeHeaderFilter));
}

} // namespace cudactx::runner

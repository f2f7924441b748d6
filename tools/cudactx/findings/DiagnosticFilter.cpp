// Applies the header filters and WarningsAsErrors.

#include "findings/DiagnosticFilter.h"
#include "llvm/Support/Regex.h"
#include <cassert>

using namespace llvm;

namespace cudactx::runner {

void DiagnosticFilter::add(const ir::Unit &Lowered, const UnitConfig &Config) {
  assert(!Lowered.Files.empty() && "a verified unit has a main file");
  MainFiles.insert(Lowered.Files.front().Path);
  for (const ir::File &File : Lowered.Files) {
    ConfigsByFile[File.Path].insert(&Config);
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
  if (MainFiles.contains(At.File))
    return true;
  return (Config.SystemHeaders || !SystemFiles.contains(At.File)) &&
         (Config.HeaderFilter.empty() ||
          Regex(Config.HeaderFilter).match(At.File)) &&
         (Config.ExcludeHeaderFilter.empty() ||
          !Regex(Config.ExcludeHeaderFilter).match(At.File));
}

} // namespace cudactx::runner

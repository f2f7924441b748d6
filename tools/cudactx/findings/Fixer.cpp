// Chooses the fixes that are safe to apply, and writes them.

#include "findings/Fixer.h"
#include "base/Files.h"
#include "base/Paths.h"
#include "base/Workers.h"
#include <cassert>

using namespace llvm;

namespace cudactx::runner {

void Fixer::withhold(const Finding &F, const Twine &Why) {
  Log.warning("the fix for " + F.At.File + ":" + Twine(F.At.Line) +
              " is left out: " + Why);
}

bool Fixer::isAsParsed(StringRef Path, StringRef Text) const {
  uint64_t Hash = ir::hashContents(Text);
  return all_of(Units, [&](const Unit *U) {
    const ir::SourceStamp *Source = U->Parsed->findSource(Path);
    return !Source || Source->Hash == Hash;
  });
}

/// Finds a unit that failed to parse and either includes the edited file or
/// mentions a destroy. The edit cannot be verified there, and the unit may hide
/// a call site that must change too.
const Unit *Fixer::findRelatedFailedUnit(StringRef EditedFile) {
  auto EndsContexts = [&](StringRef Path) {
    return Files[Path].text().contains("CtxDestroy");
  };
  for (const Unit *U : Units)
    if (U->hasFailed() &&
        (U->Parsed->findSource(EditedFile) || EndsContexts(U->Path) ||
         any_of(U->Parsed->Sources, [&](const ir::SourceStamp &S) {
           return EndsContexts(S.Path);
         })))
      return U;
  return nullptr;
}

bool Fixer::canTrust(const Finding &F) {
  for (const Edit &E : F.Repair.Edits) {
    std::string Path = realPath(E.File);
    if (none_of(Units,
                [&](const Unit *U) { return U->Parsed->findSource(Path); })) {
      withhold(F, "'" + Path + "' is a system header");
      return false;
    }
    if (const Unit *Failed = findRelatedFailedUnit(Path)) {
      withhold(F, "it may concern '" + Failed->Path + "', which did not parse");
      return false;
    }
    if (!isAsParsed(Path, Files[Path].text())) {
      Log.error("'" + Path +
                "' changed since it was read, so it is not fixed; run again");
      return false;
    }
  }
  return true;
}

std::string Fixer::findNewError(const Patch &Changes) {
  EditedFiles Edited;
  for (const auto &[Path, Edits] : Changes.Edits)
    Edited[Path] = applyEdits(Files[Path].text(), Edits);
  std::vector<const Unit *> Affected;
  for (const Unit *U : Units)
    if (any_of(U->Parsed->Sources,
               [&](const ir::SourceStamp &S) { return Edited.count(S.Path); }))
      Affected.push_back(U);

  std::map<size_t, std::string> Errors;
  size_t Done = 0;
  runInWorkers(
      Affected.size(), Jobs,
      [&](size_t I) {
        const Unit &U = *Affected[I];
        return Clang.findNewError(U.Compile, U.Parsed->ParsedAs,
                                  U.Config->Checks.Api, Edited);
      },
      [&](size_t I, Expected<std::string> Answer) {
        std::string Error = Answer ? *Answer : toString(Answer.takeError());
        if (!Error.empty())
          Errors[I] =
              "with it '" + Affected[I]->Path + "' does not compile: " + Error;
        Log.progress(++Done, Affected.size(), "compiling the fixes");
      });
  Log.endProgress();
  return Errors.empty() ? "" : Errors.begin()->second;
}

Patch Fixer::plan(ArrayRef<Result> Results) {
  assert(all_of(Units, [](const Unit *U) { return U->Parsed.has_value(); }) &&
         "every unit must be loaded first");
  Patch All;
  std::vector<const Finding *> Candidates;
  for (const Result &R : Results) {
    if (!R.hasFix() || !canTrust(R.Shown))
      continue;
    if (All.add(R.Shown.Repair))
      Candidates.push_back(&R.Shown);
    else
      withhold(
          R.Shown,
          "another fix edits the same code; run again if it is still reported");
  }
  if (findNewError(All).empty())
    return All;

  Patch Good;
  for (const Finding *F : Candidates) {
    Patch Trial = Good;
    Trial.add(F->Repair);
    if (std::string Error = findNewError(Trial); Error.empty())
      Good = std::move(Trial);
    else
      withhold(*F, Error);
  }
  return Good;
}

Error Fixer::write(const Patch &Changes) {
  std::vector<Replacement> Replacements;
  for (const auto &[Path, Edits] : Changes.Edits) {
    StringRef Old = Files[Path].text();
    Replacements.push_back({Path, Old, applyEdits(Old, Edits)});
  }
  return replaceTogether(Replacements);
}

} // namespace cudactx::runner

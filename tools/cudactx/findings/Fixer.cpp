// Chooses the fixes that are safe to apply, and writes them.

#include "findings/Fixer.h"
#include "base/Files.h"
#include "base/Paths.h"
#include "llvm/Support/FileSystem.h"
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
        (U->Parsed->findSource(EditedFile) ||
         (!U->IsPython && !isPythonFile(EditedFile) &&
          (EndsContexts(U->Path) ||
           any_of(U->Parsed->Sources, [&](const ir::SourceStamp &S) {
             return EndsContexts(S.Path);
           })))))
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

/// Adds the fixes if they are right together with those accepted so far, and
/// otherwise those of them that are.
void Fixer::accept(ArrayRef<const Finding *> Some) {
  if (Some.empty())
    return;
  Patch Trial = Accepted;
  std::vector<const Finding *> Targets = Fixed;
  for (const Finding *F : Some) {
    Trial.add(F->Repair);
    Targets.push_back(F);
  }
  std::vector<PatchVerifier::Problem> Problems =
      Verifier.verify(Trial, Targets);
  if (Problems.empty()) {
    Accepted = std::move(Trial);
    Fixed = std::move(Targets);
    return;
  }
  if (Some.size() == 1)
    return withhold(*Some[0], Problems[0].Message);
  // The fixes in other files than a problem's are likely to pass at once.
  std::vector<const Finding *> Others, Suspects;
  for (const Finding *F : Some)
    (any_of(F->Repair.Edits,
            [&](const Edit &E) {
              return is_contained(Problems[0].Files, realPath(E.File));
            })
         ? Suspects
         : Others)
        .push_back(F);
  bool IsSplit = !Others.empty() && !Suspects.empty();
  accept(IsSplit ? ArrayRef(Others) : Some.take_front(Some.size() / 2));
  accept(IsSplit ? ArrayRef(Suspects) : Some.drop_front(Some.size() / 2));
}

Patch Fixer::plan(ArrayRef<Result> Results, Applicability Least) {
  assert(all_of(Units, [](const Unit *U) { return U->Parsed.has_value(); }) &&
         "every unit must be loaded first");
  Patch All;
  std::vector<const Finding *> Candidates;
  for (const Result &R : Results) {
    if (!R.hasFix(Least) || !canTrust(R.Shown))
      continue;
    if (All.add(R.Shown.Repair))
      Candidates.push_back(&R.Shown);
    else
      withhold(
          R.Shown,
          "another fix edits the same code; run again if it is still reported");
  }
  accept(Candidates);
  return Accepted;
}

Error Fixer::write(const Patch &Changes) {
  std::vector<Replacement> Replacements;
  for (const auto &[Path, Edits] : Changes.Edits) {
    if (sys::fs::file_status File;
        !sys::fs::status(Path, File) && File.getLinkCount() > 1)
      Log.warning("the other hard links to '" + Path + "' keep its old text");
    StringRef Old = Files[Path].text();
    Replacements.push_back({Path, Old, applyEdits(Old, Edits)});
  }
  return replaceTogether(Replacements);
}

} // namespace cudactx::runner

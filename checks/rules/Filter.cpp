// Applies the options that hide diagnostics. It runs after the analysis and the
// fixes, and so can change neither.

#include "rules/Report.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::rules {

static const char *hidingOption(const Diagnostic &D, const Filter &Wanted) {
  auto Kind = static_cast<size_t>(D.Shown.Kind);
  if (!Wanted.Enabled[Kind])
    return "the check is turned off";
  if (D.Shown.NeedsFailure && Wanted.IgnoreErrorPaths[Kind])
    return "IgnoreErrorPaths is set";
  if (D.Shown.IsAdvisory && Wanted.OnlyHazards)
    return "OnlyHazards is set";
  return nullptr;
}

std::string whyHidden(const Report &R, const Diagnostic &D,
                      const Filter &Wanted) {
  if (const char *Option = hidingOption(D, Wanted))
    return Option;
  for (size_t Index : D.SupersededBy)
    if (const Diagnostic &Other = R.Diagnostics[Index];
        !hidingOption(Other, Wanted))
      return checkName(Other.Shown.Kind).str() + " reports the same fault";
  return "";
}

std::vector<Finding> findingsOf(const Report &R, const Filter &Wanted,
                                SharedFixes Shared,
                                function_ref<bool(const Finding &)> IsInScope) {
  std::vector<Finding> Findings;
  std::vector<bool> IsOffered(R.Diagnostics.size());
  auto IsShown = [&](const Diagnostic &D) {
    return whyHidden(R, D, Wanted).empty() &&
           (!IsInScope || IsInScope(D.Shown));
  };
  for (auto [Index, D] : enumerate(R.Diagnostics))
    IsOffered[Index] = IsShown(D);
  for (const Diagnostic &D : make_filter_range(R.Diagnostics, IsShown)) {
    Finding &F = Findings.emplace_back(D.Shown);
    if (!D.FixedWith)
      continue;
    const Finding &Carrier = R.Diagnostics[*D.FixedWith].Shown;
    F.Repair = Carrier.Repair;
    // The first finding that is shown stands in for one that is hidden.
    if (!IsOffered[*D.FixedWith] || Shared == SharedFixes::OnEach) {
      IsOffered[*D.FixedWith] = true;
      continue;
    }
    F.Repair.Edits.clear();
    F.Repair.Notes.clear();
    if (F.Repair.Is == Applicability::Unsafe)
      F.Repair.Notes.push_back(
          {Carrier.At, "the unsafe fix for this warning mends both"});
  }
  return Findings;
}

} // namespace cudactx::rules

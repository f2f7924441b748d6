// Counts units, calls and findings.

#include "output/Statistics.h"

using namespace llvm;

namespace cudactx::runner {

void printSummary(ArrayRef<Result> Results, size_t Checked, size_t Total,
                  Console &Log) {
  if (Results.empty() && !errs().is_displayed())
    return;
  std::string Line = countOf(Results.size(), "finding") + " in ";
  Line += Checked == Total
              ? countOf(Total, "unit")
              : std::to_string(Checked) + " of " + countOf(Total, "unit") +
                    ", seen without the others";
  // A finding that another's fix cures has no edits of its own.
  auto CountFixes = [&](Applicability Least) {
    bool HasEdits =
        any_of(Results, [&](const Result &R) { return R.hasFix(Least); });
    return count_if(Results, [&](const Result &R) {
      return HasEdits && R.Shown.Repair.Is >= Least;
    });
  };
  auto Safe = CountFixes(Applicability::Safe),
       All = CountFixes(Applicability::Unsafe);
  if (Safe)
    Line += "; --fix can repair " + std::to_string(Safe);
  if (All > Safe)
    Line += "; --fix-notes can repair " + std::to_string(All) +
            ", once you have confirmed what the notes name";
  Log.note(Line);
}

void printGivenUp(const rules::Statistics &Stats, bool All, Console &Log) {
  ArrayRef<Note> GivenUp = Stats.GivenUp;
  ArrayRef<Note> Shown = All ? GivenUp : GivenUp.take_front(5);
  ArrayRef<Note> Limits =
      ArrayRef(Stats.LimitsReached).take_front(All ? SIZE_MAX : 0);
  for (const Note &N : concat<const Note>(Shown, Limits))
    Log.note(N.At.File + ":" + Twine(N.At.Line) + ": " + N.Message);
  if (Shown.size() < GivenUp.size())
    Log.note("--stats lists all " + Twine(GivenUp.size()) +
             " functions that were given up on");
}

void printStatistics(ArrayRef<Unit *> Units, const rules::Statistics &Stats,
                     const FindingCounts &Findings) {
  size_t Cached = count_if(Units, [](const Unit *U) { return U->IsFromCache; });
  size_t Loaded =
      count_if(Units, [](const Unit *U) { return U->Parsed.has_value(); });
  const std::pair<StringRef, size_t> Rows[] = {
      {"units", Units.size()},
      {"units parsed", Loaded - Cached},
      {"units from the cache", Cached},
      {"units failed", count_if(Units, std::mem_fn(&Unit::hasFailed))},
      {"functions analysed", Stats.FunctionsAnalyzed},
      {"functions from the cache", Stats.FunctionsReused},
      {"functions given up on", Stats.GivenUp.size()},
      {"limits reached", Stats.LimitsReached.size()},
      {"context calls recognised", Stats.ContextCalls},
      {"handles that went out of sight", Stats.EscapedHandles},
      {"calls with no body in sight", Stats.MissingBodies},
      {"calls not reported as uncertain", Stats.Uncertain},
      {"calls not reported by a heuristic", Stats.Guessed},
      {"findings reported", Findings.Reported},
      {"findings under NOLINT", Findings.Suppressed},
      {"findings in the baseline", Findings.InBaseline}};
  outs().flush();
  for (const auto &[Name, Count] : Rows)
    errs() << Name << ": " << Count << '\n';
}

} // namespace cudactx::runner

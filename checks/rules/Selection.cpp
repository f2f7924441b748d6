// Drops the diagnostics that are uncertain, and merges those about one fault.

#include "rules/Selection.h"
#include <set>

using namespace llvm;

namespace cudactx::rules {

using Builders = std::vector<DiagnosticBuilder *>;
using Position = std::pair<Check, Place>;

static Position positionOf(const Diagnostic &D) {
  return {D.Shown.Kind, D.Shown.At};
}

/// The gate: why a premise of the diagnostic is uncertain, or null.
static const Uncertainty *findUncertainPremise(const CheckContext &C,
                                               const DiagnosticBuilder &D) {
  if (const Uncertainty *Why = D.Path.Unknown.find(D.Premises))
    return Why;
  if ((D.Premises & Aspect::Callers) != Aspect::None)
    if (const Uncertainty *Why = C.Related.findUnknownCaller(D.Path.In))
      return Why;
  if ((D.Premises & (Aspect::Callers | Aspect::Siblings)) != Aspect::None)
    return C.Related.findUnknownSibling(D.Path.In);
  return nullptr;
}

static void absorb(Diagnostic &Kept, const Diagnostic &Dropped) {
  for (const RelatedCall &Call : Dropped.Shown.Related)
    if (none_of(Kept.Shown.Related,
                [&](const RelatedCall &Known) { return Known.At == Call.At; }))
      Kept.Shown.Related.push_back(Call);
}

/// Replaces the diagnostics of several callers by one in their faulty helper.
static void moveIntoHelpers(CheckContext &C, Builders &Candidates) {
  // The notes show only this many of the callers.
  constexpr size_t MaxCallerNotes = 3;
  MapVector<std::pair<const ir::Op *, unsigned>, Builders> ByHelper;
  std::set<Position> Reported;
  for (const DiagnosticBuilder *D : Candidates)
    if (C.E.scenario(D->Path.In))
      Reported.insert(positionOf(D->Result));
  for (DiagnosticBuilder *D : Candidates) {
    // A class on the way to the helper, such as a guard, may be the one at
    // fault.
    if (D->HelperMessage.empty() || D->At == C.written(D->At) ||
        any_of(D->Rivals, [&](const Position &P) { return Reported.count(P); }))
      continue;
    Builders &Callers =
        ByHelper[{C.Chains.site(D->At), to_underlying(D->check())}];
    auto Same = find_if(Callers, [&](auto *Other) {
      return Other->Result.Shown.At == D->Result.Shown.At;
    });
    if (Same == Callers.end())
      Callers.push_back(D);
    else if (D->failureCount() < (*Same)->failureCount())
      *Same = D;
  }
  for (const auto &[Helper, Callers] : ByHelper) {
    if (Callers.size() < 2)
      continue;
    const DiagnosticBuilder &First =
        **min_element(Callers, [](const auto *A, const auto *B) {
          return A->failureCount() < B->failureCount();
        });
    // The callers' own diagnostics yield to this one.
    DiagnosticBuilder &D =
        C.Builders.emplace_back(C.E, First.check(), First.Path,
                                C.written(First.At), First.HelperMessage);
    D.noteFailure();
    for (const DiagnosticBuilder *Caller :
         ArrayRef(Callers).take_front(MaxCallerNotes))
      D.note(Caller->At, C.functionName(Caller->Path.In) +
                             " calls it here, and leaves that behind");
    Candidates.push_back(&D);
  }
}

/// One push, pop or release too many shifts all the others by one, so the calls
/// around the faulty one look unmatched too.
static void yieldToCauses(CheckContext &C, const Builders &Candidates,
                          const Builders &Hidden) {
  auto FunctionOf = [&](const DiagnosticBuilder *D) {
    return C.Chains[C.written(D->At)].In;
  };
  for (DiagnosticBuilder *D : Candidates) {
    if (D->PossibleCause == Imbalance::None)
      continue;
    DenseSet<ir::FunctionId> Callees = C.Related.findCallees(D->Path.In);
    for (const DiagnosticBuilder *Cause :
         concat<DiagnosticBuilder *const>(Candidates, Hidden)) {
      if (Cause->PassedOn != D->PossibleCause ||
          !Callees.contains(FunctionOf(Cause)) ||
          C.Chains.site(Cause->At) == C.Chains.site(D->At))
        continue;
      // Of two that could each be the cause, the one in a callee is.
      bool IsInner =
          Cause->Path.In != D->Path.In
              ? !C.Related.findCallees(Cause->Path.In).contains(D->Path.In)
              : FunctionOf(D) == D->Path.In && FunctionOf(Cause) != D->Path.In;
      if (IsInner || Cause->PossibleCause == Imbalance::None)
        D->yieldsTo(Cause->check(), Cause->At);
    }
  }
}

/// Keeps one diagnostic of each check for a fault, the one that needs the
/// fewest failed calls, and a hazard before advice. \p Unknown has the places
/// where a limit or a guess hides one.
static Builders mergeDuplicates(const Builders &Unsorted,
                                const std::set<Position> &Unknown) {
  std::multimap<std::pair<unsigned, bool>, DiagnosticBuilder *> ByFailureCount;
  for (DiagnosticBuilder *D : Unsorted)
    ByFailureCount.emplace(
        std::pair(D->failureCount(), D->Result.Shown.IsAdvisory), D);
  auto Candidates = make_second_range(ByFailureCount);
  std::map<Position, DiagnosticBuilder *> AtPlace;
  for (DiagnosticBuilder *D : Candidates)
    AtPlace.try_emplace(positionOf(D->Result), D);

  Builders Kept;
  std::map<Position, DiagnosticBuilder *> Taken;
  std::map<std::pair<Check, const void *>, DiagnosticBuilder *> ByRoot;
  std::vector<std::pair<Position, const DiagnosticBuilder *>> Dropped;
  for (DiagnosticBuilder *D : Candidates) {
    auto Rival = find_if(D->Rivals, [&](const Position &Other) {
      return (Other.first == D->check() && AtPlace.count(Other)) ||
             Unknown.count(Other);
    });
    if (Rival != D->Rivals.end()) {
      Dropped.emplace_back(*Rival, D);
      continue;
    }
    DiagnosticBuilder *First =
        D->Root ? ByRoot.try_emplace({D->check(), D->Root}, D).first->second
                : D;
    if (First == D && Taken.try_emplace(positionOf(D->Result), D).second)
      Kept.push_back(D);
    else
      Dropped.emplace_back(positionOf(First->Result), D);
  }
  for (const auto &[Winner, D] : Dropped)
    if (auto It = Taken.find(Winner); It != Taken.end())
      absorb(It->second->Result, D->Result);
  return Kept;
}

/// Which of two checks reports a fault depends on the filter, so here they are
/// only linked.
static std::vector<Diagnostic> linkRivals(Builders Kept) {
  llvm::sort(Kept, [](const auto *A, const auto *B) {
    return std::tie(A->Result.Shown.At, A->Result.Shown.Kind) <
           std::tie(B->Result.Shown.At, B->Result.Shown.Kind);
  });
  std::vector<Diagnostic> All;
  std::map<Position, size_t> Index;
  for (const DiagnosticBuilder *D : Kept) {
    Index[positionOf(D->Result)] = All.size();
    All.push_back(D->Result);
  }
  for (auto [D, Built] : zip_equal(All, Kept))
    for (const Position &Rival : Built->Rivals)
      if (auto It = Index.find(Rival); It != Index.end()) {
        D.SupersededBy.push_back(It->second);
        absorb(All[It->second], D);
      }
  return All;
}

Selection select(CheckContext &C) {
  Selection Chosen;
  // Neither a limit nor a guess may uncover what yields to the one it hides.
  Builders Candidates, Hidden;
  std::set<Position> HiddenPlaces;
  for (DiagnosticBuilder &D : C.Builders) {
    if (!D.Result.Shown.At.Line)
      continue;
    const Uncertainty *Why = findUncertainPremise(C, D);
    if (!Why) {
      Candidates.push_back(&D);
      continue;
    }
    Chosen.Withheld.emplace_back(&D, Why);
    if (!std::holds_alternative<Cause>(Why->Why)) {
      Hidden.push_back(&D);
      HiddenPlaces.insert(positionOf(D.Result));
    }
  }
  for (const DiagnosticBuilder *D : Candidates)
    HiddenPlaces.erase(positionOf(D->Result));
  moveIntoHelpers(C, Candidates);
  yieldToCauses(C, Candidates, Hidden);
  Chosen.Diagnostics = linkRivals(mergeDuplicates(Candidates, HiddenPlaces));
  return Chosen;
}

} // namespace cudactx::rules

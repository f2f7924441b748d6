// Forgets what is current, where that alone keeps many paths from merging.

#include "engine/Widening.h"
#include "engine/FunctionAnalysis.h"

using namespace llvm;

namespace cudactx::engine {

constexpr size_t MaxSelectedDevices = 2;
constexpr size_t ManyPaths = 16;

/// Paths that have selected different devices cannot merge. If there are many
/// such devices, it is forgotten which path has which.
static void forgetDevices(FunctionAnalysis &R, States &Set) {
  TermTable &Terms = R.Terms;
  auto HasSelected = [&](const State &S) {
    const Term &Base = Terms[S.Owned.Base];
    return Base.Is == Term::Primary && !Terms[Base.Left].isFoundDevice() &&
           R.Chains.does(S.Past.LastSet, api::Effect::SetDevice) &&
           S.Owned.Held.empty();
  };
  SmallVector<TermId, 4> Selected;
  for (const State &S : make_filter_range(Set, HasSelected))
    addUnique(Selected, S.Owned.Base);
  if (Selected.size() <= MaxSelectedDevices)
    return;
  TermId Some = Terms.unary(Term::Primary, Terms.unique());
  for (State &S : make_filter_range(Set, HasSelected))
    S.Owned.replaceBase(Some);
}

/// Forgets which of the paths have selected a device at all.
static void forgetSelections(FunctionAnalysis &R, States &Set) {
  TermTable &Terms = R.Terms;
  auto IsRuntimes = [&](const CallerEffect &Effect) {
    return Effect.Is == CallerEffect::Bind ||
           R.Chains.does(Effect.Call, api::Effect::SetDevice);
  };
  auto Plain = make_filter_range(Set, [&](const State &S) {
    return S.Owned.Stack.empty() && all_of(S.Owned.CallerEffects, IsRuntimes);
  });
  auto Selecting = find_if(Plain, [](const State &S) {
    return !S.Owned.CallerEffects.empty() &&
           S.Owned.CallerEffects.back().Is == CallerEffect::Set;
  });
  if (Selecting == Plain.end())
    return;
  CallerEffect Some = Selecting->Owned.CallerEffects.back();
  Some.Subject = Terms.unary(Term::Primary, Terms.unique());
  Some.Unsure = R.reach(Limit::SimilarPaths, Aspect::Device);
  Some.Restores = true;
  for (State &S : Plain) {
    S.Owned.CallerEffects = {Some};
    S.Owned.Base = Some.Subject;
    S.Past.LastSet = S.Past.Restored = NoChain;
    S.Past.Unknown.add(Some.Unsure);
  }
}

/// Stops telling apart the current contexts that nothing is known of.
static void forgetUnknownContexts(FunctionAnalysis &R, States &Set) {
  TermTable &Terms = R.Terms;
  auto IsUnknown = [&](TermId Context) {
    return Terms.mentionsIdentity(Context) &&
           is_contained({Term::Opaque, Term::Initial}, Terms[Context].Is);
  };
  for (State &S : Set) {
    if (IsUnknown(S.Owned.Base))
      S.Owned.replaceBase(UnknownTerm);
    for (StackEntry &Entry : S.Owned.Stack)
      if (IsUnknown(Entry.Handle))
        Entry.Handle = UnknownTerm;
  }
}

void widenCurrentContexts(FunctionAnalysis &R, States &Set) {
  // The exits of a function are still to be compared for their restores.
  bool AreExits = any_of(Set, [](const State &S) { return S.Trace.Return; });
  if (Set.size() > (AreExits ? 3 : 1) * ManyPaths) {
    forgetSelections(R, Set);
    forgetUnknownContexts(R, Set);
  }
  forgetDevices(R, Set);
}

} // namespace cudactx::engine

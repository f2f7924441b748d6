// Chooses which paths to merge, merges them, and logs what that loses.

#include "engine/Merger.h"
#include "engine/FunctionAnalysis.h"
#include "engine/Widening.h"
#include <map>

using namespace llvm;

namespace cudactx::engine {

namespace {
/// What a merge would forget. The pair that loses least is merged.
enum Loss : unsigned {
  NoLoss = 0,
  ValueLoss = 1,
  FlagLoss = 4,
  DecisiveLoss = 1 << 10,
  /// The paths must stay apart.
  Forbidden = 1 << 20,
};
} // namespace

/// A function gets all the similar paths of the limit up to this many
/// operations, and fewer from there on.
constexpr size_t FullPrecisionOperations = 300;

/// Walks two sorted lists together. An item that one lacks is null.
template <typename T, typename Visitor>
static void zipByKey(const std::vector<T> &A, const std::vector<T> &B,
                     TermId T::*Key, Visitor Visit) {
  const T *I = A.data(), *IEnd = I + A.size();
  const T *J = B.data(), *JEnd = J + B.size();
  while (I != IEnd || J != JEnd) {
    bool InA = I != IEnd && (J == JEnd || I->*Key <= J->*Key);
    bool InB = J != JEnd && (I == IEnd || J->*Key <= I->*Key);
    Visit((InA ? I : J)->*Key, InA ? I : nullptr, InB ? J : nullptr);
    I += InA;
    J += InB;
  }
}

/// Like zipByKey(), but passes over the items that are equal, which most are,
/// and stops unless \p GoesOn holds.
template <typename T, typename Test, typename Visitor>
static void zipDifferences(const std::vector<T> &A, const std::vector<T> &B,
                           TermId T::*Key, Test GoesOn, Visitor Visit) {
  auto I = A.begin(), J = B.begin();
  while (GoesOn()) {
    std::tie(I, J) = std::mismatch(I, A.end(), J, B.end());
    if (I == A.end() && J == B.end())
      return;
    bool InA = I != A.end() && (J == B.end() || (*I).*Key <= (*J).*Key);
    bool InB = J != B.end() && (I == A.end() || (*J).*Key <= (*I).*Key);
    Visit((InA ? *I : *J).*Key, InA ? &*I : nullptr, InB ? &*J : nullptr);
    I += InA;
    J += InB;
  }
}

template <typename T>
static void mergeEach(std::vector<T> &Into, const std::vector<T> &Other) {
  for (auto [Mine, Theirs] : zip(Into, Other))
    Mine.merge(Theirs);
}

static size_t scaleToSize(size_t Paths, size_t Least,
                          const FunctionAnalysis &R) {
  size_t Operations = R.E.flow(R.Id).slice().countOperations();
  size_t Scaled = Paths * FullPrecisionOperations / (Operations + 1);
  return std::clamp(Scaled, Least, Paths);
}

Merger::Merger(FunctionAnalysis &R)
    : R(R), Terms(R.Terms), SimilarPaths(scaleToSize(R.Max.SimilarPaths, 1, R)),
      DecisivePaths(scaleToSize(2 * R.Max.SimilarPaths, 2, R)) {}

/// Like comparing the ownership, but ignores whether the runtime has bound its
/// context, since no later code is written to undo that.
bool Merger::oweAlike(const State &A, const State &B) const {
  auto Effects = [](const State &S) {
    return make_filter_range(S.Owned.CallerEffects,
                             [](const CallerEffect &Effect) {
                               return Effect.Is != CallerEffect::Bind;
                             });
  };
  return A.Owned.Stack == B.Owned.Stack && A.Owned.Held == B.Owned.Held &&
         equal(Effects(A), Effects(B)) &&
         (A.Owned.Base == B.Owned.Base ||
          Terms[A.Owned.Base].Is == Term::Bound ||
          Terms[B.Owned.Base].Is == Term::Bound);
}

/// How many conditions hold on the one path and cannot on the other.
static unsigned countConflicts(const State &A, const State &B, unsigned Bound) {
  unsigned Count = 0;
  zipDifferences(
      A.Known.List, B.Known.List, &Fact::Subject, [&] { return Count < Bound; },
      [&](TermId, const Fact *InA, const Fact *InB) {
        Count += InA && InB && !InA->Values.overlaps(InB->Values);
      });
  return Count;
}

/// Groups the paths by what they own, and finds the guesses that decide which
/// group a path is in. One that merely goes with it has both answers in a
/// group.
void Merger::findDecisiveGuesses(const States &Set) {
  if (all_of(Set, [](const State &S) { return S.Guesses.empty(); }))
    return;
  SmallVector<const State *> Groups;
  std::map<TermId, std::map<size_t, Range>> Answers;
  for (const State &S : Set) {
    size_t Group = find_if(Groups,
                           [&](const State *First) {
                             return First->Owned.balancesLike(S.Owned);
                           }) -
                   Groups.begin();
    if (Group == Groups.size())
      Groups.push_back(&S);
    for (const Fact &Guess : S.Guesses) {
      Range &Joint =
          Answers[Guess.Subject].try_emplace(Group, Guess.Values).first->second;
      Joint = Joint.hull(Guess.Values);
    }
  }
  for (const auto &[Subject, ByGroup] : Answers)
    if (!all_equal(to_vector(make_second_range(ByGroup))))
      R.Merges.noteDecisive(Subject);
}

void Merger::findDecisive(const State &A, const State &B) {
  auto ToTheEnd = [] { return true; };
  zipDifferences(A.Known.List, B.Known.List, &Fact::Subject, ToTheEnd,
                 [&](TermId Subject, const Fact *InA, const Fact *InB) {
                   if (InA && InB && !InA->Values.overlaps(InB->Values))
                     DecisiveFacts.insert(Subject);
                 });
  zipDifferences(A.Store.Cells, B.Store.Cells, &Cell::Address, ToTheEnd,
                 [&](TermId Address, const Cell *InA, const Cell *InB) {
                   if (InA && InB && !DecisiveCells.contains(Address) &&
                       !A.rangeOf(InA->Value, Terms)
                            .overlaps(B.rangeOf(InB->Value, Terms)))
                     DecisiveCells.insert(Address);
                 });
}

/// Drops from the middle, since the oldest and the newest matter most.
template <typename T, typename Test>
static void thin(std::vector<T> &List, size_t Limit, Test Drops) {
  if (List.size() <= Limit)
    return;
  auto Last = List.end() - Limit / 4;
  List.erase(std::remove_if(List.begin() + Limit / 4, Last, Drops), Last);
}

/// Whether an earlier analysis has shown that the subject, or one of its
/// sources, must stay precise.
bool Merger::isProtectedFact(TermId Subject) const {
  auto IsProtected = [&](TermId Source) {
    return R.Refined.Protected.contains(Source);
  };
  return !R.Refined.Protected.empty() &&
         (IsProtected(Subject) ||
          any_of(R.Merges.sourcesOf(Subject), IsProtected));
}

void Merger::trim(State &S) {
  MergeLog::Entry Lost{{}, /*IsInexact=*/true};
  thin(S.Known.List, R.Max.Facts, [&](const Fact &F) {
    if (DecisiveFacts.contains(F.Subject) || isProtectedFact(F.Subject) ||
        Terms[F.Subject].Is == Term::Status)
      return false;
    R.reach(Limit::Facts);
    R.Merges.addFact(Lost, F.Subject);
    return true;
  });
  thin(S.Store.Cells, R.Max.Cells, [&](Cell C) {
    const Term &Value = Terms[C.Value], &Address = Terms[C.Address];
    bool IsBuiltin = Address.Is == Term::Field && !Address.isDeclaredField();
    // Such as whether a guard is armed, which its destructor will test.
    bool IsLocalFlag = Value.Is == Term::Constant &&
                       (Value.Number == 0 || Value.Number == 1) &&
                       Terms[Terms.root(C.Address)].Is == Term::Local;
    if (Address.Is == Term::Local || IsBuiltin || IsLocalFlag ||
        Value.isContext() || Value.isHandle() || Value.Is == Term::Heap ||
        Value.Is == Term::Parameter || Value.Is == Term::Resource ||
        DecisiveCells.contains(C.Address) ||
        R.Refined.Protected.contains(C.Address) ||
        !S.Store.readsAsInitial(C.Address, Terms))
      return false;
    R.reach(Limit::Cells);
    R.Merges.addCell(Lost, C.Address, Terms.unary(Term::Initial, C.Address),
                     C.Value, C.Value);
    if (!Terms.mentionsIdentity(C.Address))
      R.Result.DroppedStores.push_back(C.Address);
    return true;
  });
  R.Merges.commit(std::move(Lost));
}

void Merger::add(States &Set, State &&New) {
  Set.push_back(std::move(New));
  if (Set.size() > 2 * R.Max.Paths)
    reduce(Set);
}

/// Compares each path with the most similar one nearby that owns something
/// else. Less similar ones also differ in conditions that decide nothing.
void Merger::findDecisive(const States &Set) {
  const auto *Change = std::adjacent_find(
      Set.data(), Set.data() + Set.size(),
      [&](const State &A, const State &B) { return !oweAlike(A, B); });
  if (Change == Set.data() + Set.size())
    return;
  findDecisiveGuesses(Set);
  const State *Other = Change + 1;
  for (size_t I = 0; I < Set.size(); ++I) {
    if (I && !oweAlike(Set[I - 1], Set[I]))
      Other = &Set[I - 1];
    const State *Nearest = Other;
    unsigned Fewest = countConflicts(Set[I], *Other, UINT_MAX);
    for (const State &Rival : Set) {
      if (Fewest <= 1)
        break;
      if (!oweAlike(Rival, *Other))
        continue;
      if (unsigned Count = countConflicts(Set[I], Rival, Fewest);
          Count && Count < Fewest) {
        Fewest = Count;
        Nearest = &Rival;
      }
    }
    findDecisive(Set[I], *Nearest);
  }
}

void Merger::reduce(States &Set) {
  if (Set.size() < 2)
    return;
  widenCurrentContexts(R, Set);
  findDecisive(Set);
  States Unmerged = std::exchange(Set, {});
  Set.reserve(std::min(Unmerged.size(), R.Max.Paths));
  for (State &S : Unmerged)
    insert(Set, std::move(S));
}

bool Merger::mayMerge(const State &A, const State &B) const {
  if (A.Leaves != B.Leaves || !(A.Owned == B.Owned) ||
      !A.Process.isLike(B.Process))
    return false;
  if (A.Leaves == Exit::EndProcess || (!A.Trace.Thrown && !B.Trace.Thrown))
    return true;
  if (!A.Trace.Thrown || !B.Trace.Thrown)
    return false;
  return R.Chains.leaf(A.Trace.Thrown).Is == R.Chains.leaf(B.Trace.Thrown).Is &&
         R.Chains.leaf(A.Trace.Exception).CaughtAs ==
             R.Chains.leaf(B.Trace.Exception).CaughtAs;
}

static bool differInTruth(Range A, Range B) {
  return (A.isZero() && B.NonZero) || (A.NonZero && B.isZero());
}

static bool differInSign(Range A, Range B) {
  auto Signs = [](Range Values) {
    return std::tuple(Values.Low < 0, Values.contains(0), Values.High > 0);
  };
  return Signs(A) != Signs(B);
}

/// Whether an earlier analysis has shown that these must not be merged.
bool Merger::violates(TermId Source, Range A, Range B) const {
  switch (R.Refined.Protected.lookup(Source)) {
  case Refinement::Any:
    return false;
  case Refinement::Sign:
    return differInSign(A, B);
  case Refinement::Exact:
    return true;
  }
  llvm_unreachable("unknown precision");
}

/// Whether a test could show more of the value than its range.
static bool isRelated(TermId Value, const State &S, const TermTable &Terms) {
  return Terms.isInput(Value) || Terms[Value].Is == Term::Binary ||
         any_of(S.Known.List, [&](const Fact &F) {
           const Term &Test = Terms[F.Subject];
           return Test.isComparison() &&
                  (Test.Left == Value || Test.Right == Value);
         });
}

unsigned Merger::memoryLoss(const State &A, const State &B,
                            unsigned Bound) const {
  unsigned Total = NoLoss;
  zipDifferences(
      A.Store.Cells, B.Store.Cells, &Cell::Address,
      [&] { return Total < Bound; },
      [&](TermId Address, const Cell *InA, const Cell *InB) {
        TermId First = InA ? InA->Value : UnknownTerm;
        TermId Second = InB ? InB->Value : UnknownTerm;
        if (R.Refined.Protected.contains(Address)) {
          TermId X = A.Store.load(Address, Terms),
                 Y = B.Store.load(Address, Terms);
          Range OfX = A.rangeOf(X, Terms), OfY = B.rangeOf(Y, Terms);
          if (X != Y && violates(Address, OfX, OfY) &&
              (!(OfX == OfY) || isRelated(X, A, Terms) ||
               isRelated(Y, B, Terms)))
            Total += Forbidden;
        }
        auto IsHeld = [&](TermId Value) {
          return any_of(A.Owned.Held,
                        [&](const OwnedRef &H) { return H.Handle == Value; });
        };
        bool IsResult = Address == R.Result.ResultCell;
        if (InA && InB && (IsResult || DecisiveCells.contains(Address)) &&
            differInTruth(A.rangeOf(First, Terms), B.rangeOf(Second, Terms)))
          Total += IsResult ? Forbidden : DecisiveLoss;
        else if (IsHeld(First) || IsHeld(Second))
          Total += 16 * DecisiveLoss;
        else if (Terms[First].Is == Term::Constant &&
                 Terms[Second].Is == Term::Constant)
          Total += FlagLoss;
        else
          Total += ValueLoss;
      });
  return Total;
}

unsigned Merger::factLoss(const State &A, const State &B, bool SameMemory,
                          unsigned Bound) const {
  unsigned Total = NoLoss, Differences = 0;
  bool ACovers = true, BCovers = true, Exact = true;
  auto IsLossless = [&] {
    return SameMemory && (ACovers || BCovers || (Differences == 1 && Exact));
  };
  zipDifferences(
      A.Known.List, B.Known.List, &Fact::Subject,
      [&] { return Total < Bound || IsLossless(); },
      [&](TermId Subject, const Fact *InA, const Fact *InB) {
        Range First = InA ? InA->Values : Range();
        Range Second = InB ? InB->Values : Range();
        if (First == Second)
          return;
        ++Differences;
        ACovers &= First.covers(Second);
        BCovers &= Second.covers(First);
        Exact &= First.joinsExactly(Second);
        if (isProtectedFact(Subject))
          Total |= Forbidden;
        Total += DecisiveFacts.contains(Subject) ? DecisiveLoss : ValueLoss;
      });
  return IsLossless() ? NoLoss : Total;
}

unsigned Merger::loss(const State &A, const State &B, unsigned Bound) const {
  unsigned Total = NoLoss;
  if (A.Invalidated != B.Invalidated || A.AtExit.List != B.AtExit.List ||
      A.Swap.By != B.Swap.By)
    Total += 4 * FlagLoss;
  // A merge keeps only what has ended on both paths.
  if (A.Invalidated.empty() != B.Invalidated.empty())
    Total += Forbidden;
  // Whether the exits that undo something fail tells a contract from a leak.
  if (A.Trace.Return && !A.Trace.Failure != !B.Trace.Failure &&
      (A.Trace.Failure ? A.Undone.test(B.Undone) : B.Undone.test(A.Undone)))
    Total += Forbidden;
  // So does whether only some of them hand a handle on.
  if (A.Trace.Return && A.Trace.Return != B.Trace.Return &&
      any_of(zip(A.Owned.Held, B.Owned.Held), [](const auto &Pair) {
        return !std::get<0>(Pair).Escaped != !std::get<1>(Pair).Escaped;
      }))
    Total += Forbidden;
  if (Total >= Bound)
    return Total;
  unsigned InMemory = memoryLoss(A, B, Bound - Total);
  Total += InMemory;
  if (Total >= Bound)
    return Total;
  return Total +
         factLoss(A, B, /*SameMemory=*/InMemory == NoLoss, Bound - Total);
}

/// Notes what is lost where the values \p A and \p B become one, and returns
/// the range of that.
Range Merger::mergeCell(State &Into, const State &Other, TermId A, TermId B,
                        Cell Merged, MergeLog::Entry &Lost) {
  Range InA = Into.rangeOf(A, Terms), InB = Other.rangeOf(B, Terms);
  if (!(InA == InB) || isRelated(A, Into, Terms) ||
      isRelated(B, Other, Terms) || !R.Merges.sourcesOf(A).empty() ||
      !R.Merges.sourcesOf(B).empty()) {
    R.Merges.addCell(Lost, Merged.Address, Merged.Value, A, B);
    Lost.IsInexact |= !InA.joinsExactly(InB);
  }
  for (TermId Value : {A, B}) {
    if (OwnedRef *Held = Into.findRef(Value))
      doubt(Held->Unsure, R.uncertainty(Cause::LossyMerge, Aspect::Subject));
    // The callers must not take a handle for lost that is stored on one path.
    if (Terms[Value].Is == Term::Parameter &&
        Terms[Terms.root(Merged.Address)].Is != Term::Local)
      R.exportEscape(Into, Value);
  }
  return InA.hull(InB);
}

void Merger::mergeValues(State &Into, const State &Other, bool IsLossy,
                         MergeLog::Entry &Lost) {
  std::vector<Cell> Cells;
  Cells.reserve(Into.Store.Cells.size());
  SmallVector<Fact, 4> NewFacts;
  SmallDenseMap<std::pair<TermId, TermId>, TermId, 8> MergedValues;
  auto IsFeatureless = [&](const State &S, TermId Value) {
    return Terms[Value].Is == Term::Opaque && S.rangeOf(Value, Terms).isAll();
  };
  zipByKey(
      Into.Store.Cells, Other.Store.Cells, &Cell::Address,
      [&](TermId Address, const Cell *Mine, const Cell *Theirs) {
        if (Mine && Theirs && Mine->Value && *Mine == *Theirs)
          return Cells.push_back(*Mine);
        if (!Mine != !Theirs &&
            IsFeatureless(Mine ? Into : Other, (Mine ? Mine : Theirs)->Value))
          return Cells.push_back({Address, Terms.unique()});
        TermId A = Mine ? Mine->Value : Into.Store.load(Address, Terms);
        TermId B = Theirs ? Theirs->Value : Other.Store.load(Address, Terms);
        // A resource stands for null too, until its call is known to succeed.
        if ((A && A == B) ||
            (Terms[A].Is == Term::Resource && B == NullTerm &&
             Other.Trace.FailureCount > Into.Trace.FailureCount))
          return Cells.push_back({Address, A});
        // Cells that are equal on both paths stay equal.
        TermId &Merged = MergedValues[{A, B}];
        bool IsNew = !Merged || !A || !B;
        if (IsNew)
          Merged = Terms.unique();
        Cells.push_back({Address, Merged});
        Range Both = mergeCell(Into, Other, A, B, Cells.back(), Lost);
        if (IsNew && !Both.isAll())
          NewFacts.push_back({Cells.back().Value, Both});
      });
  Into.Store.Cells = std::move(Cells);

  std::vector<Fact> Common;
  Common.reserve(Into.Known.List.size() + NewFacts.size());
  zipByKey(Into.Known.List, Other.Known.List, &Fact::Subject,
           [&](TermId Subject, const Fact *Mine, const Fact *Theirs) {
             Range A = Mine ? Mine->Values : Into.rangeOf(Subject, Terms);
             Range B = Theirs ? Theirs->Values : Other.rangeOf(Subject, Terms);
             if (!(A == B) && IsLossy) {
               R.Merges.addFact(Lost, Subject);
               Lost.IsInexact |= !A.joinsExactly(B);
             }
             Range Both = A.hull(B);
             bool SaysNothing =
                 Both.isAll() ||
                 (Terms[Subject].isComparison() && Both.Low != Both.High);
             if (!SaysNothing)
               Common.push_back({Subject, Both});
           });
  // The new terms are the youngest, so the list stays sorted.
  append_range(Common, NewFacts);
  Into.Known.List = std::move(Common);
}

void Merger::merge(State &Into, State &&Other, bool IsLossy) {
  assert(Into.Owned == Other.Owned && "only paths that own the same merge");
  // Prefer the trace with fewer failed calls.
  if (Other.Trace.FailureCount < Into.Trace.FailureCount)
    std::swap(Into, Other);
  mergeEach(Into.Owned.Stack, Other.Owned.Stack);
  mergeEach(Into.Owned.Held, Other.Owned.Held);
  mergeEach(Into.Owned.CallerEffects, Other.Owned.CallerEffects);
  MergeLog::Entry Lost;
  mergeValues(Into, Other, IsLossy, Lost);
  if (IsLossy) {
    R.reach(Limit::SimilarPaths);
    R.Merges.commit(std::move(Lost));
  }

  erase_if(Into.Invalidated, [&](const Invalidation &Gone) {
    return !is_contained(Other.Invalidated, Gone);
  });
  for (TermId Resource : Other.Freed)
    addUnique(Into.Freed, Resource);
  erase_if(Into.Unchecked, [&](UncheckedResult A) {
    return A.Failed && !is_contained(Other.Unchecked, A);
  });
  for (UncheckedResult A : Other.Unchecked)
    if (!A.Failed)
      addUnique(Into.Unchecked, A);
  erase_if(Into.Guesses, [&](const Fact &Mine) {
    return !is_contained(Other.Guesses, Mine);
  });
  erase_if(Into.DeviceUses, [&](const DeviceUse &Use) {
    return !is_contained(Other.DeviceUses, Use);
  });
  if (!Into.Process.isLike(Other.Process))
    Into.Process = {};
  if (Into.Asked.Device != Other.Asked.Device)
    Into.Asked = {};
  Into.AtExit.merge(Other.AtExit);
  Into.Swap.merge(Other.Swap);
  Into.Left.merge(Other.Left, R.EverFreed);
  Into.Undone |= Other.Undone;
  Into.EscapedInputs |= Other.EscapedInputs;
  Into.LooksFailed &= Other.LooksFailed;
  // One path that surely exists is enough.
  Aspect Settled = Aspect::None;
  for (Aspect Doubted : {Aspect::Paths, Aspect::Subject})
    if (!Into.Past.Unknown.find(Doubted) || !Other.Past.Unknown.find(Doubted))
      Settled |= Doubted;
  Into.Past.include(Other.Past);
  Into.Past.Unknown.remove(Settled);
  if (!Into.ConsumingCall)
    Into.ConsumingCall = Other.ConsumingCall;
  if (!Into.Fatal && Into.Trace.Failure)
    Into.Fatal = Other.Fatal;
  if (!Into.Trace.FailedProbe)
    Into.Trace.FailedProbe = Other.Trace.FailedProbe;
  // The two sides of a branch have met, so it explains nothing.
  if (Into.Trace.Branch == Other.Trace.Branch &&
      Into.Trace.BranchTaken != Other.Trace.BranchTaken)
    Into.Trace.Branch = nullptr;
}

/// Merges any two paths that may be merged.
bool Merger::makeRoom(States &Set) {
  if (R.WhyPathsDropped || R.WhyGivenUp)
    return false;
  for (State &Late : reverse(Set))
    for (State &Early : make_range(Set.data(), &Late))
      if (mayMerge(Early, Late) && loss(Early, Late, Forbidden) < Forbidden) {
        merge(Early, std::exchange(Late, {}), /*IsLossy=*/true);
        Set.erase(&Late);
        return true;
      }
  return false;
}

void Merger::insert(States &Set, State &&New) {
  State *Nearest = nullptr;
  unsigned LeastLoss = Forbidden;
  size_t Similar = 0;
  for (State &Old : Set) {
    if (!mayMerge(Old, New))
      continue;
    ++Similar;
    Effort += New.Store.Cells.size() + New.Known.List.size();
    if (unsigned Lost = loss(Old, New, LeastLoss); Lost < LeastLoss) {
      LeastLoss = Lost;
      Nearest = &Old;
    }
    if (LeastLoss == NoLoss)
      break;
  }
  if (Effort > R.Refined.MaxEffort)
    R.giveUp(R.reach(Limit::Reanalyses));
  bool IsFull = Set.size() >= R.Max.Paths;
  if (LeastLoss == NoLoss) {
    merge(*Nearest, std::move(New), /*IsLossy=*/false);
    // The merged state may in turn make another one redundant.
    if (Set.size() > 1) {
      State Merged = std::move(*Nearest);
      Set.erase(Nearest);
      insert(Set, std::move(Merged));
    }
  } else if (Nearest && (IsFull || Similar >= (LeastLoss < DecisiveLoss
                                                   ? SimilarPaths
                                                   : DecisivePaths))) {
    merge(*Nearest, std::move(New), /*IsLossy=*/true);
  } else if (!IsFull || makeRoom(Set)) {
    Set.push_back(std::move(New));
  } else {
    R.dropPath();
  }
}

} // namespace cudactx::engine

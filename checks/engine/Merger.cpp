// The paths that have reached one point, and how they merge.

#include "engine/Merger.h"
#include "engine/Limits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

namespace {
/// What a merge would forget. From DecisiveLoss on it could invent a path.
enum Loss : unsigned {
  NoLoss = 0,
  ValueLoss = 1,
  FlagLoss = 4,
  DecisiveLoss = 1 << 16,
};
} // namespace

/// Walks two sorted lists together; an item that one lacks is null.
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

template <typename T>
static void mergeEach(std::vector<T> &Into, const std::vector<T> &Other) {
  for (auto [Mine, Theirs] : zip(Into, Other))
    Mine.merge(Theirs);
}

Merger::Merger(TermTable &Terms, const CallChainTable &Chains,
               size_t Operations)
    : Terms(Terms), Chains(Chains),
      SimilarPaths(std::clamp<size_t>(limits::PathOperations / (Operations + 1),
                                      1, limits::SimilarPaths)),
      DecisivePaths(
          std::clamp<size_t>(limits::DecisiveOperations / (Operations + 1), 2,
                             limits::DecisivePaths)) {}

/// Whether the runtime has run is worth keeping apart, but no later code is
/// written to undo it.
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
static unsigned countConflicts(const State &A, const State &B) {
  unsigned Count = 0;
  zipByKey(A.Known.List, B.Known.List, &Fact::Subject,
           [&](TermId, const Fact *InA, const Fact *InB) {
             Count += InA && InB && !InA->Values.overlaps(InB->Values);
           });
  return Count;
}

void Merger::findDecisive(const State &A, const State &B) {
  zipByKey(A.Known.List, B.Known.List, &Fact::Subject,
           [&](TermId Subject, const Fact *InA, const Fact *InB) {
             if (InA && InB && !InA->Values.overlaps(InB->Values))
               DecisiveFacts.insert(Subject);
           });
  zipByKey(A.Store.Cells, B.Store.Cells, &Cell::Address,
           [&](TermId Address, const Cell *InA, const Cell *InB) {
             if (InA && InB && InA->Value != InB->Value &&
                 !DecisiveCells.contains(Address) &&
                 !A.rangeOf(InA->Value, Terms)
                      .overlaps(B.rangeOf(InB->Value, Terms)))
               DecisiveCells.insert(Address);
           });
}

/// Drops from the middle, since the oldest and the newest matter most.
template <typename T, typename Test>
static void thin(std::vector<T> &List, size_t Limit, Test IsDispensable) {
  if (List.size() <= Limit)
    return;
  auto Last = List.end() - Limit / 4;
  List.erase(std::remove_if(List.begin() + Limit / 4, Last, IsDispensable),
             Last);
}

void Merger::trim(State &S) const {
  thin(S.Known.List, limits::Facts, [&](const Fact &F) {
    return !DecisiveFacts.contains(F.Subject) &&
           Terms[F.Subject].Is != Term::Status;
  });
  thin(S.Store.Cells, limits::Cells, [&](Cell C) {
    const Term &Value = Terms[C.Value];
    return Terms[C.Address].Is != Term::Local && !Value.isContext() &&
           !Value.isHandle() && Value.Is != Term::Heap &&
           Value.Is != Term::Parameter && !DecisiveCells.contains(C.Address);
  });
}

void Merger::add(States &Set, State &&New) {
  Set.push_back(std::move(New));
  if (Set.size() > 2 * limits::Paths)
    reduce(Set);
}

/// Compares each path with one that has another ledger. That is the most
/// similar of those nearby, as the others also differ in what has no bearing on
/// it.
void Merger::findDecisive(const States &Set) {
  const auto *Change = std::adjacent_find(
      Set.data(), Set.data() + Set.size(),
      [&](const State &A, const State &B) { return !oweAlike(A, B); });
  if (Change == Set.data() + Set.size())
    return;
  const State *Other = Change + 1;
  for (size_t I = 0; I < Set.size(); ++I) {
    if (I && !oweAlike(Set[I - 1], Set[I]))
      Other = &Set[I - 1];
    const State *Nearest = Other;
    unsigned Fewest = countConflicts(Set[I], *Other);
    for (const State &Rival : Set) {
      if (Fewest <= 1)
        break;
      if (!oweAlike(Rival, *Other))
        continue;
      if (unsigned Count = countConflicts(Set[I], Rival);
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
  findDecisive(Set);
  for (State &S : std::exchange(Set, {}))
    insert(Set, std::move(S));
}

bool Merger::mayMerge(const State &A, const State &B) const {
  if (A.Leaves != B.Leaves || !(A.Owned == B.Owned))
    return false;
  if (A.Leaves == Exit::EndProcess || (!A.Trace.Thrown && !B.Trace.Thrown))
    return true;
  if (!A.Trace.Thrown || !B.Trace.Thrown)
    return false;
  return Chains.leaf(A.Trace.Thrown).Is == Chains.leaf(B.Trace.Thrown).Is &&
         Chains.leaf(A.Trace.Exception).CaughtAs ==
             Chains.leaf(B.Trace.Exception).CaughtAs;
}

static bool differInTruth(Range A, Range B) {
  return (A.isZero() && B.NonZero) || (A.NonZero && B.isZero());
}

unsigned Merger::memoryLoss(const State &A, const State &B) {
  unsigned Total = NoLoss;
  zipByKey(
      A.Store.Cells, B.Store.Cells, &Cell::Address,
      [&](TermId Address, const Cell *InA, const Cell *InB) {
        if (InA && InB && InA->Value == InB->Value)
          return;
        TermId First = InA ? InA->Value : UnknownTerm;
        TermId Second = InB ? InB->Value : UnknownTerm;
        auto IsHeld = [&](TermId Value) {
          return any_of(A.Owned.Held,
                        [&](const OwnedRef &H) { return H.Handle == Value; });
        };
        if (IsHeld(First) || IsHeld(Second) ||
            (InA && InB && DecisiveCells.contains(Address) &&
             differInTruth(A.rangeOf(First, Terms), B.rangeOf(Second, Terms))))
          Total += DecisiveLoss;
        else if (Terms[First].Is == Term::Constant &&
                 Terms[Second].Is == Term::Constant)
          Total += FlagLoss;
        else
          Total += ValueLoss;
      });
  return Total;
}

unsigned Merger::factLoss(const State &A, const State &B,
                          bool SameMemory) const {
  unsigned Total = NoLoss, Differences = 0;
  bool ACovers = true, BCovers = true, Exact = true;
  zipByKey(A.Known.List, B.Known.List, &Fact::Subject,
           [&](TermId Subject, const Fact *InA, const Fact *InB) {
             Range First = InA ? InA->Values : Range();
             Range Second = InB ? InB->Values : Range();
             if (First == Second)
               return;
             ++Differences;
             ACovers &= First.covers(Second);
             BCovers &= Second.covers(First);
             Exact &= First.joinsExactly(Second);
             Total +=
                 DecisiveFacts.contains(Subject) ? DecisiveLoss : ValueLoss;
           });
  bool Lossless = ACovers || BCovers || (Differences == 1 && Exact);
  return Lossless && SameMemory ? NoLoss : Total;
}

unsigned Merger::loss(const State &A, const State &B) {
  unsigned Total = A.Store.Cells == B.Store.Cells ? NoLoss : memoryLoss(A, B);
  Total += factLoss(A, B, /*SameMemory=*/Total == NoLoss);
  if (A.Invalidated != B.Invalidated)
    Total += 4 * FlagLoss;
  // Which exits undo an acquisition tells a contract from a leak.
  if (A.Trace.Return && A.Undone != B.Undone &&
      !A.Trace.Failure != !B.Trace.Failure)
    Total += FlagLoss;
  return Total;
}

void Merger::mergeValues(State &Into, const State &Other) {
  std::vector<Cell> Cells;
  Cells.reserve(Into.Store.Cells.size());
  SmallVector<Fact, 4> NewFacts;
  auto IsFeatureless = [&](const State &S, TermId Value) {
    return Terms[Value].Is == Term::Opaque && S.rangeOf(Value, Terms).isAll();
  };
  zipByKey(
      Into.Store.Cells, Other.Store.Cells, &Cell::Address,
      [&](TermId Address, const Cell *Mine, const Cell *Theirs) {
        if (!Mine != !Theirs &&
            IsFeatureless(Mine ? Into : Other, (Mine ? Mine : Theirs)->Value))
          return Cells.push_back({Address, Terms.unique()});
        TermId A = Mine ? Mine->Value : Into.Store.load(Address, Terms);
        TermId B = Theirs ? Theirs->Value : Other.Store.load(Address, Terms);
        if (A && A == B)
          return Cells.push_back({Address, A});
        for (TermId Value : {A, B})
          if (Terms[Value].Is == Term::Parameter &&
              Terms[Terms.root(Address)].Is != Term::Local)
            Forgotten.insert(Value);
        Range Both = Into.rangeOf(A, Terms).hull(Other.rangeOf(B, Terms));
        Cells.push_back({Address, Terms.unique()});
        if (!Both.isAll())
          NewFacts.push_back({Cells.back().Value, Both});
      });
  Into.Store.Cells = std::move(Cells);

  std::vector<Fact> Common;
  zipByKey(Into.Known.List, Other.Known.List, &Fact::Subject,
           [&](TermId Subject, const Fact *Mine, const Fact *Theirs) {
             Range Both = (Mine ? Mine->Values : Into.rangeOf(Subject, Terms))
                              .hull(Theirs ? Theirs->Values
                                           : Other.rangeOf(Subject, Terms));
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

void Merger::merge(State &Into, State &&Other) {
  // The story that needs no failed call, or else the simpler one, is told.
  if (Into.Trace.Failure && !Other.Trace.Failure)
    std::swap(Into, Other);
  mergeValues(Into, Other);
  mergeEach(Into.Owned.Stack, Other.Owned.Stack);
  mergeEach(Into.Owned.Held, Other.Owned.Held);
  mergeEach(Into.Owned.CallerEffects, Other.Owned.CallerEffects);
  erase_if(Into.Invalidated, [&](const Invalidation &D) {
    return !is_contained(Other.Invalidated, D);
  });
  for (TermId Resource : Other.Freed)
    if (!is_contained(Into.Freed, Resource))
      Into.Freed.push_back(Resource);
  erase_if(Into.Unchecked, [&](UncheckedResult A) {
    return A.Failed && !is_contained(Other.Unchecked, A);
  });
  for (UncheckedResult A : Other.Unchecked)
    if (!A.Failed && !is_contained(Into.Unchecked, A))
      Into.Unchecked.push_back(A);
  Into.Undone |= Other.Undone;
  Into.LooksFailed &= Other.LooksFailed;
  Into.Past.include(Other.Past);
  if (!Into.ConsumingCall)
    Into.ConsumingCall = Other.ConsumingCall;
  if (!Into.Fatal && Into.Trace.Failure)
    Into.Fatal = Other.Fatal;
  // The two sides of a branch have met, so it explains nothing.
  if (Into.Trace.Branch == Other.Trace.Branch &&
      Into.Trace.BranchTaken != Other.Trace.BranchTaken)
    Into.Trace.Branch = nullptr;
}

void Merger::insert(States &Set, State &&New) {
  State *Nearest = nullptr;
  unsigned LeastLoss = ~0U;
  size_t Similar = 0;
  SmallBitVector Undone;
  for (State &Old : Set) {
    if (!mayMerge(Old, New))
      continue;
    ++Similar;
    Undone |= Old.Undone;
    unsigned Lost = loss(Old, New);
    if (Lost < LeastLoss) {
      LeastLoss = Lost;
      Nearest = &Old;
    }
    if (Lost == NoLoss)
      break;
  }
  if (LeastLoss == NoLoss ||
      (LeastLoss < DecisiveLoss && Similar >= SimilarPaths)) {
    // The merged state may in turn make another one redundant.
    merge(*Nearest, std::move(New));
    if (LeastLoss == NoLoss && Set.size() > 1) {
      State Merged = std::move(*Nearest);
      Set.erase(Set.begin() + (Nearest - Set.data()));
      insert(Set, std::move(Merged));
    }
    return;
  }
  // One that alone has undone something shows that others should have.
  if (Similar >= DecisivePaths && !New.Undone.test(Undone)) {
    DroppedSimilar = true;
    return;
  }
  Set.push_back(std::move(New));
  makeRoom(Set);
}

void Merger::makeRoom(States &Set) {
  if (Set.size() <= limits::Paths)
    return;
  auto Largest = std::max_element(Set.rbegin(), Set.rend(),
                                  [](const State &A, const State &B) {
                                    return A.Owned.size() < B.Owned.size();
                                  });
  Set.erase(std::next(Largest).base());
  Dropped = true;
}

} // namespace cudactx::engine

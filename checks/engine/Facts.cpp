// What the branches of a path have established: a range for each term.

#include "engine/Facts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace cudactx::engine {

using ir::Operator;

Range Range::success(api::Success Convention) {
  switch (Convention) {
  case api::Success::Zero:
  case api::Success::Unknown:
    return exactly(0);
  case api::Success::NonZero:
    return between(1, INT64_MAX);
  case api::Success::NonNegative:
    return between(0, INT64_MAX);
  case api::Success::Always:
    break;
  }
  return {};
}

Range Range::failure(api::Success Convention) {
  switch (Convention) {
  case api::Success::Zero:
  case api::Success::Unknown:
    return nonZero();
  case api::Success::NonZero:
    return exactly(0);
  case api::Success::NonNegative:
    return between(INT64_MIN, -1);
  case api::Success::Always:
    break;
  }
  return none();
}

bool Range::joinsExactly(Range Other) const {
  int64_t GapAfter = std::min(High, Other.High);
  int64_t GapBefore = std::max(Low, Other.Low);
  return GapAfter >= GapBefore || GapAfter + 1 == GapBefore ||
         (GapAfter == -1 && GapBefore == 1);
}

static Range shift(Range Values, int64_t By) {
  auto Move = [By](int64_t Bound) {
    int64_t Moved = 0;
    bool IsOpen = Bound == INT64_MIN || Bound == INT64_MAX;
    return IsOpen || AddOverflow(Bound, By, Moved) ? Bound : Moved;
  };
  return Range::between(Move(Values.Low), Move(Values.High));
}

static bool isBefore(const Fact &F, TermId T) { return F.Subject < T; }

Range Facts::stored(TermId T) const {
  // Most terms are younger than any that was tested.
  if (List.empty() || List.back().Subject < T)
    return {};
  auto It = lower_bound(List, T, isBefore);
  return It->Subject == T ? It->Values : Range();
}

void Facts::set(TermId T, Range Values) {
  auto It = lower_bound(List, T, isBefore);
  if (It != List.end() && It->Subject == T)
    It->Values = Values;
  else
    List.insert(It, {T, Values});
}

std::optional<bool> Facts::decide(const Term &Comparison,
                                  const TermTable &Terms) const {
  Range A = rangeOf(Comparison.Left, Terms);
  Range B = rangeOf(Comparison.Right, Terms);
  if (Comparison.is(Operator::Less)) {
    if (A.High < B.Low || A.Low >= B.High)
      return A.High < B.Low;
  } else if (!A.overlaps(B) || (A.Low == A.High && A == B)) {
    return A == B;
  }
  return std::nullopt;
}

Range Facts::rangeOf(TermId Id, const TermTable &Terms) const {
  Id = Terms.context(Id);
  const Term &T = Terms[Id];
  if (T.Is == Term::Constant || T.Is == Term::DefaultDevice)
    return Range::exactly(T.Number);
  if (T.isContext() || T.Is == Term::Function || T.Is == Term::Local ||
      T.Is == Term::Global || T.Is == Term::Field || T.Is == Term::Bound)
    return Range::between(1, INT64_MAX);
  if (T.isFoundDevice())
    return stored(Id).meet(Range::between(0, INT64_MAX));
  if (T.isComparison()) {
    if (std::optional<bool> Holds = decide(T, Terms))
      return Range::exactly(*Holds);
    return stored(Id).meet({0, 1});
  }
  if (T.is(Operator::Add) && Terms[T.Right].Is == Term::Constant)
    return shift(rangeOf(T.Left, Terms), Terms[T.Right].Number);
  if (T.is(Operator::Or)) {
    Range A = rangeOf(T.Left, Terms), B = rangeOf(T.Right, Terms);
    if (A.isZero() || B.isZero())
      return A.isZero() ? B : A;
    if (A.NonZero || B.NonZero)
      return stored(Id).meet(Range::nonZero());
  }
  return stored(Id);
}

bool Facts::constrain(TermId Id, Range Values, TermTable &Terms,
                      SmallVectorImpl<TermId> &Narrowed) {
  Id = Terms.context(Id);
  Range Old = rangeOf(Id, Terms), New = Old.meet(Values);
  if (New.isEmpty())
    return false;
  if (!Id || New == Old)
    return true;

  const Term &T = Terms[Id];
  if (T.isComparison())
    return constrainComparison(Id, New.NonZero, Terms, Narrowed);
  if (T.is(Operator::Add) && Terms[T.Right].Is == Term::Constant) {
    auto Back =
        static_cast<int64_t>(-static_cast<uint64_t>(Terms[T.Right].Number));
    return constrain(T.Left, shift(New, Back), Terms, Narrowed) &&
           (!New.NonZero || constrain(Terms.equal(Id, NullTerm),
                                      Range::truth(false), Terms, Narrowed));
  }
  if (!constrainOperands(T, New, Terms, Narrowed))
    return false;
  if (New.Low == New.High && New.Low != 0 &&
      stored(Terms.equal(Id, Terms.constant(New.Low))).isZero())
    return false;
  set(Id, New);
  Narrowed.push_back(Id);
  return true;
}

/// Statuses are gathered with `|=`, and truth values with `&=`.
bool Facts::constrainOperands(const Term &T, Range Values, TermTable &Terms,
                              SmallVectorImpl<TermId> &Narrowed) {
  bool IsOr = T.is(Operator::Or);
  if (!IsOr && !T.is(Operator::And))
    return true;
  for (auto [Self, Other] :
       {std::pair(T.Left, T.Right), std::pair(T.Right, T.Left)}) {
    Range Beside = rangeOf(Other, Terms);
    bool IsDecided = IsOr ? Values.isZero() || Beside.isZero()
                          : Terms[Self].isComparison() &&
                                (Values.NonZero || Beside == Range::exactly(1));
    if (IsDecided && !constrain(Self, Values, Terms, Narrowed))
      return false;
  }
  return true;
}

bool Facts::constrainComparison(TermId Id, bool Holds, TermTable &Terms,
                                SmallVectorImpl<TermId> &Narrowed) {
  const Term &T = Terms[Id];
  const Term &Left = Terms[T.Left], &Right = Terms[T.Right];
  auto Narrow = [&](TermId Side, int64_t Low, int64_t High) {
    return constrain(Side, Range::between(Low, High), Terms, Narrowed);
  };
  // The comparison is undecided, so no bound below overflows.
  if (T.is(Operator::Less)) {
    if (Right.Is == Term::Constant)
      return Holds ? Narrow(T.Left, INT64_MIN, Right.Number - 1)
                   : Narrow(T.Left, Right.Number, INT64_MAX);
    if (Left.Is == Term::Constant)
      return Holds ? Narrow(T.Right, Left.Number + 1, INT64_MAX)
                   : Narrow(T.Right, INT64_MIN, Left.Number);
  } else if (Right.Is == Term::Constant) {
    Range Known = rangeOf(T.Left, Terms);
    if (Holds)
      return Narrow(T.Left, Right.Number, Right.Number);
    if (Right.Number == 0)
      return constrain(T.Left, Range::nonZero(), Terms, Narrowed);
    if (Known.Low == Right.Number)
      return Narrow(T.Left, Right.Number + 1, INT64_MAX);
    if (Known.High == Right.Number)
      return Narrow(T.Left, INT64_MIN, Right.Number - 1);
  }
  set(Id, Range::exactly(Holds));
  Narrowed.push_back(Id);
  return true;
}

} // namespace cudactx::engine

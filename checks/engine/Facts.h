// What the branches of a path have established: a range for each term.

#ifndef CUDACTX_ENGINE_FACTS_H
#define CUDACTX_ENGINE_FACTS_H

#include "engine/Term.h"

namespace cudactx::engine {

/// An interval, from which zero may be left out.
struct Range {
  int64_t Low = INT64_MIN;
  int64_t High = INT64_MAX;
  bool NonZero = false;

  static Range exactly(int64_t N) { return {N, N, N != 0}; }
  static Range nonZero() { return {INT64_MIN, INT64_MAX, true}; }
  static Range none() { return {1, 0}; }
  static Range truth(bool Value) { return Value ? nonZero() : exactly(0); }
  static Range between(int64_t Low, int64_t High) {
    return Range{Low, High}.meet({});
  }
  static Range success(api::Success Convention);
  static Range failure(api::Success Convention);

  bool isEmpty() const { return Low > High; }
  bool isAll() const { return *this == Range(); }
  bool isZero() const { return Low == 0 && High == 0; }
  bool contains(int64_t N) const {
    return Low <= N && N <= High && (N || !NonZero);
  }
  bool overlaps(Range Other) const { return !meet(Other).isEmpty(); }
  bool covers(Range Other) const { return meet(Other) == Other; }
  Range meet(Range Other) const {
    Range Both{std::max(Low, Other.Low), std::min(High, Other.High),
               NonZero || Other.NonZero};
    if (Both.NonZero) {
      Both.Low += Both.Low == 0;
      Both.High -= Both.High == 0;
    }
    Both.NonZero |= Both.Low > 0 || Both.High < 0;
    return Both;
  }
  Range hull(Range Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High),
            NonZero && Other.NonZero};
  }
  /// Whether the hull has no value that neither range has.
  bool joinsExactly(Range Other) const;

  bool operator==(Range Other) const {
    return Low == Other.Low && High == Other.High && NonZero == Other.NonZero;
  }
};

struct Fact {
  TermId Subject;
  Range Values;

  bool operator==(const Fact &Other) const {
    return Subject == Other.Subject && Values == Other.Values;
  }
};

/// There is no solver: a comparison with a constant narrows the other side, and
/// any other condition is remembered as a whole.
class Facts {
public:
  Range rangeOf(TermId T, const TermTable &Terms) const;

  /// Returns false if the path cannot happen. Adds the terms whose ranges
  /// shrank to \p Narrowed.
  bool constrain(TermId T, Range Values, TermTable &Terms,
                 llvm::SmallVectorImpl<TermId> &Narrowed);

  void set(TermId T, Range Values);

  /// Sorted by subject.
  std::vector<Fact> List;

private:
  Range stored(TermId T) const;
  std::optional<bool> decide(const Term &Comparison,
                             const TermTable &Terms) const;
  bool constrainOperands(const Term &T, Range Values, TermTable &Terms,
                         llvm::SmallVectorImpl<TermId> &Narrowed);
  bool constrainComparison(TermId T, bool Holds, TermTable &Terms,
                           llvm::SmallVectorImpl<TermId> &Narrowed);
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_FACTS_H

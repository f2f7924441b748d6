// Finds the function or type whose pushes and pops, or retains and releases,
// do not add up, even where a caller's calls happen to make up for it.

#ifndef ORACLE_BALANCE_H
#define ORACLE_BALANCE_H

#include "Call.h"
#include <vector>

namespace oracle {

enum class Counter { Stack, References };

/// A call that changes a counter, or is a destroy, which may.
struct Change {
  Counter Of;
  int By;
  Call Made;
};

struct Imbalance {
  Counter Of;
  /// More was acquired than given back.
  bool IsSurplus;
  /// The calls of which one lacks its partner.
  std::vector<const Site *> Calls;
  /// The like calls of the same function and of its other objects.
  std::vector<const Site *> Bystanders;
};

class Balance {
public:
  /// A function starts that must leave both counters as it finds them.
  void enter() { Frames.emplace_back(); }
  /// That function returns or throws.
  std::vector<Imbalance> leave();
  /// The same, where nothing needs to add up.
  void discard() { Frames.pop_back(); }

  /// The function that holds \p Mark opens or closes an object of \p Type.
  void setOwner(const Site &Mark, unsigned Type) {
    Owners[Mark.caller()] = Type;
  }
  void record(const Change &Next);
  /// \p Retain is the latest that was recorded, and needs no release.
  void excuse(const Call &Retain);

private:
  /// Changes by counter and type. Type zero is the function's own code.
  using Frame = std::map<std::pair<Counter, unsigned>, std::vector<Change>>;

  bool addsUpWithoutDestroys(Counter Of) const;
  void addIfUnequal(const std::vector<Change> &Changes,
                    std::vector<Imbalance> &Found) const;
  unsigned ownerOf(const Site *At) const;

  std::vector<Frame> Frames;
  std::map<const Site *, unsigned> Owners;
  bool StackIsOff = false;
};

} // namespace oracle

#endif // ORACLE_BALANCE_H

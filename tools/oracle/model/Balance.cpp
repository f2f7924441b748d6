// Sums the changes of each function, and of each type that it uses.

#include "Balance.h"
#include <algorithm>

namespace oracle {

static bool hasDestroy(const std::vector<Change> &Changes) {
  return std::any_of(Changes.begin(), Changes.end(), [](const Change &Each) {
    return Each.Made.Does == Op::Destroy;
  });
}

static int sum(const std::vector<Change> &Changes) {
  int Sum = 0;
  for (const Change &Each : Changes)
    Sum += Each.By;
  return Sum;
}

/// A function may pop or release on behalf of an object that it leaves open.
bool Balance::addsUpWithoutDestroys(Counter Of) const {
  int Total = 0;
  for (const auto &[Key, Changes] : Frames.back())
    if (Key.first == Of && !hasDestroy(Changes))
      Total += sum(Changes);
  return Total == 0;
}

void Balance::addIfUnequal(const std::vector<Change> &Changes,
                           std::vector<Imbalance> &Found) const {
  const int Sum = sum(Changes);
  if (Sum == 0)
    return;
  Imbalance New = {Changes.front().Of, Sum > 0, {}, {}};
  for (const auto &[Key, Others] : Frames.back())
    for (const Change &Each : Others)
      if (Each.Of == New.Of && Each.By * Sum > 0)
        (&Others == &Changes ? New.Calls : New.Bystanders)
            .push_back(Each.Made.From);
  Found.push_back(New);
}

std::vector<Imbalance> Balance::leave() {
  std::vector<Imbalance> Found;
  // Whether a destroy pops depends on what other code left on the stack, so
  // code with a destroy is blamed only if nothing else is.
  for (const bool Destroys : {false, true}) {
    if (Destroys && StackIsOff)
      break;
    for (const auto &[Key, Changes] : Frames.back())
      if (hasDestroy(Changes) == Destroys &&
          (Destroys || !addsUpWithoutDestroys(Key.first)))
        addIfUnequal(Changes, Found);
    for (const Imbalance &Each : Found)
      StackIsOff |= Each.Of == Counter::Stack;
  }
  Frames.pop_back();
  return Found;
}

void Balance::record(const Change &Next) {
  if (!Frames.empty())
    Frames.back()[{Next.Of, ownerOf(Next.Made.From)}].push_back(Next);
}

void Balance::excuse(const Call &Retain) {
  if (!Frames.empty())
    Frames.back()[{Counter::References, ownerOf(Retain.From)}].pop_back();
}

unsigned Balance::ownerOf(const Site *At) const {
  for (; At; At = At->caller())
    if (const auto Found = Owners.find(At); Found != Owners.end())
      return Found->second;
  return 0;
}

} // namespace oracle

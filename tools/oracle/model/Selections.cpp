// Pairs each function's selections with its restores.

#include "Selections.h"
#include <utility>

namespace oracle {

void Selections::set(const Call &Next, int Device) {
  const bool Selects = std::exchange(JustSaved, false);
  if (Frames.empty())
    return;
  Frame &Own = Frames.back();
  if (!Selects) {
    Own.Open -= Own.Open > 0;
    return;
  }
  if (!Own.Open)
    Own = {0, Device, static_cast<int>(Next.Subject), {}};
  ++Own.Open;
  Own.Calls.push_back(Next.From);
}

Unrestored Selections::leave(int Device) {
  const Frame Own = std::move(Frames.back());
  Frames.pop_back();
  // An outer restore makes up for a missing inner one.
  if (!Own.Open || (Device == Own.Saved && Own.Selected != Own.Saved))
    return {};
  return {Own.Calls, Device != Own.Saved};
}

} // namespace oracle

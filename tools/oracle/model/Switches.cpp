// Pairs each function's switches of context with its restores.

#include "Switches.h"
#include <algorithm>
#include <utility>

namespace oracle {

void Switches::set(const Call &Next, const Stack &Entries, Time Now) {
  if (!std::exchange(JustSaved, false))
    return restore(Next.Subject);
  // On an empty stack the set makes an entry.
  const StackEntry Top = Entries.empty() ? StackEntry{0, Now} : Entries.back();
  if (!Frames.empty())
    Frames.back().push_back({Next.From, Top.Since, Top.Current, Next.Subject});
}

void Switches::failToSet(const Call &Next) {
  if (!std::exchange(JustSaved, false))
    restore(Next.Subject);
}

void Switches::restore(Handle Ctx) {
  if (Frames.empty())
    return;
  std::vector<Switch> &Open = Frames.back();
  const auto Match =
      std::find_if(Open.rbegin(), Open.rend(),
                   [&](const Switch &Each) { return Each.Saved == Ctx; });
  // An outer restore makes up for a missing inner one.
  if (Match != Open.rend())
    Open.erase(std::next(Match).base(), Open.end());
}

std::vector<SetLeft> Switches::leave(const Stack &Entries) {
  const std::vector<Switch> Open = std::move(Frames.back());
  Frames.pop_back();
  std::vector<SetLeft> Left;
  for (const StackEntry &Entry : Entries) {
    const Switch *First = nullptr;
    for (const Switch &Each : Open) {
      if (Each.Entry != Entry.Since)
        continue;
      if (!First)
        First = &Each;
      if (Each.Set != Each.Saved && Entry.Current != First->Saved)
        Left.push_back({Each.At, true});
      else if (Each.Set == Each.Saved || Each.Set == Entry.Current)
        Left.push_back({Each.At, false});
    }
  }
  return Left;
}

} // namespace oracle

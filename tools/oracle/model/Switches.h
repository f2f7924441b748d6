// Finds the function that sets a context and leaves without putting back the
// one that it saved. Unlike a device, a context is set in one entry of a stack,
// and a pop takes the set away with the entry.

#ifndef ORACLE_SWITCHES_H
#define ORACLE_SWITCHES_H

#include "Call.h"
#include <vector>

namespace oracle {

struct SetLeft {
  const Site *At;
  /// Another context is in place than the saved one.
  bool Shows;
};

class Switches {
public:
  /// A function starts that must put back each context that it saves.
  void enter() { Frames.emplace_back(); }
  /// That function returns or throws, and leaves \p Entries.
  std::vector<SetLeft> leave(const Stack &Entries);

  /// The next call of cuCtxSetCurrent is a switch. Any other may be a restore.
  void save() { JustSaved = true; }
  /// \p Next, at time \p Now, is about to replace the top of \p Entries.
  void set(const Call &Next, const Stack &Entries, Time Now);
  /// A switch that fails needs no restore, and a restore that fails was tried.
  void failToSet(const Call &Next);

private:
  struct Switch {
    const Site *At;
    /// Names the entry that it wrote, by when that was pushed.
    Time Entry;
    Handle Saved, Set;
  };

  void restore(Handle Ctx);

  /// For each running function, the switches that await their restore.
  std::vector<std::vector<Switch>> Frames;
  bool JustSaved = false;
};

} // namespace oracle

#endif // ORACLE_SWITCHES_H

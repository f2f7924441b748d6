// Finds the function that selects a device and leaves without putting back the
// one that it saved.

#ifndef ORACLE_SELECTIONS_H
#define ORACLE_SELECTIONS_H

#include "Call.h"
#include <vector>

namespace oracle {

struct Unrestored {
  /// The selections since the device was saved. There are none if all is well.
  std::vector<const Site *> Calls;
  /// Another device is current than the saved one.
  bool Shows = false;
};

class Selections {
public:
  /// A function starts that must put back each device that it saves.
  void enter() { Frames.emplace_back(); }
  /// That function returns or throws, with \p Device current.
  Unrestored leave(int Device);

  /// The next call of cudaSetDevice is a selection. Any other is a restore.
  void save() { JustSaved = true; }
  /// \p Next is about to replace \p Device.
  void set(const Call &Next, int Device);
  void failToSet() { JustSaved = false; }

private:
  struct Frame {
    /// How many selections await their restore.
    unsigned Open = 0;
    /// The device before the first of them, and the one that it selected.
    int Saved = 0, Selected = 0;
    std::vector<const Site *> Calls;
  };

  std::vector<Frame> Frames;
  bool JustSaved = false;
};

} // namespace oracle

#endif // ORACLE_SELECTIONS_H

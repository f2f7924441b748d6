// What a program does with each device. Whether one gets no work is a question
// about all of the program's paths, so the runs are added up.

#ifndef ORACLE_DEVICEUSE_H
#define ORACLE_DEVICEUSE_H

#include "Call.h"
#include <array>
#include <set>

namespace oracle {

struct DeviceUse {
  /// The runtime calls that start its primary context, unless it is active.
  std::set<const Site *> Starts;
  /// Something is made or computed on it.
  bool Works = false;
};
using DeviceUses = std::array<DeviceUse, Driver::Devices>;

inline void merge(DeviceUses &Into, const DeviceUses &From) {
  for (int Device = 0; Device < Driver::Devices; ++Device) {
    Into[Device].Starts.insert(From[Device].Starts.begin(),
                               From[Device].Starts.end());
    Into[Device].Works |= From[Device].Works;
  }
}

} // namespace oracle

#endif // ORACLE_DEVICEUSE_H

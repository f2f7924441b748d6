// Finds the device for a release, among the variables that are in reach.

#ifndef CUDACTX_FIX_PLAN_DEVICES_H
#define CUDACTX_FIX_PLAN_DEVICES_H

#include "fix/Plan.h"

namespace cudactx::fix {

/// A place at which a context is to be released.
struct ReleaseSite {
  Source In;
  uint32_t Offset = 0;
  /// The variable that has the handle, if any does.
  const Variable *Handle = nullptr;
  /// For a field: the address of its object, with the text before its name.
  Value Object;
  /// If the handle is an element, its index.
  std::string Subscript;
};

ReleaseSite releaseSiteOf(const EditableCall &Destroy);

/// An expression at \p End that should be the device of all of \p Starts. That
/// it is on every path in sight is for the verifier to show.
std::optional<Value> findDevice(const Program &Prog,
                                llvm::ArrayRef<EditableCall> Starts,
                                const ReleaseSite &End);

/// Whether a variable for the device can be declared beside the handle, and
/// would stay true.
bool canKeepDevice(const Program &Prog, llvm::ArrayRef<EditableCall> Starts,
                   const ReleaseSite &End);

/// Whether the access stores a new value, after the first.
inline bool changes(const Access &Use) { return Use.Is > Access::Init; }

inline bool initializes(const Access &Use) {
  return Use.Is == Access::NullInit || Use.Is == Access::Init;
}

inline bool storesNull(const Access &Use) {
  return Use.Is == Access::NullInit || Use.Is == Access::Null;
}

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PLAN_DEVICES_H

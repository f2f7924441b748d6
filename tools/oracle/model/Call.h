// One call that a program makes to the model, and the place it comes from.

#ifndef ORACLE_CALL_H
#define ORACLE_CALL_H

#include "Driver.h"
#include <cstdint>
#include <map>

namespace oracle {

/// A node of the program's call tree: a call instruction, as reached through
/// one chain of callers. The root stands for the code that runs the program.
class Site {
public:
  const Site *caller() const { return Caller; }
  uintptr_t returnAddress() const { return Address; }

  /// The call at \p Return in the function that this site calls.
  Site &inner(uintptr_t Return) {
    Site &Found = Inner[Return];
    Found.Caller = this;
    Found.Address = Return;
    return Found;
  }

  /// It is in the function that \p Other calls, or in one called from there.
  bool isUnder(const Site &Other) const {
    return Caller && (Caller == &Other || Caller->isUnder(Other));
  }

  /// It is in the same function as \p Other, or in one called from there.
  bool isUnderFunctionOf(const Site &Other) const {
    return Other.Caller && isUnder(*Other.Caller);
  }

private:
  const Site *Caller = nullptr;
  uintptr_t Address = 0;
  std::map<uintptr_t, Site> Inner;
};

enum class Op {
  Init,
  Create,
  Destroy,
  Retain,
  Release,
  Push,
  Pop,
  SetCurrent,
  GetCurrent,
  GetDevice,
  // From here on a call is the program's work, which a fix must keep as it is.
  SetDevice,
  PeerAccess,
  Reset,
  Synchronize,
  Make,
  Use,
  Free,
  Record,
  Launch,
  Step,
};

inline bool isWork(Op Does) { return Does >= Op::SetDevice; }

inline bool givesBack(Op Does) {
  return Does == Op::Destroy || Does == Op::Release || Does == Op::Pop;
}

struct Call {
  Op Does = Op::Step;
  /// The context, resource or device.
  Handle Subject = 0;
  /// The stream of a Record.
  Handle Stream = 0;
  /// What a Make makes.
  ResourceKind Kind = ResourceKind::Memory;
  const Site *From = nullptr;
};

} // namespace oracle

#endif // ORACLE_CALL_H

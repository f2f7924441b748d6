// What the analysis does not know, why, and where that began.
//
// The engine attaches uncertainties to paths and to issues. A check names the
// premises of each diagnostic, and one gate (rules/Selection.cpp) drops those
// whose premises are uncertain.

#ifndef CUDACTX_MODEL_UNCERTAINTY_H
#define CUDACTX_MODEL_UNCERTAINTY_H

#include "ir/Program.h"
#include "model/Heuristics.h"
#include "model/Limits.h"
#include "llvm/ADT/BitmaskEnum.h"
#include <array>
#include <variant>

namespace cudactx::model {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What an uncertainty affects, and what a diagnostic can take as a premise.
enum class Aspect : uint16_t {
  None = 0,
  /// The function's paths were all followed, and none is invented.
  Paths = 1 << 0,
  /// The push, reference or call that the issue is about is as it seems.
  Subject = 1 << 1,
  /// Every acquisition and undoing on the path was seen.
  Ownership = 1 << 2,
  /// Nothing else has pushed or popped.
  Stack = 1 << 3,
  /// Nothing else has made a context current on an empty stack.
  Current = 1 << 4,
  /// Nothing else has retained or created a context.
  References = 1 << 5,
  /// Nothing has popped, or released, since the path's last CUDA work.
  FinalPop = 1 << 6,
  FinalRelease = 1 << 7,
  /// The function's callers, and the other functions of its type or file, were
  /// all analysed.
  Callers = 1 << 8,
  /// The other functions of its type or file were all analysed.
  Siblings = 1 << 9,
  /// Nothing else has selected a device since the last selection in sight.
  Device = 1 << 10,
  /// Nothing else has made the context or device of the function's object
  /// current, or has asked what the caller left current.
  Activation = 1 << 11,
  LLVM_MARK_AS_BITMASK_ENUM(Activation)
};

/// The reasons that are neither a limit nor a heuristic.
enum class Cause : uint8_t {
  OpaqueCall,
  OpaqueDestructor,
  IndirectCall,
  StaticInitializer,
  BrokenFunction,
  Escape,
  UnknownHandle,
  LongLoop,
  LossyMerge,
  FailedCleanup,
  DriverGone,
  Fork,
  NullStore,
  AsksCurrent,
  /// Another diagnostic is about the same fault.
  OtherFault,
};

struct Uncertainty {
  using Reason = std::variant<Cause, Limit, Heuristic>;
  Reason Why;
  Aspect Affects;
  ir::FunctionId In;
  const ir::Location *At;
};

/// One sentence for --explain.
std::string describe(Uncertainty::Reason Why);

/// For each aspect, the first uncertainty that affects it.
class UncertaintySet {
public:
  /// \p U may be null. It counts for its own aspects, or else for \p As.
  void add(const Uncertainty *U) { add(U, U ? U->Affects : Aspect::None); }
  void add(const Uncertainty *U, Aspect As);
  void join(const UncertaintySet &Other, Aspect Except = Aspect::None);
  void remove(Aspect Settled) { Affected &= ~Settled; }

  Aspect affected() const { return Affected; }
  /// An uncertainty that affects one of the premises, or null.
  const Uncertainty *find(Aspect Premises) const;

private:
  std::array<const Uncertainty *, 12> First{};
  Aspect Affected = Aspect::None;
};

/// Owns the uncertainties of one analysis, one for each reason and place.
class UncertaintyTable {
public:
  const Uncertainty *get(const Uncertainty &U);

private:
  std::deque<Uncertainty> All;
  llvm::DenseMap<std::pair<const ir::Location *, uint32_t>, const Uncertainty *>
      Index;
};

} // namespace cudactx::model

#endif // CUDACTX_MODEL_UNCERTAINTY_H

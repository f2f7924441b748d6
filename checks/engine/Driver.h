// The model of the CUDA driver: what each primitive does to a path's ledger.
// A CUDA call and a callee's summary both come down to these.

#ifndef CUDACTX_ENGINE_DRIVER_H
#define CUDACTX_ENGINE_DRIVER_H

#include "engine/FunctionAnalysis.h"

namespace cudactx::engine {

/// The device of a reset by the runtime, which names none.
constexpr int64_t CurrentDevice = -1;

class Driver {
public:
  enum Mode : uint8_t {
    Direct,
    /// The effects are a callee's.
    Replay,
    /// The state is a scratch copy, so nothing is to be recorded.
    Preview,
  };
  Driver(FunctionAnalysis &R, State &S, Mode How = Direct)
      : R(R), Terms(R.Terms), S(S), How(How) {}

  void acquire(OwnedRef New);
  void push(const StackEntry &New);
  /// The runtime runs: on an empty stack it binds the primary context.
  void bindRuntime();
  /// Does a pop, set, destroy, detach, release or reset.
  void apply(CallerEffect Effect);

  /// Whether the path is known to hold a reference to the primary context.
  bool holdsPrimary(TermId Primary) const;
  /// Notes that CUDA work has run under everything that is owed.
  void noteWork();
  /// A call with no body counts as work where nothing else explains a push or a
  /// retain.
  void noteOpaqueWork();

private:
  void pop(CallerEffect Effect);
  void set(CallerEffect Effect);
  void destroy(CallerEffect Effect);
  void release(CallerEffect Effect);
  void reset(CallerEffect Effect);

  ChainId failedAcquisition(llvm::ArrayRef<api::Effect> Kinds) const;
  void popOwn(ChainId Call);
  void popEntryOfCaller();
  void leaveStack(CallerEffect &Effect, TermId Context);
  void drop(const OwnedRef &Held, ChainId Call);
  const OwnedRef *findReference(TermId Device) const;
  void passOn(const CallerEffect &Effect);
  /// Returns the making of a resource that was still allocated, if any.
  ChainId invalidate(TermId Context, ChainId Cause,
                     TermId UnlessHeld = UnknownTerm);
  void see(Issue Seen);

  FunctionAnalysis &R;
  TermTable &Terms;
  State &S;
  const Mode How;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_DRIVER_H

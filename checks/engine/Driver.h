// The model of the CUDA driver: what each primitive does to a path's ledger.
// A CUDA call and a callee's summary both come down to these.

#ifndef CUDACTX_ENGINE_DRIVER_H
#define CUDACTX_ENGINE_DRIVER_H

#include "engine/Run.h"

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
  Driver(Run &R, State &S, Mode How = Direct)
      : R(R), Terms(R.Terms), S(S), How(How) {}

  void acquire(Holding New);
  void push(const StackEntry &New);
  /// The runtime runs: on an empty stack it binds the primary context.
  void bindRuntime();
  /// Does a pop, set, destroy, detach, release or reset.
  void apply(OuterEffect Effect);

  /// Whether the path is known to hold a reference to the primary context.
  bool holdsPrimary(TermId Primary) const;
  /// Notes that CUDA work has run under everything that is owed.
  void noteWork();
  /// A call with no body counts as work where nothing else explains a push or a
  /// retain.
  void noteUnseenWork();

private:
  void pop(OuterEffect Effect);
  void set(OuterEffect Effect);
  void destroy(OuterEffect Effect);
  void release(OuterEffect Effect);
  void reset(OuterEffect Effect);

  EventId failedAttempt(llvm::ArrayRef<api::Effect> Kinds) const;
  void popOwn(EventId Call);
  void popEntryOfCaller();
  void leaveStack(OuterEffect &Effect, TermId Context);
  void drop(const Holding &Held, EventId Call);
  const Holding *findReference(TermId Device) const;
  void passOn(const OuterEffect &Effect);
  /// Returns the making of a resource that was still allocated, if any.
  EventId kill(TermId Context, EventId Cause, TermId UnlessHeld = UnknownTerm);
  void see(Sighting Seen);

  Run &R;
  TermTable &Terms;
  State &S;
  const Mode How;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_DRIVER_H

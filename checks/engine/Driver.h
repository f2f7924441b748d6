// The model of the CUDA driver: what each primitive does to what a path owns.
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
    /// The state is a scratch copy, so nothing is to be recorded.
    Preview,
  };
  Driver(FunctionAnalysis &R, State &S, Mode How = Direct)
      : R(R), Terms(R.Terms), S(S), How(How) {}

  /// Returns false if the path has no room for it.
  bool acquire(OwnedRef New);
  void push(const StackEntry &New);
  /// The runtime runs: on an empty stack it binds the primary context.
  void bindRuntime();
  /// Does a pop, set, bind, destroy, detach, release or reset.
  void apply(CallerEffect Effect);

  /// Whether the path is known to hold a reference to the primary context.
  bool holdsPrimary(TermId Primary) const;
  /// Notes that CUDA work has run under everything that is owed.
  void noteWork();

private:
  void pop(CallerEffect Effect);
  void set(CallerEffect Effect);
  void destroy(CallerEffect Effect);
  void destroyGreen(const CallerEffect &Effect, TermId Context);
  void detach(CallerEffect Effect, TermId Context);
  void release(CallerEffect Effect);
  void reset(CallerEffect Effect);

  ChainId failedAcquisition(llvm::ArrayRef<api::Effect> Kinds) const;
  void noteSet(CallerEffect &Effect, TermId Previous);
  void popOwn(ChainId Call);
  void popEntryOfCaller();
  void noteCurrent(TermId Context);
  void noteAcquisition();
  CallerEffect::Position findPosition(const CallerEffect &Effect,
                                      TermId Context) const;
  void endPrimaryIfLast(TermId Primary, ChainId Call);
  void leaveStack(CallerEffect &Effect, TermId Context);
  void drop(const OwnedRef &Held, ChainId Call);
  const OwnedRef *findReference(TermId Device) const;
  void passOn(const CallerEffect &Effect);
  void invalidate(TermId Context, ChainId Cause,
                  TermId UnlessHeld = UnknownTerm);
  template <typename Kind>
  void record(Kind Found, const Uncertainty *Unsure = nullptr) {
    if (How != Preview)
      R.record(Found, R.witness(S), Unsure);
  }

  FunctionAnalysis &R;
  TermTable &Terms;
  State &S;
  const Mode How;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_DRIVER_H

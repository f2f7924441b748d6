// What a function does, in terms of its parameters and of what it finds on
// entry. Wrappers, error helpers, guards, lambdas and deleters are all this.

#ifndef CUDACTX_ENGINE_SUMMARY_H
#define CUDACTX_ENGINE_SUMMARY_H

#include "engine/State.h"

namespace cudactx::engine {

/// A demand that a CUDA call makes, and that only a caller can judge. Demands
/// are kept apart from the outcomes, each under its own conditions, so that
/// paths which differ only in the work that they do can merge.
struct Requirement {
  enum Kind : uint8_t {
    Current,     ///< The call runs in the context Subject.
    Handle,      ///< The call is given the context or resource Subject.
    SameContext, ///< The resource Subject must belong to the context Other.
    /// Subject was used after the release Cause, which is a fault unless a
    /// caller holds the primary context Other.
    AfterRelease,
  };
  Kind Is = Current;
  ChainId Call = NoChain;
  TermId Subject = UnknownTerm;
  TermId Other = UnknownTerm;
  ChainId Cause = NoChain;
  ChainId Failure = NoChain;
  /// Unseen code may have made a context current.
  bool Excused = false;
  /// The callee made the context current itself.
  bool BringsContext = false;
  /// A retain has come before, which revives a primary context.
  bool AfterRetain = false;
  std::vector<Fact> Conditions;
  /// What the function has ended by then.
  std::vector<CallerEffect> After;
};

struct Summary {
  enum Status : uint8_t { Pending, Complete, GivenUp };
  Status Is = Pending;

  /// The final states: their facts are the conditions, and their memory and
  /// ledgers the effects. The result is in the cell at ResultCell.
  States Outcomes;
  TermId ResultCell = UnknownTerm;
  /// Some paths were not followed, so there may be calls that no outcome fits.
  bool IsPartial = false;
  std::vector<Requirement> Requirements;
  /// The inputs that it hands to code out of sight.
  std::vector<TermId> Escapes;
  /// The inputs that it calls. Where one is known, the body is interpreted in
  /// place of the summary.
  std::vector<TermId> Callbacks;
  /// The inputs that it passes to free or delete.
  std::vector<TermId> Frees;

  /// It, or a callee, makes resources or runs kernels, as teardown does not.
  bool IsProductive = false;
  /// The kinds of resource that it frees, as bits.
  uint32_t FreedKinds = 0;

  struct Caller {
    ir::FunctionId In;
    const ir::Op *Call;
  };
  /// The calls in the source that were followed to it.
  std::vector<Caller> Callers;

  bool frees(api::Resource Kind) const {
    return FreedKinds >> static_cast<unsigned>(Kind) & 1;
  }
  bool hasEffect(CallerEffect::Kind Effect) const {
    for (const State &Outcome : Outcomes)
      for (const CallerEffect &CallerEffects : Outcome.Owned.CallerEffects)
        if (CallerEffects.Is == Effect)
          return true;
    return false;
  }
  bool endsContext() const {
    return hasEffect(CallerEffect::Release) || hasEffect(CallerEffect::Destroy);
  }
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SUMMARY_H

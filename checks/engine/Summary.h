// What a function does, in terms of its parameters and of what it finds on
// entry. Wrappers, error helpers, guards, lambdas and deleters are all this.

#ifndef CUDACTX_ENGINE_SUMMARY_H
#define CUDACTX_ENGINE_SUMMARY_H

#include "engine/State.h"

namespace cudactx::engine {

/// Something that a CUDA call needs, and that only a caller can check. Each is
/// kept apart from the outcomes, under its own conditions, so that paths which
/// differ only in the work that they do can merge.
struct Requirement {
  enum Kind : uint8_t {
    Current,     ///< The call runs in the context Subject.
    Handle,      ///< The call is given the context or resource Subject.
    SameContext, ///< The resource Subject must belong to the context Other.
    /// Subject was used after the release Cause, which is a fault unless a
    /// caller holds the primary context Other.
    AfterRelease,

    // The rest exist only in programs that select devices, fork or add
    // callbacks. A device is given as its primary context.

    SameDevice, ///< The resource Subject must belong to the device of Other.
    OnDevice,   ///< The call selects, or works on, the device Subject.
    /// The call needs the driver. Cause is a fork that it is in the child of.
    Usable,
    Callback, ///< The function Subject becomes a host function.
  };
  Kind Is = Current;
  ChainId Call = NoChain;
  TermId Subject = UnknownTerm;
  TermId Other = UnknownTerm;
  ChainId Cause = NoChain;
  ChainId Failure = NoChain;
  /// Why a context may be current though the caller has none.
  const Uncertainty *MayHaveContext = nullptr;
  /// The callee made the context current itself.
  bool BringsContext = false;
  /// A retain has come before, which revives a primary context.
  bool AfterRetain = false;
  /// See ContextSwap::find().
  std::optional<ChainId> SwappedBy;
  std::vector<Fact> Conditions;
  /// What the function has ended by then.
  std::vector<CallerEffect> After;
  /// What is unknown on the way from the function's entry to the call.
  UncertaintySet Unknown;

  bool isAboutContext() const { return Is < SameDevice; }
};

struct Summary {
  enum Status : uint8_t { Pending, Complete, GivenUp };
  Status Is = Pending;
  /// Set if, and only if, it was given up on.
  const Uncertainty *WhyGivenUp = nullptr;
  /// A push or pop, here or in a callee, whose fault the outcomes leave out.
  ChainId StackFault = NoChain;

  /// The final states: their facts are the conditions, and their memory and
  /// ownership the effects. The result is in the cell at ResultCell.
  States Outcomes;
  TermId ResultCell = UnknownTerm;
  /// A loop was left early, so there may be calls that no outcome fits.
  const Uncertainty *CutLoop = nullptr;
  /// The conditions and values of the outcomes that merging has made imprecise.
  std::vector<TermId> Imprecise;
  /// The addresses of stores that a limit has left out of the outcomes.
  std::vector<TermId> DroppedStores;

  std::vector<Requirement> Requirements;
  /// The subjects of the requirements that a limit has left out.
  std::vector<TermId> DroppedRequirements;
  /// Set if a limit has left out some of the work on devices.
  const Uncertainty *MissesDeviceWork = nullptr;
  /// The inputs that some path hands to code out of sight.
  std::vector<TermId> Escapes;
  /// The inputs that it calls. Where one is known, the body is interpreted in
  /// place of the summary.
  std::vector<TermId> Callbacks;
  /// The inputs that it passes to free or delete.
  std::vector<TermId> Frees;
  /// The parameters that it passes to CUDA as the destination of a copy.
  std::vector<TermId> CopyTargets;

  /// It, or a callee, makes resources or runs kernels, as teardown does not.
  bool IsProductive = false;
  /// The kinds of resource that it frees, as bits.
  uint32_t FreedKinds = 0;

  bool frees(api::Resource Kind) const {
    return FreedKinds >> static_cast<unsigned>(Kind) & 1;
  }
  /// The results that the function may have in \p Outcome.
  Range resultOf(const State &Outcome, const TermTable &Terms) const {
    return Outcome.rangeOf(Outcome.Store.find(ResultCell), Terms);
  }
  /// Whether some outcome holds a context or a reference.
  bool acquires() const {
    return llvm::any_of(Outcomes,
                        [](const State &O) { return !O.Owned.Held.empty(); });
  }
  bool doesWork() const {
    return llvm::any_of(Outcomes,
                        [](const State &O) { return O.Past.DidWork; });
  }
  /// Whether some outcome leaves one less at the address than it found.
  bool countsDown(TermId Address, const TermTable &Terms) const {
    return llvm::any_of(Outcomes, [&](const State &O) {
      return Terms.isDecrementOf(O.Store.find(Address), Address);
    });
  }
  bool hasEffect(CallerEffect::Kind Is) const {
    for (const State &Outcome : Outcomes)
      for (const CallerEffect &Effect : Outcome.Owned.CallerEffects)
        if (Effect.Is == Is)
          return true;
    return false;
  }
  bool endsContext() const {
    return hasEffect(CallerEffect::Release) || hasEffect(CallerEffect::Destroy);
  }
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SUMMARY_H

// What the rules share while they go through the evidence, and the rules.

#ifndef CUDACTX_RULES_INQUIRY_H
#define CUDACTX_RULES_INQUIRY_H

#include "rules/Draft.h"
#include "rules/Relations.h"

namespace cudactx::rules {

struct Inquiry : Narrator, Relations {
  Inquiry(const engine::Engine &E, const Options &Opts)
      : Narrator(E), Relations(E), E(E), Terms(E.Terms), Events(E.Events),
        Opts(Opts) {}

  llvm::ArrayRef<engine::Sighting> seen(engine::Sighting::Kind Is) const {
    return E.Seen.of(Is);
  }
  Draft &warn(Check Kind, engine::EventId Shown, const llvm::Twine &Message) {
    return Drafts.emplace_back(E, Kind, Shown, Message);
  }
  /// Whether a caller undoes what the outermost call does, or supplies what it
  /// undoes.
  bool isPairedByCaller(engine::EventId Chain) const {
    return E.Seen.PairedByCaller.contains(Events[outermost(Chain)].Op);
  }
  /// The index in Lives of the context that the event creates or retains.
  std::optional<size_t> lifeOf(engine::EventId Start) const {
    auto It = LifeIndex.find(Events.site(Start));
    return It == LifeIndex.end() ? std::nullopt : std::optional(It->second);
  }
  void offerRetain(Draft &D, engine::EventId Create) const {
    if (std::optional<size_t> Life = lifeOf(Create))
      D.Result.Cure = {Remedy::CreateToRetain, *Life, site(written(Create))};
  }

  const engine::Engine &E;
  const engine::TermTable &Terms;
  const engine::EventTable &Events;
  const Options &Opts;

  std::deque<Draft> Drafts;
  std::vector<ContextLife> Lives;
  /// The call that starts each of Lives.
  std::vector<engine::EventId> Starts;
  llvm::DenseMap<const ir::Op *, size_t> LifeIndex;
  /// For a create, the destroy that ends its context along with an object that
  /// should not take it along.
  llvm::DenseMap<const ir::Op *, engine::EventId> DiesWithObject;
};

/// Fills in Lives. The rules below need them, and run in this order.
void traceLives(Inquiry &Q);
/// destroy-in-destructor.
void checkTeardown(Inquiry &Q);
/// destroy-unowned.
void checkDestroyRights(Inquiry &Q);
/// runtime-mixing and requires-primary.
void checkMixing(Inquiry &Q);
/// retain-release and context-leak.
void checkLeaks(Inquiry &Q);
/// The other half of retain-release.
void checkReleases(Inquiry &Q);
/// push-pop.
void checkStack(Inquiry &Q);
/// no-current-context.
void checkEmptyStacks(Inquiry &Q);
/// use-after-destroy, cross-context and device-reset.
void checkResources(Inquiry &Q);
/// static-destructor.
void checkShutdown(Inquiry &Q);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_INQUIRY_H

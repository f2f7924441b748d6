// What the rules share while they go through the evidence, and the rules.

#ifndef CUDACTX_RULES_CHECKCONTEXT_H
#define CUDACTX_RULES_CHECKCONTEXT_H

#include "rules/DiagnosticBuilder.h"
#include "rules/Relations.h"

namespace cudactx::rules {

struct CheckContext : DiagnosticNames, Relations {
  CheckContext(const engine::Engine &E, const Options &Opts)
      : DiagnosticNames(E), Relations(E), E(E), Terms(E.Terms),
        Chains(E.Chains), Opts(Opts) {}

  llvm::ArrayRef<engine::Issue> seen(engine::Issue::Kind Is) const {
    return E.Seen.of(Is);
  }
  DiagnosticBuilder &warn(Check Kind, engine::ChainId Shown,
                          const llvm::Twine &Message) {
    return Builders.emplace_back(E, Kind, Shown, Message);
  }
  /// Whether a caller undoes what the outermost call does, or supplies what it
  /// undoes.
  bool isPairedByCaller(engine::ChainId Chain) const {
    return E.Seen.PairedByCaller.contains(Chains[outermost(Chain)].Op);
  }
  /// The index in Lives of the context that the event creates or retains.
  std::optional<size_t> lifeOf(engine::ChainId Start) const {
    auto It = LifeIndex.find(Chains.site(Start));
    return It == LifeIndex.end() ? std::nullopt : std::optional(It->second);
  }
  void offerRetain(DiagnosticBuilder &D, engine::ChainId Create) const {
    if (std::optional<size_t> Life = lifeOf(Create))
      D.Result.Plan = {FixPlan::CreateToRetain, *Life, site(written(Create))};
  }

  const engine::Engine &E;
  const engine::TermTable &Terms;
  const engine::CallChainTable &Chains;
  const Options &Opts;

  std::deque<DiagnosticBuilder> Builders;
  std::vector<ContextLifetime> Lives;
  /// The call that starts each of Lives.
  std::vector<engine::ChainId> Starts;
  llvm::DenseMap<const ir::Op *, size_t> LifeIndex;
  /// For a create, the destroy that ends its context along with an object that
  /// should not take it along.
  llvm::DenseMap<const ir::Op *, engine::ChainId> DiesWithObject;
};

/// Fills in Lives. The rules below need them, and run in this order.
void traceLives(CheckContext &Q);
/// destroy-in-destructor.
void checkTeardown(CheckContext &Q);
/// destroy-unowned.
void checkDestroyRights(CheckContext &Q);
/// runtime-mixing and requires-primary.
void checkMixing(CheckContext &Q);
/// retain-release and context-leak.
void checkLeaks(CheckContext &Q);
/// The other half of retain-release.
void checkReleases(CheckContext &Q);
/// push-pop.
void checkStack(CheckContext &Q);
/// no-current-context.
void checkEmptyStacks(CheckContext &Q);
/// use-after-destroy, cross-context and device-reset.
void checkResources(CheckContext &Q);
/// static-destructor.
void checkShutdown(CheckContext &Q);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_CHECKCONTEXT_H

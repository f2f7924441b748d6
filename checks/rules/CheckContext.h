// What a check is given: the engine's results, and a way to report.

#ifndef CUDACTX_RULES_CHECKCONTEXT_H
#define CUDACTX_RULES_CHECKCONTEXT_H

#include "rules/DiagnosticBuilder.h"
#include "rules/Families.h"
#include "rules/Lifetimes.h"
#include "rules/Teardowns.h"

namespace cudactx::rules {

/// A call that a check has looked at and found nothing wrong with.
struct Dismissal {
  Check By;
  ChainId Call;
  Exemption Why;
};

/// No check sees what another has reported, so they can run in any order.
class CheckContext : public DiagnosticNames {
public:
  CheckContext(const Engine &E, const Settings &Options)
      : DiagnosticNames(E), Terms(E.Terms), Chains(E.Chains),
        Entries(E.Entries), Options(Options), Related(E), Family(E, Related),
        Contexts(*this, Related), Teardowns(findTeardowns(*this, Related)) {}

  void run(Check Which, void (*Function)(CheckContext &)) {
    Running = Which;
    Function(*this);
  }

  template <typename Kind> llvm::ArrayRef<Issue<Kind>> issues() const {
    return E.Results.issues<Kind>();
  }
  /// Whether a caller undoes what the outermost call does, or supplies what it
  /// undoes.
  bool isPairedByCaller(ChainId Chain) const {
    return E.Results.PairedByCaller.contains(Chains[outermost(Chain)].Op);
  }
  /// Whether a caller does its own work in the context that the outermost call
  /// makes current.
  bool isReliedOn(ChainId Chain) const {
    return E.Results.ReliedOn.contains(Chains[outermost(Chain)].Op);
  }

  /// What is current when such a function returns is of no concern to anyone.
  Exemption endsWithItsThread(ir::FunctionId F) const {
    if (Entries.isMain(F) || Entries.isThreadEntry(F))
      return "the stack ends with the thread";
    return Entries.mayBeThreadEntry(F) ? Heuristic::ThreadEntryType
                                       : Exemption();
  }
  /// "'Encoder::context'", or "its object's context".
  std::string storedName(const Activator &By) const {
    std::string Name = Related.holderName(Terms.holder(By.Address));
    if (!Name.empty())
      return "'" + Name + "'";
    return By.Kind == Stored::Device ? "its object's device"
                                     : "its object's context";
  }

  /// Starts a diagnostic at the link \p At, for something seen on \p Path.
  DiagnosticBuilder &warn(const Witness &Path, ChainId At,
                          const llvm::Twine &Message) {
    return Builders.emplace_back(E, Running, Path, At, Message);
  }
  /// Returns whether there is an exemption, which --explain then gives.
  bool dismiss(ChainId Call, Exemption Why) {
    if (Why)
      Dismissals.push_back({Running, Call, Why});
    return static_cast<bool>(Why);
  }
  /// Offers to retain the primary context in place of the create.
  void offerRetain(DiagnosticBuilder &D, ChainId Create) const {
    if (std::optional<size_t> Index = Contexts.indexOf(Create))
      D.fixWith(FixRequest::CreateToRetain, written(Create))
          .Result.Request.Lifetime = *Index;
  }
  /// Offers to release what \p Retain has retained, in place of the destroy.
  void offerRelease(DiagnosticBuilder &D, ChainId Destroy,
                    ChainId Retain) const {
    if (std::optional<size_t> Index = Contexts.indexOf(Retain))
      D.fixWith(FixRequest::DestroyToRelease, written(Destroy))
          .Result.Request.Lifetime = *Index;
  }
  /// Offers to do for the call what its function's siblings do.
  void offerActivation(DiagnosticBuilder &D,
                       const SkippedActivation &Skipped) const {
    D.fixWith(FixRequest::Activate, Skipped.InMember);
    for (const Activator *Other :
         Family.workingSiblings(Skipped.Member, Skipped.Sibling->Kind))
      D.withModel(Other->Call, Other->Restores);
  }

  const TermTable &Terms;
  const CallChainTable &Chains;
  const model::EntryModel &Entries;
  const Settings &Options;
  const Relations Related;
  const Families Family;
  const Lifetimes Contexts;
  const std::vector<Teardown> Teardowns;

  std::deque<DiagnosticBuilder> Builders;
  std::vector<Dismissal> Dismissals;

private:
  Check Running = {};
};

#define CHECK(Id, ...) void check##Id(CheckContext &C);
#include "support/Checks.def"

} // namespace cudactx::rules

#endif // CUDACTX_RULES_CHECKCONTEXT_H

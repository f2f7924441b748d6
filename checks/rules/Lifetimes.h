// Pieces together the lifetime of each context: for the checks, the fixes and
// the map.

#ifndef CUDACTX_RULES_LIFETIMES_H
#define CUDACTX_RULES_LIFETIMES_H

#include "rules/DiagnosticNames.h"
#include "rules/Relations.h"

namespace cudactx::rules {

struct Lifetimes {
  Lifetimes(const DiagnosticNames &Names, const Relations &Related);

  /// The position in All of the context that the call creates or retains.
  std::optional<size_t> indexOf(ChainId Start) const {
    auto It = Index.find(Chains.site(Start));
    return It == Index.end() ? std::nullopt : std::optional(It->second);
  }
  /// Whether it is known that nothing in sight destroys or releases it, except
  /// to back out after a failure.
  bool hasNoEnd(ChainId Start) const {
    std::optional<size_t> Found = indexOf(Start);
    return Found &&
           llvm::all_of(All[*Found].Ends,
                        std::mem_fn(&ContextLifetime::End::OnlyBacksOut));
  }

  const CallChainTable &Chains;
  std::vector<ContextLifetime> All;
  /// The call that starts each of All.
  std::vector<ChainId> Starts;
  llvm::DenseMap<const ir::Op *, size_t> Index;
};

} // namespace cudactx::rules

#endif // CUDACTX_RULES_LIFETIMES_H

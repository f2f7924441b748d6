// Everything that the engine has found out about a program, for the checks.

#ifndef CUDACTX_ENGINE_ANALYSISRESULTS_H
#define CUDACTX_ENGINE_ANALYSISRESULTS_H

#include "engine/Issue.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace cudactx::engine {

/// Where the values that a field or a global is given come from.
struct Origins {
  /// Handles from a create, a retain, an attach and the like.
  llvm::SmallVector<TermId, 1> Handles;
  /// The fields and globals that it is copied from.
  llvm::SmallVector<ir::Symbol, 1> CopiedFrom;
  /// The functions that store an argument in it.
  llvm::SmallVector<ir::FunctionId, 1> GivenTo;
  bool Unknown = false;
};

template <typename Kind> using IssueList = std::vector<Issue<Kind>>;

/// The issues of one kind in the function that is being analysed.
template <typename Kind> class IssueSet {
public:
  void insert(Issue<Kind> New) {
    auto [It, IsNew] =
        Index.try_emplace({New.key(), New.Unknown.affected()}, Issues.size());
    if (IsNew)
      Issues.push_back(std::move(New));
    else if (New.Trace.FailureCount < Issues[It->second].Trace.FailureCount)
      Issues[It->second] = std::move(New);
  }

  IssueList<Kind> Issues;

private:
  std::map<std::pair<decltype(std::declval<Kind>().key()), Aspect>, size_t>
      Index;
};

struct AnalysisResults {
  template <typename Kind> llvm::ArrayRef<Issue<Kind>> issues() const {
    return std::get<IssueList<Kind>>(Issues);
  }
  /// \p Unsure, if any, holds for every issue of the set.
  template <typename Kind>
  void append(IssueSet<Kind> &Set, const Uncertainty *Unsure) {
    for (Issue<Kind> &Found : Set.Issues) {
      Found.Unknown.add(Unsure, Aspect::Paths);
      std::get<IssueList<Kind>>(Issues).push_back(std::move(Found));
    }
  }

  ForEachIssueKind<IssueList> Issues;
  llvm::MapVector<ir::Symbol, Origins> Holders;
  /// For an acquisition a call that undoes it, and the other way round. Every
  /// call on the way to one is a key.
  llvm::DenseMap<const ir::Op *, ChainId> Partners;
  /// Those of the keys whose partner is in a caller of their function.
  llvm::DenseSet<const ir::Op *> PairedByCaller;
  /// The pushes and creates that a caller relies on for its own work.
  llvm::DenseSet<const ir::Op *> ReliedOn;
  /// The creates and retains whose handle some path leaves in a global.
  llvm::DenseSet<const ir::Op *> KeptInGlobal;
  /// For a create, a faulty push or pop that may run while its context lives.
  llvm::DenseMap<const ir::Op *, ChainId> StackFaults;
  /// The functions that code out of sight is given while a context is current,
  /// and may call there and then.
  llvm::DenseSet<ir::FunctionId> PassedUnderContext;
  /// For the call that makes a resource, why its device may not be the one
  /// that was last selected.
  llvm::DenseMap<ChainId, const Uncertainty *> MadeOnUnknownDevice;
  /// Each limit that a function has reached, and where it first did.
  llvm::MapVector<std::pair<ir::FunctionId, unsigned>, const Uncertainty *>
      LimitsReached;
  /// The same for the heuristics that rule paths out.
  llvm::MapVector<std::pair<ir::FunctionId, unsigned>, const Uncertainty *>
      Assumptions;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_ANALYSISRESULTS_H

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
  /// It is an array, and some context in it is not at the index of its device.
  bool IsOutOfOrder = false;
};

enum class ObligationKind : uint8_t { Stack, Ref, Set };

/// Where a function owes the undoing of one of its calls, and where it does it.
struct Debt {
  /// A return, a throw or a jump.
  struct Exit {
    const ir::Location *At;
    /// Every path owes it there, and not only some.
    bool IsAlways;
    bool IsFaulty;
  };

  std::vector<Exit> Exits;
  llvm::SmallVector<const ir::Op *, 2> Undos;
  /// Some exit is right to leave it to the caller.
  bool IsHandedOn = false;
  /// An exception from a callee skips the undoing.
  bool IsSkippedByException = false;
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

  /// Adds what the next function has shown.
  void merge(AnalysisResults &&Later);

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
  /// The same, each with a function that does so.
  llvm::DenseSet<std::pair<ir::FunctionId, const ir::Op *>> KeptInGlobalBy;
  /// For a create, a faulty push or pop that may run while its context lives.
  llvm::DenseMap<const ir::Op *, ChainId> StackFaults;
  /// Pairs of nested pushes where one pop takes the upper entry on one path,
  /// and the lower on another; and pushes that outlast the context beneath.
  llvm::MapVector<const ir::Op *, ChainId> PoppedOutOfOrder;
  /// The functions that code out of sight is given while a context is current,
  /// and may call there and then.
  llvm::DenseSet<ir::FunctionId> PassedUnderContext;
  /// For the call that makes a resource, why its device may not be the one
  /// that was last selected.
  llvm::DenseMap<ChainId, const Uncertainty *> MadeOnUnknownDevice;
  /// For the call that makes a resource, the selection that it runs under.
  llvm::DenseMap<ChainId, ChainId> MadeUnder;
  /// The calls that are given memory of the current device.
  llvm::DenseSet<const ir::Op *> UsesOwnMemory;
  /// For the start of a thread, the call that made its starter's context
  /// current.
  llvm::DenseMap<const ir::Op *, ChainId> CurrentAtSpawn;
  /// For the pushes, acquisitions and sets of each function that has an issue.
  std::map<std::pair<const ir::Op *, ObligationKind>, Debt> Debts;
  /// The destroys and resets after which CUDA work goes on.
  llvm::DenseSet<const ir::Op *> WorkFollows;
  /// The calls whose resource is freed on some path, and those whose resource
  /// is freed even though its context has ended.
  llvm::DenseSet<const ir::Op *> FreedSites;
  llvm::DenseSet<const ir::Op *> FreedTooLate;
  /// The fields and globals that hold a resource, and those that are freed.
  llvm::MapVector<ir::Symbol, TermId> ResourceHolders;
  llvm::DenseSet<ir::Symbol> FreedHolders;
  /// What is made in a loop and freed outside one, by the call that makes it;
  /// and the calls of which something is freed in a loop.
  llvm::MapVector<const ir::Op *, TermId> FreedAfterLoop;
  llvm::DenseSet<const ir::Op *> FreedInLoop;
  /// The creates that are in a loop of their function.
  llvm::DenseSet<const ir::Op *> CreatesInLoop;
  /// Each limit that a function has reached, and where it first did.
  llvm::MapVector<std::pair<ir::FunctionId, unsigned>, const Uncertainty *>
      LimitsReached;
  /// The same for the heuristics that rule paths out.
  llvm::MapVector<std::pair<ir::FunctionId, unsigned>, const Uncertainty *>
      Assumptions;
};

/// What the analysis of one function adds to the results and to the EntryModel.
struct FunctionResults : AnalysisResults {
  /// By callee and operation: the caller, and whether the call is in a loop.
  llvm::MapVector<std::pair<ir::FunctionId, const ir::Op *>,
                  std::pair<ir::FunctionId, bool>>
      Calls;
  /// See EntryModel::addUnknownCaller() and addRepetition().
  llvm::MapVector<ir::FunctionId, const Uncertainty *> MissedCallees;
  llvm::DenseSet<ir::FunctionId> Repeated;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_ANALYSISRESULTS_H

// What the engine saw happen. The rules decide which of it is a finding.

#ifndef CUDACTX_ENGINE_ANALYSISRESULTS_H
#define CUDACTX_ENGINE_ANALYSISRESULTS_H

#include "engine/State.h"
#include "llvm/ADT/DenseSet.h"
#include <array>

namespace cudactx::engine {

struct Issue {
  enum Kind : uint8_t {
    /// Runtime work At ran in the context from the create Cause. Other made
    /// runtime state, in another context, that it depends on.
    RuntimeWork,
    /// Runtime work At ran in Subject, which no create is known to have made.
    /// Cause has retained it.
    RuntimeWorkElsewhere,
    /// At used Subject, which Cause had ended.
    UseAfterEnd,
    /// At needs a context and had none. Cause is a retain with no push.
    EmptyStack,
    /// At used the resource Subject under the wrong context, Second.
    WrongContext,
    /// At destroyed or released Subject, which Cause, if any, had acquired.
    /// Other made a resource that was still allocated in it.
    End,
    /// The create At ran while the context from Cause was alive.
    AliveTogether,
    /// At did to the context from Cause what it would not do to a primary. If
    /// it replaced that context, Second, then Subject took its place.
    NeedsCreated,
    /// The handle from the create At went out of sight.
    Escape,
    /// Work went on at Other after the reset At, under the retain Cause.
    ResetUnderHolder,
    /// The release At names another device than the retain Cause.
    WrongDevice,

    // The rest are seen at the exits of a function.

    /// At is undone on some paths, by Cause, and not on this one.
    MissingPop,
    /// The same for a reference or a context; or else At is handed on by some
    /// paths and lost by this one, perhaps to the store Other.
    LostRef,
    /// No path undoes At, which may or may not be left to the callers.
    LeftPushed,
    LeftHeld,
    /// At undoes what the path has not done, and other paths show that it is
    /// meant to undo Cause.
    UnmatchedPop,
    UnmatchedRelease,
    /// The same, but it may be meant for the caller's.
    OuterPop,
    OuterRelease,
    KindCount,
  };
  enum Flag : uint16_t {
    /// The context was current, or it was known not to be.
    WasCurrent = 1 << 0,
    WasNotCurrent = 1 << 1,
    /// The runtime held a reference to the primary context.
    RuntimeHolds = 1 << 2,
    /// A callee had done what is seen, and its own sighting says so.
    Replayed = 1 << 3,
    /// The handle can still be reached.
    Kept = 1 << 4,
    /// A resource that was made in the context can still be reached.
    ResourcesKept = 1 << 5,
    Worked = 1 << 6,
    /// Unseen code may have undone it, or made what it undoes.
    Excused = 1 << 7,
    /// It follows the undoing of the function's own acquisition or, for a push,
    /// the acquisition of its context.
    AfterOwn = 1 << 8,
    /// It replaces an earlier one of the same thing, or repeats a destroy.
    Repeated = 1 << 9,
    /// Other exits, under the same conditions, do not do it.
    Disputed = 1 << 10,
    /// The resource that it was acquired for has been freed, or the context
    /// that it pushed has been destroyed.
    Orphaned = 1 << 11,
    /// A flag or a cache keeps it from happening again.
    Once = 1 << 12,
    /// The context's stack entry was on top, with a primary context in it.
    WasReplaced = 1 << 13,
    /// Whoever got the handle cannot clear the variable that holds it unseen.
    Lent = 1 << 14,
  };

  Kind Is = RuntimeWork;
  ChainId At = NoChain;
  ChainId Cause = NoChain;
  ChainId Other = NoChain;
  TermId Subject = UnknownTerm;
  TermId Second = UnknownTerm;
  uint16_t Flags = 0;
  /// The function being analysed.
  ir::FunctionId In = ir::NoFunction;
  PathTrace Trace;
  /// For a leak: the returns at which every path leaks. It is empty if the leak
  /// also takes another way out.
  std::vector<ir::Location> Exits;

  bool has(Flag F) const { return Flags & F; }
};

/// Where the values that a field or a global is given come from.
struct Origins {
  /// Handles from a create, a retain, an attach and the like.
  llvm::SmallVector<TermId, 1> Handles;
  /// The holders that it is copied from.
  llvm::SmallVector<ir::Symbol, 1> CopiedFrom;
  /// The functions that store an argument in it.
  llvm::SmallVector<ir::FunctionId, 1> GivenTo;
  bool Unknown = false;
};

class AnalysisResults {
public:
  /// Keeps one sighting of each thing, on a path without failures if possible.
  void add(Issue S);
  llvm::ArrayRef<Issue> of(Issue::Kind Is) const { return Sightings[Is]; }

  llvm::MapVector<ir::Symbol, Origins> Holders;
  /// The pushes, creates and retains that a caller of their function undoes,
  /// and the pops and releases that undo a caller's. Every call on the way to
  /// one is listed.
  llvm::DenseSet<const ir::Op *> PairedByCaller;
  /// The pushes and creates that a caller relies on for its own work.
  llvm::DenseSet<const ir::Op *> ReliedOn;
  /// The creates and retains whose handle some path leaves in a global.
  llvm::DenseSet<const ir::Op *> KeptInGlobal;
  /// The functions in which paths were dropped, or which were given up on.
  llvm::MapVector<ir::FunctionId, const char *> Incomplete;

private:
  std::array<std::vector<Issue>, Issue::KindCount> Sightings;
  llvm::DenseMap<std::tuple<unsigned, ir::FunctionId, ChainId, ChainId, TermId>,
                 size_t>
      Index;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_ANALYSISRESULTS_H

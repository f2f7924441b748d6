// The analysis of one function: what all of its paths share.

#ifndef CUDACTX_ENGINE_FUNCTIONANALYSIS_H
#define CUDACTX_ENGINE_FUNCTIONANALYSIS_H

#include "engine/Engine.h"
#include "engine/Merger.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cudactx::engine {

/// What the paths of a function did with one of its acquiring calls.
struct Pairing {
  unsigned Index = 0;
  ChainId Acquired = NoChain;
  /// A call that undid it.
  ChainId UndoneBy = NoChain;
  /// It was undone although its handle had escaped, so whoever got the handle
  /// does not take it over.
  bool UndoneAfterEscape = false;
  /// Set if one loop acquires and another undoes.
  const Uncertainty *AcrossLoops = nullptr;
  /// For each return, throw and jump at which it is owed: the last path that
  /// did, and how many.
  llvm::MapVector<const ir::Location *, std::pair<unsigned, unsigned>> OwedAt;
  /// Those of them by which a faulty exit leaves, and a rightful one.
  llvm::SmallPtrSet<const ir::Location *, 2> FaultyAt, RightfulAt;
  /// For a stack entry: the calls that have popped it, and the pushes whose
  /// entries lay beneath it then.
  llvm::SmallVector<ChainId, 2> Pops, Beneath;
  /// One of those pops has made a destroyed context current.
  bool UncoversDestroyed = false;
  /// Its Exits are filled in at the end.
  Debt Owed;
};

class FunctionAnalysis {
public:
  FunctionAnalysis(Engine &E, ir::FunctionId F, const Refinement &Refined,
                   FunctionResults &Found);

  // Limits and uncertainty, in FunctionAnalysis.cpp.

  /// Counts work. Returns false once the function has been given up on.
  bool spend(size_t Steps);
  void giveUp(const Uncertainty *Why) { doubt(WhyGivenUp, Why); }
  /// There is no room for one more path.
  void dropPath();
  /// An uncertainty that starts at the current place, or at the CUDA call.
  const Uncertainty *uncertainty(Uncertainty::Reason Why, Aspect Affects);
  const Uncertainty *uncertainty(Uncertainty::Reason Why, Aspect Affects,
                                 ChainId At);
  /// Counts a limit for --stats, and returns it as an uncertainty.
  const Uncertainty *reach(Limit L, Aspect Affects = Aspect::Paths);
  /// Lists, for --explain, a heuristic that rules paths out.
  void noteAssumption(Heuristic H) {
    Found.Assumptions.insert(
        {{Id, static_cast<unsigned>(H)}, uncertainty(H, Aspect::Paths)});
  }
  /// Why nothing that the path leaves undone is a leak, or null.
  const Uncertainty *cleanupFailure(const PathTrace &Trace);

  /// State::assume(), for a condition that the program tests.
  bool assume(State &S, TermId T, Range Values);
  /// Remembers the fact if a merge had made its subject imprecise.
  void guess(State &S, Fact Assumed);
  /// Forgets the oldest guesses, but not that they make the path uncertain.
  void forgetGuesses(State &S, size_t Count = SIZE_MAX);
  /// The summary has no room for a requirement about \p Subject.
  void dropRequirement(TermId Subject);

  /// \p Unsure is why the subject of the issue may not be as it seems.
  template <typename Kind>
  void record(Kind Observed, Witness Path,
              const Uncertainty *Unsure = nullptr) {
    if (IsLooseScenario &&
        !llvm::is_one_of<Kind, UseAfterEnd, ContextEnd, NullEnd, Cleanup,
                         StateChange, WrongRelease, UnmatchedRelease>::value)
      return;
    if (IsExiting && !std::is_same_v<Kind, UseAfterEnd>)
      return;
    // What goes wrong after a failure to set the context is that failure's
    // doing.
    if (llvm::is_one_of<Kind, RuntimeWork, UseAfterEnd, WrongContext>::value &&
        Path.Trace.FailedToSet)
      return;
    Path.Unknown.add(Unsure, Aspect::Subject);
    // Several kinds only describe a context, for the fixes and the map.
    if (!llvm::is_one_of<Kind, RuntimeWork, ContextEnd, AliveTogether,
                         NeedsCreated, HandleEscape, Activation, CoveredWork,
                         NextSelection, HostCallback, SwappedContext, NullEnd,
                         Cleanup, StateChange, IdentityUse>::value)
      HasIssue |= Path.isCertain() || !E.scenario(Id);
    std::get<IssueSet<Kind>>(Issues).insert({std::move(Observed), Path});
  }
  Witness witness(const State &S);
  /// The path that found no context with this probe has a way to go on.
  void noteRecovery(const State &S);
  /// Whether an invented path could change a finding.
  bool dependsOnPaths() const;
  /// Completes the summary, and hands the issues to the engine.
  void commit();

  // These ask about this function and its callees.

  const Uncertainty *whyOnUnknownDevice(ChainId Make) const {
    const Uncertainty *Why = Found.MadeOnUnknownDevice.lookup(Make);
    return Why ? Why : E.Results.MadeOnUnknownDevice.lookup(Make);
  }
  bool isKeptInGlobal(ChainId Start) const;

  // What undoes what, in FunctionAnalysis.cpp.

  Pairing &pairing(ObligationKind Kind, ChainId Acquired);
  /// Notes that on this path \p By undoes \p Undone.
  void noteUndoing(State &S, ObligationKind Kind, const Obligation &Undone,
                   ChainId By);
  /// The acquisition of its own that the call undid on some path.
  ChainId undoneBy(ObligationKind Kind, ChainId Undoer) const;
  /// Notes what the path owes at a return, a throw or a jump.
  void noteExit(const ir::Location &Exit, const State &S);
  void noteLoop(const ir::Op &Op, ir::BlockId Loop) { Loops[&Op] = Loop; }
  bool isInLoop(ChainId Call) const { return Loops.contains(Chains[Call].Op); }

  // Stores and escapes, in Stores.cpp.

  TermId load(const State &S, TermId Address) const;
  /// Stores a value, and notes what that means for the handles involved.
  void store(State &S, TermId Address, TermId Value, ChainId By);
  /// A handle that arithmetic has disguised escapes, and one that is compared
  /// with another has been put to use.
  void noteComputed(State &S, TermId Value);
  /// Stops tracking the handles that \p Value is or leads to.
  void escape(State &S, TermId Value, bool ToVisibleCode = false);
  /// Lets escape what the path has stored in the object.
  void escapeStored(State &S, TermId Object);
  /// Tells the callers that an input escapes on this path.
  void exportEscape(State &S, TermId Input);
  void noteFreed(State &S, TermId Resource);
  /// Whether the value is known to be the handle of a context.
  bool isContext(TermId Value) const;
  /// Notes a value that is compared with a variable, or used as a key.
  void noteIdentityUse(const State &S, TermId Value);

  // What is left in a context, in Leftovers.cpp.

  void noteAllocated(State &S, TermId Resource);
  /// \p Kinds, as bits, is what the resource may be if it is not known.
  void noteDeallocated(State &S, TermId Resource, uint32_t Kinds);
  void noteLoopOfFree(TermId Resource, ChainId Free);
  /// Work that starts now, with none in flight, is in the current context.
  void noteBusyContext(State &S);
  void noteTiming(State &S, const api::Semantics &Api, TermId Stream);
  /// Records what a destroy of \p Context, or a reset, cleans up.
  void noteCleanup(State &S, CallerEffect &End, TermId Context);

  Engine &E;
  TermTable &Terms;
  CallChainTable &Chains;
  const model::Limits &Max;
  const ir::FunctionId Id;
  const ir::Function &Body;
  const Refinement &Refined;
  Summary &Result;
  /// Shared by all analyses of the function.
  FunctionResults &Found;
  MergeLog Merges;
  Merger Paths;
  /// The stack is empty on entry, and nobody holds a reference.
  const bool IsMain;
  /// The operation or branch that is being executed, and its function.
  const ir::Location *Here;
  ir::FunctionId HereIn;
  const Uncertainty *WhyGivenUp = nullptr;
  /// The analysis goes on with the other paths, but yields no summary.
  const Uncertainty *WhyPathsDropped = nullptr;
  /// The states in which main returns or calls exit().
  States ProcessExits;
  /// The exit handlers are running. They are judged by themselves too, so only
  /// their uses of what has ended are of interest.
  bool IsExiting = false;
  llvm::DenseSet<TermId> EverFreed;
  /// The creates whose context some path holds.
  llvm::SmallPtrSet<const ir::Op *, 2> Creates;
  /// The acquisitions whose failure some path answers with a return, or a jump.
  llvm::DenseSet<ChainId> FailuresThatReturn;
  llvm::DenseSet<ChainId> FailuresThatJump;
  /// The results of the calls that were not followed, and why.
  llvm::DenseMap<TermId, const Uncertainty *> UnfollowedResults;
  /// How often each kind of requirement has been put in the summary.
  llvm::DenseMap<std::tuple<unsigned, TermId, TermId, ChainId>, size_t>
      RequirementCounts;
  /// How many of the summary's requirements are about contexts.
  size_t ContextRequirements = 0;
  /// The last call depends on the device, so a loop around it needs a second
  /// round.
  bool DependsOnDevice = false;

private:
  using Key = std::pair<const ir::Op *, unsigned>;
  Key key(ObligationKind Kind, ChainId Call) const {
    return {Chains[Call].Op, static_cast<unsigned>(Kind)};
  }
  void noteOrigin(TermId Address, TermId Value);
  void noteOverwrite(State &S, TermId Address, TermId Value, ChainId By);
  bool isInTable(TermId Address) const;
  void noteContained(State &S, TermId Address, TermId Value);
  void exportImprecision();
  const Uncertainty *findDistrusted(llvm::ArrayRef<Fact> Guesses);
  void widenEscapes();
  void commitProvenIssues();
  void commitDebts();
  void findPopsOutOfOrder();

  /// See Scenario::isLoose().
  const bool IsLooseScenario;
  size_t Budget;
  ForEachIssueKind<IssueSet> Issues;
  bool HasIssue = false;
  llvm::DenseSet<ChainId> RecoveredProbes;
  /// What has escaped on any path.
  llvm::DenseSet<TermId> EscapedObjects;
  std::map<Key, Pairing> Pairings;
  llvm::DenseMap<const ir::Location *, unsigned> ExitVisits;
  llvm::DenseMap<Key, ChainId> Undoers;
  llvm::DenseMap<const ir::Op *, ir::BlockId> Loops;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_FUNCTIONANALYSIS_H

// The analysis of one function: what all of its paths share.

#ifndef CUDACTX_ENGINE_FUNCTIONANALYSIS_H
#define CUDACTX_ENGINE_FUNCTIONANALYSIS_H

#include "engine/Engine.h"
#include "engine/Merger.h"

namespace cudactx::engine {

enum class ObligationKind : uint8_t { Stack, OwnedRef };

/// What the paths of a function did with one of its acquiring calls.
struct Pairing {
  unsigned Index = 0;
  /// A call that undid it.
  ChainId UndoneBy = NoChain;
  /// It was undone although its handle had been given away, so the receiver
  /// evidently does not take it over.
  bool UndoneAfterEscape = false;
  /// One loop acquires and another undoes, and we cannot count their rounds.
  bool AcrossLoops = false;
  /// For each return at which it is owed: the last path that did, and how many.
  llvm::MapVector<const ir::Location *, std::pair<unsigned, unsigned>> OwedAt;
};

class FunctionAnalysis {
public:
  FunctionAnalysis(Engine &E, ir::FunctionId F);

  /// Counts work. Returns false once the function is over its budget.
  bool spend(size_t Steps) {
    Budget -= std::min(Budget, Steps);
    return Budget > 0;
  }

  void see(Issue S, const State &On);

  Pairing &pairing(ObligationKind Kind, ChainId Acquired);
  /// Notes that on this path \p By undoes \p Undone.
  void noteUndoing(State &S, ObligationKind Kind, const Obligation &Undone,
                   ChainId By);
  /// The acquisition of its own that the call undid on some path.
  ChainId undoneBy(ObligationKind Kind, ChainId Undoer) const;
  void noteReturn(const ir::Location &Return, const State &S);
  /// The returns at which it is owed; none unless every path to each owes it.
  std::vector<ir::Location> returnsOwing(const Pairing &Pair) const;
  void noteLoop(const ir::Op &Op, ir::BlockId Loop) { Loops[&Op] = Loop; }
  bool isInLoop(ChainId Call) const { return Loops.contains(Chains[Call].Op); }

  /// Stores a value, and notes what that means for the handles involved.
  void store(State &S, TermId Address, TermId Value, ChainId By);
  /// A handle that arithmetic has disguised is out of sight, and one that is
  /// compared with another has been put to use.
  void noteComputed(State &S, TermId Value);
  /// Gives up tracking the handles that \p Value is or leads to.
  void escape(State &S, TermId Value, bool ToVisibleCode = false);

  Engine &E;
  TermTable &Terms;
  CallChainTable &Chains;
  const ir::FunctionId Id;
  const ir::Function &Body;
  Summary &Result;
  Merger Paths;
  /// The stack is empty on entry.
  const bool StartsEmpty;
  /// Nobody holds a reference on entry.
  const bool IsMain;
  /// How often each kind of use has been put in the summary.
  llvm::DenseMap<std::tuple<unsigned, TermId, TermId, ChainId>, unsigned>
      RequirementCounts;

private:
  using Key = std::pair<const ir::Op *, unsigned>;
  Key key(ObligationKind Kind, ChainId Call) const {
    return {Chains[Call].Op, static_cast<unsigned>(Kind)};
  }
  void noteOrigin(TermId Address, TermId Value);
  bool isInTable(TermId Address) const;
  void exportEscape(TermId Input);

  size_t Budget;
  std::map<Key, Pairing> Pairings;
  llvm::DenseMap<const ir::Location *, unsigned> ReturnVisits;
  llvm::DenseMap<Key, ChainId> Undoers;
  llvm::DenseMap<const ir::Op *, ir::BlockId> Loops;
};

template <typename List, typename T>
void addUnique(List &Items, const T &Item) {
  if (!llvm::is_contained(Items, Item))
    Items.push_back(Item);
}

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_FUNCTIONANALYSIS_H

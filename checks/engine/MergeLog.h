// Finds the merges that may have invented a path which matters.
//
// A merge forgets how its paths' conditions and values went together. That does
// no harm unless two of them are tested again, and one of those tests decides
// what a path owns. The function is then analysed again without that merge.

#ifndef CUDACTX_ENGINE_MERGELOG_H
#define CUDACTX_ENGINE_MERGELOG_H

#include "engine/Term.h"
#include "llvm/ADT/DenseSet.h"

namespace cudactx::engine {

/// What earlier analyses of a function have shown to matter.
struct Refinement {
  enum Precision : uint8_t { Any, Sign, Exact };

  /// For a condition or the address of a cell, how far the paths that merge
  /// must agree on it.
  llvm::DenseMap<TermId, Precision> Protected;
  /// The callees whose summaries are too coarse, so that their bodies are
  /// interpreted in place.
  llvm::DenseSet<ir::FunctionId> Inlined;
  /// If precision has proved too costly, the sources whose tests make a path
  /// uncertain instead.
  llvm::DenseSet<TermId> Distrusted;

  /// What the analysis may spend on merging. See Merger::effort().
  size_t MaxEffort = SIZE_MAX;

  bool addsPrecision() const { return !Protected.empty() || !Inlined.empty(); }
};

class MergeLog {
public:
  /// A source is the subject of a fact or the address of a cell. Unlike the
  /// value that a merge makes up, it is the same in each analysis.
  using Sources = llvm::SmallVector<TermId, 2>;

  struct Entry {
    llvm::SmallVector<TermId, 4> Lost;
    /// One test of it can take a side that none of the merged paths could.
    bool IsInexact = false;
    /// The merge was in the summary of this function.
    ir::FunctionId Callee = ir::NoFunction;
  };

  explicit MergeLog(const TermTable &Terms) : Terms(Terms) {}

  /// Adds the subject of a fact to what \p Merge has lost.
  void addFact(Entry &Merge, TermId Subject);
  /// Adds a cell, whose values \p A and \p B have become \p Merged.
  void addCell(Entry &Merge, TermId Address, TermId Merged, TermId A, TermId B);
  void commit(Entry Merge);

  /// Empty unless the term, or an operand of it, is imprecise.
  Sources sourcesOf(TermId T) const;
  /// Returns whether the term is imprecise.
  bool noteTest(TermId T);
  /// Paths that own different things have assumed different things of \p T.
  void noteDecisive(TermId T);
  const llvm::DenseSet<TermId> &decisive() const { return Decisive; }

  /// Appends the imprecise conditions that are about the function's inputs.
  void findInputs(std::vector<TermId> &Found) const;

  /// Adds what the next analysis must keep precise. Returns false if no merge
  /// mattered.
  bool refine(Refinement &Next) const;

private:
  void addSources(TermId T, Sources &Found) const;

  const TermTable &Terms;
  std::vector<Entry> Entries;
  llvm::DenseMap<TermId, Sources> Imprecise;
  llvm::DenseSet<TermId> Tested;
  llvm::DenseSet<TermId> Decisive;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_MERGELOG_H

// What a path has stored. Addresses that differ as terms are taken not to
// alias.

#ifndef CUDACTX_ENGINE_MEMORY_H
#define CUDACTX_ENGINE_MEMORY_H

#include "engine/Term.h"

namespace cudactx::engine {

/// Fields that mark an object: a heap object that has escaped, and an object
/// that was passed to an opaque function with the name of a clean-up.
constexpr ir::Symbol SharedMark = ir::FirstHashedSymbol - 1;
constexpr ir::Symbol CleanedMark = ir::FirstHashedSymbol - 2;

struct Cell {
  TermId Address;
  TermId Value;

  bool operator==(Cell Other) const {
    return Address == Other.Address && Value == Other.Value;
  }
};

class Memory {
public:
  TermId load(TermId Address, TermTable &Terms) const;
  /// What was stored at exactly this address, or UnknownTerm.
  TermId find(TermId Address) const;
  /// Whether, without its cell, the address would read as it was on entry.
  bool readsAsInitial(TermId Address, const TermTable &Terms) const;
  void store(TermId Address, TermId Value);
  /// Replaces all of an object: with zeros if \p Contents is null, and else
  /// with unknown values that are named after \p Contents.
  void fill(TermId Object, TermId Contents, TermTable &Terms);

  /// Sorted by address.
  std::vector<Cell> Cells;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_MEMORY_H

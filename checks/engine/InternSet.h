// Finds the one copy of a term or a call chain, by its contents.

#ifndef CUDACTX_ENGINE_INTERNSET_H
#define CUDACTX_ENGINE_INTERNSET_H

#include "ir/Hash.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudactx::engine {

/// Holds only ids and hashes. Lookups are the engine's most frequent operation,
/// and a map from the contents would not fit the processor's cache.
class InternSet {
public:
  /// Returns the id for which \p IsEqual holds, or else adds \p New.
  uint32_t findOrAdd(ir::Hasher Contents,
                     llvm::function_ref<bool(uint32_t)> IsEqual, uint32_t New) {
    unsigned Hash = Contents.result() >> 32;
    return Entries.insert_as({Hash, New}, Query{Hash, IsEqual}).first->second;
  }

private:
  using Entry = std::pair<unsigned, uint32_t>;
  struct Query {
    unsigned Hash;
    llvm::function_ref<bool(uint32_t)> IsEqual;
  };
  struct Info : llvm::DenseMapInfo<Entry> {
    using llvm::DenseMapInfo<Entry>::isEqual;

    static unsigned getHashValue(Entry E) { return E.first; }
    static unsigned getHashValue(const Query &Q) { return Q.Hash; }
    static bool isEqual(const Query &Q, Entry E) {
      return E.first == Q.Hash && E != getEmptyKey() &&
             E != getTombstoneKey() && Q.IsEqual(E.second);
    }
  };

  llvm::DenseSet<Entry, Info> Entries;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_INTERNSET_H

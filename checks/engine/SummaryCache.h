// Keeps the analysis of each function from one run to the next.

#ifndef CUDACTX_ENGINE_SUMMARYCACHE_H
#define CUDACTX_ENGINE_SUMMARYCACHE_H

#include <cstdint>
#include <map>
#include <string>
#include <utility>

namespace cudactx::engine {

/// An entry is found by a hash of all that the function's analysis depends on,
/// so none is ever out of date. See SummaryKeys.h.
class SummaryCache {
public:
  using Entries = std::map<uint64_t, std::string>;

  SummaryCache() = default;
  explicit SummaryCache(Entries Stored) : Unused(std::move(Stored)) {}

  const std::string *find(uint64_t Key) {
    Used.insert(Unused.extract(Key));
    auto It = Used.find(Key);
    return It == Used.end() ? nullptr : &It->second;
  }
  void insert(uint64_t Key, std::string Entry) { Used[Key] = std::move(Entry); }

  /// The entries that were found or inserted, which are those worth keeping.
  Entries takeUsed() { return std::exchange(Used, {}); }

private:
  Entries Used;
  Entries Unused;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SUMMARYCACHE_H

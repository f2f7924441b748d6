// An on-disk key-value cache, which any number of runs may share or merge.

#ifndef CUDACTX_RUNNER_PARSE_CACHE_H
#define CUDACTX_RUNNER_PARSE_CACHE_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace cudactx::runner {

class Cache {
public:
  /// Stores nothing.
  Cache() = default;

  /// An empty \p Folder selects the user's default cache folder. That folder is
  /// pruned, and caching is disabled if it is not writable.
  static llvm::Expected<Cache> open(llvm::StringRef Folder);

  bool isEnabled() const { return !Folder.empty(); }

  /// A damaged entry, or one from another build of cudactx, is a miss.
  std::optional<std::string> load(llvm::StringRef Key) const;
  llvm::Error store(llvm::StringRef Key, llvm::StringRef Value) const;

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder;
  std::string Build;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_CACHE_H

// A folder of results by key, which any number of runs may share or merge.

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

  /// An empty \p Folder means the user's own cache folder. That one is pruned,
  /// and is done without if it cannot be written.
  static llvm::Expected<Cache> open(llvm::StringRef Folder);

  bool isEnabled() const { return !Folder.empty(); }

  /// An entry that is damaged, or from another build, is as good as none.
  std::optional<std::string> load(llvm::StringRef Key) const;
  llvm::Error store(llvm::StringRef Key, llvm::StringRef Value) const;

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder;
  std::string Build;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_CACHE_H

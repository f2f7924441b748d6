// Caches facts about function bodies and blocks, so that a function with
// thousands of calls is scanned only once.

#ifndef CUDACTX_LOWER_SYNTAX_BODYCACHE_H
#define CUDACTX_LOWER_SYNTAX_BODYCACHE_H

#include "lower/syntax/Walk.h"

namespace cudactx::lower::syntax {

class BodyCache {
public:
  explicit BodyCache(const SourceManager &Sources) : Sources(Sources) {}

  /// The statements of \p Block on either side of \p Child.
  Path before(const CompoundStmt &Block, const Stmt *Child);
  Path after(const CompoundStmt &Block, const Stmt *Child);
  /// Whether \p Parent declares, before \p Child, an object whose destructor
  /// may need a context.
  bool hasObjectBefore(const Stmt &Parent, const Stmt *Child);
  /// Whether a goto in \p Body can make a loop.
  bool jumpsBack(const Stmt &Body);

private:
  struct ChildInfo {
    unsigned Position = 0;
    bool FollowsObject = false;
  };
  ChildInfo infoOf(const Stmt &Parent, const Stmt *Child);

  const SourceManager &Sources;
  llvm::DenseMap<std::pair<const Stmt *, const Stmt *>, ChildInfo> Children;
  llvm::DenseMap<const Stmt *, bool> JumpsBack;
};

} // namespace cudactx::lower::syntax

#endif // CUDACTX_LOWER_SYNTAX_BODYCACHE_H

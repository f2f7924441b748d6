// Decides which function bodies the parser can pass over.

#ifndef CUDACTX_RUNNER_PARSE_SKIPBODIES_H
#define CUDACTX_RUNNER_PARSE_SKIPBODIES_H

#include "clang/Basic/SourceLocation.h"

namespace clang {
class Decl;
} // namespace clang

namespace cudactx::runner {

class BodySkipper {
public:
  explicit BodySkipper(const clang::SourceManager &Sources)
      : Sources(Sources) {}

  bool canSkip(const clang::Decl &D);

private:
  const clang::SourceManager &Sources;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_SKIPBODIES_H

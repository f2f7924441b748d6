// Gets each unit's IR, from the cache or from a worker that parses it.

#ifndef CUDACTX_RUNNER_PROJECT_LOADER_H
#define CUDACTX_RUNNER_PROJECT_LOADER_H

#include "parse/Cache.h"
#include "parse/Parser.h"
#include "project/Project.h"

namespace cudactx::runner {

class Loader {
public:
  Loader(const Parser &Clang, const Cache &Store, unsigned Jobs, Console &Log)
      : Clang(Clang), Store(Store), Jobs(Jobs), Log(Log) {}

  /// Sets Unit::Parsed for the units that lack it.
  void load(llvm::ArrayRef<Unit *> Units);

  /// The cache key: everything that a unit's IR depends on, except the files
  /// that it reads.
  std::string keyOf(const Unit &U) const;

  /// Why the cache could not be filled; empty if it could.
  const std::string &cacheFailure() const { return CacheFailure; }

private:
  bool loadFromCache(Unit &U);
  void accept(Unit &U, llvm::Expected<std::string> Result);

  const Parser &Clang;
  const Cache &Store;
  unsigned Jobs;
  Console &Log;
  InputChecker Checker;
  std::string CacheFailure;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PROJECT_LOADER_H

// What a destroy or a reset would deal with, and a release would not: the
// resources that are still allocated, and the work that is still in flight.

#ifndef CUDACTX_ENGINE_LEFTOVERS_H
#define CUDACTX_ENGINE_LEFTOVERS_H

#include "engine/Term.h"
#include "llvm/ADT/DenseSet.h"

namespace cudactx::engine {

struct Leftovers {
  /// The resources that the path has made and not freed.
  llvm::SmallVector<TermId, 0> Allocated;
  /// The stream of all the work in flight: NullTerm for the default stream,
  /// and UnknownTerm if there are several. Nothing if no work is in flight.
  std::optional<TermId> BusyStream;
  /// The created context that was current when that work was started, if one
  /// was.
  TermId BusyContext = UnknownTerm;
  /// The function has waited for whatever its caller had started.
  bool HasWaited = false;
  /// The last destroy or reset.
  ChainId LastEnd = NoChain;

  bool isBusyOutside(TermId Context) const {
    return BusyStream && BusyContext && BusyContext != Context;
  }
  void queue(TermId Stream) {
    BusyStream = BusyStream.value_or(Stream) == Stream ? Stream : UnknownTerm;
  }
  void waitForAll() {
    BusyStream.reset();
    BusyContext = UnknownTerm;
    HasWaited = true;
  }
  void waitFor(TermId Stream) {
    if (Stream && BusyStream == Stream)
      BusyStream.reset();
  }

  /// A resource that one of the paths has freed counts as freed, since a merge
  /// forgets the condition under which it was made.
  void merge(const Leftovers &Other, const llvm::DenseSet<TermId> &EverFreed) {
    llvm::erase_if(Allocated, [&](TermId Resource) {
      return EverFreed.contains(Resource) &&
             !llvm::is_contained(Other.Allocated, Resource);
    });
    for (TermId Resource : Other.Allocated)
      if (!EverFreed.contains(Resource))
        addUnique(Allocated, Resource);
    if (Other.BusyStream)
      queue(*Other.BusyStream);
    if (!BusyContext)
      BusyContext = Other.BusyContext;
    HasWaited &= Other.HasWaited;
    if (!LastEnd)
      LastEnd = Other.LastEnd;
  }
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_LEFTOVERS_H

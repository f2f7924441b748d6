// Follows pointers through a path's memory, to find what can still be used.

#include "engine/Reachability.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

void Reachability::begin() {
  Marks.resize(Terms.size());
  ++Epoch;
}

void Reachability::mark(TermId T) {
  for (; T && Marks[T] != Epoch; T = Terms[T].Left) {
    Marks[T] = Epoch;
    mark(Terms[T].Right);
  }
}

void Reachability::propagate(const Memory &Store, RootTest IsRoot) {
  Waiting = Store.Cells;
  for (size_t Before = 0; Before != Waiting.size();) {
    Before = Waiting.size();
    erase_if(Waiting, [&](Cell C) {
      TermId Object = Terms.root(C.Address);
      if (!reaches(Object) && !IsRoot(Object))
        return false;
      mark(C.Value);
      return true;
    });
  }
}

void Reachability::trace(const Memory &Store, RootTest IsRoot) {
  begin();
  propagate(Store, IsRoot);
}

/// Whether the program can still come up with this term.
bool Reachability::isMeaningful(TermId Id, RootTest IsLiveLocal) const {
  if (!Terms.mentionsIdentity(Id) || reaches(Id))
    return true;
  const Term &T = Terms[Id];
  if (T.hasIdentity())
    return T.Is == Term::Local && IsLiveLocal(Id);
  return isMeaningful(T.Left, IsLiveLocal) &&
         isMeaningful(T.Right, IsLiveLocal);
}

void Reachability::collect(State &S, RootTest IsLiveLocal, bool KeepHandles) {
  begin();
  for (const StackEntry &Entry : S.Owned.Stack)
    mark(Entry.Handle);
  for (const Holding &H : S.Owned.Held) {
    mark(H.Handle);
    mark(H.Companion);
  }
  for (TermId T : {S.Owned.Base, S.RelayedVerdict, S.FailedStatus})
    mark(T);
  auto IsRoot = [&](TermId Object) {
    return isMeaningful(Object, IsLiveLocal);
  };
  propagate(S.Store, IsRoot);

  if (!Waiting.empty())
    erase_if(S.Store.Cells, [&](Cell C) {
      return !IsRoot(Terms.root(C.Address)) &&
             !(KeepHandles && S.findHolding(C.Value));
    });
  erase_if(S.Known.List, [&](const Fact &F) { return !IsRoot(F.Subject); });
  erase_if(S.Freed, [&](TermId T) { return !IsRoot(T); });
  erase_if(S.Dead, [&](const Death &D) {
    return !reaches(D.Victim) && (!Terms.isInput(D.Victim) || D.UnlessHeld);
  });
}

} // namespace cudactx::engine

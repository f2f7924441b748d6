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
  TermId LastReached = UnknownTerm;
  for (size_t Before = 0; Before != Waiting.size();) {
    Before = Waiting.size();
    erase_if(Waiting, [&](Cell C) {
      TermId Object = Terms.root(C.Address);
      if (Object != LastReached && !reaches(Object) && !IsRoot(Object))
        return false;
      LastReached = Object;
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

bool Reachability::hasLostIndex(TermId Address, RootTest IsLiveLocal) const {
  for (; Terms[Address].isPart() && Terms.mentionsIdentity(Address);
       Address = Terms[Address].Left)
    if (!isMeaningful(Terms[Address].Right, IsLiveLocal))
      return true;
  return false;
}

void Reachability::collect(State &S, RootTest IsLiveLocal, bool KeepHandles) {
  begin();
  for (const StackEntry &Entry : S.Owned.Stack)
    mark(Entry.Handle);
  for (const OwnedRef &H : S.Owned.Held) {
    mark(H.Handle);
    mark(H.Companion);
  }
  for (TermId T : {S.Owned.Base, S.RelayedVerdict, S.FailedStatus})
    mark(T);
  auto IsRoot = [&](TermId Object) {
    return isMeaningful(Object, IsLiveLocal);
  };
  propagate(S.Store, IsRoot);

  // Both lists are in the order of their addresses.
  const Cell *Unreached = Waiting.data(), *End = Unreached + Waiting.size();
  erase_if(S.Store.Cells, [&](Cell C) {
    if (Unreached != End && Unreached->Address == C.Address) {
      ++Unreached;
      return !(KeepHandles && S.findRef(C.Value));
    }
    // The program cannot name the element again, and it leads nowhere.
    Term::Kind Value = Terms[C.Value].Is;
    return (Value == Term::Opaque || Value == Term::Constant) &&
           hasLostIndex(C.Address, IsLiveLocal);
  });
  erase_if(S.Known.List, [&](const Fact &F) { return !IsRoot(F.Subject); });
  erase_if(S.Freed, [&](TermId T) { return !IsRoot(T); });
  erase_if(S.Invalidated, [&](const Invalidation &D) {
    return !reaches(D.Victim) && (!Terms.isInput(D.Victim) || D.UnlessHeld);
  });
}

} // namespace cudactx::engine

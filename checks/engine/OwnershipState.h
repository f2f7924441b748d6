// What a path owns, and what it has done to that which its caller owns.
//
// Each record has a part that says what it is, which decides whether two paths
// may merge, and a part that says what has been seen of it, which merges.

#ifndef CUDACTX_ENGINE_OWNERSHIPSTATE_H
#define CUDACTX_ENGINE_OWNERSHIPSTATE_H

#include "engine/Term.h"

namespace cudactx::engine {

inline bool isCleanup(api::Effect Does) {
  return Does == api::Effect::Pop || Does == api::Effect::Release ||
         Does == api::Effect::Destroy;
}

/// Something that a call has to undo: a stack entry or a reference.
struct Obligation {
  /// The context on the stack, or the handle that was acquired.
  TermId Handle = UnknownTerm;
  ChainId Call = NoChain;

  /// The tail of Call at which a leak is reported. It stays empty for as long
  /// as each wrapper on the way is right to leave the duty to its caller.
  ChainId Blame = NoChain;
  /// The tail of Call in the first function that did work with it and left it.
  ChainId Suspect = NoChain;
  /// CUDA work was done while it was owed.
  bool Worked = false;
  /// Code out of sight may have undone it.
  bool Doubtful = false;

  bool operator==(const Obligation &Other) const {
    return Handle == Other.Handle && Call == Other.Call;
  }
  void merge(const Obligation &Other) {
    Worked |= Other.Worked;
    Doubtful &= Other.Doubtful;
  }
};

struct StackEntry : Obligation {
  /// The push, made above this entry, that the latest pop undid. If this entry
  /// is left over, that pop may have been meant for it.
  ChainId CoveredBy = NoChain;
  ChainId CoveredBySuspect = NoChain;
};

/// A created context, or a reference from a retain, an attach or a green
/// context; the kind of the handle's term tells which.
struct OwnedRef : Obligation {
  /// The resource that the acquiring function returned along with it.
  TermId Companion = UnknownTerm;
  /// The store that replaced the handle.
  ChainId Overwritten = NoChain;
  /// The handle was given to a function with no body, or to a container.
  bool Escaped = false;
  /// It takes the place of an earlier one of the same thing, which is lost.
  bool Repeated = false;
  /// A flag or a cache keeps the acquiring call from running again.
  bool Once = false;

  void merge(const OwnedRef &Other) {
    Obligation::merge(Other);
    Escaped |= Other.Escaped;
    Once |= Other.Once;
  }
};

/// An effect on something that the path did not acquire. The caller replays it.
struct CallerEffect {
  enum Kind : uint8_t { Pop, Set, Bind, Destroy, Detach, Release, Reset };
  /// Where the context of a Destroy or Detach was on the stack.
  enum Position : uint8_t { CallerKnows, Top, NotTop };

  Kind Is = Pop;
  /// The context, or the device of a Release or Reset.
  TermId Subject = UnknownTerm;
  ChainId Call = NoChain;
  Position Where = CallerKnows;

  /// What was current before a Set, a Pop or a Reset.
  TermId Previous = UnknownTerm;
  /// The callee's pop or release that took what this one was meant to undo.
  ChainId ConsumingCall = NoChain;
  /// The push, create or retain that had just failed.
  ChainId Failed = NoChain;
  /// Unseen code may have acquired what this undoes.
  bool Excused = false;
  /// A set or the runtime may have filled an empty stack with what it pops.
  bool MayTakeSet = false;
  /// The function has already undone such a thing that was its own.
  bool AfterOwn = false;
  bool AfterWork = false;
  /// A function with no body ran before it.
  bool AfterUnknownCall = false;
  /// Its function also returns without it, under the same conditions.
  bool Disputed = false;

  bool operator==(const CallerEffect &Other) const {
    return Is == Other.Is && Subject == Other.Subject && Call == Other.Call &&
           Where == Other.Where;
  }
  bool ends() const { return Is >= Destroy; }
  void merge(const CallerEffect &Other) {
    Excused &= Other.Excused;
    AfterOwn |= Other.AfterOwn;
    AfterWork |= Other.AfterWork;
    AfterUnknownCall &= Other.AfterUnknownCall;
  }
};

struct OwnershipState {
  /// The entries above those of the caller; the last is current.
  std::vector<StackEntry> Stack;
  /// What is current when Stack is empty.
  TermId Base = UnknownTerm;
  std::vector<OwnedRef> Held;
  std::vector<CallerEffect> CallerEffects;

  void doubtAll() {
    for (StackEntry &Entry : Stack)
      Entry.Doubtful = true;
    for (OwnedRef &H : Held)
      H.Doubtful = true;
  }
  size_t size() const {
    return Stack.size() + Held.size() + CallerEffects.size();
  }
  bool operator==(const OwnershipState &Other) const {
    return Base == Other.Base && Stack == Other.Stack && Held == Other.Held &&
           CallerEffects == Other.CallerEffects;
  }
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_OWNERSHIPSTATE_H

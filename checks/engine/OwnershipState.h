// What a path owns, and what it has done to that which its caller owns.
//
// operator== compares the fields that identify a record, and so decides whether
// two paths may merge. merge() combines the other fields.

#ifndef CUDACTX_ENGINE_OWNERSHIPSTATE_H
#define CUDACTX_ENGINE_OWNERSHIPSTATE_H

#include "engine/Term.h"
#include "model/Uncertainty.h"

namespace cudactx::engine {

using model::Aspect;
using model::Cause;
using model::Heuristic;
using model::Limit;
using model::Uncertainty;
using model::UncertaintySet;

inline bool isCleanup(api::Effect Does) {
  return Does == api::Effect::Pop || Does == api::Effect::Release ||
         Does == api::Effect::Destroy;
}

/// Sets \p Unsure, unless it has a reason already.
inline void doubt(const Uncertainty *&Unsure, const Uncertainty *Why) {
  if (!Unsure)
    Unsure = Why;
}

/// Something that a later call has to undo: a stack entry or a reference.
struct Obligation {
  /// The context on the stack, or the handle that was acquired.
  TermId Handle = UnknownTerm;
  ChainId Call = NoChain;

  /// The tail of Call at which a leak is reported. It stays empty for as long
  /// as each wrapper on the way is right to leave it to its caller.
  ChainId Blame = NoChain;
  /// The tail of Call in the first function that has an issue for leaving it.
  ChainId Suspect = NoChain;
  /// CUDA work was done while it was owed.
  bool Worked = false;
  /// Why it may have been undone already, if it may.
  const Uncertainty *Unsure = nullptr;

  bool operator==(const Obligation &Other) const {
    return Handle == Other.Handle && Call == Other.Call;
  }
  /// One path that surely owes it is enough to show a leak.
  void merge(const Obligation &Other) {
    Worked |= Other.Worked;
    if (!Blame)
      Blame = Other.Blame;
    if (!Other.Unsure)
      Unsure = nullptr;
  }
};

struct StackEntry : Obligation {
  /// The push, made above this entry, that the latest pop undid. If this entry
  /// is left over, that pop may have been meant for it.
  ChainId CoveredBy = NoChain;
  ChainId CoveredBySuspect = NoChain;
  /// That push was of this same context, and no work has followed its pop.
  bool WasPushedAgain = false;
};

/// A created context, or a reference from a retain, an attach or a green
/// context; the kind of the handle's term tells which.
struct OwnedRef : Obligation {
  /// The resource that the acquiring function returned along with it.
  TermId Companion = UnknownTerm;
  /// The store that replaced the handle.
  ChainId Overwritten = NoChain;
  /// Where the handle was given to a function with no body, or to a container.
  const Uncertainty *Escaped = nullptr;
  /// Its context has been made current.
  bool WasCurrent = false;
  /// It takes the place of an earlier one of the same thing, which is lost.
  bool Repeated = false;
  /// A flag or a cache keeps the acquiring call from running again.
  bool Once = false;

  void merge(const OwnedRef &Other) {
    Obligation::merge(Other);
    doubt(Escaped, Other.Escaped);
    WasCurrent |= Other.WasCurrent;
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
  /// Why it may not happen, or may have a partner that was not seen.
  const Uncertainty *Unsure = nullptr;
  /// An earlier call with no body, which may have acquired what this undoes.
  const Uncertainty *OpaqueBefore = nullptr;
  /// A test has shown that there is a context to pop, or it is swapped.
  bool HasContextToPop = false;
  /// It may pop a context that was set, not pushed.
  bool MayPopSet = false;
  /// The function has already undone such a thing that was its own.
  bool AfterOwn = false;
  bool AfterWork = false;
  /// A Set that only puts back what its function has found current.
  bool Restores = false;
  /// Its function also returns without it, under the same conditions.
  bool Disputed = false;
  /// For a Destroy or a Reset: work is in flight, or else its function has
  /// waited for any that the caller has started.
  bool IsBusy = false;
  bool HasWaited = false;

  bool operator==(const CallerEffect &Other) const {
    // Nothing has to undo a particular set, so any call of one will do.
    return Is == Other.Is && Subject == Other.Subject &&
           (Is == Set || Call == Other.Call) && Where == Other.Where;
  }
  bool ends() const { return Is >= Destroy; }
  void merge(const CallerEffect &Other) {
    Restores |= Other.Restores;
    if (!Other.Unsure)
      Unsure = nullptr;
    if (!Other.OpaqueBefore)
      OpaqueBefore = nullptr;
    AfterOwn |= Other.AfterOwn;
    AfterWork |= Other.AfterWork;
    IsBusy |= Other.IsBusy;
    HasWaited &= Other.HasWaited;
  }
};

struct OwnershipState {
  /// The entries above those of the caller; the last is current.
  std::vector<StackEntry> Stack;
  /// What is current when Stack is empty.
  TermId Base = UnknownTerm;
  std::vector<OwnedRef> Held;
  std::vector<CallerEffect> CallerEffects;

  /// Like ==, but ignores which context is made current without a push.
  bool balancesLike(const OwnershipState &Other) const {
    auto Undoings = [](const OwnershipState &Of) {
      return llvm::make_filter_range(Of.CallerEffects,
                                     [](const CallerEffect &Effect) {
                                       return Effect.Is != CallerEffect::Set &&
                                              Effect.Is != CallerEffect::Bind;
                                     });
    };
    return Stack == Other.Stack && Held == Other.Held &&
           llvm::equal(Undoings(*this), Undoings(Other));
  }

  /// Takes \p Context for what has been set, in place of Base.
  void replaceBase(TermId Context) {
    for (CallerEffect &Effect : CallerEffects)
      if (Effect.Is == CallerEffect::Set && Effect.Subject == Base)
        Effect.Subject = Context;
    Base = Context;
  }

  /// Makes every obligation uncertain. \p Why may be null.
  void doubtAll(const Uncertainty *Why) {
    for (StackEntry &Entry : Stack)
      doubt(Entry.Unsure, Why);
    for (OwnedRef &H : Held)
      doubt(H.Unsure, Why);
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

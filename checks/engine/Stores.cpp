// What stores and escapes mean for the handles that a path holds.

#include "engine/FunctionAnalysis.h"

using namespace llvm;

namespace cudactx::engine {

/// Whether the address is that of a container's elements, and of its first.
static bool isStorage(const Term &Address) {
  return Address.isField(ir::builtin::Elements);
}

static bool isInContainer(TermId Address, const TermTable &Terms) {
  while (Terms[Address].isPart() && !isStorage(Terms[Address]))
    Address = Terms[Address].Left;
  return isStorage(Terms[Address]);
}

void FunctionAnalysis::noteOrigin(TermId Address, TermId Value) {
  const Term &T = Terms[Value];
  ir::Symbol Holder = Terms.holder(Address);
  if (Holder && T.Is == Term::Resource && E.Graph.createsOrResets())
    Found.ResourceHolders.try_emplace(Holder, Value);
  if (!Holder || T.Is < Term::Parameter || T.Is == Term::Binary ||
      T.Is == Term::Status || T.Is == Term::Resource || E.scenario(Id) ||
      IsExiting || Terms[Address].isField(ir::builtin::Size))
    return;
  Origins &Known = Found.Holders[Holder];
  // The first element has the address of its array.
  TermId Index = Terms[Address].Is == Term::Element ? Terms[Address].Right
                                                    : Terms.constant(0);
  Known.IsOutOfOrder |= Index != Terms[Terms.context(Value)].Left;
  if (T.isContext() || T.isHandle())
    addUnique(Known.Handles, Value);
  else if (ir::Symbol Source = Terms.holderOfValue(Value))
    addUnique(Known.CopiedFrom, Source);
  else if (Terms.isInput(Value) && T.Is != Term::Applied)
    addUnique(Known.GivenTo, Id);
  // A value from a merge has no origin, and its parts were noted before.
  else if (T.Is != Term::Opaque || T.Number >= 0)
    Known.Unknown = true;
}

/// Whether a scenario's destructor has to search for what is at the address.
bool FunctionAnalysis::isInTable(TermId Address) const {
  const Scenario *Plan = E.scenario(Id);
  if (!Plan || Plan->Destructor == ir::NoFunction ||
      !E.summary(Plan->Destructor).endsContext())
    return false;
  for (; Terms[Address].isPart(); Address = Terms[Address].Left)
    if (Terms[Address].Is == Term::Element &&
        Terms[Terms[Address].Right].Is != Term::Constant)
      return true;
  return false;
}

TermId FunctionAnalysis::load(const State &S, TermId Address) const {
  if (!Terms[Address].isField(ir::builtin::Followed))
    return S.Store.load(Address, Terms);
  // Other code, such as a worker thread, may have taken the element out.
  for (TermId Part = Address; Terms[Part].isPart();) {
    Part = Terms[Part].Left;
    if (!isStorage(Terms[Part]) && EscapedObjects.contains(Part))
      return NullTerm;
  }
  // It is set, or is left for the callers to decide.
  TermId Value = S.Store.load(Address, Terms);
  bool IsOpen =
      Terms.isInput(Value) && !Terms.mentionsIdentity(Terms.root(Address));
  return IsOpen || Value == Terms.constant(1) ? Value : NullTerm;
}

/// Lets a value escape that is stored in an element which is not followed.
void FunctionAnalysis::noteContained(State &S, TermId Address, TermId Value) {
  for (TermId Part = Address; Terms[Part].isPart(); Part = Terms[Part].Left)
    if ((Terms[Part].Is == Term::Element || isStorage(Terms[Part])) &&
        S.Store.find(Terms.field(Part, ir::builtin::Followed)) == NullTerm)
      return escape(S, Value, /*ToVisibleCode=*/true);
}

void FunctionAnalysis::noteOverwrite(State &S, TermId Address, TermId Value,
                                     ChainId By) {
  TermId Old = S.Store.find(Address);
  OwnedRef *Replaced = S.findRef(Old);
  if (!Replaced || Old == Value)
    return;
  // The variable may only have served to fill a container.
  if (any_of(S.Store.Cells, [&](Cell C) {
        return C.Value == Old && C.Address != Address &&
               isInContainer(C.Address, Terms);
      }))
    return;
  Replaced->Overwritten = By;
  // References to one context are alike, so the second is the one too many.
  OwnedRef *Again = S.findRef(Value);
  if (Again && Terms[Value].Is == Term::Retained &&
      Terms.context(Value) == Terms.context(Old) &&
      count_if(S.Store.Cells, [&](Cell C) { return C.Value == Old; }) == 1)
    Again->Repeated = !Replaced->Escaped;
}

void FunctionAnalysis::store(State &S, TermId Address, TermId Value,
                             ChainId By) {
  if (!Address)
    return escape(S, Value);
  // A wrapper has passed on null for an output that is not wanted.
  if (Address == NullTerm)
    return;
  // After a failed allocation the program crashes here, and leaks nothing.
  if (TermId Object = Terms.root(Address);
      S.Trace.Failure && S.rangeOf(Object, Terms).isZero())
    S.Past.Unknown.add(uncertainty(Cause::NullStore, Aspect::Paths));
  if (!Value)
    Value = Terms.opaque(By, Address);
  if (Terms[Address].isField(ir::builtin::Followed)) {
    TermId Element = Terms[Address].Left;
    S.Store.store(Address, Value);
    S.Store.store(Address, load(S, Address));
    for (Cell C : std::vector(S.Store.Cells))
      if (Terms[C.Value].Is != Term::Constant &&
          Terms.isWithin(C.Address, Element))
        noteContained(S, C.Address, C.Value);
    return;
  }
  // A store into an allocation shows that it has not failed.
  if (TermId Object = Terms.root(Address); Terms[Object].Is == Term::Heap)
    S.assume(Object, Range::nonZero(), Terms);
  noteComputed(S, Value);
  if (!S.Owned.Held.empty())
    noteOverwrite(S, Address, Value, By);
  noteOrigin(Address, Value);
  if (OwnedRef *Stored = S.findRef(Value); Stored && isInTable(Address))
    doubt(Stored->Unsure, uncertainty(Cause::Escape, Aspect::Subject));

  // Most fields of a large program have no bearing on any of this.
  const Term &Place = Terms[Address];
  Term::Kind Stored = Terms[Value].Is;
  bool MayBeHandle = Stored != Term::Constant && Stored != Term::Binary &&
                     Stored != Term::Opaque && Stored != Term::Result &&
                     Stored != Term::Status && Stored != Term::Resource;
  if (Place.isDeclaredField() && !MayBeHandle &&
      !E.Graph.isRead(Place.Number) && !S.Store.find(Address))
    return;
  S.Store.store(Address, Value);

  TermId Object = Terms.root(Address);
  Term::Kind Owner = Terms[Object].Is;
  bool IsShared = Owner == Term::Heap
                      ? S.Store.find(Terms.field(Object, SharedMark))
                      : Owner != Term::Local && Terms.mentionsIdentity(Object);
  if (MayBeHandle && IsShared)
    escape(S, Value);
  else if (MayBeHandle)
    noteContained(S, Address, Value);
}

void FunctionAnalysis::noteComputed(State &S, TermId Value) {
  const Term &T = Terms[Value];
  if (T.Is != Term::Binary || S.Owned.Held.empty())
    return;
  for (TermId Operand : {T.Left, T.Right}) {
    noteComputed(S, Operand);
    for (OwnedRef &H : S.Owned.Held)
      if (Terms.context(H.Handle) != Terms.context(Operand))
        continue;
      else if (!T.isComparison())
        escape(S, H.Handle);
      else if (Terms[T.Right].Is != Term::Constant)
        H.Worked = H.WasCurrent = true;
  }
}

bool FunctionAnalysis::isContext(TermId Value) const {
  const Term &T = Terms[Value];
  if (T.Is == Term::Parameter)
    return Body.Parameters[T.Number].IsContext;
  return T.isContext() || T.isHandle() ||
         E.Graph.isContextField(Terms.holderOfValue(Value));
}

void FunctionAnalysis::noteIdentityUse(const State &S, TermId Value) {
  if (!E.Graph.createsOrResets())
    return;
  // A global has no type here, so the checks ask what is stored in it.
  bool IsGlobal = Terms[Value].Is == Term::Initial &&
                  Terms[Terms[Value].Left].Is == Term::Global;
  if (IsGlobal || isContext(Value))
    record(IdentityUse{HereIn, Here, Value}, {Id, S.Trace});
}

void FunctionAnalysis::noteFreed(State &S, TermId Resource) {
  if (Terms[Resource].Is != Term::Resource && !Terms.isInput(Resource))
    return;
  if (Terms.isInput(Resource) && S.Freed.size() >= Max.Escapes)
    reach(Limit::Escapes);
  else
    addUnique(S.Freed, Resource);
}

void FunctionAnalysis::exportEscape(State &S, TermId Input) {
  auto Export = [&](TermId Escaping) {
    size_t Index = find(Result.Escapes, Escaping) - Result.Escapes.begin();
    if (Index == Result.Escapes.size())
      Result.Escapes.push_back(Escaping);
    if (S.EscapedInputs.size() <= Index)
      S.EscapedInputs.resize(Index + 1);
    S.EscapedInputs.set(Index);
  };
  if (Result.Escapes.size() < Max.Escapes ||
      is_contained(Result.Escapes, Input))
    return Export(Input);
  // The parameter or global that it is reached from stands for it.
  reach(Limit::Escapes);
  while (Terms[Input].Left)
    Input = Terms[Input].Left;
  Export(Input);
}

void FunctionAnalysis::escapeStored(State &S, TermId Object) {
  for (Cell C : std::vector(S.Store.Cells))
    if (Terms.isWithin(C.Address, Object))
      escape(S, C.Value);
}

void FunctionAnalysis::escape(State &S, TermId Value, bool ToVisibleCode) {
  SmallVector<TermId, 8> Reached{Value};
  for (size_t I = 0; I < Reached.size(); ++I) {
    TermId Next = Reached[I];
    const Term &T = Terms[Next];
    if (T.Is <= Term::Function || T.Is == Term::Binary)
      continue;
    EscapedObjects.insert(Next);
    if (Terms.isInput(Next))
      exportEscape(S, Next);
    // Whoever has it now may be the one to free it.
    if (T.Is == Term::Resource && E.Graph.frees(T.resourceKind()))
      noteDeallocated(S, Next, /*Kinds=*/0);
    for (OwnedRef &H : S.Owned.Held) {
      if (H.Handle != Next && H.Handle != Terms.context(Next) &&
          H.Companion != Next)
        continue;
      doubt(H.Escaped, uncertainty(Cause::Escape, Aspect::Subject));
      record(HandleEscape{H.Call, /*IsLent=*/I == 0 || ToVisibleCode,
                          uncertainty(Cause::Escape, Aspect::Subject)},
             witness(S));
    }
    TermId Object = Terms.root(Next);
    for (Cell &C : S.Store.Cells) {
      if (Terms.root(C.Address) != Object || !Terms.isWithin(C.Address, Next))
        continue;
      const Term &Place = Terms[C.Address];
      // The receiver may keep a copy of a shared pointer.
      if (Place.isField(ir::builtin::UseCount))
        C.Value = Terms.constant(INT32_MAX);
      addUnique(Reached, C.Value);
    }
    if (T.Is == Term::Heap)
      S.Store.store(Terms.field(Next, SharedMark), Terms.constant(1));
  }
}

} // namespace cudactx::engine

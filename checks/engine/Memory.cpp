// What a path has stored.

#include "engine/Memory.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::engine {

static bool isBelow(Cell C, TermId Address) { return C.Address < Address; }

/// The place in the object at \p To that \p Address has in the one at \p From.
static TermId rebase(TermId Address, TermId From, TermId To, TermTable &Terms) {
  if (Address == From)
    return To;
  Term Part = Terms[Address];
  Part.Left = rebase(Part.Left, From, To, Terms);
  return Terms.get(Part);
}

TermId Memory::find(TermId Address) const {
  if (!Address)
    return UnknownTerm;
  auto It = lower_bound(Cells, Address, isBelow);
  return It != Cells.end() && It->Address == Address ? It->Value : UnknownTerm;
}

TermId Memory::load(TermId Address, TermTable &Terms) const {
  if (TermId Value = find(Address))
    return Value;
  for (TermId Object = Address;; Object = Terms[Object].Left) {
    TermId Contents = find(Terms.findContents(Object));
    if (Contents == NullTerm)
      return NullTerm;
    if (Contents)
      return Terms.unary(Term::Initial,
                         rebase(Address, Object, Contents, Terms));
    if (!Terms[Object].isPart())
      return Terms.unary(Term::Initial, Address);
  }
}

bool Memory::readsAsInitial(TermId Address, const TermTable &Terms) const {
  for (TermId Object = Address; !find(Terms.findContents(Object));
       Object = Terms[Object].Left)
    if (!Terms[Object].isPart())
      return true;
  return false;
}

void Memory::store(TermId Address, TermId Value) {
  if (!Address)
    return;
  auto It = lower_bound(Cells, Address, isBelow);
  if (It != Cells.end() && It->Address == Address)
    It->Value = Value;
  else
    Cells.insert(It, {Address, Value});
}

void Memory::fill(TermId Object, TermId Contents, TermTable &Terms) {
  erase_if(Cells, [&](Cell C) { return Terms.isWithin(C.Address, Object); });
  store(Terms.field(Object, ir::builtin::Contents), Contents);
}

} // namespace cudactx::engine

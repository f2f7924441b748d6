// Symbolic values: interning, simplification, and questions about addresses.

#include "engine/Term.h"

namespace cudactx::engine {

using ir::Operator;

TermTable::TermTable(size_t MaxDepth) : MaxDepth(MaxDepth) {
  append({});
  intern({Term::Constant});
}

TermId TermTable::append(const Node &New) {
  if (Size % PageLength == 0)
    Pages.push_back(std::make_unique<Node[]>(PageLength));
  node(Size) = New;
  return Size++;
}

TermId TermTable::intern(const Term &T) {
  const Node &Left = node(T.Left), &Right = node(T.Right);
  uint16_t Depth = std::max(Left.Depth, Right.Depth) + 1;
  if (Depth > MaxDepth && !T.Origin) {
    ++Overflows;
    return UnknownTerm;
  }

  TermId Id = Index.findOrAdd(
      ir::Hasher().add(uint64_t{T.Origin} << 16 | T.Is << 8 | T.Detail,
                       uint64_t{T.Left} << 32 | T.Right, T.Number),
      [&](TermId Known) { return (*this)[Known] == T; }, Size);
  if (Id != Size)
    return Id;

  Node New{T, T.isPart() ? Left.Root : Id, UnknownTerm, Depth};
  New.MentionsEntry = Left.MentionsEntry || Right.MentionsEntry ||
                      T.Is == Term::Applied ||
                      (T.Is >= Term::Parameter && T.Is <= Term::EntryStack);
  New.MentionsIdentity =
      Left.MentionsIdentity || Right.MentionsIdentity || T.hasIdentity();
  if (T.isField(ir::builtin::Contents))
    node(T.Left).Contents = Id;
  return append(New);
}

TermId TermTable::unique() {
  // Callers rename it after their call, so nothing looks it up.
  TermId Id = size();
  Term T{Term::Opaque};
  T.Number = -static_cast<int64_t>(Id);
  return append({T, Id, UnknownTerm, /*Depth=*/1, /*MentionsEntry=*/false,
                 /*MentionsIdentity=*/true});
}

TermId TermTable::get(const Term &T) {
  const Term &Left = (*this)[T.Left];
  switch (T.Is) {
  case Term::Unknown:
    return UnknownTerm;
  case Term::Binary:
    return simplifyBinary(static_cast<Operator>(T.Detail), T.Left, T.Right);
  case Term::Element:
    if (T.Right == NullTerm)
      return T.Left;
    [[fallthrough]];
  case Term::Applied:
    return T.Left && T.Right ? intern(T) : UnknownTerm;
  case Term::Field:
  case Term::Initial:
  case Term::Primary:
  case Term::Verdict:
    return T.Left ? intern(T) : UnknownTerm;
  case Term::Bound:
    if (T.Left == NullTerm)
      return unary(Term::Primary, NullTerm);
    return Left.Is == Term::EntryStack ? intern(T) : T.Left;
  case Term::Home:
    if (Left.Is == Term::Resource)
      return Left.Left;
    return isInput(T.Left) ? intern(T) : UnknownTerm;
  case Term::Resource: {
    Term Owned = T;
    Owned.Left = owner(context(T.Left));
    return intern(Owned);
  }
  case Term::Borrowed:
    return T.Left == NullTerm ? NullTerm : intern(T);
  default:
    return intern(T);
  }
}

static std::optional<int64_t> fold(Operator Op, int64_t A, int64_t B) {
  auto Bits = static_cast<uint64_t>(A);
  switch (Op) {
  case Operator::Less:
    return A < B;
  case Operator::Subtract:
    return Bits - B;
  case Operator::Multiply:
    return Bits * B;
  case Operator::And:
    return A & B;
  case Operator::Or:
    return A | B;
  case Operator::Xor:
    return A ^ B;
  default:
    break;
  }
  // The rest depend on the width and the sign of the type.
  if (A < 0 || B < 0)
    return std::nullopt;
  if (Op == Operator::Divide && B)
    return A / B;
  if (Op == Operator::Remainder && B)
    return A % B;
  if (Op == Operator::ShiftLeft && B < 31)
    return Bits << B;
  if (Op == Operator::ShiftRight && B < 63)
    return A >> B;
  return std::nullopt;
}

std::pair<TermId, int64_t> TermTable::splitOffset(TermId Sum) const {
  const Term &T = (*this)[Sum];
  if ((!T.is(Operator::Add) && T.Is != Term::Element) ||
      (*this)[T.Right].Is != Term::Constant)
    return {Sum, 0};
  auto [Base, Offset] = splitOffset(T.Left);
  return {Base, static_cast<uint64_t>(Offset) + (*this)[T.Right].Number};
}

TermId TermTable::simplifyBinary(Operator Op, TermId Left, TermId Right) {
  if (!Left || !Right)
    return UnknownTerm;
  const Term &A = (*this)[Left], &B = (*this)[Right];
  if (Op == Operator::Equal || Op == Operator::Less) {
    auto [First, FirstOffset] = splitOffset(Left);
    auto [Second, SecondOffset] = splitOffset(Right);
    if (First == Second)
      return constant(Op == Operator::Less ? FirstOffset < SecondOffset
                                           : FirstOffset == SecondOffset);
  }
  switch (Op) {
  case Operator::Equal:
    return simplifyEqual(context(Left), context(Right));
  case Operator::NotEqual:
    return equal(equal(Left, Right), NullTerm);
  case Operator::Greater:
    return binary(Operator::Less, Right, Left);
  case Operator::LessEqual:
    return equal(binary(Operator::Less, Right, Left), NullTerm);
  case Operator::GreaterEqual:
    return equal(binary(Operator::Less, Left, Right), NullTerm);
  case Operator::Add:
    return simplifyAdd(Left, Right);
  case Operator::Subtract:
    if (B.Is == Term::Constant)
      return simplifyAdd(Left, constant(-static_cast<uint64_t>(B.Number)));
    break;
  case Operator::Or:
    // `status |= call()` keeps the status that it starts with.
    if (Left == NullTerm || Right == NullTerm)
      return Left == NullTerm ? Right : Left;
    break;
  default:
    break;
  }
  if (A.Is == Term::Constant && B.Is == Term::Constant)
    if (std::optional<int64_t> Value = fold(Op, A.Number, B.Number))
      return constant(*Value);
  return internBinary(Op, Left, Right);
}

TermId TermTable::simplifyEqual(TermId Left, TermId Right) {
  if (!Left || !Right)
    return UnknownTerm;
  if (Left == Right || areDistinct(Left, Right))
    return constant(Left == Right);
  if ((*this)[Right].Is != Term::Constant &&
      ((*this)[Left].Is == Term::Constant || Left > Right))
    std::swap(Left, Right);
  const Term &A = (*this)[Left], &B = (*this)[Right];
  if (B.Is != Term::Constant)
    return internBinary(Operator::Equal, Left, Right);

  if (A.is(Operator::Add) && (*this)[A.Right].Is == Term::Constant)
    return equal(A.Left, binary(Operator::Subtract, Right, A.Right));
  if (A.isComparison() && B.Number != 0)
    return B.Number == 1 ? Left : NullTerm;
  if (A.is(Operator::Equal) && A.Right == NullTerm &&
      (*this)[A.Left].isComparison())
    return A.Left;
  return internBinary(Operator::Equal, Left, Right);
}

TermId TermTable::simplifyAdd(TermId Left, TermId Right) {
  if ((*this)[Left].Is == Term::Constant)
    std::swap(Left, Right);
  const Term &A = (*this)[Left], &B = (*this)[Right];
  if (Right == NullTerm)
    return Left;
  if (B.Is == Term::Constant) {
    if (A.Is == Term::Constant)
      return constant(static_cast<uint64_t>(A.Number) + B.Number);
    if (A.is(Operator::Add) && (*this)[A.Right].Is == Term::Constant)
      return simplifyAdd(A.Left, simplifyAdd(A.Right, Right));
  }
  return internBinary(Operator::Add, Left, Right);
}

TermId TermTable::deviceOf(TermId Context) {
  Context = context(Context);
  const Term &T = (*this)[Context];
  if (T.isContext())
    return T.Left;
  if (T.Is == Term::Bound)
    return deviceOf(T.Left);
  if (T.Is == Term::EntryStack && T.Number == 0)
    return numbered(Term::EntryDevice, 0);
  return Context == NullTerm ? numbered(Term::DefaultDevice, 0) : UnknownTerm;
}

bool TermTable::areDistinct(TermId First, TermId Second) const {
  const Term &A = (*this)[First], &B = (*this)[Second];
  if (First == Second)
    return false;
  if (A.Is == Term::Primary && B.Is == Term::Primary)
    return areDistinct(A.Left, B.Left);
  if (A.isContext() && B.isContext())
    return true;
  // Nothing that was there on entry is a context or an object made since.
  auto IsNew = [](const Term &T) {
    return T.Is == Term::Created || T.Is == Term::Local;
  };
  if ((IsNew(A) && isInput(Second)) || (IsNew(B) && isInput(First)))
    return true;
  return A.Is == B.Is && A.Is >= Term::Constant && A.Is <= Term::Heap;
}

bool TermTable::isWithin(TermId Address, TermId Object) const {
  if (root(Address) != root(Object))
    return false;
  while (Address != Object && (*this)[Address].isPart())
    Address = (*this)[Address].Left;
  return Address == Object;
}

static bool isKey(TermId Address, const TermTable &Terms) {
  auto Whole = [&](TermId T) -> const Term & {
    return Terms[Terms[T].Is == Term::Element ? Terms[T].Left : T];
  };
  const Term &Place = Whole(Address);
  return Place.isField(ir::builtin::Keys) ||
         (Place.isField(ir::builtin::First) &&
          Whole(Place.Left).isField(ir::builtin::Elements));
}

ir::Symbol TermTable::holder(TermId Address) const {
  if (isKey(Address, *this))
    return ir::NoSymbol;
  for (;; Address = (*this)[Address].Left) {
    const Term &T = (*this)[Address];
    if (T.Is == Term::Global || T.isDeclaredField())
      return static_cast<ir::Symbol>(T.Number);
    if (!T.isPart())
      return ir::NoSymbol;
  }
}

TermId TermTable::addressTested(TermId Condition) const {
  const Term &T = (*this)[Condition];
  if (T.Is == Term::Binary)
    return addressTested(T.Left);
  return T.Is == Term::Initial ? T.Left : UnknownTerm;
}

bool TermTable::isDecrementOf(TermId Value, TermId Address) const {
  auto [Base, Offset] = splitOffset(Value);
  return Offset == -1 && (*this)[Base].Is == Term::Initial &&
         (*this)[Base].Left == Address;
}

ir::Symbol TermTable::holderOfValue(TermId Value) const {
  const Term &T = (*this)[Value];
  return T.Is == Term::Initial ? holder(T.Left) : ir::NoSymbol;
}

} // namespace cudactx::engine

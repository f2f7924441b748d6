// Models of the iterators of the standard containers.
//
// An iterator has its container as Self, its element as Pointer and its
// position as Size. It is Engaged unless it is the end.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

/// Makes an iterator whose position is not known.
void LibraryModels::pointTo(ExprId Iterator, ExprId Container, ExprId Entry,
                            ExprId IsValid) {
  B.assign(Iterator, builtin::Self, Container);
  B.assign(Iterator, builtin::Pointer, Entry);
  B.assign(Iterator, builtin::Size, Unknown);
  B.assign(Iterator, builtin::Engaged, IsValid);
}

void LibraryModels::moveIterator(const Operand &Iterator, QualType Element,
                                 ExprId Position) {
  Position = B.snapshot(Position);
  ExprId Container = B.load(Iterator.Id, builtin::Self);
  bool IsKeyed = isKeyedIterator(classNameOf(Iterator));
  ExprId Address = slotAt(Container, IsKeyed, Position);
  // This is the layout of elementAt().
  if (IsKeyed && Type.modelOf(Element) != Model::Pair)
    Address = B.field(Address, builtin::First);
  else if (!IsKeyed && isObject(Element))
    Address = B.field(Address, builtin::Value);
  B.assign(Iterator.Id, builtin::Pointer, Address);
  B.assign(Iterator.Id, builtin::Size, Position);
  B.assign(
      Iterator.Id, builtin::Engaged,
      B.binary(Operator::Less, Position, B.load(Container, builtin::Size)));
}

/// What dereferencing the iterator gives, or null.
static QualType elementTypeOf(QualType Iterator) {
  if (const RecordDecl *Class = recordOf(Iterator))
    for (const Decl *Member : Class->decls())
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Member);
          Method && Method->getOverloadedOperator() == OO_Star)
        return Method->getReturnType().getNonReferenceType();
  return {};
}

/// Models begin() and end().
LibraryModels::Result LibraryModels::makeIterator(CallSite &Site) {
  const Operand &Self = *Site.Object;
  StringRef Name = nameOf(Site.Callee);
  if (!isOneOf(Name, {"begin", "cbegin", "end", "cend"}) || !Site.Result ||
      !Site.Args.empty() || Type.modelOf(Site.resultType()) != Model::Iterator)
    return std::nullopt;
  if (Name.ends_with("end")) {
    pointTo(*Site.Result, Self.Id, Unknown, B.constant(0));
    return Unknown;
  }
  pointTo(*Site.Result, Self.Id, elementAt(Self, B.constant(0)),
          B.binary(Operator::Less, B.constant(0), sizeOf(Self)));
  B.assign(*Site.Result, builtin::Size, B.constant(0));
  return Unknown;
}

static bool isEnd(const Operand &Iterator) {
  const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(
      Iterator.Source ? Iterator.Source->IgnoreUnlessSpelledInSource()
                      : nullptr);
  return Call && isOneOf(nameOf(Call->getMethodDecl()), {"end", "cend"});
}

LibraryModels::Result LibraryModels::compareIterators(const CallSite &Site,
                                                      const Operand &Left,
                                                      const Operand &Right) {
  if (Type.modelOf(Right.Type) != Model::Iterator)
    return std::nullopt;
  ExprId Differ = B.load(Left.Id, builtin::Engaged);
  ExprId Other = B.load(Right.Id, builtin::Engaged);
  if (isEnd(Left)) {
    Differ = Other;
  } else if (!isEnd(Right)) {
    ExprId Answer = B.newTemporary();
    B.when(
        Other, [&] { B.assign(Answer, Unknown); },
        [&] { B.assign(Answer, Differ); });
    Differ = B.load(Answer);
  }
  return Site.is(OO_EqualEqual) ? B.isZero(Differ) : B.isNonZero(Differ);
}

LibraryModels::Result LibraryModels::iteratorMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  if (Site.is(OO_Star) || Site.is(OO_Arrow))
    return B.load(Self.Id, builtin::Pointer);
  if (Site.is(OO_EqualEqual) || Site.is(OO_ExclaimEqual))
    return compareIterators(Site, Self, Site.Args[0]);
  QualType Element = elementTypeOf(Self.Type);
  if (!Site.is(OO_PlusPlus) || Element.isNull())
    return std::nullopt;
  if (Site.Result)
    L.copyBits(*Site.Result, Self.Id, Self.Type);
  moveIterator(
      Self, Element,
      B.binary(Operator::Add, B.load(Self.Id, builtin::Size), B.constant(1)));
  return Self.Id;
}

} // namespace cudactx::lower

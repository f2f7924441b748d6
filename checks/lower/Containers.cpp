// Models of the standard containers. Inserted values escape, so only the size
// and the elements accessed by index or key are tracked.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

ExprId LibraryModels::sizeOf(const Operand &Container) {
  if (std::optional<uint64_t> Length = Type.lengthOf(Container.Type))
    return B.constant(*Length);
  return B.load(Container.Id, builtin::Size);
}

/// Forgets the elements, and sets the size.
void LibraryModels::resetContents(ExprId Container, ExprId Size) {
  Size = B.snapshot(Size);
  B.escape(Container);
  B.forget(Container);
  if (Size)
    B.assign(Container, builtin::Size, Size);
}

void LibraryModels::copyContainer(const Operand &Dest, const Operand &Source) {
  ExprId Size = B.snapshot(sizeOf(Source));
  if (Source.isMoved())
    resetContents(Source.Id, B.constant(0));
  else
    B.escape(Source.Id);
  B.forget(Dest.Id);
  B.assign(Dest.Id, builtin::Size, Size);
}

LibraryModels::Result LibraryModels::accessElement(CallSite &Site) {
  const Operand &Self = *Site.Object;
  bool IsKeyed = Type.modelOf(Self.Type) == Model::Associative;
  if (Site.Result)
    return std::nullopt;
  if ((Site.is(OO_Subscript) || Site.is("at")) && Site.Args.size() == 1) {
    const Operand &Key = Site.Args[0];
    if (IsKeyed && Site.is(OO_Subscript)) {
      B.assign(Self.Id, builtin::Size, Unknown);
      if (Key.Type->isPointerType())
        B.escape(L.valueOf(Key));
    }
    return B.element(Self.Id, isObject(Key.Type) ? Unknown : L.valueOf(Key));
  }
  if (IsKeyed)
    return std::nullopt;
  if (Site.is("front") || Site.is("data"))
    return B.element(Self.Id, B.constant(0));
  if (Site.is("back"))
    return B.element(Self.Id,
                     B.binary(Operator::Subtract, sizeOf(Self), B.constant(1)));
  return std::nullopt;
}

LibraryModels::Result LibraryModels::append(CallSite &Site) {
  const Operand &Self = *Site.Object;
  QualType T = Type.contentOf(Self.Type);
  ExprId Scalar = Unknown;
  if (!isObject(T)) {
    for (const Operand &Arg : Site.Args) {
      Scalar = B.snapshot(L.convert(Arg, T).Id);
      B.escape(Scalar);
    }
  } else if (Type.modelOf(T) != Model::Inert) {
    ExprId Element = B.allocate();
    emplace(Element, T, Site.Callee, Site.Args);
    B.escape(Element);
  }
  ExprId Size = B.snapshot(sizeOf(Self));
  ExprId Longer = B.binary(Operator::Add, Size, B.constant(1));
  if (nameOf(Site.Callee).ends_with("_front")) {
    resetContents(Self.Id, Longer);
    return B.element(Self.Id, B.constant(0));
  }
  if (Scalar)
    B.assign(B.element(Self.Id, Size), Scalar);
  else
    L.forget(B.element(Self.Id, Size), T);
  B.assign(Self.Id, builtin::Size, Longer);
  return B.element(Self.Id, Size);
}

LibraryModels::Result LibraryModels::containerMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  StringRef Name = nameOf(Site.Callee);
  bool IsSequence = Type.modelOf(Self.Type) == Model::Sequence;
  bool TakesSize =
      IsSequence && !Site.Args.empty() && Site.Args[0].Type->isIntegerType() &&
      llvm::all_of(llvm::drop_begin(Site.Args), [](const Operand &Arg) {
        return isa_and_nonnull<CXXDefaultArgExpr>(Arg.Source);
      });
  if (Name == "size")
    return sizeOf(Self);
  if (Name == "empty")
    return B.isZero(sizeOf(Self));
  if (isOneOf(Name, {"reserve", "shrink_to_fit"}))
    return Unknown;
  if (Result Element = accessElement(Site))
    return Element;
  if (IsSequence && isOneOf(Name, {"push_back", "emplace_back", "push_front",
                                   "emplace_front"}))
    return append(Site);
  if (Site.constructs() && (Site.Args.empty() || TakesSize)) {
    B.forget(Self.Id);
    B.assign(Self.Id, builtin::Size,
             TakesSize ? Site.Args[0].Id : B.constant(0));
    return Unknown;
  }
  if (Site.constructs() && Type.modelOf(Site.Args[0].Type) == Model::Sequence) {
    copyContainer(Self, Site.Args[0]);
    return Unknown;
  }
  if (Name == "clear")
    resetContents(Self.Id, B.constant(0));
  else if (Name == "resize" && TakesSize)
    resetContents(Self.Id, Site.Args[0].Id);
  else if (isOneOf(Name, {"pop_back", "pop_front"}))
    resetContents(Self.Id,
                  B.binary(Operator::Subtract, sizeOf(Self), B.constant(1)));
  else
    return std::nullopt;
  return Unknown;
}

} // namespace cudactx::lower

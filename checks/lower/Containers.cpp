// Models of the standard sequences, and what they share with the maps.
//
// Every element can be read back. But the engine follows a loop for a round or
// two only, so what happens to the later elements is not known. Therefore only
// the element that was put in an empty container is destroyed with it, and what
// the others hold escapes. See builtin::Followed.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

ExprId LibraryModels::sizeOf(const Operand &Container) {
  if (std::optional<uint64_t> Length = Type.lengthOf(Container.Type))
    return B.constant(*Length);
  return B.load(Container.Id, builtin::Size);
}

ExprId LibraryModels::storageOf(ExprId Container) {
  return B.field(Container, builtin::Elements);
}

ExprId LibraryModels::slotAt(ExprId Container, bool IsKeyed, ExprId Position) {
  ExprId Storage = storageOf(Container);
  if (IsKeyed)
    Position = B.load(B.element(B.field(Storage, builtin::Keys), Position));
  return B.element(Storage, Position);
}

ExprId LibraryModels::elementAt(const Operand &Container, ExprId Position) {
  if (!Type.isContainer(Container.Type) ||
      classNameOf(Container) == "initializer_list")
    return B.element(Container.Id, Position);
  bool IsKeyed = Type.modelOf(Container.Type) == Model::Associative;
  ExprId Slot = slotAt(Container.Id, IsKeyed, Position);
  if (IsKeyed)
    return isMap(Container) ? Slot : B.field(Slot, builtin::First);
  // An object lies apart from its slot, so that clearing it spares the marks.
  return isObject(Type.contentOf(Container.Type))
             ? B.field(Slot, builtin::Value)
             : Slot;
}

Operand LibraryModels::contentAt(const Operand &Container, ExprId Position) {
  ExprId Element = elementAt(Container, Position);
  if (isMap(Container))
    Element = B.field(Element, builtin::Second);
  return Operand::lvalue(Element, Type.contentOf(Container.Type));
}

/// Gives up on the elements, and on any that are assigned later.
void LibraryModels::abandon(ExprId Container, ExprId Size) {
  Size = B.snapshot(Size);
  ExprId Storage = storageOf(Container);
  B.escape(Storage);
  B.forget(Storage);
  B.assign(Storage, builtin::Followed, B.constant(0));
  B.assign(Container, builtin::Size, Size);
}

void LibraryModels::abandonOperands(const CallSite &Site) {
  auto Abandon = [&](const Operand &Arg) {
    if (Type.isContainer(Arg.Type) && !Arg.Type.isConstQualified() &&
        classNameOf(Arg) != "initializer_list") {
      abandon(Arg.Id);
    } else if (Type.modelOf(Arg.Type) == Model::Iterator) {
      // An algorithm may change the elements, but not how many there are.
      ExprId Container = B.snapshot(B.load(Arg.Id, builtin::Self));
      abandon(Container, B.load(Container, builtin::Size));
      B.forget(Arg.Id);
    }
  };
  llvm::for_each(Site.Args, Abandon);
  if (Site.Object && !Site.constructs() &&
      (!isPure(Site.Callee) || !Type.isContainer(Site.Object->Type)))
    Abandon(*Site.Object);
}

void LibraryModels::makeEmpty(const Operand &Container) {
  if (Type.modelOf(Container.Type) == Model::Associative)
    B.zero(storageOf(Container.Id));
  else
    B.forget(storageOf(Container.Id));
  B.assign(Container.Id, builtin::Size, B.constant(0));
}

void LibraryModels::destroyElements(const Operand &Container) {
  if (!Type.needsDestruction(Container.Type))
    return;
  ExprId Storage = storageOf(Container.Id);
  Operand First = contentAt(Container, B.constant(0));
  if (!L.Unit.reachesCuda(Container.Type->getAsRecordDecl()) ||
      !Type.needsDestruction(First.Type) ||
      classNameOf(Container) == "initializer_list")
    return B.escape(Container.Id);
  bool IsKeyed = Type.modelOf(Container.Type) == Model::Associative;
  ExprId Slot = slotAt(Container.Id, IsKeyed, B.constant(0));
  B.when(B.load(Slot, builtin::Followed),
         [&] { L.destroy(First.Id, First.Type); });
  if (Storage)
    B.emit({ir::Op::Escape, ir::Op::Discarded, Unknown, Storage});
}

/// Removes an element. The others keep their places only if it \p IsLast.
void LibraryModels::removeOne(const Operand &Container, bool IsLast) {
  ExprId Rest = B.snapshot(
      B.binary(Operator::Subtract, sizeOf(Container), B.constant(1)));
  B.when(
      B.isZero(Rest),
      [&] {
        destroyElements(Container);
        makeEmpty(Container);
      },
      [&] {
        if (!IsLast)
          abandon(Container.Id, Rest);
      });
  B.assign(Container.Id, builtin::Size, Rest);
}

/// Counts the element that has been built in \p Slot.
void LibraryModels::noteInserted(ExprId Container, ExprId Slot, QualType T) {
  ExprId Size = B.load(Container, builtin::Size);
  Model Kind = Type.modelOf(T);
  // A task is often run by code that is out of sight.
  if (Kind == Model::Function)
    B.assign(Slot, builtin::Followed, B.constant(0));
  else if (Kind == Model::Scalar ? T->isPointerType() : Kind != Model::Inert)
    B.assign(Slot, builtin::Followed, B.isZero(Size));
  B.assign(Container, builtin::Size,
           B.binary(Operator::Add, Size, B.constant(1)));
}

void LibraryModels::copyContainer(const Operand &Dest, const Operand &Source) {
  ExprId Size = B.snapshot(sizeOf(Source));
  if (classNameOf(Source) == "initializer_list") {
    B.escape(Source.Id);
  } else {
    B.escape(storageOf(Source.Id));
    if (Source.isMoved())
      makeEmpty(Source);
  }
  B.forget(Dest.Id);
  B.assign(storageOf(Dest.Id), builtin::Followed, B.constant(0));
  B.assign(Dest.Id, builtin::Size, Size);
}

/// Whether the only argument that is written is a number of elements.
static bool takesSize(const CallSite &Site) {
  return !Site.Args.empty() && Site.Args[0].Type->isIntegerType() &&
         llvm::all_of(llvm::drop_begin(Site.Args), [](const Operand &Arg) {
           return isa_and_nonnull<CXXDefaultArgExpr>(Arg.Source);
         });
}

void LibraryModels::constructContainer(CallSite &Site) {
  const Operand &Self = *Site.Object;
  if (Site.Args.empty())
    return makeEmpty(Self);
  if (Type.modelOf(Site.Args[0].Type) == Model::Sequence)
    return copyContainer(Self, Site.Args[0]);
  abandonOperands(Site);
  for (const Operand &Arg : Site.Args)
    B.escape(Arg.Id);
  B.forget(Self.Id);
  bool HasSize = Type.modelOf(Self.Type) == Model::Sequence && takesSize(Site);
  if (HasSize) {
    B.assign(Self.Id, builtin::Size, Site.Args[0].Id);
    // Otherwise an element would seem to hold something from the start.
    QualType Content = Type.contentOf(Self.Type);
    Model Element = Type.modelOf(Content);
    if (Element == Model::UniquePtr || Element == Model::SharedPtr ||
        isContext(Content))
      B.zero(storageOf(Self.Id));
  }
  // The elements were not built here, so none of them is destroyed.
  if (Type.needsDestruction(Self.Type))
    B.assign(storageOf(Self.Id), builtin::Followed, B.constant(0));
}

LibraryModels::Result LibraryModels::accessElement(CallSite &Site) {
  const Operand &Self = *Site.Object;
  if (Site.Result)
    return std::nullopt;
  if ((Site.is(OO_Subscript) || Site.is("at")) && Site.Args.size() == 1)
    return elementAt(Self, L.valueOf(Site.Args[0]));
  bool IsContiguous = Type.modelOf(Self.Type) == Model::Array ||
                      !isObject(Type.contentOf(Self.Type));
  if (Site.is("front") || (Site.is("data") && IsContiguous))
    return elementAt(Self, B.constant(0));
  if (Site.is("back") || Site.is("top"))
    return elementAt(Self,
                     B.binary(Operator::Subtract, sizeOf(Self), B.constant(1)));
  return std::nullopt;
}

LibraryModels::Result LibraryModels::append(CallSite &Site) {
  const Operand &Self = *Site.Object;
  QualType T = Type.contentOf(Self.Type);
  ExprId Size = B.snapshot(sizeOf(Self));
  ExprId Element = elementAt(Self, Size);
  if (Type.modelOf(T) != Model::Inert) {
    L.forget(Element, T);
    emplace(Element, T, Site.Callee, Site.Args);
  }
  // A handle may be cast to an integer.
  if (T->isIntegerType())
    B.escape(B.load(Element));
  noteInserted(Self.Id, slotAt(Self.Id, /*IsKeyed=*/false, Size), T);
  if (!nameOf(Site.Callee).ends_with("_front"))
    return Element;
  B.when(Size, [&] { abandon(Self.Id, sizeOf(Self)); });
  return elementAt(Self, B.constant(0));
}

LibraryModels::Result LibraryModels::sequenceMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  StringRef Name = nameOf(Site.Callee);
  bool IsAdaptor = isOneOf(classNameOf(Self), {"stack", "queue"});
  if (Result Element = accessElement(Site))
    return Element;
  if (isOneOf(Name, {"push_back", "emplace_back", "push_front", "emplace_front",
                     "push"}) ||
      (IsAdaptor && Name == "emplace"))
    return append(Site);
  if (Name == "resize" && takesSize(Site))
    abandon(Self.Id, Site.Args[0].Id);
  else if (isOneOf(Name, {"pop_back", "pop_front", "pop"}))
    removeOne(Self, Name == "pop_back" || classNameOf(Self) == "stack");
  else
    return std::nullopt;
  return Unknown;
}

LibraryModels::Result LibraryModels::containerMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  StringRef Name = nameOf(Site.Callee);
  if (Name == "size")
    return sizeOf(Self);
  if (Name == "empty")
    return B.isZero(sizeOf(Self));
  if (isOneOf(Name, {"reserve", "shrink_to_fit"}))
    return Unknown;
  if (Type.modelOf(Self.Type) == Model::Array)
    return accessElement(Site);
  if (Result Iterator = makeIterator(Site))
    return Iterator;
  if (Site.constructs()) {
    constructContainer(Site);
  } else if (Name == "clear") {
    destroyElements(Self);
    makeEmpty(Self);
  } else if (Name == "erase" && Site.Args.size() == 1 && Site.Result &&
             Type.modelOf(Site.Args[0].Type) == Model::Iterator) {
    removeOne(Self, /*IsLast=*/false);
    pointTo(*Site.Result, Self.Id, Unknown, Unknown);
    B.when(B.isZero(sizeOf(Self)),
           [&] { B.assign(*Site.Result, builtin::Engaged, B.constant(0)); });
  } else {
    return Type.modelOf(Self.Type) == Model::Sequence ? sequenceMethod(Site)
                                                      : mapMethod(Site);
  }
  return Unknown;
}

} // namespace cudactx::lower

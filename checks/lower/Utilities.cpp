// Picks the model for a call, and models the small utilities of std.

#include "lower/LibraryModels.h"
#include <cassert>

namespace cudactx::lower {

namespace builtin = ir::builtin;

LibraryModels::Result LibraryModels::expand(CallSite &Site) {
  assert(Site.Callee && "only direct calls have models");
  if (L.Unit.Origin.isStandard(Site.Callee)) {
    if (Result Done = Site.Object ? expandMethod(Site) : expandFunction(Site))
      return Done;
    abandonOperands(Site);
    if (!Site.Object)
      visitElements(Site);
  } else if (!isa<CXXMethodDecl>(Site.Callee)) {
    return Site.Callee->isExternC() ? expandC(Site) : manageHeap(Site);
  } else if (!Site.constructs() ||
             L.Unit.Origin.of(Site.Callee) != Origin::Library) {
    return std::nullopt;
  }
  if (!isInert(Site))
    return std::nullopt;
  if (Site.constructs())
    L.forget(Site.Object->Id, Site.Object->Type);
  if (Site.Result)
    L.forget(*Site.Result, Site.resultType());
  return Unknown;
}

/// Whether a call can be dropped: it cannot access a handle or return a value
/// worth branching on.
bool LibraryModels::isInert(const CallSite &Site) {
  auto IsInert = [&](const Operand &Arg) {
    QualType T = Arg.Type;
    if (T->isPointerType() || T->isArrayType())
      return T->getPointeeOrArrayElementType()->isAnyCharacterType();
    return Type.modelOf(T) == Model::Inert ||
           (T->isArithmeticType() && resourceOf(T) == api::Resource::None &&
            (Arg.IsRValue || T.isConstQualified()));
  };
  const Operand *First = Site.Object ? &*Site.Object : Site.Args.begin();
  if (Site.is(OO_LessLess) && Type.modelOf(First->Type) == Model::Inert)
    return true;
  return !Site.Callee->isNoReturn() &&
         !Site.resultType()->isIntegralOrEnumerationType() &&
         (!Site.Object || Site.constructs() || IsInert(*Site.Object)) &&
         llvm::all_of(Site.Args, IsInert);
}

LibraryModels::Result LibraryModels::expandFunction(CallSite &Site) {
  StringRef Name = nameOf(Site.Callee);
  ArrayRef<Operand> Args = Site.Args;
  size_t Count = Args.size();
  if (Count == 1 && isOneOf(Name, {"move", "forward", "move_if_noexcept",
                                   "addressof", "as_const", "launder"}))
    return Args[0].Id;
  if (Count == 1 && isOneOf(Name, {"ref", "cref"}) && Site.Result) {
    L.constructFrom(*Site.Result, Site.resultType(), Args[0]);
    return Unknown;
  }
  if (Count == 2 && Name == "exchange") {
    ExprId Old = Site.Result ? *Site.Result : B.newTemporary();
    L.constructFrom(Old, Args[0].Type,
                    Operand::xvalue(Args[0].Id, Args[0].Type));
    L.assignFrom(Args[0].Id, Args[0].Type, Args[1]);
    return Site.Result ? Old : B.load(Old);
  }
  if (Count == 2 && Name == "swap") {
    swap(Args[0], Args[1]);
    return Unknown;
  }
  if (Count == 2 && Name == "make_pair" &&
      Type.modelOf(Site.resultType()) == Model::Pair) {
    constructPair(Operand::lvalue(*Site.Result, Site.resultType()), Args[0],
                  Args[1]);
    return Unknown;
  }
  if (Count == 1 && Name == "get")
    return getPart(Site);
  if (Count == 1 && Name == "any_cast")
    return castAny(Site);
  if (Count == 1 && Name == "size" && Args[0].IsAddress &&
      Type.modelOf(Args[0].Type) != Model::Inert)
    return sizeOf(Args[0]);
  if (Count > 0 && Name == "invoke") {
    CallSite Call;
    Call.Result = Site.Result;
    return invoke(std::move(Call), Args[0], Args.drop_front());
  }
  if (Count > 1 && Name == "call_once") {
    L.once(Args[0].Id, [&] { invoke({}, Args[1], Args.drop_front(2)); });
    return Unknown;
  }
  if (Name.starts_with("__throw_") || Name == "rethrow_exception") {
    // Throw a unique type, which only `catch (...)` matches.
    L.raise({deriveSymbol(ir::NoSymbol, Name)});
    return Unknown;
  }
  if (Name == "async")
    return startThread(Site);
  if (isOneOf(Name, {"make_unique", "make_shared", "make_optional"}))
    return make(Site);
  if (Count == 2 && (Site.is(OO_EqualEqual) || Site.is(OO_ExclaimEqual)))
    return Type.modelOf(Args[0].Type) == Model::Iterator
               ? compareIterators(Site, Args[0], Args[1])
               : compare(Site);
  return std::nullopt;
}

LibraryModels::Result LibraryModels::expandMethod(CallSite &Site) {
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Site.Callee)->getParent();
  const Operand &Self = *Site.Object;
  Model Kind = Type.modelOf(Class);
  if (Site.constructs() && isOneOf(nameOf(Class), {"thread", "jthread"}))
    return startThread(Site);
  if (Kind == Model::Inert || Kind == Model::Opaque ||
      Kind != Type.modelOf(Self.Type))
    return std::nullopt;
  bool IsUnary = Site.Args.size() == 1;
  if (Site.is("swap") && IsUnary) {
    swap(Self, Site.Args[0]);
    return Unknown;
  }
  if (Site.is(OO_Equal) && IsUnary) {
    L.assignFrom(Self.Id, Self.Type, Site.Args[0]);
    return Kind == Model::Atomic ? B.load(Self.Id) : Self.Id;
  }
  if (Site.constructs() && IsUnary && construct(Self, Site.Args[0]))
    return Unknown;
  if (Site.converts() && Site.resultType()->isBooleanType())
    if (Result Truth = truthOf(Self))
      return B.isNonZero(*Truth);
  switch (Kind) {
  case Model::UniquePtr:
  case Model::SharedPtr:
    return pointerMethod(Site);
  case Model::Optional:
    return optionalMethod(Site);
  case Model::Pair:
    return pairMethod(Site);
  case Model::Atomic:
    return atomicMethod(Site);
  case Model::Function:
    return functionMethod(Site);
  case Model::Reference:
    if (Site.converts() || Site.is("get"))
      return B.load(Self.Id, builtin::Pointer);
    return std::nullopt;
  case Model::Array:
  case Model::Sequence:
  case Model::Associative:
    return containerMethod(Site);
  case Model::Iterator:
    return iteratorMethod(Site);
  case Model::Any:
    return anyMethod(Site);
  default:
    return std::nullopt;
  }
}

bool LibraryModels::construct(const Operand &Dest, const Operand &Source) {
  Model Kind = Type.modelOf(Dest.Type);
  bool IsSameKind = Kind == Type.modelOf(Source.Type);
  switch (Kind) {
  case Model::UniquePtr:
  case Model::SharedPtr:
    return constructPointer(Dest, Source);
  case Model::Optional:
    constructOptional(Dest, Source);
    return true;
  case Model::Pair:
    if (IsSameKind)
      constructPair(Dest, partOf(Source, 0), partOf(Source, 1));
    return IsSameKind;
  case Model::Atomic:
    B.assign(Dest.Id, L.valueOf(Source));
    return true;
  case Model::Function:
    if (const auto *Signature =
            templateArgument(Dest.Type, 0)->getAs<FunctionProtoType>()) {
      storeCallable(Dest.Id, Source, Signature->getParamTypes());
      return true;
    }
    return false;
  case Model::Reference:
    B.assign(Dest.Id, builtin::Pointer,
             IsSameKind ? B.load(Source.Id, builtin::Pointer) : Source.Id);
    return true;
  case Model::Sequence:
  case Model::Associative:
    if (IsSameKind)
      copyContainer(Dest, Source);
    return IsSameKind;
  case Model::Iterator:
    if (IsSameKind)
      L.copyBits(Dest.Id, Source.Id, Dest.Type);
    return IsSameKind;
  case Model::Any:
    constructAny(Dest, Source);
    return true;
  default:
    return Kind == Model::Inert;
  }
}

void LibraryModels::destroy(const Operand &Object) {
  auto End = [&](const Operand &Part) { L.destroy(Part.Id, Part.Type); };
  switch (Type.modelOf(Object.Type)) {
  case Model::UniquePtr:
    return runDeleter(Object, B.load(Object.Id, builtin::Pointer));
  case Model::SharedPtr:
    return releaseShared(Object.Id);
  case Model::Optional:
    return B.when(B.load(Object.Id, builtin::Engaged),
                  [&] { End(valueIn(Object)); });
  case Model::Pair:
    End(partOf(Object, 1));
    return End(partOf(Object, 0));
  case Model::Sequence:
  case Model::Associative:
    return destroyElements(Object);
  case Model::Array:
    if (uint64_t Length = Type.lengthOf(Object.Type).value_or(UINT64_MAX);
        Length <= MaxUnrolledLength) {
      while (Length-- > 0)
        L.destroy(B.element(Object.Id, B.constant(Length)),
                  Type.contentOf(Object.Type));
      return;
    }
    [[fallthrough]];
  default:
    B.escape(Object.Id);
  }
}

void LibraryModels::swap(const Operand &Left, const Operand &Right) {
  QualType T = Left.Type;
  if (Type.modelOf(T) == Model::Inert)
    return;
  ExprId Spare = isObject(T) ? B.newLocal() : B.newTemporary();
  L.constructFrom(Spare, T, Operand::xvalue(Left.Id, T));
  L.assignFrom(Left.Id, T, Operand::xvalue(Right.Id, T));
  L.assignFrom(Right.Id, T, Operand::xvalue(Spare, T));
  L.destroy(Spare, T);
}

} // namespace cudactx::lower

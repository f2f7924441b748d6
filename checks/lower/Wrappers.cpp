// Models of optional, pair and atomic.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

static bool isTag(const Operand &Arg, StringRef Name) {
  return classNameOf(Arg) == Name;
}

LibraryModels::Result LibraryModels::truthOf(const Operand &Object) {
  switch (Type.modelOf(Object.Type)) {
  case Model::UniquePtr:
  case Model::SharedPtr:
    return B.load(Object.Id, builtin::Pointer);
  case Model::Optional:
    return B.load(Object.Id, builtin::Engaged);
  case Model::Function:
    return B.load(Object.Id, builtin::Target);
  default:
    return std::nullopt;
  }
}

LibraryModels::Result LibraryModels::compare(CallSite &Site) {
  for (unsigned Side : {0, 1}) {
    const Operand &Object = Site.Args[Side];
    const Operand &Other = Site.Args[1 - Side];
    bool IsEmpty = Type.modelOf(Object.Type) == Model::Optional
                       ? isTag(Other, "nullopt_t")
                       : Other.Type->isNullPtrType();
    if (Result Truth = IsEmpty ? truthOf(Object) : std::nullopt)
      return Site.is(OO_EqualEqual) ? B.isZero(*Truth) : B.isNonZero(*Truth);
  }
  return std::nullopt;
}

Operand LibraryModels::partOf(const Operand &Pair, unsigned Index) {
  ExprId Address = B.field(Pair.Id, Index ? builtin::Second : builtin::First);
  QualType T = templateArgument(Pair.Type, Index);
  if (T->isReferenceType())
    return Operand::lvalue(B.load(Address), T.getNonReferenceType());
  return Pair.part(Address, Pair.Type.isConstQualified() ? T.withConst() : T);
}

LibraryModels::Result LibraryModels::getPart(CallSite &Site) {
  const TemplateArgumentList *List =
      Site.Callee->getTemplateSpecializationArgs();
  if (!List || List->size() == 0 ||
      List->get(0).getKind() != TemplateArgument::Integral)
    return std::nullopt;
  uint64_t Index = List->get(0).getAsIntegral().getLimitedValue();
  const Operand &Whole = Site.Args[0];
  if (Type.modelOf(Whole.Type) == Model::Pair && Index < 2)
    return partOf(Whole, Index).Id;
  if (Type.modelOf(Whole.Type) == Model::Array)
    return B.element(Whole.Id, B.constant(Index));
  return std::nullopt;
}

void LibraryModels::constructPair(const Operand &Dest, const Operand &First,
                                  const Operand &Second) {
  L.constructFrom(B.field(Dest.Id, builtin::First),
                  templateArgument(Dest.Type, 0), First);
  L.constructFrom(B.field(Dest.Id, builtin::Second),
                  templateArgument(Dest.Type, 1), Second);
}

LibraryModels::Result LibraryModels::pairMethod(CallSite &Site) {
  if (!Site.constructs() || Site.Args.size() != 2)
    return std::nullopt;
  constructPair(*Site.Object, Site.Args[0], Site.Args[1]);
  return Unknown;
}

Operand LibraryModels::valueIn(const Operand &Optional) {
  return Optional.part(B.field(Optional.Id, builtin::Value),
                       Type.contentOf(Optional.Type));
}

void LibraryModels::constructOptional(const Operand &Dest,
                                      const Operand &Source) {
  Operand Value = valueIn(Dest);
  ExprId Engaged = B.constant(!isTag(Source, "nullopt_t"));
  if (Type.modelOf(Source.Type) == Model::Optional &&
      Type.modelOf(Value.Type) != Model::Optional) {
    Engaged = B.load(Source.Id, builtin::Engaged);
    B.when(Engaged,
           [&] { L.constructFrom(Value.Id, Value.Type, valueIn(Source)); });
  } else if (isTag(Source, "in_place_t")) {
    emplace(Value.Id, Value.Type, nullptr, {});
  } else if (!isTag(Source, "nullopt_t")) {
    L.constructFrom(Value.Id, Value.Type, Source);
  }
  B.assign(Dest.Id, builtin::Engaged, Engaged);
}

LibraryModels::Result LibraryModels::optionalMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  Operand Value = valueIn(Self);
  ExprId Engaged = B.field(Self.Id, builtin::Engaged);
  ArrayRef<Operand> Args = Site.Args;
  if (Site.is(OO_Star) || Site.is(OO_Arrow) || Site.is("value"))
    return Value.Id;
  if (Site.is("has_value"))
    return B.load(Engaged);
  if (Site.is("value_or") && !Site.Result) {
    ExprId Chosen = B.newTemporary();
    B.when(
        B.load(Engaged), [&] { B.assign(Chosen, B.load(Value.Id)); },
        [&] { B.assign(Chosen, L.valueOf(Args[0])); });
    return B.load(Chosen);
  }
  bool Builds = Site.is("emplace");
  if (Site.constructs() && !Args.empty() && isTag(Args[0], "in_place_t")) {
    Builds = true;
    Args = Args.drop_front();
  } else if (Builds || Site.is("reset")) {
    L.destroy(Self.Id, Self.Type);
  } else {
    return std::nullopt;
  }
  B.assign(Engaged, B.constant(0));
  if (Builds) {
    emplace(Value.Id, Value.Type, Site.Callee, Args);
    B.assign(Engaged, B.constant(1));
  }
  return Value.Id;
}

LibraryModels::Result LibraryModels::atomicMethod(CallSite &Site) {
  ExprId Address = Site.Object->Id;
  if (Site.converts() || Site.is("load"))
    return B.load(Address);
  bool Steps = Site.is(OO_PlusPlus) || Site.is(OO_MinusMinus);
  bool Adds =
      Site.is(OO_PlusPlus) || Site.is(OO_PlusEqual) || Site.is("fetch_add");
  bool Subtracts =
      Site.is(OO_MinusMinus) || Site.is(OO_MinusEqual) || Site.is("fetch_sub");
  if (!Adds && !Subtracts && !Site.is("store") && !Site.is("exchange"))
    return std::nullopt;
  ExprId Old = B.snapshot(B.load(Address));
  ExprId New = Steps ? B.constant(1) : L.valueOf(Site.Args[0]);
  if (Adds || Subtracts)
    New = B.binary(Adds ? Operator::Add : Operator::Subtract, Old, New);
  B.assign(Address, New);
  bool GivesOld = Steps ? !Site.Args.empty() : Site.is(OO_None);
  return GivesOld ? Old : B.load(Address);
}

} // namespace cudactx::lower

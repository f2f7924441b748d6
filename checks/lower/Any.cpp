// The model of std::any. It keeps a scalar as its Value, and an object on the
// heap behind its Pointer.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

void LibraryModels::constructAny(const Operand &Dest, const Operand &Source) {
  QualType T = Source.Type.getUnqualifiedType();
  ExprId Engaged = B.constant(1);
  ExprId Value = B.constant(0);
  ExprId Object = B.constant(0);
  if (Type.modelOf(T) == Model::Any) {
    Engaged = B.load(Source.Id, builtin::Engaged);
    Value = B.load(Source.Id, builtin::Value);
    // The copy of an object of unknown type cannot be made.
    B.escape(B.load(Source.Id, builtin::Pointer));
    Object = Unknown;
  } else if (!T->isRecordType()) {
    Value = L.valueOf(Source);
  } else if (nameOf(T->getAsRecordDecl()) == "in_place_type_t") {
    Value = Object = Unknown;
  } else {
    Object = B.allocate();
    L.constructFrom(Object, T, Source);
    // Its destructor is not modelled, so whatever it owns escapes.
    if (Type.needsDestruction(T))
      B.escape(Object);
  }
  B.assign(Dest.Id, builtin::Engaged, Engaged);
  B.assign(Dest.Id, builtin::Value, Value);
  B.assign(Dest.Id, builtin::Pointer, Object);
}

LibraryModels::Result LibraryModels::anyMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  if (Site.is("has_value"))
    return B.load(Self.Id, builtin::Engaged);
  if (Site.is("reset")) {
    B.zero(Self.Id);
    return Unknown;
  }
  if (Site.is("emplace")) {
    B.escape(Self.Id);
    B.forget(Self.Id);
  }
  return std::nullopt;
}

LibraryModels::Result LibraryModels::castAny(CallSite &Site) {
  const Operand &Any = Site.Args[0];
  QualType Wanted = Site.resultType();
  // The form that takes a pointer may give null, or a way to change the value.
  if (Type.modelOf(Any.Type) != Model::Any) {
    B.escape(Any.Id);
    B.forget(Any.Id);
    return Unknown;
  }
  if (!isObject(Wanted.getNonReferenceType())) {
    ExprId Value = B.field(Any.Id, builtin::Value);
    return Wanted->isReferenceType() ? Value : B.load(Value);
  }
  ExprId Object = B.load(Any.Id, builtin::Pointer);
  if (Site.Result)
    L.constructFrom(*Site.Result, Wanted, Any.part(Object, Wanted));
  return Object;
}

} // namespace cudactx::lower

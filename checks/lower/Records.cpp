// Describes the records that the lowered functions work on.

#include "lower/UnitLowering.h"

namespace cudactx::lower {

ir::Symbol UnitLowering::ownedRecord(QualType T) {
  for (QualType Content = T; !Content.isNull(); Content = Type.contentOf(T))
    T = Content;
  return requireRecord(T);
}

ir::Field UnitLowering::describeField(const FieldDecl *Field) {
  ir::Field Result;
  Result.Id = Names.of(Field);
  Result.Name = displayName(Field);
  Result.Record = ownedRecord(Field->getType());
  Result.IsPublic = isPublic(Field);
  for (QualType T = Field->getType(); !T.isNull(); T = Type.contentOf(T)) {
    Result.IsContext |= isContext(T);
    if (Result.Holds == api::Resource::None)
      Result.Holds = resourceOf(T);
  }
  return Result;
}

void UnitLowering::describeRecord(const RecordDecl *R) {
  ir::Record Result;
  Result.Id = Names.of(R);
  Result.Name = displayName(R);
  Result.Loc = Names.locate(R->getLocation());
  for (const FieldDecl *Field : R->fields())
    Result.Fields.push_back(describeField(Field));
  if (const auto *Class = dyn_cast<CXXRecordDecl>(R)) {
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (ir::Symbol Id = requireRecord(Base.getType()))
        Result.Bases.push_back(Id);
    for (const Decl *Member : Class->decls())
      for (const CXXMethodDecl *Method : methodsOf(Member)) {
        bool IsUnused = (!Method->isUserProvided() ||
                         Method->getTemplateInstantiationPattern()) &&
                        !definitionOf(Method);
        if (!IsUnused && !Method->isDeleted() && !Method->isPureVirtual() &&
            !Method->isTrivial())
          Result.Methods.push_back(Names.of(Method));
      }
    if (ir::Symbol Constructor = addDefaultConstructor(Class))
      Result.Methods.push_back(Constructor);
    if (Type.needsDestruction(Class) && Class->getDestructor())
      Result.Destructor = require(Class->getDestructor());
    Result.IsAbstract = Class->isAbstract();
    if (Class->isDynamicClass() && !Class->isAbstract() &&
        !Class->isInvalidDecl())
      bindOverriders(Class);
  }
  Out.Records.push_back(std::move(Result));
}

} // namespace cudactx::lower

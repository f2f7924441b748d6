// Synthesises implicit default constructors that Clang has not defined. Clang
// defines one only when it is used, but the analysis starts from a class's
// constructors even if this unit never calls them.

#include "lower/FunctionLowering.h"

namespace cudactx::lower {

static const CXXConstructorDecl *
findDefaultConstructor(const CXXRecordDecl *Class) {
  auto Found =
      llvm::find_if(Class->ctors(), [](const CXXConstructorDecl *Constructor) {
        return Constructor->isDefaultConstructor();
      });
  return Found == Class->ctor_end() ? nullptr : *Found;
}

ir::Symbol UnitLowering::addDefaultConstructor(const CXXRecordDecl *Class) {
  // An aggregate is initialised by its users, not by a constructor.
  if (Class->isAggregate() || Class->isInvalidDecl() || Class->isLambda() ||
      !Class->hasNonTrivialDefaultConstructor() || !Reach.reachesCuda(Class))
    return ir::NoSymbol;
  const CXXConstructorDecl *Declared = findDefaultConstructor(Class);
  if (Declared && (Declared->isUserProvided() || Declared->isDeleted() ||
                   Declared->hasBody() || Declared->getAccess() != AS_public))
    return ir::NoSymbol;
  return Out.Functions
      .emplace_back(FunctionLowering(*this).lowerDefaultConstructor(Class))
      .Id;
}

ir::Function
FunctionLowering::lowerDefaultConstructor(const CXXRecordDecl *Class) {
  QualType T = AST.getTypeDeclType(static_cast<const TypeDecl *>(Class));
  at(Class->getLocation());
  Out.Owner = Unit.Names.of(Class);
  Out.Id = deriveSymbol(Out.Owner, "the default constructor");
  Out.Name = displayName(Class) + "::" + nameOf(Class).str();
  Out.Loc = B.Here;
  Out.Is = ir::Function::Role::Constructor;
  Out.HasThis = Out.IsImplicit = true;
  Out.IsInternal = !Class->isExternallyVisible();
  constructByDefault(addParameter("this", T), T);
  B.terminate(ir::Terminator::Return);
  return finish();
}

void FunctionLowering::constructByDefault(ExprId Dest, QualType T) {
  Nesting Level(*this);
  const CXXRecordDecl *Class = classOf(T);
  if (!Level || !Class)
    return;
  // The library's pointers and containers start out empty.
  if (Type.modelOf(T) != Model::Record)
    return zero(Dest, T);
  if (const CXXConstructorDecl *Constructor = findDefaultConstructor(Class);
      Constructor && Constructor->isUserProvided()) {
    CallSite Site(Constructor);
    Site.Object = Operand::lvalue(Dest, T);
    perform(Site);
    return;
  }
  llvm::SaveAndRestore Self(This, Dest);
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    llvm::SaveAndRestore Shared(BaseObject, Dest);
    constructByDefault(Dest, Base.getType());
  }
  storeDynamicType(Class);
  for (const FieldDecl *Field : Class->fields())
    if (const Expr *Init = Field->getInClassInitializer())
      fullExpression([&] { initialize(addressOfField(Dest, Field), Init); });
    else if (!Field->hasInClassInitializer())
      constructByDefault(addressOfField(Dest, Field), Field->getType());
}

} // namespace cudactx::lower

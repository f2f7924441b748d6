// Zeroes, copies and destroys whole objects.

#include "lower/FunctionLowering.h"
#include "lower/LibraryModels.h"

namespace cudactx::lower {

/// The maximum number of scalars that a copy visits, and that it copies.
constexpr size_t MaxVisitedScalars = 256;
constexpr size_t MaxCopiedScalars = 48;

bool FunctionLowering::forEachScalar(
    ExprId First, ExprId Second, QualType T,
    llvm::function_ref<bool(ExprId, ExprId, QualType)> Visit) {
  auto VisitField = [&](ir::Symbol Field, QualType FieldType) {
    return forEachScalar(B.field(First, Field), B.field(Second, Field),
                         FieldType, Visit);
  };
  bool IsComplete = true;
  switch (Type.modelOf(T)) {
  case Model::Scalar:
  case Model::Atomic:
    return Visit(First, Second, T);
  case Model::Inert:
    return true;
  case Model::Reference:
    return VisitField(ir::builtin::Pointer, AST.VoidPtrTy);
  case Model::Iterator:
    return VisitField(ir::builtin::Self, AST.VoidPtrTy) &&
           VisitField(ir::builtin::Pointer, AST.VoidPtrTy) &&
           VisitField(ir::builtin::Size, AST.IntTy) &&
           VisitField(ir::builtin::Engaged, AST.BoolTy);
  case Model::Optional:
    return VisitField(ir::builtin::Engaged, AST.BoolTy) &&
           VisitField(ir::builtin::Value, Type.contentOf(T));
  case Model::Array: {
    uint64_t Length = Type.lengthOf(T).value_or(UINT64_MAX);
    IsComplete = Length <= MaxUnrolledLength;
    for (uint64_t I = 0; I < Length && IsComplete; ++I)
      IsComplete = forEachScalar(B.element(First, B.constant(I)),
                                 B.element(Second, B.constant(I)),
                                 Type.contentOf(T), Visit);
    return IsComplete;
  }
  case Model::Pair:
    return VisitField(ir::builtin::First, templateArgument(T, 0)) &&
           VisitField(ir::builtin::Second, templateArgument(T, 1));
  case Model::Record:
    break;
  default:
    return false;
  }
  const RecordDecl *Record = recordOf(T);
  if (!Record)
    return false;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      IsComplete &= forEachScalar(First, Second, Base.getType(), Visit);
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField())
      IsComplete &= VisitField(Unit.Names.mention(Field), Field->getType());
  return IsComplete;
}

static bool isEmptyClass(QualType T) {
  const CXXRecordDecl *Class = classOf(T);
  return Class && Class->isEmpty();
}

void FunctionLowering::zero(ExprId Dest, QualType T) {
  auto Clear = [&](ExprId Scalar, ExprId, QualType) {
    B.assign(Scalar, B.constant(0));
    return true;
  };
  Model Kind = Type.modelOf(T);
  if (Kind == Model::Scalar || Kind == Model::Atomic || Dest == BaseObject)
    forEachScalar(Dest, Unknown, T, Clear);
  else if (Kind != Model::Inert && !isEmptyClass(T))
    B.zero(Dest);
}

void FunctionLowering::forget(ExprId Dest, QualType T) {
  if (!isObject(T))
    B.assign(Dest, Unknown);
  else if (Dest != BaseObject && Type.modelOf(T) != Model::Inert &&
           !isEmptyClass(T))
    B.forget(Dest);
}

/// Which scalars to keep in a large copy: handles, then other pointers, flags
/// and numbers.
static unsigned copyRank(QualType T) {
  if (isContext(T) || resourceOf(T) != api::Resource::None)
    return 0;
  if (T->isPointerType() || T->isReferenceType())
    return 1;
  if (isBoolean(T))
    return 2;
  return T->isIntegralOrEnumerationType() ? 3 : 4;
}

void FunctionLowering::copyBits(ExprId Dest, ExprId Source, QualType T) {
  if (!Source || !Dest) {
    B.escape(Source);
    return forget(Dest, T);
  }
  struct Scalar {
    ExprId To;
    ExprId From;
    QualType Type;
  };
  SmallVector<Scalar, 16> Scalars;
  bool IsComplete = forEachScalar(Dest, B.snapshot(Source), T,
                                  [&](ExprId To, ExprId From, QualType Part) {
                                    if (Scalars.size() == MaxVisitedScalars)
                                      return false;
                                    Scalars.push_back({To, From, Part});
                                    return true;
                                  });
  if (Scalars.size() > MaxCopiedScalars) {
    llvm::sort(Scalars, [](const Scalar &Left, const Scalar &Right) {
      return std::pair(copyRank(Left.Type), Left.To) <
             std::pair(copyRank(Right.Type), Right.To);
    });
    IsComplete = false;
    for (const Scalar &Lost : llvm::drop_begin(Scalars, MaxCopiedScalars))
      if (copyRank(Lost.Type) <= 1)
        B.escape(B.load(Lost.From));
    Scalars.truncate(MaxCopiedScalars);
  }
  if (!IsComplete)
    forget(Dest, T);
  for (const Scalar &Part : Scalars)
    B.assign(Part.To, B.load(Part.From));
}

/// The copy or move constructor, or assignment, that takes \p Source.
static const CXXMethodDecl *findCopier(const CXXRecordDecl *Class,
                                       const Operand &Source, bool Assigns) {
  const CXXMethodDecl *Copy = nullptr;
  for (const CXXMethodDecl *Method : Class->methods()) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    if (Method->isDeleted())
      continue;
    if (Source.isMoved() &&
        (Assigns ? Method->isMoveAssignmentOperator()
                 : Constructor && Constructor->isMoveConstructor()))
      return Method;
    if (Assigns ? Method->isCopyAssignmentOperator()
                : Constructor && Constructor->isCopyConstructor())
      Copy = Method;
  }
  return Copy;
}

bool FunctionLowering::callCopier(ExprId Dest, QualType T,
                                  const Operand &Source, bool Assigns) {
  const CXXRecordDecl *Class = classOf(T);
  if (Type.modelOf(T) != Model::Record ||
      !AST.hasSameUnqualifiedType(T, Source.Type))
    return false;
  const CXXMethodDecl *Copier =
      Class ? findCopier(Class, Source, Assigns) : nullptr;
  if (!Copier && !T.isTriviallyCopyableType(AST))
    return false;
  if (!Copier) {
    copyBits(Dest, Source.Id, T);
    return true;
  }
  CallSite Site(Copier);
  Site.Object = Operand::lvalue(Dest, T.getUnqualifiedType());
  pass(Site, Source);
  perform(Site);
  return true;
}

void FunctionLowering::constructFrom(ExprId Dest, QualType T,
                                     const Operand &Source) {
  if (T->isReferenceType())
    return B.assign(Dest, Source.Id);
  if (!isObject(T))
    return B.assign(Dest, convert(Source, T).Id);
  if (callCopier(Dest, T, Source, /*Assigns=*/false) ||
      LibraryModels(*this).construct(Operand::lvalue(Dest, T), Source))
    return;
  B.escape(Source.Id);
  forget(Dest, T);
}

void FunctionLowering::assignFrom(ExprId Dest, QualType T,
                                  const Operand &Source) {
  if (T->isReferenceType())
    return assignFrom(B.load(Dest), T.getNonReferenceType(), Source);
  if (callCopier(Dest, T, Source, /*Assigns=*/true))
    return;
  if (!Type.needsDestruction(T))
    return constructFrom(Dest, T, Source);
  // The old value may own the source, so destroy it last.
  ExprId Old = B.newLocal();
  constructFrom(Old, T, Operand::xvalue(Dest, T));
  constructFrom(Dest, T, Source);
  destroy(Old, T);
}

void FunctionLowering::destroy(ExprId Address, QualType T, bool IsVirtual) {
  Nesting Level(*this);
  if (!Level || !Type.needsDestruction(T))
    return;
  if (Type.modelOf(T) != Model::Record)
    return LibraryModels(*this).destroy(Operand::lvalue(Address, T));
  const auto *Class = cast<CXXRecordDecl>(recordOf(T));
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (!Destructor) {
    size_t Outer = Cleanups.size();
    pushMembers(Address, Class);
    return popCleanups(Outer);
  }
  CallSite Site(Destructor);
  Site.Object = Operand::lvalue(Address, T.getUnqualifiedType());
  if (IsVirtual)
    dispatchVirtually(Site);
  emitCall(Site);
}

void FunctionLowering::pushMembers(ExprId Object, const CXXRecordDecl *Class) {
  for (const CXXBaseSpecifier &Base : Class->bases())
    pushDestroy(Object, Base.getType());
  if (Class->isUnion())
    return;
  for (const FieldDecl *Field : Class->fields())
    if (Type.needsDestruction(Field->getType()) &&
        !Field->isAnonymousStructOrUnion())
      pushDestroy(addressOfField(Object, Field), Field->getType());
}

void FunctionLowering::deleteObject(ExprId Pointer, QualType T, bool IsArray) {
  if (T.isNull() || !Type.needsDestruction(T))
    return B.free(Pointer);
  Pointer = B.snapshot(Pointer);
  B.when(B.isNonZero(Pointer), [&] {
    if (IsArray)
      B.escape(Pointer);
    else
      destroy(Pointer, T, /*IsVirtual=*/true);
    B.free(Pointer);
  });
}

} // namespace cudactx::lower

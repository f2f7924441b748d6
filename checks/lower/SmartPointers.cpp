// Models of unique_ptr and shared_ptr.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

Operand LibraryModels::deleterOf(const Operand &Owner) {
  ExprId Address = B.field(Owner.Id, builtin::Deleter);
  QualType T = templateArgument(Owner.Type, 1);
  if (T->isReferenceType())
    return Operand::lvalue(B.load(Address), T.getNonReferenceType());
  return Owner.part(Address, T);
}

bool LibraryModels::isDefaultDeleter(QualType T) {
  const RecordDecl *Class = T->getAsRecordDecl();
  return nameOf(Class) == "default_delete" && L.Unit.Origin.isStandard(Class);
}

void LibraryModels::noteDeleter(ExprId Target) {
  if (B[Target].Is == ir::Expr::Function)
    L.Unit.addDeleter(B[Target].Value);
}

/// The type of the pointer, for choosing among a deleter's overloads.
static QualType pointerTo(QualType Pointee, const ASTContext &AST) {
  return AST.getPointerType(AST.getBaseElementType(Pointee));
}

void LibraryModels::runDeleter(const Operand &Owner, ExprId Pointer) {
  Operand Deleter = deleterOf(Owner);
  QualType Pointee = Type.contentOf(Owner.Type);
  if (isDefaultDeleter(Deleter.Type))
    return L.deleteObject(Pointer, Pointee, Pointee->isArrayType());
  Operand Arg = Operand::value(Pointer, pointerTo(Pointee, L.AST));
  if (const CXXMethodDecl *Body = chooseOverload(
          callOperatorsOf(Deleter.Type->getAsCXXRecordDecl()), Arg.Type);
      Body && L.Unit.isFollowed(Body))
    L.Unit.addDeleter(L.Unit.require(Body));
  B.when(B.isNonZero(Pointer), [&] {
    CallSite Call;
    if (Type.modelOf(Deleter.Type) != Model::Record)
      Call.Op.Flags = ir::Op::System;
    Call.Op.Flags |= ir::Op::Terminates;
    L.fullExpression([&] { invoke(std::move(Call), Deleter, Arg); });
  });
}

void LibraryModels::constructUnique(const Operand &Dest,
                                    ArrayRef<Operand> Args) {
  QualType DeleterType = templateArgument(Dest.Type, 1);
  ExprId Deleter = B.field(Dest.Id, builtin::Deleter);
  bool HasState = !isDefaultDeleter(DeleterType);
  if (Type.modelOf(Args[0].Type) == Model::UniquePtr) {
    ExprId Source = B.field(Args[0].Id, builtin::Pointer);
    ExprId Pointer = B.snapshot(B.load(Source));
    B.assign(Source, B.constant(0));
    B.assign(Dest.Id, builtin::Pointer, Pointer);
    if (HasState)
      L.constructFrom(Deleter, DeleterType, deleterOf(Args[0]));
    return;
  }
  B.assign(Dest.Id, builtin::Pointer, L.valueOf(Args[0]));
  if (Args.size() < 2 || !HasState)
    return;
  L.constructFrom(Deleter, DeleterType, Args[1]);
  if (!isObject(Args[1].Type))
    noteDeleter(L.valueOf(Args[1]));
}

static bool sharesItself(const RecordDecl *R) {
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(R);
  return Class &&
         (nameOf(Class) == "enable_shared_from_this" ||
          llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
            return sharesItself(recordOf(Base.getType()));
          }));
}

void LibraryModels::share(ExprId Dest, ExprId Pointer, QualType Pointee,
                          const Operand *Deleter) {
  Pointer = B.snapshot(Pointer);
  ExprId Block = B.allocate();
  B.assign(Block, builtin::UseCount, B.constant(1));
  B.assign(Block, builtin::Pointer, Pointer);
  const CXXRecordDecl *Class = classOf(Pointee);
  if (Deleter && !isDefaultDeleter(Deleter->Type)) {
    noteDeleter(storeCallable(Block, *Deleter, pointerTo(Pointee, L.AST)));
  } else {
    B.assign(Block, builtin::Self, Pointer);
    if (Class && Type.modelOf(Class) == Model::Record &&
        Type.needsDestruction(Class) && Class->getDestructor())
      B.assign(Block, builtin::Target,
               B.function(L.Unit.require(Class->getDestructor())));
  }
  B.assign(Dest, builtin::Pointer, Pointer);
  B.assign(Dest, builtin::ControlBlock, Block);
  if (sharesItself(Class))
    B.escape(Block);
}

void LibraryModels::releaseShared(ExprId Owner) {
  ExprId Block = B.snapshot(B.load(Owner, builtin::ControlBlock));
  B.when(B.isNonZero(Block), [&] {
    ExprId Count = B.field(Block, builtin::UseCount);
    B.assign(Count, B.binary(Operator::Subtract, B.load(Count), B.constant(1)));
    B.when(B.isZero(B.load(Count)), [&] {
      ir::Op Call{ir::Op::Call,
                  ir::Op::HasThis | ir::Op::System | ir::Op::Terminates};
      Call.Value = B.load(Block, builtin::Target);
      Call.Args = {{B.load(Block, builtin::Self), ir::Argument::Object},
                   {B.load(Block, builtin::Pointer), ir::Argument::Value}};
      B.emit(std::move(Call));
      B.free(B.load(Block, builtin::Self));
      B.free(Block);
    });
  });
}

void LibraryModels::copyShared(ExprId Dest, const Operand &Source,
                               ExprId Pointer) {
  ExprId Block = B.load(Source.Id, builtin::ControlBlock);
  B.assign(Dest, builtin::Pointer, Pointer);
  B.assign(Dest, builtin::ControlBlock, Block);
  if (Source.isMoved()) {
    B.assign(Source.Id, builtin::Pointer, B.constant(0));
    B.assign(Source.Id, builtin::ControlBlock, B.constant(0));
    return;
  }
  ExprId Count = B.field(Block, builtin::UseCount);
  B.when(B.isNonZero(Block), [&] {
    B.assign(Count, B.binary(Operator::Add, B.load(Count), B.constant(1)));
  });
}

bool LibraryModels::constructShared(const Operand &Dest,
                                    ArrayRef<Operand> Args) {
  const Operand &First = Args[0];
  switch (Type.modelOf(First.Type)) {
  case Model::SharedPtr:
    copyShared(Dest.Id, First,
               Args.size() > 1 ? L.valueOf(Args[1])
                               : B.load(First.Id, builtin::Pointer));
    return true;
  case Model::UniquePtr: {
    Operand Deleter = deleterOf(First);
    share(Dest.Id, B.load(First.Id, builtin::Pointer),
          Type.contentOf(First.Type), &Deleter);
    B.assign(First.Id, builtin::Pointer, B.constant(0));
    return true;
  }
  case Model::Scalar:
    if (Args.size() == 1 && !First.Type->isPointerType())
      B.zero(Dest.Id);
    else
      share(Dest.Id, L.valueOf(First),
            First.Type->isPointerType() ? First.Type->getPointeeType()
                                        : Type.contentOf(Dest.Type),
            Args.size() > 1 ? &Args[1] : nullptr);
    return true;
  default:
    return false;
  }
}

bool LibraryModels::constructPointer(const Operand &Dest,
                                     ArrayRef<Operand> Args) {
  if (Args.empty()) {
    B.zero(Dest.Id);
    return true;
  }
  if (Type.modelOf(Dest.Type) == Model::SharedPtr)
    return constructShared(Dest, Args);
  if (isObject(Args[0].Type) && Type.modelOf(Args[0].Type) != Model::UniquePtr)
    return false;
  constructUnique(Dest, Args);
  return true;
}

LibraryModels::Result LibraryModels::pointerMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  ExprId Field = B.field(Self.Id, builtin::Pointer);
  if (Site.constructs())
    return constructPointer(Self, Site.Args) ? Result(Unknown) : std::nullopt;
  if (Site.is("get") || Site.is(OO_Arrow) || Site.is(OO_Star))
    return B.load(Field);
  if (Site.is(OO_Subscript))
    return B.element(B.load(Field), Site.Args[0].Id);
  if (Type.modelOf(Self.Type) == Model::SharedPtr) {
    if (!Site.is("reset"))
      return std::nullopt;
    ExprId Old = B.newLocal();
    B.assign(Old, builtin::ControlBlock,
             B.load(Self.Id, builtin::ControlBlock));
    constructPointer(Self, Site.Args);
    releaseShared(Old);
    return Unknown;
  }
  if (Site.is("get_deleter"))
    return deleterOf(Self).Id;
  if (!Site.is("release") && !Site.is("reset"))
    return std::nullopt;
  ExprId Old = B.snapshot(B.load(Field));
  B.assign(Field, Site.Args.empty() ? B.constant(0) : L.valueOf(Site.Args[0]));
  if (Site.is("reset"))
    runDeleter(Self, Old);
  return Old;
}

LibraryModels::Result LibraryModels::make(CallSite &Site) {
  Model Kind = Type.modelOf(Site.resultType());
  QualType T = Type.contentOf(Site.resultType());
  if (!Site.Result || T.isNull())
    return std::nullopt;
  if (Kind == Model::Optional) {
    emplace(B.field(*Site.Result, builtin::Value), T, Site.Callee, Site.Args);
    B.assign(*Site.Result, builtin::Engaged, B.constant(1));
    return Unknown;
  }
  bool IsArray = T->isArrayType();
  bool IsPlain = IsArray && !isObject(L.AST.getBaseElementType(T));
  ExprId Object = B.allocate(IsPlain ? ir::Op::Zeroed : 0);
  if (!IsArray)
    emplace(Object, T, Site.Callee, Site.Args);
  if (Kind == Model::SharedPtr)
    share(*Site.Result, Object, T, nullptr);
  else
    B.assign(*Site.Result, builtin::Pointer, Object);
  return Unknown;
}

} // namespace cudactx::lower

// Lowers a function's signature, parameters, member initialisers and epilogue.

#include "lower/ErrorRecovery.h"
#include "lower/FunctionLowering.h"

namespace cudactx::lower {

using Role = ir::Function::Role;
using ResultKind = ir::Function::ResultKind;

constexpr unsigned MaxNesting = 1000;
constexpr size_t MaxOperations = 500'000;

FunctionLowering::Nesting::Nesting(FunctionLowering &L) : L(L) {
  if (++L.Depth > MaxNesting || L.B.operationCount() > MaxOperations)
    L.markBroken();
}

ExprId FunctionLowering::markBroken() {
  Out.IsBroken = true;
  return Unknown;
}

void FunctionLowering::at(SourceLocation Loc) {
  if (!IsLocationPinned && Loc.isValid())
    B.Here = Unit.Names.locate(Loc);
}

static Role roleOf(const FunctionDecl *F) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F)) {
    if (Constructor->isCopyConstructor())
      return Role::CopyConstructor;
    return Constructor->isMoveConstructor() ? Role::MoveConstructor
                                            : Role::Constructor;
  }
  if (isa<CXXDestructorDecl>(F))
    return Role::Destructor;
  if (isLambdaBody(F))
    return Role::Lambda;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
      Method && Method->isInstance()) {
    if (Method->isCopyAssignmentOperator())
      return Role::CopyAssignment;
    return Method->isMoveAssignmentOperator() ? Role::MoveAssignment
                                              : Role::Method;
  }
  if (F->hasAttr<DestructorAttr>())
    return Role::StaticFinalizer;
  return F->isMain() || isOneOf(nameOf(F), {"wmain", "WinMain", "wWinMain"})
             ? Role::Main
             : Role::Free;
}

static ResultKind resultKindOf(QualType T) {
  if (T->isVoidType())
    return ResultKind::Void;
  if (isObject(T))
    return ResultKind::Object;
  if (isBoolean(T))
    return ResultKind::Bool;
  if (T->isEnumeralType())
    return ResultKind::Enumeration;
  return T->isPointerType() || T->isReferenceType() ? ResultKind::Pointer
                                                    : ResultKind::Integer;
}

static bool hasThreadEntryType(const FunctionDecl *F) {
  if (F->getNumParams() != 1 || F->isCXXInstanceMember() ||
      !F->getParamDecl(0)->getType()->isVoidPointerType())
    return false;
  return F->getReturnType()->isVoidPointerType() ||
         hasTypeName(F->getReturnType(),
                     [](StringRef Name) { return Name == "DWORD"; });
}

static QualType pointeeOrSelf(QualType T) {
  return T->isPointerType() ? T->getPointeeType() : T.getNonReferenceType();
}

void FunctionLowering::describe(const FunctionDecl *F) {
  Out.Id = Unit.Names.of(F);
  Out.Name = displayName(F);
  Out.Loc = B.Here;
  Out.Is = roleOf(F);
  Out.Result = resultKindOf(F->getReturnType());
  Out.ResultRecord = Unit.requireRecord(pointeeOrSelf(F->getReturnType()));
  Out.IsPublic = isPublic(F) && (Out.Is != Role::Method ||
                                 isPublic(cast<CXXMethodDecl>(F)->getParent()));
  Out.IsInternal = !F->isExternallyVisible() || isLambdaBody(F);
  Out.IsImplicit = F->isDefaulted() || (F->isImplicit() && !isLambdaBody(F));
  Out.IsNoexcept = isNoexcept(F);
  Out.HasThreadEntryType = hasThreadEntryType(F);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F)) {
    Out.Owner = Unit.requireRecord(Method->getParent());
    Out.HasThis = Method->isImplicitObjectMemberFunction();
  }
}

/// Returns the address of the parameter or, for a reference, of its referent.
ExprId FunctionLowering::addParameter(StringRef Name, QualType T) {
  QualType Pointee = pointeeOrSelf(T);
  Out.Parameters.push_back(
      {Name.str(), Unit.requireRecord(Pointee), isContext(T),
       Pointee->isPointerType() && !Pointee.isConstQualified()});
  ExprId Local = B.newLocal();
  if (!T->isReferenceType() && !isObject(T))
    return Local;
  B.freeze(Local);
  return B.load(Local);
}

void FunctionLowering::bindParameters(const FunctionDecl *F) {
  if (Out.HasThis)
    This = addParameter(
        "this", cast<CXXMethodDecl>(F)->getFunctionObjectParameterType());
  for (const ParmVarDecl *Parameter : F->parameters())
    Variables[Parameter] =
        addParameter(nameOf(Parameter), Parameter->getType());
  if (Out.Result == ResultKind::Object)
    ResultObject = addParameter("", F->getReturnType());
}

void FunctionLowering::bindCaptures(const CXXRecordDecl *Closure) {
  ExprId Object = std::exchange(This, Unknown);
  for (auto [Capture, Field] :
       llvm::zip(Closure->captures(), Closure->fields())) {
    ExprId Address = B.field(Object, Unit.Names.mention(Field));
    if (Capture.getCaptureKind() == LCK_This ||
        Field->getType()->isReferenceType())
      Address = B.load(Address);
    if (Capture.capturesThis())
      This = Address;
    else if (Capture.capturesVariable())
      Variables[Capture.getCapturedVar()] = Address;
  }
}

ir::Function FunctionLowering::lowerFunction(const FunctionDecl *F) {
  Function = F;
  at(F->getLocation());
  describe(F);
  bindParameters(F);
  if (hasErrors(F, Unit.Wanted.Errors)) {
    markBroken();
    return finish();
  }
  if (Out.Is == Role::Lambda)
    bindCaptures(cast<CXXMethodDecl>(F)->getParent());
  const Stmt *Body = F->getBody();
  if (const auto *Try = dyn_cast_or_null<CXXTryStmt>(Body))
    lowerTry(
        Try, [&] { lowerBody(Try->getTryBlock()); },
        /*Rethrows=*/isa<CXXConstructorDecl, CXXDestructorDecl>(F));
  else
    lowerBody(Body);
  B.terminate(ir::Terminator::Return,
              Out.Is == Role::Main ? B.constant(0) : Unknown);
  return finish();
}

void FunctionLowering::lowerBody(const Stmt *Body) {
  size_t Outer = Cleanups.size();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    initializeMembers(Constructor);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function)) {
    storeDynamicType(Destructor->getParent());
    pushMembers(This, Destructor->getParent());
  }
  if (Body && !Function->isDefaulted())
    at(Body->getBeginLoc());
  lower(Body);
  popCleanups(Outer);
}

void FunctionLowering::storeDynamicType(const CXXRecordDecl *Class) {
  if (Class->isDynamicClass())
    B.assign(This, ir::builtin::DynamicType, B.constant(Unit.Names.of(Class)));
}

static bool isDirectBase(const CXXRecordDecl *Class, QualType T) {
  return llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
    return Class->getASTContext().hasSameUnqualifiedType(Base.getType(), T);
  });
}

// Each class constructs and destroys its direct bases, even virtual ones.
void FunctionLowering::initializeMembers(
    const CXXConstructorDecl *Constructor) {
  const CXXRecordDecl *Class = Constructor->getParent();
  for (const CXXCtorInitializer *Base : Constructor->inits()) {
    QualType T = Base->getInit()->getType();
    if (Base->isAnyMemberInitializer() ||
        (Base->isBaseInitializer() && !isDirectBase(Class, T)))
      continue;
    llvm::SaveAndRestore Shared(BaseObject, This);
    at(Base->getSourceLocation());
    fullExpression([&] { initialize(This, Base->getInit()); });
    pushDestroy(This, T, /*OnlyOnUnwind=*/true);
  }
  storeDynamicType(Class);
  for (const CXXCtorInitializer *Member : Constructor->inits()) {
    if (!Member->isAnyMemberInitializer())
      continue;
    ExprId Address = This;
    if (const IndirectFieldDecl *Nested = Member->getIndirectMember())
      for (const NamedDecl *Step : Nested->chain())
        Address = addressOfField(Address, cast<FieldDecl>(Step));
    else
      Address = addressOfField(This, Member->getMember());
    at(Member->getSourceLocation());
    fullExpression([&] { initialize(Address, Member->getInit()); });
    pushDestroy(Address, Member->getAnyMember()->getType(),
                /*OnlyOnUnwind=*/true);
  }
}

ir::Function FunctionLowering::lowerThunk(ir::Symbol Id, const FunctionDecl *F,
                                          SourceLocation Loc) {
  at(Loc);
  describe(F);
  bindParameters(F);
  Out.Id = Id;
  Out.Name = writtenName(Out.Name, Loc, AST);
  Out.IsInternal = Out.IsImplicit = true;
  Out.HasThreadEntryType = false;
  CallSite Site(F);
  Site.Op.Name = Out.Name;
  if (Out.HasThis)
    Site.Object = Operand::lvalue(
        This, cast<CXXMethodDecl>(F)->getFunctionObjectParameterType());
  SmallVector<Operand> Args;
  for (const ParmVarDecl *Parameter : F->parameters())
    Args.push_back(Operand::lvalue(Variables[Parameter],
                                   Parameter->getType().getNonReferenceType()));
  pass(Site, Args);
  if (ResultObject)
    Site.Result = ResultObject;
  ExprId Result = perform(Site);
  popCleanups(0);
  B.terminate(ir::Terminator::Return, ResultObject ? Unknown : Result);
  return finish();
}

ir::Function FunctionLowering::finish() {
  if (!Out.IsBroken)
    B.finish();
  if (Out.IsBroken) {
    Out.Blocks.clear();
    Out.Exprs.resize(1);
    Out.LocalCount = Out.Parameters.size();
  }
  return std::move(Out);
}

} // namespace cudactx::lower

// Models of std::function, std::invoke, std::thread and other callers of
// callables.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

SmallVector<QualType, 4> typesOf(ArrayRef<Operand> Args) {
  SmallVector<QualType, 4> Types;
  for (const Operand &Arg : Args)
    Types.push_back(Arg.Type);
  return Types;
}

const CXXMethodDecl *chooseOverload(ArrayRef<const CXXMethodDecl *> Candidates,
                                    ArrayRef<QualType> Args) {
  const CXXMethodDecl *Best = nullptr;
  int BestScore = -1;
  for (const CXXMethodDecl *Method : Candidates) {
    if (Method->isDeleted() || Args.size() > Method->getNumParams() ||
        Args.size() < Method->getMinRequiredArguments())
      continue;
    int Score = 0;
    for (auto [Arg, Parameter] : llvm::zip(Args, Method->parameters())) {
      QualType Given = Arg.getNonReferenceType();
      QualType Taken = Parameter->getType().getNonReferenceType();
      Score += Method->getASTContext().hasSameUnqualifiedType(Given, Taken);
      Score += isObject(Given) == isObject(Taken);
    }
    if (Score >= BestScore)
      Best = Score > BestScore ? Method : nullptr;
    BestScore = std::max(Score, BestScore);
  }
  return Best;
}

/// The function that an operand names directly, if any.
static const FunctionDecl *functionOf(const Operand &Callable) {
  return Callable.Source ? dyn_cast_or_null<FunctionDecl>(
                               slotOf(Callable.Source->IgnoreImplicit()))
                         : nullptr;
}

ExprId LibraryModels::objectOf(const Operand &Arg) {
  Model Kind = Type.modelOf(Arg.Type);
  if (Kind == Model::Reference || Kind == Model::UniquePtr ||
      Kind == Model::SharedPtr)
    return B.load(Arg.Id, builtin::Pointer);
  return isObject(Arg.Type) ? Arg.Id : L.valueOf(Arg);
}

ExprId LibraryModels::invoke(CallSite Site, const Operand &Callable,
                             ArrayRef<Operand> Args) {
  QualType T = Callable.Type;
  if (Type.modelOf(T) == Model::Reference)
    return invoke(std::move(Site),
                  Operand::lvalue(objectOf(Callable), templateArgument(T, 0)),
                  Args);
  if (Type.modelOf(T) == Model::Function) {
    Site.Signature = functionTypeOf(templateArgument(T, 0));
    Site.Op.Value = B.load(Callable.Id, builtin::Target);
    Site.Object = Operand::lvalue(B.load(Callable.Id, builtin::Self), T);
  } else if (T->isRecordType()) {
    const CXXMethodDecl *Body =
        chooseOverload(callOperatorsOf(T->getAsCXXRecordDecl()), typesOf(Args));
    Site.Callee = Body;
    Site.Signature = Body ? functionTypeOf(Body->getType()) : nullptr;
    if (!Body || Body->isInstance())
      Site.Object = Callable;
  } else {
    Site.Signature = functionTypeOf(T);
    Site.Op.Value = L.valueOf(Callable);
    if (const FunctionDecl *F = functionOf(Callable);
        F && !L.Unit.Callee.ofFunction(F)) {
      Site.Callee = F;
      Site.Signature = functionTypeOf(F->getType());
      Site.Op.Value = Unknown;
    }
    if (T->isMemberPointerType() && !Args.empty()) {
      Site.Object = Operand::lvalue(objectOf(Args.front()), T);
      Args = Args.drop_front();
      if (isa_and_nonnull<CXXMethodDecl>(Site.Callee))
        L.dispatchVirtually(Site);
    }
  }
  L.pass(Site, Args);
  if (QualType Made = Site.resultType();
      !Site.Result && !Made.isNull() && isObject(Made))
    Site.Result = B.newLocal();
  return L.emitCall(Site);
}

LibraryModels::Result LibraryModels::startThread(CallSite &Site) {
  ArrayRef<Operand> Args = Site.Args;
  if (!Args.empty() && Args.front().Type->isEnumeralType())
    Args = Args.drop_front();
  if (Args.empty() || !Site.Callee->getPrimaryTemplate())
    return std::nullopt;
  CallSite Start;
  Start.Op.Is = ir::Op::Spawn;
  invoke(std::move(Start), Args.front(), Args.drop_front());
  // The thread keeps its own copy of what was moved to it.
  for (const Operand &Arg : Args)
    if (Arg.isMoved() && Type.needsDestruction(Arg.Type)) {
      ExprId Copy = B.allocate();
      L.constructFrom(Copy, Arg.Type, Arg);
      B.escape(Copy);
    }
  return Unknown;
}

/// Whether each parameter agrees with \p Passed on passing by value or by
/// address.
static bool takesAsPassed(const FunctionType *Signature,
                          ArrayRef<QualType> Passed) {
  const auto *Prototype = dyn_cast_or_null<FunctionProtoType>(Signature);
  auto IsAddress = [](QualType T) {
    return T->isReferenceType() || isObject(T);
  };
  return Prototype && llvm::all_of(llvm::zip(Prototype->param_types(), Passed),
                                   [&](auto Pair) {
                                     return IsAddress(std::get<0>(Pair)) ==
                                            IsAddress(std::get<1>(Pair));
                                   });
}

ExprId LibraryModels::storeCallable(ExprId Dest, const Operand &Callable,
                                    ArrayRef<QualType> Parameters) {
  QualType T = Callable.Type;
  ExprId Target = Unknown;
  ExprId Self = B.constant(0);
  if (Type.modelOf(T) == Model::Function) {
    Target = B.load(Callable.Id, builtin::Target);
    Self = B.load(Callable.Id, builtin::Self);
  } else if (!isObject(T)) {
    if (!T->isMemberPointerType() &&
        (T->isNullPtrType() || takesAsPassed(functionTypeOf(T), Parameters)))
      Target = L.valueOf(Callable);
  } else {
    Self = B.allocate();
    L.constructFrom(Self, T.getUnqualifiedType(), Callable);
    const CXXMethodDecl *Body =
        chooseOverload(callOperatorsOf(T->getAsCXXRecordDecl()), Parameters);
    if (Body && L.Unit.isFollowed(Body) &&
        takesAsPassed(functionTypeOf(Body->getType()), Parameters))
      Target = B.function(L.Unit.require(Body));
    // The copy's destructor is not modelled, so whatever it owns escapes.
    if (!Target || Type.needsDestruction(T))
      B.escape(Self);
  }
  B.assign(Dest, builtin::Target, Target);
  B.assign(Dest, builtin::Self, Self);
  if (Type.modelOf(T) == Model::Function && Callable.isMoved())
    B.zero(Callable.Id);
  return Target;
}

LibraryModels::Result LibraryModels::functionMethod(CallSite &Site) {
  if (!Site.is(OO_Call))
    return std::nullopt;
  ExprId Function = Site.Object->Id;
  Site.Callee = nullptr;
  Site.Op.Value = B.load(Function, builtin::Target);
  Site.Object->Id = B.load(Function, builtin::Self);
  return L.emitCall(Site);
}

} // namespace cudactx::lower

// Lowers calls: resolves the callee, passes the arguments and adds unwind
// edges.

#include "lower/FunctionLowering.h"
#include "lower/LibraryModels.h"
#include <cassert>

namespace cudactx::lower {

using ir::Op;

/// Whether a builtin looks at its arguments without evaluating them.
static bool isUnevaluated(const CallExpr *E, const ASTContext &AST) {
  return E->getBuiltinCallee() &&
         (E->isUnevaluatedBuiltinCall(AST) ||
          nameOf(E->getDirectCallee()) == "__builtin_assume");
}

ExprId FunctionLowering::lowerCall(const CallExpr *E,
                                   std::optional<ExprId> Result) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E)) {
    lowerLaunch(Launch);
    return Unknown;
  }
  if (const FunctionDecl *Lambda = convertedLambda(E))
    return B.function(Unit.require(Lambda));
  const FunctionDecl *Callee = E->getDirectCallee();
  if (isUnevaluated(E, AST))
    return constantOrUnknown(E);
  if (Callee && Callee->isConstexpr() && E->getNumArgs() == 0 &&
      E->isPRValue() && !Callee->isCXXInstanceMember())
    if (ExprId Value = constantOrUnknown(E))
      return Value;

  auto Site = Callee ? std::make_unique<CallSite>(Callee)
                     : std::make_unique<CallSite>();
  Site->Source = E;
  Site->Result = Result;
  ArrayRef<const Expr *> Args(E->getArgs(), E->getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const auto *Member = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParens());
  if (!Callee) {
    resolveIndirect(E, *Site);
  } else if (Method && isa<CXXOperatorCallExpr>(E) &&
             !Method->isExplicitObjectMemberFunction()) {
    resolveMethod(Args.front(), /*IsQualified=*/false, *Site);
    Args = Args.drop_front();
  } else if (Method && Member) {
    resolveMethod(Member->getBase(), Member->hasQualifier(), *Site);
  }
  if (Method && Method->isTrivial() && Site->is(OO_Equal) &&
      isZeroInitializer(Args.front(), Type)) {
    at(E->getBeginLoc());
    zero(Site->Object->Id, Site->Object->Type);
    return Site->Object->Id;
  }
  SourceLocation Loc = calleeLocation(E);
  if (Callees::MaybeSemantics Api = Unit.Callee.ofCallByName(E)) {
    // The arguments may be forwarded by reference.
    for (const Expr *Arg : Args.drop_front())
      Site->Args.push_back(convert(operand(Arg), Arg->getType()));
    at(Loc);
    Site->Op.Api = Api;
    Site->Op.Name = nameCalledBy(E);
    Site->Callee = nullptr;
    Site->Object.reset();
    return perform(*Site);
  }
  for (const Expr *Arg : Args)
    Site->Args.push_back(operand(Arg));

  at(Loc);
  Site->Op.Api = Unit.Callee.ofIndirectCall(E);
  if (!Callee || Site->Op.Api)
    Site->Op.Name = writtenName(indirectName(E), Loc, AST);
  else if (Unit.Callee.ofFunction(Callee))
    Site->Op.Name = writtenName(displayName(Callee), Loc, AST);
  if (Callee && Site->Op.Api) {
    // The function object wraps a CUDA function, so skip its operator().
    Site->Callee = nullptr;
    Site->Object.reset();
  }
  return perform(*Site);
}

void FunctionLowering::resolveIndirect(const CallExpr *E, CallSite &Site) {
  const Expr *Pointer = E->getCallee()->IgnoreParens();
  if (const auto *Scalar = dyn_cast<CXXPseudoDestructorExpr>(Pointer)) {
    evaluate(Scalar->getBase());
    Site.Op.Flags |= Op::System;
    return;
  }
  if (const auto *Bound = dyn_cast<BinaryOperator>(Pointer);
      Bound && Bound->isPtrMemOp()) {
    Site.Object = objectOperand(Bound->getLHS());
    Pointer = Bound->getRHS();
  }
  Site.Signature = functionTypeOf(Pointer->getType());
  Site.Op.Value = evaluate(Pointer);
  const ValueDecl *Slot = slotOf(Pointer);
  if (!Slot || !isSharedSlot(Slot))
    return;
  Site.Op.Slot = Unit.requireSlot(Slot);
  if (const ir::Expr &Loaded = B[Site.Op.Value];
      Loaded.Is == ir::Expr::Load && B[Loaded.Left].Is != ir::Expr::Load)
    Site.Op.Table = B[Loaded.Left].Left;
}

Operand FunctionLowering::objectOperand(const Expr *E) {
  QualType T = E->getType();
  return {evaluate(E), T->isPointerType() ? T->getPointeeType() : T, true,
          false, E};
}

void FunctionLowering::resolveMethod(const Expr *Object, bool IsQualified,
                                     CallSite &Site) {
  Operand Self = objectOperand(Object);
  const auto *Method = cast<CXXMethodDecl>(Site.Callee);
  if (Method->isStatic())
    return;
  Site.Object = Self;
  if (IsQualified || !Method->isVirtual())
    return;
  if (const CXXMethodDecl *Target =
          Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false))
    Site.Callee = Target;
  else
    dispatchVirtually(Site);
}

void FunctionLowering::dispatchVirtually(CallSite &Site) {
  assert(Site.Object && "a virtual call needs an object");
  const auto *Method = cast<CXXMethodDecl>(Site.Callee);
  if (!Method->isVirtual() || Method->hasAttr<FinalAttr>() ||
      Method->getParent()->isEffectivelyFinal())
    return;
  Site.Op.Slot = Unit.requireSlot(Method);
  Site.Op.Table = Site.Object->Id;
}

void FunctionLowering::lowerLaunch(const CUDAKernelCallExpr *E) {
  constexpr unsigned StreamPosition = 3;
  CallSite Site;
  Site.Op.Api = api::kernelLaunch();
  Site.Op.Name = nameOf(slotOf(E->getCallee()));
  for (auto [Position, Arg] : llvm::enumerate(E->getConfig()->arguments()))
    if (Position == StreamPosition) {
      Site.Op.Api->Stream = 0;
      Site.Args.push_back(operand(Arg));
    } else if (Arg->HasSideEffects(AST, /*IncludePossibleEffects=*/true)) {
      evaluate(Arg);
    }
  for (const Expr *Arg : E->arguments())
    if (Operand Value = operand(Arg); !Value.IsAddress)
      Site.Args.push_back(Value);
  for (const Operand &Arg : Site.Args) {
    ir::Argument Described = describeArgument(Arg, Site, AST);
    if (Described.As == ir::Argument::Number)
      continue;
    Described.As = ir::Argument::Value;
    Site.Op.Args.push_back(std::move(Described));
  }
  at(calleeLocation(E));
  B.emit(std::move(Site.Op));
}

ExprId FunctionLowering::perform(CallSite &Site) {
  Nesting Level(*this);
  if (!Level)
    return Unknown;
  QualType ResultType = Site.resultType();
  if (!Site.Result && !ResultType.isNull() && isObject(ResultType))
    Site.Result = B.newLocal();
  if (!Site.Callee)
    return emitCall(Site);
  if (isa<CXXDestructorDecl>(Site.Callee) && Site.Object) {
    destroy(Site.Object->Id, Site.Object->Type,
            /*IsVirtual=*/Site.Op.Slot != ir::NoSymbol);
    return Unknown;
  }
  if (Site.Callee->isTrivial() && Site.Object && Site.Args.size() == 1) {
    copyBits(Site.Object->Id, Site.Args.front().Id, Site.Object->Type);
    return Site.Object->Id;
  }
  Site.Op.Api = Unit.Callee.ofFunction(Site.Callee);
  if (const auto *Call = dyn_cast_or_null<CallExpr>(Site.Source);
      Call && !Site.Op.Api)
    Site.Op.Api = Callees::ofArguments(Call);
  if (!Site.Op.Api)
    if (std::optional<ExprId> Result = LibraryModels(*this).expand(Site))
      return *Result;
  return emitCall(Site);
}

void FunctionLowering::describeCallee(CallSite &Site) {
  const FunctionDecl *F = Site.Callee;
  Op &Call = Site.Op;
  Call.Callee = Unit.require(F);
  if (Call.Name.empty())
    Call.Name = displayName(F);
  if (isa<CXXConstructorDecl>(F))
    Call.Flags |= Op::Constructs;
  if (isa<CXXDestructorDecl>(F))
    Call.Flags |= Op::Destructs;
  if (F->isNoReturn())
    Call.Flags |= Op::NoReturn;
  if (!Unit.isFollowed(F))
    Call.Flags |= Op::System;
  if (isPure(F))
    Call.Flags |= Op::Repeatable;
  else if (F->getReturnType()->isPointerType() || isBoolean(F->getReturnType()))
    Call.Flags |= Op::ReturnsFlag;
  if (F->hasAttr<ReturnsTwiceAttr>() || nameOf(F).ends_with("setjmp"))
    markBroken();
}

void FunctionLowering::addUnwinding(CallSite &Site) {
  const FunctionDecl *F = Site.Callee;
  Op &Call = Site.Op;
  if (!AST.getLangOpts().CXXExceptions || Call.Is != Op::Call ||
      (F && (isNoexcept(F) || F->hasAttr<NoThrowAttr>())))
    return;
  bool IsCuda = Call.Api && !Call.Api->IsGuess;
  if (isInTry() && (F ? !F->isExternC() : !IsCuda))
    Call.Flags |= Op::MayBeCaught;
  if (Call.has(Op::MayBeCaught) || !(IsCuda || (F && Call.has(Op::System))))
    Call.Unwind = unwindTarget();
}

/// A launch may take its stream in a struct of settings.
void FunctionLowering::extractStream(CallSite &Site) {
  int Position = Site.Op.Api ? Site.Op.Api->Stream : api::NoArgument;
  if (Position < 0 || static_cast<size_t>(Position) >= Site.Args.size())
    return;
  Operand &Arg = Site.Args[Position];
  if (const RecordDecl *Settings = recordOf(Arg.Type->getPointeeType()))
    for (const FieldDecl *Field : Settings->fields())
      if (resourceOf(Field->getType()) == api::Resource::Stream) {
        Arg = Operand::value(B.load(addressOfField(Arg.Id, Field)),
                             Field->getType());
        return;
      }
}

ExprId FunctionLowering::emitCall(CallSite &Site) {
  extractStream(Site);
  Op &Call = Site.Op;
  Call.Flags |= ExtraFlags | (logs(Site) ? Op::Logs : 0);
  if (Site.Callee)
    describeCallee(Site);
  if (Site.Signature && Site.Signature->getNoReturnAttr())
    Call.Flags |= Op::NoReturn;
  if (Call.Api && !Call.Api->IsGuess)
    Call.Flags &= ~Op::Repeatable;
  addUnwinding(Site);

  if (Site.Object) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Site.Callee);
    Call.Flags |= Op::HasThis;
    Call.Args.push_back({Site.Object->Id, Method && Method->isConst()
                                              ? ir::Argument::ReadOnly
                                              : ir::Argument::Object});
  }
  for (const Operand &Arg : Site.Args)
    Call.Args.push_back(describeArgument(Arg, Site, AST));
  QualType ResultType = Site.resultType();
  ExprId Result = Unknown;
  if (Site.Result) {
    Call.Flags |= Op::HasResultObject;
    Result = *Site.Result;
    Call.Args.push_back({Result, ir::Argument::Object});
  } else if (!ResultType.isNull() && !ResultType->isVoidType()) {
    Call.Dest = B.newTemporary();
    Result = B.load(Call.Dest);
  }
  if (Call.Is != Op::Call)
    Call.Flags &= ~Op::NoReturn;
  bool Returns = !Call.has(Op::NoReturn);
  B.emit(std::move(Call));
  if (!Returns)
    B.terminate(ir::Terminator::Unreachable);
  return Result;
}

Operand FunctionLowering::convert(const Operand &Arg, QualType Parameter) {
  QualType T = Parameter.getNonReferenceType();
  if (Type.modelOf(Arg.Type) == Model::Reference &&
      Type.modelOf(T) != Model::Reference)
    return convert(Operand::lvalue(B.load(Arg.Id, ir::builtin::Pointer),
                                   templateArgument(Arg.Type, 0)),
                   Parameter);
  if (!Parameter->isReferenceType() && !isObject(T)) {
    if (!Arg.Type->isRecordType())
      return Operand::value(valueOf(Arg), T);
    if (auto Bodies = callOperatorsOf(Arg.Type->getAsCXXRecordDecl());
        Bodies.size() == 1 && T->isFunctionPointerType())
      return Operand::value(B.function(Unit.require(Bodies.front())), T);
    B.escape(Arg.Id);
    return Operand::value(Unknown, T);
  }
  bool IsRValue = !Parameter->isLValueReferenceType();
  if (Parameter->isReferenceType() && Arg.IsAddress &&
      Type.modelOf(T) == Type.modelOf(Arg.Type))
    return {Arg.Id, T, true, IsRValue};
  ExprId Copy = B.newLocal();
  constructFrom(Copy, T, Arg);
  pushDestroy(Copy, T);
  return {Copy, T, true, IsRValue};
}

void FunctionLowering::pass(CallSite &Site, ArrayRef<Operand> Args) {
  const auto *Prototype = dyn_cast_or_null<FunctionProtoType>(Site.Signature);
  unsigned Count = Prototype ? Prototype->getNumParams() : 0;
  for (auto [Index, Arg] : llvm::enumerate(Args))
    Site.Args.push_back(
        Index < Count ? convert(Arg, Prototype->getParamType(Index)) : Arg);
  llvm::SaveAndRestore Pinned(IsLocationPinned, true);
  for (unsigned Index = Args.size(); Site.Callee && Index < Count; ++Index) {
    const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
    const Expr *Default = Parameter->hasUnparsedDefaultArg() ||
                                  Parameter->hasUninstantiatedDefaultArg()
                              ? nullptr
                              : Parameter->getDefaultArg();
    Site.Args.push_back(Default ? operand(Default)
                                : Operand::value(Unknown, AST.IntTy));
  }
}

} // namespace cudactx::lower

// Lowers expressions that construct an object at a given address.

#include "lower/FunctionLowering.h"

namespace cudactx::lower {

void FunctionLowering::initialize(ExprId Dest, const Expr *E) {
  Nesting Level(*this);
  if (!Level || E->containsErrors() || E->isTypeDependent()) {
    markBroken();
    return;
  }
  // Here a glvalue binds a reference, except a string literal that initialises
  // an array.
  if (isa<StringLiteral>(E->IgnoreParens()))
    return;
  if (E->isPRValue() && isObject(E->getType()))
    return initializeObject(Dest, skipWrappers(E));
  ir::Location Place = B.Here;
  ExprId Value = evaluate(E);
  B.Here = Place;
  B.consume(Dest, Value);
}

ExprId FunctionLowering::materialize(const Expr *E) {
  ExprId Address = B.newLocal();
  initialize(Address, E);
  pushDestroy(Address, E->getType());
  return Address;
}

void FunctionLowering::initializeObject(ExprId Dest, const Expr *E) {
  QualType T = E->getType();
  if (isZeroInitializer(E, Type))
    return zero(Dest, T);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(Dest, Construct);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return initializeFromCast(Dest, Cast);
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    lowerCall(Call, Dest);
    return;
  }
  auto Initialize = [&](const Expr *Inner) { initialize(Dest, Inner); };
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return choose(Choice, Initialize);
  switch (E->getStmtClass()) {
  case Stmt::InitListExprClass: {
    const auto *List = cast<InitListExpr>(E);
    if (List->isTransparent() || List->isStringLiteralInit())
      return Initialize(List->getInit(0));
    return initializeList(Dest, E, List->inits(), List->getArrayFiller());
  }
  case Stmt::CXXParenListInitExprClass: {
    const auto *List = cast<CXXParenListInitExpr>(E);
    return initializeList(Dest, E, List->getInitExprs(),
                          List->getArrayFiller());
  }
  case Stmt::CXXStdInitializerListExprClass: {
    const Expr *Array =
        cast<CXXStdInitializerListExpr>(E)->getSubExpr()->IgnoreImplicit();
    Initialize(Array);
    return B.assign(Dest, ir::builtin::Size,
                    B.constant(Type.lengthOf(Array->getType()).value_or(0)));
  }
  case Stmt::ArrayInitLoopExprClass:
    return copyArray(Dest, cast<ArrayInitLoopExpr>(E));
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass:
    evaluateSuspension(cast<CoroutineSuspendExpr>(E));
    return forget(Dest, T);
  case Stmt::LambdaExprClass:
    return initializeClosure(Dest, cast<LambdaExpr>(E));
  case Stmt::CXXInheritedCtorInitExprClass:
    return constructInherited(Dest, cast<CXXInheritedCtorInitExpr>(E));
  case Stmt::CompoundLiteralExprClass:
    return Initialize(cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::StmtExprClass:
    return lowerStatementExpression(cast<StmtExpr>(E), Initialize);
  case Stmt::MemberExprClass:
  case Stmt::OpaqueValueExprClass:
    return copyBits(
        Dest, isa<MemberExpr>(E) ? evaluate(E) : Substitutes.lookup(E), T);
  case Stmt::BinaryOperatorClass: {
    const auto *Binary = cast<BinaryOperator>(E);
    if (Binary->isAssignmentOp())
      return copyBits(Dest, evaluateAssignment(Binary), T);
    evaluate(Binary->getLHS());
    if (Binary->isCommaOp())
      return Initialize(Binary->getRHS());
    evaluate(Binary->getRHS());
    return forget(Dest, T);
  }
  default:
    return forget(Dest, T);
  }
}

void FunctionLowering::initializeFromCast(ExprId Dest, const CastExpr *E) {
  const Expr *Source = E->getSubExpr();
  if (!AST.hasSameUnqualifiedType(Source->getType(), E->getType())) {
    B.escape(evaluate(Source));
    forget(Dest, E->getType());
  } else if (Source->isPRValue()) {
    initialize(Dest, Source);
  } else {
    copyBits(Dest, evaluate(Source), E->getType());
  }
}

void FunctionLowering::initializeList(ExprId Dest, const Expr *E,
                                      ArrayRef<Expr *> Items,
                                      const Expr *Filler) {
  auto IsImplicitZero = [&](const Expr *Item) {
    return isa_and_nonnull<ImplicitValueInitExpr>(Item);
  };
  bool IsZeroed = IsImplicitZero(Filler) || llvm::any_of(Items, IsImplicitZero);
  if (IsZeroed)
    zero(Dest, E->getType());
  auto Build = [&] {
    if (E->getType()->isArrayType())
      initializeArray(Dest, E->getType(), Items, IsZeroed ? nullptr : Filler);
    else
      initializeRecord(Dest, E, Items, IsZeroed);
  };
  if (Type.needsDestruction(E->getType()))
    fullExpression(Build);
  else
    Build();
}

/// Initialises a subobject, which is destroyed if a later initialiser throws.
void FunctionLowering::initializePart(ExprId Dest, const Expr *E) {
  initialize(Dest, E);
  if (E->isPRValue())
    pushDestroy(Dest, E->getType(), /*OnlyOnUnwind=*/true);
}

void FunctionLowering::initializeArray(ExprId Dest, QualType T,
                                       ArrayRef<Expr *> Items,
                                       const Expr *Filler) {
  constexpr size_t LongestKeptTable = 32;
  if (Items.size() > LongestKeptTable &&
      llvm::none_of(Items, [&](const Expr *Item) {
        return Item && Item->HasSideEffects(AST);
      }))
    return forget(Dest, T);
  for (auto [Index, Item] : llvm::enumerate(Items))
    if (Item && !isa<ImplicitValueInitExpr>(Item))
      initializePart(B.element(Dest, B.constant(Index)), Item);
  uint64_t Length = Filler ? Type.lengthOf(T).value_or(0) : 0;
  if (Length <= MaxUnrolledLength)
    for (uint64_t Index = Items.size(); Index < Length; ++Index)
      initializePart(B.element(Dest, B.constant(Index)), Filler);
}

void FunctionLowering::copyArray(ExprId Dest, const ArrayInitLoopExpr *E) {
  ExprId Source = B.snapshot(evaluate(E->getCommonExpr()->getSourceExpr()));
  uint64_t Length = E->getArraySize().getLimitedValue();
  if (Length > MaxUnrolledLength)
    return copyBits(Dest, Source, E->getType());
  Substitutes[E->getCommonExpr()] = Source;
  for (uint64_t Index = 0; Index < Length; ++Index) {
    llvm::SaveAndRestore Position(ArrayIndex, B.constant(Index));
    initialize(B.element(Dest, ArrayIndex), E->getSubExpr());
  }
}

void FunctionLowering::initializeRecord(ExprId Dest, const Expr *E,
                                        ArrayRef<Expr *> Items, bool IsZeroed) {
  const RecordDecl *Record = recordOf(E->getType());
  if (!Record)
    return;
  auto InitializeNext = [&](ExprId Address) {
    const Expr *Item = Items.front();
    Items = Items.drop_front();
    if (!Item || isa<NoInitExpr>(Item) ||
        (IsZeroed && isZeroInitializer(Item, Type)))
      return;
    llvm::SaveAndRestore Self(This,
                              isa<CXXDefaultInitExpr>(Item) ? Dest : This);
    initializePart(Address, Item);
  };
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (unsigned I = 0; I < Class->getNumBases() && !Items.empty(); ++I) {
      llvm::SaveAndRestore Shared(BaseObject, Dest);
      InitializeNext(Dest);
    }
  const auto *List = dyn_cast<InitListExpr>(E);
  const FieldDecl *Active = List ? List->getInitializedFieldInUnion() : nullptr;
  for (const FieldDecl *Field : Record->fields())
    if (!Items.empty() && !Field->isUnnamedBitField() &&
        (!Active || Field == Active))
      InitializeNext(addressOfField(Dest, Field));
}

void FunctionLowering::initializeClosure(ExprId Dest, const LambdaExpr *E) {
  for (auto [Field, Init] :
       llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
    if (Init)
      initialize(addressOfField(Dest, Field), Init);
}

void FunctionLowering::construct(ExprId Dest, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (E->isElidable())
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(
            E->getArg(0)->IgnoreParenNoopCasts(AST)))
      return initialize(Dest, Temporary->getSubExpr());
  QualType T = AST.getBaseElementType(E->getType());
  if (E->requiresZeroInitialization())
    zero(Dest, E->getType());
  if (Constructor->isTrivial() && E->getNumArgs() == 0)
    return;
  uint64_t Count = 1;
  if (E->getType()->isArrayType()) {
    Count = Type.lengthOf(E->getType()).value_or(UINT64_MAX);
    if (Count > MaxUnrolledLength ||
        Type.contentOf(E->getType())->isArrayType())
      return forget(Dest, E->getType());
  }
  for (uint64_t Index = 0; Index < Count; ++Index) {
    CallSite Site(Constructor);
    Site.Source = E;
    Site.Object = Operand::lvalue(
        E->getType()->isArrayType() ? B.element(Dest, B.constant(Index)) : Dest,
        T.getUnqualifiedType());
    if (E == DiscardedTemporary)
      Site.Op.Flags |= ir::Op::Discarded;
    for (const Expr *Arg : E->arguments())
      Site.Args.push_back(operand(Arg));
    at(E->getLocation());
    perform(Site);
  }
}

void FunctionLowering::constructInherited(ExprId Dest,
                                          const CXXInheritedCtorInitExpr *E) {
  CallSite Site(E->getConstructor());
  Site.Object = Operand::lvalue(Dest, E->getType());
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    QualType T = Parameter->getType();
    ExprId Address = Variables.lookup(Parameter);
    Site.Args.push_back(T->isReferenceType() || isObject(T)
                            ? Operand{Address, T.getNonReferenceType(), true,
                                      !T->isLValueReferenceType()}
                            : Operand::value(B.load(Address), T));
  }
  perform(Site);
}

ExprId FunctionLowering::evaluateNew(const CXXNewExpr *E) {
  const Expr *Init = E->getInitializer();
  const FunctionDecl *Allocator = E->getOperatorNew();
  if (std::optional<const Expr *> Length = E->getArraySize())
    evaluate(*Length);
  ExprId Place = Unknown;
  for (const Expr *Arg : E->placement_arguments())
    Place = evaluate(Arg);
  at(E->getBeginLoc());
  if (!Allocator || Allocator->isReservedGlobalPlacementOperator()) {
    Place = B.snapshot(Place);
    if (Init)
      initialize(Place, Init);
    return Place;
  }
  bool MayFail = isNoexcept(Allocator);
  ExprId Address = B.allocate(MayFail ? ir::Op::MayFail : 0);
  if (Init)
    B.when(MayFail ? Address : B.constant(1), [&] {
      size_t Outer = Cleanups.size();
      push({Cleanup::Free, Address, {}, nullptr, /*OnlyOnUnwind=*/true});
      initialize(Address, Init);
      popCleanups(Outer);
    });
  return Address;
}

} // namespace cudactx::lower

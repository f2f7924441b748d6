// Lowers statements other than loops.

#include "lower/FunctionLowering.h"

namespace cudactx::lower {

/// The construction in a statement such as `Guard{ctx};`.
static const Expr *unnamedTemporaryOf(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParens();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E))
    E = Cast->getSubExpr()->IgnoreImplicit();
  return dyn_cast<CXXConstructExpr>(E);
}

static bool isOpenMPDirective(const Stmt *S) {
  return S->getStmtClass() >= Stmt::firstOMPExecutableDirectiveConstant &&
         S->getStmtClass() <= Stmt::lastOMPExecutableDirectiveConstant;
}

void FunctionLowering::lower(const Stmt *S) {
  Nesting Level(*this);
  if (!S || !Level)
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    DiscardedTemporary = unnamedTemporaryOf(E);
    at(E->getBeginLoc());
    fullExpression([&] { evaluate(E); });
    return;
  }
  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    return scope(S, [&] {
      for (const Stmt *Child : S->children())
        lower(Child);
    });
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      declare(dyn_cast<VarDecl>(D));
    return;
  case Stmt::AttributedStmtClass:
    return lower(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::IfStmtClass:
    return scope(S, [&] { lowerIf(cast<IfStmt>(S)); });
  case Stmt::SwitchStmtClass:
    return scope(S, [&] { lowerSwitch(cast<SwitchStmt>(S)); });
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return lowerLoop(S, While->getConditionVariable(), While->getCond(),
                     nullptr, [&] { lowerScoped(While->getBody()); });
  }
  case Stmt::ForStmtClass:
    return scope(S, [&] {
      const auto *For = cast<ForStmt>(S);
      lower(For->getInit());
      lowerLoop(S, For->getConditionVariable(), For->getCond(), For->getInc(),
                [&] { lowerScoped(For->getBody()); });
    });
  case Stmt::DoStmtClass:
    return lowerDo(cast<DoStmt>(S));
  case Stmt::CXXForRangeStmtClass:
    return scope(S, [&] { lowerRangeFor(cast<CXXForRangeStmt>(S)); });
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
  case Stmt::LabelStmtClass:
    return lowerLabels(S);
  case Stmt::BreakStmtClass:
    return jumpTo(BreakTarget, S->getBeginLoc());
  case Stmt::ContinueStmtClass:
    return jumpTo(ContinueTarget, S->getBeginLoc());
  case Stmt::GotoStmtClass:
    return lowerGoto(cast<GotoStmt>(S));
  case Stmt::ReturnStmtClass:
    return lowerReturn(cast<ReturnStmt>(S));
  case Stmt::CXXTryStmtClass: {
    const auto *Try = cast<CXXTryStmt>(S);
    return lowerTry(
        Try, [&] { lower(Try->getTryBlock()); }, /*Rethrows=*/false);
  }
  case Stmt::GCCAsmStmtClass:
    return lowerAsm(cast<GCCAsmStmt>(S));
  case Stmt::CapturedStmtClass:
    return lower(cast<CapturedStmt>(S)->getCapturedStmt());
  case Stmt::CoreturnStmtClass:
    return lowerCoreturn(cast<CoreturnStmt>(S));
  default:
    if (isOpenMPDirective(S))
      return lowerDirective(S);
    // Computed goto ends up here, and a coroutine as its callers see it.
    markBroken();
  }
}

void FunctionLowering::lowerScoped(const Stmt *S) {
  if (isa_and_nonnull<DeclStmt>(S))
    scope(S, [&] { lower(S); });
  else
    lower(S);
}

void FunctionLowering::declare(const VarDecl *Variable) {
  if (!Variable || Variable->hasExternalStorage())
    return;
  if (Variable->isInvalidDecl()) {
    markBroken();
    return;
  }
  at(Variable->getLocation());
  if (Variable->isStaticLocal())
    return declareStatic(Variable);
  const Expr *Init = Variable->getInit();
  QualType T = Variable->getType();
  if (T->isReferenceType()) {
    ExprId Referent = Unknown;
    if (Init)
      fullExpression([&] { Referent = B.snapshot(evaluate(Init)); });
    Variables[Variable] = Referent;
  } else {
    ExprId Address =
        Variable->isNRVOVariable() && ResultObject
            ? ResultObject
            : B.newVariable(Unit.Names.locate(Variable->getLocation()));
    Variables[Variable] = Address;
    if (Init)
      fullExpression([&] { initialize(Address, Init); });
    if (Type.needsDestruction(T))
      push({Cleanup::Destroy, Address, T, Variable});
    if (Variable->hasAttr<CleanupAttr>())
      push({Cleanup::CallAttribute, Address, T, Variable});
  }
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Parts->bindings())
      declare(Part->getHoldingVar());
}

/// Whether a statement ends in a jump, return, throw or noreturn call.
static bool endsInJump(const Stmt *S) {
  while (S) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      S = Block->body_back();
    else if (const auto *Do = dyn_cast<DoStmt>(S))
      S = Do->getBody();
    else
      break;
  }
  if (const auto *E = dyn_cast_or_null<Expr>(S)) {
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreImplicit());
    return isa<CXXThrowExpr>(E->IgnoreImplicit()) ||
           (Call && Call->getDirectCallee() &&
            Call->getDirectCallee()->isNoReturn());
  }
  return isa_and_nonnull<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(S);
}

// Iterates over `else if` chains, which can be too deep for recursion.
void FunctionLowering::lowerIf(const IfStmt *If) {
  BlockId After = B.newBlock();
  const Stmt *Else = nullptr;
  do {
    lower(If->getInit());
    declare(If->getConditionVariable());
    BlockId IfTrue = B.newBlock();
    BlockId IfFalse = B.newBlock();
    Else = If->getElse();
    if (If->isConsteval()) {
      B.jump(If->isNegatedConsteval() ? IfTrue : IfFalse);
    } else {
      llvm::SaveAndRestore Flags(ExtraFlags);
      if (!endsInJump(If->getThen()) && !endsInJump(Else))
        ExtraFlags |= ir::Op::Repeatable;
      branchOn(If->getCond(), IfTrue, IfFalse);
    }
    B.enter(IfTrue);
    lowerScoped(If->getThen());
    B.jump(After);
    B.enter(IfFalse);
    If = dyn_cast_or_null<IfStmt>(Else);
  } while (If && !If->hasInitStorage() && !If->hasVarStorage());
  lowerScoped(Else);
  B.enter(After);
}

void FunctionLowering::lowerSwitch(const SwitchStmt *Switch) {
  lower(Switch->getInit());
  declare(Switch->getConditionVariable());
  ExprId Value = fullValue(Switch->getCond());
  SmallVector<const SwitchCase *> Reversed;
  for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    Reversed.push_back(Case);
  BlockId After = B.newBlock();
  BlockId Default = After;
  at(Switch->getCond()->getBeginLoc());
  for (const SwitchCase *Label : llvm::reverse(Reversed)) {
    BlockId Target = Cases[Label] = B.newBlock();
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Target;
      continue;
    }
    BlockId Next = B.newBlock();
    ExprId Low = constantOrUnknown(Case->getLHS());
    if (const Expr *High = Case->getRHS()) {
      BlockId Above = B.newBlock();
      B.branch(B.binary(Operator::GreaterEqual, Value, Low), Above, Next);
      B.enter(Above);
      B.branch(B.binary(Operator::LessEqual, Value, constantOrUnknown(High)),
               Target, Next);
    } else {
      B.branch(B.binary(Operator::Equal, Value, Low), Target, Next);
    }
    B.enter(Next);
  }
  B.jump(Default);
  llvm::SaveAndRestore Break(BreakTarget, {After, Cleanups.size()});
  lowerScoped(Switch->getBody());
  B.enter(After);
}

void FunctionLowering::lowerLabels(const Stmt *S) {
  while (S) {
    if (const auto *Case = dyn_cast<SwitchCase>(S)) {
      if (auto Entry = Cases.find(Case); Entry != Cases.end())
        B.enter(Entry->second);
      S = Case->getSubStmt();
    } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      JumpTarget &Target = targetOf(Label->getDecl());
      Target.Depth = Cleanups.size();
      B.enter(Target.Block);
      S = Label->getSubStmt();
    } else {
      break;
    }
  }
  lower(S);
}

FunctionLowering::JumpTarget &
FunctionLowering::targetOf(const LabelDecl *Label) {
  JumpTarget &Target = Labels[Label];
  if (Target.Block == ir::NoBlock)
    Target.Block = B.newBlock();
  return Target;
}

// A jump cannot bypass an initialisation. So the cleanups active at a later
// label are the current ones whose scope encloses it.
void FunctionLowering::lowerGoto(const GotoStmt *Goto) {
  JumpTarget Target = targetOf(Goto->getLabel());
  if (!Target.Depth) {
    llvm::SmallPtrSet<const Stmt *, 8> Enclosing = {nullptr};
    if (!Cleanups.empty() && Function) {
      if (!Parents)
        Parents.emplace(Function->getBody());
      for (const Stmt *S = Goto->getLabel()->getStmt(); S;
           S = Parents->getParent(S))
        Enclosing.insert(S);
    }
    Target.Depth = llvm::partition_point(Cleanups,
                                         [&](const Cleanup &C) {
                                           return Enclosing.contains(C.Scope);
                                         }) -
                   Cleanups.begin();
  }
  jumpTo(Target, Goto->getGotoLoc());
}

void FunctionLowering::jumpTo(const JumpTarget &Target, SourceLocation Loc) {
  if (!Target.Depth) {
    markBroken();
    return;
  }
  at(Loc);
  runCleanups(*Target.Depth);
  B.jump(Target.Block, B.Here);
}

void FunctionLowering::lowerReturn(const ReturnStmt *Return) {
  const Expr *Result = Return->getRetValue();
  const VarDecl *InPlace = Return->getNRVOCandidate();
  if (!ResultObject || (InPlace && !InPlace->isNRVOVariable()))
    InPlace = nullptr;
  ExprId Value = Unknown;
  at(Return->getReturnLoc());
  if (Result && !ResultObject)
    Value = fullValue(Result);
  else if (Result && !InPlace)
    fullExpression([&] { initialize(ResultObject, Result); });
  at(Return->getReturnLoc());
  if (!Cleanups.empty())
    Value = B.snapshot(Value);
  runCleanups(0, InPlace);
  B.terminate(ir::Terminator::Return, Value);
}

void FunctionLowering::lowerAsm(const GCCAsmStmt *Asm) {
  if (Asm->isAsmGoto())
    markBroken();
  at(Asm->getAsmLoc());
  for (unsigned I = 0; I < Asm->getNumInputs(); ++I)
    lower(Asm->getInputExpr(I));
  for (unsigned I = 0; I < Asm->getNumOutputs(); ++I)
    forget(evaluate(Asm->getOutputExpr(I)), Asm->getOutputExpr(I)->getType());
}

} // namespace cudactx::lower

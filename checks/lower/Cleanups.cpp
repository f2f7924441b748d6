// Manages the cleanup stack, and lowers exceptions.
//
// A cleanup's landing pad is emitted when the cleanup is popped. That puts it
// after all its predecessors and before the next pad, so unwind edges go
// forward.

#include "lower/FunctionLowering.h"

namespace cudactx::lower {

void FunctionLowering::push(Cleanup C) {
  C.IsInTry = C.Is == Cleanup::Try || isInTry();
  C.Scope = CurrentScope;
  Cleanups.push_back(C);
}

void FunctionLowering::pushDestroy(ExprId Address, QualType T,
                                   bool OnlyOnUnwind) {
  if (Type.needsDestruction(T))
    push({Cleanup::Destroy, Address, T, nullptr, OnlyOnUnwind});
}

void FunctionLowering::run(const Cleanup &C) {
  switch (C.Is) {
  case Cleanup::Destroy:
    return destroy(C.Address, C.Type);
  case Cleanup::CallAttribute: {
    CallSite Site(C.Variable->getAttr<CleanupAttr>()->getFunctionDecl());
    Site.Args = {Operand::lvalue(C.Address, C.Type)};
    perform(Site);
    return;
  }
  case Cleanup::Free:
    return B.free(C.Address);
  case Cleanup::Try:
    return;
  }
}

void FunctionLowering::popCleanups(size_t Depth) {
  while (Cleanups.size() > Depth) {
    Cleanup C = Cleanups.back();
    Cleanups.pop_back();
    if (!C.OnlyOnUnwind)
      run(C);
    if (C.Pad == ir::NoBlock)
      continue;
    BlockId After = B.newBlock();
    B.jump(After);
    B.enter(C.Pad);
    run(C);
    unwind();
    B.enter(After);
  }
}

// Pop each cleanup while it runs, so that it does not unwind into itself.
void FunctionLowering::runCleanups(size_t Depth, const VarDecl *Skipped) {
  SmallVector<Cleanup, 4> Done;
  while (Cleanups.size() > Depth) {
    const Cleanup &C = Done.emplace_back(Cleanups.back());
    Cleanups.pop_back();
    if (!C.OnlyOnUnwind && (!Skipped || C.Variable != Skipped))
      run(C);
  }
  llvm::append_range(Cleanups, llvm::reverse(Done));
}

void FunctionLowering::scope(const Stmt *S, Action Body) {
  size_t Outer = Cleanups.size();
  llvm::SaveAndRestore Scope(CurrentScope, S);
  Body();
  if (isa<CompoundStmt>(S) || Cleanups.size() > Outer)
    at(S->getEndLoc());
  popCleanups(Outer);
}

void FunctionLowering::fullExpression(Action Body) {
  size_t Outer = Cleanups.size();
  Body();
  SmallVector<Cleanup, 1> Extended;
  for (Cleanup &C : llvm::drop_begin(Cleanups, Outer))
    if (C.IsExtended) {
      Extended.push_back({C.Is, C.Address, C.Type});
      C.OnlyOnUnwind = true;
    }
  popCleanups(Outer);
  for (const Cleanup &C : Extended)
    push(C);
}

ExprId FunctionLowering::fullValue(const Expr *E) {
  size_t Outer = Cleanups.size();
  ExprId Value = evaluate(E);
  if (Cleanups.size() > Outer)
    Value = B.snapshot(Value);
  popCleanups(Outer);
  return Value;
}

BlockId FunctionLowering::unwindTarget() {
  if (Cleanups.empty())
    return ir::NoBlock;
  if (Cleanups.back().Pad == ir::NoBlock)
    Cleanups.back().Pad = B.newBlock();
  return Cleanups.back().Pad;
}

void FunctionLowering::unwind() {
  if (Cleanups.empty())
    B.terminate(ir::Terminator::Resume);
  else
    B.jump(unwindTarget());
}

void FunctionLowering::lowerTry(const CXXTryStmt *Try, Action Body,
                                bool Rethrows) {
  BlockId After = B.newBlock();
  {
    llvm::SaveAndRestore<const Stmt *> Scope(CurrentScope, Try->getTryBlock());
    push({Cleanup::Try});
    Body();
  }
  BlockId Dispatch = unwindTarget();
  Cleanups.pop_back();
  B.jump(After);
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    const CXXCatchStmt *Catch = Try->getHandler(I);
    const VarDecl *Exception = Catch->getExceptionDecl();
    BlockId Handler = B.newBlock();
    B.enter(std::exchange(Dispatch, B.newBlock()));
    at(Catch->getCatchLoc());
    B.terminate({ir::Terminator::Catch, false, Unknown, Handler, Dispatch,
                 Exception ? Unit.Names.ofException(Exception->getType())
                           : ir::NoSymbol,
                 B.Here});
    B.enter(Handler);
    if (Exception)
      Variables[Exception] = Unknown;
    lower(Catch->getHandlerBlock());
    if (Rethrows)
      raise({});
    B.jump(After);
  }
  B.enter(Dispatch);
  unwind();
  B.enter(After);
}

void FunctionLowering::lowerThrow(const CXXThrowExpr *Throw) {
  std::vector<ir::Symbol> CaughtAs;
  if (const Expr *Thrown = Throw->getSubExpr()) {
    QualType T = Thrown->getType();
    if (isObject(T)) {
      ExprId Exception = B.newLocal();
      initialize(Exception, Thrown);
      if (Type.modelOf(T) == Model::Record)
        B.escape(Exception);
    } else {
      evaluate(Thrown);
    }
    for (SmallVector<QualType> Pending = {T}; !Pending.empty();) {
      T = Pending.pop_back_val();
      CaughtAs.push_back(Unit.Names.ofException(T));
      bool IsPointer = T->isPointerType();
      if (const CXXRecordDecl *Class =
              classOf(IsPointer ? T->getPointeeType() : T))
        for (const CXXBaseSpecifier &Base : Class->bases())
          Pending.push_back(IsPointer ? AST.getPointerType(Base.getType())
                                      : Base.getType());
    }
  }
  at(Throw->getThrowLoc());
  raise(std::move(CaughtAs));
}

void FunctionLowering::raise(std::vector<ir::Symbol> CaughtAs) {
  ir::Op Throw{ir::Op::Throw};
  Throw.CaughtAs = std::move(CaughtAs);
  Throw.Unwind = unwindTarget();
  B.emit(std::move(Throw));
  unwind();
}

} // namespace cudactx::lower

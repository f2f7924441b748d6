// Lowers the initialisation and destruction of variables with static storage.

#include "lower/ErrorRecovery.h"
#include "lower/LibraryModels.h"
#include <cassert>

namespace cudactx::lower {

/// Whether the variable needs dynamic initialisation or a constructor call.
static bool isInitializedByCode(const VarDecl *Variable, Types &Type) {
  const Expr *Init = Variable->getInit();
  if (!Init || Init->isValueDependent() ||
      !Variable->getASTContext().getLangOpts().CPlusPlus ||
      Type.modelOf(Variable->getType()) == Model::Inert ||
      isZeroInitializer(Init, Type, /*IsStatic=*/true))
    return false;
  return isa<CXXConstructExpr>(Init->IgnoreImplicit()) ||
         !Variable->hasConstantInitialization();
}

static bool isDestroyedAtExit(const VarDecl *Variable, Types &Type) {
  return Type.needsDestruction(Variable->getType()) &&
         !Variable->isNoDestroy(Variable->getASTContext());
}

static std::optional<int64_t> initialValueOf(const VarDecl *Variable,
                                             Types &Type) {
  const Expr *Init = Variable->getInit();
  if (Type.modelOf(Variable->getType()) == Model::Inert)
    return std::nullopt;
  if (!Init || isInitializedByCode(Variable, Type) ||
      isZeroInitializer(Init, Type, /*IsStatic=*/true))
    return 0;
  return evaluateConstant(Init, Variable->getASTContext());
}

void UnitLowering::describeGlobal(const VarDecl *Variable) {
  ir::Global Result;
  Result.Id = Names.of(Variable);
  Result.Name = nameOf(Variable);
  Result.Loc = Names.locate(Variable->getLocation());
  Result.Record = ownedRecord(Variable->getType());
  Result.IsThreadLocal = Variable->getTLSKind() != VarDecl::TLS_None;
  if (const auto *Parent =
          dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod()))
    Result.Function = Names.of(Parent);
  if (hasErrors(Variable, Wanted.Errors)) {
    Out.Globals.push_back(std::move(Result));
    return;
  }
  Result.InitialValue = initialValueOf(Variable, Type);
  auto Add = [&](ir::Function::Role Role) {
    ir::Function F = FunctionLowering(*this).lowerStatic(Variable, Role);
    // A local static's initialiser cannot be lowered separately if it reads the
    // function's locals.
    if (F.IsBroken && Result.Function)
      return ir::NoSymbol;
    return Out.Functions.emplace_back(std::move(F)).Id;
  };
  if (isInitializedByCode(Variable, Type))
    Result.Initializer = Add(ir::Function::Role::StaticInitializer);
  if (isDestroyedAtExit(Variable, Type))
    Result.Finalizer = Add(ir::Function::Role::StaticFinalizer);
  Out.Globals.push_back(std::move(Result));
}

ir::Function FunctionLowering::lowerStatic(const VarDecl *Variable,
                                           ir::Function::Role Role) {
  bool Initializes = Role == ir::Function::Role::StaticInitializer;
  assert((Initializes || Role == ir::Function::Role::StaticFinalizer) &&
         "expected an initializer or a finalizer");
  StringRef Prefix = Initializes ? "the initializer of " : "the destructor of ";
  at(Variable->getLocation());
  Out.Id = deriveSymbol(Unit.Names.of(Variable), Prefix);
  Out.Name = (Prefix + nameOf(Variable)).str();
  Out.Loc = B.Here;
  Out.Is = Role;
  Out.IsImplicit = true;
  Out.IsInternal = !Variable->isExternallyVisible();
  Out.IsNoexcept = !Variable->isStaticLocal() || !Initializes;
  ExprId Address = B.global(Unit.Names.mention(Variable));
  QualType T = Variable->getType();
  // Whichever element is left at exit, the first one stands for it.
  while (!Initializes && Type.isContainer(T)) {
    Operand First = LibraryModels(*this).contentAt(Operand::lvalue(Address, T),
                                                   B.constant(0));
    Address = First.Id;
    T = First.Type;
  }
  if (Initializes)
    initializeOnce(Address, Variable);
  else if (Type.modelOf(T) == Model::SharedPtr)
    deleteObject(B.load(Address, ir::builtin::Pointer), Type.contentOf(T),
                 /*IsArray=*/false);
  else
    destroy(Address, T);
  B.terminate(ir::Terminator::Return);
  return finish();
}

void FunctionLowering::initializeOnce(ExprId Address, const VarDecl *Variable) {
  llvm::SaveAndRestore Flags(ExtraFlags, uint16_t(ExtraFlags | ir::Op::Once));
  fullExpression([&] { initialize(Address, Variable->getInit()); });
}

void FunctionLowering::declareStatic(const VarDecl *Variable) {
  if (isInitializedByCode(Variable, Type)) {
    ExprId Address = B.global(Unit.requireGlobal(Variable));
    once(Address, [&] { initializeOnce(Address, Variable); });
  }
  // It is outside the once-flag's branch, so that both sides agree on it.
  if (isDestroyedAtExit(Variable, Type)) {
    ir::Op Register{ir::Op::AtExit};
    Register.Value = B.global(Unit.requireGlobal(Variable));
    B.emit(std::move(Register));
  }
}

void FunctionLowering::once(ExprId Flag, llvm::function_ref<void()> Run) {
  B.when(B.isZero(B.load(Flag, ir::builtin::Engaged)), [&] {
    llvm::SaveAndRestore Flags(ExtraFlags, uint16_t(ExtraFlags | ir::Op::Once));
    Run();
    B.assign(Flag, ir::builtin::Engaged, B.constant(1));
  });
}

} // namespace cudactx::lower

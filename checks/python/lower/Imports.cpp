// Lowers imports: each runs its module once, where it stands.
//
// Most modules only define things and import others. Such a module has no
// function of its own: what its imports do is done in its place.

#include "python/lower/FunctionLowering.h"

using namespace llvm;

namespace cudactx::python {

ir::Symbol contextOfModule(StringRef Name) {
  return ir::deriveSymbol(ir::NoSymbol, Name + ".context");
}

static ir::Symbol flagOfLibrary(StringRef Name) {
  return ir::deriveSymbol(ir::NoSymbol, Name + " has run");
}

void FunctionLowering::once(ir::Symbol Flag, Action Body) {
  when(B.isZero(B.load(B.global(Flag))), [&] {
    B.assign(B.global(Flag), B.constant(1));
    Body();
  });
}

void FunctionLowering::clearImportFlags() {
  SetVector<ir::Symbol> Flags;
  for (const Module &File : P.Modules)
    if (File.Roots.contains(&Unit.File)) {
      if (File.IsActive && &File != &Unit.File)
        Flags.insert(flagOf(*File.Top));
      for (StringRef Name : File.Libraries)
        Flags.insert(flagOfLibrary(Name));
    }
  for (ir::Symbol Flag : Flags)
    B.assign(B.global(Flag), B.constant(0));
}

void FunctionLowering::runLibrary(const Import &Next) {
  StringRef Name = Next.Library;
  Call C{*Next.At, Unit.locate(*Next.In, Next.At->Begin), Name.str()};
  B.Here = C.Loc;
  once(flagOfLibrary(Name), [&] {
    if (Name.consume_front(ExtensionPrefix)) {
      C.Name = Name;
      for (ir::Symbol Initializer : P.Extensions[Name].Initializers) {
        ir::Op Run{ir::Op::Call};
        Run.Callee = Initializer;
        emitCall(std::move(Run), C, /*HasResult=*/false);
      }
      return;
    }
    ExprId Context = B.global(contextOfModule(Name));
    Unit.Out.Names[contextOfModule(Name)] = Name.str() + ".context";
    ir::Op Op{ir::Op::Call, ir::Op::System};
    Op.Api = P.describe(Name).Api;
    Op.Api->Handle = 0;
    Op.Args = {{Context, ir::Argument::Scalar}};
    emitCall(Op, C, /*HasResult=*/false);
    if (Op.Api->Does == api::Effect::Retain) {
      Op.Api->Does = api::Effect::Push;
      Op.Args = {{B.load(Context), ir::Argument::Value}};
      emitCall(Op, C, /*HasResult=*/false);
    }
  });
}

void FunctionLowering::runModule(Module &File, const Import &By, bool Emits) {
  if (!Imported->insert(&File).second)
    return;
  if (File.Package)
    runModule(*File.Package, By, Emits);
  if (!File.Top)
    return;
  if (File.IsActive && Emits) {
    Call C{*By.At, Unit.locate(*By.In, By.At->Begin), "import"};
    B.Here = C.Loc;
    once(flagOf(*File.Top), [&] {
      ir::Op Run{ir::Op::Call};
      Run.Callee = File.Top->Id;
      emitCall(std::move(Run), C, /*HasResult=*/false);
    });
  }
  for (const auto &All : make_second_range(File.Top->Imports))
    for (const Import &Next : All)
      if (!Next.IsConditional || !File.IsActive)
        runImport(Next, Emits && !File.IsActive);
}

/// Without \p Emits it only notes what the import has brought in.
void FunctionLowering::runImport(const Import &Next, bool Emits) {
  if (Next.Of)
    return runModule(*Next.Of, Next, Emits);
  // All unknown modules count as one.
  const void *Key = Next.Library.empty() ? nullptr : Next.Library.data();
  if (!Imported->insert(Key).second || !Emits)
    return;
  if (Key)
    return runLibrary(Next);
  ir::Op Run{ir::Op::Call};
  Run.Callee = ir::deriveSymbol(ir::NoSymbol, "unknown module");
  emitCall(std::move(Run),
           {*Next.At, Unit.locate(*Next.In, Next.At->Begin), "import"},
           /*HasResult=*/false);
}

void FunctionLowering::lowerImport(const Node &S) {
  if (!Imported) {
    Imported.emplace();
    if (Out.IsModuleBody)
      Imported->insert(&Unit.File);
    else
      runModule(Unit.File, {}, /*Emits=*/false);
  }
  auto Found = Active->Frame->Imports.find(&S);
  if (Found == Active->Frame->Imports.end())
    return;
  // A clean-up or a generator may be lowered several times.
  bool IsSure =
      none_of(Found->second, std::mem_fn(&Import::IsConditional)) && !Depth;
  DenseSet<const void *> Before;
  if (!IsSure)
    Before = *Imported;
  for (const Import &Next : Found->second)
    runImport(Next, /*Emits=*/true);
  if (!IsSure)
    *Imported = std::move(Before);

  for (const Node &Alias : S.all(Field::Names)) {
    const auto &[May, Place] = meaningOf(Alias);
    if (!Place || Place->Sources.size() == 1)
      continue;
    ExprId New = Unknown;
    if (Place->ImportedFrom)
      New = B.load(addressOf(*Place->ImportedFrom));
    else if (May.size() == 1 && isContext(May[0]))
      New = B.load(B.global(contextOfModule(May[0].name().rsplit('.').first)));
    else if (!May.empty())
      New = constant(May[0].Is == Value::Class || May[0].Is == Value::Function
                         ? May[0].scope().Id
                         : 1);
    if (ExprId Address = addressOf(*Place))
      B.assign(Address, New);
  }
}

} // namespace cudactx::python

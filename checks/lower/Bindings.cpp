// Lists the targets of virtual methods and function pointers.

#include "lower/UnitLowering.h"
#include "clang/AST/CXXInheritance.h"

namespace cudactx::lower {

ir::Symbol UnitLowering::requireSlot(const ValueDecl *Slot) {
  Slot = cast<ValueDecl>(Slot->getCanonicalDecl());
  const auto *Method = dyn_cast<CXXMethodDecl>(Slot);
  if (RequiredSlots.insert(Slot).second) {
    if (!Method) {
      bindSlot(Slot);
    } else {
      require(Method);
      if (isFollowed(Method))
        requireRecord(Method->getParent());
      for (const CXXMethodDecl *Overrider : Reach.overridersOf(Method))
        requireSlot(Overrider);
    }
  }
  return Names.of(Slot);
}

void UnitLowering::bindSlot(const ValueDecl *Slot) {
  const FunctionType *Signature =
      functionTypeOf(AST.getBaseElementType(Slot->getType()));
  if (!Signature)
    return;
  llvm::DenseSet<std::pair<ir::Symbol, ir::Symbol>> Seen;
  for (const SlotSource &Source : Bound.sourcesOf(Slot)) {
    const auto *Target = dyn_cast_or_null<FunctionDecl>(Source.Value);
    ir::Binding Binding;
    Binding.Api = Callee.ofSource(Source, Signature);
    if (Target && (!Binding.Api || Binding.Api->IsGuess)) {
      Binding.Api.reset();
      Binding.Target = require(Target);
    }
    if (!Binding.Api && !Binding.Target)
      continue;
    Binding.Slot = Names.mention(Slot);
    Binding.Table = Names.of(Source.Table);
    if (Source.Row)
      Binding.Table = deriveSymbol(Binding.Table, Twine(Source.Row));
    if (Binding.Api || Seen.insert({Binding.Target, Binding.Table}).second)
      Out.Bindings.push_back(Binding);
  }
}

void UnitLowering::bindOverriders(const CXXRecordDecl *Class) {
  CXXFinalOverriderMap Overriders;
  Class->getFinalOverriders(Overriders);
  llvm::SetVector<std::pair<const CXXMethodDecl *, const CXXMethodDecl *>>
      Pairs;
  for (const auto &[Method, BySubobject] : Overriders)
    for (const auto &[Subobject, Finals] : BySubobject)
      for (const UniqueVirtualMethod &Final : Finals)
        Pairs.insert({Final.Method, Final.Method});
  for (size_t Next = 0; Next < Pairs.size(); ++Next) {
    auto [Slot, Target] = Pairs[Next];
    Out.Bindings.push_back(
        {Names.of(Slot), Names.of(Target), std::nullopt, Names.of(Class)});
    for (const CXXMethodDecl *Base : Slot->overridden_methods())
      Pairs.insert({Base, Target});
  }
}

} // namespace cudactx::lower

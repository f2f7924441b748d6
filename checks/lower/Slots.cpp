// Finds what is stored in each slot: a variable or field that holds a function
// pointer.

#include "lower/Slots.h"
#include "lower/Types.h"
#include "clang/Basic/CharInfo.h"

namespace cudactx::lower {

/// The conversion operator that \p E calls, if it is such a call.
static const CXXConversionDecl *conversionOf(const Expr *E) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
  return Call ? dyn_cast_or_null<CXXConversionDecl>(Call->getCalleeDecl())
              : nullptr;
}

/// The object, other than a lambda, that \p E converts to a function pointer.
static const Expr *convertedToFunction(const Expr *E) {
  const CXXConversionDecl *Conversion = conversionOf(E);
  return Conversion && !Conversion->getParent()->isLambda() &&
                 functionTypeOf(Conversion->getConversionType())
             ? cast<CXXMemberCallExpr>(E)->getImplicitObjectArgument()
             : nullptr;
}

const Expr *stripToSlot(const Expr *E) {
  while (true) {
    E = E->IgnoreParenCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    if (Unary &&
        (Unary->getOpcode() == UO_Deref || Unary->getOpcode() == UO_AddrOf))
      E = Unary->getSubExpr();
    else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      E = Subscript->getBase();
    else if (const Expr *Object = convertedToFunction(E))
      E = Object;
    else
      return E;
  }
}

const ValueDecl *slotOf(const Expr *E) {
  E = stripToSlot(E);
  const ValueDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    Named = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(E))
    Named = Member->getMemberDecl();
  if (!isa_and_nonnull<VarDecl, FieldDecl, FunctionDecl>(Named))
    return nullptr;
  return cast<ValueDecl>(Named->getCanonicalDecl());
}

bool isSharedSlot(const ValueDecl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  return Variable ? Variable->hasGlobalStorage() : isa<FieldDecl>(D);
}

const FunctionDecl *convertedLambda(const Expr *E) {
  const CXXConversionDecl *Conversion = conversionOf(E);
  if (!Conversion || !Conversion->getParent()->isLambda())
    return nullptr;
  auto Bodies = callOperatorsOf(Conversion->getParent());
  return Bodies.size() == 1 ? Bodies.front() : nullptr;
}

/// Whether a string looks like a function of another vendor's API, such as
/// "hipCtxPushCurrent".
static bool isForeignEntryPoint(StringRef Name) {
  return isValidAsciiIdentifier(Name) && isLowercase(Name.front()) &&
         !Name.starts_with("cu") && !Name.contains("_cu") &&
         llvm::any_of(Name, isUppercase);
}

static StringRef functionNameAmong(ArrayRef<const Expr *> Items) {
  StringRef Foreign;
  for (const Expr *Item : Items) {
    if (!Item)
      continue;
    const auto *Literal = dyn_cast<StringLiteral>(
        Item->getType()->isRecordType() ? Item->IgnoreUnlessSpelledInSource()
                                        : Item->IgnoreParenCasts());
    if (!Literal || Literal->getCharByteWidth() != 1)
      continue;
    if (api::isEntryPoint(Literal->getString()))
      return Literal->getString();
    if (isForeignEntryPoint(Literal->getString()))
      Foreign = Literal->getString();
  }
  return Foreign;
}

StringRef lookedUpName(const Expr *E) {
  E = E->IgnoreParenCasts()->IgnoreImplicit();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return functionNameAmong({Call->getArgs(), Call->getNumArgs()});
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return functionNameAmong({Construct->getArgs(), Construct->getNumArgs()});
  return "";
}

static bool mayHoldFunction(QualType T) {
  const Type *Held = T.getNonReferenceType()->getBaseElementTypeUnsafe();
  return Held->isFunctionPointerType() || Held->isFunctionType() ||
         Held->isVoidPointerType();
}

void Slots::visit(const Stmt *S, const NamedDecl *Table) {
  if (const auto *Assignment = dyn_cast<BinaryOperator>(S)) {
    if (Assignment->getOpcode() == BO_Assign &&
        mayHoldFunction(Assignment->getType()))
      bind(slotOf(Assignment->getLHS()), Assignment->getRHS(), Table);
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    if (Call->getNumArgs() > 1)
      bindAddresses({Call->getArgs(), Call->getNumArgs()}, Table);
    bindCallable(Call, Table);
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
        Operator && Operator->getOperator() == OO_Equal)
      bind(slotOf(Call->getArg(0)), Call->getArg(1), Table);
  } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
    visitList(List, Table);
  }
}

void Slots::visitList(const InitListExpr *List, const NamedDecl *Table) {
  const RecordDecl *Record = recordOf(List->getType());
  if (!Record || Record->isUnion())
    return;
  bindAddresses(List->inits(), Table);
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  unsigned Index = Class ? Class->getNumBases() : 0;
  unsigned Row = RowCounts[{Table, Record}]++;
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField() && Index < List->getNumInits())
      bind(Field, List->getInit(Index++), Table, Row);
}

// As in `cuGetProcAddress("cuInit", (void **)&Init)` and `{"cuInit", &Init}`.
void Slots::bindAddresses(ArrayRef<const Expr *> Items,
                          const NamedDecl *Table) {
  const ValueDecl *Slot = nullptr;
  for (const Expr *Item : Items) {
    if (!Item)
      continue;
    const auto *Address = dyn_cast<UnaryOperator>(Item->IgnoreParenCasts());
    if (Address && Address->getOpcode() == UO_AddrOf)
      Item = Address->getSubExpr();
    const ValueDecl *Named = Item->isLValue() ? slotOf(Item) : nullptr;
    // Prefer a function pointer, since a `void *` may be the library handle.
    if (Named && !isa<FunctionDecl>(Named) &&
        mayHoldFunction(Named->getType()) &&
        (!Slot || !functionTypeOf(Slot->getType())))
      Slot = Named;
  }
  if (StringRef Name = Slot ? functionNameAmong(Items) : ""; !Name.empty())
    add(Slot, {nullptr, Name, Table});
}

/// Whether \p E is a modifiable object that can be called.
static bool isCallableObject(const Expr *E) {
  const CXXRecordDecl *Class = classOf(E->getType());
  if (!Class || Class->isLambda() || E->getType().isConstQualified())
    return false;
  return !callOperatorsOf(Class).empty() ||
         llvm::any_of(Class->getVisibleConversionFunctions(), [](NamedDecl *D) {
           const auto *Conversion = dyn_cast<CXXConversionDecl>(D);
           return Conversion && functionTypeOf(Conversion->getConversionType());
         });
}

// As in `Init.bind(dlsym(Lib, "cuInit"))` and `load(Init, Lib, "cuInit")`.
void Slots::bindCallable(const CallExpr *Call, const NamedDecl *Table) {
  if (isa<CXXOperatorCallExpr>(Call))
    return;
  SmallVector<const Expr *, 4> Operands(Call->arguments());
  StringRef Name = functionNameAmong(Operands);
  for (const Expr *Arg : Operands)
    if (Name.empty())
      Name = lookedUpName(Arg);
  if (Name.empty() || !api::isEntryPoint(Name))
    return;
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(Call))
    Operands.push_back(Method->getImplicitObjectArgument());
  for (const Expr *Operand : Operands)
    if (const ValueDecl *Slot = Operand ? slotOf(Operand) : nullptr;
        Slot && isCallableObject(stripToSlot(Operand)))
      return add(Slot, {nullptr, Name, Table});
}

void Slots::bind(const ValueDecl *Slot, const Expr *Value,
                 const NamedDecl *Table, unsigned Row) {
  if (!Slot || !Value)
    return;
  bool IsPointer = mayHoldFunction(Slot->getType());
  if (!IsPointer && !Slot->getType()->isRecordType())
    return;
  Value = Value->IgnoreParenCasts();
  if (StringRef Name = lookedUpName(Value); !Name.empty()) {
    if (IsPointer || api::isEntryPoint(Name))
      add(Slot, {nullptr, Name, Table});
  } else if (!IsPointer) {
    return;
  } else if (const auto *List = dyn_cast<InitListExpr>(Value)) {
    for (const Expr *Item : List->inits())
      bind(Slot, Item, Table, Row);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Value)) {
    bind(Slot, Choice->getTrueExpr(), Table, Row);
    bind(Slot, Choice->getFalseExpr(), Table, Row);
  } else if (const FunctionDecl *Lambda = convertedLambda(Value)) {
    add(Slot, {Lambda, "", Table, Row});
  } else if (const ValueDecl *Named = slotOf(Value);
             Named && mayHoldFunction(Named->getType())) {
    add(Slot, {Named, "", Table, Row});
  }
}

void Slots::add(const ValueDecl *Slot, const SlotSource &Source) {
  // A loader may reuse one local for every function, so take its latest value.
  SlotSource Latest = Source;
  if (isa_and_nonnull<VarDecl>(Source.Value) && !isSharedSlot(Source.Value)) {
    ArrayRef<SlotSource> Earlier = sourcesOf(Source.Value);
    if (Earlier.empty())
      return;
    Latest = Earlier.back();
  }
  Sources[cast<ValueDecl>(Slot->getCanonicalDecl())].push_back(Latest);
}

ArrayRef<SlotSource> Slots::sourcesOf(const ValueDecl *Slot) const {
  const auto *Entry = Sources.find(Slot);
  return Entry == Sources.end() ? ArrayRef<SlotSource>() : Entry->second;
}

} // namespace cudactx::lower

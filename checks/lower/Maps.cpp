// Models of the standard maps and sets.
//
// An entry is the element of the storage that its key names. It has the key as
// First, the value as Second, and Engaged while it is in the map. Keys lists
// the keys for iteration.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

namespace builtin = ir::builtin;

/// Returns the entry for a key, whether or not it is in the map.
ExprId LibraryModels::lookUp(const Operand &Map, const Operand &Key) {
  ExprId Storage = storageOf(Map.Id);
  if (!isObject(templateArgument(Map.Type, 0)))
    return B.element(Storage, B.snapshot(L.valueOf(Key)));
  // Strings and the like cannot be compared, so any earlier entry may be meant.
  B.when(
      sizeOf(Map), [&] { abandon(Map.Id, sizeOf(Map)); },
      [&] { B.zero(Storage); });
  return B.element(Storage, B.constant(1));
}

/// The program may take a handle out again that it uses as a key.
ExprId LibraryModels::lookUpToInsert(const Operand &Map, const Operand &Key) {
  ExprId Entry = lookUp(Map, Key);
  if (templateArgument(Map.Type, 0)->isPointerType())
    B.escape(B[Entry].Right);
  return Entry;
}

void LibraryModels::addEntry(const Operand &Map, ExprId Entry,
                             const Operand &Key) {
  QualType KeyType = templateArgument(Map.Type, 0);
  ExprId Index = B[Entry].Right;
  if (Type.modelOf(KeyType) != Model::Inert) {
    ExprId Stored = B.field(Entry, builtin::First);
    L.constructFrom(Stored, KeyType, Key);
    if (isMap(Map) && isObject(KeyType))
      B.escape(Stored);
  }
  B.assign(Entry, builtin::Engaged, B.constant(1));
  B.assign(B.element(B.field(storageOf(Map.Id), builtin::Keys), sizeOf(Map)),
           Index);
  noteInserted(Map.Id, Entry, Type.contentOf(Map.Type));
}

/// Models operator[] and at().
LibraryModels::Result LibraryModels::accessEntry(CallSite &Site) {
  const Operand &Self = *Site.Object;
  QualType T = Type.contentOf(Self.Type);
  ExprId Entry = lookUpToInsert(Self, Site.Args[0]);
  ExprId Value = B.field(Entry, builtin::Second);
  B.when(B.isZero(B.load(Entry, builtin::Engaged)), [&] {
    // The key must equal one that is written differently.
    if (Site.is("at"))
      return abandon(Self.Id, sizeOf(Self));
    L.forget(Value, T);
    if (Type.modelOf(T) == Model::Record)
      L.constructByDefault(Value, T);
    else if (T->isPointerType())
      // Do not claim a null handle where the key may be an earlier one.
      B.when(B.isZero(sizeOf(Self)), [&] { L.zero(Value, T); });
    else
      L.zero(Value, T);
    addEntry(Self, Entry, Site.Args[0]);
  });
  return Value;
}

LibraryModels::Result LibraryModels::insertEntry(CallSite &Site) {
  const Operand &Self = *Site.Object;
  SmallVector<Operand, 4> Args(Site.Args);
  bool IsTry = Site.is("try_emplace");
  if (isMap(Self) && !IsTry && Args.size() == 1 &&
      Type.modelOf(Args[0].Type) == Model::Pair)
    Args = {partOf(Args[0], 0), partOf(Args[0], 1)};
  // The forms with a hint or a range have another result.
  if (Type.modelOf(Site.resultType()) != Model::Pair ||
      (!IsTry && Args.size() != (isMap(Self) ? 2 : 1)) ||
      (isObject(Args[0].Type) && !isObject(templateArgument(Self.Type, 0))))
    return std::nullopt;
  QualType T = Type.contentOf(Self.Type);
  ExprId Entry = lookUpToInsert(Self, Args[0]);
  ExprId Value = B.field(Entry, isMap(Self) ? builtin::Second : builtin::First);
  ExprId IsNew = B.snapshot(B.isZero(B.load(Entry, builtin::Engaged)));
  B.when(
      IsNew,
      [&] {
        L.forget(Value, T);
        if (isMap(Self))
          emplace(Value, T, Site.Callee, ArrayRef(Args).drop_front());
        addEntry(Self, Entry, Args[0]);
      },
      [&] {
        if (Site.is("insert_or_assign"))
          return L.assignFrom(Value, T, Args[1]);
        // The program may know that the key is new.
        for (const Operand &Arg : llvm::drop_begin(Args, isMap(Self)))
          if (Arg.Id)
            B.emit({ir::Op::Escape, 0, Unknown,
                    isObject(Arg.Type) ? Arg.Id : L.valueOf(Arg)});
      });
  pointTo(B.field(*Site.Result, builtin::First), Self.Id,
          isMap(Self) ? Entry : Value, B.constant(1));
  B.assign(*Site.Result, builtin::Second, IsNew);
  return Unknown;
}

LibraryModels::Result LibraryModels::mapMethod(CallSite &Site) {
  const Operand &Self = *Site.Object;
  StringRef Name = nameOf(Site.Callee);
  QualType T = Type.contentOf(Self.Type);
  // Leave out what cannot lead to a handle, since each lookup adds paths.
  bool IsPlain =
      Type.modelOf(T) == Model::Inert || T->isFloatingType() ||
      (T->isArithmeticType() && isObject(templateArgument(Self.Type, 0)) &&
       L.AST.getTypeSize(T) < L.AST.getTypeSize(L.AST.VoidPtrTy));
  if (!Self.Id || IsPlain || Site.Args.empty() ||
      classNameOf(Self).contains("multi"))
    return std::nullopt;
  if (isOneOf(Name, {"insert", "emplace", "try_emplace", "insert_or_assign"}))
    return insertEntry(Site);
  if (Site.Args.size() != 1 || (isObject(Site.Args[0].Type) &&
                                !isObject(templateArgument(Self.Type, 0))))
    return std::nullopt;
  if (Site.is(OO_Subscript) || Name == "at")
    return accessEntry(Site);
  if (!isOneOf(Name, {"find", "count", "contains", "erase"}))
    return std::nullopt;
  ExprId Entry = lookUp(Self, Site.Args[0]);
  ExprId IsThere = B.snapshot(B.load(Entry, builtin::Engaged));
  if (Name == "find")
    pointTo(*Site.Result, Self.Id,
            isMap(Self) ? Entry : B.field(Entry, builtin::First), IsThere);
  if (Name == "erase")
    B.when(
        IsThere, [&] { removeOne(Self, /*IsLast=*/false); },
        [&] { B.when(sizeOf(Self), [&] { abandon(Self.Id); }); });
  return IsThere;
}

} // namespace cudactx::lower

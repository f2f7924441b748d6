// Models of C's memory, heap and thread functions, and of builtins.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

using ir::Op;

LibraryModels::Result LibraryModels::expandC(CallSite &Site) {
  StringRef Name = nameOf(Site.Callee);
  size_t Count = Site.Args.size();
  if (Name.consume_front("__builtin_") && Count > 0 &&
      isOneOf(Name, {"expect", "expect_with_probability", "unpredictable",
                     "addressof", "launder", "assume_aligned"}))
    return Site.Args[0].Id;
  if (Result Done = fillMemory(Site, Name))
    return Done;
  if (Name == "pthread_create" && Count == 4)
    return emitCallback(Site, Op::Spawn, 2, 3);
  if (Name == "thrd_create" && Count == 3)
    return emitCallback(Site, Op::Spawn, 1, 2);
  if (isOneOf(Name, {"CreateThread", "_beginthreadex"}) && Count == 6)
    return emitCallback(Site, Op::Spawn, 2, 3);
  if (Name == "atexit" && Count == 1)
    return emitCallback(Site, Op::AtExit, 0, std::nullopt);
  if (isOneOf(Name, {"pthread_once", "call_once"}) && Count == 2 &&
      Site.Args[0].Type->isPointerType()) {
    L.once(Site.Args[0].Id, [&] { invoke({}, Site.Args[1], {}); });
    return B.constant(0);
  }
  if (isOneOf(Name, {"abort", "exit", "_exit", "_Exit", "quick_exit",
                     "__assert_fail"}))
    Site.Op.Flags |= Op::NoReturn;
  return manageHeap(Site);
}

LibraryModels::Result
LibraryModels::emitCallback(CallSite &Site, Op::Kind Kind, unsigned Function,
                            std::optional<unsigned> Argument) {
  CallSite Start;
  Start.Op.Is = Kind;
  invoke(std::move(Start), Site.Args[Function],
         Argument ? ArrayRef(Site.Args[*Argument]) : ArrayRef<Operand>());
  if (Function > 0 && Site.Args[0].Type->isPointerType() &&
      !B.constantOf(Site.Args[0].Id))
    B.assign(Site.Args[0].Id, Unknown);
  return Unknown;
}

/// The pointee type before any casts, or the array type.
static QualType targetOf(const Operand &Pointer) {
  if (!Pointer.Source)
    return {};
  QualType T = Pointer.Source->IgnoreParenCasts()->getType();
  if (T->isPointerType())
    T = T->getPointeeType();
  else if (!T->isArrayType())
    return {};
  return T->isIncompleteType() || T->isFunctionType() ||
                 !T->isConstantSizeType()
             ? QualType()
             : T;
}

LibraryModels::Result LibraryModels::fillMemory(CallSite &Site,
                                                StringRef Name) {
  bool Copies = isOneOf(Name, {"memcpy", "memmove"});
  if ((!Copies && Name != "memset") || Site.Args.size() != 3)
    return std::nullopt;
  ExprId Dest = Site.Args[0].Id;
  const Operand &Source = Site.Args[1];
  QualType T = targetOf(Site.Args[0]);
  QualType SourceType = targetOf(Source);
  bool IsWhole = !T.isNull() && B.constantOf(Site.Args[2].Id) ==
                                    L.AST.getTypeSizeInChars(T).getQuantity();
  if (IsWhole && !Copies && B.constantOf(Source.Id) == 0) {
    L.zero(Dest, T);
  } else if (IsWhole && Copies && !SourceType.isNull() &&
             (L.AST.hasSameUnqualifiedType(T, SourceType) ||
              (!isObject(T) && !isObject(SourceType)))) {
    L.copyBits(Dest, Source.Id, T);
  } else {
    if (Copies)
      B.escape(Source.Id);
    B.forget(Dest);
  }
  return Dest;
}

static bool looksLikeAllocator(const FunctionDecl *F) {
  StringRef Name = nameOf(F);
  if (!F->getReturnType()->isVoidPointerType() || Name.contains("realloc"))
    return false;
  Name.consume_back("_n");
  return F->hasAttr<RestrictAttr>() || F->hasAttr<AllocSizeAttr>() ||
         llvm::any_of(std::array{"alloc", "allocz", "alloc0", "new0"},
                      [&](StringRef End) { return Name.ends_with(End); });
}

static bool looksLikeDeallocator(const FunctionDecl *F) {
  return nameOf(F).ends_with("free") && F->getReturnType()->isVoidType() &&
         F->getNumParams() == 1 &&
         F->getParamDecl(0)->getType()->isVoidPointerType();
}

static uint16_t allocationFlags(const FunctionDecl *F) {
  StringRef Name = nameOf(F);
  bool IsZeroed =
      llvm::any_of(std::array{"calloc", "allocz", "zalloc", "alloc0", "new0"},
                   [&](StringRef Part) { return Name.contains(Part); });
  return (F->hasAttr<ReturnsNonNullAttr>() ? 0 : Op::MayFail) |
         (IsZeroed ? Op::Zeroed : 0);
}

LibraryModels::Result LibraryModels::manageHeap(CallSite &Site) {
  const FunctionDecl *F = Site.Callee;
  bool Frees = looksLikeDeallocator(F) && Site.Args.size() == 1;
  if ((!Frees && !looksLikeAllocator(F)) ||
      (definitionOf(F) && L.Unit.isFollowed(F)))
    return std::nullopt;
  ExprId Freed = Frees ? B.snapshot(Site.Args[0].Id) : Unknown;
  // Still emit the call, since its definition in another unit may use CUDA.
  // Pass the pointer as an integer, so that it does not escape if the callee is
  // opaque.
  if (L.Unit.isFollowed(F)) {
    if (Frees)
      Site.Args = {Operand::value(Freed, L.AST.IntTy)};
    L.emitCall(Site);
  }
  if (!Frees)
    return B.allocate(allocationFlags(F));
  B.free(Freed);
  return Unknown;
}

} // namespace cudactx::lower

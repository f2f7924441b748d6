// Works out how to spell other driver functions at a given driver call:
// directly, through similarly named pointers, or through the same table.

#include "lower/syntax/Parts.h"
#include "llvm/ADT/StringExtras.h"

namespace cudactx::lower::syntax {
namespace {

/// The affixes of a name: "p_cu" and "_fn" for `p_cuCtxCreate_v2_fn`.
struct NamePattern {
  StringRef Front;
  StringRef Back;
};

std::optional<NamePattern> patternOf(StringRef Name) {
  for (StringRef Core : {"DevicePrimaryCtxRetain", "DevicePrimaryCtxRelease",
                         "CtxCreate", "CtxDestroy"}) {
    size_t At = Name.find(Core);
    if (At == StringRef::npos)
      continue;
    StringRef Back = Name.substr(At + Core.size());
    if (Back.size() > 2 && Back.starts_with("_v") && llvm::isDigit(Back[2]))
      Back = Back.drop_front(2).drop_while(llvm::isDigit);
    return NamePattern{Name.take_front(At), Back};
  }
  return std::nullopt;
}

const Expr &bareCallee(const CallExpr &Called) {
  const Expr *Callee = Called.getCallee()->IgnoreParenImpCasts();
  if (const auto *Star = dyn_cast<UnaryOperator>(Callee))
    if (Star->getOpcode() == UO_Deref)
      Callee = Star->getSubExpr()->IgnoreParenImpCasts();
  return *Callee;
}

std::optional<unsigned> parameterCount(const ValueDecl &D) {
  QualType Type = D.getType();
  if (!Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  const auto *Prototype = Type->getAs<FunctionProtoType>();
  return Prototype ? std::optional(Prototype->getNumParams()) : std::nullopt;
}

/// Finds other driver functions declared in the same way as the callee.
class Siblings {
public:
  Siblings(const Cursor &At, const ValueDecl &Called, NamePattern Pattern)
      : At(At), Called(Called), Pattern(Pattern),
        Limit(outermostBegin(At.Owner)) {}

  std::string find(StringRef Core, unsigned Parameters) const {
    std::string Plain = (Pattern.Front + Core + Pattern.Back).str();
    std::string Second = (Pattern.Front + Core + "_v2" + Pattern.Back).str();
    if (isUsable(Second, Parameters))
      return isMacro(Plain) ? Plain : Second;
    return isUsable(Plain, Parameters) ? Plain : "";
  }

private:
  bool isMacro(StringRef Name) const {
    return isTaken(At.Context, Name) &&
           At.Context.Idents.get(Name).hasMacroDefinition();
  }

  bool isUsable(StringRef Name, unsigned Parameters) const {
    if (!isTaken(At.Context, Name))
      return false;
    const DeclContext *Scope = Called.getDeclContext()->getRedeclContext();
    if (Scope->isFunctionOrMethod())
      return false;
    return llvm::any_of(
        Scope->lookup(&At.Context.Idents.get(Name)), [&](const NamedDecl *D) {
          const auto *Value = dyn_cast<ValueDecl>(D);
          return Value && Value->getKind() == Called.getKind() &&
                 Value->getAccess() == Called.getAccess() &&
                 parameterCount(*Value) == Parameters && isReady(*Value);
        });
  }

  bool isReady(const ValueDecl &D) const {
    // A function pointer that is never referenced is never loaded.
    if (!isa<FunctionDecl>(D) && !D.isReferenced())
      return false;
    return D.isCXXClassMember() ||
           At.Context.getSourceManager().isBeforeInTranslationUnit(
               D.getCanonicalDecl()->getLocation(), Limit);
  }

  const Cursor &At;
  const ValueDecl &Called;
  NamePattern Pattern;
  SourceLocation Limit;
};

/// Whether the callee expression is also valid at file scope, before the
/// enclosing function.
bool isGlobal(const Cursor &At, const Expr &Callee) {
  const SourceManager &Sources = At.Context.getSourceManager();
  SourceLocation Limit = outermostBegin(At.Owner);
  return !anyWithin(&Callee, [&](const Stmt &S) {
    if (const auto *Member = dyn_cast<MemberExpr>(&S))
      return Member->getMemberDecl()->getAccess() == AS_private ||
             Member->getMemberDecl()->getAccess() == AS_protected;
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    if (!Name)
      return isa<CXXThisExpr>(S);
    const Decl *D = Name->getDecl()->getCanonicalDecl();
    const DeclContext *Scope = D->getDeclContext()->getRedeclContext();
    return !(Scope->isTranslationUnit() ||
             (Scope->isNamespace() && Name->hasQualifier())) ||
           !Sources.isBeforeInTranslationUnit(D->getLocation(), Limit);
  });
}

/// Records how to pass a helper the function table that contains \p Slot.
void describeTable(const Cursor &At, const MemberExpr &Slot,
                   DriverSpelling &Api) {
  const Expr *Table = Slot.getBase()->IgnoreImpCasts();
  std::optional<Span> Range = At.File.exactSpan(Table->getSourceRange());
  const auto *Field = dyn_cast<FieldDecl>(Slot.getMemberDecl());
  if (!Range || !Field || Slot.isImplicitAccess() ||
      isa<CXXOperatorCallExpr>(Table) ||
      (!Slot.isArrow() && !Table->isLValue()))
    return;
  const RecordDecl *Record = Field->getParent();
  const NamedDecl *Name = Record->getTypedefNameForAnonDecl();
  Name = Name ? Name : Record;
  if (!Name->getIdentifier() || !Record->getDeclContext()->isFileContext() ||
      isa<ClassTemplateSpecializationDecl>(Record) ||
      Field->getAccess() == AS_private || Field->getAccess() == AS_protected ||
      !At.Context.getSourceManager().isBeforeInTranslationUnit(
          Record->getEndLoc(), outermostBegin(At.Owner)))
    return;
  Api.TableType = (Name == Record ? Record->getKindName().str() + " " : "") +
                  qualifierOf(*Record->getDeclContext()) +
                  Name->getName().str();
  Api.Table = (Slot.isArrow() ? "" : "&") + At.File.text(*Range).str();
}

/// Accessors such as `driver()` take no arguments, and may be called again.
bool isRepeatable(const Expr &Callee) {
  return !anyWithin(&Callee, [](const Stmt &S) {
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&S))
      return Operator->getOperator() != OO_Arrow;
    if (const auto *Inner = dyn_cast<CallExpr>(&S))
      return Inner->getNumArgs() != 0;
    if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
      return Unary->isIncrementDecrementOp();
    return isa<BinaryOperator, StmtExpr>(S);
  });
}

} // namespace

DriverSpelling describeDriver(const Cursor &At) {
  const auto &Called = cast<CallExpr>(*At.Here.back());
  const Expr &Callee = bareCallee(Called);
  const auto *Slot = dyn_cast<MemberExpr>(&Callee);
  const auto *Name = dyn_cast<DeclRefExpr>(&Callee);
  const ValueDecl *D = Slot   ? Slot->getMemberDecl()
                       : Name ? Name->getDecl()
                              : nullptr;
  std::optional<Span> Range =
      At.File.exactSpan(Called.getCallee()->getSourceRange());
  if (!D || !D->getIdentifier() || !Range || !isRepeatable(Callee))
    return {};

  // The header's macros add a version to the name that is written.
  ArrayRef<RawToken> Tokens = At.File.tokensIn(*Range);
  const RawToken *Written = llvm::find_if(Tokens, [&](const RawToken &T) {
    StringRef Rest = D->getName();
    return Rest.consume_front(At.File.text(T.Range)) &&
           (Rest.empty() || Rest.starts_with("_v"));
  });
  if (Written == Tokens.end())
    return {};
  DriverSpelling Api;
  Api.Prefix = At.File.text({Range->Begin, Written->Range.Begin});
  Api.CalleeName = At.File.text(Written->Range);
  Api.Suffix = At.File.text({Written->Range.End, Range->End});
  Api.IsGlobal = isGlobal(At, Callee);
  // A push or a pop is only ever copied or removed.
  std::optional<NamePattern> Pattern = patternOf(D->getName());
  if (!Pattern)
    return Api;

  Siblings Others(At, *D, *Pattern);
  Api.Retain = Others.find("DevicePrimaryCtxRetain", 2);
  Api.Release = Others.find("DevicePrimaryCtxRelease", 1);
  Api.SetFlags = Others.find("DevicePrimaryCtxSetFlags", 2);
  Api.Push = Others.find("CtxPushCurrent", 1);
  Api.Pop = Others.find("CtxPopCurrent", 1);
  Api.GetDevice = Others.find("CtxGetDevice", 1);
  if (!Api.IsGlobal && Slot)
    describeTable(At, *Slot, Api);
  return Api;
}

} // namespace cudactx::lower::syntax

// Works out how to spell other driver functions at a given driver call:
// directly, through similarly named pointers, or through the same table.

#include "api/Table.h"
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
  for (StringRef Core :
       {"DevicePrimaryCtxRetain", "DevicePrimaryCtxRelease", "CtxCreate",
        "CtxDestroy", "CtxPushCurrent", "CtxPopCurrent", "CtxSetCurrent"}) {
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

const Expr &bareCallee(const Expr &Written) {
  const Expr *Callee = Written.IgnoreParenImpCasts();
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
  Siblings(const Cursor &At, const ValueDecl &Called, const ir::Unit &Lowered,
           unsigned Extra, bool IsListed)
      : At(At), Called(Called), Lowered(Lowered),
        Pattern(patternOf(Called.getName())), Extra(Extra), IsListed(IsListed),
        Limit(outermostBegin(At.Owner)) {}

  std::string find(StringRef Core) const {
    const api::Row &Row = api::findRows(("cu" + Core).str()).front();
    unsigned Parameters = Row.Parameters.size() + Extra;
    if (Pattern) {
      std::string Plain = (Pattern->Front + Core + Pattern->Back).str();
      std::string Second =
          (Pattern->Front + Core + "_v2" + Pattern->Back).str();
      if (isUsable(Second, Parameters))
        return isMacro(Plain) ? Plain : Second;
      if (isUsable(Plain, Parameters))
        return Plain;
    }
    // A slot may have any name. Probes are all alike, so they cannot be told.
    api::Semantics Wanted = Row.semantics();
    for (const ir::Binding &B : Lowered.Bindings)
      if (auto Name = Lowered.Names.find(B.Slot);
          B.Api && B.Api->Does == Wanted.Does && B.Api->Needs == Wanted.Needs &&
          B.Api->Traits == Wanted.Traits && Wanted.Does != api::Effect::Probe &&
          Name != Lowered.Names.end() && isUsable(Name->second, Parameters))
        return Name->second;
    return "";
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
    if (!isa<FunctionDecl>(D) && !D.isReferenced() && !IsListed)
      return false;
    return D.isCXXClassMember() ||
           At.Context.getSourceManager().isBeforeInTranslationUnit(
               D.getCanonicalDecl()->getLocation(), Limit);
  }

  const Cursor &At;
  const ValueDecl &Called;
  const ir::Unit &Lowered;
  std::optional<NamePattern> Pattern;
  /// How many arguments of its own a wrapper takes first.
  unsigned Extra;
  bool IsListed;
  SourceLocation Limit;
};

/// Whether the callee expression is also valid at file scope, before the
/// enclosing function.
bool isGlobal(const Cursor &At, const Expr &Callee) {
  const SourceManager &Sources = At.Context.getSourceManager();
  SourceLocation Limit = outermostBegin(At.Owner);
  return !anyWithin(&Callee, [&](const Stmt &S) {
    if (const auto *Member = dyn_cast<MemberExpr>(&S))
      return !isPublic(Member->getMemberDecl());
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
      isa<ClassTemplateSpecializationDecl>(Record) || !isPublic(Field) ||
      !At.Context.getSourceManager().isBeforeInTranslationUnit(
          Record->getEndLoc(), outermostBegin(At.Owner)))
    return;
  Api.TableType = (Name == Record ? Record->getKindName().str() + " " : "") +
                  qualifierOf(*Record->getDeclContext()) +
                  Name->getName().str();
  Api.Table = (Slot.isArrow() ? "" : "&") + At.File.text(*Range).str();
}

/// Recognises a slot that comes from a line of a list, which is included once
/// to declare the table and once to load it.
bool describeList(const Cursor &At, const ValueDecl &Slot,
                  DriverSpelling &Api) {
  const SourceManager &Sources = At.Context.getSourceManager();
  const auto *Field = dyn_cast<FieldDecl>(&Slot);
  SourceLocation Line = Sources.getExpansionLoc(Slot.getLocation());
  auto [File, Offset] = Sources.getDecomposedLoc(Line);
  if (!Field || !Slot.getLocation().isMacroID() ||
      Sources.isInSystemHeader(Line) ||
      Sources.getExpansionColumnNumber(Line) != 1 ||
      File == Sources.getFileID(
                  Sources.getExpansionLoc(Field->getParent()->getEndLoc())))
    return false;
  auto [Macro, Arguments] = Sources.getBufferData(File)
                                .substr(Offset)
                                .split('\n')
                                .first.rtrim()
                                .split('(');
  if (!Arguments.starts_with(Api.CalleeName + ",") ||
      !Arguments.ends_with(")") ||
      Arguments.count(',') != parameterCount(Slot) ||
      !StringRef(Api.CalleeName).starts_with("cu"))
    return false;
  SmallString<256> Path = Sources.getFilename(Line);
  Sources.getFileManager().makeAbsolutePath(Path);
  Api.ListFile = Path.str();
  Api.ListOffset = Offset;
  Api.ListMacro = Macro;
  return true;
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

DriverSpelling describeDriver(const Cursor &At, const Expr &Written,
                              const api::Semantics &Does,
                              const ir::Unit &Lowered,
                              std::optional<Span> Name) {
  const Expr &Callee = bareCallee(Written);
  const auto *Slot = dyn_cast<MemberExpr>(&Callee);
  const auto *Reference = dyn_cast<DeclRefExpr>(&Callee);
  const ValueDecl *D = Slot        ? Slot->getMemberDecl()
                       : Reference ? Reference->getDecl()
                                   : nullptr;
  std::optional<Span> Range =
      Name ? Name : At.File.exactSpan(Written.getSourceRange());
  if (!D || !D->getIdentifier() || !Range || !isRepeatable(Callee))
    return {};

  // The header's macros add a version to the name that is written, and the
  // user's may paste something in front of it.
  StringRef Plain = api::withoutVersion(D->getName());
  ArrayRef<RawToken> Tokens = At.File.tokensIn(*Range);
  const RawToken *Token = llvm::find_if(Tokens, [&](const RawToken &T) {
    StringRef Word = api::withoutVersion(At.File.text(T.Range));
    return Name ? Plain.ends_with(Word) : Plain == Word;
  });
  if (Token == Tokens.end())
    return {};

  DriverSpelling Api;
  Api.Prefix = At.File.text({Range->Begin, Token->Range.Begin});
  Api.CalleeName = At.File.text(Token->Range);
  Api.Suffix = At.File.text({Token->Range.End, Range->End});
  Api.IsGlobal = !Name && isGlobal(At, Callee);
  if (Does.Library != api::Driver)
    return Api;

  size_t Pasted = Plain.size() - api::withoutVersion(Api.CalleeName).size();
  bool IsListed = describeList(At, *D, Api);
  Siblings Others(At, *D, Lowered,
                  std::max<int>(Does.Handle < 0 ? Does.Device : Does.Handle, 0),
                  IsListed);
  auto Find = [&](StringRef Core) {
    std::string Found = StringRef(Others.find(Core)).substr(Pasted).str();
    return Found.empty() && IsListed
               ? Api.Unlisted.emplace_back("cu" + Core.str())
               : Found;
  };
  Api.Retain = Find("DevicePrimaryCtxRetain");
  Api.Release = Find("DevicePrimaryCtxRelease");
  Api.SetFlags = Find("DevicePrimaryCtxSetFlags");
  Api.Push = Find("CtxPushCurrent");
  Api.Pop = Find("CtxPopCurrent");
  Api.GetDevice = Find("CtxGetDevice");
  Api.Synchronize = Find("CtxSynchronize");
  Api.Destroy = Find("CtxDestroy");
  Api.SetCurrent = Find("CtxSetCurrent");
  Api.GetCurrent = Find("CtxGetCurrent");
  if (!Api.IsGlobal && Slot && !Name)
    describeTable(At, *Slot, Api);
  return Api;
}

} // namespace cudactx::lower::syntax

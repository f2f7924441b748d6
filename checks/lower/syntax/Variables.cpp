// Describes the variables that hold handles and devices: their visibility,
// their accesses, and where to declare a variable next to them.

#include "lower/syntax/Parts.h"
#include "llvm/ADT/StringExtras.h"

namespace cudactx::lower::syntax {
namespace {

/// Identifies a variable by location, which all its instantiations share.
SourceLocation identityOf(const Decl &D) {
  return D.getCanonicalDecl()->getLocation();
}

bool isStandard(const CallExpr &Called, StringRef Name) {
  const FunctionDecl *Callee = Called.getDirectCallee();
  return Callee && Callee->isInStdNamespace() && Callee->getIdentifier() &&
         Callee->getName() == Name && Called.getNumArgs() > 0;
}

/// Classifies a store of \p Value to \p Target.
Access::Kind storeOf(const ValueDecl &Target, const Expr &Value, bool IsFirst) {
  if (isZero(Value, Target.getASTContext()))
    return IsFirst ? Access::NullInit : Access::Null;
  const Expr *Source = Value.IgnoreParenCasts();
  if (const auto *List = dyn_cast<InitListExpr>(Source))
    Source = List->getNumInits() == 1 ? List->getInit(0)->IgnoreParenCasts()
                                      : Source;
  if (const auto *Called = dyn_cast<CallExpr>(Source))
    if (isStandard(*Called, "move") || isStandard(*Called, "exchange"))
      Source = Called->getArg(0);
  const ValueDecl *From = namedBy(*Source);
  if (isa_and_nonnull<FieldDecl>(From) &&
      identityOf(*From) == identityOf(Target))
    return Access::Copy;
  return IsFirst ? Access::Init : Access::Write;
}

Access::Kind passedTo(const CallExpr &Called, const ValueDecl &D,
                      const Stmt *Argument) {
  if (isStandard(Called, "move"))
    return Access::Read;
  if (Called.getNumArgs() == 2 &&
      (isStandard(Called, "exchange") || isStandard(Called, "swap")))
    return storeOf(D, *Called.getArg(Argument == Called.getArg(0)), false);
  return Access::Write;
}

bool isExchanged(Path Here) {
  const auto *Called =
      Here.size() > 1 ? dyn_cast<CallExpr>(Here.end()[-2]) : nullptr;
  return Called && isStandard(*Called, "exchange");
}

/// Whether \p User is `memset(Part, 0, ...)` or `Part = 0`.
bool isZeroedBy(const Stmt &User, const Stmt *Part) {
  const auto *Called = dyn_cast<CallExpr>(&User);
  const auto *Store = dyn_cast<BinaryOperator>(&User);
  if (const auto *Member = dyn_cast<MemberExpr>(Part))
    return Store && Store->getOpcode() == BO_Assign &&
           Store->getLHS() == Part &&
           isZero(*Store->getRHS(), Member->getMemberDecl()->getASTContext());
  const FunctionDecl *Callee = Called ? Called->getDirectCallee() : nullptr;
  return Callee && Callee->getMemoryFunctionKind() == Builtin::BImemset &&
         isZero(*Called->getArg(1), Callee->getASTContext());
}

/// Classifies the reference to \p D at the end of \p Here.
Access::Kind classify(const ValueDecl &D, Path Here) {
  size_t Depth = Here.size() - 1;
  while (Depth > 0 && isa<ParenExpr>(Here[Depth - 1]))
    --Depth;
  if (Depth == 0 || D.getType().isConstQualified())
    return Access::Read;
  const Stmt *Parent = Here[Depth - 1];
  if (const auto *Cast = dyn_cast<CastExpr>(Parent))
    return !Cast->isGLValue() || Cast->getType().isConstQualified()
               ? Access::Read
               : Access::Escape;
  if (isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(Parent))
    return Access::Read;
  if (const auto *Called = dyn_cast<CallExpr>(Parent))
    return passedTo(*Called, D, Here[Depth]);
  if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
    return Binary->getOpcode() == BO_Assign
               ? storeOf(D, *Binary->getRHS(), false)
               : Access::Write;
  std::optional<size_t> User = userOf(Here, Depth - 1);
  if (User && isZeroedBy(*Here[*User], Parent))
    return Access::Null;
  const auto *Unary = dyn_cast<UnaryOperator>(Parent);
  if (!Unary)
    return Access::Escape;
  return Unary->getOpcode() != UO_AddrOf || (User && isa<CallExpr>(Here[*User]))
             ? Access::Write
             : Access::Escape;
}

/// `context_` gives `context_device_`, and `myContext` `myContextDevice`.
std::string deviceNameFor(const ASTContext &Context, StringRef Handle) {
  StringRef Tail = Handle.consume_back("_") ? "_" : "";
  std::string Stem =
      Handle.str() +
      (llvm::any_of(Handle, llvm::isUpper) ? "Device" : "_device");
  std::string Name = Stem + Tail.str();
  for (unsigned Number = 2; isTaken(Context, Name); ++Number)
    Name = Stem + std::to_string(Number) + Tail.str();
  return Name;
}

bool lacksDefinition(const CXXMethodDecl &Method) {
  if (Method.isImplicit() || Method.isDeleted() || Method.isPureVirtual() ||
      Method.isDefaulted())
    return false;
  const FunctionDecl *Pattern = Method.getTemplateInstantiationPattern();
  return !Method.hasBody() && !(Pattern && Pattern->hasBody());
}

class AccessFinder final : public Walker {
public:
  AccessFinder(const ASTContext &Context, SourceFiles &Files,
               ArrayRef<const ValueDecl *> Declarations)
      : Context(Context), Sources(Context.getSourceManager()), Files(Files),
        Blocks(Sources), Variables(Declarations.size()) {
    for (auto [Number, D] : llvm::enumerate(Declarations)) {
      Numbers[identityOf(*D)] = Number;
      describe(*D, Variables[Number]);
    }
  }

  std::vector<Variable> run() {
    walk(Context);
    for (Variable &V : Variables) {
      V.HasAllAccesses &= V.Is == Variable::Local || !HasSkippedBodies;
      V.HasAllWrites &= V.HasAllAccesses;
    }
    return std::move(Variables);
  }

private:
  bool isInMainFile(const Decl *D) const {
    return Sources.isInMainFile(Sources.getExpansionLoc(D->getLocation()));
  }

  void describe(const ValueDecl &D, Variable &V) {
    V.Name = D.getName();
    V.Qualifier = qualifierOf(*D.getDeclContext());
    V.DeviceName = deviceNameFor(Context, V.Name);
    if (const SourceText *File = Files.of(D.getLocation()))
      V.Loc = File->location(File->offset(D.getLocation()).value_or(0));
    if (const SourceText *File = Files.of(identityOf(D)))
      V.FirstDeclaration =
          File->location(File->offset(identityOf(D)).value_or(0));
    if (const auto *Field = dyn_cast<FieldDecl>(&D))
      return describeField(*Field, V);
    const auto &Var = cast<VarDecl>(D);
    V.Is = Var.hasLocalStorage() ? Variable::Local : Variable::Global;
    V.HasAllWrites =
        !Var.isExternallyVisible() || Var.isStaticLocal() ||
        Var.getType().isConstQualified() ||
        (llvm::all_of(Var.redecls(),
                      [&](const Decl *R) { return isInMainFile(R); }) &&
         Var.hasDefinition());
    V.AccessLevel = Var.isExternallyVisible() ? AS_public : AS_private;
    if (isa<ParmVarDecl>(Var))
      V.Scope = {V.Loc.Offset, ~0U};
    if (Var.isFileVarDecl() && !Var.isStaticDataMember() &&
        Var.getTLSKind() == VarDecl::TLS_None && isInMainFile(&Var) &&
        Var.isThisDeclarationADefinition())
      V.DeviceInsertion = insertionPointFor(Var, "static CUdevice", "");
  }

  void describeField(const FieldDecl &Field, Variable &V) {
    const RecordDecl &Record = *Field.getParent();
    V.Is = Variable::Field;
    V.AccessLevel = Field.getAccess() == AS_none ? 0 : Field.getAccess();
    V.HasAllWrites = isInMainFile(&Record);
    const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
    if (Class) {
      bool IsShared = !V.HasAllWrites;
      V.HasExternalMethods =
          llvm::any_of(Class->methods(), [&](const CXXMethodDecl *Method) {
            return lacksDefinition(*Method) &&
                   (IsShared || isa<CXXDestructorDecl>(Method));
          });
      V.HasAllWrites |= Field.getAccess() == AS_private &&
                        !Class->hasFriends() && !V.HasExternalMethods &&
                        !Class->getTemplateInstantiationPattern();
    }
    // The methods in an editor's preamble are not walked.
    V.HasAllAccesses = !Record.isUnion() && !Record.isFromASTFile();
    bool TakesInitializer =
        Class && Context.getLangOpts().CPlusPlus11 &&
        (!Class->isAggregate() || Field.hasInClassInitializer());
    if (!Record.isUnion() && !Record.isAnonymousStructOrUnion())
      V.DeviceInsertion = insertionPointFor(
          Field, Field.isMutable() ? "mutable CUdevice" : "CUdevice",
          TakesInitializer ? " = 0" : "");
  }

  /// Where to declare another variable after \p D.
  std::optional<InsertionPoint> insertionPointFor(const Decl &D, StringRef Type,
                                                  StringRef Initializer) {
    const SourceText *File = Files.of(D.getLocation());
    std::optional<Span> Range =
        File ? File->exactSpan(D.getSourceRange()) : std::nullopt;
    if (!Range || D.getLocation().isMacroID() || D.getBeginLoc().isMacroID())
      return std::nullopt;
    // More declarators, or an initialiser, may come before the semicolon.
    int Depth = 0;
    for (const RawToken &T : File->tokensFrom(Range->Begin)) {
      Depth += (T.Kind == tok::l_brace) - (T.Kind == tok::r_brace);
      if (T.InDirective || Depth < 0)
        break;
      if (T.Kind != tok::semi || Depth > 0)
        continue;
      InsertionPoint Result =
          File->insertionPointAfter({Range->Begin, T.Range.End});
      Result.Before += Type.str() + " ";
      if (!isTaken(Context, "CUdevice"))
        Result.Before.replace(Result.Before.rfind("CUdevice"), 8, "int");
      Result.After = Initializer.str() + ";";
      return Result;
    }
    return std::nullopt;
  }

  Variable *tracked(const Decl *D) {
    auto Found = D ? Numbers.find(identityOf(*D)) : Numbers.end();
    return Found == Numbers.end() ? nullptr : &Variables[Found->second];
  }

  void note(Variable &V, Access::Kind Is, SourceLocation Loc,
            const Decl &Owner) {
    const SourceText *File = Files.of(Loc);
    if (!File) {
      V.HasAllAccesses &= Is <= Access::NullInit;
      return;
    }
    V.Accesses.push_back({Is, File->location(File->offset(Loc).value_or(0)),
                          File->offset(Owner.getBeginLoc()).value_or(0),
                          File->offset(Owner.getEndLoc()).value_or(0) + 1});
  }

  void noteInit(const ValueDecl *D, const Expr *Value, const Decl &Owner) {
    if (Variable *V = tracked(D); V && Value)
      note(*V, storeOf(*D, *Value, true),
           Value->getBeginLoc().isValid() ? Value->getBeginLoc()
                                          : D->getLocation(),
           Owner);
  }

  bool enter(const Decl &Owner) override {
    if (const auto *Function = dyn_cast<FunctionDecl>(&Owner))
      HasSkippedBodies |= Function->hasSkippedBody() &&
                          !Function->hasAttr<CUDAGlobalAttr>() &&
                          !Function->hasAttr<CUDADeviceAttr>();
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Owner))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        if (Init->isWritten())
          noteInit(Init->getAnyMember(), Init->getInit(), Owner);
    if (const auto *Var = dyn_cast<VarDecl>(&Owner))
      noteInit(Var, Var->getInit(), Owner);
    if (const auto *Field = dyn_cast<FieldDecl>(&Owner))
      noteInit(Field, Field->getInClassInitializer(), Owner);
    return true;
  }

  void visit(const Decl &Owner, Path Here) override {
    const Stmt *S = Here.back();
    if (isa<DeclRefExpr, MemberExpr>(S)) {
      const ValueDecl *D = namedBy(*cast<Expr>(S));
      Variable *V = tracked(D);
      if (!V)
        return;
      SourceLocation Loc = cast<Expr>(S)->getExprLoc();
      if (isExchanged(Here))
        note(*V, Access::Read, Loc, Owner);
      note(*V, classify(*D, Here), Loc, Owner);
    } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
      visitList(*List, Owner);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Var = dyn_cast<VarDecl>(D))
          visitLocal(*Var, Owner, Here);
    }
  }

  /// A field cannot be added to a record that is initialised or destructured
  /// positionally.
  void freezeLayout(QualType Type) {
    if (const RecordDecl *Record =
            Type.getNonReferenceType()->getAsRecordDecl())
      for (const FieldDecl *Field : Record->fields())
        if (Variable *V = tracked(Field))
          V->DeviceInsertion.reset();
  }

  void visitList(const InitListExpr &List, const Decl &Owner) {
    const RecordDecl *Record = List.getType()->getAsRecordDecl();
    if (!Record)
      return;
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    unsigned Position = Class ? Class->getNumBases() : 0;
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isUnnamedBitField() && Position < List.getNumInits())
        if (const Expr *Value = List.getInit(Position++);
            !isa_and_nonnull<CXXDefaultInitExpr>(Value))
          noteInit(Field, Value, Owner);
    const InitListExpr *Written = List.getSyntacticForm();
    Written = Written ? Written : &List;
    if (!isZero(List, Context) &&
        !llvm::all_of(Written->inits(), llvm::IsaPred<DesignatedInitExpr>))
      freezeLayout(List.getType());
  }

  /// Whether a jump may bypass the declaration at the end of \p Here.
  bool mayBeJumpedOver(const VarDecl &Var, Path Here) const {
    return (Here.size() > 2 && isa<SwitchStmt>(Here.end()[-3])) ||
           anyWithin(Here.front(), [&](const Stmt &S) {
             return isa<GotoStmt, IndirectGotoStmt>(S) &&
                    Sources.isBeforeInTranslationUnit(S.getBeginLoc(),
                                                      Var.getLocation());
           });
  }

  void visitLocal(const VarDecl &Var, const Decl &Owner, Path Here) {
    if (isa<DecompositionDecl>(Var))
      freezeLayout(Var.getType());
    Variable *V = tracked(&Var);
    const SourceText *File = V ? Files.of(Var.getLocation()) : nullptr;
    if (!File || Here.size() < 2)
      return;
    noteInit(&Var, Var.getInit(), Owner);
    if (auto Scope = File->outerSpan(Here.end()[-2]->getSourceRange()))
      V->Scope = {V->Loc.Offset, Scope->End};
    std::optional<Statement> FullStmt =
        layOut({Context, *File, Blocks, Owner, Here}, Here.size() - 1);
    if (!FullStmt || FullStmt->IsBody || FullStmt->IsLabelled ||
        Var.getTLSKind() != VarDecl::TLS_None)
      return;
    if (!Var.hasInit() && Var.getEndLoc().isFileID() &&
        !mayBeJumpedOver(Var, Here))
      if (auto Range = File->exactSpan(Var.getSourceRange()))
        V->InitializerAt = Range->End;
    // Initialise it only if the handle is initialised, so that a goto past both
    // stays valid.
    V->DeviceInsertion = insertionPointFor(
        Var, Var.isStaticLocal() ? "static CUdevice" : "CUdevice",
        Var.hasInit() ? " = 0" : "");
    if (cast<DeclStmt>(Here.back())->isSingleDecl() &&
        (!Var.hasInit() || !Var.getInit()->HasSideEffects(Context)))
      V->Declaration = FullStmt->Lines;
  }

  const ASTContext &Context;
  const SourceManager &Sources;
  SourceFiles &Files;
  BodyCache Blocks;
  std::vector<Variable> Variables;
  llvm::DenseMap<SourceLocation, Index> Numbers;
  bool HasSkippedBodies = false;
};

} // namespace

Index VariableTable::add(const ValueDecl &D) {
  auto [Entry, IsNew] = Numbers.try_emplace(identityOf(D), Declarations.size());
  if (IsNew)
    Declarations.push_back(&D);
  return Entry->second;
}

std::vector<Variable> VariableTable::finish() {
  if (Declarations.empty())
    return {};
  return AccessFinder(Context, Files, Declarations).run();
}

} // namespace cudactx::lower::syntax

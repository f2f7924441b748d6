// Finds the declarations that can reach CUDA, so that no others are lowered.

#include "lower/ReachabilityFilter.h"
#include "lower/Interface.h"
#include "lower/Types.h"

namespace cudactx::lower {

/// Whether a user file has a string literal that starts like a CUDA function
/// name.
static bool hasEntryPointString(const SourceManager &Sources) {
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (!Entry.isFile() || isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    std::optional<StringRef> Text =
        Entry.getFile().getContentCache().getBufferDataIfLoaded();
    if (Text && Text->contains("\"cu"))
      return true;
  }
  return false;
}

bool mayMentionCuda(const ASTContext &AST, const api::Recognizer &Api) {
  // The identifiers of a precompiled header are not all in the table.
  if (AST.getExternalSource() || AST.getLangOpts().CUDA)
    return true;
  return llvm::any_of(AST.Idents,
                      [&](const auto &Entry) {
                        return !Entry.getValue()->getBuiltinID() &&
                               (Api.mayRecognize(Entry.getKey()) ||
                                Api.isLibraryNamespace(Entry.getKey()));
                      }) ||
         hasEntryPointString(AST.getSourceManager());
}

void ReachabilityFilter::run() {
  for (const Decl *Top : AST.getTraversalScope())
    collect(Top);
  for (NodeId Id = 0; Id < Nodes.size(); ++Id)
    expand(Id);

  for (const auto &[Slot, Sources] : Bound.all())
    for (const SlotSource &Source : Sources)
      if (Source.Value)
        use(nodeOf(Slot), Source.Value);
      else if (api::isEntryPoint(Source.Name))
        Seeds.push_back(nodeOf(Slot));
  for (auto [Id, Call] : IndirectCalls)
    if (Callee.ofIndirectCall(Call))
      Seeds.push_back(Id);
  for (NodeId Id : Seeds)
    mark(Id);
}

bool ReachabilityFilter::reachesCuda(const Decl *D) const {
  auto Entry = Ids.find(D->getCanonicalDecl());
  return Entry != Ids.end() && Nodes[Entry->second].ReachesCuda;
}

ArrayRef<const CXXMethodDecl *>
ReachabilityFilter::overridersOf(const CXXMethodDecl *M) const {
  auto Entry = Overriders.find(M->getCanonicalDecl());
  if (Entry == Overriders.end())
    return {};
  return Entry->second;
}

unsigned ReachabilityFilter::countParallelRegions() const {
  return llvm::count_if(llvm::make_second_range(ParallelRegions),
                        [&](NodeId Id) { return Nodes[Id].ReachesCuda; });
}

void ReachabilityFilter::mark(NodeId Id) {
  SmallVector<NodeId> Pending = {Id};
  while (!Pending.empty()) {
    Node &Next = Nodes[Pending.pop_back_val()];
    if (!std::exchange(Next.ReachesCuda, true))
      Pending.append(Next.Users);
  }
}

void ReachabilityFilter::collect(const Decl *D) {
  if (!isa<TranslationUnitDecl, LinkageSpecDecl, NamespaceDecl, ExportDecl,
           CXXRecordDecl, FunctionDecl, VarDecl, RedeclarableTemplateDecl,
           FriendDecl>(D))
    return;
  // Only named declarations are filtered: a system header may open a linkage
  // block around a user header.
  if (isa<NamedDecl>(D) && !Origin.isUser(D))
    return;
  auto CollectInstances = [&](const auto *Template) {
    if (Templates.insert(Template->getCanonicalDecl()).second)
      for (const Decl *Instance : Template->specializations())
        collect(Instance);
  };
  if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    collectFunction(F);
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    if (!Variable->isTemplated() && Variable->isThisDeclarationADefinition() &&
        Definitions.insert(Variable))
      nodeOf(Variable);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    CollectInstances(Class);
  } else if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D)) {
    CollectInstances(Function);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    if (const auto *F = dyn_cast_or_null<FunctionDecl>(Friend->getFriendDecl()))
      collectFunction(F);
  } else if (const auto *Context = dyn_cast<DeclContext>(D);
             Context && !Context->isDependentContext()) {
    for (const Decl *Member : Context->decls())
      collect(Member);
  }
}

void ReachabilityFilter::collectFunction(const FunctionDecl *F) {
  const FunctionDecl *Definition = definitionOf(F);
  // Implicit members, except destructors, matter only where they are used.
  if (Definition && (!F->isImplicit() || isa<CXXDestructorDecl>(F)))
    Definitions.insert(Definition);
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (Definition || (Method && Method->isVirtual()))
    nodeOf(F);
}

ReachabilityFilter::NodeId ReachabilityFilter::nodeOf(const NamedDecl *D) {
  D = cast<NamedDecl>(D->getCanonicalDecl());
  auto [Entry, IsNew] = Ids.try_emplace(D, Nodes.size());
  if (IsNew)
    Nodes.push_back({D});
  return Entry->second;
}

void ReachabilityFilter::use(NodeId User, const NamedDecl *Used) {
  if (!Used)
    return;
  NodeId Id = nodeOf(Used);
  if (Nodes[Id].Users.empty() || Nodes[Id].Users.back() != User)
    Nodes[Id].Users.push_back(User);
}

void ReachabilityFilter::useType(NodeId User, QualType T) {
  if (!T.isNull())
    use(User, T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
}

// A library template may construct, call and destroy what it is given.
void ReachabilityFilter::useTemplateArguments(
    NodeId User, ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      useTemplateArguments(User, Argument.pack_elements());
    if (Argument.getKind() != TemplateArgument::Type)
      continue;
    QualType T = Argument.getAsType().getNonReferenceType();
    useType(User, T);
    const CXXRecordDecl *Class = classOf(T);
    if (!Class || Origin.of(Class) == Origin::Library)
      continue;
    for (const Decl *Member : Class->decls())
      for (const CXXMethodDecl *Method : methodsOf(Member))
        if (isa<CXXConstructorDecl>(Method) ||
            Method->getOverloadedOperator() == OO_Call)
          use(User, Method);
  }
}

void ReachabilityFilter::expand(NodeId Id) {
  const NamedDecl *D = Nodes[Id].Declaration;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D)) {
    expandRecord(Id, Class);
    return;
  }
  if (Wanted.ReachCuda && !Wanted.ReachCuda->empty() &&
      (isa<FieldDecl>(D) || D->isExternallyVisible()) &&
      Origin.of(D) != Origin::Library &&
      Wanted.ReachCuda->contains(Names.of(D)))
    Seeds.push_back(Id);
  if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    expandFunction(Id, F);
  } else if (const auto *Variable = dyn_cast<VarDecl>(D);
             Variable && Variable->isFileVarDecl()) {
    useType(Id, Variable->getType());
    Bound.bind(Variable, Variable->getAnyInitializer(), Variable);
    scan(Id, Variable->getAnyInitializer());
  }
}

void ReachabilityFilter::expandRecord(NodeId Id, const CXXRecordDecl *R) {
  if (Origin.of(R) == Origin::Library) {
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(R))
      useTemplateArguments(Id, Instance->getTemplateArgs().asArray());
    return;
  }
  R = R->getDefinition();
  if (!R || R->isDependentContext())
    return;
  use(Id, R->getDestructor());
  for (const FieldDecl *Field : R->fields())
    useType(Id, Field->getType());
  for (const CXXBaseSpecifier &Base : R->bases())
    useType(Id, Base.getType());
  // collect() skips system headers and the preamble, so add their virtual
  // methods here.
  if (R->isDynamicClass())
    for (const CXXMethodDecl *Method : R->methods())
      if (Method->isVirtual())
        nodeOf(Method);
}

void ReachabilityFilter::expandFunction(NodeId Id, const FunctionDecl *F) {
  if (Callee.ofFunction(F))
    Seeds.push_back(Id);
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  bool IsLibrary = Origin.of(F) == Origin::Library;
  if (Method && (IsLibrary || isa<CXXConstructorDecl, CXXDestructorDecl>(F)))
    use(Id, Method->getParent());
  if (IsLibrary) {
    if (const TemplateArgumentList *List = F->getTemplateSpecializationArgs())
      useTemplateArguments(Id, List->asArray());
    return;
  }
  if (Method)
    for (const CXXMethodDecl *Base : Method->overridden_methods()) {
      use(nodeOf(Base), Method);
      Overriders[Base->getCanonicalDecl()].push_back(Method);
    }
  const FunctionDecl *Definition = definitionOf(F);
  if (!Definition)
    return;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
      Bound.bind(Initializer->getAnyMember(), Initializer->getInit(), F);
      scan(Id, Initializer->getInit());
      if (Initializer->isAnyMemberInitializer() &&
          isContext(Initializer->getAnyMember()->getType()))
        Seeds.push_back(Id);
    }
  scan(Id, Definition->getBody());
}

void ReachabilityFilter::scan(NodeId Id, const Stmt *Root) {
  SmallVector<const Stmt *, 64> Pending = {Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || !visit(Id, S))
      continue;
    size_t Size = Pending.size();
    for (const Stmt *Child : S->children())
      Pending.push_back(Child);
    std::reverse(Pending.begin() + Size, Pending.end());
  }
}

/// Storing a context in a field or global affects who owns it.
static bool storesContext(const BinaryOperator *E) {
  if (E->getOpcode() != BO_Assign || !E->getType()->isPointerType())
    return false;
  const ValueDecl *Place = slotOf(E->getLHS());
  return Place && isSharedSlot(Place) && isContext(E->getLHS()->getType());
}

bool isParallelRegion(const Stmt *S) {
  return llvm::is_contained({Stmt::OMPParallelDirectiveClass,
                             Stmt::OMPParallelForDirectiveClass,
                             Stmt::OMPParallelForSimdDirectiveClass,
                             Stmt::OMPParallelSectionsDirectiveClass},
                            S->getStmtClass());
}

/// Returns whether to visit the children.
bool ReachabilityFilter::visit(NodeId Id, const Stmt *S) {
  switch (S->getStmtClass()) {
  case Stmt::DeclRefExprClass:
  case Stmt::MemberExprClass: {
    const ValueDecl *Named = isa<MemberExpr>(S)
                                 ? cast<MemberExpr>(S)->getMemberDecl()
                                 : cast<DeclRefExpr>(S)->getDecl();
    if (isa<FunctionDecl>(Named))
      use(Id, Named);
    else if (isa<VarDecl>(Named) && Named->isFromASTFile() &&
             isSharedSlot(Named))
      nodeOf(Named);
    return true;
  }
  case Stmt::CallExprClass:
  case Stmt::CXXOperatorCallExprClass:
  case Stmt::CXXMemberCallExprClass:
    visitCall(Id, cast<CallExpr>(S));
    return true;
  case Stmt::CStyleCastExprClass:
  case Stmt::CXXFunctionalCastExprClass:
  case Stmt::CXXReinterpretCastExprClass:
    visitInterface(Id, S);
    return true;
  case Stmt::CUDAKernelCallExprClass:
    Seeds.push_back(Id);
    return true;
  case Stmt::InitListExprClass: {
    const auto *List = cast<InitListExpr>(S);
    const Type *Item = List->getType().isNull()
                           ? nullptr
                           : List->getType()->getBaseElementTypeUnsafe();
    constexpr unsigned LongestComputedTable = 32;
    if (!Item || (Item->isArithmeticType() &&
                  List->getNumInits() > LongestComputedTable))
      return false;
    useType(Id, List->getType());
    Bound.visit(S, Nodes[Id].Declaration);
    scan(Id, List->getArrayFiller());
    return true;
  }
  case Stmt::BinaryOperatorClass:
    Bound.visit(S, Nodes[Id].Declaration);
    if (storesContext(cast<BinaryOperator>(S)))
      Seeds.push_back(Id);
    return true;
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
    use(Id, cast<CXXConstructExpr>(S)->getConstructor());
    return true;
  case Stmt::CXXInheritedCtorInitExprClass:
    use(Id, cast<CXXInheritedCtorInitExpr>(S)->getConstructor());
    return false;
  case Stmt::CXXBindTemporaryExprClass:
    useType(Id, cast<Expr>(S)->getType());
    return true;
  case Stmt::CXXDeleteExprClass:
    useType(Id, cast<CXXDeleteExpr>(S)->getDestroyedType());
    visitInterface(Id, S);
    return true;
  case Stmt::CXXDefaultArgExprClass:
    scan(Id, cast<CXXDefaultArgExpr>(S)->getExpr());
    return false;
  case Stmt::CXXDefaultInitExprClass: {
    const auto *Default = cast<CXXDefaultInitExpr>(S);
    Bound.bind(Default->getField(), Default->getExpr(), Nodes[Id].Declaration);
    scan(Id, Default->getExpr());
    return false;
  }
  case Stmt::LambdaExprClass:
    for (const CXXMethodDecl *Body :
         callOperatorsOf(cast<LambdaExpr>(S)->getLambdaClass())) {
      if (Origin.isUser(Body))
        collectFunction(Body);
      use(Id, Body);
    }
    for (const Expr *Capture : cast<LambdaExpr>(S)->capture_inits())
      scan(Id, Capture);
    return false;
  case Stmt::CapturedStmtClass:
    scan(Id, cast<CapturedStmt>(S)->getCapturedStmt());
    return false;
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      visitDeclaration(Id, D);
    return true;
  default:
    if (isParallelRegion(S))
      ParallelRegions[S->getBeginLoc()] = Id;
    return true;
  }
}

/// A getter of device memory, or a free function, may make no CUDA call.
void ReachabilityFilter::visitInterface(NodeId Id, const Stmt *S) {
  if (lower::castsDeviceAddress(S))
    Casting.insert(Nodes[Id].Declaration);
  else if (const RecordDecl *Holder = freedContextHolder(S))
    Freed[Nodes[Id].Declaration].push_back(Holder);
  else
    return;
  Seeds.push_back(Id);
}

void ReachabilityFilter::visitCall(NodeId Id, const CallExpr *Call) {
  visitInterface(Id, Call);
  Bound.visit(Call, Nodes[Id].Declaration);
  if (Callees::ofArguments(Call) || Callee.ofCallByName(Call))
    Seeds.push_back(Id);
  const Expr *Pointer = indirectCalleeOf(Call);
  if (!Pointer)
    return;
  IndirectCalls.emplace_back(Id, Call);
  use(Id, slotOf(Pointer));
}

void ReachabilityFilter::visitDeclaration(NodeId Id, const Decl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable) {
    collect(D);
    return;
  }
  useType(Id, Variable->getType());
  Bound.bind(Variable, Variable->getInit(), Nodes[Id].Declaration);
  if (const auto *Cleanup = Variable->getAttr<CleanupAttr>())
    use(Id, Cleanup->getFunctionDecl());
}

} // namespace cudactx::lower

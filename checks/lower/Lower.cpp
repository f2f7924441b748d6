// Lowers the declarations that ReachabilityFilter selects, and their
// dependencies.

#include "lower/FunctionLowering.h"
#include "lower/Interface.h"
#include <cassert>

namespace cudactx::lower {

ir::Unit lowerUnit(ASTContext &Context, const api::Recognizer &Api,
                   const Scope &Wanted) {
  assert(llvm::is_sorted(Wanted.Errors) && "error locations must be sorted");
  ir::Unit Out;
  UnitLowering Lowering(Context, Api, Wanted, Out);
  if (Wanted.Everything || (Wanted.ReachCuda && !Wanted.ReachCuda->empty()) ||
      mayMentionCuda(Context, Api))
    Lowering.run();
  Out.IsPythonModule = definesPythonModule(Context);
  return Out;
}

UnitLowering::UnitLowering(ASTContext &AST, const api::Recognizer &Api,
                           const Scope &Wanted, ir::Unit &Out)
    : AST(AST), Out(Out), Origin(AST, Api), Names(AST, Out), Type(AST, Origin),
      Callee(AST, Api, Origin, Bound), Wanted(Wanted),
      Reach(AST, Wanted, Origin, Names, Bound, Callee) {}

/// Inline functions from indirectly included headers are mostly unused, and any
/// unit that does use one has its own copy.
static bool isLoweredOnlyIfUsed(const DeclaratorDecl *D) {
  ASTContext &AST = D->getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  SourceLocation Include = Sources.getIncludeLoc(
      Sources.getFileID(Sources.getExpansionLoc(D->getLocation())));
  const auto *F = dyn_cast<FunctionDecl>(D);
  return F && Include.isValid() && !Sources.isWrittenInMainFile(Include) &&
         isDiscardableGVALinkage(AST.GetGVALinkageForFunction(F));
}

void UnitLowering::run() {
  Reach.run();
  for (const DeclaratorDecl *D : Reach.definitions()) {
    if (!Reach.reachesCuda(D) && (!Wanted.Everything || isLoweredOnlyIfUsed(D)))
      continue;
    const auto *Destructor = dyn_cast<CXXDestructorDecl>(D);
    if (const auto *Variable = dyn_cast<VarDecl>(D))
      requireGlobal(Variable);
    else if (!Destructor || Type.needsDestruction(Destructor->getParent()))
      require(cast<FunctionDecl>(D));
  }
  for (const auto &[Slot, Sources] : Bound.all())
    if (isSharedSlot(Slot) && (Wanted.Everything || Reach.reachesCuda(Slot)))
      requireSlot(Slot);
  // Only the runner also reads Python.
  if (Wanted.Everything)
    findExports();
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t Next = 0; Next < Required.size(); ++Next)
    lower(Required[Next]);
}

void UnitLowering::lower(const NamedDecl *D) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
      Method && Reach.reachesCuda(Method))
    requireSpecialMembers(Method->getParent());
  if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    ir::Function Body = isa_and_nonnull<CoroutineBodyStmt>(F->getBody())
                            ? FunctionLowering(*this).lowerCoroutine(F)
                            : FunctionLowering(*this).lowerFunction(F);
    Body.CastsDeviceAddress = Reach.castsDeviceAddress(F);
    for (const RecordDecl *Freed : Reach.freedBy(F))
      if (ir::Symbol Record = requireRecord(Freed))
        Body.FreedRecords.push_back(Record);
    Out.Functions.push_back(std::move(Body));
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    describeGlobal(Variable);
  } else {
    describeRecord(cast<RecordDecl>(D));
  }
}

// The analysis of a class runs each of its constructors and then its
// destructor.
void UnitLowering::requireSpecialMembers(const CXXRecordDecl *Class) {
  if (!ClassesWithSpecialMembers.insert(Class).second)
    return;
  for (const Decl *Member : Class->decls())
    for (const CXXMethodDecl *Method : methodsOf(Member))
      if (!Method->isTrivial() &&
          (isa<CXXConstructorDecl, CXXDestructorDecl>(Method) ||
           Method->getOverloadedOperator() == OO_Equal))
        require(Method);
}

bool UnitLowering::isFollowed(const FunctionDecl *F) {
  const FunctionDecl *Definition = definitionOf(F);
  lower::Origin From = Origin.of(Definition ? Definition : F);
  if (From != Origin::System)
    return From == Origin::User;
  // A method such as a guard's dismiss() does not reach CUDA, but affects what
  // the destructor does.
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Reach.reachesCuda(F) ||
         (Method && Reach.reachesCuda(Method->getParent()));
}

ir::Symbol UnitLowering::require(const FunctionDecl *F) {
  if (const FunctionDecl *Definition = definitionOf(F);
      Definition && isFollowed(F))
    Required.insert(Definition);
  return Names.of(F);
}

ir::Symbol UnitLowering::requireGlobal(const VarDecl *Variable) {
  const VarDecl *Definition = Variable->getDefinition();
  for (const VarDecl *Other : Variable->redecls())
    if (!Definition)
      Definition = Other->getActingDefinition();
  if (Definition && Origin.of(Definition) != Origin::Library)
    Required.insert(Definition);
  return Names.mention(Variable);
}

ir::Symbol UnitLowering::requireRecord(const RecordDecl *R) {
  R = R ? R->getDefinition() : nullptr;
  if (!R || Type.modelOf(R) != Model::Record)
    return ir::NoSymbol;
  Required.insert(R);
  return Names.of(R);
}

ir::Symbol UnitLowering::requireRecord(QualType T) {
  return requireRecord(recordOf(T));
}

ir::Symbol UnitLowering::requireAddress(const FunctionDecl *F,
                                        SourceLocation Loc) {
  Callees::MaybeSemantics Api = Callee.ofFunction(F);
  if (!Api || (Api->IsGuess && definitionOf(F)))
    return require(F);
  ir::Location Place = Names.locate(Loc);
  ir::Symbol Id = deriveSymbol(Names.of(F), Out.Files[Place.File].Path + ":" +
                                                Twine(Place.Offset));
  if (Thunks.insert(Id).second)
    Out.Functions.push_back(FunctionLowering(*this).lowerThunk(Id, F, Loc));
  return Id;
}

void UnitLowering::addDeleter(ir::Symbol Function) {
  if (!llvm::is_contained(Out.Deleters, Function))
    Out.Deleters.push_back(Function);
}

} // namespace cudactx::lower

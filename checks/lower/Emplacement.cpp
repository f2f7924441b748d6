// Finds the constructor that make_unique, emplace and similar functions call.
//
// Clang has already resolved the call and its conversions inside the library.
// Only that expression is lowered, with the forwarded parameters bound to the
// caller's operands.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

/// The maximum number of library functions that one search visits.
constexpr size_t MaxForwarders = 64;

namespace {

struct Construction {
  const FunctionDecl *Within = nullptr;
  const Expr *Init = nullptr;
};

class ConstructionFinder {
public:
  ConstructionFinder(const ASTContext &AST, QualType Made,
                     ArrayRef<Operand> Args)
      : AST(AST), Made(Made), Args(Args) {}

  Construction find(const FunctionDecl *Start);

private:
  void follow(const FunctionDecl *F);
  bool builds(const Expr *Init) const;
  const Expr *search(const FunctionDecl *F);

  const ASTContext &AST;
  QualType Made;
  ArrayRef<Operand> Args;
  llvm::SetVector<const FunctionDecl *> Forwarders;
};

} // namespace

// Follow only variadic templates whose trailing parameters match the operands.
void ConstructionFinder::follow(const FunctionDecl *F) {
  F = F ? definitionOf(F) : nullptr;
  const TemplateArgumentList *List =
      F ? F->getTemplateSpecializationArgs() : nullptr;
  if (!List || List->size() == 0 || F->getNumParams() < Args.size() ||
      llvm::none_of(List->asArray(), [&](const TemplateArgument &Argument) {
        return Argument.getKind() == TemplateArgument::Pack &&
               Argument.pack_size() == Args.size();
      }))
    return;
  for (auto [Parameter, Arg] :
       llvm::zip(F->parameters().take_back(Args.size()), Args))
    if (!Parameter->getType()->isReferenceType() ||
        !AST.hasSameUnqualifiedType(Parameter->getType()->getPointeeType(),
                                    Arg.Type))
      return;
  Forwarders.insert(F);
}

bool ConstructionFinder::builds(const Expr *Init) const {
  return Init && AST.hasSameUnqualifiedType(Init->getType(), Made);
}

const Expr *ConstructionFinder::search(const FunctionDecl *F) {
  SmallVector<const Stmt *, 32> Pending = {F->getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Member : Constructor->inits()) {
      if (Member->isWritten() && builds(Member->getInit()))
        return Member->getInit();
      Pending.push_back(Member->getInit());
    }
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (const auto *New = dyn_cast<CXXNewExpr>(S);
        New && builds(New->getInitializer()))
      return New->getInitializer();
    if (const auto *Call = dyn_cast<CallExpr>(S))
      follow(Call->getDirectCallee());
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      follow(Construct->getConstructor());
    else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S))
      follow(Inherited->getConstructor());
    llvm::append_range(Pending, S->children());
  }
  return nullptr;
}

Construction ConstructionFinder::find(const FunctionDecl *Start) {
  follow(Start);
  for (size_t I = 0; I < std::min(Forwarders.size(), MaxForwarders); ++I)
    if (const Expr *Init = search(Forwarders[I]))
      return {Forwarders[I], Init};
  return {};
}

void LibraryModels::emplace(ExprId Dest, QualType T,
                            const FunctionDecl *Forwarder,
                            ArrayRef<Operand> Args) {
  T = T.getUnqualifiedType();
  if (Args.size() == 1 &&
      (!isObject(T) || L.AST.hasSameUnqualifiedType(T, Args[0].Type)))
    return L.constructFrom(Dest, T, Args[0]);
  auto [Within, Init] = ConstructionFinder(L.AST, T, Args).find(Forwarder);
  if (!Init || Init->containsErrors())
    return emplaceByTypes(Dest, T, Args);
  for (auto [Parameter, Arg] :
       llvm::zip(Within->parameters().take_back(Args.size()), Args))
    L.Variables[Parameter] = Arg.Id;
  llvm::SaveAndRestore Pinned(L.IsLocationPinned, true);
  L.initialize(Dest, Init);
}

// The library's bodies may have been skipped while parsing.
void LibraryModels::emplaceByTypes(ExprId Dest, QualType T,
                                   ArrayRef<Operand> Args) {
  const CXXRecordDecl *Class = classOf(T);
  if (Args.empty() && (!Class || Class->hasTrivialDefaultConstructor()))
    return L.zero(Dest, T);
  SmallVector<const CXXMethodDecl *> Constructors;
  if (Class)
    llvm::append_range(Constructors, Class->ctors());
  const CXXMethodDecl *Constructor =
      chooseOverload(Constructors, typesOf(Args));
  if (Constructor && Type.modelOf(T) == Model::Record &&
      (!Constructor->isImplicit() || Args.empty())) {
    CallSite Site(Constructor);
    Site.Object = Operand::lvalue(Dest, T);
    L.pass(Site, Args);
    L.perform(Site);
    return;
  }
  if (Args.size() == 1 && construct(Operand::lvalue(Dest, T), Args[0]))
    return;
  for (const Operand &Arg : Args)
    B.escape(Arg.Id);
  L.forget(Dest, T);
}

} // namespace cudactx::lower

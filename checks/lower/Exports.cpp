// Finds the functions that an extension module binds to Python's names: with
// pybind11, nanobind, Boost.Python or a table of PyMethodDef.

#include "lower/UnitLowering.h"

namespace cudactx::lower {

namespace {

class ExportFinder {
public:
  explicit ExportFinder(UnitLowering &Unit) : Unit(Unit) {}
  void visit(const Decl *D);
  void addInitializers();

private:
  void visit(const Stmt *S);
  void noteInitializer(const FunctionDecl *F);
  void addBinding(const CallExpr *Call);
  void add(const Twine &Name, const FunctionDecl *F);

  UnitLowering &Unit;
  std::map<StringRef, const FunctionDecl *> Initializers;
  SmallVector<const FunctionDecl *> Slots;
  /// The name in Python of each class that is bound.
  llvm::DenseMap<const CXXRecordDecl *, StringRef> Classes;
};

} // namespace

static StringRef stringIn(const Expr *E) {
  const auto *Literal = dyn_cast<StringLiteral>(
      E->IgnoreUnlessSpelledInSource()->IgnoreParenCasts());
  return Literal && Literal->isOrdinary() ? Literal->getString() : "";
}

/// The function or lambda that is named, through casts and `overload_cast`.
static const FunctionDecl *functionIn(const Stmt *S) {
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return Lambda->getCallOperator();
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return dyn_cast<FunctionDecl>(Name->getDecl());
  const auto *Call = dyn_cast<CallExpr>(S);
  for (const Stmt *Child : S->children())
    if (Child && !(Call && Child == Call->getCallee()))
      if (const FunctionDecl *Found = functionIn(Child))
        return Found;
  return nullptr;
}

/// The arguments of a class template's specialisation that has this name.
static ArrayRef<TemplateArgument> argumentsOf(QualType T, StringRef Template) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->isPointerType() ? T->getPointeeCXXRecordDecl()
                         : T->getAsCXXRecordDecl());
  return nameOf(Class) == Template ? Class->getTemplateArgs().asArray()
                                   : ArrayRef<TemplateArgument>();
}

/// The T of a `class_<T>`.
static const CXXRecordDecl *boundClass(QualType T) {
  ArrayRef<TemplateArgument> Args = argumentsOf(T, "class_");
  return !Args.empty() && Args[0].getKind() == TemplateArgument::Type
             ? Args[0].getAsType()->getAsCXXRecordDecl()
             : nullptr;
}

/// Python chooses among several by its arguments, which are not known.
static const FunctionDecl *onlyConstructor(const CXXRecordDecl *Class) {
  if (!Class->hasDefinition())
    return nullptr;
  SmallVector<const FunctionDecl *> All;
  for (const CXXConstructorDecl *Next : Class->ctors())
    if (!Next->isImplicit() && !Next->isCopyOrMoveConstructor())
      All.push_back(Next);
  return All.size() == 1 ? All.front() : nullptr;
}

void ExportFinder::add(const Twine &Name, const FunctionDecl *F) {
  if (!F || F->isTemplated())
    return;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  Unit.Out.Exports.push_back(
      {Name.str(), Unit.require(F), false,
       Method && Method->isInstance() && !isLambdaBody(F)});
}

void ExportFinder::noteInitializer(const FunctionDecl *F) {
  StringRef Name = nameOf(F);
  if (Name.consume_front("PyInit_")) {
    Initializers.try_emplace(Name, F);
    return;
  }
  // A library's macro writes PyInit_, which only leads to the user's code.
  if (Name.consume_front("pybind11_init_") ||
      Name.consume_front("init_module_") ||
      Name.consume_front("nanobind_init_") ||
      (Name.consume_front("nanobind_") && Name.consume_back("_exec_impl")))
    Initializers[Name] = F;
}

void ExportFinder::addInitializers() {
  for (auto [Name, F] : Initializers) {
    Unit.Out.Exports.push_back({Name.str(), Unit.require(F), true});
    if (nameOf(F).starts_with("PyInit_"))
      for (const FunctionDecl *Slot : Slots)
        Unit.Out.Exports.push_back({Name.str(), Unit.require(Slot), true});
  }
}

void ExportFinder::addBinding(const CallExpr *Call) {
  if (!isOneOf(nameOf(Call->getDirectCallee()), {"def", "def_static"}) ||
      Call->getNumArgs() < 2 || stringIn(Call->getArg(0)).empty())
    return;
  std::string Prefix;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    if (const CXXRecordDecl *Class = boundClass(Member->getObjectType()))
      Prefix = Classes.lookup(Class).str() +
               (nameOf(Call->getDirectCallee()) == "def" ? "()." : ".");
  add(Prefix + stringIn(Call->getArg(0)), functionIn(Call->getArg(1)));
}

void ExportFinder::visit(const Stmt *S) {
  // A class is made before the calls on it that are further out.
  for (const Stmt *Child : S->children())
    if (Child)
      visit(Child);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    addBinding(Call);
  if (const auto *New = dyn_cast<CXXConstructExpr>(S))
    if (const CXXRecordDecl *Class = boundClass(New->getType()))
      for (const Expr *Arg : New->arguments())
        if (!stringIn(Arg).empty() &&
            Classes.try_emplace(Class, stringIn(Arg)).second)
          add(stringIn(Arg), onlyConstructor(Class));
  if (const auto *Row = dyn_cast<InitListExpr>(S);
      Row && Row->getNumInits() >= 2 &&
      nameOf(Row->getType()->getAsRecordDecl()) == "PyMethodDef")
    add(stringIn(Row->getInit(0)), functionIn(Row->getInit(1)));
  // A module's slots make it and run it.
  if (const auto *Row = dyn_cast<InitListExpr>(S);
      Row && Row->getNumInits() == 2 &&
      nameOf(Row->getType()->getAsRecordDecl()) == "PyModuleDef_Slot")
    if (const FunctionDecl *F = functionIn(Row->getInit(1)))
      Slots.push_back(F);
}

void ExportFinder::visit(const Decl *D) {
  if (isa<TranslationUnitDecl, LinkageSpecDecl, NamespaceDecl>(D)) {
    for (const Decl *Inner : cast<DeclContext>(D)->noload_decls())
      if (!Unit.AST.getSourceManager().isInSystemHeader(
              Unit.AST.getSourceManager().getExpansionLoc(
                  Inner->getLocation())))
        visit(Inner);
  } else if (const auto *F = dyn_cast<FunctionDecl>(D);
             F && F->doesThisDeclarationHaveABody() && F->getBody()) {
    noteInitializer(F);
    visit(F->getBody());
  } else if (const auto *Table = dyn_cast<VarDecl>(D);
             Table && Table->getInit()) {
    visit(Table->getInit());
  }
}

void UnitLowering::findExports() {
  if (AST.Idents.find("PyObject") == AST.Idents.end())
    return;
  ExportFinder Finder(*this);
  for (const Decl *D : AST.getTraversalScope())
    Finder.visit(D);
  Finder.addInitializers();
}

} // namespace cudactx::lower

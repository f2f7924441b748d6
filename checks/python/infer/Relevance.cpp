// Finds what the analysis needs of a program, once its values are known.

#include "python/Program.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::python {

/// Sets the flag of every frame that calls one which has it.
static void propagate(Program &P, bool Scope::*Flag) {
  DenseMap<Scope *, SmallVector<Scope *, 2>> Callers;
  std::vector<Scope *> Work;
  for (Scope &Frame : P.Scopes) {
    for (Scope *Callee : Frame.Callees)
      Callers[Callee].push_back(&Frame);
    if (Frame.*Flag)
      Work.push_back(&Frame);
  }
  for (size_t I = 0; I < Work.size(); ++I)
    for (Scope *Caller : Callers.lookup(Work[I]))
      if (!std::exchange(Caller->*Flag, true))
        Work.push_back(Caller);
}

/// Whether the import, or one that it leads to, does something to contexts.
static bool hasEffect(const Import &Next, DenseSet<const Module *> &Seen) {
  if (!Next.Of)
    return !Next.Library.empty();
  if (!Next.Of->Top || !Seen.insert(Next.Of).second)
    return false;
  return Next.Of->Top->ReachesCuda ||
         any_of(make_second_range(Next.Of->Top->Imports), [&](const auto &All) {
           return any_of(All,
                         [&](const Import &I) { return hasEffect(I, Seen); });
         });
}

static bool importsWithEffect(const Scope &Frame, bool OnlyConditional) {
  DenseSet<const Module *> Seen{Frame.File};
  for (const auto &All : make_second_range(Frame.Imports))
    for (const Import &Next : All)
      if ((Next.IsConditional || !OnlyConditional) && hasEffect(Next, Seen))
        return true;
  return false;
}

static void findReachingCuda(Program &P) {
  for (Scope &Frame : P.Scopes)
    Frame.ReachesCuda = Frame.CallsCuda;
  propagate(P, &Scope::ReachesCuda);
  for (Scope &Frame : P.Scopes)
    if (Frame.Is == Scope::Function && importsWithEffect(Frame, false))
      Frame.ReachesCuda = Frame.UsesContext = true;
  propagate(P, &Scope::ReachesCuda);
  propagate(P, &Scope::ChangesStack);
  propagate(P, &Scope::Pushes);
  propagate(P, &Scope::Pops);
  propagate(P, &Scope::UsesContext);
  for (Scope &Method : P.Scopes)
    if (Method.owner() && Method.ReachesCuda)
      Method.owner()->ReachesCuda = true;
  // An object may also be there just to hold a context, or another such object.
  for (bool HasChanged = true; std::exchange(HasChanged, false);)
    for (Scope &Class : P.Scopes)
      if (Class.Is == Scope::Class && !Class.ReachesCuda &&
          (any_of(Class.lineage(), std::mem_fn(&Scope::ReachesCuda)) ||
           any_of(make_second_range(Class.Attributes),
                  [](Variable *V) { return isFollowed(*V); })))
        Class.ReachesCuda = HasChanged = true;
}

namespace {

/// Sees how a frame uses its variables and functions.
class UseFinder {
public:
  UseFinder(Program &P, Scope &Frame) : P(P), Frame(Frame) {}
  void visit(const Node &N, const Node &Parent);

private:
  void noteTest(const Node &Test);
  void noteCall(const Node &Call);
  void handOut(ArrayRef<Value> May, unsigned Depth = 0);

  Program &P;
  Scope &Frame;
};

} // namespace

void UseFinder::noteTest(const Node &Test) {
  if (is_contained({Kind::BoolOp, Kind::UnaryOp, Kind::Compare}, Test.Is)) {
    for (const Node &Operand : Test.Children)
      noteTest(Operand);
  } else if (Test.Is == Kind::Call && Test.all(Field::Args).size() > 1) {
    // `hasattr(self, "context")`.
    noteTest(Test.all(Field::Args)[1]);
  } else if (Variable *Place = Frame.meaningOf(Test).Place) {
    Place->merged().IsTested = true;
    if (Place->ImportedFrom)
      Place->ImportedFrom->IsTested = true;
  }
}

void UseFinder::handOut(ArrayRef<Value> May, unsigned Depth) {
  for (Value V : May)
    if (V.isFunction()) {
      V.scope().IsHandedOut = true;
    } else if (V.Is == Value::Made && !Depth) {
      handOut(V.object().Items.Holds, 1);
      handOut(V.object().Target.Holds, 1);
    }
}

void UseFinder::noteCall(const Node &Call) {
  const Node &Callee = Call[Field::Func];
  const Values &Callees = Frame.meaningOf(Callee).May;
  if (any_of(Callees, [&](Value V) {
        return V.isFunction() || V.Is == Value::Class ||
               P.modelOf(V) != Model::Inert;
      }))
    return;
  const Values &Receivers = Frame.meaningOf(Callee[Field::Value]).May;
  if (any_of(Receivers, [](Value V) { return V.Is == Value::Made; }))
    return;
  for (const Node &Given : Call.all(Field::Args))
    handOut(Frame.meaningOf(Given).May);
  for (const Node &Keyword : Call.all(Field::Keywords))
    handOut(Frame.meaningOf(Keyword[Field::Value]).May);
  // An object from out of sight may be of any class that has the method.
  if (Callee.Is == Kind::Attribute && Callees.empty() &&
      all_of(Receivers, [](Value V) { return V.Is == Value::None; }))
    for (Scope *Method : P.Methods.lookup(Callee.Text))
      Method->IsHandedOut = true;
}

void UseFinder::visit(const Node &N, const Node &Parent) {
  if (N.isFunction() ||
      (N.Role == Field::Body && Frame.File->Main &&
       Frame.File->Main->Syntax == &Parent && Frame.Is == Scope::TopLevel))
    return;
  if (N.Role == Field::Test && Frame.UsesContext && Parent.Is != Kind::Assert)
    noteTest(N);
  if (N.Is == Kind::Call)
    noteCall(N);
  // A bound method keeps its object.
  if (N.Is == Kind::Attribute && N.Role != Field::Func &&
      any_of(Frame.meaningOf(N).May, std::mem_fn(&Value::isFunction)))
    if (Variable *Receiver = Frame.meaningOf(N[Field::Value]).Place)
      Receiver->IsCopied = true;
  Variable *Place = N.Is == Kind::Name ? Frame.meaningOf(N).Place : nullptr;
  if (Place && Parent.Is != Kind::Attribute && N.Role != Field::Targets &&
      N.Role != Field::Test && Parent.Is != Kind::Compare) {
    // The libraries of the table keep no reference.
    const Values &Callees = Frame.meaningOf(Parent[Field::Func]).May;
    Place->IsCopied |= Callees.empty() || any_of(Callees, [&](Value V) {
                         return P.modelOf(V) != Model::Cuda;
                       });
  }
  for (const Node &Child : N.Children)
    visit(Child, N);
}

/// A framework calls the methods of a class that derives from one of its own,
/// and a test runner those of the tests.
static bool isCalledByFramework(Program &P, Scope &Function) {
  StringRef Name = Function.Syntax->Text;
  if (Name.starts_with("test") &&
      sys::path::filename(Function.File->Path).contains("test"))
    return true;
  Scope *Class = Function.owner();
  if (!Class || !Class->IsInstantiated || Name.starts_with("_") ||
      P.baseModelOf(*Class) != Model::Inert)
    return false;
  return any_of(Class->lineage(), [](Scope *Next) {
    return any_of(Next->Bases.Holds, [](Value Base) {
      return Base.Is == Value::Opaque || Base.name().starts_with("torch.") ||
             Base.name().starts_with("PyQt6.");
    });
  });
}

static void findMattering(Program &P) {
  for (Scope &Frame : P.Scopes)
    Frame.Matters = Frame.ReachesCuda || any_of(Frame.Stores, [](Variable *V) {
                      return isFollowed(*V);
                    });
  propagate(P, &Scope::Matters);
  auto AnyFollowed = [](const Variable &V) {
    return any_of(V.Holds, [](Value Held) { return isFollowed(Held); });
  };
  // That a callee of a callee may raise is too far from any push to tell.
  for (Scope &Frame : P.Scopes)
    Frame.Matters |=
        Frame.Raises || AnyFollowed(Frame.Result) || AnyFollowed(Frame.Yields);
  for (Module &File : P.Modules)
    File.IsActive =
        File.Top &&
        (File.Top->ReachesCuda || importsWithEffect(*File.Top, true) ||
         any_of(File.Top->Stores, [&](Variable *V) {
           return !V->ImportedFrom && V->IsShared &&
                  any_of(V->Holds, [](Value Held) {
                    return isContext(Held) ||
                           (Held.Is == Value::Instance && isFollowed(Held));
                  });
         }));
}

static void findRoots(Program &P) {
  DenseMap<Module *, SetVector<Module *>> Imported, ImportedByMain;
  DenseSet<Module *> HasImporter;
  for (Scope &Frame : P.Scopes) {
    const Scope *Outermost = &Frame;
    while (Outermost->Parent && Outermost->Is != Scope::MainBlock)
      Outermost = Outermost->Parent;
    auto &Of = Outermost->Is == Scope::MainBlock ? ImportedByMain : Imported;
    for (const auto &All : make_second_range(Frame.Imports))
      for (const Import &Next : All)
        if (Next.Of && Next.Of != Frame.File) {
          Of[Frame.File].insert(Next.Of);
          HasImporter.insert(Next.Of);
        }
  }
  auto Spread = [&](Module &Root) {
    SetVector<Module *> Reached = ImportedByMain.lookup(&Root);
    Reached.insert(&Root);
    for (size_t I = 0; I < Reached.size(); ++I) {
      Reached[I]->Roots.insert(&Root);
      Reached.set_union(Imported[Reached[I]]);
      if (Reached[I]->Package)
        Reached.insert(Reached[I]->Package);
    }
  };
  for (Module &File : P.Modules) {
    StringRef Name = sys::path::filename(File.Path);
    bool IsLoose = !File.Package && Name != "__init__.py";
    File.IsScript = File.Top && (File.Main || Name == "__main__.py" ||
                                 Name.ends_with(".ipynb") ||
                                 (IsLoose && !HasImporter.contains(&File)));
    if (File.IsScript || (File.Top && !HasImporter.contains(&File)))
      Spread(File);
  }
  // These import one another.
  for (Module &File : P.Modules)
    if (File.Top && File.Roots.empty())
      Spread(File);
}

static void shareFeatures(Program &P) {
  DenseMap<const Module *, unsigned> OfProgram;
  for (const Module &File : P.Modules)
    for (const Module *Root : File.Roots)
      OfProgram[Root] |= File.Features;
  for (Module &File : P.Modules)
    for (const Module *Root : File.Roots)
      File.Features |= OfProgram[Root];
}

void findRelevance(Program &P) {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t I = 0; I < P.Modules.size(); ++I)
    if (std::string Path = P.Files.parentOf(P.Modules[I].Path); !Path.empty())
      P.Modules[I].Package = &P.moduleAt(Path);
  findReachingCuda(P);
  for (Scope &Frame : P.Scopes) {
    if (Frame.Is == Scope::Class)
      continue;
    UseFinder Finder(P, Frame);
    for (const Node &Statement : Frame.Syntax->all(Field::Body))
      Finder.visit(Statement, *Frame.Syntax);
    Frame.IsHandedOut |=
        Frame.Is == Scope::Function && isCalledByFramework(P, Frame);
  }
  findMattering(P);
  findRoots(P);
  shareFeatures(P);
}

} // namespace cudactx::python

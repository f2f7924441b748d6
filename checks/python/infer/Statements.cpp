// Infers what statements store.

#include "python/infer/Inference.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudactx::python {

void Inference::visitFrame(Scope &Next) {
  Current = Frame = &Next;
  if (Next.Syntax->Is == Kind::Lambda)
    add(Next.Result, evaluate((*Next.Syntax)[Field::Body]));
  else
    visit(Next.Syntax->all(Field::Body));
}

void Inference::visit(ArrayRef<Node> Statements) {
  for (const Node &S : Statements)
    visit(S);
}

void Inference::visitMaybe(ArrayRef<Node> Statements) {
  SaveAndRestore Nested(Conditions, Conditions + 1);
  visit(Statements);
}

void Inference::visit(const Node &S) {
  switch (S.Is) {
  case Kind::FunctionDef:
    return defineFunction(S);
  case Kind::ClassDef:
    return defineClass(S);
  case Kind::Import:
    return visitImport(S);
  case Kind::ImportFrom:
    return visitImportFrom(S);
  case Kind::If:
    return visitIf(S);
  case Kind::Try:
    return visitTry(S);
  case Kind::Return:
    return add(Frame->Result, evaluate(S[Field::Value]));
  case Kind::Assign: {
    Values New = evaluate(S[Field::Value]);
    for (const Node &Target : S.all(Field::Targets))
      assign(Target, New, S.find(Field::Value));
    return;
  }
  case Kind::AnnAssign:
    if (const Node *Assigned = S.find(Field::Value))
      assign(S[Field::Target], evaluate(*Assigned), Assigned);
    return;
  case Kind::AugAssign:
    return assign(S[Field::Target], evaluate(S[Field::Value]));
  case Kind::Delete:
    for (const Node &Target : S.all(Field::Targets))
      assign(Target, {}, &S);
    return;
  case Kind::For:
    assign(S[Field::Target], itemsOf(evaluate(S[Field::Iter])));
    break;
  case Kind::While:
    evaluate(S[Field::Test]);
    break;
  case Kind::With:
    for (const Node &Item : S.all(Field::Items))
      assign(Item[Field::OptionalVars],
             enter(evaluate(Item[Field::ContextExpr]), Item));
    return visit(S.all(Field::Body));
  case Kind::Match:
    evaluate(S[Field::Subject]);
    for (const Node &Case : S.all(Field::Cases))
      visitMaybe(Case.all(Field::Body));
    return;
  case Kind::Raise:
    Frame->Raises = true;
    [[fallthrough]];
  default:
    for (const Node &Child : S.Children)
      evaluate(Child);
    return;
  }
  visitMaybe(S.all(Field::Body));
  visitMaybe(S.all(Field::OrElse));
}

void Inference::visitIf(const Node &S) {
  const Node &Test = S[Field::Test];
  if (Current->Is == Scope::TopLevel && isMainTest(Test) &&
      (!Current->File->Main || Current->File->Main->Syntax == &S)) {
    Current->File->Main = &scopeFor(S);
    return visit(S.all(Field::OrElse));
  }
  evaluate(Test);
  if (Test.Text != "TYPE_CHECKING")
    visitMaybe(S.all(Field::Body));
  visitMaybe(S.all(Field::OrElse));
}

void Inference::visitTry(const Node &S) {
  unsigned Before = UnknownImports;
  ArrayRef<Node> Body = S.all(Field::Body);
  visit(Body);
  auto IsImport = [](const Node &N) {
    return N.Is == Kind::Import || N.Is == Kind::ImportFrom;
  };
  // The libraries are taken to be installed, and to be of this year.
  bool Succeeds = UnknownImports == Before && any_of(Body, IsImport);
  bool OnlyImports = all_of(Body, [&](const Node &N) {
    return IsImport(N) ||
           (N.Is == Kind::Assign && N[Field::Value].Is == Kind::Constant);
  });
  for (const Node &Handler : S.all(Field::Handlers)) {
    StringRef Type = Handler[Field::Type].Text;
    if (Succeeds && (OnlyImports || Type == "ImportError" ||
                     Type == "ModuleNotFoundError")) {
      P.DeadHandlers.insert(&Handler);
      continue;
    }
    evaluate(Handler[Field::Type]);
    visitMaybe(Handler.all(Field::Body));
  }
  visit(S.all(Field::OrElse));
  visit(S.all(Field::FinalBody));
}

Values Inference::enter(const Values &Managers, const Node &Site) {
  Values Entered;
  for (Value Manager : Managers) {
    if (Manager.Is == Value::Generator) {
      include(Entered, read(Manager.scope().Yields));
    } else if (Manager.Is == Value::Instance) {
      for (StringRef Name : {"__enter__", "__aenter__"})
        include(Entered, callMethod({Manager}, Name, Site));
      for (StringRef Name : {"__exit__", "__aexit__"})
        callMethod({Manager}, Name, Site);
    } else if (Manager.Is == Value::Made &&
               Manager.object().Is == Model::Closing) {
      include(Entered, read(Manager.object().Target));
    } else {
      include(Entered, Manager);
    }
  }
  return Entered;
}

Values Inference::fromAnnotation(const Node &Annotation) {
  Values Types;
  walk(Annotation, [&](const Node &N) {
    if (N.Is != Kind::Name && N.Is != Kind::Attribute)
      return N.Is != Kind::Subscript || N[Field::Value].Text == "Optional";
    for (Value Type : evaluate(N))
      if (Type.Is == Value::Class)
        include(Types, Value{Value::Instance, Type.Subject});
      else if (Type.name().starts_with("pycuda.driver."))
        include(Types, P.library(Type.name() + "()"));
    return false;
  });
  return Types;
}

Values Inference::decorate(Value Decorator, Scope &Function,
                           const Values &Decorated, const Node &Site) {
  if (Decorator.isFunction())
    return call(copyFor(Decorator, Site), Argument{Decorated}, Site);
  if (Decorator.name().starts_with("numba.cuda.jit"))
    return {P.library("numba.cuda.Kernel()")};
  if (Decorator.Is == Value::Made && Decorator.object().Is == Model::Server) {
    add(Decorator.object().Target, Decorated);
    Function.IsHandedOut = true;
    return Decorated;
  }
  Model Is = P.modelOf(Decorator);
  if (Is >= Model::Property && Is <= Model::ContextManager)
    Function.Decoration = Is;
  else if (Is != Model::FirstArgument)
    Function.IsHandedOut = true;
  Function.HasUnknownWrapper |=
      Decorator.Is != Value::Library && Decorator.Is != Value::Harmless;
  return Decorated;
}

void Inference::defineFunction(const Node &Definition) {
  Scope &Function = scopeFor(Definition);
  for (auto [Parameter, Default] : zip(Function.Parameters, Function.Defaults))
    if (Default)
      add(*Parameter, evaluate(*Default));
  for (const Node &Parameter : Definition[Field::Args].Children)
    if (const Node *Annotation = Parameter.find(Field::Annotation))
      add(*Function.Names[Parameter.Text], fromAnnotation(*Annotation));
  if (Definition.Is == Kind::Lambda)
    return;

  Values Defined{{Value::Function, &Function}};
  for (const Node &Site : reverse(Definition.all(Field::DecoratorList))) {
    // A property keeps its getter.
    if (Site.Text == "setter" || Site.Text == "deleter")
      return;
    Values Decorators = Site.Is == Kind::Call
                            ? evaluateCall(Site, /*CopiesCallee=*/true)
                            : evaluate(Site);
    if (Decorators.empty() && !IsSettled)
      Undecided.insert(Frame);
    else if (Decorators.empty())
      Decorators = {{Value::Opaque}};
    Values Results;
    for (Value Decorator : Decorators)
      include(Results, decorate(Decorator, Function, Defined, Site));
    Defined = std::move(Results);
  }
  bind(Definition, Definition.Text, Defined);
}

void Inference::defineClass(const Node &Definition) {
  Scope &Class = scopeFor(Definition);
  for (const Node &Base : Definition.all(Field::Bases))
    add(Class.Bases, evaluate(Base));
  {
    SaveAndRestore Inside(Current, &Class);
    visit(Definition.all(Field::Body));
  }
  // A method is judged whether or not a call of it is in sight.
  for (Scope *Next : Class.lineage()) {
    read(Next->Bases);
    for (auto [Name, Member] : Next->Names)
      for (Value Method : Values(read(*Member)))
        if (Method.Is == Value::Function && Class.findMember(Name) == Member &&
            Method.scope().Decoration != Model::StaticMethod)
          callFunction(
              Method.scope(),
              Argument{{{Method.scope().Decoration == Model::ClassMethod
                             ? Value::Class
                             : Value::Instance,
                         &Class}}},
              /*First=*/0, /*IsCalled=*/false);
  }
  bind(Definition, Definition.Text, {{Value::Class, &Class}});
}

void Inference::bind(const Node &Binder, StringRef Name, const Values &New) {
  Variable *Place = lookUp(Current, Name);
  store(*Place, New, &Binder);
  Frame->Meanings[&Binder] = {New, Place};
}

void Inference::assignAttribute(const Node &Target, const Values &New,
                                const Node *Assigned) {
  Variable *Place = nullptr;
  for (Value Object : evaluate(Target[Field::Value])) {
    Variable *Next = nullptr;
    if (Object.Is == Value::Instance)
      Next = &attributeOf(Object.scope(), Target.Text);
    else if (Object.Is == Value::Package && Object.module().Top)
      Next = &declare(*Object.module().Top, Target.Text);
    else if (Object.Is == Value::Class &&
             !(Next = Object.scope().findMember(Target.Text)))
      Next = &declare(Object.scope(), Target.Text);
    if (!Next)
      continue;
    Next->IsShared = true;
    if (Place && Place->Is == Variable::Attribute && Next->Is == Place->Is)
      merge(*Place, *Next);
    store(*Next, New, Assigned);
    Place = Next;
  }
  if (!Place && any_of(New, isContext)) {
    Undecided.insert(Frame);
    if (IsSettled)
      store(*(Place = &looseAttribute(Target.Text)), New);
  }
  Frame->Meanings[&Target] = {New, Place};
}

void Inference::assign(const Node &Target, const Values &New,
                       const Node *Assigned) {
  switch (Target.Is) {
  case Kind::Name:
    if (Variable *Place = lookUp(Current, Target.Text)) {
      store(*Place, New, Assigned);
      Frame->Meanings[&Target] = {New, Place};
    }
    return;
  case Kind::Attribute:
    return assignAttribute(Target, New, Assigned);
  case Kind::Subscript:
    evaluate(Target[Field::Slice]);
    for (Value Container : evaluate(Target[Field::Value]))
      if (Container.Is == Value::Made)
        add(Container.object().Items, New);
    return;
  case Kind::Tuple:
  case Kind::List:
    for (auto [Position, Part] : enumerate(Target.Children))
      assign(Part, itemsOf(New, Position));
    return;
  default:
    return;
  }
}

} // namespace cudactx::python

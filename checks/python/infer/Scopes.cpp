// Makes the scopes and variables, and runs the inference to its fixed point.

#include "ir/Builder.h"
#include "python/infer/Inference.h"

using namespace llvm;

namespace cudactx::python {

void inferValues(Program &P) { Inference(P).run(); }

void Inference::run() {
  for (Module &File : P.Modules)
    if (File.Parsed && File.Parsed->Root)
      File.Top = &newScope(Scope::TopLevel, *File.Parsed->Root, nullptr, File);
  drain();
  IsSettled = true;
  for (Scope *Next : Undecided)
    enqueue(*Next);
  drain();
}

void Inference::drain() {
  while (!Queue.empty()) {
    Scope *Next = Queue.front();
    Queue.pop_front();
    Queued.erase(Next);
    visitFrame(*Next);
  }
}

void Inference::enqueue(Scope &Next) {
  if (Queued.insert(&Next).second)
    Queue.push_back(&Next);
}

Scope &Inference::newScope(Scope::Kind Is, const Node &Syntax, Scope *Parent,
                           Module &File) {
  Scope &New = P.Scopes.emplace_back();
  New.Is = Is;
  New.Syntax = &Syntax;
  New.Parent = Parent;
  New.File = &File;
  New.Frame = Is == Scope::Class ? Parent->Frame : &New;
  New.Id = ir::deriveSymbol(Parent ? Parent->Id : ir::NoSymbol,
                            File.Path + ":" + Twine(Syntax.Begin));
  if (Is <= Scope::MainBlock)
    New.Name = "<module>";
  else if (Syntax.Is == Kind::Lambda)
    New.Name = "the lambda";
  else
    New.Name = (Parent->Is == Scope::Class ? Parent->Name + "." : "") +
               Syntax.Text.str();
  if (Is == Scope::Function)
    declareParameters(New);
  if (Is != Scope::MainBlock)
    declareNames(New);
  if (Is != Scope::Class)
    enqueue(New);
  return New;
}

Scope &Inference::scopeFor(const Node &Definition) {
  if (Scope *Known = P.scopeOf(*Frame, Definition))
    return *Known;
  Scope &New = newScope(Definition.isFunction()     ? Scope::Function
                        : Definition.Is == Kind::If ? Scope::MainBlock
                                                    : Scope::Class,
                        Definition, Current, *Current->File);
  P.Children[{Frame, &Definition}] = &New;
  if (New.owner())
    P.Methods[Definition.Text].push_back(&New);
  return New;
}

Variable &Inference::declare(Scope &In, StringRef Name) {
  Variable *&Known = In.Names[Name];
  if (!Known) {
    Known = &P.Variables.emplace_back(
        Variable{In.Is == Scope::Function ? Variable::Local : Variable::Global,
                 Name, &In});
    Known->IsShared = In.Is == Scope::Class;
  }
  return *Known;
}

void Inference::declareTargets(Scope &In, const Node &Target) {
  if (Target.Is == Kind::Name)
    declare(In, Target.Text);
  else if (Target.isSequence() || Target.Is == Kind::Starred)
    for (const Node &Part : Target.Children)
      declareTargets(In, Part);
}

/// Python decides by the whole of a scope's text which names are its own.
void Inference::declareNames(Scope &In) {
  auto Declare = [&](const Node &N) {
    if (is_contained({Field::Target, Field::Targets, Field::OptionalVars},
                     N.Role))
      declareTargets(In, N);
    switch (N.Is) {
    case Kind::Global:
    case Kind::Nonlocal:
      for (const Node &Name : N.Children)
        if (Variable *Outer = N.Is == Kind::Nonlocal
                                  ? lookUp(In.Parent, Name.Text)
                              : In.Parent ? &declare(*In.File->Top, Name.Text)
                                          : nullptr)
          In.Names[Name.Text] = Outer;
      break;
    case Kind::Alias:
      if (N.Text == "*")
        In.File->HasStarImport = true;
      else
        declare(In, N.AsName.empty() ? N.Text.split('.').first : N.AsName);
      break;
    case Kind::ExceptHandler:
    case Kind::FunctionDef:
    case Kind::ClassDef:
      if (!N.Text.empty())
        declare(In, N.Text);
      break;
    case Kind::Yield:
    case Kind::YieldFrom:
      In.IsGenerator = true;
      break;
    default:
      break;
    }
    return !N.isFunction() && N.Is != Kind::ClassDef;
  };
  for (const Node &Statement : In.Syntax->all(Field::Body))
    walk(Statement, Declare);
}

void Inference::declareParameters(Scope &Function) {
  const Node &List = (*Function.Syntax)[Field::Args];
  auto Declare = [&](Field Which) {
    for (const Node &Parameter : List.all(Which)) {
      Function.Parameters.push_back(&declare(Function, Parameter.Text));
      Function.Parameters.back()->Sources.push_back({&Function, nullptr});
    }
  };
  Declare(Field::PosOnlyArgs);
  Declare(Field::Args);
  Function.PositionalCount = Function.Parameters.size();
  Declare(Field::KwOnlyArgs);
  Function.Defaults.resize(Function.PositionalCount -
                           List.all(Field::Defaults).size());
  for (Field Which : {Field::Defaults, Field::KwDefaults})
    for (const Node &Default : List.all(Which))
      Function.Defaults.push_back(Default.End ? &Default : nullptr);
  Declare(Field::VarArg);
  Function.Defaults.resize(Function.Parameters.size());
  if (List.find(Field::VarArg)) {
    Function.Rest = &P.Objects.emplace_back();
    add(*Function.Parameters.back(), {{Value::Made, Function.Rest}});
  }
  for (const Node &Parameter : List.all(Field::KwArg))
    declare(Function, Parameter.Text);
}

Variable *Inference::lookUp(const Scope *From, StringRef Name) {
  for (const Scope *Next = From; Next; Next = Next->Parent) {
    // A method does not see the names of its class.
    if (Next->Is == Scope::Class && Next != Current)
      continue;
    Variable *Found = Next->Names.lookup(Name);
    if (!Found)
      continue;
    // The main block is lowered as part of its module's code.
    Found->IsShared |= Frame->Is == Scope::Function && Found->Owner != Frame;
    return Found;
  }
  return nullptr;
}

Object &Inference::objectAt(const Node &Site, Model Is) {
  Object *&Known = Sites[{Frame, &Site}];
  if (!Known) {
    Known = &P.Objects.emplace_back(Object{Is});
    Known->MadeIn = Frame;
  }
  return *Known;
}

const Values &Inference::read(Variable &V) {
  V.merged().Readers.insert(Frame);
  return V.merged().Holds;
}

// New is a copy, because it may be what V holds.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
void Inference::add(Variable &V, Values New) {
  if (include(V.merged().Holds, New))
    for (Scope *Reader : V.merged().Readers)
      enqueue(*Reader);
}

void Inference::store(Variable &V, const Values &New, const Node *Assigned) {
  Variable &Merged = V.merged();
  // Until now its readers have taken the class's variable of that name.
  if (Merged.Is == Variable::Attribute && Merged.Sources.empty())
    for (Scope *Reader : Merged.Readers)
      enqueue(*Reader);
  if (!is_contained(Merged.Sources, Variable::Source{Frame, Assigned}))
    Merged.Sources.push_back({Frame, Assigned});
  if (Merged.Is != Variable::Local || Merged.Owner != Frame)
    Frame->Stores.insert(&Merged);
  add(Merged, New);
}

void Inference::merge(Variable &Into, Variable &Other) {
  Variable &Kept = Into.merged(), &Gone = Other.merged();
  if (&Kept == &Gone)
    return;
  Gone.MergedInto = &Kept;
  include(Kept.Holds, Gone.Holds);
  append_range(Kept.Sources, Gone.Sources);
  Kept.Readers.insert(Gone.Readers.begin(), Gone.Readers.end());
  for (Scope *Reader : Kept.Readers)
    enqueue(*Reader);
}

} // namespace cudactx::python

// Infers the values of expressions, other than calls.

#include "python/infer/Inference.h"

using namespace llvm;

namespace cudactx::python {

Values Inference::evaluate(const Node &E) {
  Variable *Place = nullptr;
  Values May = compute(E, Place);
  if (Place || !May.empty())
    Frame->Meanings[&E] = {May, Place};
  return May;
}

Values Inference::compute(const Node &E, Variable *&Place) {
  Values May;
  switch (E.Is) {
  case Kind::Constant:
    return literal(E);
  case Kind::Tuple:
    return E.Children.empty() ? Values{{Value::Zero}} : container(E);
  case Kind::Name:
    return name(E, Place);
  case Kind::Attribute:
    return attribute(evaluate(E[Field::Value]), E.Text, Place);
  case Kind::Call:
    return evaluateCall(E);
  case Kind::Subscript:
    return subscript(E);
  case Kind::Lambda:
    defineFunction(E);
    return {{Value::Function, &scopeFor(E)}};
  case Kind::NamedExpr:
    May = evaluate(E[Field::Value]);
    assign(E[Field::Target], May, E.find(Field::Value));
    return May;
  case Kind::Yield:
    add(Frame->Yields, evaluate(E[Field::Value]));
    return {};
  case Kind::IfExp:
  case Kind::BoolOp:
  case Kind::Await:
  case Kind::Starred:
    for (const Node &Child : E.Children)
      if (Values Own = evaluate(Child); Child.Role != Field::Test)
        include(May, Own);
    return May;
  case Kind::BinOp:
  case Kind::JoinedStr:
    // "cuda:" + number, or [context] * count.
    for (const Node &Child : E.Children)
      for (Value V : evaluate(Child))
        if (V.Is == Value::Made ||
            (V.Is == Value::Text && &Child == &E.Children.front()))
          include(May, V);
    return May.empty() ? Values{{Value::Harmless}} : May;
  default:
    if (E.isSequence() || E.isComprehension() || E.Is == Kind::Dict ||
        E.Is == Kind::Set)
      return container(E);
    for (const Node &Child : E.Children)
      evaluate(Child);
    return {};
  }
}

Values Inference::literal(const Node &E) {
  StringRef Text = E.Text;
  if (E.Literal == Node::None)
    return {{Value::None}};
  if (E.Literal != Node::NoLiteral && !E.Number && Text.empty())
    return {{Value::Zero}};
  if (Text == "cuda" || Text.starts_with("cuda:") ||
      Text == "CUDAExecutionProvider" || Text == "TensorrtExecutionProvider")
    return {P.text("cuda")};
  if (Text == "fork" || Text == "spawn" || Text == "forkserver")
    return {P.text(Text == "fork" ? Text : "spawn")};
  note(KeepsJaxOnCpu, Text.starts_with_insensitive("jax_platform"));
  note(KeepsTensorFlowOnCpu, Text.contains_insensitive("cpu:0"));
  return {{Value::Harmless}};
}

Values Inference::name(const Node &E, Variable *&Place) {
  if ((Place = lookUp(Current, E.Text)))
    return read(*Place);
  Values Found = findStarred(*Current->File, E.Text, Place);
  if (Place || !Found.empty())
    return Found;
  // What `import *` brings is not known before its module has been visited.
  if (!IsSettled && Current->File->HasStarImport) {
    Undecided.insert(Frame);
    return {};
  }
  return {P.library("builtins." + E.Text)};
}

Values Inference::container(const Node &E) {
  for (const Node &Loop : E.all(Field::Generators)) {
    assign(Loop[Field::Target], itemsOf(evaluate(Loop[Field::Iter])));
    for (const Node &Test : Loop.all(Field::Ifs))
      evaluate(Test);
  }
  Object &Made = objectAt(E);
  // Only a short tuple is likely to be taken apart by position.
  constexpr size_t LongestTuple = 8;
  if (E.Is == Kind::Tuple && E.Children.size() <= LongestTuple)
    Made.Parts.resize(E.Children.size());
  for (auto [Position, Item] : enumerate(E.Children)) {
    if (Item.Role == Field::Generators)
      continue;
    Values May = evaluate(Item);
    if (Item.Role == Field::Keys || Item.Role == Field::Key)
      continue;
    // The list of ONNX Runtime's providers may have tuples.
    if (namesGpu(May) && Item.isSequence())
      include(May, P.text("cuda"));
    add(Made.Items, Item.Is == Kind::Starred ? itemsOf(May) : May);
    if (Position < Made.Parts.size())
      add(Made.Parts[Position], May);
  }
  return {{Value::Made, &Made}};
}

Values Inference::subscript(const Node &E) {
  const Node &Index = E[Field::Slice];
  evaluate(Index);
  Values Containers = evaluate(E[Field::Value]);
  if (Index.Literal == Node::Integer)
    return itemsOf(Containers, Index.Number);
  // `result[1:]` has the outputs of a binding.
  if (droppedBy(Index) == 1 && any_of(Containers, isTupleWithStatus)) {
    Object &Outputs = objectAt(E);
    Outputs.Parts.resize(1);
    add(Outputs.Parts[0], itemsOf(Containers, 1));
    add(Outputs.Items, Outputs.Parts[0].Holds);
    return {{Value::Made, &Outputs}};
  }
  return Index.Is == Kind::Slice ? Containers : itemsOf(Containers);
}

/// What is no container stands for its items: so `enumerate` and `items` need
/// not make tuples.
Values Inference::itemsOf(const Values &Containers,
                          std::optional<size_t> Position) {
  Values Items;
  for (Value V : Containers) {
    if (V.Is == Value::Generator) {
      include(Items, read(V.scope().Yields));
    } else if (V.Is != Value::Made || V.object().Is != Model::Collection) {
      if (V.Is > Value::Zero)
        include(Items, V);
    } else if (Object &Made = V.object();
               Position && *Position < Made.Parts.size()) {
      include(Items, read(Made.Parts[*Position]));
    } else {
      include(Items, read(Made.Items));
    }
  }
  return Items;
}

Variable &Inference::attributeOf(Scope &Class, StringRef Name) {
  Variable *&Own = Class.Attributes[Name];
  if (!Own)
    Own =
        &P.Variables.emplace_back(Variable{Variable::Attribute, Name, &Class});
  for (Scope *Next : Class.lineage()) {
    read(Next->Bases);
    if (Variable *Inherited = Next->Attributes.lookup(Name))
      merge(*Inherited, *Own);
  }
  return Own->merged();
}

Variable &Inference::looseAttribute(StringRef Name) {
  Variable *&Known = P.LooseAttributes[Name];
  if (!Known)
    Known = &P.Variables.emplace_back(Variable{Variable::Attribute, Name});
  return *Known;
}

/// Looks in the class of the receiver, and binds a function to the receiver.
Values Inference::member(Value Receiver, StringRef Name, Variable *&Place) {
  Scope &Class = Receiver.scope();
  for (Scope *Next : Class.lineage())
    read(Next->Bases);
  Variable *Found = Class.findMember(Name, Receiver.Is == Value::Super);
  if (!Found)
    return {};
  Values Self{Receiver}, May;
  if (Receiver.Is == Value::Super)
    Self = Frame->hasSelf() ? read(*Frame->Parameters.front())
                            : Values{{Value::Instance, &Class}};
  for (Value V : Values(read(*Found))) {
    Model Decoration =
        V.Is == Value::Function ? V.scope().Decoration : Model::StaticMethod;
    if (Decoration == Model::StaticMethod ||
        (Receiver.Is == Value::Class && Decoration != Model::ClassMethod)) {
      include(May, V);
      continue;
    }
    bool IsRead = V.scope().isProperty();
    Values Result = callFunction(V.scope(),
                                 Argument{Decoration == Model::ClassMethod
                                              ? Values{{Value::Class, &Class}}
                                              : Self},
                                 /*First=*/0, /*IsCalled=*/IsRead);
    include(May, IsRead ? Result : Values{{Value::Method, V.Subject}});
  }
  if (!Place || (Place->Is == Variable::Attribute && Place->Sources.empty()))
    Place = Found;
  return May;
}

Values Inference::attribute(const Values &Objects, StringRef Name,
                            Variable *&Place) {
  Values May;
  Variable *Shared = nullptr;
  for (Value Object : Objects)
    if (Object.Is == Value::Instance) {
      Variable &Own = attributeOf(Object.scope(), Name);
      merge(Shared ? *Shared : Own, Own);
      Place = Shared = &Own.merged();
    }
  if (Shared)
    May = read(*Shared);
  bool IsResolved = Shared;
  for (Value Object : Objects) {
    if (Object.Is == Value::Library) {
      // That of a status, or of a number in ctypes.
      include(May,
              Name == "value" ? Object : P.library(Object.name() + "." + Name));
    } else if (Object.Is == Value::Package) {
      include(May, moduleAttribute(Object.module(), Name, Place));
      IsResolved = true;
    } else if (Object.Is == Value::Instance && Name == "__class__") {
      include(May, Value{Value::Class, Object.Subject});
    } else if (is_contained({Value::Class, Value::Instance, Value::Super},
                            Object.Is)) {
      include(May, member(Object, Name, Place));
      IsResolved = true;
    } else if (Object.Is == Value::Opaque ||
               (Object.Is == Value::Text && Name == "device")) {
      include(May, Object);
    } else if (Object.Is > Value::Zero) {
      include(May, Value{Value::Harmless});
    }
  }
  if (!IsResolved && none_of(May, isContext))
    if (Variable &Loose = looseAttribute(Name); !read(Loose).empty())
      include(May, (Place = &Loose)->Holds);
  return May;
}

} // namespace cudactx::python

// Infers what calls pass and return.

#include "ir/Builder.h"
#include "python/infer/Inference.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudactx::python {

Inference::Arguments Inference::evaluateArguments(const Node &Call) {
  Arguments Args;
  for (const Node &Given : Call.all(Field::Args)) {
    Values May = evaluate(Given);
    if (Given.Is != Kind::Starred) {
      Args.push_back({May});
      continue;
    }
    for (Value V : May)
      if (V.Is == Value::Made)
        read(V.object().Items);
    for (size_t I = 0; I < countParts(May); ++I)
      Args.push_back({itemsOf(May, I)});
  }
  for (const Node &Keyword : Call.all(Field::Keywords))
    if (Values May = evaluate(Keyword[Field::Value]); !Keyword.Text.empty())
      Args.push_back({May, Keyword.Text});
  return Args;
}

/// Where the receiver is unknown, the name of the method may give it away.
Values Inference::calleesOf(const Node &Call) {
  const Node &Callee = Call[Field::Func];
  Values Callees = evaluate(Callee);
  StringRef Type =
      Callee.Is == Kind::Attribute ? api::typeWithMethod(Callee.Text) : "";
  if (Type.empty() || any_of(Callees, [&](Value V) {
        return V.isFunction() || P.modelOf(V) != Model::Inert;
      }))
    return Callees;
  if (!IsSettled) {
    Undecided.insert(Frame);
    return Callees;
  }
  // These are common words, and a mistake would make up a push.
  if (Type.starts_with("pycuda.")) {
    size_t MostArguments = Callee.Text == "make_context";
    if (!Current->File->MentionsPyCuda ||
        Call.Children.size() - 1 > MostArguments ||
        is_contained(Callees, Value{Value::Harmless}))
      return Callees;
    if (Variable *Place = Frame->meaningOf(Callee[Field::Value]).Place)
      add(*Place, {P.library(Type)});
  }
  return Frame->Meanings[&Callee].May = {P.library(Type + "." + Callee.Text)};
}

Values Inference::evaluateCall(const Node &E, bool CopiesCallee) {
  Values Callees = calleesOf(E);
  Arguments Args = evaluateArguments(E);
  if (CopiesCallee)
    for (Value &Callee : Callees)
      Callee = copyFor(Callee, E[Field::Func]);
  const Node &Callee = E[Field::Func];
  if (Callee.Is != Kind::Attribute)
    return call(Callees, Args, E);

  Values Receivers = Frame->meaningOf(Callee[Field::Value]).May, May;
  // A network returns itself from these.
  bool ReturnsSelf = is_contained(
      {"to", "cuda", "eval", "train", "half", "float", "format"}, Callee.Text);
  for (Value Receiver : Receivers) {
    if (Receiver.Is == Value::Made)
      include(May, callObjectMethod(Receiver.object(), Callee.Text, Args, E));
    else if (ReturnsSelf && none_of(Callees, std::mem_fn(&Value::isFunction)) &&
             (Receiver.Is == Value::Instance || Receiver.Is == Value::Text))
      include(May, Receiver);
    else if (Receiver.Is == Value::Instance && Callee.Text == "start" &&
             P.baseModelOf(Receiver.scope()) != Model::Inert)
      callMethod({Receiver}, "run", E);
    // `super().start()` in a thread's own `start`.
    else if (Receiver.Is == Value::Super && Callee.Text == "start")
      callMethod({{Value::Instance, Receiver.Subject}}, "run", E);
  }
  if (!Receivers.empty() && all_of(Receivers, [](Value V) {
        return V.Is == Value::Made || V.Is == Value::None;
      }))
    return May;
  include(May, call(Callees, Args, E));
  return May;
}

/// A decorator's own variables would otherwise mix all that it decorates.
Value Inference::copyFor(Value Callee, const Node &Site) {
  if (Callee.Is != Value::Function || Callee.scope().owner())
    return Callee;
  Scope &Original = Callee.scope();
  // A decorator may use itself.
  for (const Scope *Around = Frame; Around; Around = Around->Parent)
    if (Around->IsCopy)
      return Callee;
  Scope *&Copy = Copies[{Frame, &Site, &Original}];
  if (!Copy) {
    Copy = &newScope(Scope::Function, *Original.Syntax, Original.Parent,
                     *Original.File);
    Copy->Id =
        ir::deriveSymbol(Copy->Id, Twine(Frame->Id) + ":" + Twine(Site.Begin));
    Copy->IsCopy = true;
  }
  return {Value::Function, Copy};
}

void Inference::noteCuda(const api::Semantics &Api) {
  Frame->CallsCuda = true;
  Frame->ChangesStack |= Api.changesOwnership();
  Frame->Pushes |= pushes(Api);
  Frame->Pops |= pops(Api);
  Frame->UsesContext |= !Api.isRuntimeWork() && !Api.isQuery();
  note(UsesPyCuda, Api.Library == api::PyCuda);
  note(UsesDriver, Api.Library == api::Driver || Api.Library == api::Wrapper);
  note(UsesRuntime, Api.isRuntimeWork());
}

Values Inference::callFunction(Scope &Function, ArrayRef<Argument> Args,
                               size_t First, bool IsCalled) {
  // A longer tuple comes from a function that passes itself more each time.
  constexpr size_t MostArguments = 8;
  for (auto [Position, Given] : enumerate(Args)) {
    size_t Extra = First + Position - Function.PositionalCount;
    if (auto Index = Function.parameterFor(First + Position, Given.Keyword)) {
      add(*Function.Parameters[*Index], Given.May);
    } else if (Function.Rest && Given.Keyword.empty() &&
               Extra < MostArguments) {
      std::deque<Variable> &Parts = Function.Rest->Parts;
      if (Parts.size() <= Extra) {
        Parts.resize(Extra + 1);
        enqueue(Function);
      }
      add(Parts[Extra], Given.May);
      add(Function.Rest->Items, Given.May);
    }
  }
  if (!IsCalled)
    return {};
  Frame->Callees.insert(&Function);
  if (std::optional<api::Semantics> Api = P.declaredSemantics(Function))
    noteCuda(*Api);
  if (Function.IsGenerator)
    return {{Value::Generator, &Function}};
  Values Result = read(Function.Result);
  // A helper that unpacks what a binding returns gives each caller its own.
  if (Args.size() == 1 && Args[0].May.size() == 1 &&
      isTupleWithStatus(Args[0].May[0]))
    erase_if(Result, [&](Value V) {
      return (V.isLibrary(Handle) || V.isLibrary(DriverContext)) &&
             !is_contained(read(Args[0].May[0].object().Items), V);
    });
  return Result;
}

Values Inference::callMethod(const Values &Objects, StringRef Name,
                             const Node &Site) {
  Values May;
  for (Value Object : Objects)
    if (Variable *Place = nullptr; Object.Is == Value::Instance)
      include(May, call(member(Object, Name, Place), {}, Site));
  return May;
}

Values Inference::construct(Scope &Class, ArrayRef<Argument> Args,
                            const Node &Site) {
  Value New{Value::Instance, &Class};
  Variable *Place = nullptr;
  Class.IsInstantiated = true;
  call(member(New, "__init__", Place), Args, Site);
  callMethod({New}, "__post_init__", Site);
  callMethod({New}, "__del__", Site);
  return {New};
}

Values Inference::callObjectMethod(Object &Receiver, StringRef Method,
                                   ArrayRef<Argument> Args, const Node &Site) {
  if (isPool(Receiver.Is) && runsTask(Method) && !Args.empty()) {
    add(Receiver.Target, Args.front().May);
    Arguments Given(Args.drop_front());
    for (Argument &Next : Given)
      if (Method != "submit")
        Next.May = itemsOf(Next.May);
    call(Args.front().May, Given, Site);
    // The pool may have been made, and so have forked, in another function.
    for (Value Task : Args.front().May)
      if (Task.isFunction() && Receiver.Is == Model::ProcessPool)
        Receiver.MadeIn->Callees.insert(&Task.scope());
  } else if (Method == "start" ||
             (Method == "run" && Receiver.Is == Model::Server)) {
    for (Value Task : read(Receiver.Target))
      if (Task.isFunction())
        Frame->Callees.insert(&Task.scope());
  }
  // The server stands for the decorator that adds a route to it.
  if (Receiver.Is == Model::Server &&
      is_contained({"route", "get", "post"}, Method))
    return {{Value::Made, &Receiver}};
  if (Receiver.Is != Model::Collection)
    return {{Value::Harmless}};
  if (is_contained({"append", "appendleft", "add", "put", "put_nowait",
                    "insert", "setdefault", "extend", "update"},
                   Method) &&
      !Args.empty())
    add(Receiver.Items, Method == "extend" || Method == "update"
                            ? itemsOf(Args.back().May)
                            : Args.back().May);
  if (is_contained({"values", "items", "copy"}, Method))
    return {{Value::Made, &Receiver}};
  if (is_contained(
          {"get", "get_nowait", "pop", "popleft", "popitem", "setdefault"},
          Method))
    return read(Receiver.Items);
  return {{Value::Harmless}};
}

Values Inference::call(ArrayRef<Value> Callees, ArrayRef<Argument> Args,
                       const Node &Site) {
  constexpr unsigned DeepestCall = 3;
  SaveAndRestore Nested(CallDepth, CallDepth + 1);
  Values May;
  for (Value Callee : CallDepth > DeepestCall ? Values() : Values(Callees)) {
    Variable *Place = nullptr;
    switch (Callee.Is) {
    case Value::Function:
    case Value::Method:
      include(May,
              callFunction(Callee.scope(), Args, Callee.Is == Value::Method));
      break;
    case Value::Class:
      include(May, construct(Callee.scope(), Args, Site));
      break;
    case Value::Instance:
      include(May, call(member(Callee, callOperator(Callee.scope()), Place),
                        Args, Site));
      break;
    case Value::Library:
      include(May, callLibrary(Callee.name(), Args, Site));
      break;
    case Value::Made: {
      Arguments All;
      for (Variable &Bound : Callee.object().Parts)
        All.push_back({read(Bound)});
      append_range(All, Args);
      include(May, call(read(Callee.object().Target), All, Site));
      break;
    }
    case Value::Harmless:
    case Value::Opaque:
      include(May, Callee);
      break;
    default:
      break;
    }
  }
  return May;
}

} // namespace cudactx::python

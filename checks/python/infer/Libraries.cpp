// Infers what the functions in Python.def pass on and return.

#include "python/Signature.h"
#include "python/infer/Inference.h"

using namespace llvm;

namespace cudactx::python {

Values Inference::callCuda(const LibraryCall &Callee, ArrayRef<Argument> Args,
                           const Node &Site) {
  const api::PythonRow *Row = Callee.Row;
  if (Callee.Is == Model::DefaultContext && !Args.empty())
    return call(Args.front().May, Argument{{P.library(PyCudaDevice)}}, Site);
  if (Row && Row->Needs == api::PythonNeed::IfCuda &&
      none_of(Args, [](const Argument &Given) { return namesGpu(Given.May); }))
    return {{Value::Harmless}};
  noteCuda(*Callee.Api);
  // A tensor on a GPU stands for that device.
  if (Callee.Api->Library == api::PyTorch && Callee.Api->isRuntimeWork())
    return {P.text("cuda")};
  if (!Row && Callee.Api->Handle == api::InResult)
    return {P.library(DriverContext)};
  if (!Row || Row->Result.empty())
    return {{Value::Harmless}};
  return {P.library(Row->Result)};
}

Values Inference::callBinding(StringRef Name, bool ReturnsOutputs,
                              const Node &Site) {
  ArrayRef<Node> Args = Site.all(Field::Args);
  Signature Form(Name, Args.size() + Site.all(Field::Keywords).size(),
                 ReturnsOutputs);
  noteCuda(Form.Api);
  Values Output{P.library(Form.outputType())};
  if (!ReturnsOutputs) {
    for (auto [Letter, Index] : zip(Form.Letters, Form.Given))
      if (Letter == 'O' && Index && *Index < Args.size())
        assign(Args[*Index].Is == Kind::Call ? Args[*Index][Field::Args]
                                             : Args[*Index],
               Output);
    return {P.library(Status)};
  }
  Object &Tuple = objectAt(Site);
  Tuple.Parts.resize(2);
  add(Tuple.Parts[0], {P.library(Status)});
  add(Tuple.Parts[1], Form.hasOutput() ? Output : Values{{Value::Harmless}});
  add(Tuple.Items, Tuple.Parts[1].Holds);
  return {{Value::Made, &Tuple}};
}

/// Makes a thread, a process, a pool or a partial.
Values Inference::makeTask(Model Is, StringRef Name, ArrayRef<Argument> Args,
                           const Node &Site) {
  Object &Task = objectAt(Site, Is);
  for (StringRef Method : {"fork", "spawn"})
    if (Name.contains(("." + Method + ".").str()))
      Task.StartMethod = Method;
  Arguments Passed;
  for (auto [Position, Given] : enumerate(Args)) {
    StringRef Keyword = taskKeyword(Is, Position, Given.Keyword);
    if (Keyword == "target" || Keyword == "initializer") {
      add(Task.Target, Given.May);
      Task.HasInitializer = isPool(Is);
    } else if (Keyword == "args" || Keyword == "initargs") {
      for (size_t I = 0; I < countParts(Given.May); ++I)
        Passed.push_back({itemsOf(Given.May, I)});
    } else if (Keyword == "mp_context") {
      Task.StartMethod =
          all_of(Given.May,
                 [](Value V) { return V.isLibrary("multiprocessing.fork"); })
              ? "fork"
              : "spawn";
    } else if (Is == Model::Partial) {
      Passed.push_back(Given);
    }
  }
  for (auto [Position, Given] : enumerate(Passed))
    if (Given.Keyword.empty()) {
      Task.Parts.resize(std::max(Task.Parts.size(), Position + 1));
      add(Task.Parts[Position], Given.May);
    }
  call(read(Task.Target), Passed, Site);
  return {{Value::Made, &Task}};
}

Values Inference::getAttribute(ArrayRef<Argument> Args, const Node &Site) {
  ArrayRef<Node> Syntax = Site.all(Field::Args);
  if (Args.size() < 2 || Syntax.size() < 2 || Syntax[1].Literal != Node::String)
    return {};
  Variable *Place = nullptr;
  Values May = attribute(Args[0].May, Syntax[1].Text, Place);
  // The name's own node stands for the attribute.
  Frame->Meanings[&Syntax[1]] = {May, Place};
  if (Args.size() > 2)
    include(May, Args[2].May);
  return May;
}

Values Inference::callLibrary(StringRef Name, ArrayRef<Argument> Args,
                              const Node &Site) {
  const LibraryCall &Callee = P.describe(Name);
  const Values &First = Args.empty() ? Values() : Args.front().May;
  if (Name.starts_with(ExtensionPrefix)) {
    Frame->CallsCuda = Frame->UsesContext = true;
    note(UsesDriver);
    return {P.library(Name + "()")};
  }
  note(KeepsTensorFlowOnCpu, Name.ends_with("set_visible_devices"));
  switch (Callee.Is) {
  case Model::Cuda:
  case Model::DefaultContext:
    return callCuda(Callee, Args, Site);
  case Model::Binding:
  case Model::CFunction:
    return callBinding(Name, Callee.Is == Model::Binding, Site);
  case Model::SetPrimary:
    note(UsesDriver);
    [[fallthrough]];
  case Model::Opaque:
    Frame->CallsCuda = Frame->UsesContext = Frame->ChangesStack = true;
    return {{Value::Opaque}};
  case Model::Kernel:
    return {P.library("numba.cuda.Kernel()")};
  case Model::FirstArgument:
  case Model::Address:
    // An object of ctypes is not None, even if its value is zero.
    return Args.empty() || is_contained(First, Value{Value::Zero})
               ? Values{{Value::Harmless}}
               : First;
  case Model::Cache:
    return any_of(First, std::mem_fn(&Value::isFunction))
               ? First
               : Values{P.library(Name)};
  case Model::GetAttribute:
  case Model::HasAttribute:
    return getAttribute(Args, Site);
  case Model::Super:
    for (const Scope *Around = Frame; Around; Around = Around->Parent)
      if (Scope *Class = Around->owner())
        return {{Value::Super, Class}};
    return {};
  case Model::Collection: {
    Object &Made = objectAt(Site);
    for (const Argument &Given : Args)
      add(Made.Items, itemsOf(Given.May));
    return {{Value::Made, &Made}};
  }
  case Model::ImportByName:
    if (const Node &Literal = Site[Field::Args];
        Literal.Literal == Node::String && !Literal.Text.starts_with(".")) {
      Frame->Imports[&Site].clear();
      return {importDotted(Literal.Text, 0, Site)};
    }
    return {};
  case Model::Closing:
    callMethod(First, "close", Site);
    add(objectAt(Site, Model::Closing).Target, First);
    return {{Value::Made, &objectAt(Site)}};
  case Model::EnterContext:
    return enter(First, Site);
  case Model::Exit:
  case Model::Abort:
    Frame->Raises = true;
    return {};
  case Model::CallInExecutor:
  case Model::Finalize:
    Args = Args.drop_front(!Args.empty());
    [[fallthrough]];
  case Model::AtExit:
  case Model::ExitCallback:
  case Model::CallOnThread:
    if (!Args.empty())
      call(Args.front().May, Args.drop_front(), Site);
    return Callee.Is == Model::AtExit ? First : Values{{Value::Harmless}};
  case Model::Server:
    return {{Value::Made, &objectAt(Site, Model::Server)}};
  case Model::GetStartMethod:
    if (Args.empty())
      return {P.library("multiprocessing")};
    return {P.library(ArrayRef(First) == ArrayRef(P.text("fork"))
                          ? "multiprocessing.fork"
                          : "multiprocessing.spawn")};
  case Model::SetStartMethod:
    note(SetsSpawn, Site[Field::Args].Text != "fork");
    return {};
  default:
    if (api::makesTask(Callee.Is))
      return makeTask(Callee.Is, Name, Args, Site);
    if (Callee.Row && !Callee.Row->Result.empty())
      return {P.library(Callee.Row->Result)};
    return {{Value::Harmless}};
  }
}

} // namespace cudactx::python

// Lowers the calls that have a row in a table of CUDA functions.

#include "python/Signature.h"
#include "python/lower/FunctionLowering.h"

using namespace llvm;

namespace cudactx::python {

using api::Effect;

/// PyCUDA's stack does not have the context that the runtime binds by itself.
/// Where nothing else calls the driver, the engine's stack is PyCUDA's, and so
/// the runtime binds none there.
api::Semantics FunctionLowering::adjustNeed(api::Semantics Api,
                                            api::PythonNeed Needs) const {
  if (Api.isRuntimeWork() && !Unit.File.has(UsesDriver))
    Api.Needs = api::Need::Runtime;
  else if (Needs == api::PythonNeed::Context && Unit.File.has(UsesRuntime) &&
           !Unit.File.has(UsesDriver))
    Api.Needs = api::Need::Expected;
  return Api;
}

ExprId FunctionLowering::callCuda(StringRef Name, const Call &C) {
  const LibraryCall &Callee = P.describe(Name);
  if (!Callee.Row)
    return callDeclared(*Callee.Api, C);
  api::PythonNeed Needs = Callee.Row->Needs;
  if ((Needs == api::PythonNeed::UnlessOnCpu &&
       Unit.File.has(Callee.Api->Library == api::Jax ? KeepsJaxOnCpu
                                                     : KeepsTensorFlowOnCpu)) ||
      (Needs == api::PythonNeed::IfCuda &&
       none_of(C.Args,
               [](const Argument &Given) { return namesGpu(Given.May); }))) {
    // A device that is not known may be a GPU, whose context the runtime binds.
    bool MayBind =
        Unit.File.has(UsesDriver) &&
        (Name.ends_with(".to") || any_of(C.Args, [](const Argument &Given) {
           return Given.Keyword == "device";
         }));
    return callUnknown({{MayBind ? Value::Opaque : Value::Harmless}}, C);
  }

  ir::Op Op{ir::Op::Call, ir::Op::System};
  api::Semantics &Api = Op.Api.emplace(adjustNeed(*Callee.Api, Needs));
  auto Pass = [&](const Argument &Given) {
    Op.Args.push_back({Given.Expr, ir::Argument::Value,
                       Given.Syntax ? dottedName(*Given.Syntax) : ""});
    return static_cast<int8_t>(Op.Args.size() - 1);
  };
  bool IsMethod = Name.contains("()");
  ExprId Output = Unknown;
  if (is_contained(
          {Effect::Create, Effect::Retain, Effect::GetCurrent, Effect::Make},
          Api.Does)) {
    Output = B.newLocal();
    Op.Args.push_back({Output, ir::Argument::Scalar, C.Target});
    Api.Handle = 0;
    if (Api.Kind == api::Resource::Function)
      Api.Source = Pass(C.Receiver);
  } else if (Name.ends_with(".attach")) {
    Api.Handle = Pass({});
  } else if (is_contained({Effect::Push, Effect::Pop, Effect::Destroy},
                          Api.Does)) {
    // None has no such method, so the call has raised.
    if (is_contained(C.Receiver.May, Value{Value::None}))
      assume(C.Receiver.Expr);
    if (Api.Does != Effect::Pop)
      Api.Handle = Pass(C.Receiver);
  } else if (IsMethod && resourceIn(C.Receiver.May) != api::Resource::None) {
    Api.Handle = Pass(C.Receiver);
  } else if (Api.Does == Effect::Free && !C.Args.empty()) {
    Api.Handle = Pass(C.Args.front());
  }
  constexpr size_t MostHandles = 16;
  for (const Argument &Given : ArrayRef(C.Args).take_front(MostHandles)) {
    api::Resource Kind = resourceIn(Given.May);
    if (Api.Library == api::PyCuda && Api.Does != Effect::Make &&
        (Kind == api::Resource::Stream || Given.Keyword == "stream"))
      Api.Stream = Pass(Given);
    else if (Kind != api::Resource::None)
      Pass(Given);
  }
  if (!Api.changesOwnership() && Api.Does != Effect::GetCurrent &&
      !(C.Flags & ir::Op::Destructs))
    mayFail(C);
  emitCall(std::move(Op), C, /*HasResult=*/false);
  if (Output)
    return B.load(Output);
  const Values &Result = meaningOf(C.Syntax).May;
  return !Result.empty() && Result[0].Is == Value::Instance ? C.Receiver.Expr
                                                            : Unknown;
}

/// A function that the options describe.
ExprId FunctionLowering::callDeclared(api::Semantics Api, const Call &C) {
  ir::Op Op{ir::Op::Call, ir::Op::System};
  for (const Argument &Given : C.Args)
    Op.Args.push_back({Given.Expr, ir::Argument::Value,
                       Given.Syntax ? dottedName(*Given.Syntax) : ""});
  ExprId Output = Unknown;
  // It raises in place of returning null.
  if (Api.Handle == api::InResult) {
    Api.Handle = static_cast<int8_t>(Op.Args.size());
    Op.Args.push_back({Output = B.newLocal(), ir::Argument::Scalar, C.Target});
  }
  bool HasStatus = Api.SucceedsOn != api::Success::Always;
  Op.Api = adjustNeed(Api, api::PythonNeed::Nothing);
  ExprId Status = emitCall(std::move(Op), C, HasStatus);
  return Output ? B.load(Output) : Status;
}

/// The object of ctypes that an argument passes the address of.
static const Node &pointee(const Node &Argument) {
  return Argument.Is == Kind::Call ? Argument[Field::Args] : Argument;
}

ExprId FunctionLowering::callCFunction(StringRef Name, bool IsBinding,
                                       const Call &C) {
  Signature Form(Name, C.Args.size(), IsBinding);
  ir::Op Op{ir::Op::Call, ir::Op::System};
  Op.Api = Form.Api;
  ExprId Output = Unknown;
  for (auto [Letter, Index] : zip(Form.Letters, Form.Given)) {
    const Node *Syntax = Index ? C.Args[*Index].Syntax : nullptr;
    if (Letter == 'O' && Syntax) {
      ExprId Address = placeOf(pointee(*Syntax));
      Op.Args.push_back(
          {Address, ir::Argument::Scalar, dottedName(pointee(*Syntax))});
    } else if (Letter == 'O') {
      Op.Args.push_back(
          {Output = B.newLocal(), ir::Argument::Scalar, C.Target});
    } else if (Letter == 'p' && Syntax && Syntax->Is == Kind::Call) {
      Op.Args.push_back({placeOf(pointee(*Syntax)), ir::Argument::Scalar});
    } else {
      Op.Args.push_back({Index ? C.Args[*Index].Expr : Unknown,
                         StringRef("HCSN").contains(Letter)
                             ? ir::Argument::Value
                             : ir::Argument::Number,
                         Syntax ? dottedName(*Syntax) : ""});
    }
  }
  ExprId Status = emitCall(std::move(Op), C, /*HasResult=*/true);
  if (!IsBinding)
    return Status;
  SmallVector<ExprId> Items{Status};
  if (Output)
    Items.resize(Form.HasOtherOutputs ? 1 : 2, B.load(Output));
  return makeTuple(Items, /*HasSize=*/!Form.HasOtherOutputs);
}

void FunctionLowering::setPrimary(const Call &C) {
  ir::Op Op{ir::Op::Call, ir::Op::System};
  // Given a context, it makes that one current.
  Op.Api = api::findRows(C.Args.empty() ? "cudaSetDevice" : "cuCtxSetCurrent")
               .front()
               .semantics();
  Op.Args = {{Unknown}};
  emitCall(std::move(Op), C, /*HasResult=*/false);
}

ExprId FunctionLowering::callExtension(StringRef Name, const Call &C) {
  const ir::Export *Exported = P.describe(Name).Exported;
  if (!Exported)
    return callUnknown({{Value::Opaque}}, C);
  ir::Op Op{ir::Op::Call};
  Op.Callee = Exported->Function;
  bool IsMethod = Name.contains("().");
  bool Constructs = Exported->HasThis && !IsMethod;
  ExprId Object = Constructs ? B.allocate() : C.Receiver.Expr;
  if (Exported->HasThis)
    Op.Flags = ir::Op::HasThis | (Constructs ? ir::Op::Constructs : 0);
  if (Constructs || IsMethod)
    Op.Args.push_back({Object, ir::Argument::Value});
  // Python's values are converted on the way, so C++ gets others.
  emitCall(std::move(Op), C, /*HasResult=*/false);
  return Constructs ? Object : Unknown;
}

} // namespace cudactx::python

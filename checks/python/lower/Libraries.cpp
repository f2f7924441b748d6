// Lowers the calls of the standard library that have a model in Python.def.

#include "python/lower/FunctionLowering.h"

using namespace llvm;

namespace cudactx::python {

/// The call of the argument after the \p Skipped ones, with those that follow.
FunctionLowering::Call FunctionLowering::forward(const Call &C,
                                                 size_t Skipped) {
  Call Inner = C;
  Inner.Receiver = C.Args[Skipped];
  Inner.Args.erase(Inner.Args.begin(), Inner.Args.begin() + Skipped + 1);
  if (const Node *Callee = Inner.Receiver.Syntax) {
    Inner.Name = dottedName(*Callee);
    if (Callee->Is == Kind::Attribute)
      Inner.Receiver = {Inner.Receiver.Expr,
                        meaningOf((*Callee)[Field::Value]).May, "",
                        Callee->find(Field::Value)};
  }
  return Inner;
}

/// The handler becomes a function of its own, which has lost its arguments.
void FunctionLowering::registerAtExit(const Call &C, size_t Skipped) {
  if (C.Args.size() <= Skipped)
    return;
  ArrayRef<Value> Handlers = C.Args[Skipped].May;
  if (!Handlers.empty() &&
      none_of(Handlers, [&](Value V) { return matters(V); }))
    return;
  for (const Argument &Given : drop_begin(C.Args, Skipped))
    escape(Given.Expr, Given.May);
  ir::Op Op{ir::Op::AtExit};
  if (!Handlers.empty()) {
    Call Later = forward(C, Skipped);
    Later.Receiver.Expr = Unknown;
    Later.IsOpen = true;
    for (Argument &Given : Later.Args)
      Given.Expr = Unknown;
    ir::Function Handler{
        ir::deriveSymbol(Out.Id, Twine(Unit.Out.Functions.size())),
        "the exit handler", C.Loc, ir::Function::Role::Lambda};
    Handler.IsInternal = true;
    FunctionLowering Inner(Unit, *Active->Frame, Handler);
    Inner.invoke(Handlers, Later);
    Inner.leave({Kind::Return, C.Loc});
    Inner.B.finish();
    Op.Value = B.function(Handler.Id);
    Unit.Out.Functions.push_back(std::move(Handler));
  }
  emitCall(std::move(Op), C, /*HasResult=*/false);
}

static bool mayBeStatus(ArrayRef<Value> May) {
  return any_of(May, [](Value V) { return V.isLibrary(Status); });
}

static ir::Symbol flagOfStatus(Variable &V) {
  return ir::deriveSymbol(symbolOf(V), "is a status");
}

/// A binding returns its status in a tuple, and one variable may get both.
ExprId FunctionLowering::isStatus(ArrayRef<Value> May, const Node *Syntax) {
  if (mayBeStatus(May) != any_of(May, isTupleWithStatus))
    return B.constant(mayBeStatus(May));
  Variable *Place = Syntax ? meaningOf(*Syntax).Place : nullptr;
  return Place && mayBeStatus(May) ? B.load(B.global(flagOfStatus(*Place)))
                                   : Unknown;
}

void FunctionLowering::noteIfStatus(Variable &V, ArrayRef<Value> New,
                                    const Node *Syntax) {
  if (mayBeStatus(V.Holds) && any_of(V.Holds, isTupleWithStatus))
    B.assign(B.global(flagOfStatus(V)), isStatus(New, Syntax));
}

/// A helper that checks a status may first ask what it has been given.
ExprId FunctionLowering::lowerIsInstance(const Call &C) {
  if (C.Args.size() != 2 || !C.Args[1].Syntax)
    return Unknown;
  ExprId IsStatus = isStatus(C.Args[0].May, C.Args[0].Syntax);
  StringRef Type = C.Args[1].Syntax->Text;
  if (Type == "tuple")
    return B.isZero(IsStatus);
  return Type == "CUresult" || Type == "cudaError_t" ? IsStatus : Unknown;
}

ExprId FunctionLowering::callLibrary(StringRef Name, const Call &C) {
  if (Name.starts_with(ExtensionPrefix))
    return callExtension(Name, C);
  ArrayRef<Node> Syntax = C.Syntax.all(Field::Args);
  Model Is = P.describe(Name).Is;
  switch (Is) {
  case Model::DefaultContext:
    if (!C.Args.empty()) {
      Call Maker = forward(C);
      Maker.Args = {{B.constant(1)}};
      return invoke(C.Args.front().May, Maker);
    }
    [[fallthrough]];
  case Model::Cuda:
    return callCuda(Name, C);
  case Model::Binding:
  case Model::CFunction:
    return callCFunction(Name, Is == Model::Binding, C);
  case Model::SetPrimary:
    setPrimary(C);
    return Unknown;
  case Model::FirstArgument:
  case Model::Closing:
    return C.Args.empty() ? B.constant(0) : C.Args.front().Expr;
  case Model::Length:
    return !C.Args.empty() && countParts(C.Args.front().May)
               ? B.load(C.Args.front().Expr, ir::builtin::Size)
               : Unknown;
  case Model::IsInstance:
    return lowerIsInstance(C);
  case Model::GetAttribute:
  case Model::HasAttribute: {
    if (Syntax.size() < 2 || Syntax[1].Literal != Node::String ||
        Syntax[0].Is == Kind::Call || !meaningOf(Syntax[1]).Place)
      return Unknown;
    ExprId Found = lowerAttribute(Syntax[0], Syntax[1]);
    return Is == Model::GetAttribute ||
                   any_of(meaningOf(Syntax[1]).May, isContext)
               ? Found
               : Unknown;
  }
  case Model::Super:
    return Active->Frame->hasSelf()
               ? B.load(addressOf(*Active->Frame->Parameters.front()))
               : Unknown;
  case Model::ImportByName:
    lowerImport(C.Syntax);
    return Unknown;
  case Model::Exit:
    B.Here = C.Loc;
    raise({ir::deriveSymbol(ir::NoSymbol, "SystemExit")}, "SystemExit");
    return Unknown;
  case Model::Abort:
    return emitCall({ir::Op::Call, ir::Op::System | ir::Op::NoReturn}, C,
                    false);
  case Model::AtExit:
  case Model::Finalize:
    registerAtExit(C, Is == Model::Finalize);
    return Unknown;
  case Model::ExitCallback:
    // Outside a `with` it runs whenever the stack is closed.
    registerAtExit(C, 0);
    [[fallthrough]];
  case Model::Opaque:
  case Model::EnterContext:
    loseSight(C);
    return Unknown;
  case Model::Fork:
    return fork(C);
  case Model::CallOnThread:
    if (!C.Args.empty())
      start(Model::Thread, "", forward(C),
            [&](const Call &Inner) { invoke(C.Args.front().May, Inner); });
    return Unknown;
  case Model::CallInExecutor:
    // Another executor than the default may have an initialiser, or processes.
    if (C.Args.size() > 1 && Syntax.size() > 1 &&
        Syntax[0].Literal == Node::None)
      start(Model::Thread, "", forward(C, 1),
            [&](const Call &Inner) { invoke(C.Args[1].May, Inner); });
    else if (C.Args.size() > 1 &&
             any_of(C.Args[1].May, [&](Value V) { return matters(V); }))
      loseSight(C);
    return Unknown;
  default:
    if (api::makesTask(Is))
      return makeTask(Is, C);
    return callUnknown({{Value::Harmless}}, C);
  }
}

} // namespace cudactx::python

// Lowers the ways out of a piece of code: jumps, returns and exceptions.

#include "python/lower/FunctionLowering.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudactx::python {

void FunctionLowering::leave(const Exit &How) {
  // A clean-up runs outside its own region, and may leave in its turn.
  SaveAndRestore KeptRegions(Regions);
  SaveAndRestore KeptActive(Active);
  while (!Regions.empty()) {
    Region Inner = Regions.back();
    Regions.pop_back();
    Active = Inner.In;
    if (Inner.Is == Region::Cleanup) {
      Inner.Run();
      continue;
    }
    bool Returns = How.Is == Kind::Return;
    if (Inner.Is == Region::Handlers || (Inner.Is == Region::Loop && Returns))
      continue;
    if (Inner.Is == Region::WithBody) {
      Inner.Pending->push_back(How);
      B.assign(Inner.Choice, B.constant(Inner.Pending->size()));
    }
    if (Inner.Is == Region::Loop)
      B.jump(How.Is == Kind::Break ? Inner.Break : Inner.Continue, How.Loc);
    else
      B.jump(Inner.Break);
    return;
  }
  B.Here = How.Loc;
  B.terminate(ir::Terminator::Return,
              Out.Result == ir::Function::ResultKind::Void ? Unknown
                                                           : How.Result);
}

BlockId FunctionLowering::landing() {
  for (Region &Inner : reverse(Regions))
    if (Inner.Is == Region::Cleanup || Inner.Is == Region::Handlers)
      return Inner.Landing;
  return ir::NoBlock;
}

void FunctionLowering::unwind() {
  if (BlockId Target = landing(); Target != ir::NoBlock)
    B.jump(Target);
  else
    B.terminate(ir::Terminator::Resume);
}

void FunctionLowering::withCleanup(const std::function<void()> &Cleanup,
                                   Action Body) {
  BlockId Landing = B.newBlock(), After = B.newBlock();
  Regions.push_back({Region::Cleanup, Active, Cleanup});
  Regions.back().Landing = Landing;
  Body();
  Regions.pop_back();
  Cleanup();
  B.jump(After);
  B.enter(Landing);
  Cleanup();
  unwind();
  B.enter(After);
}

static ir::Symbol exceptionNamed(StringRef Name) {
  return ir::deriveSymbol(ir::NoSymbol, Name == "IOError" ? "OSError" : Name);
}

/// The built-in class that one derives from; empty for the root.
static StringRef baseOfException(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("BaseException", "")
      .Case("Exception", "BaseException")
      .Case("SystemExit", "BaseException")
      .Case("KeyboardInterrupt", "BaseException")
      .Case("GeneratorExit", "BaseException")
      .Case("KeyError", "LookupError")
      .Case("IndexError", "LookupError")
      .Case("FileNotFoundError", "OSError")
      .Case("PermissionError", "OSError")
      .Case("TimeoutError", "OSError")
      .Case("ConnectionError", "OSError")
      .Case("ModuleNotFoundError", "ImportError")
      .Case("ZeroDivisionError", "ArithmeticError")
      .Case("OverflowError", "ArithmeticError")
      .Default("Exception");
}

/// A class of the project goes by the name in its definition.
static StringRef nameOfException(const Node &Type, ArrayRef<Value> May) {
  return May.size() == 1 && May[0].Is == Value::Class
             ? May[0].scope().Syntax->Text
             : Type.Text;
}

void FunctionLowering::raise(std::vector<ir::Symbol> Types, StringRef Name,
                             uint16_t Flags) {
  ir::Op Throw{ir::Op::Throw, Flags};
  Throw.CaughtAs = std::move(Types);
  Throw.Name = Name;
  B.emit(std::move(Throw));
  unwind();
}

void FunctionLowering::lowerRaise(const Node &S, uint16_t Flags) {
  const Node &Raised = S[Field::Exc];
  const Node &Type = Raised.Is == Kind::Call ? Raised[Field::Func] : Raised;
  for (const Node &Given : Raised.all(Field::Args))
    lower(Given);
  B.Here = locate(S.Begin);
  if (!S.find(Field::Exc))
    return raise({}, "raise");
  // It marks a method that is there to be overridden.
  if (Type.Text == "NotImplementedError" && Raised.Is != Kind::Attribute &&
      Active->Frame->Syntax->all(Field::Body).size() <= 2)
    return B.terminate(ir::Terminator::Unreachable);
  const Values &May = meaningOf(Type).May;
  SmallVector<StringRef> Names{nameOfException(Type, May)};
  if (May.size() == 1 && May[0].Is == Value::Class)
    for (Scope *Class : May[0].scope().lineage())
      for (const Node &Base : Class->Syntax->all(Field::Bases))
        Names.push_back(
            nameOfException(Base, Class->Frame->meaningOf(Base).May));
  for (size_t I = 0; I < Names.size(); ++I)
    if (StringRef Base = baseOfException(Names[I]);
        !Base.empty() && !is_contained(Names, Base))
      Names.push_back(Base);
  std::vector<ir::Symbol> Types;
  transform(Names, std::back_inserter(Types), exceptionNamed);
  raise(std::move(Types), Names[0] == "SystemExit" ? Names[0] : "raise", Flags);
}

/// A failing call is an exit only for the sake of a handler that expects it.
void FunctionLowering::mayFail(const Call &C) {
  if (none_of(Regions, [](const Region &R) { return R.CatchesFailures; }))
    return;
  ir::Op Failure{ir::Op::Call, ir::Op::System | ir::Op::MayBeCaught};
  Failure.Callee = ir::deriveSymbol(ir::NoSymbol, "failure");
  emitCall(std::move(Failure), C, /*HasResult=*/false);
}

static ArrayRef<Node> typesOf(const Node &Handler) {
  const Node &Type = Handler[Field::Type];
  return Type.Is == Kind::Tuple ? Type.Children : Handler.all(Field::Type);
}

/// Any other exception goes on in the current block.
void FunctionLowering::catchOneOf(ArrayRef<Node> Types, BlockId Caught,
                                  ir::Location Loc) {
  for (size_t I = 0; I < std::max<size_t>(Types.size(), 1); ++I) {
    BlockId Next = B.newBlock();
    StringRef Name = Types.empty()
                         ? "BaseException"
                         : nameOfException(Types[I], meaningOf(Types[I]).May);
    B.terminate({ir::Terminator::Catch, false, Unknown, Caught, Next,
                 Name == "BaseException" ? ir::NoSymbol : exceptionNamed(Name),
                 Loc});
    B.enter(Next);
  }
}

void FunctionLowering::suppress(ArrayRef<Node> Types, Action Body) {
  Region Inside{Region::Handlers, Active};
  Inside.Landing = B.newBlock();
  Regions.push_back(Inside);
  Body();
  Regions.pop_back();
  BlockId After = B.newBlock();
  B.jump(After);
  B.enter(Inside.Landing);
  catchOneOf(Types, After, B.Here);
  unwind();
  B.enter(After);
}

void FunctionLowering::lowerHandlers(const Node &S) {
  auto Handlers = make_filter_range(S.all(Field::Handlers), [&](const Node &H) {
    return !P.DeadHandlers.contains(&H);
  });
  Region Body{Region::Handlers, Active};
  Body.Landing = B.newBlock();
  for (const Node &Handler : Handlers)
    Body.CatchesFailures |=
        typesOf(Handler).empty() ||
        any_of(typesOf(Handler), [&](const Node &T) {
          return is_contained({"BaseException", "Exception", "RuntimeError",
                               "KeyboardInterrupt"},
                              T.Text) ||
                 any_of(meaningOf(T).May, [](Value V) {
                   return V.name().starts_with("pycuda.");
                 });
        });
  Regions.push_back(Body);
  lower(S.all(Field::Body));
  Regions.pop_back();
  lower(S.all(Field::OrElse));
  BlockId After = B.newBlock();
  B.jump(After);
  B.enter(Body.Landing);
  for (const Node &Handler : Handlers) {
    BlockId Caught = B.newBlock(), Passed = B.newBlock();
    catchOneOf(typesOf(Handler), Caught, locate(Handler.Begin));
    B.jump(Passed);
    B.enter(Caught);
    lower(Handler.all(Field::Body));
    B.jump(After);
    B.enter(Passed);
  }
  unwind();
  B.enter(After);
}

void FunctionLowering::lowerTry(const Node &S) {
  auto Body = [&] {
    if (S.find(Field::Handlers))
      lowerHandlers(S);
    else
      lower(S.all(Field::Body));
  };
  if (!S.find(Field::FinalBody))
    return Body();
  // Each exit has a copy of the clause, and so of every clause nested in it.
  constexpr unsigned DeepestClause = 6;
  withCleanup(
      [&] {
        SaveAndRestore Nested(Depth, Depth + 1);
        if (Depth < DeepestClause)
          lower(S.all(Field::FinalBody));
        else
          Out.IsBroken = true;
      },
      Body);
}

} // namespace cudactx::python

// Lowers `with`: for a class, for a generator, and for an ExitStack.

#include "python/lower/FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudactx::python {

/// The generator's own code runs around the body, so an exception in the body
/// meets the generator's handlers. Any other exit first lets it finish.
void FunctionLowering::inlineGenerator(Scope &Generator, const Call &C,
                                       bool IsBound, const Node *Target,
                                       ArrayRef<Node> Text, Action Body) {
  SmallVector<ExprId> Parameters = bindArguments(Generator, C, IsBound);
  for (ExprId &Address : Parameters) {
    ExprId Given = std::exchange(Address, B.newLocal());
    B.assign(Address, Given);
  }
  std::vector<Exit> Pending;
  ExprId Choice = B.newLocal();
  B.assign(Choice, B.constant(0));

  Activation *Caller = Active;
  auto Yield = [&](ExprId Yielded, const Node &At) {
    ir::Location Loc = locate(At.Begin);
    SaveAndRestore Outside(Active, Caller);
    if (!Text.empty() && Caller->Frame->File == &Unit.File)
      Unit.Out.Spelling.InlinedBodies.push_back(
          {Loc, {Text.front().Begin, Text.back().End}});
    if (Target)
      assign(*Target, Yielded, Generator.Yields.Holds);
    Region Inside{Region::WithBody, Caller, nullptr, B.newBlock()};
    Inside.Pending = &Pending;
    Inside.Choice = Choice;
    Regions.push_back(Inside);
    Body();
    Regions.pop_back();
    B.enter(Inside.Break);
  };
  Activation Inner{&Generator, {}, Yield};
  BlockId End = B.newBlock();
  {
    SaveAndRestore Inside(Active, &Inner);
    SaveAndRestore Nested(Depth, Depth + 1);
    bindParameters(Parameters);
    Regions.push_back({Region::Generator, Active, nullptr, End});
    lowerBody();
    Regions.pop_back();
  }
  B.enter(End);
  for (auto [Index, How] : enumerate(Pending))
    when(B.binary(Operator::Equal, B.load(Choice), B.constant(Index + 1)),
         [&, &How = How] { leave(How); });
}

/// \p Text is the source of the body, if that is written out in one piece.
void FunctionLowering::manage(const Node &Manager, const Node *Target,
                              ArrayRef<Node> Text, Action Body) {
  // Each `yield` has a copy of the body.
  constexpr unsigned DeepestGenerator = 4;
  const Values &May = meaningOf(Manager).May;
  const Values &Callees = meaningOf(Manager[Field::Func]).May;
  if (Callees.size() == 1 && Callees[0].isFunction() &&
      Depth < DeepestGenerator)
    if (Scope &Generator = Callees[0].scope();
        Generator.Decoration == Model::ContextManager && Generator.Matters)
      return inlineGenerator(Generator, prepare(Manager),
                             Callees[0].Is == Value::Method, Target, Text,
                             Body);

  ExprId Object = B.snapshot(lower(Manager));
  Call C{Manager, locate(Manager.Begin), "with", {Object, May}};
  ArrayRef<Value> Receivers = May;
  bool Closes = May.size() == 1 && May[0].Is == Value::Made &&
                May[0].object().Is == Model::Closing;
  if (Closes)
    C.Receiver.May = Receivers = May[0].object().Target.Holds;
  bool IsFollowed = any_of(Receivers, [](Value V) {
    return V.Is == Value::Instance && V.scope().ReachesCuda;
  });
  // A manager from out of sight may make a context current.
  if (May.empty() || any_of(May, [](Value V) {
        return V.Is == Value::Opaque ||
               (V.Is == Value::Generator && V.scope().ReachesCuda);
      }))
    loseSight(C);
  ExprId Entered = Object;
  if (IsFollowed && !Closes)
    for (StringRef Name : {"__enter__", "__aenter__"})
      if (ExprId Result = invokeMethod(Receivers, Name, C))
        Entered = Result;
  if (Target)
    assign(*Target, Entered, meaningOf(*Target).May);
  if (!IsFollowed)
    return Body();
  withCleanup(
      [&] {
        if (Closes)
          invokeMethod(Receivers, "close", C);
        else
          for (StringRef Name : {"__exit__", "__aexit__"})
            invokeMethod(Receivers, Name, C);
      },
      Body);
}

/// What a statement of the body gives the stack lasts for the rest of the body.
void FunctionLowering::lowerExitStack(ArrayRef<Node> Body) {
  for (; !Body.empty(); Body = Body.drop_front()) {
    const Node &S = Body.front(), &Given = S[Field::Value];
    const Values &Callees = meaningOf(Given[Field::Func]).May;
    Model Is = Callees.size() == 1 && Given.find(Field::Args) &&
                       (S.Is == Kind::Expr || S.Is == Kind::Assign)
                   ? P.modelOf(Callees[0])
                   : Model::Inert;
    auto Rest = [&] { lowerExitStack(Body.drop_front()); };
    if (Is == Model::EnterContext)
      return manage(Given[Field::Args], S.find(Field::Targets),
                    Body.drop_front(), Rest);
    if (Is == Model::ExitCallback) {
      Call C = prepare(Given);
      for (Argument &Kept : C.Args)
        Kept.Expr = B.snapshot(Kept.Expr);
      Call Later = forward(C);
      return withCleanup([&] { invoke(C.Args.front().May, Later); }, Rest);
    }
    lowerStatement(S);
  }
}

/// Whether the body of an ExitStack saves its callbacks for later.
static bool keepsCallbacks(ArrayRef<Node> Body) {
  bool Found = false;
  for (const Node &S : Body)
    walk(S, [&](const Node &N) {
      Found |= N.Is == Kind::Attribute && N.Text == "pop_all";
      return !Found;
    });
  return Found;
}

void FunctionLowering::lowerWith(ArrayRef<Node> Items, ArrayRef<Node> Body) {
  if (Items.empty())
    return keepsCallbacks(Body) ? lower(Body) : lowerExitStack(Body);
  const Node &Manager = Items.front()[Field::ContextExpr];
  if (const Values &Callees = meaningOf(Manager[Field::Func]).May;
      Callees.size() == 1 && P.modelOf(Callees[0]) == Model::Suppress)
    return suppress(Manager.all(Field::Args),
                    [&] { lowerWith(Items.drop_front(), Body); });
  manage(Manager, Items.front().find(Field::OptionalVars), Body,
         [&] { lowerWith(Items.drop_front(), Body); });
}

} // namespace cudactx::python

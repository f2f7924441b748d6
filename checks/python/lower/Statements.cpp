// Lowers assignments, conditions and loops.

#include "python/lower/FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudactx::python {

void FunctionLowering::lower(ArrayRef<Node> Statements) {
  for (const Node &S : Statements)
    lowerStatement(S);
}

void FunctionLowering::assign(const Node &Target, ExprId New,
                              ArrayRef<Value> May) {
  if (Target.isSequence()) {
    bool IsTuple = countParts(May) && none_of(Target.Children, [](auto &Part) {
                     return Part.Is == Kind::Starred;
                   });
    New = B.snapshot(New);
    if (!IsTuple)
      escape(New, May);
    for (auto [Position, Part] : enumerate(Target.Children))
      assign(Part, IsTuple ? itemOf(New, Position) : Unknown,
             meaningOf(Part).May);
    return;
  }
  Variable *Place = meaningOf(Target).Place;
  ExprId Address = placeOf(Target);
  B.Here = locate(Target.Begin);
  if (!Address)
    return escape(New, May);
  if (Place)
    noteIfStatus(*Place, May);
  bool IsOwner = Target.Is == Kind::Name && Place && isOwner(*Place);
  ExprId Old = IsOwner ? B.snapshot(B.load(Address)) : Unknown;
  B.assign(Address, New);
  if (IsOwner)
    destroy(*Place, Old);
}

void FunctionLowering::lowerIf(const Node &S) {
  Scope *Main = Active->Frame->File->Main;
  if (Main && Main->Syntax == &S) {
    if (!RunsAsScript)
      return lower(S.all(Field::OrElse));
    SaveAndRestore Inside(Active->Frame, Main);
    return lower(S.all(Field::Body));
  }
  BlockId Then = B.newBlock(), Else = B.newBlock(), After = B.newBlock();
  branch(S[Field::Test], Then, Else, S);
  B.enter(Then);
  lower(S.all(Field::Body));
  B.jump(After);
  B.enter(Else);
  if (S.Role == Field::OrElse && S[Field::OrElse].Is == Kind::Raise &&
      S[Field::Test][Field::Comparators].Literal == Node::String)
    lowerRaise(S[Field::OrElse], ir::Op::RejectsChoice);
  else
    lower(S.all(Field::OrElse));
  B.enter(After);
}

/// Unless it is a `while`, it runs any number of times.
void FunctionLowering::lowerLoop(const Node *While, Action Body,
                                 ArrayRef<Node> OrElse) {
  BlockId Head = B.newBlock(), Inside = B.newBlock(), Else = B.newBlock(),
          After = B.newBlock();
  B.enter(Head);
  if (While)
    branch((*While)[Field::Test], Inside, Else, *While);
  else
    B.branch(Unknown, Inside, Else);
  B.enter(Inside);
  Regions.push_back({Region::Loop, Active, nullptr, After, Head});
  Body();
  Regions.pop_back();
  B.jump(Head);
  B.enter(Else);
  lower(OrElse);
  B.enter(After);
}

/// A loop that only pops may well run once for each push.
void FunctionLowering::loseCountOfPops(const Node &Loop) {
  if (!Active->Frame->Pops && !Out.IsModuleBody)
    return;
  Values Callees;
  // A pop on the way out of the loop runs only once.
  bool Leaves = false;
  walk(Loop, [&](const Node &N) {
    if (N.Is == Kind::Call)
      append_range(Callees, meaningOf(N[Field::Func]).May);
    Leaves |= N.Is == Kind::Return || N.Is == Kind::Raise;
    return !N.isFunction();
  });
  if (!Leaves && stackEffectsOf(Callees) == std::pair(false, true))
    loseSight({Loop, locate(Loop.Begin), "the loop"});
}

void FunctionLowering::lowerMatch(const Node &S) {
  lower(S[Field::Subject]);
  BlockId After = B.newBlock();
  for (const Node &Case : S.all(Field::Cases))
    B.when(Unknown, [&] {
      lower(Case.all(Field::Body));
      B.jump(After);
    });
  B.enter(After);
}

void FunctionLowering::lowerStatement(const Node &S) {
  ir::Location Loc = B.Here = locate(S.Begin);
  const Node &Assigned = S[Field::Value];
  switch (S.Is) {
  case Kind::Expr:
    lower(Assigned);
    return;
  case Kind::Assign:
  case Kind::AnnAssign: {
    ArrayRef<Node> Targets =
        S.all(S.Is == Kind::Assign ? Field::Targets : Field::Target);
    if (!S.find(Field::Value))
      return;
    ExprId New = lower(Assigned, Targets.data());
    for (const Node &Target : Targets)
      assign(Target, New, meaningOf(Assigned).May);
    return;
  }
  case Kind::AugAssign: {
    ExprId Change = lower(Assigned), Address = placeOf(S[Field::Target]);
    Kind Op = S[Field::Op].Is;
    bool Counts = Assigned.Literal == Node::Integer &&
                  (Op == Kind::Add || Op == Kind::Sub);
    if (Address)
      B.assign(Address, Counts ? B.binary(Op == Kind::Add ? Operator::Add
                                                          : Operator::Subtract,
                                          B.load(Address), Change)
                               : Unknown);
    return;
  }
  case Kind::Delete:
    for (const Node &Target : S.all(Field::Targets))
      assign(Target, B.constant(0), {});
    return;
  case Kind::Return:
    return leave(
        {S.Is, Loc,
         S.find(Field::Value) ? B.snapshot(lower(Assigned)) : B.constant(0)});
  case Kind::Break:
  case Kind::Continue:
    return leave({S.Is, Loc});
  case Kind::If:
    return lowerIf(S);
  case Kind::While:
    lowerLoop(&S, [&] { lower(S.all(Field::Body)); }, S.all(Field::OrElse));
    return loseCountOfPops(S);
  case Kind::For:
    lower(S[Field::Iter]);
    lowerLoop(
        nullptr,
        [&] {
          assign(S[Field::Target], Unknown, {});
          lower(S.all(Field::Body));
        },
        S.all(Field::OrElse));
    return loseCountOfPops(S);
  case Kind::Match:
    return lowerMatch(S);
  case Kind::With:
    return lowerWith(S.all(Field::Items), S.all(Field::Body));
  case Kind::Try:
    return lowerTry(S);
  case Kind::Raise:
    return lowerRaise(S);
  case Kind::Assert: {
    BlockId Fails = B.newBlock(), Holds = B.newBlock();
    branch(S[Field::Test], Holds, Fails, S);
    B.enter(Fails);
    B.terminate(ir::Terminator::Unreachable);
    return B.enter(Holds);
  }
  case Kind::Import:
  case Kind::ImportFrom:
    return lowerImport(S);
  case Kind::ClassDef:
    return lower(S.all(Field::Body));
  case Kind::FunctionDef:
    // Which of its definitions a name has decides what is called.
    if (const auto &[May, Place] = meaningOf(S);
        Place && Place->Holds.size() > 1 && May.size() == 1 &&
        May[0].Is == Value::Function)
      if (ExprId Address = addressOf(*Place))
        B.assign(Address, constant(May[0].scope().Id));
    return;
  default:
    return;
  }
}

} // namespace cudactx::python

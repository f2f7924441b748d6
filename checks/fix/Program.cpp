// What a fix can ask about the program and its source text.

#include "fix/Program.h"
#include "model/Heuristics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::fix {

Source sourceOf(const Site &In) {
  const ir::Location *Anchor = In.Op ? &In.Op->Loc : nullptr;
  for (const ir::Block &B : In.Function->Blocks)
    if (!Anchor && B.End.Is == ir::Terminator::Return)
      Anchor = &B.End.Loc;
  Source Innermost{In};
  for (const Body &Text : In.Unit->Spelling.Bodies)
    if (Anchor && !Text.Text.empty() &&
        Source{In, &Text}.isIn(*Anchor, Text.Range))
      Innermost.Text = &Text;
  return Innermost;
}

SmallVector<const Node *> Source::enclosing(uint32_t Offset) const {
  SmallVector<const Node *> Around;
  for (const Node &N : Text->Outline)
    if (N.Layout.Range.contains(Offset))
      Around.push_back(&N);
  return Around;
}

SmallVector<const Node *> Source::statementsOf(Span Block) const {
  SmallVector<const Node *> Inside;
  for (const Node &N : Text->Outline)
    if (N.Layout.Block.Begin == Block.Begin && N.Layout.Block.End == Block.End)
      Inside.push_back(&N);
  return Inside;
}

const ExitStatement *Source::exitAt(const ir::Location &Loc) const {
  for (const ExitStatement &Exit : In.Unit->Spelling.Exits)
    if (isSameLocation(Exit.Loc, Loc))
      return &Exit;
  return nullptr;
}

const Local *Source::lookUp(StringRef Name, uint32_t Offset) const {
  const Local *Innermost = nullptr;
  for (const Local &V : Text->Variables)
    if (V.Name == Name && V.Scope.contains(Offset))
      Innermost = &V;
  return Innermost;
}

std::optional<int64_t> Source::numberOf(StringRef Name, uint32_t Offset) const {
  const ir::Function &F = *In.Function;
  const Local *Visible = lookUp(Name, Offset);
  for (auto [Number, Declaration] : enumerate(F.Declarations))
    if (Number >= F.Parameters.size() && Visible &&
        Visible->DeclaredAt == Declaration.Offset)
      return Number;
  // A lambda's first parameter is its closure, and not the `this` of its text.
  for (auto [Number, Parameter] : enumerate(F.Parameters))
    if (Parameter.Name == Name && !Name.empty() &&
        (Number > 0 || F.Is != ir::Function::Role::Lambda))
      return Number;
  return std::nullopt;
}

SmallVector<StringRef> namesIn(StringRef Code) {
  auto IsLetter = [](char C) { return isAlnum(C) || C == '_'; };
  SmallVector<StringRef> Names;
  while (!Code.empty()) {
    StringRef Gap = Code.take_until(IsLetter);
    StringRef Name = Code.substr(Gap.size()).take_while(IsLetter);
    if (!Name.empty() && !Gap.ends_with(".") && !Gap.ends_with("->"))
      Names.push_back(Name);
    Code = Code.substr(Gap.size() + Name.size());
  }
  return Names;
}

bool Source::meansTheSame(StringRef Code, uint32_t From, uint32_t To) const {
  return all_of(namesIn(Code), [&](StringRef Name) {
    return lookUp(Name, From) == lookUp(Name, To);
  });
}

std::vector<const ir::Op *> Source::operations(Span Part) const {
  std::vector<const ir::Op *> Found;
  for (const ir::Block &B : In.Function->Blocks)
    for (const ir::Op &Op : B.Ops)
      if (isIn(Op.Loc, Part))
        Found.push_back(&Op);
  return Found;
}

bool Source::isImplicitDestructor(const ir::Op &Op) const {
  // A `delete` frees the object at the same place.
  return Op.has(ir::Op::Destructs) &&
         none_of(operations({Op.Loc.Offset, Op.Loc.Offset + 1}),
                 [](const ir::Op *Other) { return Other->Is == ir::Op::Free; });
}

const ir::Op *Source::destructorOf(const ir::Op &Constructs) const {
  for (const ir::Op *Op : operations(Text->Range))
    if (Op->has(ir::Op::Destructs) &&
        Op->Args[0].Expr == Constructs.Args[0].Expr)
      return Op;
  return nullptr;
}

std::vector<const UncompiledCall *> EditableCall::alternatives() const {
  std::vector<const UncompiledCall *> Alternatives;
  for (const UncompiledCall &Other : syntax().UncompiledCalls)
    if (Other.Loc.File == Text->Loc.File &&
        Other.AlternativeOf == Text->Range.Begin)
      Alternatives.push_back(&Other);
  return Alternatives;
}

bool EditableCall::isStatement() const {
  return Text->Is > Call::Form::Expression && Text->Is != Call::Form::Address &&
         all_of(alternatives(), std::mem_fn(&UncompiledCall::HasSameStatement));
}

static const Call *spellingOf(const Site &At) {
  for (const Call &C : At.Unit->Spelling.Calls)
    if (isSameLocation(C.Loc, At.Op->Loc))
      return &C;
  return nullptr;
}

const char *whyNotEditable(const Site &At) {
  const Call *C = spellingOf(At);
  if (At.Unit->Files[At.Op->Loc.File].IsSystem)
    return "is in a system header";
  if (!C || At.Unit->Spelling.Bodies[C->Body].Text.empty())
    return "is not written where it can be edited";
  if (C->Is == Call::Form::InMacro)
    return "is in the body of a macro";
  if (C->Is == Call::Form::Split)
    return "has a preprocessor directive among its arguments";
  const std::optional<api::Semantics> &Api = At.Op->Api;
  if (Api && C->Is != Call::Form::Address &&
      std::max({Api->Handle, Api->Device, Api->Flags, Api->Parameters}) >=
          static_cast<int>(C->Args.size()))
    return "does not take the driver's own arguments";
  return nullptr;
}

EditableCall editableCallAt(const Site &At) {
  return {At, At && !whyNotEditable(At) ? spellingOf(At) : nullptr};
}

EditableCall macroCallAt(const Site &At) {
  const Call *C = spellingOf(At);
  bool HasName = C && C->Is == Call::Form::InMacro && !C->Range.empty() &&
                 !At.Unit->Spelling.Bodies[C->Body].Text.empty();
  return {At, HasName ? C : nullptr};
}

std::vector<Site> Program::findAll(const Site &Near, Test Wanted) const {
  std::vector<Site> Found;
  for (ir::FunctionId F = 0; F < Linked.size(); ++F)
    if (Linked.mayBeLinked(Near.Unit, Linked[F].In))
      for (const ir::Block &B : Linked[F]->Blocks)
        for (const ir::Op &Op : B.Ops)
          if (Wanted(Op))
            Found.push_back({Linked[F].In, Linked[F].Item, &Op});
  return Found;
}

bool Program::reaches(const ir::Unit *In, const ir::Op &Op, Test Wanted) const {
  SetVector<ir::FunctionId> Reached;
  if (ir::FunctionId F = Linked.findFunction(In, Op.Callee);
      F != ir::NoFunction)
    Reached.insert(F);
  for (size_t I = 0; I < Reached.size(); ++I) {
    for (const ir::Block &B : Linked[Reached[I]]->Blocks)
      if (any_of(B.Ops, Wanted))
        return true;
    for (ir::FunctionId Callee : Graph.callees(Reached[I]))
      Reached.insert(Callee);
  }
  return Wanted(Op);
}

bool Program::isOpaque(const ir::Unit *In, const ir::Op &Op) const {
  return Op.Is == ir::Op::Call && !Op.Api && !Op.has(ir::Op::System) &&
         !Op.has(ir::Op::Logs) &&
         Linked.findFunction(In, Op.Callee) == ir::NoFunction;
}

bool Program::frees(const Site &At, int64_t Local, unsigned Depth) const {
  // The address counts too, as in `av_freep(&state)`.
  auto LocalIn = [&](ir::ExprId Id) {
    const std::vector<ir::Expr> &Exprs = At.Function->Exprs;
    while (Exprs[Id].Is == ir::Expr::Load)
      Id = Exprs[Id].Left;
    return Exprs[Id].Is == ir::Expr::Local ? Exprs[Id].Value : -1;
  };
  auto IsGiven = [&](ir::ExprId Id) {
    return LocalIn(Id) == Local ||
           any_of(At.Function->Blocks, [&](const ir::Block &B) {
             return any_of(B.Ops, [&](const ir::Op &Copy) {
               return Copy.Is == ir::Op::Assign && LocalIn(Id) >= 0 &&
                      LocalIn(Copy.Dest) == LocalIn(Id) &&
                      LocalIn(Copy.Value) == Local;
             });
           });
  };
  if (At.Op->Is == ir::Op::Free)
    return IsGiven(At.Op->Value);
  constexpr unsigned MostCalls = 3;
  ir::FunctionId Callee = Linked.findFunction(At.Unit, At.Op->Callee);
  for (auto [Position, Arg] : enumerate(At.Op->Args)) {
    if (!IsGiven(Arg.Expr) || At.Op->Api)
      continue;
    if (Callee == ir::NoFunction)
      return model::matchesName(model::Heuristic::CleanupName, At.Op->Name);
    for (const ir::Block &B : Linked[Callee]->Blocks)
      for (const ir::Op &Inner : B.Ops)
        if (Depth < MostCalls &&
            frees({Linked[Callee].In, Linked[Callee].Item, &Inner}, Position,
                  Depth + 1))
          return true;
  }
  return false;
}

/// The fields and globals that are read to find the table of \p Call.
static SmallVector<int64_t> pathToTable(const Site &Call) {
  SmallVector<int64_t> Symbols;
  for (ir::ExprId Id = Call ? Call.Op->Table : ir::NoExpr; Id != ir::NoExpr;) {
    const ir::Expr &Part = Call.Function->Exprs[Id];
    if (Part.Is == ir::Expr::Field || Part.Is == ir::Expr::Global)
      Symbols.push_back(Part.Value);
    Id = Part.Left;
  }
  return Symbols;
}

Program::OpSet Program::findTableClears(const Site &Call) const {
  SmallVector<int64_t> Symbols = pathToTable(Call);
  OpSet Clears;
  for (ir::FunctionId F = 0; !Symbols.empty() && F < Linked.size(); ++F) {
    const std::vector<ir::Expr> &Exprs = Linked[F]->Exprs;
    auto IsAddress = [&](ir::ExprId Id) {
      return (Exprs[Id].Is == ir::Expr::Field ||
              Exprs[Id].Is == ir::Expr::Global) &&
             is_contained(Symbols, Exprs[Id].Value);
    };
    auto IsGiven = [&](ir::ExprId Id) {
      return IsAddress(Exprs[Id].Is == ir::Expr::Load ? Exprs[Id].Left : Id);
    };
    auto IsClear = [&](const ir::Op &Op) {
      if (Op.Is == ir::Op::Assign)
        return IsAddress(Op.Dest) && Exprs[Op.Value].Is == ir::Expr::Constant;
      if (Op.Is == ir::Op::Free)
        return IsGiven(Op.Value);
      return Op.Is == ir::Op::Call && !Op.Api && Op.Args.size() == 1 &&
             IsGiven(Op.Args[0].Expr) &&
             model::matchesName(model::Heuristic::CleanupName, Op.Name);
    };
    for (const ir::Block &B : Linked[F]->Blocks)
      for (const ir::Op &Op : make_filter_range(B.Ops, IsClear))
        Clears.insert(&Op);
  }
  return Clears;
}

const Node *Program::findFree(const Source &In, StringRef Code, Span Part,
                              bool Reaching, const OpSet &Clears) const {
  auto IsClear = [&](const ir::Op &Op) { return Clears.contains(&Op); };
  SmallVector<int64_t> Locals;
  for (StringRef Name : namesIn(Code))
    if (StringRef Rest = Code.substr(Name.end() - Code.begin());
        Rest.starts_with("->") || Rest.starts_with("["))
      if (std::optional<int64_t> Number = In.numberOf(Name, Part.End - 1))
        Locals.push_back(*Number);
  for (const ir::Op *Op : In.operations(Part)) {
    bool Frees = any_of(Locals, [&](int64_t Local) {
      return frees({In.In.Unit, In.In.Function, Op}, Local);
    });
    Frees |= !Clears.empty() && reaches(In.In.Unit, *Op, IsClear);
    const Node *At = Frees ? In.statementAt(Op->Loc.Offset) : nullptr;
    if (!At)
      continue;
    if (!Reaching ||
        none_of(In.statementsOf(At->Layout.Block), [&](const Node *Next) {
          return Next->Layout.Range.Begin >= At->Layout.Range.Begin &&
                 Next->Layout.Range.End <= Part.End && Next->Leaves &&
                 !Next->HasJump;
        }))
      return At;
  }
  return nullptr;
}

const ir::Op *Program::findWork(const Source &In, Span Part) const {
  for (const ir::Op *Op : In.operations(Part))
    if (!In.isImplicitDestructor(*Op) &&
        (Graph.reachesCuda(In.In.Unit, *Op) ||
         reaches(In.In.Unit, *Op, hasEffect) ||
         (isOpaque(In.In.Unit, *Op) && !Op->has(ir::Op::NoReturn))))
      return Op;
  return nullptr;
}

bool Program::isRepeatable(const EditableCall &Call) const {
  // Longer error handling is not duplicated.
  constexpr size_t MostLines = 5;
  if (!Call.isStatement() || Call->Is == Call::Form::Assigned ||
      StringRef(Call->After).count('\n') >= MostLines ||
      (Call->Is == Call::Form::Tested && Call->OnFailure == Exit::Unknown) ||
      (Call->Assigns && !Call->Success))
    return false;
  return none_of(Call.source().operations(Call->FullStmt.Range),
                 [&](const ir::Op *Op) {
                   return Op->Loc.Offset != Call->Loc.Offset &&
                          reaches(Call.At.Unit, *Op, hasEffect);
                 });
}

bool Program::leavesOnFailure(const EditableCall &Call) const {
  Source In = Call.source();
  Span Part = Call->FullStmt.Range;
  // A function with no body may be there to throw.
  auto MayThrow = [&](const ir::Op &Op) {
    return Op.Is == ir::Op::Throw ||
           (In->HasExceptions && isOpaque(Call.At.Unit, Op));
  };
  return any_of(In.operations(Part),
                [&](const ir::Op *Op) {
                  return reaches(Call.At.Unit, *Op, MayThrow);
                }) ||
         any_of(Call.At.Function->Blocks, [&](const ir::Block &B) {
           bool Returns = B.End.Is == ir::Terminator::Return &&
                          Call.At.Function->Is != ir::Function::Role::Main;
           return (Returns || B.End.Is == ir::Terminator::Jump) &&
                  In.isIn(B.End.Loc, Part);
         });
}

} // namespace cudactx::fix

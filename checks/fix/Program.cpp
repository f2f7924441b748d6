// Queries on the IR and source around a call, for use by the fixes.

#include "fix/Program.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace cudactx::fix {

bool does(const ir::Op &Op, Effect Does) {
  return Op.Api && Op.Api->Does == Does;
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
  return Text->Is > Call::Form::Expression &&
         llvm::all_of(alternatives(), [](auto *Alternative) {
           return Alternative->HasSameStatement;
         });
}

static const Call *spellingOf(const Site &At) {
  for (const Call &C : At.Unit->Spelling.Calls)
    if (C.Loc.File == At.Op->Loc.File && C.Loc.Offset == At.Op->Loc.Offset)
      return &C;
  return nullptr;
}

const char *whyNotEditable(const Site &At) {
  const Call *C = spellingOf(At);
  if (!At.Op->Api || At.Op->Api->Library == api::Wrapper)
    return "is not a call of the driver itself";
  if (At.Unit->Files[At.Op->Loc.File].IsSystem)
    return "is in a system header";
  if (!C)
    return "is not written where it can be edited";
  if (C->Is == Call::Form::InMacro)
    return "is in the body of a macro";
  if (C->Is == Call::Form::Split)
    return "has a preprocessor directive among its arguments";
  const api::Semantics &Api = *At.Op->Api;
  int Last = std::max({Api.Handle, Api.Device, Api.Flags, Api.Parameters});
  if (Api.Handle > 0 || Last >= static_cast<int>(C->Args.size()))
    return "does not take the driver's own arguments";
  return nullptr;
}

std::optional<EditableCall> editableCallAt(const Site &At) {
  if (whyNotEditable(At))
    return std::nullopt;
  return EditableCall{At, spellingOf(At)};
}

bool anyOp(const ir::Function &Function, Program::Test Wanted) {
  return llvm::any_of(Function.Blocks, [&](const ir::Block &Block) {
    return llvm::any_of(Block.Ops, Wanted);
  });
}

bool isMacroDuplicate(const Site &Call) {
  const ir::Op *First = nullptr;
  anyOp(*Call.Function, [&](const ir::Op &Op) {
    First = &Op;
    return does(Op, Call.Op->Api->Does) && Op.Loc.File == Call.Op->Loc.File &&
           Op.Loc.Offset == Call.Op->Loc.Offset;
  });
  return First != Call.Op;
}

Program::Program(llvm::ArrayRef<const ir::Unit *> Units) : Units(Units) {
  for (const ir::Unit *Unit : Units)
    for (const ir::Function &Function : Unit->Functions) {
      Functions.try_emplace(Function.Id, &Function);
      HasMain |= Function.Is == ir::Function::Role::Main;
    }
}

std::vector<Site> Program::findAll(Test Wanted) const {
  std::vector<Site> Found;
  for (const ir::Unit *Unit : Units)
    for (const ir::Function &Function : Unit->Functions)
      for (const ir::Block &Block : Function.Blocks)
        for (const ir::Op &Op : Block.Ops)
          if (Wanted(Op))
            Found.push_back({Unit, &Function, &Op});
  return Found;
}

std::vector<Site> Program::callersOf(const ir::Function &Function) const {
  return findAll([&](const ir::Op &Op) { return Op.Callee == Function.Id; });
}

bool Program::startsThreads() const {
  return !findAll([](auto &Op) { return Op.Is == ir::Op::Spawn; }).empty();
}

std::vector<Site> Program::threadsOf(const Site &Call) const {
  return findAll([&](const ir::Op &Op) {
    return Op.Is == ir::Op::Spawn &&
           calleeReaches(Op, [&](auto &Inner) { return &Inner == Call.Op; });
  });
}

std::vector<Site> Program::callsThat(Effect Does) const {
  return findAll([&](const ir::Op &Op) {
    // Skip a match by name if the callee has a definition, which takes
    // precedence.
    return does(Op, Does) &&
           !(Op.Api->IsGuess && Functions.contains(Op.Callee));
  });
}

bool Program::follows(const Site &Call, Test Wanted) const {
  std::vector<Site> Calls = {Call};
  llvm::DenseSet<const ir::Function *> Left;
  for (size_t I = 0; I < Calls.size(); ++I) {
    Site From = Calls[I];
    bool IsPast = false;
    if (anyOp(*From.Function, [&](const ir::Op &Op) {
          return std::exchange(IsPast, IsPast || &Op == From.Op) &&
                 (Wanted(Op) || calleeReaches(Op, Wanted));
        }))
      return true;
    if (Left.insert(From.Function).second)
      llvm::append_range(Calls, callersOf(*From.Function));
  }
  return false;
}

bool Program::calleeReaches(const ir::Op &Caller, Test Wanted) const {
  llvm::SetVector<const ir::Function *> Reached;
  auto Follow = [&](const ir::Op &Op) {
    if (const ir::Function *Callee = Functions.lookup(Op.Callee))
      Reached.insert(Callee);
  };
  Follow(Caller);
  for (size_t I = 0; I < Reached.size(); ++I)
    if (anyOp(*Reached[I], [&](const ir::Op &Op) {
          Follow(Op);
          return Wanted(Op);
        }))
      return true;
  return false;
}

bool Program::reaches(const Site &In, Span Part, Test Wanted) const {
  return anyOp(*In.Function, [&](const ir::Op &Op) {
    // Skip implicit destructor calls: they are not part of the statement's
    // text.
    return Op.Loc.File == In.Op->Loc.File && Part.contains(Op.Loc.Offset) &&
           !Op.has(ir::Op::Destructs) &&
           (Wanted(Op) || calleeReaches(Op, Wanted));
  });
}

bool Program::isOpaque(const ir::Op &Op) const {
  return Op.Is == ir::Op::Call && !Op.Api && !Op.has(ir::Op::System) &&
         !Op.has(ir::Op::NoReturn) && !Functions.contains(Op.Callee);
}

bool Program::mayUseContext(const ir::Op &Op) const {
  if (Op.Api)
    return Op.Api->Does != Effect::None || Op.Api->Needs != api::Need::Nothing;
  return isOpaque(Op) && !Op.has(ir::Op::Logs);
}

FailureHandling Program::failureHandlingOf(const EditableCall &Call) const {
  Span Part = Call->FullStmt.Range;
  FailureHandling H;
  reaches(Call.At, Part, [&](const ir::Op &Op) {
    // A user's noreturn function with no definition may throw.
    bool IsFinal = Op.has(ir::Op::NoReturn);
    H.Ends |= IsFinal;
    H.Throws |= Op.Is == ir::Op::Throw;
    H.IsOpaque |= Call.body().HasExceptions &&
                  (isOpaque(Op) || (IsFinal && !Op.has(ir::Op::System) &&
                                    !Functions.contains(Op.Callee)));
    return false;
  });
  for (const ir::Block &Block : Call.At.Function->Blocks) {
    const ir::Terminator &End = Block.End;
    if (End.Loc.isValid() && End.Loc.File == Call->Loc.File &&
        Part.contains(End.Loc.Offset)) {
      H.Returns |= End.Is == ir::Terminator::Return;
      H.Jumps |= End.Is == ir::Terminator::Jump;
    }
  }
  return H;
}

} // namespace cudactx::fix

// Adds the pops and releases that early exits skip.

#include "fix/Devices.h"
#include "fix/Fixes.h"
#include "fix/Rewrite.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using llvm::StringRef;

namespace cudactx::fix {
namespace {

/// A pop or release, with the call that it undoes.
struct CallPair {
  EditableCall Opens;
  EditableCall Closes;

  bool isPop() const { return does(*Closes.At.Op, Effect::Pop); }
};

/// Whether \p Part may free memory on a path that never reaches the pop or
/// release.
bool mayFreeOnEarlyExit(const Program &Prog, const CallPair &P, Span Part) {
  const std::vector<ir::Block> &Blocks = P.Closes.At.Function->Blocks;
  std::vector<bool> ReachesClose(Blocks.size());
  auto Frees = [&](const ir::Op &Op) {
    return Op.Is == ir::Op::Free ||
           (Prog.isOpaque(Op) && !Op.has(ir::Op::Logs));
  };
  for (size_t I = Blocks.size(); I-- > 0;) {
    const ir::Block &Block = Blocks[I];
    ReachesClose[I] = llvm::any_of(
        Block.Ops, [&](const ir::Op &Op) { return &Op == P.Closes.At.Op; });
    // Assume that a back edge reaches the call: its target has not been visited
    // yet.
    for (ir::BlockId Next : {Block.End.Next, Block.End.Other})
      if (Next != ir::NoBlock && (Next <= I || ReachesClose[Next]))
        ReachesClose[I] = true;
    if (!ReachesClose[I] && llvm::any_of(Block.Ops, [&](const ir::Op &Op) {
          return Part.contains(Op.Loc.Offset) &&
                 (Frees(Op) || Prog.calleeReaches(Op, Frees));
        }))
      return true;
  }
  return false;
}

/// Whether the expression \p Text, which is valid at both calls, is also valid
/// at \p Offset.
bool isValidAt(const Program &Prog, const CallPair &P, StringRef Text,
               uint32_t Offset) {
  Span Between = {P.Opens->Range.End, Offset};
  StringRef Root = Text.drop_until(llvm::isAlpha).take_while([](char C) {
    return llvm::isAlnum(C) || C == '_';
  });
  const Variable *Named = P.Closes.variable(P.Closes->Args[0]);
  bool IsInScope =
      Offset < P.Closes->Range.Begin ||
      (P.Opens.isStatement() && P.Opens->FullStmt.Block.contains(Offset)) ||
      (Named && Named->Name == Text && Named->Scope.contains(Offset));
  bool MayBeFreed = Text.contains("->") && mayFreeOnEarlyExit(Prog, P, Between);
  return Between.Begin <= Offset && IsInScope &&
         llvm::count(P.Opens.body().Locals, Root) <= 1 && !MayBeFreed;
}

bool isDeviceAvailable(const Program &Prog, const CallPair &P,
                       uint32_t Offset) {
  const Operand &Device = P.Closes.device();
  if (Device.IsLiteral)
    return true;
  if (!Device.IsPure || Device.Text != P.Opens.device().Text ||
      !isValidAt(Prog, P, Device.Text, Offset))
    return false;
  const Variable *Named = P.Closes.variable(Device);
  if (!Named)
    return Device.Value.has_value();
  return llvm::none_of(Named->Accesses, [&](const Access &Use) {
    return changes(Use) && P.Opens.isInSameBody(Use) &&
           (Use.At.Offset > P.Opens->Range.Begin || Use.Is == Access::Escape);
  });
}

bool canUndoAt(const FixContext &Ctx, const CallPair &P, const Return &Exit) {
  Place At = P.Opens.At.placeOf(Exit.Loc);
  uint32_t Offset = Exit.FullStmt.Range.Begin;
  const DriverSpelling &Api = P.Closes->Api;
  if (Ctx.Prog.reaches(P.Opens.At, Exit.FullStmt.Range, [&](const ir::Op &Op) {
        return Ctx.Prog.mayUseContext(Op);
      }))
    return Ctx.Edits.refuse(At,
                            "this exit makes a call that may need the context");
  if (P.isPop() && Ctx.Prog.reaches(P.Opens.At, {P.Opens->Range.End, Offset},
                                    [](const ir::Op &Op) {
                                      return does(Op, Effect::SetCurrent);
                                    }))
    return Ctx.Edits.refuse(At,
                            "the pop may have to come before a context is set");
  if (!Exit.ObjectScope.empty() &&
      !Exit.ObjectScope.contains(P.Closes->Range.Begin))
    return Ctx.Edits.refuse(At, "this exit destroys an object that may need "
                                "the context");
  if (Api.CalleeName.empty() ||
      (!Api.IsGlobal && (Api.Prefix != P.Opens->Api.Prefix ||
                         !isValidAt(Ctx.Prog, P, Api.Prefix, Offset))))
    return Ctx.Edits.refuse(At, "'" + P.Closes.At.Op->Name +
                                    "' may not be in reach at this exit");
  return P.isPop() || isDeviceAvailable(Ctx.Prog, P, Offset) ||
         Ctx.Edits.refuse(At, "the device may not be in reach at this exit");
}

/// Copies the user's pop or release statement, or uses a bare call if the copy
/// could change what the exit returns.
std::string cleanupStatement(const Program &Prog, const CallPair &P) {
  const EditableCall &Call = P.Closes;
  const std::string &Argument =
      P.isPop() ? Call.body().Null : Call.device().Text;
  if (Call->Is == Call::Form::Alone && !Call->Assigns && !Call->UsesLocals &&
      isRepeatable(Prog, Call) && !Prog.failureHandlingOf(Call).leaves())
    return repeat(Call, Call->Api.CalleeName, Argument);
  return callAt(Call, Call->Api.CalleeName, Argument) + ";";
}

/// Finds a call between the pair whose exception would skip the pop or release.
/// The engine reports such an exit together with that of a throw statement.
const ir::Op *findThrowingCall(const Program &Prog, const CallPair &P) {
  Span Between = {P.Opens.isStatement() ? P.Opens->FullStmt.Range.End
                                        : P.Opens->Range.End,
                  P.Closes.isStatement() ? P.Closes->FullStmt.Range.Begin
                                         : P.Closes->Range.Begin};
  auto Throws = [](const ir::Op &Op) { return Op.Is == ir::Op::Throw; };
  const ir::Op *Found = nullptr;
  anyOp(*P.Opens.At.Function, [&](const ir::Op &Op) {
    if (Between.contains(Op.Loc.Offset) && Op.Unwind == ir::NoBlock &&
        Prog.calleeReaches(Op, Throws))
      Found = &Op;
    return Found != nullptr;
  });
  return Found;
}

const Return *findReturn(const Site &In, const ir::Location &Loc) {
  for (const Return &Exit : In.Unit->Spelling.Returns)
    if (Exit.Loc.File == Loc.File && Exit.Loc.Offset == Loc.Offset)
      return &Exit;
  return nullptr;
}

} // namespace

bool undoBeforeExits(const FixContext &Ctx,
                     llvm::ArrayRef<const rules::FixPlan *> Plans) {
  // At each exit, undo the acquisitions in reverse order.
  std::map<const Return *, std::map<uint32_t, CallPair, std::greater<>>>
      Missing;
  for (const rules::FixPlan *Plan : Plans) {
    if (!Plan->Cause || Plan->Exits.empty() ||
        Plan->Cause.Function != Plan->At.Function)
      return Ctx.Edits.refuse(Plan->At,
                              "no statement of this function undoes it");
    std::optional<EditableCall> Opens = Ctx.Edits.find(Plan->At);
    std::optional<EditableCall> Closes = Ctx.Edits.find(Plan->Cause);
    if (!Opens || !Closes)
      return false;
    CallPair P = {*Opens, *Closes};
    if ((*Closes)->Args.size() != 1 ||
        !(P.isPop() || does(*Closes->At.Op, Effect::Release)))
      return Ctx.Edits.refuse(Plan->Cause, "this call does more than undo it");
    for (const ir::Location &Loc : Plan->Exits) {
      const Return *Exit = findReturn(Plan->At, Loc);
      if (!Exit)
        return Ctx.Edits.refuse(
            Plan->At.placeOf(Loc),
            "this exit is not a statement that is written out");
      if (const ir::Op *Other =
              Exit->IsThrow ? findThrowingCall(Ctx.Prog, P) : nullptr)
        return Ctx.Edits.refuse(Plan->At.placeOf(Other->Loc),
                                "this call may throw, too");
      if (!canUndoAt(Ctx, P, *Exit))
        return false;
      Missing[Exit].emplace((*Opens)->Range.Begin, P);
    }
  }
  for (const auto &[Exit, Pairs] : Missing) {
    Code New;
    for (const auto &Entry : Pairs)
      New.line(cleanupStatement(Ctx.Prog, Entry.second));
    Ctx.Edits.insertBefore(Pairs.begin()->second.Closes, Exit->FullStmt, New);
  }
  return true;
}

} // namespace cudactx::fix

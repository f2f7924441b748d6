// The fixes that add, name or remove one statement.

#include "fix/Preconditions.h"
#include "fix/Rewrite.h"
#include "fix/Stack.h"
#include <set>

namespace cudactx::fix {

using rules::ContextLifetime;
using Role = ir::Function::Role;

/// Whether the statement declares its status variable. C89 allows no statement
/// before a declaration.
static bool declaresStatus(const EditableCall &Call) {
  return !llvm::StringRef(Call->Before).starts_with(Call->Status);
}

static void popBeforeReleases(const FixContext &Ctx, const EditableCall &Retain,
                              bool StartsThread) {
  for (const ContextLifetime &Lifetime : Ctx.Report.Contexts) {
    if (!(Lifetime.Start.place() == Retain.At.place()))
      continue;
    for (const ContextLifetime::End &End : Lifetime.Ends) {
      std::optional<EditableCall> Release = editableCallAt(End.Call);
      if (!Release || (StartsThread && !Release->sharesBody(Retain)) ||
          !does(*End.Call.Op, Effect::Release) || !Release->isStatement() ||
          (*Release)->Api.Pop.empty() || declaresStatus(*Release))
        continue;
      const std::string &Pop = (*Release)->Api.Pop,
                        &Null = Release->body().Null;
      bool MayCopy = isRepeatable(Ctx.Prog, *Release) &&
                     !Ctx.Prog.failureHandlingOf(*Release).leaves();
      Ctx.Edits.insertBefore(
          *Release, (*Release)->FullStmt,
          Code().line(MayCopy ? repeat(*Release, Pop, Null)
                              : callAt(*Release, Pop, Null) + ";"));
    }
  }
}

/// Whether the program has one thread and one retain, and never makes a context
/// current.
static bool hasUnusedStack(const Program &Prog) {
  return Prog.hasMain() && !Prog.startsThreads() &&
         Prog.callsThat(Effect::Retain).size() == 1 &&
         llvm::all_of(
             std::array{Effect::Push, Effect::Pop, Effect::SetCurrent,
                        Effect::Create, Effect::SetDevice},
             [&](Effect Does) { return Prog.callsThat(Does).empty(); });
}

bool pushAfterRetain(const FixContext &Ctx, const rules::FixPlan &Plan) {
  std::optional<EditableCall> Retain = Ctx.Edits.find(Plan.At);
  if (!Retain)
    return false;
  if (!(*Retain)->Loop.empty())
    return Ctx.Edits.refuse(Plan.At, "this retain is in a loop");
  if (const auto *Other = findUnfixed(Ctx.Report, Check::PushPop, Plan.At))
    return Ctx.Edits.refuse(Other->Shown.At,
                            "this may be what leaves the stack empty");
  // An unmatched push is harmless in a thread's entry function, since the stack
  // ends with the thread.
  const ir::Function &In = *Plan.At.Function;
  bool StartsThread =
      In.Is == Role::Main || (In.HasThreadEntryType &&
                              llvm::all_of(Ctx.Prog.callersOf(In), [](auto &C) {
                                return C.Op->Is == ir::Op::Spawn;
                              }));
  if (!StartsThread && !hasUnusedStack(Ctx.Prog))
    return Ctx.Edits.refuse(Plan.At, "other callers of '" + In.Name +
                                         "' may not expect a push");
  if (!StartsThread || !Ctx.Prog.reaches(Plan.At, {0, ~0U}, changesStack))
    popBeforeReleases(Ctx, *Retain, StartsThread);
  return rewriteAsRetain(Ctx.Prog, Ctx.Edits, *Retain, {});
}

static unsigned countCalls(const Program &Prog, const Site &In, Span Part,
                           Effect Does) {
  unsigned Calls = 0;
  Prog.reaches(In, Part, [&](const ir::Op &Op) {
    Calls += does(Op, Does);
    return false;
  });
  return Calls;
}

/// Whether a guard destroyed after \p Rest would still pop its own context.
static bool leavesStackAlone(const FixContext &Ctx, const Site &In, Span Rest) {
  auto Direct = [&](Effect Does) {
    return llvm::count_if(Ctx.Prog.callsThat(Does), [&](const Site &Call) {
      return Call.Function == In.Function && Rest.contains(Call.Op->Loc.Offset);
    });
  };
  return Direct(Effect::Push) + Direct(Effect::Create) ==
             Direct(Effect::Pop) + Direct(Effect::Destroy) &&
         Direct(Effect::SetCurrent) == 0 &&
         countCalls(Ctx.Prog, In, Rest, Effect::Destroy) ==
             countCalls(Ctx.Prog, In, Rest, Effect::Create);
}

bool nameGuard(const FixContext &Ctx, const rules::FixPlan &Plan) {
  const ir::Location &Loc = Plan.At.Op->Loc;
  for (const Temporary &Guard : Plan.At.Unit->Spelling.Temporaries)
    if (Guard.Loc.File == Loc.File && Guard.Loc.Offset == Loc.Offset) {
      if (!leavesStackAlone(Ctx, Plan.At, Guard.Rest))
        return Ctx.Edits.refuse(Plan.At, "the rest of the block changes the "
                                         "stack that the guard would pop");
      Ctx.Edits.replace(Plan.At.place().File, Guard.Range, Guard.Text);
      return true;
    }
  return Ctx.Edits.refuse(Plan.At, "a variable cannot simply be declared here");
}

/// Whether \p End is the owner's destroy or release, which makes \p Extra
/// redundant.
static bool supersedes(const ContextLifetime &Lifetime, const Site &End,
                       const Site &Extra) {
  if (End.Function != Lifetime.Start.Function)
    return false;
  if (Extra.Function != End.Function)
    return Extra.Function->Is == Role::Destructor &&
           Extra.Function->Owner != End.Function->Owner;
  std::optional<EditableCall> One = editableCallAt(End),
                              Other = editableCallAt(Extra);
  return Lifetime.IsPrimary && does(*End.Op, Effect::Release) && One && Other &&
         One->isStatement() && Other->isStatement() &&
         (*One)->FullStmt.Block.Begin == (*Other)->FullStmt.Block.Begin;
}

bool isSuperfluous(const Program &Prog, const rules::Report &Report,
                   const Site &Destroy) {
  bool IsFound = false;
  for (const ContextLifetime &Lifetime : Report.Contexts)
    for (const ContextLifetime::End &End : Lifetime.Ends) {
      if (!(End.Call.place() == Destroy.place()))
        continue;
      IsFound = true;
      // With two retains, the release may be meant for the other.
      bool EndsTwice =
          Lifetime.IsPrimary
              ? countCalls(Prog, Lifetime.Start, {0, ~0U}, Effect::Retain) == 1
              : llvm::any_of(Lifetime.Ends,
                             [](const ContextLifetime::End &Any) {
                               return Any.SeenDestroyed;
                             });
      if (End.TakesOthers || !EndsTwice ||
          llvm::none_of(Lifetime.Ends, [&](const ContextLifetime::End &Other) {
            return supersedes(Lifetime, Other.Call, End.Call);
          }))
        return false;
    }
  return IsFound;
}

/// Whether the destroy must stay, because it is the only one or it also pops
/// the context.
static bool isNeeded(const FixContext &Ctx, const EditableCall &Destroy) {
  for (const ContextLifetime &Lifetime : Ctx.Report.Contexts)
    for (const ContextLifetime::End &End : Lifetime.Ends) {
      if (!(End.Call.place() == Destroy.At.place()) || Lifetime.IsPrimary)
        continue;
      if (Lifetime.Ends.size() == 1)
        return !Ctx.Edits.refuse(Lifetime.Start,
                                 "nothing else would destroy the "
                                 "context that is created here");
    }
  Span Before = {0, Destroy->Range.Begin};
  if (countCalls(Ctx.Prog, Destroy.At, Before, Effect::Push) >
      countCalls(Ctx.Prog, Destroy.At, Before, Effect::Pop))
    return !Ctx.Edits.refuse(Destroy.At, "this destroy also pops the context");
  return false;
}

/// Whether the call is in a helper that callers other than the teardown may
/// rely on.
static bool mayHaveOtherUsers(const Program &Prog, const Site &Call) {
  const ir::Function &In = *Call.Function;
  bool IsOfOneType =
      In.HasThis || (!In.Parameters.empty() && In.Parameters[0].Record &&
                     !In.Parameters[0].IsContext);
  bool TakesContext = llvm::any_of(
      In.Parameters, [](const ir::Parameter &P) { return P.IsContext; });
  if (IsOfOneType ? !TakesContext
                  : !TakesContext && does(*Call.Op, Effect::Destroy))
    return false;
  std::set<Place> Callers;
  for (const Site &Caller : Prog.callersOf(In))
    Callers.insert(Caller.place());
  return Callers.size() > 1 ||
         !(In.IsInternal || !In.IsPublic || Prog.hasMain());
}

bool removeCall(const FixContext &Ctx, const rules::FixPlan &Plan) {
  std::optional<EditableCall> Old = Ctx.Edits.find(Plan.At);
  if (!Old || (does(*Plan.At.Op, Effect::Destroy) && isNeeded(Ctx, *Old)))
    return false;
  if (mayHaveOtherUsers(Ctx.Prog, Plan.At))
    return Ctx.Edits.refuse(Plan.At, "other callers of '" +
                                         Plan.At.Function->Name +
                                         "' may need this call");
  const Call &C = *Old->Text;
  bool IsRemovable =
      (C.Is == Call::Form::Alone || C.Is == Call::Form::Tested) && !C.Assigns &&
      llvm::all_of(C.Args, [](const Operand &Arg) { return Arg.IsPure; });
  if (!IsRemovable)
    return Ctx.Edits.refuse(Plan.At,
                            "the statement does more than make this call");
  Ctx.Edits.removeStatement(*Old, C.Wrapper.value_or(C.FullStmt));
  if (does(*Plan.At.Op, Effect::Reset))
    Ctx.Notes.push_back({Plan.At.place(),
                         "after the fix, nothing frees what the "
                         "object has left allocated"});
  return true;
}

} // namespace cudactx::fix

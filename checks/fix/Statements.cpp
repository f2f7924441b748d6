// The fixes that add, name or remove one statement.

#include "fix/Preconditions.h"
#include "fix/Rewrite.h"
#include "fix/Stack.h"
#include <set>

namespace cudactx::fix {

using rules::ContextLifetime;
using Role = ir::Function::Role;

/// In C89 no statement may come before that.
static bool declaresStatus(const Written &Call) {
  return !llvm::StringRef(Call->Before).starts_with(Call->Status);
}

static void popBeforeReleases(const Job &J, const Written &Retain,
                              bool StartsThread) {
  for (const ContextLifetime &Life : J.Report.Contexts) {
    if (!(Life.Start.place() == Retain.At.place()))
      continue;
    for (const ContextLifetime::End &End : Life.Ends) {
      std::optional<Written> Release = writtenAt(End.Call);
      if (!Release || (StartsThread && !Release->sharesBody(Retain)) ||
          !does(*End.Call.Op, Effect::Release) || !Release->isStatement() ||
          (*Release)->Api.Pop.empty() || declaresStatus(*Release))
        continue;
      const std::string &Pop = (*Release)->Api.Pop,
                        &Null = Release->body().Null;
      bool MayCopy = isRepeatable(J.Whole, *Release) &&
                     !J.Whole.handlingOf(*Release).leaves();
      J.Edits.insertBefore(
          *Release, (*Release)->Whole,
          Code().line(MayCopy ? repeat(*Release, Pop, Null)
                              : callAt(*Release, Pop, Null) + ";"));
    }
  }
}

/// Whether the program has one thread and one retain, and never makes a context
/// current.
static bool hasOneSilentStack(const Program &Whole) {
  return Whole.hasMain() && !Whole.startsThreads() &&
         Whole.callsThat(Effect::Retain).size() == 1 &&
         llvm::all_of(
             std::array{Effect::Push, Effect::Pop, Effect::SetCurrent,
                        Effect::Create, Effect::SetDevice},
             [&](Effect Does) { return Whole.callsThat(Does).empty(); });
}

bool pushAfterRetain(const Job &J, const rules::FixPlan &Plan) {
  std::optional<Written> Retain = J.Edits.find(Plan.At);
  if (!Retain)
    return false;
  if (!(*Retain)->Loop.empty())
    return J.Edits.refuse(Plan.At, "this retain is in a loop");
  if (const auto *Other = findUnfixed(J.Report, Check::PushPop, Plan.At))
    return J.Edits.refuse(Other->Shown.At,
                          "this may be what leaves the stack empty");
  // A push that is never popped does no harm where the stack ends with it.
  const ir::Function &In = *Plan.At.Function;
  bool StartsThread =
      In.Is == Role::Main || (In.HasThreadEntryType &&
                              llvm::all_of(J.Whole.callersOf(In), [](auto &C) {
                                return C.Op->Is == ir::Op::Spawn;
                              }));
  if (!StartsThread && !hasOneSilentStack(J.Whole))
    return J.Edits.refuse(Plan.At, "other callers of '" + In.Name +
                                       "' may not expect a push");
  if (!StartsThread || !J.Whole.reaches(Plan.At, {0, ~0U}, changesStack))
    popBeforeReleases(J, *Retain, StartsThread);
  return rewriteStart(J.Whole, J.Edits, *Retain, {});
}

static unsigned countCalls(const Program &Whole, const Site &In, Span Part,
                           Effect Does) {
  unsigned Calls = 0;
  Whole.reaches(In, Part, [&](const ir::Op &Op) {
    Calls += does(Op, Does);
    return false;
  });
  return Calls;
}

/// Whether a guard that outlived \p Rest would still pop its own context.
static bool leavesStackAlone(const Job &J, const Site &In, Span Rest) {
  auto Direct = [&](Effect Does) {
    return llvm::count_if(J.Whole.callsThat(Does), [&](const Site &Call) {
      return Call.Function == In.Function && Rest.contains(Call.Op->Loc.Offset);
    });
  };
  return Direct(Effect::Push) + Direct(Effect::Create) ==
             Direct(Effect::Pop) + Direct(Effect::Destroy) &&
         Direct(Effect::SetCurrent) == 0 &&
         countCalls(J.Whole, In, Rest, Effect::Destroy) ==
             countCalls(J.Whole, In, Rest, Effect::Create);
}

bool nameGuard(const Job &J, const rules::FixPlan &Plan) {
  const ir::Location &Loc = Plan.At.Op->Loc;
  for (const Temporary &Guard : Plan.At.Unit->Spelling.Temporaries)
    if (Guard.Loc.File == Loc.File && Guard.Loc.Offset == Loc.Offset) {
      if (!leavesStackAlone(J, Plan.At, Guard.Rest))
        return J.Edits.refuse(Plan.At, "the rest of the block changes the "
                                       "stack that the guard would pop");
      J.Edits.replace(Plan.At.place().File, Guard.Range, Guard.Text);
      return true;
    }
  return J.Edits.refuse(Plan.At, "a variable cannot simply be declared here");
}

/// Whether \p End is the owner's own, and so makes \p Extra one too many.
static bool supersedes(const ContextLifetime &Life, const Site &End,
                       const Site &Extra) {
  if (End.Function != Life.Start.Function)
    return false;
  if (Extra.Function != End.Function)
    return Extra.Function->Is == Role::Destructor &&
           Extra.Function->Owner != End.Function->Owner;
  std::optional<Written> One = writtenAt(End), Other = writtenAt(Extra);
  return Life.IsPrimary && does(*End.Op, Effect::Release) && One && Other &&
         One->isStatement() && Other->isStatement() &&
         (*One)->Whole.Block.Begin == (*Other)->Whole.Block.Begin;
}

bool isSuperfluous(const Program &Whole, const rules::Report &Report,
                   const Site &Destroy) {
  bool IsFound = false;
  for (const ContextLifetime &Life : Report.Contexts)
    for (const ContextLifetime::End &End : Life.Ends) {
      if (!(End.Call.place() == Destroy.place()))
        continue;
      IsFound = true;
      // With two retains, the release may be meant for the other.
      bool EndsTwice =
          Life.IsPrimary
              ? countCalls(Whole, Life.Start, {0, ~0U}, Effect::Retain) == 1
              : llvm::any_of(Life.Ends, [](const ContextLifetime::End &Any) {
                  return Any.SeenDestroyed;
                });
      if (End.TakesOthers || !EndsTwice ||
          llvm::none_of(Life.Ends, [&](const ContextLifetime::End &Other) {
            return supersedes(Life, Other.Call, End.Call);
          }))
        return false;
    }
  return IsFound;
}

/// Whether removing a destroy would change more than the context's life.
static bool isNeeded(const Job &J, const Written &Destroy) {
  for (const ContextLifetime &Life : J.Report.Contexts)
    for (const ContextLifetime::End &End : Life.Ends) {
      if (!(End.Call.place() == Destroy.At.place()) || Life.IsPrimary)
        continue;
      if (Life.Ends.size() == 1)
        return !J.Edits.refuse(Life.Start, "nothing else would destroy the "
                                           "context that is created here");
    }
  Span Before = {0, Destroy->Range.Begin};
  if (countCalls(J.Whole, Destroy.At, Before, Effect::Push) >
      countCalls(J.Whole, Destroy.At, Before, Effect::Pop))
    return !J.Edits.refuse(Destroy.At, "this destroy also pops the context");
  return false;
}

/// Whether the call is in a helper that more than the teardown may rely on.
static bool servesOthers(const Program &Whole, const Site &Call) {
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
  for (const Site &Caller : Whole.callersOf(In))
    Callers.insert(Caller.place());
  return Callers.size() > 1 ||
         !(In.IsInternal || !In.IsPublic || Whole.hasMain());
}

bool removeCall(const Job &J, const rules::FixPlan &Plan) {
  std::optional<Written> Old = J.Edits.find(Plan.At);
  if (!Old || (does(*Plan.At.Op, Effect::Destroy) && isNeeded(J, *Old)))
    return false;
  if (servesOthers(J.Whole, Plan.At))
    return J.Edits.refuse(Plan.At, "other callers of '" +
                                       Plan.At.Function->Name +
                                       "' may need this call");
  const Call &C = *Old->Text;
  bool IsIdle =
      (C.Is == Call::Form::Alone || C.Is == Call::Form::Tested) && !C.Assigns &&
      llvm::all_of(C.Args, [](const Operand &Arg) { return Arg.IsPure; });
  if (!IsIdle)
    return J.Edits.refuse(Plan.At,
                          "the statement does more than make this call");
  J.Edits.removeStatement(*Old, C.Wrapper.value_or(C.Whole));
  if (does(*Plan.At.Op, Effect::Reset))
    J.Notes.push_back({Plan.At.place(), "after the fix, nothing frees what the "
                                        "object has left allocated"});
  return true;
}

} // namespace cudactx::fix

// The fixes that add, name or remove one statement.

#include "fix/Remedies.h"
#include "fix/Rewrite.h"
#include "fix/Stack.h"

namespace cudactx::fix {

using rules::ContextLife;

/// Pops before each release, if nothing else in the function touches the stack.
static void popBeforeReleases(const Job &J, const Written &Retain) {
  if (J.Whole.reaches(Retain.At, {0, ~0U}, changesStack))
    return;
  for (const ContextLife &Life : J.Report.Contexts) {
    if (!(Life.Start.place() == Retain.At.place()))
      continue;
    for (const ContextLife::End &End : Life.Ends) {
      std::optional<Written> Release = writtenAt(End.Call);
      if (!Release || !Release->sharesBody(Retain) ||
          !does(*End.Call.Op, Effect::Release) || !Release->isStatement() ||
          (*Release)->Api.Pop.empty() || !(*Release)->Status.empty())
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

bool pushAfterRetain(const Job &J, const rules::Remedy &Cure) {
  std::optional<Written> Retain = J.Edits.find(Cure.At);
  if (!Retain)
    return false;
  if (!(*Retain)->Loop.empty())
    return J.Edits.refuse(Cure.At, "this retain is in a loop");
  popBeforeReleases(J, *Retain);
  return rewriteStart(J.Whole, J.Edits, *Retain, {});
}

bool nameGuard(const Job &J, const rules::Remedy &Cure) {
  const ir::Location &Loc = Cure.At.Op->Loc;
  for (const Temporary &Guard : Cure.At.Unit->Spelling.Temporaries)
    if (Guard.Loc.File == Loc.File && Guard.Loc.Offset == Loc.Offset) {
      J.Edits.replace(Cure.At.place().File, Guard.Range, Guard.Text);
      return true;
    }
  return J.Edits.refuse(Cure.At, "a variable cannot simply be declared here");
}

/// Whether removing a destroy would change more than the context's life.
static bool isNeeded(const Job &J, const Written &Destroy) {
  for (const ContextLife &Life : J.Report.Contexts)
    for (const ContextLife::End &End : Life.Ends) {
      if (!(End.Call.place() == Destroy.At.place()) || Life.IsPrimary)
        continue;
      if (Life.Ends.size() == 1)
        return !J.Edits.refuse(Life.Start, "nothing else would destroy the "
                                           "context that is created here");
    }
  Span Before = {0, Destroy->Range.Begin};
  auto Count = [&](Effect Does) {
    unsigned Calls = 0;
    J.Whole.reaches(Destroy.At, Before, [&](const ir::Op &Op) {
      Calls += does(Op, Does);
      return false;
    });
    return Calls;
  };
  if (Count(Effect::Push) > Count(Effect::Pop))
    return !J.Edits.refuse(Destroy.At, "this destroy also pops the context");
  return false;
}

bool removeCall(const Job &J, const rules::Remedy &Cure) {
  std::optional<Written> Old = J.Edits.find(Cure.At);
  if (!Old || (does(*Cure.At.Op, Effect::Destroy) && isNeeded(J, *Old)))
    return false;
  const Call &C = *Old->Text;
  bool IsIdle =
      (C.Is == Call::Form::Alone || C.Is == Call::Form::Tested) && !C.Assigns &&
      llvm::all_of(C.Args, [](const Operand &Arg) { return Arg.IsPure; });
  if (!IsIdle)
    return J.Edits.refuse(Cure.At,
                          "the statement does more than make this call");
  J.Edits.removeStatement(*Old, C.Wrapper.value_or(C.Whole));
  return true;
}

} // namespace cudactx::fix

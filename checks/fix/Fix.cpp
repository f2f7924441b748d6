// Turns the plan of each diagnostic into edits, or into a note that says why
// not.

#include "fix/Fix.h"
#include "fix/Fixes.h"

namespace cudactx::fix {
namespace {

using rules::Diagnostic;
using rules::FixPlan;

struct FixDescription {
  const char *Title;
  const char *ByHand;
};

FixDescription describeFix(FixPlan::Kind Is) {
  switch (Is) {
  case FixPlan::CreateToRetain:
    return {"retain the primary context instead of creating one",
            "replace the create with 'cuDevicePrimaryCtxRetain' and "
            "'cuCtxPushCurrent', and each destroy with 'cuCtxPopCurrent' (if "
            "the context is current) and 'cuDevicePrimaryCtxRelease'"};
  case FixPlan::DestroyToRelease:
    return {"release the primary context instead of destroying it",
            "call 'cuDevicePrimaryCtxRelease' once for each retain, and never "
            "'cuCtxDestroy'"};
  case FixPlan::PushAfterRetain:
    return {"push the retained context",
            "call 'cuCtxPushCurrent' after the retain"};
  case FixPlan::PopBeforeExits:
    return {"pop the context before each early exit",
            "call 'cuCtxPopCurrent' on each exit, or use a guard"};
  case FixPlan::ReleaseBeforeExits:
    return {"release the context before each early exit",
            "call 'cuDevicePrimaryCtxRelease' on each exit, or use a guard"};
  case FixPlan::NameGuard:
    return {"name the guard, so that it lasts to the end of the block",
            "give the guard a name, in a block that holds the work"};
  case FixPlan::RemoveCall:
    return {"remove the call", "leave this to the owner of the context"};
  case FixPlan::None:
    break;
  }
  return {"", ""};
}

bool isAboutExits(const FixPlan &Plan) {
  return Plan.Is == FixPlan::PopBeforeExits ||
         Plan.Is == FixPlan::ReleaseBeforeExits;
}

bool touch(const Edit &A, const Edit &B) {
  return A.File == B.File && A.Offset <= B.Offset + B.Length &&
         B.Offset <= A.Offset + A.Length;
}

class FixGenerator {
public:
  FixGenerator(rules::Report &Report, llvm::ArrayRef<const ir::Unit *> Units)
      : Report(Report), Prog(Units), IsDone(Report.Diagnostics.size()) {
    for (const ir::Unit *Unit : Units)
      for (const std::string &Name : Unit->Spelling.TakenNames)
        Names.insert(Name);
  }

  void run() {
    for (Diagnostic &Next : Report.Diagnostics)
      preferRemoval(Next);
    // Where two fixes want the same text, the first has it: one that is shown
    // by default before one that is not, and then the larger.
    for (bool IsSuperseded : {false, true})
      for (bool Converts : {true, false})
        for (auto [Number, Next] : llvm::enumerate(Report.Diagnostics))
          if (!IsDone[Number] && Next.Plan.Is != FixPlan::None &&
              Next.isSuperseded() == IsSuperseded &&
              (Next.Plan.Is == FixPlan::CreateToRetain) == Converts)
            attach(Number);
  }

private:
  /// If the owner ends the context anyway, its destroy is removed rather than
  /// turned into a release.
  void preferRemoval(Diagnostic &F) {
    if (F.Plan.Is != FixPlan::CreateToRetain &&
        F.Plan.Is != FixPlan::DestroyToRelease)
      return;
    for (const Site &Destroy : Prog.callsThat(Effect::Destroy))
      if (Destroy.place() == F.Shown.At && isSuperfluous(Prog, Report, Destroy))
        F.Plan = {FixPlan::RemoveCall, 0, Destroy};
  }

  /// The plans that the current fix carries out. Their diagnostics get no
  /// other.
  std::vector<const FixPlan *>
  claim(llvm::function_ref<bool(const FixPlan &)> Belongs) {
    std::vector<const FixPlan *> Plans;
    for (auto [Number, Other] : llvm::enumerate(Report.Diagnostics))
      if (!IsDone[Number] && Belongs(Other.Plan)) {
        IsDone[Number] = true;
        if (Number != Current)
          Other.FixedWith = Current;
        Plans.push_back(&Other.Plan);
      }
    return Plans;
  }

  void makeEdits(const FixContext &Ctx, const FixPlan &Plan,
                 std::string &Title) {
    if (Plan.Is == FixPlan::CreateToRetain) {
      std::vector<size_t> Lifetimes = convertedWith(Report, Plan.Lifetime);
      claim([&](const FixPlan &Other) {
        return Other.Is == Plan.Is &&
               llvm::is_contained(Lifetimes, Other.Lifetime);
      });
      createToRetain(Ctx, Lifetimes);
    } else if (isAboutExits(Plan)) {
      std::vector<const FixPlan *> Plans = claim([&](const FixPlan &Other) {
        return isAboutExits(Other) && Other.At.Function == Plan.At.Function;
      });
      if (llvm::any_of(Plans,
                       [&](auto *Other) { return Other->Is != Plan.Is; }))
        Title = "pop and release the context before each early exit";
      undoBeforeExits(Ctx, Plans);
    } else {
      bool IsRelease = Plan.Is == FixPlan::DestroyToRelease;
      claim([&](const FixPlan &Other) {
        return Other.Is == Plan.Is &&
               (Other.At.place() == Plan.At.place() ||
                (IsRelease && Plan.Cause && Other.Cause.Op == Plan.Cause.Op));
      });
      auto *Make = IsRelease                             ? destroyToRelease
                   : Plan.Is == FixPlan::PushAfterRetain ? pushAfterRetain
                   : Plan.Is == FixPlan::NameGuard       ? nameGuard
                                                         : removeCall;
      Make(Ctx, Plan);
    }
  }

  /// Edits that touch would be dropped by clang-tidy, or be applied in either
  /// order, so their fixes become one. Returns false if they overlap.
  bool store(Fix New) {
    std::vector<size_t> Neighbours;
    std::vector<Edit> All;
    for (auto [Number, Other] : llvm::enumerate(Report.Diagnostics))
      if (llvm::any_of(Other.Shown.Repair.Edits, [&](const Edit &Old) {
            return llvm::any_of(New.Edits,
                                [&](const Edit &E) { return touch(E, Old); });
          })) {
        Neighbours.push_back(Number);
        llvm::append_range(All, Other.Shown.Repair.Edits);
      }
    llvm::append_range(All, New.Edits);
    // A diagnostic that is normally hidden must not add to another's fix.
    if (!normalize(All) ||
        (!Neighbours.empty() && Report.Diagnostics[Current].isSuperseded()))
      return false;

    Neighbours.push_back(Current);
    Fix &Joined = Report.Diagnostics[Neighbours.front()].Shown.Repair;
    if (!Joined.Title.empty() && Joined.Title != New.Title)
      New.Title = Joined.Title + ", and " + New.Title;
    for (auto [Number, Other] : llvm::enumerate(Report.Diagnostics))
      if (Number != Neighbours.front() &&
          llvm::is_contained(Neighbours, Other.FixedWith.value_or(Number))) {
        Other.Shown.Repair = {};
        Other.FixedWith = Neighbours.front();
      }
    Joined = {std::move(New.Title), std::move(All)};
    return true;
  }

  void attach(size_t Number) {
    Current = Number;
    Diagnostic &Target = Report.Diagnostics[Number];
    const Finding &Shown = Target.Shown;
    FixDescription Words = describeFix(Target.Plan.Is);
    std::string Title = Words.Title;
    Editor Edits(Names);
    std::vector<Note> Notes;
    makeEdits({Prog, Report, Edits, Notes}, Target.Plan, Title);
    if (std::optional<std::vector<Edit>> Made = Edits.finish()) {
      if (store({Title, std::move(*Made)})) {
        Target.FixNotes = std::move(Notes);
        return;
      }
      Edits.refuse(Shown.At, "another fix changes the same code");
    }
    const Note &Why = *Edits.refusal();
    Target.FixNotes = {
        {Why.At.Line ? Why.At : Shown.At,
         "no automatic fix: " + Why.Message + "; by hand, " + Words.ByHand}};
  }

  rules::Report &Report;
  Program Prog;
  HelperNames Names;
  std::vector<bool> IsDone;
  /// The diagnostic whose fix is being made.
  size_t Current = 0;
};

} // namespace

bool hasFixPlans(const rules::Report &Report) {
  return llvm::any_of(Report.Diagnostics, [](const Diagnostic &F) {
    return F.Plan.Is != FixPlan::None;
  });
}

void attachFixes(rules::Report &Report,
                 llvm::ArrayRef<const ir::Unit *> Units) {
  if (hasFixPlans(Report))
    FixGenerator(Report, Units).run();
}

} // namespace cudactx::fix

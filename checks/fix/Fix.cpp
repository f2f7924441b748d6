// Turns the remedy of each fault into edits, or into a note that says why not.

#include "fix/Fix.h"
#include "fix/Remedies.h"
#include "llvm/ADT/Sequence.h"

namespace cudactx::fix {
namespace {

using rules::Fault;
using rules::Remedy;

struct Wording {
  const char *Title;
  const char *ByHand;
};

Wording wordingOf(Remedy::Kind Is) {
  switch (Is) {
  case Remedy::CreateToRetain:
    return {"retain the primary context instead of creating one",
            "replace the create with 'cuDevicePrimaryCtxRetain' and "
            "'cuCtxPushCurrent', and each destroy with 'cuCtxPopCurrent' (if "
            "the context is current) and 'cuDevicePrimaryCtxRelease'"};
  case Remedy::DestroyToRelease:
    return {"release the primary context instead of destroying it",
            "call 'cuDevicePrimaryCtxRelease' once for each retain, and never "
            "'cuCtxDestroy'"};
  case Remedy::PushAfterRetain:
    return {"push the retained context",
            "call 'cuCtxPushCurrent' after the retain"};
  case Remedy::PopBeforeExits:
    return {"pop the context before each early exit",
            "call 'cuCtxPopCurrent' on each exit, or use a guard"};
  case Remedy::ReleaseBeforeExits:
    return {"release the context before each early exit",
            "call 'cuDevicePrimaryCtxRelease' on each exit, or use a guard"};
  case Remedy::NameGuard:
    return {"name the guard, so that it lasts to the end of the block",
            "give the guard a name, in a block that holds the work"};
  case Remedy::RemoveCall:
    return {"remove the call", "leave this to the owner of the context"};
  case Remedy::None:
    break;
  }
  return {"", ""};
}

bool isAboutExits(const Remedy &Cure) {
  return Cure.Is == Remedy::PopBeforeExits ||
         Cure.Is == Remedy::ReleaseBeforeExits;
}

bool touch(const Edit &A, const Edit &B) {
  return A.File == B.File && A.Offset <= B.Offset + B.Length &&
         B.Offset <= A.Offset + A.Length;
}

class Attacher {
public:
  Attacher(rules::Report &Report, llvm::ArrayRef<const ir::Unit *> Units)
      : Report(Report), Whole(Units), IsDone(Report.Faults.size()),
        Carriers(llvm::to_vector(llvm::seq(Report.Faults.size()))) {
    for (const ir::Unit *Unit : Units)
      for (const std::string &Name : Unit->Spelling.TakenNames)
        Names.insert(Name);
  }

  llvm::SmallVector<size_t> run() {
    for (Fault &Next : Report.Faults)
      preferRemoval(Next);
    // Where two fixes want the same text, the larger one has it.
    for (bool Converts : {true, false})
      for (auto [Number, Next] : llvm::enumerate(Report.Faults))
        if (!IsDone[Number] && Next.Cure.Is != Remedy::None &&
            (Next.Cure.Is == Remedy::CreateToRetain) == Converts)
          attach(Number);
    return std::move(Carriers);
  }

private:
  /// A destroy of what the owner ends anyway should go, not become a release.
  void preferRemoval(Fault &F) {
    if (F.Cure.Is != Remedy::CreateToRetain &&
        F.Cure.Is != Remedy::DestroyToRelease)
      return;
    for (const Site &Destroy : Whole.callsThat(Effect::Destroy))
      if (Destroy.place() == F.Shown.At &&
          isSuperfluous(Whole, Report, Destroy))
        F.Cure = {Remedy::RemoveCall, 0, Destroy};
  }

  /// The remedies that one fix carries out. Their faults get no other.
  std::vector<const Remedy *>
  claim(llvm::function_ref<bool(const Remedy &)> Belongs) {
    std::vector<const Remedy *> Cures;
    for (auto [Number, Other] : llvm::enumerate(Report.Faults))
      if (Belongs(Other.Cure)) {
        IsDone[Number] = true;
        Carriers[Number] = Current;
        Cures.push_back(&Other.Cure);
      }
    return Cures;
  }

  void makeEdits(const Job &J, const Remedy &Cure, std::string &Title) {
    if (Cure.Is == Remedy::CreateToRetain) {
      std::vector<size_t> Lives = convertedWith(Report, Cure.Life);
      claim([&](const Remedy &Other) {
        return Other.Is == Cure.Is && llvm::is_contained(Lives, Other.Life);
      });
      createToRetain(J, Lives);
    } else if (isAboutExits(Cure)) {
      std::vector<const Remedy *> Cures = claim([&](const Remedy &Other) {
        return isAboutExits(Other) && Other.At.Function == Cure.At.Function;
      });
      if (llvm::any_of(Cures,
                       [&](auto *Other) { return Other->Is != Cure.Is; }))
        Title = "pop and release the context before each early exit";
      undoBeforeExits(J, Cures);
    } else {
      bool IsRelease = Cure.Is == Remedy::DestroyToRelease;
      claim([&](const Remedy &Other) {
        return Other.Is == Cure.Is &&
               (Other.At.place() == Cure.At.place() ||
                (IsRelease && Cure.Cause && Other.Cause.Op == Cure.Cause.Op));
      });
      auto *Make = IsRelease                            ? destroyToRelease
                   : Cure.Is == Remedy::PushAfterRetain ? pushAfterRetain
                   : Cure.Is == Remedy::NameGuard       ? nameGuard
                                                        : removeCall;
      Make(J, Cure);
    }
  }

  /// Edits that touch would be dropped by clang-tidy, or be applied in either
  /// order, so their fixes become one. Returns false if they overlap.
  bool store(Fix New) {
    std::vector<size_t> Neighbours;
    std::vector<Edit> All;
    for (auto [Number, Other] : llvm::enumerate(Report.Faults))
      if (llvm::any_of(Other.Shown.Repair.Edits, [&](const Edit &Old) {
            return llvm::any_of(New.Edits,
                                [&](const Edit &E) { return touch(E, Old); });
          })) {
        Neighbours.push_back(Number);
        llvm::append_range(All, Other.Shown.Repair.Edits);
      }
    llvm::append_range(All, New.Edits);
    if (!normalize(All))
      return false;

    Neighbours.push_back(Current);
    Fix &Joined = Report.Faults[Neighbours.front()].Shown.Repair;
    if (!Joined.Title.empty() && Joined.Title != New.Title)
      New.Title = Joined.Title + ", and " + New.Title;
    for (size_t Other : Neighbours) {
      Report.Faults[Other].Shown.Repair = {};
      std::replace(Carriers.begin(), Carriers.end(), Other, Neighbours.front());
    }
    Joined = {std::move(New.Title), std::move(All)};
    return true;
  }

  void attach(size_t Number) {
    Current = Number;
    Fault &Target = Report.Faults[Number];
    Finding &Shown = Target.Shown;
    Wording Words = wordingOf(Target.Cure.Is);
    std::string Title = Words.Title;
    Editor Edits(Names);
    std::vector<Note> Notes;
    makeEdits({Whole, Report, Edits, Notes}, Target.Cure, Title);
    if (std::optional<std::vector<Edit>> Made = Edits.finish()) {
      if (store({Title, std::move(*Made)}))
        return llvm::append_range(Shown.Notes, Notes);
      Edits.refuse(Shown.At, "another fix changes the same code");
    }
    const Note &Why = *Edits.refusal();
    Shown.Notes.push_back(
        {Why.At.Line ? Why.At : Shown.At,
         "no automatic fix: " + Why.Message + "; by hand, " + Words.ByHand});
  }

  rules::Report &Report;
  Program Whole;
  HelperNames Names;
  std::vector<bool> IsDone;
  llvm::SmallVector<size_t> Carriers;
  /// The fault whose fix is being made.
  size_t Current = 0;
};

} // namespace

bool hasRemedies(const rules::Report &Report) {
  return llvm::any_of(Report.Faults,
                      [](const Fault &F) { return F.Cure.Is != Remedy::None; });
}

llvm::SmallVector<size_t> attachFixes(rules::Report &Report,
                                      llvm::ArrayRef<const ir::Unit *> Units) {
  if (!hasRemedies(Report))
    return llvm::to_vector(llvm::seq(Report.Faults.size()));
  return Attacher(Report, Units).run();
}

} // namespace cudactx::fix

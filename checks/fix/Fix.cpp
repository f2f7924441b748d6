// Plans, verifies and renders the fix of each diagnostic.

#include "fix/Fix.h"
#include "fix/plan/Planners.h"
#include "fix/render/Editor.h"
#include "fix/render/Render.h"
#include "fix/verify/Verifier.h"
#include "llvm/ADT/SetOperations.h"
#include <deque>

using namespace llvm;

namespace cudactx::fix {

using rules::Diagnostic;

/// The notes of an unsafe fix name only this many things to confirm.
constexpr size_t MostRisks = 8;

static void makeManual(Diagnostic &D, const Note &Why) {
  Finding &F = D.Shown;
  constexpr std::array UsualReasons = {
#define CHECK(Id, Name, Summary, WhyManual, Cure) StringLiteral(WhyManual),
#include "support/Checks.def"
  };
  auto Kind = static_cast<size_t>(F.Kind);
  F.Repair = {};
  F.Repair.Notes = {
      {Why.At.Line ? Why.At : F.At,
       ("no automatic fix: " +
        (Why.Message.empty() ? StringRef(UsualReasons[Kind])
                             : StringRef(Why.Message)) +
        "; by hand, " + (D.Cure.empty() ? StringRef(CheckCures[Kind]) : D.Cure))
           .str()}};
}

static bool touch(const Edit &A, const Edit &B) {
  return A.File == B.File && A.Offset <= B.Offset + B.Length &&
         B.Offset <= A.Offset + A.Length;
}

static Fix describe(const FixPlan &Plan, std::vector<Edit> Edits) {
  if (Plan.Risks.empty())
    return {Applicability::Safe, Plan.Title, std::move(Edits), Plan.Remarks};
  Fix Result{Applicability::Unsafe, Plan.Title, std::move(Edits)};
  for (const Note &Risk : Plan.Risks)
    if (Result.Notes.size() < MostRisks &&
        none_of(Result.Notes, [&](const Note &N) { return N.At == Risk.At; }))
      Result.Notes.push_back(
          {Risk.At, (Result.Notes.empty()
                         ? "unsafe fix: " + Plan.Title + "; first confirm that "
                         : "also confirm that ") +
                        Risk.Message});
  return Result;
}

namespace {

class FixGenerator {
public:
  FixGenerator(rules::Report &Report, ArrayRef<const ir::Unit *> Units,
               const rules::Settings &Options, VerdictCache &Known)
      : Report(Report), Prog(Units, Options.Max),
        Checker(Prog, Report, Options, Known) {
    for (const ir::Unit *Unit : Units)
      for (const std::string &Name : Unit->Spelling.TakenNames)
        Names.insert(Name);
  }

  void run();

private:
  bool isFixed(const Diagnostic &D) const {
    return D.FixedWith || D.Shown.Repair.Is != Applicability::Manual;
  }
  Candidates plan(const Diagnostic &D) const;
  bool checkWithOthers(FixPlan &Plan, size_t Target);
  bool store(FixPlan &Plan, size_t Target, Fix New);
  bool attempt(FixPlan &Plan, size_t Target);
  void attach(size_t Target);

  rules::Report &Report;
  Program Prog;
  Verifier Checker;
  StringSet<> Names;
  std::deque<FixPlan> Plans;
  std::vector<Attempt> Accepted;
};

} // namespace

Candidates FixGenerator::plan(const Diagnostic &D) const {
  const FixRequest &Request = D.Request;
  if (Request.At && Request.At.Unit->IsPython)
    return planPython(Prog, Report, Request);
  switch (Request.Is) {
  case FixRequest::None:
    return {};
  case FixRequest::CreateToRetain:
  case FixRequest::DestroyToRelease: {
    Candidates All = planConversion(Prog, Report, Request);
    // If the owner ends the context anyway, this destroy is one too many.
    const auto &Ends = Report.Contexts[Request.Lifetime].Ends;
    for (const rules::ContextLifetime::End &End : Ends)
      if (End.Call.place() == D.Shown.At && !End.TakesOthers &&
          any_of(Ends, [&](const rules::ContextLifetime::End &Other) {
            return &Other != &End && !Other.OnlyBacksOut;
          }))
        append_range(All,
                     planRemoval(Prog, {FixRequest::RemoveCall, End.Call}));
    return All;
  }
  case FixRequest::UndoAtExits: {
    // An exit may lack both a pop and a release.
    SmallVector<const FixRequest *> Group;
    std::vector<size_t> Numbers;
    for (auto [Number, Other] : enumerate(Report.Diagnostics))
      if (Other.Request.Is == Request.Is &&
          Other.Request.At.Function == Request.At.Function && !isFixed(Other) &&
          (&Other == &D || !Other.isSuperseded())) {
        Group.push_back(&Other.Request);
        if (&Other != &D)
          Numbers.push_back(Number);
      }
    Candidates All = planExits(Prog, Group);
    for (FixPlan &Plan : All)
      Plan.AlsoCures = Numbers;
    if (Group.size() > 1)
      append_range(All, planExits(Prog, &Request));
    return All;
  }
  case FixRequest::UndoAfterWork:
    return planExits(Prog, &Request);
  case FixRequest::PushAfterRetain:
    return planPush(Prog, Report, Request);
  case FixRequest::UndoInTeardown:
    return planTeardown(Prog, Request);
  case FixRequest::UndoOnlyIfDone:
    return planCondition(Prog, Request);
  case FixRequest::Activate:
    return planActivation(Prog, Request);
  case FixRequest::NameGuard:
    return planGuardName(Prog, Request);
  case FixRequest::RemoveCall:
    return planRemoval(Prog, Request);
  case FixRequest::EndAfterUse:
    return planLaterEnd(Prog, Request);
  }
  llvm_unreachable("unknown kind of request");
}

/// A tool applies all the safe fixes at once, or the unsafe ones too.
bool FixGenerator::checkWithOthers(FixPlan &Plan, size_t Target) {
  std::vector<Attempt> All{{&Plan, Target}}, Safe = All;
  for (const Attempt &Other : Accepted)
    if (Checker.interact(All[0], Other)) {
      All.push_back(Other);
      if (Other.Plan->Risks.empty())
        Safe.push_back(Other);
    }
  for (ArrayRef<Attempt> Together : {ArrayRef(All), ArrayRef(Safe)})
    if (Together.size() > 1 && Checker.verify(Together).Failure)
      return Plan.refuse(Report.Diagnostics[Together[1].Target].Shown.At,
                         "the fix for this warning has to be applied first");
  return true;
}

/// Edits that touch would be dropped by clang-tidy, or be applied in either
/// order, so their fixes become one.
bool FixGenerator::store(FixPlan &Plan, size_t Target, Fix New) {
  std::vector<size_t> Joined{Target};
  for (auto [Number, Other] : enumerate(Report.Diagnostics)) {
    const Fix &Old = Other.Shown.Repair;
    if (none_of(Old.Edits, [&](const Edit &A) {
          return any_of(New.Edits, [&](const Edit &B) { return touch(A, B); });
        }))
      continue;
    New.Edits.insert(New.Edits.begin(), Old.Edits.begin(), Old.Edits.end());
    // A diagnostic that is normally hidden must not add to another's fix.
    if (Old.Is != New.Is || Report.Diagnostics[Target].isSuperseded() ||
        !normalize(New.Edits))
      return Plan.refuse(Other.Shown.At,
                         "the fix for this warning changes the same code");
    if (Old.Title != New.Title)
      New.Title = Old.Title + ", and " + New.Title;
    append_range(New.Notes, Old.Notes);
    Joined.push_back(Number);
  }
  for (auto [Number, Other] : enumerate(Report.Diagnostics))
    if (Number != Target &&
        is_contained(Joined, Other.FixedWith.value_or(Number))) {
      Other.Shown.Repair = {};
      Other.FixedWith = Target;
    }
  Report.Diagnostics[Target].Shown.Repair = std::move(New);
  return true;
}

bool FixGenerator::attempt(FixPlan &Plan, size_t Target) {
  if (Plan.Refusal || Plan.Changes.empty())
    return false;
  Verdict Alone = Checker.verify(Attempt{&Plan, Target});
  if (Alone.Failure)
    return Plan.refuse(Alone.Failure->At, Alone.Failure->Message);
  if (!set_is_subset(Plan.AlsoCures,
                     DenseSet<size_t>(Alone.Cured.begin(), Alone.Cured.end())))
    return Plan.refuse({}, "");
  append_range(Plan.Risks, Alone.Risks);
  if (!checkWithOthers(Plan, Target))
    return false;
  std::vector<Edit> Edits = render(Plan, Names);
  if (Plan.Refusal || !store(Plan, Target, describe(Plan, std::move(Edits))))
    return false;
  for (size_t Cured : Alone.Cured)
    if (Diagnostic &Other = Report.Diagnostics[Cured]; !isFixed(Other))
      Other.FixedWith = Target;
  Prog.Declared = Plan.Declared;
  Accepted.push_back({&Plans.emplace_back(std::move(Plan)), Target});
  return true;
}

void FixGenerator::attach(size_t Target) {
  Diagnostic &D = Report.Diagnostics[Target];
  Candidates All = plan(D);
  // A plan with nothing to confirm is worth more than a shorter one.
  SmallVector<FixPlan *> Ordered;
  for (bool IsSafe : {true, false})
    for (FixPlan &Plan : All)
      if (Plan.Risks.empty() == IsSafe)
        Ordered.push_back(&Plan);
  std::optional<Note> Tried, Untried;
  for (FixPlan &Plan : make_pointee_range(Ordered)) {
    // The plan that got furthest has the best reason.
    std::optional<Note> &Why = Plan.Refusal ? Untried : Tried;
    if (D.Request.Is == FixRequest::CreateToRetain)
      append_range(Plan.Risks, D.Request.Risks);
    if (attempt(Plan, Target))
      return;
    if (!Why && Plan.Refusal && !Plan.Refusal->Message.empty())
      Why = Plan.Refusal;
  }
  if (Tried || Untried)
    makeManual(D, Tried ? *Tried : *Untried);
}

void FixGenerator::run() {
  // Where two fixes want the same code, the first has it: one that is shown by
  // default before one that is not, and then the larger.
  for (bool IsSuperseded : {false, true})
    for (bool Converts : {true, false})
      for (auto [Number, D] : enumerate(Report.Diagnostics))
        if (!isFixed(D) && D.isSuperseded() == IsSuperseded &&
            is_contained(
                {FixRequest::CreateToRetain, FixRequest::DestroyToRelease},
                D.Request.Is) == Converts)
          attach(Number);
}

bool asksForFixes(const rules::Report &Report) {
  return any_of(Report.Diagnostics, [](const Diagnostic &D) {
    return D.Request.Is != FixRequest::None;
  });
}

void attachFixes(rules::Report &Report, ArrayRef<const ir::Unit *> Units,
                 const rules::Settings &Options, VerdictCache *Known) {
  for (Diagnostic &D : Report.Diagnostics)
    makeManual(D, {{}, D.Request.WhyNone});
  VerdictCache Own;
  if (asksForFixes(Report))
    FixGenerator(Report, Units, Options, Known ? *Known : Own).run();
}

} // namespace cudactx::fix

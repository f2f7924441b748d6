// Verifies a plan by analysing the part of the program that it bears on.

#include "fix/verify/Verifier.h"
#include "fix/verify/Patch.h"
#include "ir/Hash.h"
#include "model/Heuristics.h"
#include "llvm/ADT/Hashing.h"
#include <deque>

using namespace llvm;

namespace cudactx::fix {

using ir::FunctionId;
using rules::Diagnostic;
using rules::FixRequest;

Verifier::Verifier(const Program &Prog, const rules::Report &Report,
                   const rules::Settings &Settings, VerdictCache &Known)
    : Prog(Prog), Report(Report), Options(Settings), Known(Known),
      Callers(Prog.Linked.size()), Budget(Settings.Max.VerifiedOperations) {
  Options.Explain.reset();
  Options.WantsMap = false;
  for (FunctionId F = 0; F < Prog.Linked.size(); ++F)
    Ids[Prog.Linked[F].Item] = F;
  // A large program may have many fixes, and each costs a part of it.
  constexpr size_t Passes = 4;
  for (FunctionId F : Prog.Graph.order()) {
    Budget += Passes * model::countOperations(*Prog.Linked[F]);
    for (FunctionId Callee : Prog.Graph.callees(F))
      Callers[Callee].push_back(F);
  }
}

/// Adds the functions against which the checks judge these: those of their
/// class or their file, those that name one of their contexts, and all callers.
void Verifier::addRelatives(Slice &Functions) const {
  const ir::Program &Linked = Prog.Linked;
  auto FileOf = [&](FunctionId F) -> StringRef {
    return Linked[F].In->Files[Linked[F]->Loc.File].Path;
  };
  auto IsShared = [&](const ir::Expr &E) {
    return E.Is == ir::Expr::Global ||
           (E.Is == ir::Expr::Field && Prog.Graph.isContextField(E.Value));
  };
  DenseSet<ir::Symbol> Symbols;
  DenseSet<StringRef> Files;
  for (FunctionId F : Functions) {
    Files.insert(FileOf(F));
    if (Linked[F]->Owner)
      Symbols.insert(Linked[F]->Owner);
    for (const ir::Expr &E : make_filter_range(Linked[F]->Exprs, IsShared))
      Symbols.insert(E.Value);
  }
  const ir::Unit *Near = Linked[Functions.front()].In;
  for (FunctionId F : Prog.Graph.order())
    if (Linked.mayBeLinked(Near, Linked[F].In) &&
        (Symbols.contains(Linked[F]->Owner) || Files.contains(FileOf(F)) ||
         Linked[F]->Is >= ir::Function::Role::StaticInitializer ||
         any_of(Linked[F]->Exprs, [&](const ir::Expr &E) {
           return IsShared(E) && Symbols.contains(E.Value);
         })))
      Functions.insert(F);
  for (size_t I = 0; I < Functions.size(); ++I)
    for (FunctionId Caller : Callers[Functions[I]])
      if (Linked.mayBeLinked(Near, Linked[Caller].In))
        Functions.insert(Caller);
}

Verifier::Slice Verifier::sliceFor(ArrayRef<Attempt> Together) const {
  Slice All;
  for (const Attempt &Next : Together) {
    Slice Own;
    for (const Change &C : Next.Plan->Changes)
      Own.insert(Ids.at(C.In.In.Function));
    if (const ir::Function *FoundIn = Report.Diagnostics[Next.Target].FoundIn)
      Own.insert(Ids.at(FoundIn));
    if (!Next.Plan->KeepsContract)
      addRelatives(Own);
    All.insert(Own.begin(), Own.end());
  }
  for (size_t I = 0; I < All.size(); ++I)
    for (FunctionId Callee : Prog.Graph.callees(All[I]))
      All.insert(Callee);
  return All;
}

bool Verifier::interact(const Attempt &A, const Attempt &B) {
  auto Affects = [&](const Attempt &One, const Attempt &Other) {
    // What keeps its contract is the same to all but its own function.
    Slice Functions = One.Plan->KeepsContract && Other.Plan->KeepsContract
                          ? Slice()
                          : sliceFor(Other);
    for (const Change &C : Other.Plan->Changes)
      Functions.insert(Ids.at(C.In.In.Function));
    return any_of(One.Plan->Changes, [&](const Change &C) {
      return Functions.contains(Ids.at(C.In.In.Function));
    });
  };
  return Affects(A, B) || Affects(B, A);
}

namespace {

/// The diagnostics of a report, and whether each is shown by default.
struct Findings : std::map<std::pair<Check, Place>, bool> {
  explicit Findings(const rules::Report &Report) { add(Report); }
  void add(const rules::Report &Report) {
    for (const Diagnostic &D : Report.Diagnostics)
      (*this)[{D.Shown.Kind, D.Shown.At}] |= !D.isSuperseded();
  }
  bool has(const Diagnostic &D) const {
    auto It = find({D.Shown.Kind, D.Shown.At});
    return It != end() && (It->second || D.isSuperseded());
  }
};

} // namespace

static bool isLeak(Check Kind) {
  return Kind == Check::ContextLeak || Kind == Check::RetainRelease ||
         Kind == Check::PushPop;
}

const rules::Report &
Verifier::analyzeUnfixed(const ir::Program::Subset &Functions) {
  std::vector<FunctionId> Key;
  copy_if(Prog.Graph.order(), std::back_inserter(Key), [&](FunctionId F) {
    return Functions.contains(Prog.Linked[F].Item);
  });
  if (Key.size() == Prog.Graph.order().size())
    return Report;
  auto [It, IsNew] = UnfixedReports.try_emplace(std::move(Key));
  if (IsNew)
    It->second = rules::analyze(Prog.Linked.units(), Options, &Functions);
  return It->second;
}

Verdict Verifier::compare(const ir::Program::Subset &Old,
                          const rules::Report &After,
                          ArrayRef<Attempt> Together) {
  Verdict Result;
  auto Fail = [&](const Place &At, const Twine &Why) {
    Result.Failure = {At, Why.str()};
    return Result;
  };
  Findings Now(After), Before(Report);
  // Without the rest of the program the slice may look different, fixed or not.
  const rules::Report *Unfixed = nullptr;
  if (any_of(Together, [](auto &A) { return !A.Plan->KeepsContract; }) ||
      !all_of(After.Diagnostics, [&](auto &D) { return Before.has(D); }) ||
      !After.Stats.GivenUp.empty()) {
    Unfixed = &analyzeUnfixed(Old);
    Before.add(*Unfixed);
  }
  const rules::Report &Base = Unfixed ? *Unfixed : Report;

  for (const Attempt &Next : Together) {
    const Finding &Target = Report.Diagnostics[Next.Target].Shown;
    std::pair Key(Target.Kind, Target.At);
    if (Now.count(Key))
      return Fail(Target.At,
                  "the edit that was tried leaves the fault on some path");
    if (is_contained(After.Withheld, Key) && !is_contained(Base.Withheld, Key))
      return Fail(Target.At,
                  "it cannot be shown that an edit removes the fault");
    // No check reports what may be a function's contract.
    if (ir::Symbol Id = Next.Plan->Changes[0].In.In.Function->Id;
        Next.Plan->IsBalanced &&
        all_of(Together, [](auto &A) { return A.Plan->IsBalanced; }) &&
        (After.OnCaller.lookup(Id).Takes > Base.OnCaller.lookup(Id).Takes ||
         After.OnCaller.lookup(Id).Needs > Base.OnCaller.lookup(Id).Needs ||
         After.OnCaller.lookup(Id).NullEnds >
             Base.OnCaller.lookup(Id).NullEnds))
      return Fail(Target.At, "the edit that was tried undoes too much, or too "
                             "early, on some path");
    // The counts may add up though a pop takes the wrong entry.
    if (const FixRequest &Request = Report.Diagnostics[Next.Target].Request;
        is_contained({FixRequest::UndoAtExits, FixRequest::UndoAfterWork},
                     Request.Is) &&
        any_of(After.PoppedOutOfOrder, [&](const Site &Push) {
          return Push.place() == Request.At.place();
        }))
      return Fail(Target.At, "with the edit that was tried, nested contexts "
                             "end out of order on some path");
    for (const rules::ContextLifetime &Lifetime : After.Contexts)
      for (const rules::ContextLifetime::End &End : Lifetime.Ends)
        if (End.IsInexact &&
            is_contained(Next.Plan->ExactReleases, End.Call.place()))
          return Fail(End.Call.place(), "the device may have changed by here");
  }
  if (After.Stats.GivenUp.size() > Base.Stats.GivenUp.size())
    return Fail(After.Stats.GivenUp.front().At,
                "the fixed program has too many paths to verify");
  for (const Diagnostic &D : After.Diagnostics) {
    // The user is asked to confirm that a release gets no other context.
    bool IsAsked = D.Shown.Kind == Check::RetainRelease &&
                   any_of(Together, [&](const Attempt &Next) {
                     return is_contained(Next.Plan->OpenReleases, D.Shown.At);
                   });
    if (D.isSuperseded() || Before.has(D) || IsAsked)
      continue;
    // A context that leaks becomes a reference that does.
    bool WasLeak =
        Before.count({Check::ContextLeak, D.Shown.At}) ||
        Before.count({Check::PushPop, D.Shown.At}) ||
        (is_contained({FixRequest::UndoAtExits, FixRequest::UndoAfterWork,
                       FixRequest::UndoInTeardown},
                      D.Request.Is) &&
         any_of(D.Shown.Related, [&](const RelatedCall &Call) {
           return any_of(Together, [&](const Attempt &Next) {
             return is_contained(Next.Plan->Creates, Call.At);
           });
         }));
    if (!isLeak(D.Shown.Kind) || !WasLeak)
      return Fail(D.Shown.At,
                  "with the edit that was tried, " + D.Shown.Message);
    Result.Risks.push_back(
        {D.Shown.At, "this leak can stay: " + D.Shown.Message});
  }

  Findings InSlice(Base);
  for (auto [Index, D] : enumerate(Report.Diagnostics)) {
    bool WasFound =
        Unfixed ? InSlice.count({D.Shown.Kind, D.Shown.At})
                : Old.contains(D.FoundIn) &&
                      D.Request.Is == FixRequest::UndoAtExits &&
                      D.FoundIn == Together[0].Plan->Changes[0].In.In.Function;
    std::pair Key(D.Shown.Kind, D.Shown.At);
    if (WasFound && !Now.count(Key) && !is_contained(After.Withheld, Key) &&
        (is_contained(Together[0].Plan->AlsoCures, Index) ||
         none_of(Result.Risks, [&](const Note &N) {
           return isLeak(Key.first) && N.At == Key.second;
         })))
      Result.Cured.push_back(Index);
  }
  return Result;
}

/// Makes each call of a query with no body a call of another function, so that
/// their answers may differ. Returns a call that repeats an earlier one.
static const ir::Op *separateQueries(const Program &Prog, const ir::Unit *In,
                                     ir::Function &F) {
  const ir::Op *Repeated = nullptr;
  DenseMap<ir::Symbol, unsigned> Counts;
  for (ir::Block &B : F.Blocks)
    for (ir::Op &Op : B.Ops)
      if (Op.Callee && Prog.isOpaque(In, Op) &&
          (Op.has(ir::Op::Repeatable) ||
           model::matchesName(model::Heuristic::QueryName, Op.Name)))
        if (unsigned Earlier = Counts[Op.Callee]++) {
          Op.Callee ^= Earlier;
          Repeated = &Op;
        }
  return Repeated;
}

/// The analysis guesses that some functions always give the same answer. A fix
/// must not come to rely on that where the program does not.
std::optional<Note> Verifier::findGuessedQuery(const FixPlan &Plan,
                                               ir::Program::Subset Old,
                                               ir::Program::Subset New) {
  std::optional<Note> Risk;
  std::deque<ir::Function> Copies;
  for (ir::FunctionId F = 0; F < Prog.Linked.size(); ++F) {
    auto [In, Body] = Prog.Linked[F];
    // The guess may hide, in any function, a call that tells contexts apart.
    if (Plan.Creates.empty() ? New.lookup(Body) == Old.lookup(Body)
                             : !Old.contains(Body))
      continue;
    for (const ir::Function **Version : {&Old[Body], &New[Body]}) {
      ir::Function &Copy = Copies.emplace_back(**Version);
      *Version = &Copy;
      if (const ir::Op *Query = separateQueries(Prog, In, Copy))
        Risk = {Site{In, &Copy, Query}.place(),
                "'" + Query->Name + "' gives the same answer each time"};
    }
  }
  if (!Risk)
    return std::nullopt;
  Findings Before(Report);
  auto HasNewFinding = [&](const rules::Report &Unguessed) {
    return any_of(Unguessed.Diagnostics, [&](const Diagnostic &D) {
      return !D.isSuperseded() && !Before.has(D);
    });
  };
  bool IsWorse =
      HasNewFinding(rules::analyze(Prog.Linked.units(), Options, &New));
  if (!IsWorse && Plan.Creates.empty())
    return std::nullopt;
  rules::Report Unfixed = rules::analyze(Prog.Linked.units(), Options, &Old);
  bool SharingShows =
      any_of(Unfixed.Contexts, [&](const rules::ContextLifetime &Lifetime) {
        return !Lifetime.Risks.empty() &&
               is_contained(Plan.Creates, Lifetime.Start.place());
      });
  return SharingShows || (IsWorse && !HasNewFinding(Unfixed)) ? Risk
                                                              : std::nullopt;
}

static bool isSameDefinition(ir::Defined<ir::Function> Edited,
                             ir::Defined<ir::Function> Other) {
  return ir::isSameSource(Edited, Other) && Edited->Is == Other->Is &&
         !Other->IsImplicit;
}

const Verdict &Verifier::verify(ArrayRef<Attempt> Together) {
  std::map<const ir::Function *, ir::Function> Copies;
  hash_code Key = 0;
  for (const Attempt &Next : Together) {
    std::map<const ir::Function *, uint32_t> FirstLocals;
    SmallVector<const Change *> Changes(make_pointer_range(Next.Plan->Changes));
    // What is added to a statement is not removed with it, but does come under
    // its condition.
    auto Rank = [](const Change *C) {
      return (C->Is == Change::OnlyIf) - (C->Is == Change::Remove);
    };
    sort(Changes, [&](auto *A, auto *B) {
      return std::pair(Rank(A), A) < std::pair(Rank(B), B);
    });
    for (const Change *C : Changes) {
      const ir::Function *Old = C->In.In.Function;
      ir::Function &Copy = Copies.try_emplace(Old, *Old).first->second;
      auto [First, IsNew] = FirstLocals.try_emplace(Old, Copy.LocalCount);
      Copy.LocalCount += IsNew ? Next.Plan->LocalCount : 0;
      patch(Copy, *C, First->second);
    }
    Key = hash_combine(Key, Next.Target, Next.Plan->ExactReleases.size(),
                       Next.Plan->AlsoCures.size());
  }
  uint64_t Hash = Key;
  for (const ir::Function &Copy : make_second_range(Copies))
    Hash += ir::hashFunction(Copy);
  auto [It, IsNew] = Known.try_emplace(Hash);
  if (!IsNew)
    return It->second;

  ir::Program::Subset Old, New;
  size_t Cost = 0;
  for (FunctionId F : sliceFor(Together)) {
    const ir::Function *Body = Prog.Linked[F].Item;
    auto Copy = Copies.find(Body);
    // The edit changes every instantiation of a template; one stands for all.
    if (Copy == Copies.end() &&
        any_of(make_first_range(Copies), [&](const ir::Function *Edited) {
          return isSameDefinition(Prog.Linked[Ids.at(Edited)], Prog.Linked[F]);
        }))
      continue;
    Old[Body] = Body;
    New[Body] = Copy == Copies.end() ? Body : &Copy->second;
    Cost += model::countOperations(*Body);
  }
  if (Cost > Budget) {
    It->second.Failure = {Report.Diagnostics[Together.back().Target].Shown.At,
                          "verifying one would take too long; mend other "
                          "warnings first, or check fewer files"};
    return It->second;
  }
  Budget -= Cost;
  Verdict &Result = It->second;
  rules::Report After = rules::analyze(Prog.Linked.units(), Options, &New);
  Result = compare(Old, After, Together);
  // The difference may be the cache's doing, and not the fix's.
  if (Result.Failure && After.Stats.FunctionsReused &&
      After.Stats.ForgotValues) {
    rules::Settings Afresh = Options;
    Afresh.Cache = nullptr;
    Result = compare(Old, rules::analyze(Prog.Linked.units(), Afresh, &New),
                     Together);
  }
  if (!Result.Failure && Result.Risks.empty() && Together.size() == 1 &&
      Together[0].Plan->Risks.empty())
    if (std::optional<Note> Risk =
            findGuessedQuery(*Together[0].Plan, Old, New))
      Result.Risks.push_back(*Risk);
  return Result;
}

} // namespace cudactx::fix

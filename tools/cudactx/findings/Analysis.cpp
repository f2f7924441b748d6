// Runs the rules over all units, and filters the findings by configuration.

#include "findings/Analysis.h"
#include "engine/SummaryCache.h"
#include "findings/DiagnosticFilter.h"
#include "findings/Program.h"
#include "fix/Fix.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudactx::runner {

namespace {

/// Tells sets of options apart. Most units share one configuration.
class RuleKeys {
public:
  const std::string &of(const UnitConfig &Config) {
    auto [It, IsNew] = Known.try_emplace(&Config);
    if (IsNew)
      for (const auto &[Key, Value] : describeOptions(Config.Checks))
        It->second += ir::pack(std::vector<std::string>{Key, Value});
    return It->second;
  }

private:
  DenseMap<const UnitConfig *, std::string> Known;
};

} // namespace

static Call describeCall(const rules::Site &Site) {
  return {Site.place(), Site.Op->Name, Site.Function->Name};
}

static MapEntry makeMapEntry(const rules::ContextLifetime &Lifetime) {
  MapEntry Entry{describeCall(Lifetime.Start),
                 Lifetime.IsPrimary ? MapEntry::Retained : MapEntry::Created,
                 Lifetime.Device,
                 "",
                 Lifetime.Holders,
                 Lifetime.Libraries,
                 {},
                 Lifetime.Escape.has_value(),
                 Lifetime.Incomplete};
  const ir::Op &Op = *Lifetime.Start.Op;
  if (Op.Api && Op.Api->Handle >= 0) {
    size_t Position = Op.Api->Handle + Op.has(ir::Op::HasThis);
    if (Position < Op.Args.size())
      Entry.Variable = Op.Args[Position].Text;
  }
  for (const rules::ContextLifetime::End &End : Lifetime.Ends)
    Entry.Ends.push_back(describeCall(End.Call));
  sort(Entry.Ends, [](const Call &A, const Call &B) { return A.At < B.At; });
  return Entry;
}

/// Sorts in clang-tidy's order, and removes duplicate findings.
static void sortAndDeduplicate(ProgramResults &O) {
  auto Key = [](const Result &R) {
    return std::tuple<const Place &, StringRef, StringRef>(
        R.Shown.At, checkName(R.Shown.Kind), R.Shown.Message);
  };
  // Among duplicates from different option sets, prefer the one with a fix.
  sort(O.Results, [&](const Result &A, const Result &B) {
    return std::tuple(Key(A), B.Shown.Repair.Is,
                      B.hasFix(Applicability::Unsafe), B.IsError) <
           std::tuple(Key(B), A.Shown.Repair.Is,
                      A.hasFix(Applicability::Unsafe), A.IsError);
  });
  O.Results.erase(
      unique(O.Results, [&](const Result &A,
                            const Result &B) { return Key(A) == Key(B); }),
      O.Results.end());
  sort(O.Contexts, [](const MapEntry &A, const MapEntry &B) {
    return std::tie(A.Start.At, A.Device) < std::tie(B.Start.At, B.Device);
  });
}

/// A unit may reach the file through a link.
static rules::SourceLine asSpelledIn(const Program &P, rules::SourceLine Line) {
  for (const ir::Unit &Lowered : P.Lowered)
    for (const ir::File &File : Lowered.Files)
      if (sys::fs::equivalent(File.Path, Line.File))
        return {File.Path, Line.Number};
  return Line;
}

/// Adds to the report's explanation why diagnostics about the line are hidden.
static std::vector<Note> explain(const rules::Report &Report,
                                 const rules::Options &Options,
                                 ArrayRef<Result> Shown) {
  std::vector<Note> Notes = Report.Explanation;
  for (const rules::Diagnostic &D : Report.Diagnostics) {
    if (!Options.Explain->isPartOf(D.Shown) ||
        any_of(Shown, [&](const Result &R) {
          return R.Shown.Kind == D.Shown.Kind && R.Shown.At == D.Shown.At;
        }))
      continue;
    std::string Why = whyHidden(Report, D, Options);
    Notes.push_back(
        notReported(D.Shown, Why.empty() ? "the header filter hides it" : Why));
  }
  return Notes;
}

Note notReported(const Finding &F, const Twine &Why) {
  return {F.At, ("not reported, as " + Why + ": " + F.Message + " [" +
                 checkName(F.Kind) + "]")
                    .str()};
}

/// A notebook's user sees cells, and not the lines of its file.
static void nameCells(const Program &P, std::vector<Result> &Results) {
  for (const ir::Unit &Lowered : P.Lowered) {
    const ir::File &Notebook = Lowered.Files.front();
    auto Name = [&](const Place &At, std::string &Message) {
      if (!Notebook.Cells.empty() && At.File == Notebook.Path)
        Message.insert(0, ir::cellAt(Notebook, At.Offset) + ": ");
    };
    for (Result &R : Results) {
      Name(R.Shown.At, R.Shown.Message);
      for (Note &N : concat<Note>(R.Shown.Notes, R.Shown.Repair.Notes))
        Name(N.At, N.Message);
    }
  }
}

/// The fix for a missing pop or release stays within its function.
static Error loadSpellingFor(const rules::Report &Report, Program &P) {
  DenseSet<const ir::Unit *> Needed;
  bool NeedsAll = false;
  for (const rules::Diagnostic &D : Report.Diagnostics)
    if (D.Request.Is == rules::FixRequest::UndoAtExits &&
        !D.Request.At.Unit->IsPython)
      Needed.insert(D.Request.At.Unit);
    else
      NeedsAll |= D.Request.Is != rules::FixRequest::None;
  for (auto [Index, Lowered] : enumerate(P.Lowered))
    if ((NeedsAll || Needed.contains(&Lowered)) &&
        Lowered.Spelling.Bodies.empty())
      if (Error Damaged = P.loadSpelling(Index))
        return Damaged;
  return Error::success();
}

/// Of the functions that bear on CUDA: their plain names if a unit has errors,
/// and the most configurations that one has.
static void noteAnalyzed(const rules::Report &Report, const Program &P,
                         ProgramResults &O) {
  bool HasErrors = any_of(P.Units, std::mem_fn(&Unit::hasFailed));
  for (const ir::Unit &Lowered : P.Lowered)
    for (const ir::Function &F : Lowered.Functions) {
      bool IsAnalyzed = Report.OnCaller.contains(F.Id);
      if (IsAnalyzed && HasErrors && !F.IsBroken)
        O.NamesNearCuda.push_back(StringRef(F.Name)
                                      .substr(F.Name.find_last_of(":~") + 1)
                                      .split('<')
                                      .first.str());
      // It may be only in another configuration that it calls CUDA.
      if (IsAnalyzed || F.Loc.File == 0)
        O.Configurations =
            std::max(O.Configurations, P.BodyCounts.lookup(F.Id));
    }
}

/// The rules take one set of options, so they run once for each set in use.
static Expected<ProgramResults> applyRules(Program &P,
                                           const AnalysisRequest &Wanted,
                                           engine::SummaryCache *Known) {
  std::map<std::string, std::pair<const rules::Options *, DiagnosticFilter>>
      Groups;
  std::vector<const ir::Unit *> All;
  RuleKeys Keys;
  for (const auto &[U, Lowered] : zip(P.Units, P.Lowered)) {
    All.push_back(&Lowered);
    if (!U->IsSelected || U->Config->Checks.Rules.Enabled.none())
      continue;
    auto &[Options, Filter] = Groups[Keys.of(*U->Config)];
    Options = &U->Config->Checks.Rules;
    Filter.add(Lowered, *U);
  }

  ProgramResults O;
  for (const auto &Group : make_second_range(Groups)) {
    rules::Options Options = *Group.first;
    Options.WantsMap = true;
    Options.Cache = Known;
    Options.Max = Wanted.Max.value_or(model::Limits());
    if (Wanted.Explain)
      Options.Explain = asSpelledIn(P, *Wanted.Explain);
    rules::Report Report = rules::analyze(All, Options);
    if (Error Damaged = loadSpellingFor(Report, P))
      return Damaged;
    noteAnalyzed(Report, P, O);
    fix::attachFixes(Report, All, Options);
    for (Finding &F : findingsOf(Report, Options, rules::SharedFixes::Once))
      Group.second.addIfShown(std::move(F), O.Results);
    if (Options.Explain && Group.second.reads(Options.Explain->File))
      O.Explanation = explain(Report, Options, O.Results);
    // These do not depend on the options.
    O.Stats = std::move(Report.Stats);
    O.Contexts.clear();
    transform(Report.Contexts, std::back_inserter(O.Contexts), makeMapEntry);
    for (const rules::RuntimeStart &Start : Report.RuntimeStarts)
      O.Contexts.push_back({describeCall(Start.Call),
                            MapEntry::StartedByRuntime,
                            Start.Device,
                            "",
                            {},
                            Start.Libraries});
  }
  nameCells(P, O.Results);
  return O;
}

/// The program is analysed again for each further body that a function has.
static Expected<ProgramResults> applyRulesToAll(ArrayRef<Unit *> Units,
                                                const AnalysisRequest &Wanted,
                                                engine::SummaryCache *Known) {
  ProgramResults All;
  for (unsigned Number = 0;
       Number < std::min(All.Configurations, MostConfigurations); ++Number) {
    Expected<Program> P = readProgram(Units, Number);
    Expected<ProgramResults> Next =
        P ? applyRules(*P, Wanted, Known) : P.takeError();
    if (!Next)
      return Next;
    if (!Number) {
      All = std::move(*Next);
      continue;
    }
    All.Stats.FunctionsAnalyzed =
        std::max(All.Stats.FunctionsAnalyzed, Next->Stats.FunctionsAnalyzed);
    append_range(All.NamesNearCuda, Next->NamesNearCuda);
    for (Result &R : Next->Results) {
      auto Known = find_if(All.Results, [&](const Result &Other) {
        return Other.Shown.At == R.Shown.At && Other.Shown.Kind == R.Shown.Kind;
      });
      if (Known == All.Results.end()) {
        All.Results.push_back(std::move(R));
        continue;
      }
      if (R.Shown.grade() > Known->Shown.grade())
        std::swap(*Known, R);
      append_range(Known->Shown.Exits, R.Shown.Exits);
    }
  }
  sortAndDeduplicate(All);
  return All;
}

Expected<ProgramResults> analyze(ArrayRef<Unit *> Units, const Loader &Keys,
                                 const Cache &Store,
                                 const AnalysisRequest &Wanted) {
  // The key covers the units and options; the entry's first line is a digest of
  // their contents. An edit therefore replaces the entry instead of adding one.
  ir::Writer Request;
  ir::Writer Contents;
  RuleKeys Rules;
  for (const Unit *U : Units) {
    const UnitConfig &C = *U->Config;
    Request.write(std::vector<std::string>{
        Keys.keyOf(*U), Rules.of(C), C.AsErrors.to_string(), C.HeaderFilter,
        C.ExcludeHeaderFilter});
    Request.write(C.SystemHeaders);
    Request.write(U->IsSelected);
    Request.write(U->Targets);
    Request.write(U->NamedHeaders);
    Contents.write(ir::hashContents(U->Parsed->Lowered));
    Contents.write(U->Parsed->Sources);
  }
  std::string Key = "outcome" + Request.take();
  std::string Digest = std::to_string(ir::hashContents(Contents.take())) + "\n";

  if (!Wanted.isUsual() || !Store.isEnabled() || Units.empty())
    return applyRulesToAll(Units, Wanted, /*Known=*/nullptr);
  if (std::optional<std::string> Entry = Store.load(Key))
    if (StringRef Bytes = *Entry; Bytes.consume_front(Digest))
      if (std::optional<ProgramResults> Cached =
              expectedToOptional(decodeResults(Bytes))) {
        Cached->Stats.FunctionsReused = Cached->Stats.FunctionsAnalyzed;
        return std::move(*Cached);
      }

  // This key outlasts a change to the options or to the list of units.
  std::string FunctionsKey = "functions" + Units.front()->Path;
  using Entries = engine::SummaryCache::Entries;
  engine::SummaryCache Known(
      expectedToOptional(
          ir::unpack<Entries>(Store.load(FunctionsKey).value_or("")))
          .value_or(Entries()));
  Expected<ProgramResults> O = applyRulesToAll(Units, Wanted, &Known);
  // A failed cache write only costs time on the next run.
  if (O) {
    consumeError(Store.store(Key, Digest + encodeResults(*O)));
    consumeError(Store.store(FunctionsKey, ir::pack(Known.takeUsed())));
  }
  return O;
}

Expected<std::string> summarize(ArrayRef<Unit *> Units) {
  // Keep each unit's inline functions, since any other entry may go stale.
  Expected<Program> P = readWholeProgram(Units);
  if (!P)
    return P.takeError();
  ir::Summaries S;
  for (ir::Symbol Reaches : rules::prune(P->Lowered))
    S.ReachCuda.insert(Reaches);
  for (auto [U, Lowered] : zip(P->Units, P->Lowered))
    if (!Lowered.IsPython &&
        (!Lowered.Functions.empty() || !Lowered.Bindings.empty() ||
         !Lowered.Globals.empty() || Lowered.IsPythonModule))
      S.Entries.push_back({std::move(Lowered), U->Parsed->Sources});
  return ir::encodeSummaries(S);
}

} // namespace cudactx::runner

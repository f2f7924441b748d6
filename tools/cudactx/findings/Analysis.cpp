// Hands the units to the rules, and gives each finding its configuration.

#include "findings/Analysis.h"
#include "findings/Audience.h"
#include "findings/Program.h"
#include "fix/Fix.h"

using namespace llvm;

namespace cudactx::runner {
static std::string describeRules(const UnitConfig &Config) {
  std::vector<std::string> Parts;
  for (const auto &[Key, Value] : describeOptions(Config.Checks))
    Parts.insert(Parts.end(), {Key, Value});
  return ir::pack(Parts);
}

static Call describeCall(const rules::Site &Site) {
  return {Site.place(), Site.Op->Name, Site.Function->Name};
}

static ContextStory tellStory(const rules::ContextLifetime &Life) {
  ContextStory Story{describeCall(Life.Start),
                     Life.IsPrimary,
                     "",
                     Life.Holders,
                     Life.Libraries,
                     {},
                     Life.Escapes,
                     Life.Incomplete};
  const ir::Op &Op = *Life.Start.Op;
  if (Op.Api && Op.Api->Handle >= 0) {
    size_t Position = Op.Api->Handle + Op.has(ir::Op::HasThis);
    if (Position < Op.Args.size())
      Story.Variable = Op.Args[Position].Text;
  }
  for (const rules::ContextLifetime::End &End : Life.Ends)
    Story.Ends.push_back(describeCall(End.Call));
  sort(Story.Ends, [](const Call &A, const Call &B) { return A.At < B.At; });
  return Story;
}

/// Sorts as clang-tidy does, and keeps one of each finding.
static void putInOrder(Outcome &O) {
  auto Key = [](const Result &R) {
    return std::tuple<const Place &, StringRef, StringRef>(
        R.Shown.At, checkName(R.Shown.Kind), R.Shown.Message);
  };
  // Of equal findings from two sets of options, the one with a fix is kept.
  sort(O.Results, [&](const Result &A, const Result &B) {
    return std::tuple(Key(A), B.hasFix(), B.IsError) <
           std::tuple(Key(B), A.hasFix(), A.IsError);
  });
  O.Results.erase(
      unique(O.Results, [&](const Result &A,
                            const Result &B) { return Key(A) == Key(B); }),
      O.Results.end());
  sort(O.Contexts, [](const ContextStory &A, const ContextStory &B) {
    return A.Start.At < B.Start.At;
  });
}

/// The rules take one set of options, so they run once for each set in use.
static Outcome applyRules(const Program &P) {
  std::map<std::string, std::pair<const rules::Options *, Audience>> Groups;
  std::vector<const ir::Unit *> All;
  for (const auto &[U, Lowered] : zip(P.Units, P.Lowered)) {
    All.push_back(&Lowered);
    if (!U->IsSelected || U->Config->Checks.Rules.Enabled.none())
      continue;
    auto &[Options, Readers] = Groups[describeRules(*U->Config)];
    Options = &U->Config->Checks.Rules;
    Readers.add(Lowered, *U->Config);
  }

  Outcome O;
  for (const auto &Group : make_second_range(Groups)) {
    rules::Report Report = rules::analyze(All, *Group.first);
    fix::attachFixes(Report, All);
    for (rules::Diagnostic &Diagnostic : Report.Diagnostics)
      Group.second.offer(std::move(Diagnostic.Shown), O.Results);
    // These do not depend on the options.
    O.Stats = std::move(Report.Stats);
    O.Contexts.clear();
    transform(Report.Contexts, std::back_inserter(O.Contexts), tellStory);
  }
  putInOrder(O);
  return O;
}

Expected<Outcome> analyze(ArrayRef<Unit *> Units, const Loader &Keys,
                          const Cache &Store) {
  // The key says what is asked and the entry's first line of which contents, so
  // that an edit replaces the entry rather than adding one.
  ir::Writer Question;
  ir::Writer Contents;
  for (const Unit *U : Units) {
    const UnitConfig &C = *U->Config;
    Question.write(std::vector<std::string>{
        Keys.keyOf(*U), describeRules(C), C.AsErrors.to_string(),
        C.HeaderFilter, C.ExcludeHeaderFilter});
    Question.write(C.SystemHeaders);
    Question.write(U->IsSelected);
    Question.write(U->Targets);
    Contents.write(ir::hashContents(U->Parsed->Lowered));
    Contents.write(U->Parsed->Sources);
  }
  std::string Key = "outcome" + Question.take();
  std::string Digest = std::to_string(ir::hashContents(Contents.take())) + "\n";

  if (std::optional<std::string> Entry = Store.load(Key))
    if (StringRef Bytes = *Entry; Bytes.consume_front(Digest))
      if (std::optional<Outcome> Cached =
              expectedToOptional(decodeOutcome(Bytes)))
        return std::move(*Cached);

  Expected<Program> P = readProgram(Units, Copies::Drop);
  if (!P)
    return P.takeError();
  Outcome O = applyRules(*P);
  // Only time is lost if this fails.
  consumeError(Store.store(Key, Digest + encodeOutcome(O)));
  return O;
}

Expected<std::string> summarize(ArrayRef<Unit *> Units) {
  // An entry must stand alone, since any other may go stale.
  Expected<Program> P = readProgram(Units, Copies::Keep);
  if (!P)
    return P.takeError();
  ir::Summaries S;
  for (ir::Symbol Reaches : rules::prune(P->Lowered))
    S.ReachCuda.insert(Reaches);
  for (auto [U, Lowered] : zip(P->Units, P->Lowered))
    if (!Lowered.Functions.empty() || !Lowered.Bindings.empty() ||
        !Lowered.Globals.empty())
      S.Entries.push_back({std::move(Lowered), U->Parsed->Sources});
  return ir::encodeSummaries(S);
}

} // namespace cudactx::runner

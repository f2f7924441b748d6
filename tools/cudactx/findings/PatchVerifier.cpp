// Compiles and analyses the edited text of a project, before any is written.

#include "findings/PatchVerifier.h"
#include "base/Paths.h"
#include "base/Workers.h"
#include "findings/Program.h"
#include "rules/Report.h"

using namespace llvm;

namespace cudactx::runner {

/// Returns the units that read an edited file, as they are with the edits.
std::map<const Unit *, Unit> PatchVerifier::parse(const Patch &Changes) {
  EditedFiles Edited;
  for (const auto &[Path, Edits] : Changes.Edits)
    Edited[Path] = applyEdits(Files[Path].text(), Edits);
  std::vector<std::pair<const Unit *, uint64_t>> Affected, Missing;
  for (const Unit *U : Units) {
    std::string Texts;
    for (const ir::SourceStamp &Source : U->Parsed->Sources)
      if (auto It = Edited.find(Source.Path); It != Edited.end())
        Texts += Source.Path + It->second;
    if (Texts.empty() || U->IsPython)
      continue;
    if (!Parses.count(Affected.emplace_back(U, ir::hashContents(Texts))))
      Missing.push_back(Affected.back());
  }

  size_t Done = 0;
  runInWorkers(
      Missing.size(), Jobs,
      [&](size_t I) {
        const Unit &U = *Missing[I].first;
        return encodeUnit(Clang.lowerEdited(U.Compile, U.Parsed->ParsedAs,
                                            U.Config->Checks.Api, Edited));
      },
      [&](size_t I, Expected<std::string> Answer) {
        ParsedUnit &Parsed = Parses[Missing[I]];
        if (Error Died = Answer ? decodeUnit(*Answer).moveInto(Parsed)
                                : Answer.takeError())
          Parsed.Failure = toString(std::move(Died));
        Log.progress(++Done, Missing.size(), "compiling the fixes");
      });
  Log.endProgress();

  std::map<const Unit *, Unit> Result;
  for (const auto &Entry : Affected)
    (Result[Entry.first] = *Entry.first).Parsed = Parses[Entry];
  for (auto &[U, Parsed] : Python.lowerEdited(Edited))
    (Result[U] = *U).Parsed = std::move(Parsed);
  return Result;
}

PatchVerifier::Tallies PatchVerifier::analyze(ArrayRef<Unit *> Units,
                                              const rules::Settings &Options) {
  Program P = cantFail(readProgram(Units));
  SmallVector<const ir::Unit *> All(make_pointer_range(P.Lowered));
  Tallies Found;
  for (rules::Diagnostic &D : rules::analyze(All, Options).Diagnostics) {
    Tally &Entry = Found[{D.Shown.At.File, D.Shown.Function, D.Shown.Kind}];
    ++Entry.Count;
    if (!D.isSuperseded())
      Entry.Message = std::move(D.Shown.Message);
  }
  return Found;
}

std::vector<PatchVerifier::Problem>
PatchVerifier::compare(const Tallies &After,
                       ArrayRef<const Finding *> Targets) {
  if (!Before && !After.empty())
    Before = analyze(Units, Options);
  std::vector<Problem> Problems;
  for (const auto &[Where, Now] : After) {
    const auto &[File, Function, Kind] = Where;
    auto Old = Before->find(Where);
    unsigned Count = Old == Before->end() ? 0 : Old->second.Count;
    bool IsTarget = false, IsConfirmed = false;
    for (const Finding *F : Targets) {
      IsTarget |= Where == std::tie(F->At.File, F->Function, F->Kind);
      // The analysis cannot know what the user has confirmed.
      for (const Note &Risk : F->Repair.Notes)
        IsConfirmed |=
            F->Repair.Is == Applicability::Unsafe && Risk.At.File == File;
    }
    if (IsTarget ? Now.Count >= Count
                 : !Now.Message.empty() && !Count && !IsConfirmed)
      Problems.push_back({("with it " + checkName(Kind) + " reports '" +
                           Function + "': " + Now.Message)
                              .str(),
                          {realPath(File)}});
  }
  return Problems;
}

std::vector<PatchVerifier::Problem>
PatchVerifier::verify(const Patch &Changes, ArrayRef<const Finding *> Targets) {
  std::map<const Unit *, Unit> Edited = parse(Changes);
  std::vector<Problem> Problems;
  std::vector<Unit *> Fixed;
  for (Unit *U : Units) {
    auto It = Edited.find(U);
    Fixed.push_back(It == Edited.end() ? U : &It->second);
    if (It == Edited.end() || !It->second.hasFailed())
      continue;
    Problems.push_back({"with it '" + U->Path +
                        "' does not compile: " + It->second.Parsed->Failure});
    for (const ir::SourceStamp &Source : U->Parsed->Sources)
      Problems.back().Files.push_back(Source.Path);
  }
  if (!Problems.empty() || Edited.empty())
    return Problems;
  if (!Before)
    Options = (*find_if(Units, [&](Unit *U) {
                return Edited.count(U);
              }))->Config->Checks.Rules;
  return compare(analyze(Fixed, Options), Targets);
}

} // namespace cudactx::runner

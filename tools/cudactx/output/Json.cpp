// Prints findings as JSON, for scripts.

#include "base/Json.h"
#include "output/Output.h"

using namespace llvm;

namespace cudactx::runner {

constexpr int JsonVersion = 1;

static json::Object describe(const Place &At, StringRef Message) {
  return json::Object{{"file", asUtf8(At.File)},
                      {"line", At.Line},
                      {"column", At.Column},
                      {"message", asUtf8(Message)}};
}

static json::Value describe(const Fix &Repair) {
  if (Repair.Edits.empty())
    return nullptr;
  json::Array Edits;
  for (const Edit &E : Repair.Edits)
    Edits.push_back(json::Object{{"file", asUtf8(E.File)},
                                 {"offset", E.Offset},
                                 {"length", E.Length},
                                 {"text", asUtf8(E.Text)}});
  return json::Object{{"title", asUtf8(Repair.Title)},
                      {"edits", std::move(Edits)}};
}

static json::Object describe(const Result &R) {
  const Finding &F = R.Shown;
  json::Array Notes;
  for (const Note &N : F.allNotes())
    Notes.push_back(describe(N.At, N.Message));
  json::Object Fields = describe(F.At, F.Message);
  Fields["check"] = checkName(F.Kind);
  Fields["severity"] = R.severity();
  Fields["function"] = asUtf8(F.Function);
  Fields["needsFailure"] = F.NeedsFailure;
  Fields["notes"] = std::move(Notes);
  Fields["grade"] = gradeName(F.grade());
  Fields["applicability"] = applicabilityName(F.Repair.Is);
  bool IsSafe = F.Repair.Is == Applicability::Safe;
  Fields["fix"] = IsSafe ? describe(F.Repair) : nullptr;
  Fields["unsafeFix"] = IsSafe ? nullptr : describe(F.Repair);
  return Fields;
}

static json::Object describe(const Omission &O) {
  json::Object Fields{{"severity", O.Severity}, {"message", asUtf8(O.Message)}};
  if (!O.File.empty())
    Fields["file"] = asUtf8(O.File);
  if (O.Line)
    Fields["line"] = O.Line;
  return Fields;
}

void printJson(const OutputData &Data, raw_ostream &OS) {
  json::Array Findings;
  for (const Result &R : Data.Results)
    Findings.push_back(describe(R));
  json::Array Failures;
  for (const UnitFailure &F : Data.Failures)
    Failures.push_back(
        json::Object{{"file", asUtf8(F.File)}, {"message", asUtf8(F.Message)}});
  json::Array NotChecked;
  for (const Omission &O : Data.Omissions)
    NotChecked.push_back(describe(O));
  OS << formatJson(json::Object{{"version", JsonVersion},
                                {"findings", std::move(Findings)},
                                {"failures", std::move(Failures)},
                                {"notChecked", std::move(NotChecked)}});
}

} // namespace cudactx::runner

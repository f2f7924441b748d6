// Prints findings as SARIF 2.1.0. Clang's SarifDocumentWriter is not used: it
// cannot emit fixes, and needs all files in one SourceManager.

#include "base/Installation.h"
#include "base/Json.h"
#include "base/Paths.h"
#include "ir/Summaries.h"
#include "output/Output.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudactx::runner {

constexpr StringLiteral Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
constexpr StringLiteral RootId = "SRCROOT";

static std::string encodeUri(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path) {
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(StringRef(&C, 1));
  }
  return Uri;
}

/// In a message, braces are placeholders and `[text](target)` is a link.
static Object message(StringRef Text) {
  bool LooksLikeLink = Text.contains("](");
  std::string Escaped;
  for (char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (LooksLikeLink && (C == '[' || C == ']'))
      Escaped += '\\';
    Escaped += C;
  }
  return Object{{"text", asUtf8(Escaped)}};
}

namespace {

class SarifBuilder {
public:
  explicit SarifBuilder(const OutputData &Data) : Data(Data) {}

  Object run() {
    Array Results;
    for (const auto &[R, Fingerprint] :
         zip_equal(Data.Results, fingerprints(Data)))
      Results.push_back(result(R, Fingerprint));
    std::string Root = encodeUri(StringRef(Data.Root).rtrim('/').str() + "/");
    return Object{
        {"tool", Object{{"driver", driver()}}},
        {"originalUriBaseIds", Object{{RootId, Object{{"uri", Root}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"invocations", Array{invocation()}},
        {"results", std::move(Results)}};
  }

private:
  static Object driver() {
    Array Rules;
    for (const auto &[Name, Summary, Cure] :
         zip_equal(CheckNames, CheckSummaries, CheckCures))
      Rules.push_back(Object{
          {"id", Name},
          {"shortDescription", message(Summary)},
          {"fullDescription", message((Summary + ".").str())},
          {"help",
           message((Summary + ". To mend it, " + Cure +
                    ". 'cudactx --diff' prints the fix where there is one.")
                       .str())}});
    return Object{{"name", "cudactx"},
                  {"version", version()},
                  {"rules", std::move(Rules)}};
  }

  Object invocation() {
    Array Notifications;
    for (const UnitFailure &F : Data.Failures)
      Notifications.push_back(notification({"error", F.Message, F.File}));
    bool IsSuccessful = Data.Failures.empty();
    for (const Omission &O : Data.Omissions) {
      Notifications.push_back(notification(O));
      IsSuccessful &= O.Severity != "error";
    }
    return Object{{"executionSuccessful", IsSuccessful},
                  {"toolExecutionNotifications", std::move(Notifications)}};
  }

  Object notification(const Omission &O) {
    Object Fields{{"level", O.Severity}, {"message", message(O.Message)}};
    if (O.File.empty())
      return Fields;
    Object Where{{"artifactLocation", artifact(O.File)}};
    if (O.Line)
      Where["region"] = Object{{"startLine", O.Line}};
    Fields["locations"] = Array{Object{{"physicalLocation", std::move(Where)}}};
    return Fields;
  }

  Object artifact(StringRef File) {
    std::string Path = shownPath(File, Data.Root);
    Object Artifact{{"uri", encodeUri(Path)}};
    if (!StringRef(Path).starts_with("/"))
      Artifact["uriBaseId"] = RootId;
    return Artifact;
  }

  Object region(StringRef File, unsigned Offset, unsigned Length) {
    SourceFile::Position Start = Data.Files[File].positionOf(Offset);
    SourceFile::Position End = Data.Files[File].positionOf(Offset + Length);
    return Object{{"startLine", Start.Line},
                  {"startColumn", Start.Column},
                  {"endLine", End.Line},
                  {"endColumn", End.Column}};
  }

  /// Covers the identifier at \p At, or else one character.
  Object location(const Place &At) {
    StringRef Word = Data.Files[At.File].text().substr(At.Offset).take_while(
        [](char C) { return isAlnum(C) || C == '_'; });
    return Object{
        {"physicalLocation",
         Object{{"artifactLocation", artifact(At.File)},
                {"region", region(At.File, At.Offset,
                                  std::max<size_t>(Word.size(), 1))}}}};
  }

  Object location(const Place &At, StringRef Text) {
    Object Where = location(At);
    Where["message"] = message(Text);
    return Where;
  }

  /// The steps are in the order of the text form: the warning, then its notes.
  Object codeFlow(const Finding &F) {
    Array Steps{Object{{"location", location(F.At, F.Message)},
                       {"importance", "essential"}}};
    for (const Note &N : F.allNotes())
      Steps.push_back(Object{{"location", location(N.At, N.Message)}});
    return Object{
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}};
  }

  Object fix(const Fix &Repair) {
    Patch Sorted;
    Sorted.add(Repair);
    Array Changes;
    for (const auto &[File, Edits] : Sorted.Edits) {
      Array Replacements;
      for (const Edit &E : Edits)
        Replacements.push_back(
            Object{{"deletedRegion", region(File, E.Offset, E.Length)},
                   {"insertedContent", Object{{"text", asUtf8(E.Text)}}}});
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    }
    return Object{{"description", message(Repair.Title)},
                  {"artifactChanges", std::move(Changes)},
                  {"properties",
                   Object{{"applicability", applicabilityName(Repair.Is)}}}};
  }

  Object result(const Result &R, const std::string &Fingerprint) {
    const Finding &F = R.Shown;
    Object Where = location(F.At);
    if (!F.Function.empty())
      Where["logicalLocations"] = Array{Object{
          {"fullyQualifiedName", asUtf8(F.Function)}, {"kind", "function"}}};
    Object Fields{{"ruleId", checkName(F.Kind)},
                  {"ruleIndex", static_cast<int>(F.Kind)},
                  {"level", R.severity()},
                  {"message", message(F.Message)},
                  {"locations", Array{std::move(Where)}},
                  {"codeFlows", Array{codeFlow(F)}},
                  {"properties",
                   Object{{"grade", gradeName(F.grade())},
                          {"applicability", applicabilityName(F.Repair.Is)}}},
                  {"partialFingerprints", Object{{"cudactx/v1", Fingerprint}}}};
    if (R.hasFix(Applicability::Unsafe))
      Fields["fixes"] = Array{fix(F.Repair)};
    return Fields;
  }

  const OutputData &Data;
};

} // namespace

void printSarif(const OutputData &Data, raw_ostream &OS) {
  OS << formatJson(Object{{"$schema", Schema},
                          {"version", "2.1.0"},
                          {"runs", Array{SarifBuilder(Data).run()}}});
}

} // namespace cudactx::runner

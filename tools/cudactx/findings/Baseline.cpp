// Reads, writes and applies baselines.

#include "findings/Baseline.h"
#include "base/Json.h"
#include "base/Paths.h"
#include "database/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace cudactx::runner {

constexpr StringLiteral FormatName = "cudactx-baseline";
constexpr int64_t FormatVersion = 1;

static BaselineEntry makeEntry(Check Kind, const RelatedCall &Call,
                               StringRef Folder, Sources &Files) {
  std::string Code =
      Files[Call.At.File].lineAt(Call.At.Offset).split("//").first.str();
  erase_if(Code, isSpace);
  return {checkName(Kind).str(),
          asUtf8(relativePath(realPath(Call.At.File), Folder)),
          asUtf8(Call.Function), asUtf8(Code)};
}

BaselineEntry BaselineEntry::of(const Finding &F, StringRef Folder,
                                Sources &Files) {
  return makeEntry(F.Kind, {F.At, F.Function}, Folder, Files);
}

std::string formatBaseline(Baseline Accepted) {
  sort(Accepted);
  json::Array Findings;
  for (const BaselineEntry &I : Accepted)
    Findings.push_back(json::Object{{"check", I.Check},
                                    {"file", I.File},
                                    {"function", I.Function},
                                    {"code", I.Code}});
  return formatJson(json::Object{{"format", FormatName},
                                 {"version", FormatVersion},
                                 {"findings", std::move(Findings)}});
}

static bool fromJSON(const json::Value &Value, BaselineEntry &I,
                     json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("check", I.Check) && Fields.map("file", I.File) &&
         Fields.map("function", I.Function) && Fields.map("code", I.Code);
}

Expected<Baseline> parseBaseline(StringRef Bytes) {
  Expected<json::Value> Root = database::parseJson(database::decodeText(Bytes));
  if (!Root)
    return Root.takeError();
  json::Path::Root Where("the baseline");
  json::ObjectMapper Fields(*Root, Where);
  std::string Name;
  int64_t Version = 0;
  if (!Fields || !Fields.map("format", Name) || Name != FormatName ||
      !Fields.map("version", Version))
    return createStringError("it is not a cudactx baseline");
  if (Version > FormatVersion)
    return createStringError("a newer cudactx wrote it, in format " +
                             Twine(Version) + "; this one reads up to format " +
                             Twine(FormatVersion));
  Baseline Accepted;
  if (!Fields.map("findings", Accepted))
    return Where.getError();
  return Accepted;
}

Expected<Baseline> readBaseline(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  Expected<Baseline> Accepted = File ? parseBaseline((*File)->getBuffer())
                                     : errorCodeToError(File.getError());
  if (Accepted)
    return Accepted;
  return createStringError("cannot read the baseline '" + Path +
                           "': " + toString(Accepted.takeError()) +
                           "; write one with --write-baseline");
}

static BaselineEntry withoutFolder(BaselineEntry I) {
  I.File = sys::path::filename(I.File).str();
  return I;
}

/// The entries that an earlier release may have written for the same fault:
/// under another check, or at another of its calls.
static std::vector<BaselineEntry>
formerEntries(const Finding &F, StringRef Folder, Sources &Files) {
  std::vector<BaselineEntry> Entries;
  Entries.reserve(F.Related.size() + CheckNames.size());
  for (const RelatedCall &Call : F.Related)
    Entries.push_back(makeEntry(F.Kind, Call, Folder, Files));
  for (size_t Kind = 0; Kind < CheckNames.size(); ++Kind)
    Entries.push_back(
        makeEntry(static_cast<Check>(Kind), {F.At, F.Function}, Folder, Files));
  return Entries;
}

void dropAccepted(std::vector<Result> &Results, const Baseline &Accepted,
                  StringRef Folder, Sources &Files) {
  // If an entry's file no longer exists, match by file name alone: either the
  // file moved, or the project folder changed along with the set of units.
  std::multiset<BaselineEntry> InPlace(Accepted.begin(), Accepted.end());
  auto Take = [](std::multiset<BaselineEntry> &Entries,
                 const BaselineEntry &I) {
    return !Entries.extract(I).empty();
  };
  erase_if(Results, [&](const Result &R) {
    return Take(InPlace, BaselineEntry::of(R.Shown, Folder, Files));
  });

  std::multiset<BaselineEntry> Moved;
  for (const BaselineEntry &I : InPlace)
    if (!sys::fs::exists(Folder + "/" + I.File))
      Moved.insert(withoutFolder(I));
  erase_if(Results, [&](const Result &R) {
    return Take(Moved,
                withoutFolder(BaselineEntry::of(R.Shown, Folder, Files)));
  });

  // Only the entries that match nothing else can be for a warning that moved.
  erase_if(Results, [&](const Result &R) {
    return !InPlace.empty() && any_of(formerEntries(R.Shown, Folder, Files),
                                      [&](const BaselineEntry &I) {
                                        return Take(InPlace, I) ||
                                               Take(Moved, withoutFolder(I));
                                      });
  });
}

} // namespace cudactx::runner

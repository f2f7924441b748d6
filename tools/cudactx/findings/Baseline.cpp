// Reads, writes and applies baselines.

#include "findings/Baseline.h"
#include "base/Console.h"
#include "base/Json.h"
#include "base/Paths.h"
#include "database/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;

namespace cudactx::runner {

constexpr StringLiteral FormatName = "cudactx-baseline";
constexpr int64_t BaselineVersion = 2;

static BaselineEntry makeEntry(Check Kind, const RelatedCall &Call,
                               StringRef Folder, Sources &Files) {
  std::string Code =
      Files[Call.At.File].lineAt(Call.At.Offset).split("//").first.str();
  erase_if(Code, isSpace);
  return {checkName(Kind).str(),
          asUtf8(relativePath(realPath(Call.At.File), Folder)),
          asUtf8(Call.Function), asUtf8(Code)};
}

static int64_t countExits(const Finding &F) {
  return std::set<Place>(F.Exits.begin(), F.Exits.end()).size();
}

BaselineEntry BaselineEntry::of(const Finding &F, StringRef Folder,
                                Sources &Files) {
  BaselineEntry Entry = makeEntry(F.Kind, {F.At, F.Function}, Folder, Files);
  Entry.Worst = F.grade();
  Entry.Exits = countExits(F);
  return Entry;
}

std::string formatBaseline(Baseline Accepted) {
  sort(Accepted);
  json::Array Findings;
  for (const BaselineEntry &I : Accepted)
    Findings.push_back(json::Object{{"check", I.Check},
                                    {"file", I.File},
                                    {"function", I.Function},
                                    {"code", I.Code},
                                    {"grade", gradeName(I.Worst)},
                                    {"exits", I.Exits}});
  return formatJson(json::Object{{"format", FormatName},
                                 {"version", BaselineVersion},
                                 {"findings", std::move(Findings)}});
}

static Expected<BaselineEntry> parseEntry(const json::Value &Value,
                                          size_t Index) {
  std::string Name = "the baseline.findings[" + std::to_string(Index) + "]";
  json::Path::Root Where(Name);
  json::ObjectMapper Fields(Value, Where);
  BaselineEntry I;
  std::string Worst = gradeName(I.Worst).str();
  if (!Fields || !Fields.map("check", I.Check) || !Fields.map("file", I.File) ||
      !Fields.map("function", I.Function) || !Fields.map("code", I.Code) ||
      !Fields.mapOptional("grade", Worst) || !Fields.map("exits", I.Exits))
    return Where.getError();
  for (Grade Next : {Grade::Advisory, Grade::ErrorPath, Grade::Hazard})
    if (I.Worst = Next; Worst == gradeName(Next))
      return I;
  return createStringError("there is no grade '" + Worst + "', at " + Name);
}

Expected<Baseline> parseBaseline(StringRef Bytes) {
  Baseline Accepted;
  std::string Invalid;
  Expected<json::Value> Root = database::parseJson(
      database::decodeText(Bytes), /*ArrayDepth=*/2,
      [&](const json::Value &Entry) {
        if (Invalid.empty()) {
          Expected<BaselineEntry> Next = parseEntry(Entry, Accepted.size());
          Invalid = toString(std::move(Next).moveInto(Accepted.emplace_back()));
        }
      });
  if (!Root)
    return Root.takeError();
  json::Path::Root Where("the baseline");
  json::ObjectMapper Fields(*Root, Where);
  std::string Name;
  int64_t Version = 0;
  if (!Fields || !Fields.map("format", Name) || Name != FormatName ||
      !Fields.map("version", Version))
    return createStringError("it is not a cudactx baseline");
  if (Version > BaselineVersion)
    return createStringError("a newer cudactx wrote it, in format " +
                             Twine(Version) + "; this one reads up to format " +
                             Twine(BaselineVersion));
  if (const json::Array *Rest = Root->getAsObject()->getArray("findings");
      !Rest || !Rest->empty())
    return createStringError("its \"findings\" are no list of objects");
  if (!Invalid.empty())
    return createStringError(Invalid);
  return Accepted;
}

Expected<Baseline> readBaseline(StringRef Path) {
  constexpr size_t MostMegabytes = 256;
  Expected<std::string> Bytes = database::readUpTo(Path, MostMegabytes);
  Expected<Baseline> Accepted =
      Bytes ? parseBaseline(*Bytes) : Bytes.takeError();
  if (Accepted)
    return Accepted;
  return createStringError("cannot read the baseline '" + Path +
                           "': " + toString(Accepted.takeError()) +
                           "; write one with --write-baseline");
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

namespace {

/// The entries that no finding has taken yet.
class EntryPool {
public:
  EntryPool(const Baseline &All, StringRef Folder) {
    StringMap<bool> Exists;
    for (const BaselineEntry &I : All) {
      auto [File, IsNew] = Exists.try_emplace(I.File);
      if (IsNew)
        File->second = sys::fs::exists(Folder + "/" + I.File);
      Left.emplace(keyOf(I), Item{&I, File->second});
    }
  }

  /// With \p MayHaveMoved, an entry whose file is gone matches by the file's
  /// name alone: either the file or the project's folder has changed.
  const BaselineEntry *take(const BaselineEntry &Wanted, bool MayHaveMoved,
                            function_ref<bool(const BaselineEntry &)> Fits) {
    auto [Begin, End] = Left.equal_range(keyOf(Wanted));
    auto Best = End;
    for (auto It = Begin; It != End; ++It)
      if (auto [Entry, HasFile] = It->second;
          (Entry->File == Wanted.File || (MayHaveMoved && !HasFile)) &&
          Fits(*Entry) && (Best == End || *Entry < *Best->second.Entry))
        Best = It;
    return Best == End ? nullptr : Left.extract(Best).mapped().Entry;
  }

  bool empty() const { return Left.empty(); }
  Baseline rest() const {
    Baseline Entries;
    for (const Item &Next : make_second_range(Left))
      Entries.push_back(*Next.Entry);
    return Entries;
  }

private:
  using Key = std::array<StringRef, 4>;
  struct Item {
    const BaselineEntry *Entry;
    bool HasFile;
  };
  static Key keyOf(const BaselineEntry &I) {
    return {sys::path::filename(I.File), I.Function, I.Check, I.Code};
  }

  std::multimap<Key, Item> Left;
};

} // namespace

/// How the finding is worse than the entry allows; empty if it is not.
static std::string describeRegression(const Finding &F,
                                      const BaselineEntry &Entry) {
  if (F.grade() > Entry.Worst)
    return ("only with the grade '" + gradeName(Entry.Worst) + "'").str();
  // No exit is recorded where the analysis could not name them.
  if (Entry.Exits.value_or(0) && countExits(F) > *Entry.Exits)
    return "on " + countOf(*Entry.Exits, "exit") + ", and there are now " +
           std::to_string(countExits(F));
  return "";
}

Baseline dropAccepted(std::vector<Result> &Results, const Baseline &Accepted,
                      StringRef Folder, Sources &Files) {
  EntryPool Entries(Accepted, Folder);
  auto Accepts = [&](const Finding &F, const BaselineEntry &As,
                     bool MayHaveMoved) {
    return Entries.take(As, MayHaveMoved, [&](const BaselineEntry &I) {
      return describeRegression(F, I).empty();
    });
  };
  for (bool MayHaveMoved : {false, true})
    erase_if(Results, [&](const Result &R) {
      return Accepts(R.Shown, BaselineEntry::of(R.Shown, Folder, Files),
                     MayHaveMoved);
    });
  for (Result &R : Results)
    if (const BaselineEntry *Milder =
            Entries.take(BaselineEntry::of(R.Shown, Folder, Files), true,
                         [](auto &) { return true; }))
      R.Shown.Notes.push_back(
          {R.Shown.At, "the baseline accepts this " +
                           describeRegression(R.Shown, *Milder)});
  // Only the entries that match nothing else can be for a warning that moved.
  erase_if(Results, [&](const Result &R) {
    return !Entries.empty() &&
           any_of(formerEntries(R.Shown, Folder, Files),
                  [&](const BaselineEntry &I) {
                    return Accepts(R.Shown, I, /*MayHaveMoved=*/true);
                  });
  });
  return Entries.rest();
}

} // namespace cudactx::runner

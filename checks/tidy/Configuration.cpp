// The options, their spellings and their values.

#include "tidy/Configuration.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace cudactx {
namespace {

constexpr StringLiteral SharedPrefix = "cudactx";
constexpr StringLiteral IgnoreErrorPaths = "IgnoreErrorPaths";

/// An option of one check.
struct Switch {
  StringLiteral Name;
  Check Owner;
  bool rules::Options::*Value;
};

constexpr Switch Switches[] = {
    {"OnlyHazards", Check::RuntimeMixing, &rules::Options::OnlyHazards},
    {"FlagEveryCreate", Check::RuntimeMixing, &rules::Options::FlagEveryCreate},
    {"RequireRestore", Check::PushPop, &rules::Options::RequireRestore},
    {"RequireRestore", Check::DeviceNotRestored,
     &rules::Options::RequireDeviceRestore},
};

/// An option of the analysis that all checks share, whichever it is set for.
struct SharedOption {
  StringLiteral Name;
  /// Empty unless it is a list.
  StringLiteral Separators;
  std::string Configuration::*Value;
};

constexpr SharedOption SharedOptions[] = {
    {"Wrappers", ";\n", &Configuration::Wrappers},
    {"RuntimeLibraries", ";\n", &Configuration::RuntimeLibraries},
    {"Summaries", "", &Configuration::Summaries},
};

struct Entry {
  std::string Key;
  StringRef Value;
};

std::string key(StringRef Prefix, StringRef Name) {
  return (Prefix + "." + Name).str();
}

/// The most specific comes first.
std::vector<std::string> spellings(StringRef Name,
                                   ArrayRef<StringLiteral> Checks) {
  std::vector<std::string> Keys;
  for (StringRef CheckName : Checks)
    Keys.push_back(key(CheckName, Name));
  Keys.push_back(key(SharedPrefix, Name));
  Keys.push_back(Name.str());
  return Keys;
}

const StringLiteral &ownerName(const Switch &S) {
  return CheckNames[static_cast<size_t>(S.Owner)];
}

/// Those of the keys that are set with the highest priority.
std::vector<Entry> nearest(ArrayRef<std::string> Keys, OptionLookup Lookup) {
  std::vector<Entry> Found;
  unsigned Priority = 0;
  for (const std::string &Key : Keys) {
    std::optional<Setting> Set = Lookup(Key);
    if (!Set || Set->Priority < Priority)
      continue;
    if (Set->Priority > Priority)
      Found.clear();
    Priority = Set->Priority;
    Found.push_back({Key, Set->Value.trim()});
  }
  return Found;
}

Expected<bool> readBool(ArrayRef<std::string> Keys, OptionLookup Lookup) {
  std::vector<Entry> Found = nearest(Keys, Lookup);
  if (Found.empty())
    return false;
  const auto &[Key, Value] = Found.front();
  if (std::optional<bool> Parsed = yaml::parseBool(Value))
    return *Parsed;
  if (Value == "0" || Value == "1")
    return Value == "1";
  return createStringError("invalid value '" + Value + "' for option '" + Key +
                           "': expected true or false");
}

Expected<std::string> readShared(const SharedOption &Option,
                                 OptionLookup Lookup) {
  SmallVector<StringRef> Values;
  for (const Entry &E : nearest(spellings(Option.Name, CheckNames), Lookup)) {
    SmallVector<StringRef> Items;
    SplitString(E.Value, Items, Option.Separators);
    for (StringRef Item : Items)
      if (!Item.trim().empty() && !is_contained(Values, Item.trim()))
        Values.push_back(Item.trim());
  }
  if (Option.Separators.empty() && Values.size() > 1)
    return createStringError("option '" + Option.Name + "' is both '" +
                             Values[0] + "' and '" + Values[1] +
                             "': set it once, as '" +
                             key(SharedPrefix, Option.Name) + "'");
  return join(Values, ";");
}

Error readRules(rules::Options &Rules, OptionLookup Lookup) {
  for (size_t I = 0; I < CheckNames.size(); ++I) {
    Expected<bool> Ignore =
        readBool(spellings(IgnoreErrorPaths, CheckNames[I]), Lookup);
    if (!Ignore)
      return Ignore.takeError();
    Rules.IgnoreErrorPaths[I] = *Ignore;
  }
  for (const Switch &S : Switches)
    if (Error E = readBool(spellings(S.Name, ownerName(S)), Lookup)
                      .moveInto(Rules.*S.Value))
      return E;
  return Error::success();
}

} // namespace

Expected<Configuration> readConfiguration(rules::Options::CheckSet Enabled,
                                          OptionLookup Lookup) {
  Configuration Config;
  Config.Rules.Enabled = Enabled;
  if (Error E = readRules(Config.Rules, Lookup))
    return E;
  for (const SharedOption &Option : SharedOptions)
    if (Error E = readShared(Option, Lookup).moveInto(Config.*Option.Value))
      return E;
  if (Error E =
          api::Recognizer::create(Config.Wrappers, Config.RuntimeLibraries)
              .moveInto(Config.Api))
    return E;
  return Config;
}

std::vector<std::string> optionKeys() {
  std::vector<std::string> Keys = spellings(IgnoreErrorPaths, CheckNames);
  for (const Switch &S : Switches)
    append_range(Keys, spellings(S.Name, ownerName(S)));
  for (const SharedOption &Option : SharedOptions)
    append_range(Keys, spellings(Option.Name, CheckNames));
  return Keys;
}

std::vector<std::pair<std::string, std::string>>
describeOptions(const Configuration &Config) {
  const rules::Options &Rules = Config.Rules;
  std::vector<std::pair<std::string, std::string>> Options;
  auto Add = [&](StringRef Prefix, StringRef Name, StringRef Value) {
    Options.emplace_back(key(Prefix, Name), Value);
  };
  StringRef FirstEnabled;
  for (size_t I = 0; I < CheckNames.size(); ++I) {
    if (!Rules.Enabled[I])
      continue;
    Add(CheckNames[I], IgnoreErrorPaths,
        toStringRef(Rules.IgnoreErrorPaths[I]));
    if (FirstEnabled.empty())
      FirstEnabled = CheckNames[I];
  }
  for (const Switch &S : Switches)
    if (Rules.Enabled[static_cast<size_t>(S.Owner)])
      Add(ownerName(S), S.Name, toStringRef(Rules.*S.Value));
  for (const SharedOption &Option : SharedOptions)
    if (!FirstEnabled.empty())
      Add(FirstEnabled, Option.Name, Config.*Option.Value);
  return Options;
}

std::string findSummaries(StringRef Path, StringRef MainFile) {
  if (Path.empty())
    return {};
  if (sys::path::is_relative(Path)) {
    for (StringRef Folder = sys::path::parent_path(MainFile); !Folder.empty();
         Folder = sys::path::parent_path(Folder)) {
      SmallString<256> Candidate = Folder;
      sys::path::append(Candidate, Path);
      if (sys::fs::is_regular_file(Candidate))
        return std::string(Candidate);
    }
  }
  return sys::fs::is_regular_file(Path) ? Path.str() : std::string();
}

} // namespace cudactx

// Reads configuration with clang-tidy's own code, so that the two agree.

#include "project/TidyConfig.h"
#include "clang-tidy/GlobList.h"
#include "project/ConfigFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tidy;

namespace cudactx::runner {

using CheckSet = rules::Options::CheckSet;

static CheckSet matching(StringRef Globs) {
  GlobList List(Globs);
  CheckSet Matches;
  for (const auto &[Index, Name] : enumerate(CheckNames))
    Matches[Index] = List.contains(Name);
  return Matches;
}

static SmallVector<StringRef> splitGlobs(StringRef Globs) {
  SmallVector<StringRef> Items;
  SplitString(Globs, Items, ",\n");
  for (StringRef &Item : Items)
    Item = Item.trim();
  erase(Items, "");
  return Items;
}

static bool namesCudactx(StringRef Glob) { return Glob.contains("cudactx"); }

static Error requireCheck(StringRef Glob, const Twine &Where) {
  if (matching(Glob.ltrim("- ")).any())
    return Error::success();
  return createStringError("no such check: '" + Glob.ltrim("- ") + "' in " +
                           Where + "; 'cudactx --list-checks' shows them all");
}

/// Only a glob that mentions cudactx turns a check off, so that a project's
/// `-*` does not.
static Expected<CheckSet> enabledChecks(StringRef Globs, StringRef Path) {
  std::string Ours = "cudactx-*";
  for (StringRef Glob : splitGlobs(Globs)) {
    if (!namesCudactx(Glob) && (Glob.starts_with("-") || matching(Glob).none()))
      continue;
    if (Error Unknown =
            requireCheck(Glob, "the configuration for '" + Path + "'"))
      return Unknown;
    Ours += "," + Glob.str();
  }
  return matching(Ours);
}

static std::optional<std::string> findRegexError(const std::string &Filter) {
  std::string Why;
  if (Filter.empty() || Regex(Filter).isValid(Why))
    return std::nullopt;
  return "the header filter '" + Filter + "' is no regular expression: " + Why;
}

bool hasIneffectiveWildcard(StringRef Globs) {
  SmallVector<StringRef> Items = splitGlobs(Globs);
  return is_contained(Items, "-*") && matching(Globs).any() &&
         !matching(Globs).all() && none_of(Items, [](StringRef Glob) {
           return Glob.starts_with("-") && namesCudactx(Glob);
         });
}

namespace {

/// Makes a malformed configuration file an error; clang-tidy would skip it.
template <typename Base> class StrictProvider : public Base {
public:
  template <typename... Options>
  StrictProvider(std::string &Malformed, Console &Log, Options &&...Given)
      : Base(ClangTidyGlobalOptions(), ClangTidyOptions(),
             std::forward<Options>(Given)..., vfs::getRealFileSystem()) {
    auto Parse = [&Malformed, &Log](MemoryBufferRef File) {
      ClangTidyOptions Parsed;
      if (Error Failure = parseConfigFile(File, Log).moveInto(Parsed))
        Malformed = toString(std::move(Failure));
      return Parsed;
    };
    this->ConfigHandlers = {{".clang-tidy", Parse}};
  }
};

} // namespace

static Expected<ClangTidyOptions> readGivenConfig(const ConfigOverrides &Given,
                                                  Console &Log) {
  if (!Given.Config.empty() && !Given.ConfigFile.empty())
    return createStringError("give --config or --config-file, not both");
  auto File = Given.ConfigFile.empty()
                  ? MemoryBuffer::getMemBuffer(Given.Config, "--config")
                  : MemoryBuffer::getFile(Given.ConfigFile);
  if (!File)
    return createStringError("cannot read the configuration '" +
                             Given.ConfigFile +
                             "': " + File.getError().message());
  return parseConfigFile(**File, Log);
}

ConfigReader::ConfigReader(Console &Log) : Log(Log) {}
ConfigReader::~ConfigReader() = default;

Expected<std::unique_ptr<ConfigReader>>
ConfigReader::create(const ConfigOverrides &Given, Console &Log) {
  for (StringRef Glob : splitGlobs(Given.Checks))
    if (namesCudactx(Glob) || !Glob.starts_with("-"))
      if (Error Unknown = requireCheck(Glob, "--checks"))
        return Unknown;
  for (const std::string &Filter :
       {Given.HeaderFilter, Given.ExcludeHeaderFilter})
    if (std::optional<std::string> Problem = findRegexError(Filter))
      return createStringError(*Problem);

  auto IfGiven = [](const std::string &Value) {
    return Value.empty() ? std::nullopt : std::optional(Value);
  };
  ClangTidyOptions Overrides;
  Overrides.Checks = IfGiven(Given.Checks);
  Overrides.WarningsAsErrors = IfGiven(Given.WarningsAsErrors);
  Overrides.HeaderFilterRegex = IfGiven(Given.HeaderFilter);
  Overrides.ExcludeHeaderFilterRegex = IfGiven(Given.ExcludeHeaderFilter);

  std::unique_ptr<ConfigReader> Reader(new ConfigReader(Log));
  if (Given.Config.empty() && Given.ConfigFile.empty()) {
    Reader->Provider = std::make_unique<StrictProvider<FileOptionsProvider>>(
        Reader->Malformed, Log, Overrides);
    return Reader;
  }
  Expected<ClangTidyOptions> Config = readGivenConfig(Given, Log);
  if (!Config)
    return Config.takeError();
  Reader->Provider = std::make_unique<StrictProvider<ConfigOptionsProvider>>(
      Reader->Malformed, Log, *Config, Overrides);
  return Reader;
}

// Older versions of clang-tidy lack the key, and the second of these is for
// them.
template <typename Options>
static auto removedArgs(const Options &Given, int) ->
    typename decltype(Given.RemovedArgs)::value_type {
  return Given.RemovedArgs.value_or(database::Arguments());
}
template <typename Options>
static database::Arguments removedArgs(const Options &, long) {
  return {};
}

static Expected<UnitConfig> interpret(const ClangTidyOptions &Options,
                                      StringRef Path) {
  auto Lookup = [&](StringRef Key) -> std::optional<Setting> {
    auto Found = Options.CheckOptions.find(Key);
    if (Found == Options.CheckOptions.end())
      return std::nullopt;
    return Setting{Found->second.Value, Found->second.Priority};
  };
  Expected<CheckSet> Enabled = enabledChecks(Options.Checks.value_or(""), Path);
  if (!Enabled)
    return Enabled.takeError();

  UnitConfig Config;
  if (Error Invalid =
          readConfiguration(*Enabled, Lookup).moveInto(Config.Checks))
    return Invalid;
  Config.AsErrors = matching(Options.WarningsAsErrors.value_or(""));
  Config.HeaderFilter = Options.HeaderFilterRegex.value_or("");
  Config.ExcludeHeaderFilter = Options.ExcludeHeaderFilterRegex.value_or("");
  Config.SystemHeaders = Options.SystemHeaders.value_or(false);
  Config.ExtraArgsBefore =
      Options.ExtraArgsBefore.value_or(database::Arguments());
  Config.ExtraArgs = Options.ExtraArgs.value_or(database::Arguments());
  Config.RemovedArgs = removedArgs(Options, 0);
  return Config;
}

/// clang-tidy itself finds these only with --verify-config.
static void warnOfUnknownOptions(const ClangTidyOptions &Options,
                                 Console &Log) {
  static const std::vector<std::string> Known = optionKeys();
  SmallVector<StringRef> Keys(Options.CheckOptions.keys());
  sort(Keys);
  for (StringRef Key : Keys)
    if (Key.starts_with("cudactx") && !is_contained(Known, Key))
      Log.warning("in the configuration, there is no option '" + Key +
                  "'; it is ignored");
}

Expected<const UnitConfig *> ConfigReader::forFile(StringRef Path) {
  StringRef Folder = sys::path::parent_path(Path);
  if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return &Known->second;
  ClangTidyOptions Options = Provider->getOptions(Path);
  if (!Malformed.empty())
    return createStringError(Malformed);
  warnOfUnknownOptions(Options, Log);
  Expected<UnitConfig> Config = interpret(Options, Path);
  if (!Config)
    return Config.takeError();
  // Only warn about an invalid regex: clang-tidy accepts one silently, so
  // existing projects have them.
  for (std::string *Filter :
       {&Config->HeaderFilter, &Config->ExcludeHeaderFilter})
    if (std::optional<std::string> Problem = findRegexError(*Filter)) {
      Log.warning("in the configuration, " + *Problem + "; it is ignored");
      Filter->clear();
    }
  return &(ByFolder[Folder] = std::move(*Config));
}

} // namespace cudactx::runner

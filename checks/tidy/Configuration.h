// Reads the checks' options, the same way for every front end.

#ifndef CUDACTX_TIDY_CONFIGURATION_H
#define CUDACTX_TIDY_CONFIGURATION_H

#include "api/Recognize.h"
#include "rules/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudactx {

/// One entry of CheckOptions.
struct Setting {
  llvm::StringRef Value;
  /// Greater for a file that is nearer to the source.
  unsigned Priority = 0;
};

/// Looks up a whole key, such as "cudactx-push-pop.RequireRestore".
using OptionLookup =
    llvm::function_ref<std::optional<Setting>(llvm::StringRef Key)>;

struct Configuration {
  rules::Options Rules;
  api::Recognizer Api;
  /// The option values that Api was built from, for use in cache keys.
  std::string Wrappers;
  std::string RuntimeLibraries;
  /// The path as written, or empty. findSummaries() resolves it.
  std::string Summaries;
};

/// An option X is read from `cudactx-<check>.X`, `cudactx.X` and a bare `X`.
/// The highest priority wins, and then the earliest of these spellings. An
/// error names the key and quotes the value.
llvm::Expected<Configuration>
readConfiguration(rules::Options::CheckSet Enabled, OptionLookup Lookup);

/// Every key that readConfiguration() may look up.
std::vector<std::string> optionKeys();

/// Keys and values that reproduce \p Config. Each key belongs to an enabled
/// check, since --dump-config drops all others.
std::vector<std::pair<std::string, std::string>>
describeOptions(const Configuration &Config);

/// A relative path is looked for in each folder above \p MainFile, as
/// .clang-tidy is, and last in the working directory. Empty if there is no such
/// file.
std::string findSummaries(llvm::StringRef Path, llvm::StringRef MainFile);

} // namespace cudactx

#endif // CUDACTX_TIDY_CONFIGURATION_H

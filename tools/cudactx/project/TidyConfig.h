// What .clang-tidy files and the command line ask for, for each source file.

#ifndef CUDACTX_RUNNER_PROJECT_TIDYCONFIG_H
#define CUDACTX_RUNNER_PROJECT_TIDYCONFIG_H

#include "base/Console.h"
#include "database/Arguments.h"
#include "tidy/Configuration.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace clang::tidy {
class ClangTidyOptionsProvider;
} // namespace clang::tidy

namespace cudactx::runner {

struct UnitConfig {
  Configuration Checks;
  rules::Options::CheckSet AsErrors;
  /// Regular expressions; an empty one filters nothing out.
  std::string HeaderFilter;
  std::string ExcludeHeaderFilter;
  bool SystemHeaders = false;
  database::Arguments ExtraArgsBefore;
  database::Arguments ExtraArgs;
  database::Arguments RemovedArgs;
};

/// The same as clang-tidy's options of these names. Empty means not given.
struct ConfigOverrides {
  std::string Checks;
  std::string WarningsAsErrors;
  std::string HeaderFilter;
  std::string ExcludeHeaderFilter;
  std::string Config;
  std::string ConfigFile;
};

/// Whether \p Globs uses `-*` to select some checks, which has no effect here.
bool hasIneffectiveWildcard(llvm::StringRef Globs);

class ConfigReader {
public:
  static llvm::Expected<std::unique_ptr<ConfigReader>>
  create(const ConfigOverrides &Given, Console &Log);
  ~ConfigReader();

  /// The result lives as long as the reader.
  llvm::Expected<const UnitConfig *> forFile(llvm::StringRef Path);

private:
  explicit ConfigReader(Console &Log);

  Console &Log;
  std::unique_ptr<clang::tidy::ClangTidyOptionsProvider> Provider;
  /// Why a file that the provider met is malformed.
  std::string Malformed;
  llvm::StringMap<UnitConfig> ByFolder;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PROJECT_TIDYCONFIG_H

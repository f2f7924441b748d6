// The clang-tidy module, with one check for each kind of finding.

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "support/Compat.h"
#include "tidy/CompileErrors.h"
#include "tidy/Configuration.h"
#include "tidy/TidyReporter.h"
#include "tidy/TypingFilter.h"
#include "tidy/UnitAnalysis.h"
#include "clang/Lex/Preprocessor.h"
#include CUDACTX_TIDY_REGISTRY_HEADER
#include <cassert>

using namespace clang;
using namespace clang::tidy;

namespace cudactx {
namespace {

rules::Options::CheckSet enabledChecks(const ClangTidyContext &Context) {
  rules::Options::CheckSet Enabled;
  for (size_t I = 0; I < CheckNames.size(); ++I)
    Enabled[I] = Context.isCheckEnabled(CheckNames[I]);
  return Enabled;
}

/// All checks share one analysis. The first enabled check runs it and reports
/// for the rest, so no state is shared between checks. That matters in clangd,
/// which checks many files at once.
class OwnershipCheck : public ClangTidyCheck {
public:
  OwnershipCheck(StringRef Name, ClangTidyContext *Context)
      : ClangTidyCheck(Name, Context), Context(*Context),
        RunsAnalysis(Name == firstEnabled()) {
    // --verify-config learns the valid keys this way.
    if (llvm::StringSet<> *Known = Context->getOptionsCollector())
      for (const std::string &Key : optionKeys())
        Known->insert(Key);
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    if (RunsAnalysis)
      Listener.emplace(PP->getDiagnostics());
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    if (RunsAnalysis)
      Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    assert(Listener && "registerPPCallbacks() must run first");
    TidyReporter Reporter(Context, *Result.SourceManager);
    // clangd recreates the checks on each edit but keeps one thread per open
    // file, so thread-local state lasts as long as the file is open.
    static thread_local UnitAnalysis Analysis(Reporter.inEditor());
    static thread_local TypingFilter Typing;
    const std::vector<SourceLocation> Errors = Listener->locations();
    Listener.reset();

    llvm::Expected<Configuration> Config = configuration();
    llvm::Expected<std::vector<Finding>> Findings =
        Config ? Analysis.run(*Result.Context, Errors, *Config)
               : Config.takeError();
    if (!Findings) {
      Reporter.reportBadConfiguration(Findings.takeError());
      return;
    }
    if (Reporter.inEditor())
      Typing.apply(Context.getCurrentFile(), !Errors.empty(), *Findings);
    for (const Finding &F : *Findings)
      Reporter.report(F);
  }

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    if (!RunsAnalysis)
      return;
    // If a value is invalid, the options are dumped as written.
    if (std::optional<Configuration> Config =
            llvm::expectedToOptional(configuration()))
      for (const auto &[Key, Value] : describeOptions(*Config))
        Stored[Key] = StringRef(Value);
  }

private:
  StringRef firstEnabled() const {
    for (StringRef Name : CheckNames)
      if (Context.isCheckEnabled(Name))
        return Name;
    return {};
  }

  llvm::Expected<Configuration> configuration() const {
    const ClangTidyOptions::OptionMap &Set = Context.getOptions().CheckOptions;
    return readConfiguration(
        enabledChecks(Context), [&](StringRef Key) -> std::optional<Setting> {
          auto It = Set.find(Key);
          if (It == Set.end())
            return std::nullopt;
          return Setting{It->second.Value, It->second.Priority};
        });
  }

  ClangTidyContext &Context;
  const bool RunsAnalysis;
  std::optional<CompileErrors> Listener;
};

class CudactxModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    for (StringRef Name : CheckNames)
      Factories.registerCheck<OwnershipCheck>(Name);
  }

  /// clang-tidy would parse the device side of a .cu file, which hides whatever
  /// is under `#ifndef __CUDA_ARCH__`. Other languages ignore this flag, and a
  /// --cuda-device-only of the user's comes later and wins.
  ClangTidyOptions getModuleOptions() override {
    ClangTidyOptions Options;
    Options.ExtraArgsBefore = {"--cuda-host-only"};
    return Options;
  }
};

const ClangTidyModuleRegistry::Add<CudactxModule>
    Registration("cudactx", "Checks the ownership of CUDA contexts.");

} // namespace
} // namespace cudactx

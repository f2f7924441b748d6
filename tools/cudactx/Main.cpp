// The cudactx program: checks a whole program from its compile database.

#include "Run.h"
#include "base/Installation.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;
using namespace cudactx;
using namespace cudactx::runner;

namespace {
enum ExitCode : uint8_t { Clean = 0, Findings = 1, CouldNotCheck = 2 };
} // namespace

static void exitOnCrash(void *) {
  errs() << "cudactx: error: the analysis crashed, which is a bug in cudactx; "
            "naming fewer files may avoid it\n";
  sys::PrintStackTrace(errs());
  ::_exit(CouldNotCheck);
}

/// Returns whether there were findings.
static Expected<bool> dispatch(const CommandLine &Options, Console &Log) {
  if (!Options.ManualText.empty()) {
    outs() << Options.ManualText;
    return false;
  }
  if (Options.ListChecks) {
    for (const auto &[Name, Summary] : zip_equal(CheckNames, CheckSummaries))
      outs() << left_justify(Name, 31) << Summary << '\n';
    return false;
  }
  if (Options.PrintPlugin) {
    Expected<std::string> Plugin = findPlugin();
    if (!Plugin)
      return Plugin.takeError();
    outs() << *Plugin << '\n';
    return false;
  }
  return run(Options, Log);
}

int main(int Count, const char **Args) {
  sys::AddSignalHandler(exitOnCrash, nullptr);
  Console Log;
  std::optional<CommandLine> Options =
      parseCommandLine(ArrayRef(Args, Count), Log);
  if (!Options)
    return CouldNotCheck;

  bool HasFindings = false;
  if (Error Failure = dispatch(*Options, Log).moveInto(HasFindings))
    Log.error(std::move(Failure));
  outs().flush();
  if (outs().has_error()) {
    Log.error("cannot write the output: " + outs().error().message());
    outs().clear_error();
  }
  if (Log.hadErrors())
    return CouldNotCheck;
  return HasFindings ? Findings : Clean;
}

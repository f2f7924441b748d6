// Prints findings as GitLab's Code Quality report.

#include "base/Json.h"
#include "base/Paths.h"
#include "output/Output.h"

using namespace llvm;

namespace cudactx::runner {

static StringRef severityOf(const Result &R) {
  return R.IsError ? "critical"
                   : std::array{"info", "minor",
                                "major"}[static_cast<size_t>(R.Shown.grade())];
}

void printGitLab(const OutputData &Data, raw_ostream &OS) {
  json::Array Issues;
  auto Add = [&](StringRef Check, StringRef Severity, StringRef Message,
                 const Place &At, const std::string &Fingerprint) {
    Issues.push_back(json::Object{
        {"check_name", Check},
        {"severity", Severity},
        {"description", asUtf8(Message)},
        {"fingerprint", asUtf8(Fingerprint)},
        {"location",
         json::Object{{"path", asUtf8(shownPath(At.File, Data.Root))},
                      {"lines", json::Object{{"begin", At.Line}}}}}});
  };
  for (const auto &[R, Fingerprint] :
       zip_equal(Data.Results, fingerprints(Data)))
    Add(checkName(R.Shown.Kind), severityOf(R), R.Shown.Message, R.Shown.At,
        Fingerprint);
  for (const UnitFailure &F : Data.Failures)
    Add("cudactx", "blocker", F.Message, {F.File, 0, 1},
        shownPath(F.File, Data.Root));
  OS << formatJson(std::move(Issues));
}

} // namespace cudactx::runner

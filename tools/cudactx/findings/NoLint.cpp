// Asks clang-tidy's own handler about each finding.

#include "findings/NoLint.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "python/Discovery.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudactx::runner {
namespace {

/// The handler needs an in-flight diagnostic, so each finding is reported to
/// this consumer.
class NoLintProbe : public DiagnosticConsumer {
public:
  bool isSuppressed(SourceFile &File, const Finding &F) {
    Name = checkName(F.Kind);
    DiagnosticsEngine &Engine = File.manager().getDiagnostics();
    Engine.setClient(this, /*ShouldOwnClient=*/false);
    Engine.Report(File.locate(F.At.Offset),
                  Engine.getCustomDiagID(DiagnosticsEngine::Warning, "probe"));
    Engine.setClient(nullptr, /*ShouldOwnClient=*/false);
    return IsSuppressed;
  }

  SmallVector<tooling::Diagnostic, 0> Unmatched;

private:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    IsSuppressed =
        Handler.shouldSuppress(Level, Info, Name, Unmatched, /*AllowIO=*/true,
                               /*EnableNoLintBlocks=*/true);
  }

  tidy::NoLintDirectiveHandler Handler;
  StringRef Name;
  bool IsSuppressed = false;
};

} // namespace

/// A bare `# noqa` is there for another tool: it is on most imports of
/// autoinit.
static bool hasNoqa(StringRef Line, StringRef Check) {
  for (StringRef Comment : llvm::drop_begin(llvm::split(Line, '#'))) {
    if (Comment = Comment.ltrim(); !Comment.consume_front_insensitive("noqa:"))
      continue;
    SmallVector<StringRef> Codes;
    llvm::SplitString(Comment, Codes, ", \t\\\"");
    if (llvm::is_contained(Codes, Check) ||
        llvm::is_contained(Codes, "cudactx-*"))
      return true;
  }
  return false;
}

void dropSuppressed(std::vector<Result> &Results, Sources &Files,
                    Console &Log) {
  NoLintProbe Probe;
  llvm::erase_if(Results, [&](const Result &R) {
    SourceFile &File = Files[R.Shown.At.File];
    bool IsSuppressed =
        Probe.isSuppressed(File, R.Shown) ||
        (isPythonFile(R.Shown.At.File) &&
         hasNoqa(File.lineAt(R.Shown.At.Offset), checkName(R.Shown.Kind)));
    for (const tooling::Diagnostic &Diag : std::exchange(Probe.Unmatched, {}))
      Log.warning(R.Shown.At.File + ":" +
                  Twine(File.positionOf(Diag.Message.FileOffset).Line) + ": " +
                  Diag.Message.Message);
    return IsSuppressed;
  });
}

} // namespace cudactx::runner

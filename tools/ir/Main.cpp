// cudactx-ir: prints the IR of source files, for tests and debugging.

#include "contracts/Contracts.h"
#include "engine/Print.h"
#include "ir/Serialize.h"
#include "lower/Lower.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Tooling/CommonOptionsParser.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Timer.h"

using namespace cudactx;
using namespace llvm;

namespace {

struct Settings {
  cl::OptionCategory Category{"cudactx-ir options"};
  cl::opt<bool> Everything{
      "everything", cl::desc("Also lower functions that do not reach CUDA"),
      cl::cat(Category)};
  cl::opt<bool> Summaries{
      "summaries", cl::desc("Print what the engine makes of each function"),
      cl::cat(Category)};
  cl::opt<bool> Cost{
      "cost", cl::desc("Print the seconds spent parsing and lowering instead"),
      cl::cat(Category)};
};

double now() { return TimeRecord::getCurrentTime().getProcessTime(); }

class Dumper : public clang::ASTConsumer {
public:
  explicit Dumper(const Settings &Options) : Options(Options) {}

  void HandleTranslationUnit(clang::ASTContext &Context) override {
    double Parsed = now();
    ir::Unit Unit =
        lower::lowerUnit(Context, api::Recognizer(), {Options.Everything});
    double Lowered = now();
    ExitOnError("cudactx-ir: the IR is malformed: ")(ir::verify(Unit));
    if (Options.Summaries) {
      engine::Engine Analysis(ArrayRef<const ir::Unit *>{&Unit}, {});
      Analysis.run(contracts::inferContract);
      return engine::printSummaries(Analysis, outs());
    }
    if (!Options.Cost)
      return ir::print(Unit, outs());
    outs() << format("%.4f %.4f ", Parsed - Started, Lowered - Parsed)
           << Unit.Functions.size() << " functions "
           << count_if(Unit.Functions,
                       [](const ir::Function &F) { return F.IsBroken; })
           << " broken " << Unit.Files.front().Path << '\n';
  }

private:
  const Settings &Options;
  double Started = now();
};

struct DumperFactory {
  std::unique_ptr<clang::ASTConsumer> newASTConsumer() const {
    return std::make_unique<Dumper>(Options);
  }
  Settings Options;
};

} // namespace

int main(int Argc, const char **Argv) {
  using namespace clang::tooling;
  DumperFactory Factory;
  CommonOptionsParser Parser = ExitOnError("cudactx-ir: ")(
      CommonOptionsParser::create(Argc, Argv, Factory.Options.Category));
  ClangTool Tool(Parser.getCompilations(), Parser.getSourcePathList());
  Tool.appendArgumentsAdjuster(getInsertArgumentAdjuster(
      "-resource-dir=" CUDACTX_RESOURCE_DIR, ArgumentInsertPosition::BEGIN));
  return Tool.run(newFrontendActionFactory(&Factory).get());
}

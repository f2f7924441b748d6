// Collects the errors of one parse.

#ifndef CUDACTX_RUNNER_PARSE_ERRORLOG_H
#define CUDACTX_RUNNER_PARSE_ERRORLOG_H

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"

namespace cudactx::runner {

class ErrorLog : public clang::DiagnosticConsumer {
public:
  ErrorLog();

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override {
    Printer.BeginSourceFile(Language, PP);
    this->PP = PP;
  }
  void EndSourceFile() override { Printer.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  clang::DiagnosticOptions &options() {
    return OptionsOwner.getDiagnosticOpts();
  }

  /// Valid while a file is being parsed.
  const clang::Preprocessor *PP = nullptr;
  /// The message of every error.
  std::vector<std::string> Messages;
  /// Their locations, in the form that lower::Scope takes.
  std::vector<clang::SourceLocation> Locations;
  /// The first few in full, with their notes.
  std::string Text;
  /// Such as a missing header.
  bool HasFatalError = false;
  /// While set, most errors are ignored: the driver also rejects flags that
  /// only affect code generation.
  bool IsDriverRunning = false;

private:
  bool keep(const clang::Diagnostic &Info);

  clang::CompilerInvocation OptionsOwner;
  llvm::raw_string_ostream Out{Text};
  clang::TextDiagnosticPrinter Printer;
  bool Prints = false;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_ERRORLOG_H

// Records where the compiler reports errors, which the AST does not always
// show.

#ifndef CUDACTX_TIDY_COMPILEERRORS_H
#define CUDACTX_TIDY_COMPILEERRORS_H

#include "clang/Basic/Diagnostic.h"

namespace cudactx {

/// Intercepts the engine's diagnostics for its lifetime, and forwards them to
/// the original consumer.
class CompileErrors : public clang::ForwardingDiagnosticConsumer {
public:
  explicit CompileErrors(clang::DiagnosticsEngine &Engine);
  ~CompileErrors() override;

  /// In the form that lower::Scope takes.
  llvm::ArrayRef<clang::SourceLocation> locations() const { return Locations; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> Engine;
  clang::DiagnosticConsumer *Original;
  /// Null unless the engine owned Original.
  std::unique_ptr<clang::DiagnosticConsumer> Owner;
  std::vector<clang::SourceLocation> Locations;
};

} // namespace cudactx

#endif // CUDACTX_TIDY_COMPILEERRORS_H

// Listens to the compiler's diagnostics on their way to clang-tidy or clangd.

#include "tidy/CompileErrors.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace cudactx {

CompileErrors::CompileErrors(DiagnosticsEngine &Engine)
    : ForwardingDiagnosticConsumer(*Engine.getClient()), Engine(&Engine),
      Original(Engine.getClient()), Owner(Engine.takeClient()) {
  Engine.setClient(this, /*ShouldOwnClient=*/false);
}

CompileErrors::~CompileErrors() {
  if (Engine->getClient() == this)
    Engine->setClient(Original, /*ShouldOwnClient=*/Owner.release() != nullptr);
}

void CompileErrors::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                     const Diagnostic &Info) {
  ForwardingDiagnosticConsumer::HandleDiagnostic(Level, Info);
  if (Level < DiagnosticsEngine::Error || Info.getLocation().isInvalid())
    return;
  // A warning promoted to an error leaves the AST intact.
  DiagnosticIDs &Kinds = *Engine->getDiagnosticIDs();
  if (!Kinds.getWarningOptionForDiag(Info.getID()).empty())
    return;
  SourceLocation At =
      Info.getSourceManager().getExpansionLoc(Info.getLocation());
  Locations.insert(llvm::upper_bound(Locations, At), At);
}

} // namespace cudactx

// Collects the errors of one parse.

#include "parse/ErrorLog.h"
#include "support/Compat.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudactx::runner {

ErrorLog::ErrorLog() : Printer(Out, compat::passOptions(options())) {
  options().ShowCarets = true;
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  constexpr size_t MaxPrinted = 5;
  HasFatalError |= Level == DiagnosticsEngine::Fatal;
  if (Level != DiagnosticsEngine::Note)
    Prints = Level >= DiagnosticsEngine::Error && keep(Info) &&
             Messages.size() <= MaxPrinted;
  if (Prints)
    Printer.HandleDiagnostic(Level, Info);
}

bool ErrorLog::keep(const Diagnostic &Info) {
  // GCC only warns, and the declaration stays valid.
  if (Info.getID() == diag::err_attributes_are_not_compatible)
    return false;
  if (IsDriverRunning &&
      !llvm::is_contained({diag::err_drv_no_cuda_installation,
                           diag::err_drv_unknown_language,
                           diag::err_drv_argument_not_allowed_with},
                          Info.getID()))
    return false;
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Messages.emplace_back(Message);
  if (Info.getLocation().isValid()) {
    SourceLocation At =
        Info.getSourceManager().getExpansionLoc(Info.getLocation());
    Locations.insert(llvm::upper_bound(Locations, At), At);
  }
  return true;
}

} // namespace cudactx::runner

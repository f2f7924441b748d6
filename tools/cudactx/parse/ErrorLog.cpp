// Collects the errors of one parse.

#include "parse/ErrorLog.h"
#include "support/Compat.h"
#include "clang/Basic/Cuda.h"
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

/// Whether a `__host__ __device__` function is declared again as `__device__`.
static bool dropsHostOfDeclaration(const Diagnostic &Info) {
  auto TargetAt = [&](unsigned Index) {
    return static_cast<CUDAFunctionTarget>(Info.getRawArg(Index));
  };
  return Info.getID() == diag::err_cuda_ovl_target &&
         TargetAt(0) == CUDAFunctionTarget::Device &&
         TargetAt(2) == CUDAFunctionTarget::HostDevice;
}

bool ErrorLog::keep(const Diagnostic &Info) {
  // GCC only warns, and the declaration stays valid.
  if (Info.getID() == diag::err_attributes_are_not_compatible)
    return false;
  // nvcc only warns. All that is lost is a body that is written for the device.
  if (dropsHostOfDeclaration(Info))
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

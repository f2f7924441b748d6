// Turns a translation unit into IR.

#ifndef CUDACTX_LOWER_LOWER_H
#define CUDACTX_LOWER_LOWER_H

#include "api/Recognize.h"
#include "ir/Unit.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class ASTContext;
class SourceLocation;
} // namespace clang

namespace cudactx::lower {

struct Scope {
  /// Lower the user's functions though they do not reach CUDA, since any call
  /// may turn out to once units are linked. Otherwise only those that reach it
  /// are lowered. Either way, so is everything that they call.
  bool Everything = false;
  /// Functions and slots that are known to reach CUDA in other units.
  const llvm::DenseSet<ir::Symbol> *ReachCuda = nullptr;
  /// Where the compiler reported errors, as sorted expansion locations.
  llvm::ArrayRef<clang::SourceLocation> Errors;
};

/// Leaves Spelling, which only fixes need, to captureSyntax().
ir::Unit lowerUnit(clang::ASTContext &Context, const api::Recognizer &Api,
                   const Scope &Wanted);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_LOWER_H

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
  /// Also lower user functions that do not reach CUDA in this unit, since they
  /// may after linking. Callees of lowered functions are always lowered.
  bool Everything = false;
  /// Functions and slots that are known to reach CUDA in other units.
  const llvm::DenseSet<ir::Symbol> *ReachCuda = nullptr;
  /// Where the compiler reported errors, as sorted expansion locations.
  llvm::ArrayRef<clang::SourceLocation> Errors;
};

/// Does not fill in Spelling, which only fixes need; see captureSyntax().
ir::Unit lowerUnit(clang::ASTContext &Context, const api::Recognizer &Api,
                   const Scope &Wanted);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_LOWER_H

// Detects code that Clang altered or dropped while recovering from an error.

#ifndef CUDACTX_LOWER_ERRORRECOVERY_H
#define CUDACTX_LOWER_ERRORRECOVERY_H

#include "lower/Clang.h"

namespace cudactx::lower {

/// Whether error recovery may have made the AST differ from the source.
/// \p Errors is Scope::Errors, which may be incomplete.
bool hasErrors(const FunctionDecl *F, ArrayRef<SourceLocation> Errors);
bool hasErrors(const VarDecl *Variable, ArrayRef<SourceLocation> Errors);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_ERRORRECOVERY_H

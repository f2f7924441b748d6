// Notices the code that Clang changed when it recovered from an error.

#ifndef CUDACTX_LOWER_ERRORRECOVERY_H
#define CUDACTX_LOWER_ERRORRECOVERY_H

#include "lower/Clang.h"

namespace cudactx::lower {

/// Whether an error may have left the body different from what is written.
/// \p Errors are those of Scope, which need not be all.
bool hasErrors(const FunctionDecl *F, ArrayRef<SourceLocation> Errors);
bool hasErrors(const VarDecl *Variable, ArrayRef<SourceLocation> Errors);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_ERRORRECOVERY_H

// Records how the calls that a fix may rewrite are spelled.

#ifndef CUDACTX_LOWER_SYNTAX_CAPTURE_H
#define CUDACTX_LOWER_SYNTAX_CAPTURE_H

#include "ir/Unit.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudactx::lower {

/// \p Lowered is complete but for its Spelling. A unit with no call that
/// handles a context costs one pass over its operations.
ir::Syntax captureSyntax(clang::ASTContext &Context, const ir::Unit &Lowered);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_SYNTAX_CAPTURE_H

// Records how the calls that a fix may rewrite are spelled.

#ifndef CUDACTX_LOWER_SYNTAX_CAPTURE_H
#define CUDACTX_LOWER_SYNTAX_CAPTURE_H

#include "ir/Unit.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudactx::lower {

/// Returns the Spelling for \p Lowered. For a unit with no CUDA calls this
/// costs only a few passes over its operations.
ir::Syntax captureSyntax(clang::ASTContext &Context, const ir::Unit &Lowered);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_SYNTAX_CAPTURE_H

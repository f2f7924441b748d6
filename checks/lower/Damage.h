// Notices the statements that Clang dropped when it recovered from an error.

#ifndef CUDACTX_LOWER_DAMAGE_H
#define CUDACTX_LOWER_DAMAGE_H

#include "lower/Clang.h"

namespace cudactx::lower {

/// Whether a parse error may have left the body different from what is written.
bool isDamaged(const FunctionDecl *F);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_DAMAGE_H

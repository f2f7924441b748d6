// Converts constants to their IR representation.
//
// Casts are no-ops in the IR, so -1 and UINT_MAX must be equal: integers of 32
// bits or more are sign-extended. A floating-point number is encoded as an
// integer with the same ordering.

#ifndef CUDACTX_LOWER_CONSTANTS_H
#define CUDACTX_LOWER_CONSTANTS_H

#include "lower/Types.h"

namespace cudactx::lower {

/// Truncates \p Value to type \p T, in the IR's representation.
int64_t wrapTo(int64_t Value, QualType T, const ASTContext &AST);
/// The numeric value, modulo 2^64, of the IR constant \p Value of type \p T.
int64_t unwrap(int64_t Value, QualType T, const ASTContext &AST);
int64_t encodeFloat(double Value);

/// Folds a scalar that has no side effects.
std::optional<int64_t> evaluateConstant(const Expr *E, const ASTContext &AST);

/// Whether \p Init only zero-initialises. \p IsStatic means that the storage is
/// already zero.
bool isZeroInitializer(const Expr *Init, Types &Type, bool IsStatic = false);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_CONSTANTS_H

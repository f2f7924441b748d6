// Constants as the IR holds them.
//
// A cast changes no value in the IR, so -1 and UINT_MAX must be equal: integers
// of 32 bits and more are sign-extended. A floating-point number is held as an
// integer that compares as it does.

#ifndef CUDACTX_LOWER_CONSTANTS_H
#define CUDACTX_LOWER_CONSTANTS_H

#include "lower/Types.h"

namespace cudactx::lower {

/// \p Value as an integer of type \p T holds it.
int64_t wrapTo(int64_t Value, QualType T, const ASTContext &AST);
/// The number that a held \p Value of type \p T stands for, modulo 2^64.
int64_t unwrap(int64_t Value, QualType T, const ASTContext &AST);
int64_t encodeFloat(double Value);

/// Folds a scalar that has no side effects.
std::optional<int64_t> evaluateConstant(const Expr *E, const ASTContext &AST);

/// Whether it does no more than set everything to zero. With \p IsStatic, the
/// storage starts out as zeros.
bool isZeroInitializer(const Expr *Init, Types &Type, bool IsStatic = false);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_CONSTANTS_H

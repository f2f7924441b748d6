// Look-ups in Functions.def.

#ifndef CUDACTX_API_TABLE_H
#define CUDACTX_API_TABLE_H

#include "api/Recognize.h"

namespace cudactx::api {

/// One signature of one function.
struct Row {
  llvm::StringLiteral Name;
  /// A letter for each parameter, as Functions.def explains.
  llvm::StringLiteral Parameters;
  Need Needs;
  Effect Does;
  Resource Kind;

  /// Whether the function creates, destroys or switches a context.
  bool managesContext() const;
  /// Whether a function with these parameters matches this row.
  bool fits(llvm::ArrayRef<Shape> Shapes) const;
  /// The semantics of a call with \p Extra additional leading arguments.
  Semantics semantics(unsigned Extra = 0) const;
};

/// Drops _v2, _ptsz and their like from the end of a name.
llvm::StringRef withoutVersion(llvm::StringRef Name);

/// The rows for the function with exactly this name.
llvm::ArrayRef<Row> findRows(llvm::StringRef Name);

/// Whether a name has the prefix of a library whose functions need no row.
bool hasFamilyPrefix(llvm::StringRef Name);

/// Recognises a library's function that has no row.
std::optional<Semantics> recognizeFamily(const Callee &C);

} // namespace cudactx::api

#endif // CUDACTX_API_TABLE_H

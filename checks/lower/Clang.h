// The parts of Clang that lowering uses. This header is precompiled.

#ifndef CUDACTX_LOWER_CLANG_H
#define CUDACTX_LOWER_CLANG_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudactx::lower {

// Nearly every line of this layer names a class of Clang's.
using namespace clang; // NOLINT(google-build-using-namespace)

/// Empty for a constructor, an operator and the like.
inline StringRef nameOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

/// Also true of what is no member of a class.
inline bool isPublic(const Decl *D) {
  return D->getAccess() != AS_private && D->getAccess() != AS_protected;
}

inline bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return llvm::is_contained(Names, Name);
}

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_CLANG_H

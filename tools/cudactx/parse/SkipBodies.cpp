// Decides which function bodies the parser can pass over.

#include "parse/SkipBodies.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudactx::runner {

bool BodySkipper::canSkip(const Decl &D) {
  const FunctionDecl *F = D.getAsFunction();
  return F && Sources.isInSystemHeader(F->getLocation()) &&
         !F->getASTContext().getLangOpts().CPlusPlus;
}

} // namespace cudactx::runner

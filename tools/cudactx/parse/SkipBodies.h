// Decides which function bodies need not be parsed or instantiated, which is
// where most of the time for C++ goes. Skipping must not change the IR.

#ifndef CUDACTX_RUNNER_PARSE_SKIPBODIES_H
#define CUDACTX_RUNNER_PARSE_SKIPBODIES_H

#include "lower/Origins.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudactx::runner {

/// Delays parsing each system template's body until it is instantiated, which
/// most never are. \p Language must be the parser's own options.
void delaySystemTemplates(clang::Preprocessor &PP,
                          clang::LangOptions &Language);

class BodySkipper {
public:
  BodySkipper(const clang::ASTContext &AST, const api::Recognizer &Api)
      : AST(AST), Api(Api), Origins(AST, Api) {}

  /// \p D is a function or a function template whose body comes next.
  bool canSkipParsing(const clang::Decl &D);

  /// Whether a library template's body need not be instantiated. It is needed
  /// if it could make Clang instantiate or implicitly define a user function.
  bool canSkipInstantiating(const clang::FunctionDecl &F);

private:
  bool mayReachCuda(const clang::FunctionDecl &F);
  bool namesCuda(clang::FileID File) const;
  bool involvesUser(const clang::DeclContext *Context);
  bool involvesUser(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  bool involvesUser(clang::QualType T);

  const clang::ASTContext &AST;
  const api::Recognizer &Api;
  lower::Origins Origins;
  llvm::DenseMap<const clang::DeclContext *, bool> InvolvesUser;
  llvm::DenseSet<clang::FileID> Scanned;
  bool SystemHeadersNameCuda = false;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_SKIPBODIES_H

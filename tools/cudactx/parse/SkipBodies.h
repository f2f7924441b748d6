// Decides which function bodies need not be parsed or instantiated, which is
// where most of the time for C++ goes. Lowering must come out the same.

#ifndef CUDACTX_RUNNER_PARSE_SKIPBODIES_H
#define CUDACTX_RUNNER_PARSE_SKIPBODIES_H

#include "lower/Origins.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudactx::runner {

/// Has the body of a template in a system header parsed only if it is
/// instantiated, as few are. \p Language is that of the parse.
void delaySystemTemplates(clang::Preprocessor &PP,
                          clang::LangOptions &Language);

class BodySkipper {
public:
  BodySkipper(const clang::ASTContext &AST, const api::Recognizer &Api)
      : AST(AST), Api(Api), Origins(AST, Api) {}

  /// \p D is a function or a function template whose body comes next.
  bool canSkipParsing(const clang::Decl &D);

  /// Whether an instance of a library's template can do without its body: only
  /// through the body could Clang come to write a function of the user's.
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

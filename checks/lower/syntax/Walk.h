// Walks the statements in user code, tracking each one's ancestors.

#ifndef CUDACTX_LOWER_SYNTAX_WALK_H
#define CUDACTX_LOWER_SYNTAX_WALK_H

#include "lower/Clang.h"

namespace cudactx::lower::syntax {

/// The statements from the root of a body down to the current one.
using Path = ArrayRef<const Stmt *>;

/// The owner of a body is a function, or a variable or field that has an
/// initialiser. A lambda's body belongs to its call operator, and a template is
/// walked once for each instantiation.
class Walker {
public:
  virtual ~Walker() = default;
  void walk(const ASTContext &Context);

protected:
  /// Returns whether to walk the body, and the lambdas and classes in it.
  virtual bool enter(const Decl &Owner) = 0;
  virtual void visit(const Decl &Owner, Path Here) = 0;

private:
  void walkDecl(const Decl &D);
  void walkMembers(const DeclContext &Parent);
  void walkFunction(const FunctionDecl &Function);
  void walkBody(const Decl &Owner);
  void walkStmt(const Decl &Owner, const Stmt *S,
                SmallVectorImpl<const Stmt *> &Above);
};

/// The initialisers and the body of \p Owner.
SmallVector<const Stmt *> rootsOf(const Decl &Owner);

/// Whether \p Test holds for \p S or for anything in it.
bool anyWithin(const Stmt *S, llvm::function_ref<bool(const Stmt &)> Test);

/// The variable or field that \p E names, through parentheses and casts.
const ValueDecl *namedBy(const Expr &E);

/// Whether \p E is a null pointer or a zero, however it is spelled.
bool isZero(const Expr &E, const ASTContext &Context);

/// The index of the nearest ancestor of Here[Index] that is more than
/// parentheses or a cast.
std::optional<size_t> userOf(Path Here, size_t Index);

} // namespace cudactx::lower::syntax

#endif // CUDACTX_LOWER_SYNTAX_WALK_H

// Declares the parts of the syntax capture. Each fills in one struct of
// ir/Syntax.h.

#ifndef CUDACTX_LOWER_SYNTAX_PARTS_H
#define CUDACTX_LOWER_SYNTAX_PARTS_H

#include "ir/Unit.h"
#include "lower/syntax/BodyCache.h"
#include "lower/syntax/Text.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>

namespace cudactx::lower::syntax {

/// The non-system files of a translation unit.
class SourceFiles {
public:
  SourceFiles(const ASTContext &Context, const ir::Unit &Lowered)
      : Context(Context), Lowered(Lowered) {}

  /// The file in which \p Loc is written, or in which its macro is used.
  const SourceText *of(SourceLocation Loc);

private:
  const ASTContext &Context;
  const ir::Unit &Lowered;
  llvm::DenseMap<FileID, std::unique_ptr<SourceText>> Files;
};

/// A statement or expression, with its ancestors and its file.
struct Cursor {
  const ASTContext &Context;
  const SourceText &File;
  BodyCache &Blocks;
  const Decl &Owner;
  Path Here;
};

/// Collects the variables used as arguments, and then finds their accesses.
class VariableTable {
public:
  VariableTable(const ASTContext &Context, SourceFiles &Files)
      : Context(Context), Files(Files) {}

  Index add(const ValueDecl &D);
  std::vector<Variable> finish();

private:
  const ASTContext &Context;
  SourceFiles &Files;
  std::vector<const ValueDecl *> Declarations;
  llvm::DenseMap<SourceLocation, Index> Numbers;
};

// Bodies.cpp

Body describeBody(const Cursor &At, Span Range);
/// The start of the namespace-scope declaration that holds \p Owner.
SourceLocation outermostBegin(const Decl &Owner);
/// The names of the scopes from the outermost to \p Scope, each with "::".
std::string qualifierOf(const DeclContext &Scope);
/// Whether the identifier \p Name occurs anywhere in the translation unit.
bool isTaken(const ASTContext &Context, StringRef Name);

// Calls.cpp

Call describeCall(const Cursor &At, const ir::Op &Op, VariableTable &Variables);
bool isPure(const Expr &E, const ASTContext &Context);

// Driver.cpp

DriverSpelling describeDriver(const Cursor &At);

// Statements.cpp

/// Fills in the Form of \p C and the fields that depend on it.
void describeUse(const Cursor &At, Call &C);

// Scopes.cpp

std::optional<Return> describeReturn(const Cursor &At);
std::optional<Temporary> describeTemporary(const Cursor &At);

// Layout.cpp

/// The layout of Here[Depth], if that is a statement written out in the file.
std::optional<Statement> layOut(const Cursor &At, size_t Depth);
/// The statements after Here[Depth] in its block.
Path statementsAfter(const Cursor &At, size_t Depth);
Span loopAround(const Cursor &At);

// UncompiledCalls.cpp

/// \p Seen are the calls that were captured in the file.
std::vector<UncompiledCall> findUncompiledCalls(const SourceText &File,
                                                ArrayRef<const Call *> Seen);

} // namespace cudactx::lower::syntax

#endif // CUDACTX_LOWER_SYNTAX_PARTS_H

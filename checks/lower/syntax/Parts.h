// The parts of the syntax capture, each of which fills in one kind of record.

#ifndef CUDACTX_LOWER_SYNTAX_PARTS_H
#define CUDACTX_LOWER_SYNTAX_PARTS_H

#include "ir/Unit.h"
#include "lower/syntax/BodyCache.h"
#include "lower/syntax/Text.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>

namespace cudactx::lower::syntax {

/// The user's files among those of a unit.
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

/// A statement or expression, with what surrounds it.
struct Cursor {
  const ASTContext &Context;
  const SourceText &File;
  BodyCache &Blocks;
  const Decl &Owner;
  Path Here;
};

/// Gathers the variables that arguments name, and then their accesses.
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
/// Whether the unit has the identifier \p Name, in any role.
bool isTaken(const ASTContext &Context, StringRef Name);

// Calls.cpp

Call describeCall(const Cursor &At, const ir::Op &Op, VariableTable &Variables);
bool isPure(const Expr &E, const ASTContext &Context);

// Driver.cpp

DriverSpelling describeDriver(const Cursor &At);

// Statements.cpp

/// Fills in the form of \p C, and all that goes with it.
void describeUse(const Cursor &At, Call &C);

// Scopes.cpp

std::optional<Return> describeReturn(const Cursor &At);
std::optional<Temporary> describeTemporary(const Cursor &At);

// Layout.cpp

/// The layout of Here[Depth], if that is a statement written out in the file.
std::optional<Statement> layOut(const Cursor &At, size_t Depth);
/// The statements after Here[Depth] in its braces.
Path statementsAfter(const Cursor &At, size_t Depth);
Span loopAround(const Cursor &At);

// UncompiledCalls.cpp

/// \p Seen are the calls that were captured in the file.
std::vector<UncompiledCall> findUncompiledCalls(const SourceText &File,
                                                ArrayRef<const Call *> Seen);

} // namespace cudactx::lower::syntax

#endif // CUDACTX_LOWER_SYNTAX_PARTS_H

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

Call describeCall(const Cursor &At, const ir::Op &Op, const ir::Unit &Lowered,
                  VariableTable &Variables);
/// For a call in a macro's body, finds the name in the definition, if that is
/// in the main file and so has no users elsewhere.
void describeMacroCall(const Cursor &At, const ir::Op &Op,
                       const ir::Unit &Lowered, Call &C);
/// The cursor is at the name of a driver function whose address is taken.
Call describeAddress(const Cursor &At, const ir::Op &Op,
                     const ir::Unit &Lowered);
bool isPure(const Expr &E, const ASTContext &Context);

// Driver.cpp

/// \p Name is the token by which \p Callee is written, if a macro has taken
/// that apart from its arguments.
DriverSpelling describeDriver(const Cursor &At, const Expr &Callee,
                              const api::Semantics &Api,
                              const ir::Unit &Lowered,
                              std::optional<Span> Name = std::nullopt);

// Statements.cpp

/// Fills in the Form of \p C and the fields that depend on it.
void describeUse(const Cursor &At, const ir::Op &Op, Call &C);
/// How control leaves at the end of the statement; Unknown if it may go on.
Exit exitOf(const Stmt *S);

// Success.cpp

/// Fills in where the path goes on after a success, and what tests the result.
/// Here[Depth] is the statement around the call.
void describeSuccess(const Cursor &At, size_t Depth, const ir::Op &Op, Call &C);

// Outline.cpp

Needs findNeeds(const Cursor &At, const Stmt &S);
/// Adds the statement at the cursor, and the variables that it declares.
void addToOutline(const Cursor &At, Body &B);
/// Adds the parameters, and the variables that a lambda can capture.
void addOuterVariables(const Cursor &At, Body &B);

// Kernels.cpp

void describeKernels(const ASTContext &Context, SourceFiles &Files,
                     ir::Syntax &Result);

// Scopes.cpp

std::optional<ExitStatement> describeExit(const Cursor &At);
std::optional<Temporary> describeTemporary(const Cursor &At);

// Layout.cpp

/// The layout of Here[Depth], if that is a statement written out in the file.
/// With \p WholeMacro, a statement that is one of several from a macro stands
/// for them all.
std::optional<Statement> layOut(const Cursor &At, size_t Depth,
                                bool WholeMacro = false);
/// The statements after Here[Depth] in its block.
Path statementsAfter(const Cursor &At, size_t Depth);
Span loopAround(const Cursor &At);

// UncompiledCalls.cpp

/// \p Seen are the calls that were captured in the file.
std::vector<UncompiledCall> findUncompiledCalls(const SourceText &File,
                                                ArrayRef<const Call *> Seen);

} // namespace cudactx::lower::syntax

#endif // CUDACTX_LOWER_SYNTAX_PARTS_H

// Maps declarations and source locations to symbols and locations in the IR.

#ifndef CUDACTX_LOWER_SYMBOLS_H
#define CUDACTX_LOWER_SYMBOLS_H

#include "ir/Builder.h"
#include "ir/Unit.h"
#include "lower/Clang.h"

namespace cudactx::lower {

class Symbols {
public:
  /// Adds to the Files and Names of \p Out.
  Symbols(ASTContext &AST, ir::Unit &Out);

  ir::Symbol of(const NamedDecl *D);
  /// Like of(), and lists the field or global in Unit::Names.
  ir::Symbol mention(const ValueDecl *D);
  /// The symbol used to match a throw of type \p T with its handlers.
  ir::Symbol ofException(QualType T);

  ir::Location locate(SourceLocation Loc);

private:
  ir::Symbol identify(const NamedDecl *D);
  uint32_t indexOf(FileID File);
  std::string pathOf(FileID File) const;

  ASTContext &AST;
  ir::Unit &Out;
  llvm::DenseMap<const Decl *, ir::Symbol> Known;
  llvm::DenseSet<ir::Symbol> Taken;
  llvm::DenseMap<FileID, uint32_t> Files;
  llvm::StringMap<uint32_t> Paths;
};

using ir::deriveSymbol;

/// For messages: "upload", "Plan::~Plan", "the lambda".
std::string displayName(const FunctionDecl *F);
std::string displayName(const RecordDecl *R);
/// A field of a closure is named after what it captures.
std::string displayName(const ValueDecl *D);

bool isLambdaBody(const FunctionDecl *F);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_SYMBOLS_H

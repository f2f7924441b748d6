// Gives declarations and source locations an identity outside the AST.

#ifndef CUDACTX_LOWER_SYMBOLS_H
#define CUDACTX_LOWER_SYMBOLS_H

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
  /// What a handler and a throw of this type agree on.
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

/// The symbol of something that belongs to \p Parent and has no declaration.
ir::Symbol deriveSymbol(ir::Symbol Parent, const Twine &Name);

/// For messages: "upload", "Plan::~Plan", "the lambda".
std::string displayName(const FunctionDecl *F);
std::string displayName(const RecordDecl *R);
/// A field of a closure is named after what it captures.
std::string displayName(const ValueDecl *D);

bool isLambdaBody(const FunctionDecl *F);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_SYMBOLS_H

// Finds the declarations that can reach CUDA, so that no others are lowered.
//
// It builds a use graph of functions, slots, globals and records in one cheap
// pass. The graph over-approximates, since an extra edge only costs time.

#ifndef CUDACTX_LOWER_REACHABILITYFILTER_H
#define CUDACTX_LOWER_REACHABILITYFILTER_H

#include "lower/Callees.h"
#include "lower/Lower.h"
#include "lower/Symbols.h"

namespace cudactx::lower {

/// A quick test that is false only if nothing in the unit names a CUDA call.
bool mayMentionCuda(const ASTContext &AST, const api::Recognizer &Api);

class ReachabilityFilter {
public:
  ReachabilityFilter(ASTContext &AST, const Scope &Wanted, Origins &Origin,
                     Symbols &Names, Slots &Bound, Callees &Callee)
      : AST(AST), Wanted(Wanted), Origin(Origin), Names(Names), Bound(Bound),
        Callee(Callee) {}

  /// Also binds the slots.
  void run();

  /// The definitions of the user's functions and globals, in source order.
  ArrayRef<const DeclaratorDecl *> definitions() const {
    return Definitions.getArrayRef();
  }
  /// A record reaches CUDA if the destruction of its objects can.
  bool reachesCuda(const Decl *D) const;
  /// The methods that directly override \p M.
  ArrayRef<const CXXMethodDecl *> overridersOf(const CXXMethodDecl *M) const;
  bool castsDeviceAddress(const FunctionDecl *F) const {
    return Casting.contains(F->getCanonicalDecl());
  }
  /// The records that hold a context, and that \p F frees.
  SmallVector<const RecordDecl *, 1> freedBy(const FunctionDecl *F) const {
    return Freed.lookup(F->getCanonicalDecl());
  }

  /// Counts those in functions that reach CUDA.
  unsigned countParallelRegions() const;

private:
  using NodeId = unsigned;
  struct Node {
    const NamedDecl *Declaration;
    SmallVector<NodeId, 2> Users;
    bool ReachesCuda = false;
  };

  void collect(const Decl *D);
  void collectFunction(const FunctionDecl *F);
  NodeId nodeOf(const NamedDecl *D);
  void use(NodeId User, const NamedDecl *Used);
  void useType(NodeId User, QualType T);
  void useTemplateArguments(NodeId User, ArrayRef<TemplateArgument> Arguments);
  void expand(NodeId Id);
  void expandFunction(NodeId Id, const FunctionDecl *F);
  void expandRecord(NodeId Id, const CXXRecordDecl *R);
  void scan(NodeId Id, const Stmt *Root);
  bool visit(NodeId Id, const Stmt *S);
  void visitInterface(NodeId Id, const Stmt *S);
  void visitCall(NodeId Id, const CallExpr *Call);
  void visitDeclaration(NodeId Id, const Decl *D);
  void mark(NodeId Id);

  ASTContext &AST;
  const Scope &Wanted;
  Origins &Origin;
  Symbols &Names;
  Slots &Bound;
  Callees &Callee;
  llvm::SetVector<const DeclaratorDecl *> Definitions;
  llvm::DenseSet<const Decl *> Templates;
  std::vector<Node> Nodes;
  llvm::DenseMap<const Decl *, NodeId> Ids;
  std::vector<NodeId> Seeds;
  std::vector<std::pair<NodeId, const CallExpr *>> IndirectCalls;
  llvm::DenseMap<const Decl *, SmallVector<const CXXMethodDecl *, 2>>
      Overriders;
  llvm::DenseSet<const Decl *> Casting;
  llvm::DenseMap<const Decl *, SmallVector<const RecordDecl *, 1>> Freed;
  llvm::DenseMap<SourceLocation, NodeId> ParallelRegions;
};

/// Whether \p S is an OpenMP directive that starts a team of host threads.
bool isParallelRegion(const Stmt *S);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_REACHABILITYFILTER_H

// State shared while lowering the functions of one translation unit.

#ifndef CUDACTX_LOWER_UNITLOWERING_H
#define CUDACTX_LOWER_UNITLOWERING_H

#include "lower/ReachabilityFilter.h"
#include "lower/Types.h"

namespace cudactx::lower {

/// Lowers the declarations that ReachabilityFilter selects, and their
/// dependencies.
class UnitLowering {
public:
  UnitLowering(ASTContext &AST, const api::Recognizer &Api, const Scope &Wanted,
               ir::Unit &Out);
  void run();

  /// These return the symbol, and queue the declaration for lowering.
  ir::Symbol require(const FunctionDecl *F);
  ir::Symbol requireGlobal(const VarDecl *Variable);
  /// Takes a virtual method, or a field or global that holds functions.
  ir::Symbol requireSlot(const ValueDecl *Slot);
  /// Returns NoSymbol for a non-record type or a library class.
  ir::Symbol requireRecord(QualType T);
  ir::Symbol requireRecord(const RecordDecl *R);
  /// The symbol to use for the address of \p F. For a CUDA function it is a
  /// thunk that makes the call at \p Loc.
  ir::Symbol requireAddress(const FunctionDecl *F, SourceLocation Loc);
  void addDeleter(ir::Symbol Function);

  /// Whether \p F has, or may have in another unit, a body that is lowered.
  bool isFollowed(const FunctionDecl *F);
  bool reachesCuda(const Decl *D) const { return Reach.reachesCuda(D); }
  unsigned countParallelRegions() const { return Reach.countParallelRegions(); }

  ASTContext &AST;
  ir::Unit &Out;
  Origins Origin;
  Symbols Names;
  Types Type;
  Slots Bound;
  Callees Callee;
  const Scope &Wanted;

private:
  void lower(const NamedDecl *D);
  void findExports();
  void requireSpecialMembers(const CXXRecordDecl *Class);
  void describeGlobal(const VarDecl *Variable);
  /// Returns NoSymbol unless the class has an implicit or defaulted default
  /// constructor that Clang has not defined.
  ir::Symbol addDefaultConstructor(const CXXRecordDecl *Class);
  void describeRecord(const RecordDecl *R);
  ir::Field describeField(const FieldDecl *Field);
  ir::Symbol ownedRecord(QualType T);
  void bindSlot(const ValueDecl *Slot);
  void bindOverriders(const CXXRecordDecl *Class);

  ReachabilityFilter Reach;
  /// The worklist of functions, globals and records.
  llvm::SetVector<const NamedDecl *> Required;
  llvm::DenseSet<const ValueDecl *> RequiredSlots;
  llvm::DenseSet<const CXXRecordDecl *> ClassesWithSpecialMembers;
  llvm::DenseSet<ir::Symbol> Thunks;
};

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_UNITLOWERING_H

// What the functions of one unit share while they are lowered.

#ifndef CUDACTX_LOWER_UNITLOWERING_H
#define CUDACTX_LOWER_UNITLOWERING_H

#include "lower/ReachabilityFilter.h"
#include "lower/Types.h"

namespace cudactx::lower {

/// Lowers what the gate selects, and then whatever that turns out to need.
class UnitLowering {
public:
  UnitLowering(ASTContext &AST, const api::Recognizer &Api, const Scope &Wanted,
               ir::Unit &Out);
  void run();

  /// These return the symbol, and see to it that the unit describes it.
  ir::Symbol require(const FunctionDecl *F);
  ir::Symbol requireGlobal(const VarDecl *Variable);
  /// Takes a virtual method, or a field or global that holds functions.
  ir::Symbol requireSlot(const ValueDecl *Slot);
  /// NoSymbol for a type that is no record, or is one of a library.
  ir::Symbol requireRecord(QualType T);
  ir::Symbol requireRecord(const RecordDecl *R);
  /// The function that a pointer to \p F points to. For a CUDA function it is
  /// one that makes the call at \p Loc.
  ir::Symbol requireAddress(const FunctionDecl *F, SourceLocation Loc);
  void addDeleter(ir::Symbol Function);

  /// Whether \p F has, or may have in another unit, a body that is lowered.
  bool isFollowed(const FunctionDecl *F);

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
  void requireSpecialMembers(const CXXRecordDecl *Class);
  void describeGlobal(const VarDecl *Variable);
  /// Returns NoSymbol unless the class has one that nothing has used.
  ir::Symbol addDefaultConstructor(const CXXRecordDecl *Class);
  void describeRecord(const RecordDecl *R);
  ir::Field describeField(const FieldDecl *Field);
  ir::Symbol ownedRecord(QualType T);
  void bindSlot(const ValueDecl *Slot);
  void bindOverriders(const CXXRecordDecl *Class);

  ReachabilityFilter Reach;
  /// Functions, globals and records. Those not yet lowered are at the end.
  llvm::SetVector<const NamedDecl *> Required;
  llvm::DenseSet<const ValueDecl *> RequiredSlots;
  llvm::DenseSet<const CXXRecordDecl *> ClassesWithSpecialMembers;
  llvm::DenseSet<ir::Symbol> Thunks;
};

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_UNITLOWERING_H

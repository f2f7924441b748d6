// Classifies types by how their objects are represented, copied and destroyed.

#ifndef CUDACTX_LOWER_TYPES_H
#define CUDACTX_LOWER_TYPES_H

#include "lower/Origins.h"

namespace cudactx::lower {

enum class Model : uint8_t {
  Scalar, ///< References too.
  Array,  ///< Also std::array.
  Record, ///< Its fields and special members are as declared.
  UniquePtr,
  SharedPtr,
  Optional,
  Pair,
  Atomic,    ///< The value is stored at the object's own address.
  Function,  ///< std::function.
  Reference, ///< std::reference_wrapper.
  OnceFlag,
  Sequence,
  Associative,
  Iterator, ///< Of a standard container.
  Any,
  Inert,  ///< Strings, streams and locks, which never hold a handle.
  Opaque, ///< Any other class of a library.
};

class Types {
public:
  Types(const ASTContext &AST, Origins &Origin) : AST(AST), Origin(Origin) {}

  Model modelOf(QualType T);
  Model modelOf(const RecordDecl *R);
  /// Whether destroying such an object may affect a context.
  bool needsDestruction(QualType T);
  bool needsDestruction(const RecordDecl *R);
  /// What an array, container, optional or smart pointer holds, or else null.
  QualType contentOf(QualType T);
  bool isContainer(QualType T) {
    return modelOf(T) == Model::Sequence || modelOf(T) == Model::Associative;
  }
  /// The length of an array or a std::array.
  std::optional<uint64_t> lengthOf(QualType T) const;

private:
  Model classify(const RecordDecl *R);

  const ASTContext &AST;
  Origins &Origin;
  llvm::DenseMap<const RecordDecl *, Model> Models;
  llvm::DenseMap<const RecordDecl *, bool> Destroyed;
};

inline bool isObject(QualType T) {
  return T->isRecordType() || T->isArrayType();
}

/// Null unless it is a complete struct, class or union.
const RecordDecl *recordOf(QualType T);
/// Likewise, but also null in C.
inline const CXXRecordDecl *classOf(QualType T) {
  return dyn_cast_or_null<CXXRecordDecl>(recordOf(T));
}

/// The type that is template argument \p Index of a class, or else null.
QualType templateArgument(const RecordDecl *R, unsigned Index);
/// Likewise, but keeps any typedefs that \p T is written with.
QualType templateArgument(QualType T, unsigned Index);

/// Whether a class of this name iterates over a map or a set.
bool isKeyedIterator(StringRef Name);

/// Sees through references and pointers to functions and to methods.
const FunctionType *functionTypeOf(QualType T);

/// Whether \p Test accepts the name of a typedef of \p T, or of the struct that
/// \p T is or points to.
bool hasTypeName(QualType T, llvm::function_ref<bool(StringRef)> Test);
api::Resource resourceOf(QualType T);
bool isContext(QualType T);
/// Also an integer typedef with "bool" in its name.
bool isBoolean(QualType T);
bool isNoexcept(const FunctionDecl *F);

/// The instantiations of a method template, or the method itself.
SmallVector<const CXXMethodDecl *, 2> methodsOf(const Decl *D);
SmallVector<const CXXMethodDecl *, 2> callOperatorsOf(const CXXRecordDecl *R);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_TYPES_H

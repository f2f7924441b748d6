// Expands calls to the C and C++ libraries into equivalent IR.
//
// A model returns the call's result, or std::nullopt if it does not apply, in
// which case it has emitted nothing. The call then stays opaque, which is
// conservative.

#ifndef CUDACTX_LOWER_LIBRARYMODELS_H
#define CUDACTX_LOWER_LIBRARYMODELS_H

#include "lower/FunctionLowering.h"

namespace cudactx::lower {

class LibraryModels {
public:
  using Result = std::optional<ExprId>;

  explicit LibraryModels(FunctionLowering &L) : L(L), B(L.B), Type(L.Type) {}

  Result expand(CallSite &Site);
  /// Copies, moves or converts into an object of a modelled type.
  bool construct(const Operand &Dest, const Operand &Source);
  void destroy(const Operand &Object);
  /// The element at a position of an array or container, as iterating gives it.
  ExprId elementAt(const Operand &Container, ExprId Position);
  /// The same, but of a map's entry only the value.
  Operand contentAt(const Operand &Container, ExprId Position);

private:
  // CLibrary.cpp
  Result expandC(CallSite &Site);
  Result fillMemory(CallSite &Site, StringRef Name);
  Result manageHeap(CallSite &Site);
  Result emitCallback(CallSite &Site, ir::Op::Kind Kind, unsigned Function,
                      std::optional<unsigned> Argument);

  // Utilities.cpp
  Result expandFunction(CallSite &Site);
  Result expandMethod(CallSite &Site);
  bool isInert(const CallSite &Site);
  void swap(const Operand &Left, const Operand &Right);

  // Wrappers.cpp
  Result compare(CallSite &Site);
  Result getPart(CallSite &Site);
  Result pairMethod(CallSite &Site);
  Result optionalMethod(CallSite &Site);
  Result atomicMethod(CallSite &Site);
  void constructPair(const Operand &Dest, const Operand &First,
                     const Operand &Second);
  void constructOptional(const Operand &Dest, const Operand &Source);
  Operand partOf(const Operand &Pair, unsigned Index);
  Operand valueIn(const Operand &Optional);
  /// A value that is non-zero exactly when the object converts to true.
  Result truthOf(const Operand &Object);

  // SmartPointers.cpp
  Result pointerMethod(CallSite &Site);
  bool constructPointer(const Operand &Dest, ArrayRef<Operand> Args);
  void constructUnique(const Operand &Dest, ArrayRef<Operand> Args);
  bool constructShared(const Operand &Dest, ArrayRef<Operand> Args);
  Result make(CallSite &Site);
  void copyShared(ExprId Dest, const Operand &Source, ExprId Pointer);
  void share(ExprId Dest, ExprId Pointer, QualType Pointee,
             const Operand *Deleter);
  void runDeleter(const Operand &Owner, ExprId Pointer);
  void releaseShared(ExprId Owner);
  Operand deleterOf(const Operand &Owner);
  bool isDefaultDeleter(QualType T);
  void noteDeleter(ExprId Target);

  // Containers.cpp
  Result containerMethod(CallSite &Site);
  Result sequenceMethod(CallSite &Site);
  Result accessElement(CallSite &Site);
  Result append(CallSite &Site);
  void constructContainer(CallSite &Site);
  void copyContainer(const Operand &Dest, const Operand &Source);
  void destroyElements(const Operand &Container);
  void makeEmpty(const Operand &Container);
  void removeOne(const Operand &Container, bool IsLast);
  void abandon(ExprId Container, ExprId Size = Unknown);
  /// Abandons the containers that a call with no model may change.
  void abandonOperands(const CallSite &Site);
  void noteInserted(ExprId Container, ExprId Slot, QualType T);
  ExprId sizeOf(const Operand &Container);
  ExprId storageOf(ExprId Container);
  /// Where the element and the marks on it are kept.
  ExprId slotAt(ExprId Container, bool IsKeyed, ExprId Position);

  // Maps.cpp
  Result mapMethod(CallSite &Site);
  Result insertEntry(CallSite &Site);
  Result accessEntry(CallSite &Site);
  ExprId lookUp(const Operand &Map, const Operand &Key);
  ExprId lookUpToInsert(const Operand &Map, const Operand &Key);
  void addEntry(const Operand &Map, ExprId Entry, const Operand &Key);

  // Iterators.cpp
  Result iteratorMethod(CallSite &Site);
  Result compareIterators(const CallSite &Site, const Operand &Left,
                          const Operand &Right);
  Result makeIterator(CallSite &Site);
  void moveIterator(const Operand &Iterator, QualType Element, ExprId Position);
  void pointTo(ExprId Iterator, ExprId Container, ExprId Entry, ExprId IsValid);

  // Any.cpp
  Result anyMethod(CallSite &Site);
  Result castAny(CallSite &Site);
  void constructAny(const Operand &Dest, const Operand &Source);

  // Callables.cpp
  /// Calls a function, function pointer, member pointer or function object.
  /// \p Site supplies only the kind, flags and result address.
  ExprId invoke(CallSite Site, const Operand &Callable, ArrayRef<Operand> Args);
  /// The object that a pointer, smart pointer or reference wrapper refers to.
  ExprId objectOf(const Operand &Arg);
  Result functionMethod(CallSite &Site);
  Result startThread(CallSite &Site);
  void visitElements(CallSite &Site);
  /// Stores Target and Self, and returns the target.
  ExprId storeCallable(ExprId Dest, const Operand &Callable,
                       ArrayRef<QualType> Parameters);

  // Emplacement.cpp
  /// Builds a \p T from the arguments that \p Forwarder passes on to it.
  void emplace(ExprId Dest, QualType T, const FunctionDecl *Forwarder,
               ArrayRef<Operand> Args);
  void emplaceByTypes(ExprId Dest, QualType T, ArrayRef<Operand> Args);

  FunctionLowering &L;
  Builder &B;
  Types &Type;
};

inline StringRef classNameOf(const Operand &Object) {
  return nameOf(Object.Type->getAsRecordDecl());
}

inline bool isMap(const Operand &Container) {
  return classNameOf(Container).ends_with("map");
}

/// The overload that best matches \p Args; null if there is none or it is
/// ambiguous.
const CXXMethodDecl *chooseOverload(ArrayRef<const CXXMethodDecl *> Candidates,
                                    ArrayRef<QualType> Args);
SmallVector<QualType, 4> typesOf(ArrayRef<Operand> Args);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_LIBRARYMODELS_H

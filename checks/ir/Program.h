// Links translation units: resolves each use of a symbol to a definition.

#ifndef CUDACTX_IR_PROGRAM_H
#define CUDACTX_IR_PROGRAM_H

#include "ir/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include <cassert>
#include <deque>

namespace cudactx::ir {

using FunctionId = uint32_t;
constexpr FunctionId NoFunction = ~0U;

/// A definition, and the unit that contains it.
template <typename T> struct Defined {
  const Unit *In = nullptr;
  const T *Item = nullptr;

  explicit operator bool() const { return Item; }
  const T *operator->() const { return Item; }
  const T &operator*() const { return *Item; }
};

/// Copies of an inline definition share a source location in all units.
template <typename T> bool isSameSource(Defined<T> A, Defined<T> B) {
  return A->Loc.Offset == B->Loc.Offset &&
         A.In->Files[A->Loc.File].Path == B.In->Files[B->Loc.File].Path;
}

/// Whether the units are known to be built into one executable or library.
bool shareTarget(const Unit &A, const Unit &B);

/// The units may belong to several executables that each define the same name.
/// A use resolves to the definition nearest in the build or source tree, or to
/// none if there is a tie.
class Program {
public:
  /// The functions to link, each with the body that takes its place.
  using Subset = llvm::DenseMap<const Function *, const Function *>;

  explicit Program(llvm::ArrayRef<const Unit *> Units,
                   const Subset *Only = nullptr);

  FunctionId size() const { return Functions.size(); }
  Defined<Function> operator[](FunctionId F) const {
    assert(F < Functions.size() && "invalid function id");
    return Functions[F];
  }
  FunctionId findFunction(const Unit *From, Symbol Id) const;
  /// False if the units are known to belong to different executables.
  bool mayBeLinked(const Unit *A, const Unit *B) const;
  /// Whether the unit is known to be linked only with a main that is in sight.
  bool isInExecutable(const Unit *U) const { return Mains.contains(U); }
  /// Adds a synthetic function, which has no symbol.
  FunctionId synthesize(const Unit *In, Function F);

  /// The symbol, made distinct if several executables define the variable.
  Symbol globalKey(const Unit *From, Symbol Id) const;
  const llvm::MapVector<Symbol, Defined<Global>> &globals() const {
    return Globals;
  }

  /// A record, with its methods merged from all units.
  struct LinkedRecord : Defined<Record> {
    std::vector<Symbol> Methods;
  };
  const llvm::MapVector<Symbol, LinkedRecord> &records() const {
    return Records;
  }
  const LinkedRecord *findRecord(Symbol Id) const;

  llvm::ArrayRef<Defined<Binding>> bindings(Symbol Slot) const;
  llvm::ArrayRef<const Unit *> units() const { return Units; }

private:
  void addFunction(const Unit &U, const Function &F);
  void addRecord(const Unit &U, const Record &R);
  void addBinding(const Unit &U, const Binding &B);
  void findExecutables();

  std::vector<const Unit *> Units;
  std::vector<Defined<Function>> Functions;
  std::deque<Function> Synthesized;
  /// For a unit of an executable, those units that define its main.
  llvm::DenseMap<const Unit *, llvm::SmallVector<const Unit *, 1>> Mains;
  llvm::DenseMap<Symbol, llvm::SmallVector<FunctionId, 1>> Definitions;
  llvm::DenseMap<Symbol, llvm::SmallVector<Defined<Global>, 1>> Variables;
  llvm::MapVector<Symbol, Defined<Global>> Globals;
  llvm::MapVector<Symbol, LinkedRecord> Records;
  llvm::DenseMap<Symbol, std::vector<Defined<Binding>>> Bindings;
};

} // namespace cudactx::ir

#endif // CUDACTX_IR_PROGRAM_H

// The IR of one translation unit. It has no pointers into the AST, so it can be
// printed, stored and linked with other units.

#ifndef CUDACTX_IR_UNIT_H
#define CUDACTX_IR_UNIT_H

#include "ir/Function.h"
#include "ir/Syntax.h"
#include <map>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace cudactx::ir {

struct File {
  /// Absolute, and the same in every unit that reads the file.
  std::string Path;
  bool IsSystem = false;
  /// For a notebook: for each cell, the offsets at which its lines start.
  std::vector<std::vector<uint32_t>> Cells;
};

/// "cell 2, line 3" in a notebook, and else empty.
std::string cellAt(const File &In, uint32_t Offset);

struct Field {
  Symbol Id = NoSymbol;
  std::string Name;
  /// These three look through arrays, containers and smart pointers.
  bool IsContext = false;
  api::Resource Holds = api::Resource::None;
  /// The record that it contains or owns. Raw pointers do not count.
  Symbol Record = NoSymbol;
  bool IsPublic = true;
};

struct Record {
  Symbol Id = NoSymbol;
  std::string Name;
  Location Loc;
  std::vector<Field> Fields;
  std::vector<Symbol> Bases;
  /// The declared member functions that are not deleted, pure or trivial,
  /// whether or not they are defined here. For templates, only the instantiated
  /// ones.
  std::vector<Symbol> Methods;
  /// NoSymbol if it is trivial.
  Symbol Destructor = NoSymbol;
  bool IsAbstract = false;
};

/// A variable with static or thread storage that this unit defines.
struct Global {
  Symbol Id = NoSymbol;
  std::string Name;
  Location Loc;
  /// For a local static, the enclosing function, which initialises it under a
  /// once-flag.
  Symbol Function = NoSymbol;
  /// Its value before any code runs; 0 for a zero-initialised object.
  std::optional<int64_t> InitialValue;
  /// The StaticInitializer that runs its constructor or dynamic initialiser.
  Symbol Initializer = NoSymbol;
  /// The StaticFinalizer that destroys it.
  Symbol Finalizer = NoSymbol;
  /// Its record type, or the one that it owns through a smart pointer.
  Symbol Record = NoSymbol;
  bool IsThreadLocal = false;
};

/// One target of the calls through a virtual method or a function pointer.
struct Binding {
  /// The field, the global or global array, or the virtual method; an override
  /// is bound to itself and to every method that it overrides.
  Symbol Slot = NoSymbol;
  Symbol Target = NoSymbol;
  /// Instead of Target, for a slot filled by dlsym or with a CUDA function.
  std::optional<api::Semantics> Api;
  /// Groups the slots of one table: the concrete class, the initialised global,
  /// or the assigning function.
  Symbol Table = NoSymbol;
};

/// A function that an extension module gives to Python.
struct Export {
  /// "run", "Decoder" for a constructor, "Decoder().feed" for a method; or, for
  /// the function that initialises a module, the module's name.
  std::string Name;
  Symbol Function = NoSymbol;
  bool IsInitializer = false;
  /// Its first argument is its `this`.
  bool HasThis = false;
};

struct Unit {
  /// The main file comes first.
  std::vector<File> Files;
  std::vector<Function> Functions;
  /// The records that own, or are passed to or from, the lowered functions,
  /// with their bases and the records of their fields.
  std::vector<Record> Records;
  std::vector<Global> Globals;
  std::vector<Binding> Bindings;
  /// The functions, lambdas and call operators used as smart-pointer deleters.
  std::vector<Symbol> Deleters;
  /// The names of the fields and globals that the functions mention.
  std::map<Symbol, std::string> Names;
  Syntax Spelling;
  /// The executables and libraries that it is built into, if known.
  std::vector<std::string> Targets;
  /// It defines the function with which Python imports a module.
  bool IsPythonModule = false;
  std::vector<Export> Exports;
  /// It is written in Python. Its Targets are then the paths of the scripts,
  /// and of the modules that nothing imports, which lead to its import.
  bool IsPython = false;
};

/// Writes the unit as text, for tests and debugging.
void print(const Unit &U, llvm::raw_ostream &OS);

} // namespace cudactx::ir

#endif // CUDACTX_IR_UNIT_H

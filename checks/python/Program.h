// What is known of a Python program before it is lowered: its scopes and
// variables, and the values that each expression may have.

#ifndef CUDACTX_PYTHON_PROGRAM_H
#define CUDACTX_PYTHON_PROGRAM_H

#include "api/Python.h"
#include "api/Recognize.h"
#include "ir/Unit.h"
#include "python/Ast.h"
#include "python/Importer.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/StringSaver.h"
#include <deque>

namespace cudactx::python {

using api::Model;
using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;

struct Module;
struct Object;
struct Scope;

/// One thing that an expression may be. An expression that has no value at all
/// comes from code that is out of sight.
struct Value {
  enum Kind : uint8_t {
    None,
    /// False, 0, "" or (), which the IR cannot tell from None.
    Zero,
    /// A string that may name a device, a start method or a module.
    Text,
    /// It comes from a library that leaves contexts alone.
    Harmless,
    /// It comes from a module of which nothing is known.
    Opaque,
    /// Something in a library, by its name in Python.def.
    Library,
    Package,
    Class,
    Instance,
    Function,
    /// A function that is bound to its first argument.
    Method,
    /// What the call of a generator function returns.
    Generator,
    /// What `super()` returns in a class.
    Super,
    Made,
  };
  Kind Is = None;
  const void *Subject = nullptr;

  /// For Text and Library.
  StringRef name() const {
    return Is == Text || Is == Library ? static_cast<const char *>(Subject)
                                       : "";
  }
  /// For the kinds from Class to Super.
  Scope &scope() const { return *static_cast<Scope *>(subject()); }
  Module &module() const { return *static_cast<Module *>(subject()); }
  Object &object() const { return *static_cast<Object *>(subject()); }

  bool isLibrary(StringRef Name) const {
    return Is == Library && name() == Name;
  }
  bool isFunction() const { return Is == Function || Is == Method; }
  bool operator==(const Value &Other) const {
    return Is == Other.Is && Subject == Other.Subject;
  }

private:
  void *subject() const { return const_cast<void *>(Subject); }
};
using Values = SmallVector<Value, 1>;

/// Adds those of \p New that are missing, and returns whether there were any.
bool include(Values &All, ArrayRef<Value> New);

// The names of the values that have no row in the table.
constexpr llvm::StringLiteral PyCudaContext = "pycuda.driver.Context()";
constexpr llvm::StringLiteral PyCudaDevice = "pycuda.driver.Device()";
constexpr llvm::StringLiteral Status = "cuda.Status()";
constexpr llvm::StringLiteral Handle = "cuda.Handle()";
constexpr llvm::StringLiteral DriverContext = "cuda.Context()";
/// The names in an extension module follow this.
constexpr llvm::StringLiteral ExtensionPrefix = "extension.";

/// A name in a scope, an attribute of a class's instances, or a part of an
/// object. It has every value that is ever stored in it.
struct Variable {
  enum Kind : uint8_t { Local, Global, Attribute, Part };
  /// An expression that is assigned to it; null for any other kind of store.
  struct Source {
    Scope *In;
    const Node *Assigned;
    bool operator==(const Source &Other) const {
      return In == Other.In && Assigned == Other.Assigned;
    }
  };

  Kind Is = Part;
  StringRef Name;
  Scope *Owner = nullptr;
  Values Holds;
  SmallVector<Source, 1> Sources;
  /// The frames to visit again when it gets another value.
  llvm::SmallSetVector<Scope *, 2> Readers;
  /// Attributes that one expression may name are made one.
  Variable *MergedInto = nullptr;
  /// The variable of another module that `from ... import` copies to it.
  Variable *ImportedFrom = nullptr;
  /// Code in another frame than its owner's names it.
  bool IsShared = false;
  bool IsTested = false;
  /// Its object may get another reference, and so outlive the variable.
  bool IsCopied = false;

  Variable &merged() { return MergedInto ? MergedInto->merged() : *this; }
};

/// A container, or an object of a library that keeps a function to call.
struct Object {
  Model Is = Model::Collection;
  /// Every item of a container.
  Variable Items;
  /// The items of a tuple, or the arguments for Target, by position.
  std::deque<Variable> Parts;
  /// The functions that it is to call.
  Variable Target;
  /// How a process or a pool starts: "fork", "spawn", or empty for the default.
  StringRef StartMethod;
  /// A pool runs a function of the user's as each of its workers starts.
  bool HasInitializer = false;
  Scope *MadeIn = nullptr;
};

/// What an expression, or the target of an assignment, stands for.
struct Meaning {
  Values May;
  /// The variable that it names, if it is a name or an attribute.
  Variable *Place = nullptr;
};

/// The import of one module, at one place.
struct Import {
  /// One of the two is set: a module of the project, or a library's name. If
  /// neither is, nothing is known of the module.
  Module *Of = nullptr;
  StringRef Library;
  const Node *At = nullptr;
  Module *In = nullptr;
  /// It is under a condition, or in a loop or a handler.
  bool IsConditional = false;
};

struct Scope {
  enum Kind : uint8_t {
    TopLevel,
    /// The body of `if __name__ == "__main__"`, which has its module's names.
    MainBlock,
    Class,
    Function,
  };

  Kind Is = TopLevel;
  const Node *Syntax = nullptr;
  Scope *Parent = nullptr;
  Module *File = nullptr;
  /// The scope whose run includes this one's code: for a class the enclosing
  /// one, and else itself.
  Scope *Frame = nullptr;
  ir::Symbol Id = ir::NoSymbol;
  /// "Plan.close".
  std::string Name;
  llvm::MapVector<StringRef, Variable *> Names;

  // For a class.
  Variable Bases;
  llvm::MapVector<StringRef, Variable *> Attributes;
  bool IsInstantiated = false;

  // For a function.
  /// Those that can be given by position come first.
  SmallVector<Variable *, 2> Parameters;
  SmallVector<const Node *, 2> Defaults;
  size_t PositionalCount = 0;
  /// The tuple of `*args`, which is also the last of the Parameters.
  Object *Rest = nullptr;
  Variable Result;
  Variable Yields;
  /// What a decorator of the standard library has made of it.
  Model Decoration = Model::Inert;
  bool IsGenerator = false;
  /// It is a decorator, as one use of that sees it.
  bool IsCopy = false;
  /// A decorator that is not followed may run code around it.
  bool HasUnknownWrapper = false;
  /// Code that is out of sight has been given it.
  bool IsHandedOut = false;

  // For a frame.
  llvm::DenseMap<const Node *, Meaning> Meanings;
  llvm::MapVector<const Node *, SmallVector<Import, 1>> Imports;
  llvm::SetVector<Scope *> Callees;
  llvm::SetVector<Variable *> Stores;
  bool CallsCuda = false;
  /// It, or a callee, makes a CUDA call that is not the runtime's. Only there
  /// is it worth keeping paths apart by what they have tested.
  bool UsesContext = false;
  /// It, or a callee, creates, pushes, pops or ends a context.
  bool ChangesStack = false;
  /// It, or a callee, adds to the stack; or takes from it.
  bool Pushes = false;
  bool Pops = false;
  /// It has a `raise`, or ends the process.
  bool Raises = false;
  /// It, or a callee, calls CUDA; for a class, one of its methods does.
  bool ReachesCuda = false;
  /// A call of it has effects that the analysis needs.
  bool Matters = false;

  const Meaning &meaningOf(const Node &N) const;
  /// The class of a method, or null.
  Scope *owner() const {
    return Is == Function && Parent->Is == Class ? Parent : nullptr;
  }
  bool hasSelf() const {
    return owner() && PositionalCount && Decoration != Model::StaticMethod &&
           Decoration != Model::ClassMethod;
  }
  bool isProperty() const {
    return Decoration == Model::Property || Decoration == Model::CachedProperty;
  }
  /// The index in Parameters of the one that takes an argument, if any does.
  std::optional<size_t> parameterFor(size_t Position, StringRef Keyword) const;
  /// This class and its bases of the project, in the order of look-up.
  SmallVector<Scope *> lineage();
  /// The class's variable of this name, or that of a base. With \p OfBases,
  /// only the latter.
  Variable *findMember(StringRef Member, bool OfBases = false);
  /// The function that such a variable holds, if it holds just one.
  Scope *findMethod(StringRef Method);
};

enum Feature : uint8_t {
  UsesPyCuda = 1 << 0,
  /// It calls the driver other than through PyCUDA.
  UsesDriver = 1 << 1,
  UsesRuntime = 1 << 2,
  KeepsJaxOnCpu = 1 << 3,
  KeepsTensorFlowOnCpu = 1 << 4,
  /// It chooses another start method for processes than "fork".
  SetsSpawn = 1 << 5,
};

/// A file of the project, or the folder of a namespace package.
struct Module {
  std::string Path;
  StringRef Text;
  /// Null for a file that has no bearing on CUDA, and so was not parsed.
  const ParsedFile *Parsed = nullptr;

  /// Both are null if it has no tree.
  Scope *Top = nullptr;
  Scope *Main = nullptr;
  /// The package that it is in, which is imported before it.
  Module *Package = nullptr;
  /// The modules whose names it takes with `import *`.
  Variable Starred;
  bool HasStarImport = false;
  bool MentionsPyCuda = false;
  /// The modules of libraries that it imports, and whose import runs CUDA code.
  llvm::SetVector<StringRef> Libraries;
  /// Importing it runs code that matters, beyond other imports.
  bool IsActive = false;
  bool IsScript = false;
  /// The scripts, and the modules that nothing imports, that lead to it.
  llvm::SetVector<Module *> Roots;
  /// What it does, and after findRelevance what any program with it does.
  unsigned Features = 0;
  bool has(Feature Which) const { return Features & Which; }
};

/// The functions of an extension module, by the names of ir::Export.
struct Extension {
  SmallVector<ir::Symbol, 1> Initializers;
  llvm::StringMap<ir::Export> Functions;
};

/// What the call of a library's function does.
struct LibraryCall {
  Model Is = Model::Inert;
  const api::PythonRow *Row = nullptr;
  /// Set for a CUDA call whose semantics do not depend on its arguments' count.
  std::optional<api::Semantics> Api;
  const ir::Export *Exported = nullptr;
};

struct Program {
  Program(Importer &Files, const api::Recognizer &Options)
      : Files(Files), Options(Options) {}

  Module &moduleAt(StringRef Path);
  Value library(const llvm::Twine &Name);
  Value text(StringRef Text) {
    return {Value::Text, Strings.save(Text).begin()};
  }
  const LibraryCall &describe(StringRef Name);
  /// The model of a value that is called; Inert if it is no library's.
  Model modelOf(Value Callee) {
    return Callee.Is == Value::Library ? describe(Callee.name()).Is
                                       : Model::Inert;
  }
  /// What the options say of a function of the project.
  std::optional<api::Semantics> declaredSemantics(const Scope &Function);
  /// The model of a library's class from which the class derives: a thread, a
  /// process, or else Inert.
  Model baseModelOf(Scope &Class);
  /// The scope of a `def`, a `lambda` or a `class` that is in \p Frame.
  Scope *scopeOf(const Scope &Frame, const Node &Definition) const {
    return Children.lookup({&Frame, &Definition});
  }

  Importer &Files;
  const api::Recognizer &Options;
  llvm::StringMap<Extension> Extensions;
  std::deque<Module> Modules;
  std::deque<Scope> Scopes;
  std::deque<Variable> Variables;
  std::deque<Object> Objects;
  llvm::DenseMap<std::pair<const Scope *, const Node *>, Scope *> Children;
  /// The attributes that are set on objects of no class in sight.
  llvm::StringMap<Variable *> LooseAttributes;
  /// The handlers that an import which succeeds never enters.
  llvm::DenseSet<const Node *> DeadHandlers;
  /// The methods of the project's classes, by name.
  llvm::StringMap<SmallVector<Scope *, 1>> Methods;

private:
  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Strings{Memory};
  llvm::StringMap<Module *> ByPath;
  llvm::StringMap<Value> LibraryValues;
  llvm::StringMap<LibraryCall> LibraryCalls;
};

inline bool pushes(const api::Semantics &Api) {
  return Api.Does == api::Effect::Create || Api.Does == api::Effect::Push;
}
inline bool pops(const api::Semantics &Api) {
  return Api.Does == api::Effect::Destroy || Api.Does == api::Effect::Pop;
}

bool isMainTest(const Node &Test);
/// How many arguments `*tuple` stands for, as far as that is known.
size_t countParts(ArrayRef<Value> Tuples);
/// The N of a slice `[N:]`.
std::optional<size_t> droppedBy(const Node &Index);
/// The method that the call of an instance runs.
StringRef callOperator(Scope &Class);
bool isPool(Model Is);
/// Whether a pool's method of this name runs its first argument.
bool runsTask(StringRef Method);
/// The keyword for an argument of a thread, a process or a partial, where
/// "target" is the function and "args" the tuple of its arguments.
StringRef taskKeyword(Model Is, size_t Position, StringRef Keyword);
/// Whether the value is a context, of PyCUDA or of the driver.
bool isContext(Value V);
/// Whether the value is what a binding returns.
bool isTupleWithStatus(Value V);
/// Whether the value is something that the engine follows, or may lead to one.
bool isFollowed(Value V, unsigned Depth = 0);
/// Whether the engine needs to see the stores to the variable.
bool isFollowed(Variable &V);
/// Whether one of the values names a GPU, or is memory on one.
bool namesGpu(ArrayRef<Value> May);

/// Fills in the scopes, the variables and the meanings.
void inferValues(Program &P);
/// Then finds what matters to the analysis, and which modules are scripts.
void findRelevance(Program &P);

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_PROGRAM_H

// Look-ups in Python.def.

#ifndef CUDACTX_API_PYTHON_H
#define CUDACTX_API_PYTHON_H

#include "api/Semantics.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace cudactx::api {

/// How the front end follows a call of a library.
enum class Model : uint8_t {
  Inert,
  Cuda,           ///< The row has its semantics.
  Import,         ///< The same, for a module whose import makes the call.
  DefaultContext, ///< The same, unless it is given a function to call instead.
  Binding,        ///< A C function that returns its status and its outputs.
  CFunction,      ///< A C function, through ctypes.
  SetPrimary,     ///< Makes a device's primary context current.
  Opaque,         ///< May do anything to the stack.
  Kernel,         ///< Turns a function into a kernel.

  FirstArgument, ///< Returns that, for all that matters here.
  Address,
  Length,
  IsInstance,
  GetAttribute,
  HasAttribute,
  Super,
  Collection, ///< Returns a container with the items of its arguments.
  ImportByName,

  Property,
  CachedProperty,
  StaticMethod,
  ClassMethod,
  Cache,
  Partial,
  ContextManager,
  ExitCallback,
  EnterContext,
  Closing,
  Suppress,
  Exit,
  Abort,
  AtExit,
  Finalize,

  Thread,
  Timer,
  StartThread,
  CallOnThread,
  CallInExecutor,
  Server, ///< Runs each of its routes on a new thread.
  ThreadPool,
  Fork,
  GetStartMethod,
  SetStartMethod,
  // These run their function in another process.
  Process,
  ProcessPool,
  ProcessExecutor,
};

/// Whether a call makes an object that runs a function later.
constexpr bool makesTask(Model Is) {
  return Is == Model::Partial || Is == Model::Thread || Is == Model::Timer ||
         Is == Model::StartThread || Is == Model::ThreadPool ||
         Is >= Model::Process;
}

enum class PythonNeed : uint8_t {
  Nothing,
  Expected,    ///< As Need::Expected.
  Context,     ///< Any current context.
  Stack,       ///< A context on PyCUDA's own stack.
  Runtime,     ///< It is runtime work.
  IfCuda,      ///< It is runtime work if an argument names a GPU, or is on one.
  UnlessOnCpu, ///< It is, unless the program confines the library to the CPU.
};

struct PythonRow {
  llvm::StringLiteral Name;
  Model Is;
  PythonNeed Needs;
  Effect Does;
  Resource Kind;
  llvm::StringLiteral Result;
};

/// The table's own spelling of a dotted name.
std::string canonicalPythonName(llvm::StringRef Name);

/// The row for a canonical name, or null.
const PythonRow *findPythonRow(llvm::StringRef Name);

/// The semantics of a call, but for the positions of its arguments.
Semantics pythonSemantics(llvm::StringRef Name, const PythonRow &Row);

/// The kind of resource that a result's name denotes.
Resource resourceOfPythonType(llvm::StringRef Name);

/// The type that a method's name gives away; empty if there is none.
llvm::StringRef typeWithMethod(llvm::StringRef Method);

/// The top-level packages that do CUDA work.
llvm::ArrayRef<llvm::StringRef> cudaPackages();

/// Whether the table has names from the top-level package.
bool isTablePackage(llvm::StringRef Name);

/// Whether the top-level package is known to leave contexts alone.
bool isHarmlessPackage(llvm::StringRef Name);

} // namespace cudactx::api

#endif // CUDACTX_API_PYTHON_H

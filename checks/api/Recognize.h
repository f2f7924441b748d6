// Decides whether a callee is a CUDA function, from its name and signature.

#ifndef CUDACTX_API_RECOGNIZE_H
#define CUDACTX_API_RECOGNIZE_H

#include "api/Options.h"
#include "api/Semantics.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace cudactx::api {

/// A coarse type category. Exact types are unreliable, because loaders often
/// declare their own typedefs.
enum class Shape : uint8_t {
  Void,
  Bool,
  Integer, ///< Enumerations too.
  Pointer,
  PointerToPointer,
  Other,
};

struct Callee {
  /// The name of the function, or of the field or variable that is called.
  llvm::StringRef Name;
  /// With namespaces and classes, without template arguments.
  llvm::StringRef QualifiedName;
  /// The typedef of a function pointer, such as "PFN_cuCtxCreate_v3020".
  llvm::StringRef TypeName;
  llvm::ArrayRef<Shape> Parameters;
  /// The canonical types of the parameters, printed with template arguments.
  llvm::ArrayRef<std::string> ParameterTypes;
  /// The class of a member function or constructor, printed in the same way.
  llvm::StringRef ObjectType;
  Shape Result = Shape::Void;
  /// The name of the result's typedef or enumeration, such as "CUresult".
  llvm::StringRef ResultTypeName;
  /// The base name of the file with the first declaration.
  llvm::StringRef Header;
  bool IsIndirect = false;
  bool IsMember = false;
  /// The function is defined in user code.
  bool IsUserDefined = false;
};

/// The table of CUDA functions, extended by the user's options.
class Recognizer {
public:
  Recognizer() = default;

  /// Takes the values of the options of the same names. An error names the
  /// option and quotes the entry.
  static llvm::Expected<Recognizer> create(llvm::StringRef Wrappers,
                                           llvm::StringRef RuntimeLibraries);

  /// A cheap filter on the unqualified name of a function, function pointer or
  /// typedef. If it rejects both Name and TypeName, recognize() finds nothing,
  /// unless the callee is in the namespace of a library or a framework.
  bool mayRecognize(llvm::StringRef Name) const;

  /// Whether a top-level namespace is that of a runtime library, such as
  /// thrust. Its functions are recognised or opaque, and are never lowered.
  bool isLibraryNamespace(llvm::StringRef Name) const;

  std::optional<Semantics> recognize(const Callee &C) const;

  /// What the options say of a Python function with this dotted name.
  std::optional<Semantics> recognizeDotted(llvm::StringRef Name) const;
  /// The first parts of the options' dotted names.
  std::vector<llvm::StringRef> packages() const;

private:
  std::optional<Semantics> recognizeDeclared(const Callee &C) const;

  std::vector<DeclaredWrapper> Wrappers;
  /// The prefixes of qualified names.
  std::vector<std::string> RuntimeLibraries;
};

/// Whether a string, as given to dlsym or cuGetProcAddress, names a function of
/// the table. To get its semantics, recognise a callee of that name.
bool isEntryPoint(llvm::StringRef Name);

/// The kind of resource that a typedef, struct or class name denotes:
/// "CUstream", "cufftHandle", "nvinfer1::ICudaEngine".
Resource resourceOfType(llvm::StringRef TypeName);

/// The semantics of a library's call that uses the runtime and has no status.
Semantics runtimeWork(LibraryId Library);

/// The semantics of `kernel<<<...>>>()`.
Semantics kernelLaunch();

} // namespace cudactx::api

#endif // CUDACTX_API_RECOGNIZE_H

// Tells the code that is worth reading from the libraries that are not.

#ifndef CUDACTX_LOWER_ORIGINS_H
#define CUDACTX_LOWER_ORIGINS_H

#include "api/Recognize.h"
#include "lower/Clang.h"

namespace cudactx::lower {

enum class Origin : uint8_t {
  User,
  /// A system header, which is followed where it leads to CUDA.
  System,
  /// The standard library, Boost, the CUDA toolkit, a runtime library or a
  /// builtin: recognised, modelled or opaque, and never lowered.
  Library,
};

class Origins {
public:
  Origins(const ASTContext &AST, const api::Recognizer &Api)
      : Sources(AST.getSourceManager()), Api(Api) {}

  Origin of(const Decl *D);
  bool isUser(const Decl *D) { return of(D) == Origin::User; }
  /// Whether it belongs to std or to Boost, which mirrors it.
  bool isStandard(const Decl *D);
  bool isInRuntimeLibrary(const Decl *D) const;

private:
  Origin ofPlace(SourceLocation Loc);
  bool isToolkitHeader(FileID File);

  const SourceManager &Sources;
  const api::Recognizer &Api;
  llvm::DenseMap<FileID, bool> ToolkitFiles;
  llvm::StringMap<bool> ToolkitDirectories;
};

/// The name of the outermost namespace that \p D is or is in.
StringRef topNamespaceOf(const Decl *D);

/// The declaration whose body runs on the host, if there is one in this unit. A
/// defaulted destructor counts even if Clang has not written its body.
const FunctionDecl *definitionOf(const FunctionDecl *F);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_ORIGINS_H

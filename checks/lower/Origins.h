// Classifies declarations as user, system or library code.

#ifndef CUDACTX_LOWER_ORIGINS_H
#define CUDACTX_LOWER_ORIGINS_H

#include "api/Recognize.h"
#include "lower/Clang.h"

namespace cudactx::lower {

enum class Origin : uint8_t {
  User,
  /// A system header. Its functions are lowered only if they reach CUDA.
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

/// The host-side definition of \p F in this unit, if any. A defaulted
/// destructor counts even if Clang has not generated its body.
const FunctionDecl *definitionOf(const FunctionDecl *F);

} // namespace cudactx::lower

#endif // CUDACTX_LOWER_ORIGINS_H

// Recognises code that makes no CUDA call, but shows how a library is used.

#include "lower/Interface.h"
#include "lower/Types.h"

namespace cudactx::lower {

static bool isDeviceAddress(const Expr *E) {
  // The address may have an offset, or go by way of uintptr_t.
  if (const auto *Sum = dyn_cast<BinaryOperator>(E->IgnoreParenCasts());
      Sum && Sum->isAdditiveOp())
    return isDeviceAddress(Sum->getLHS());
  return resourceOf(E->IgnoreParenCasts()->getType()) == api::Resource::Memory;
}

bool castsDeviceAddress(const Stmt *S) {
  const auto *Cast = dyn_cast<CastExpr>(S);
  return Cast && Cast->getCastKind() == CK_IntegralToPointer &&
         isDeviceAddress(Cast->getSubExpr());
}

static bool holdsContext(const RecordDecl *R) {
  return R && !R->isInvalidDecl() && !R->isInStdNamespace() &&
         llvm::any_of(R->fields(), [](const FieldDecl *Field) {
           return isContext(Field->getType()) ||
                  holdsContext(recordOf(Field->getType()));
         });
}

static const Expr *freedPointer(const Stmt *S) {
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S))
    return Delete->getArgument();
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || Call->getNumArgs() != 1 ||
      !nameOf(Call->getDirectCallee()).ends_with("free"))
    return nullptr;
  return Call->getArg(0)->IgnoreParenImpCasts();
}

const RecordDecl *freedContextHolder(const Stmt *S) {
  const Expr *Pointer = freedPointer(S);
  if (!Pointer || !Pointer->getType()->isPointerType())
    return nullptr;
  const RecordDecl *R = recordOf(Pointer->getType()->getPointeeType());
  return holdsContext(R) ? R : nullptr;
}

static bool definesModule(const Decl *D) {
  if (isa<TranslationUnitDecl, LinkageSpecDecl, NamespaceDecl>(D))
    return !D->isInStdNamespace() &&
           llvm::any_of(cast<DeclContext>(D)->noload_decls(), definesModule);
  const auto *F = dyn_cast<FunctionDecl>(D);
  return nameOf(F).starts_with("PyInit_") && F->isThisDeclarationADefinition();
}

bool definesPythonModule(const ASTContext &AST) {
  // The identifiers of a precompiled header are not all in the table.
  return (AST.getExternalSource() ||
          AST.Idents.find("PyObject") != AST.Idents.end()) &&
         llvm::any_of(AST.getTraversalScope(), definesModule);
}

} // namespace cudactx::lower

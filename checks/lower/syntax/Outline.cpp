// Remembers what the capture asks again and again about a body and its blocks.

#include "lower/syntax/Outline.h"

namespace cudactx::lower::syntax {

/// Strings and string streams have destructors, but never need a context.
static bool mayUseContextWhenDestroyed(const Decl *D) {
  const auto *Var = dyn_cast<VarDecl>(D);
  if (!Var || !Var->hasLocalStorage())
    return false;
  const CXXRecordDecl *Class = Var->getType()->getAsCXXRecordDecl();
  if (Class && Class->isInStdNamespace() &&
      Class->getName().starts_with("basic_"))
    return false;
  return Var->getType().isDestructedType() || Var->hasAttr<CleanupAttr>();
}

Outline::Standing Outline::standingOf(const Stmt &Parent, const Stmt *Child) {
  if (!Standings.contains({&Parent, Child})) {
    Standing Next;
    for (const Stmt *Sibling : Parent.children()) {
      Standings[{&Parent, Sibling}] = Next;
      ++Next.Position;
      if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Sibling))
        Next.FollowsObject |=
            llvm::any_of(Declaration->decls(), mayUseContextWhenDestroyed);
    }
  }
  return Standings.lookup({&Parent, Child});
}

Path Outline::before(const CompoundStmt &Block, const Stmt *Child) {
  return {Block.body_begin(), standingOf(Block, Child).Position};
}

Path Outline::after(const CompoundStmt &Block, const Stmt *Child) {
  return {Block.body_begin() + standingOf(Block, Child).Position + 1,
          Block.body_end()};
}

bool Outline::hasObjectBefore(const Stmt &Parent, const Stmt *Child) {
  return standingOf(Parent, Child).FollowsObject;
}

bool Outline::jumpsBack(const Stmt &Body) {
  auto [Entry, IsNew] = JumpsBack.try_emplace(&Body);
  if (IsNew)
    Entry->second = anyWithin(&Body, [&](const Stmt &S) {
      const auto *Goto = dyn_cast<GotoStmt>(&S);
      return isa<IndirectGotoStmt>(S) ||
             (Goto && Sources.isBeforeInTranslationUnit(
                          Goto->getLabel()->getLocation(), Goto->getGotoLoc()));
    });
  return Entry->second;
}

} // namespace cudactx::lower::syntax

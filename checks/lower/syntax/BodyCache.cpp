// Caches facts about function bodies and blocks, so that a function with
// thousands of calls is scanned only once.

#include "lower/syntax/BodyCache.h"

namespace cudactx::lower::syntax {

/// Destroying a string or a container of plain values never needs a context.
static bool mayUseContextWhenDestroyed(QualType Type) {
  if (!Type.isDestructedType())
    return false;
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Class || !Class->isInStdNamespace())
    return true;
  if (Class->getName().starts_with("basic_"))
    return false;
  ArrayRef<TemplateArgument> Parts = Class->getTemplateArgs().asArray();
  return !llvm::is_contained<ArrayRef<StringRef>>(
             {"allocator", "array", "deque", "list", "map", "optional", "pair",
              "set", "unordered_map", "unordered_set", "vector"},
             Class->getName()) ||
         llvm::any_of(Parts, [](const TemplateArgument &Part) {
           return Part.getKind() == TemplateArgument::Type &&
                  mayUseContextWhenDestroyed(Part.getAsType());
         });
}

static bool isContextUser(const Decl *D) {
  const auto *Var = dyn_cast<VarDecl>(D);
  return Var && Var->hasLocalStorage() &&
         (mayUseContextWhenDestroyed(Var->getType()) ||
          Var->hasAttr<CleanupAttr>());
}

BodyCache::ChildInfo BodyCache::infoOf(const Stmt &Parent, const Stmt *Child) {
  if (!Children.contains({&Parent, Child})) {
    ChildInfo Next;
    for (const Stmt *Sibling : Parent.children()) {
      Children[{&Parent, Sibling}] = Next;
      ++Next.Position;
      if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Sibling))
        Next.FollowsObject |= llvm::any_of(Declaration->decls(), isContextUser);
    }
  }
  return Children.lookup({&Parent, Child});
}

Path BodyCache::before(const CompoundStmt &Block, const Stmt *Child) {
  return {Block.body_begin(), infoOf(Block, Child).Position};
}

Path BodyCache::after(const CompoundStmt &Block, const Stmt *Child) {
  return {Block.body_begin() + infoOf(Block, Child).Position + 1,
          Block.body_end()};
}

bool BodyCache::hasObjectBefore(const Stmt &Parent, const Stmt *Child) {
  return infoOf(Parent, Child).FollowsObject;
}

bool BodyCache::jumpsBack(const Stmt &Body) {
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

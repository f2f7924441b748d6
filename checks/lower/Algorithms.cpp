// Models the standard algorithms that call a function on each element.

#include "lower/LibraryModels.h"

namespace cudactx::lower {

/// The function is called at most once, on an unknown element. That shows what
/// it requires, as a loop of unknown length would.
void LibraryModels::visitElements(CallSite &Site) {
  if (Site.Args.size() < 3 ||
      !isOneOf(nameOf(Site.Callee),
               {"for_each", "for_each_n", "transform", "find_if", "find_if_not",
                "count_if", "any_of", "all_of", "none_of", "copy_if",
                "remove_if", "generate"}))
    return;
  const Operand &Callable = Site.Args.back();
  const CXXRecordDecl *Class = Callable.Type->getAsCXXRecordDecl();
  if (!Class || !Class->isLambda())
    return;
  auto Bodies = callOperatorsOf(Class);
  if (Bodies.size() != 1)
    return;
  B.when(Unknown, [&] {
    SmallVector<Operand, 2> Elements;
    for (const ParmVarDecl *Parameter : Bodies.front()->parameters()) {
      QualType T = Parameter->getType().getNonReferenceType();
      ExprId Element = B.newLocal();
      L.forget(Element, T);
      Elements.push_back(Operand::lvalue(Element, T));
    }
    L.fullExpression([&] { invoke({}, Callable, Elements); });
  });
}

} // namespace cudactx::lower

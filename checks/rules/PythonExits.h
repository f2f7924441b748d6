// What becomes of PyCUDA's stack when a script or a thread ends.

#ifndef CUDACTX_RULES_PYTHONEXITS_H
#define CUDACTX_RULES_PYTHONEXITS_H

#include "rules/CheckContext.h"

namespace cudactx::rules {

/// The end of a message about a context that stays on PyCUDA's stack.
constexpr llvm::StringRef AbortsAtExit =
    ", so PyCUDA aborts with \"The context stack was not empty\"";

/// Why Python will undo the push, create or retain \p Call after \p In has
/// returned: an exit handler does, or the `__del__` of an object on the way.
Exemption isUndoneLater(const CheckContext &C, ir::FunctionId In, ChainId Call,
                        Relations::SummaryTest Undoes);

/// Why the exception that ends a path is no exit that its function should have
/// provided for.
Exemption isBeyondRepair(const CheckContext &C, const Witness &Path);

/// Whether the function may take something off its caller's stack.
bool mayPop(const Summary &S);

/// An import of autoinit or its like in the function, and the call that takes
/// its context off the stack; NoChain if there is none.
std::pair<ChainId, ChainId> findPopOfImport(const CheckContext &C,
                                            ir::FunctionId F);

/// Reports the stacks that are too full or too empty when their thread ends.
void checkStacksAtExit(CheckContext &C);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_PYTHONEXITS_H

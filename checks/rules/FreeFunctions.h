// Finds the C function that ends an object and forgets its context.

#ifndef CUDACTX_RULES_FREEFUNCTIONS_H
#define CUDACTX_RULES_FREEFUNCTIONS_H

#include "rules/CheckContext.h"

namespace cudactx::rules {

struct FreeFunction {
  ir::FunctionId Function = ir::NoFunction;
  /// If not, it frees every resource that the set-up has made.
  bool FreesObject = false;
};

/// For a set-up that leaves a context in a field or a global: a function that
/// frees what the set-up has made, provided that nothing can end the context.
std::variant<FreeFunction, Exemption>
findForgetfulFree(const CheckContext &C, const Issue<LeftHeld> &Left);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_FREEFUNCTIONS_H

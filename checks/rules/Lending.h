// Finds the private contexts that a library's callers would want to share.

#ifndef CUDACTX_RULES_LENDING_H
#define CUDACTX_RULES_LENDING_H

#include "rules/CheckContext.h"

namespace cudactx::rules {

/// Advises against the create if its library lends out memory in the context,
/// or is a Python extension. Returns whether it has warned or dismissed.
bool checkLending(CheckContext &C, ChainId Create);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_LENDING_H

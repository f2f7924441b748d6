// References and contexts that are never given back. The retain-release and
// context-leak checks share these rules.

#ifndef CUDACTX_RULES_LEAKS_H
#define CUDACTX_RULES_LEAKS_H

#include "rules/CheckContext.h"

namespace cudactx::rules {

/// \p Kind is Term::Retained or Term::Created.
void checkLeaks(CheckContext &C, Term::Kind Kind);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_LEAKS_H

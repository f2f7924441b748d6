// The uses of something that has ended. The use-after-destroy check reports the
// use, and device-reset a reset that ended it.

#ifndef CUDACTX_RULES_LATEUSES_H
#define CUDACTX_RULES_LATEUSES_H

#include "rules/CheckContext.h"

namespace cudactx::rules {

IssueList<UseAfterEnd> findLateUses(const CheckContext &C);

/// What a diagnostic about the use must assume.
Aspect premisesOf(const CheckContext &C, const Issue<UseAfterEnd> &Late);

/// "plan 'plan'", "context 'ctx'" or "the primary context".
std::string victimName(const CheckContext &C, const UseAfterEnd &Late);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_LATEUSES_H

// Says why the calls on one line of the source were not reported.

#ifndef CUDACTX_RULES_EXPLAIN_H
#define CUDACTX_RULES_EXPLAIN_H

#include "rules/Selection.h"

namespace cudactx::rules {

/// It is empty if, and only if, the line has no call that reaches CUDA.
std::vector<Note> explain(const CheckContext &C, const Selection &Chosen,
                          const SourceLine &Line);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_EXPLAIN_H

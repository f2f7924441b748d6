// Finds the primary contexts that the runtime starts by itself, for the map.

#ifndef CUDACTX_RULES_RUNTIMESTARTS_H
#define CUDACTX_RULES_RUNTIMESTARTS_H

#include "rules/DiagnosticNames.h"

namespace cudactx::rules {

/// One for each device that the code tells apart.
std::vector<RuntimeStart> findRuntimeStarts(const DiagnosticNames &Names);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_RUNTIMESTARTS_H

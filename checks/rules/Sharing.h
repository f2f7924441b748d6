// Finds where a program could tell the primary context from a created one.
//
// Analysing the fixed program does not show these, since none is a fault.

#ifndef CUDACTX_RULES_SHARING_H
#define CUDACTX_RULES_SHARING_H

#include "rules/DiagnosticNames.h"

namespace cudactx::rules {

class CheckContext;

/// Fills in the Obstacle, the Risks and the RepeatedLaunches.
void checkSharing(const CheckContext &C, ChainId Create,
                  ContextLifetime &Lifetime);

/// Whether nothing but the destroy or the reset waits for some work.
bool isOnlyWait(const Engine &E, const ir::Op *End);

/// A risk for each resource that only the destroy or the reset frees, if the
/// process goes on.
std::vector<Note> findUnfreed(const DiagnosticNames &Names, ChainId End);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_SHARING_H

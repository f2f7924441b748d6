// Checks what a CUDA call requires of a path, or passes that on to the callers.

#ifndef CUDACTX_ENGINE_REQUIREMENTS_H
#define CUDACTX_ENGINE_REQUIREMENTS_H

#include "engine/FunctionAnalysis.h"

namespace cudactx::engine {

/// The terms and call chains of \p Required are those of the function being
/// run.
void checkRequirement(FunctionAnalysis &R, State &S, Requirement Required);

/// Puts it in the summary. Of those that differ in nothing but their calls,
/// \p Class and conditions, only the first few of each class are kept.
void passToCallers(FunctionAnalysis &R, const State &S, Requirement Required,
                   unsigned Class = 0);

// In Devices.cpp.
void checkSameDevice(FunctionAnalysis &R, State &S, Requirement Required);
void checkOnDevice(FunctionAnalysis &R, State &S, Requirement Required);
void checkFreeMemoryQuery(FunctionAnalysis &R, State &S, ChainId Call);

/// How much a runtime call shows of the device that it runs on.
enum class DeviceWork : uint8_t {
  Selects,
  /// It would do the same on any device, as a copy or a free does.
  Incidental,
  PinsMemory,
  Allocates,
  Computes,
};
DeviceWork classifyWork(const api::Semantics &Api);

// In Process.cpp.
void checkUsable(FunctionAnalysis &R, State &S, Requirement Required);
void checkCallback(FunctionAnalysis &R, State &S, Requirement Required);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_REQUIREMENTS_H

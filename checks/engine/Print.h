// Writes terms, states and summaries as text, for tests and debugging.

#ifndef CUDACTX_ENGINE_PRINT_H
#define CUDACTX_ENGINE_PRINT_H

#include "engine/Engine.h"

namespace cudactx::engine {

/// Prints the summary of every function that reaches CUDA.
void printSummaries(const Engine &E, llvm::raw_ostream &OS);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_PRINT_H

// Splits what a function does into its faults and its contract.

#ifndef CUDACTX_CONTRACTS_CONTRACTS_H
#define CUDACTX_CONTRACTS_CONTRACTS_H

#include "engine/Engine.h"

namespace cudactx::contracts {

/// The engine's ContractInference. It records an issue for whatever an exit
/// leaves unbalanced. A fault that the exits prove by disagreeing is repaired
/// in the summary, so that no caller is blamed for it.
void inferContract(engine::FunctionAnalysis &R, engine::States Paths);

} // namespace cudactx::contracts

#endif // CUDACTX_CONTRACTS_CONTRACTS_H

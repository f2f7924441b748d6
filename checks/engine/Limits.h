// The bounds that keep the analysis close to linear. Passing one loses
// findings; it never adds one.

#ifndef CUDACTX_ENGINE_LIMITS_H
#define CUDACTX_ENGINE_LIMITS_H

#include <cstddef>

namespace cudactx::engine::limits {

/// Paths with equal ownership that are kept apart before the nearest merge.
constexpr size_t SimilarPaths = 4;
/// A function gets fewer of them if their product with its size exceeds this.
constexpr size_t PathOperations = 1200;
/// The same, for paths that differ in a condition that decides ownership.
constexpr size_t DecisivePaths = 8;
constexpr size_t DecisiveOperations = 3600;
/// Paths at one point. Those that own the most are dropped first.
constexpr size_t Paths = 64;
/// Full rounds of a loop; one more round only looks for the way out.
constexpr unsigned LoopRounds = 2;
/// Loops that are nested deeper, or are longer, get one full round.
constexpr size_t LoopDepth = 2;
constexpr size_t LoopBlocks = 60;
/// Operations executed in one function, on all its paths together.
constexpr size_t BaseSteps = 200000;
constexpr size_t StepsPerOperation = 200;

/// How far from a CUDA call, and how large, a function may be and still be read
/// for what it returns, stores or throws.
constexpr unsigned HelperDistance = 4;
constexpr size_t HelperOperations = 300;
constexpr size_t HelperSteps = 4000;

/// Targets that one indirect or virtual call is followed to.
constexpr size_t CallTargets = 6;
/// Nested calls that are interpreted in place, because they take a callback.
constexpr unsigned InlineDepth = 6;

/// Constructors of one class that scenarios start from.
constexpr size_t Constructors = 4;
/// C functions that are tried between those that set up and end a state.
constexpr size_t Workers = 8;

/// What one path, or one summary, remembers.
constexpr size_t Facts = 64;
constexpr size_t Cells = 96;
constexpr size_t OwnedEntries = 48;
constexpr size_t Requirements = 96;
/// Conditions under which one kind of use is kept in a summary.
constexpr unsigned RequirementVariants = 3;
constexpr size_t Escapes = 32;
constexpr unsigned TermDepth = 16;

} // namespace cudactx::engine::limits

#endif // CUDACTX_ENGINE_LIMITS_H

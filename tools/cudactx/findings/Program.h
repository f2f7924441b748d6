// The IR of all units, read back for the analysis.

#ifndef CUDACTX_RUNNER_FINDINGS_PROGRAM_H
#define CUDACTX_RUNNER_FINDINGS_PROGRAM_H

#include "project/Project.h"

namespace cudactx::runner {

/// The units that have IR, and that IR.
struct Program {
  std::vector<const Unit *> Units;
  std::vector<ir::Unit> Lowered;
};

/// Whether to keep an inline function that an earlier unit also defines.
/// Linking ignores such copies, and in a large program they use most of the
/// memory.
enum class Copies : uint8_t { Keep, Drop };

llvm::Expected<Program> readProgram(llvm::ArrayRef<Unit *> Units,
                                    Copies Repeated);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_PROGRAM_H

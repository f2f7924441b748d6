// The IR of all units, read back for the analysis.

#ifndef CUDACTX_RUNNER_FINDINGS_PROGRAM_H
#define CUDACTX_RUNNER_FINDINGS_PROGRAM_H

#include "project/Project.h"
#include "llvm/ADT/DenseMap.h"

namespace cudactx::runner {

/// The units that have IR, and that IR.
struct Program {
  std::vector<const Unit *> Units;
  std::vector<ir::Unit> Lowered;
  /// How many bodies there are of each function that has several: it is built
  /// with different macros.
  llvm::DenseMap<ir::Symbol, unsigned> BodyCounts;

  /// Gives a unit the text of its functions, which fixes need.
  llvm::Error loadSpelling(size_t Index);
};

/// Keeps one copy of each function, since copies would take most of the memory.
/// Where they differ, it is the one whose body comes as number \p
/// Configuration, or else the first.
llvm::Expected<Program> readProgram(llvm::ArrayRef<Unit *> Units,
                                    unsigned Configuration = 0);

/// Keeps every copy, and all the text.
llvm::Expected<Program> readWholeProgram(llvm::ArrayRef<Unit *> Units);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_PROGRAM_H

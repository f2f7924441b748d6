// The file through which the runner tells the plugin about other units.

#ifndef CUDACTX_IR_SUMMARIES_H
#define CUDACTX_IR_SUMMARIES_H

#include "ir/Archive.h"
#include "ir/Unit.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace cudactx::ir {

/// The hash of a source file at the time its unit was lowered.
struct SourceStamp {
  std::string Path;
  /// See hashContents().
  uint64_t Hash = 0;
};

constexpr auto fieldsOf(Of<SourceStamp>) {
  return std::tuple(&SourceStamp::Path, &SourceStamp::Hash);
}

uint64_t hashContents(llvm::StringRef Contents);

struct Summaries {
  struct Entry {
    /// Pruned to what can reach CUDA.
    Unit Lowered;
    /// Every file that the unit read, except system headers.
    std::vector<SourceStamp> Sources;
  };
  std::vector<Entry> Entries;
  /// For lower::Scope.
  llvm::DenseSet<Symbol> ReachCuda;

  /// The units other than that of \p MainFile whose sources are unchanged.
  std::vector<const Unit *> otherUnits(llvm::StringRef MainFile,
                                       llvm::vfs::FileSystem &Files) const;
};

std::string encodeSummaries(const Summaries &S);
llvm::Expected<Summaries> decodeSummaries(llvm::StringRef Bytes);

/// A missing file gives empty summaries. For a damaged or newer file, the error
/// names the file and says how to regenerate it.
llvm::Expected<Summaries> readSummaries(llvm::StringRef Path);

} // namespace cudactx::ir

#endif // CUDACTX_IR_SUMMARIES_H

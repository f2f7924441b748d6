// Runs another program, and keeps what it prints.

#ifndef CUDACTX_RUNNER_BASE_PROCESS_H
#define CUDACTX_RUNNER_BASE_PROCESS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

namespace cudactx::runner {

class Process {
public:
  /// Starts it. \p Command begins with the program's path.
  explicit Process(llvm::ArrayRef<llvm::StringRef> Command,
                   llvm::StringRef Input = "");

  /// Returns its standard output. If it fails, the error has its last words.
  llvm::Expected<std::string> wait();

private:
  /// For its standard input, output and error.
  std::array<llvm::SmallString<64>, 3> Paths;
  std::array<llvm::FileRemover, 3> Removers;
  llvm::sys::ProcessInfo Started;
  std::string Failure;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_PROCESS_H

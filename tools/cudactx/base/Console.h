// Prints the runner's own errors, warnings and progress to standard error.

#ifndef CUDACTX_RUNNER_BASE_CONSOLE_H
#define CUDACTX_RUNNER_BASE_CONSOLE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace cudactx::runner {

/// Escapes control characters, so that a name cannot inject terminal sequences
/// or fake a line of output.
std::string plainText(llvm::StringRef Text);

/// False if $NO_COLOR is set.
bool allowsColor();

/// "1 unit", "2 units".
std::string countOf(size_t Count, llvm::StringRef Noun);

class Console {
public:
  /// Reports that the runner could not complete part of its work.
  void error(const llvm::Twine &Message);
  void error(llvm::Error Failure) { error(toString(std::move(Failure))); }
  /// The same warning is given only once.
  void warning(const llvm::Twine &Message);
  void note(const llvm::Twine &Message);
  /// Prints the lines that are not empty, with no prefix.
  void quote(llvm::StringRef Lines);

  /// Shows a progress line that overwrites the previous one, on terminals only.
  void progress(size_t Done, size_t Total, llvm::StringRef Subject);
  void endProgress();

  bool hadErrors() const { return HadErrors; }

private:
  llvm::StringSet<> Warned;
  bool HadErrors = false;
  bool ShowsProgress = false;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_CONSOLE_H

// What the runner says about its own work, on standard error.

#ifndef CUDACTX_RUNNER_BASE_CONSOLE_H
#define CUDACTX_RUNNER_BASE_CONSOLE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace cudactx::runner {

/// Spells out control characters, so that a name cannot steer a terminal or
/// forge a line of output.
std::string plainText(llvm::StringRef Text);

/// False if $NO_COLOR is set.
bool allowsColor();

/// "1 unit", "2 units".
std::string countOf(size_t Count, llvm::StringRef Noun);

class Console {
public:
  /// Something kept the runner from doing its whole job.
  void error(const llvm::Twine &Message);
  void error(llvm::Error Failure) { error(toString(std::move(Failure))); }
  /// The same warning is given only once.
  void warning(const llvm::Twine &Message);
  void note(const llvm::Twine &Message);
  /// Prints whole lines as they are.
  void quote(llvm::StringRef Lines);

  /// Shows one line that the next replaces, on a terminal only.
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

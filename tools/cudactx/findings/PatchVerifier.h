// Compiles and analyses the edited text of a project, before any is written.

#ifndef CUDACTX_RUNNER_FINDINGS_PATCHVERIFIER_H
#define CUDACTX_RUNNER_FINDINGS_PATCHVERIFIER_H

#include "findings/Patch.h"
#include "findings/Sources.h"
#include "parse/Parser.h"
#include "python/PythonUnits.h"

namespace cudactx::runner {

/// The fixes have been verified on the IR. This catches mistakes in their text.
class PatchVerifier {
public:
  struct Problem {
    std::string Message;
    /// The real paths of the files whose edits may have caused it.
    std::vector<std::string> Files;
  };

  PatchVerifier(llvm::ArrayRef<Unit *> Units, const Parser &Clang,
                PythonUnits &Python, unsigned Jobs, Sources &Files,
                Console &Log)
      : Units(Units), Clang(Clang), Python(Python), Jobs(Jobs), Files(Files),
        Log(Log) {}

  /// What is wrong with the project once the fixes of \p Targets are applied.
  std::vector<Problem> verify(const Patch &Changes,
                              llvm::ArrayRef<const Finding *> Targets);

private:
  /// A file, a function and a check. Lines are no use, since the edits move
  /// them.
  using Key = std::tuple<std::string, std::string, Check>;
  struct Tally {
    unsigned Count = 0;
    /// That of a finding that is shown by default, if there is one.
    std::string Message;
  };
  using Tallies = std::map<Key, Tally>;

  std::map<const Unit *, Unit> parse(const Patch &Changes);
  static Tallies analyze(llvm::ArrayRef<Unit *> Units,
                         const rules::Settings &Options);
  std::vector<Problem> compare(const Tallies &After,
                               llvm::ArrayRef<const Finding *> Targets);

  llvm::ArrayRef<Unit *> Units;
  const Parser &Clang;
  PythonUnits &Python;
  unsigned Jobs;
  Sources &Files;
  Console &Log;
  /// The parses so far, by unit and by a hash of its edited files.
  std::map<std::pair<const Unit *, uint64_t>, ParsedUnit> Parses;
  rules::Settings Options;
  std::optional<Tallies> Before;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_PATCHVERIFIER_H

// The runner's options.

#ifndef CUDACTX_RUNNER_COMMANDLINE_H
#define CUDACTX_RUNNER_COMMANDLINE_H

#include "findings/Analysis.h"
#include "project/Project.h"

namespace cudactx::runner {

enum class Format : uint8_t { Text, Json, Sarif, GitHub, GitLab };
enum class MapFormat : uint8_t { None, Text, Dot };
enum class Color : uint8_t { Auto, Always, Never };

struct Shard {
  /// From 1.
  unsigned Index = 1;
  unsigned Count = 1;
};

/// An empty path means that the option was not given.
struct CommandLine {
  ProjectRequest Input;
  AnalysisRequest Analysis;
  /// The interpreter that parses Python.
  std::string Python;

  Format Output = Format::Text;
  Color Colors = Color::Auto;
  MapFormat Map = MapFormat::None;
  /// The least grade that counts for the exit code.
  Grade FailOn = Grade::Advisory;
  /// The files that a commit changes.
  std::vector<std::string> Changed;
  unsigned UnitTimeout = 0;
  bool Stats = false;
  bool Fix = false;
  bool FixNotes = false;
  bool Diff = false;

  std::string Baseline;
  std::string WriteBaseline;
  std::string WriteSummaries;
  std::string WriteDatabase;

  unsigned Jobs = 0;
  std::string CacheFolder;
  bool NoCache = false;
  std::optional<Shard> Slice;

  /// What the manual says of the check or the error that --explain names.
  llvm::StringRef ManualText;
  bool ListChecks = false;
  bool PrintPlugin = false;
};

/// Prints and exits for --help and --version. Returns nothing if it has
/// reported an error.
std::optional<CommandLine> parseCommandLine(llvm::ArrayRef<const char *> Args,
                                            Console &Log);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_COMMANDLINE_H

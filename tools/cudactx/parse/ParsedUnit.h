// What the runner keeps of a parse, in memory and in the cache.

#ifndef CUDACTX_RUNNER_PARSE_PARSEDUNIT_H
#define CUDACTX_RUNNER_PARSE_PARSEDUNIT_H

#include "ir/Summaries.h"
#include "ir/Unit.h"
#include "parse/Inputs.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>

namespace cudactx::runner {

/// The dialects are tried in order, until one parses the unit without errors.
enum class Dialect : uint8_t {
  /// Delays the parsing of system templates. They then see later declarations,
  /// which in rare cases breaks them. See delaySystemTemplates().
  Fast,
  Standard,
  /// Each of these is a step nearer to nvcc. See NvccDialect.h and
  /// SpacedLaunches.h.
  NvccLibrary,
  NvccTargets,

  /// With Clang's own macros in place of those of the build's compilers. Where
  /// that is Clang, with nvcc's.
  OtherMacros,
};

/// Enough of a function to tell whether another unit has the same one.
struct FunctionStamp {
  ir::Symbol Id = ir::NoSymbol;
  /// The hash of its file's path.
  uint64_t File = 0;
  uint32_t Offset = 0;
  /// Leaves out what depends on the rest of the unit, such as a file's number.
  uint64_t BodyHash = 0;
  bool IsBroken = false;
  bool IsMain = false;
};

struct ParsedUnit {
  /// The IR, and apart from it the text that only fixes need. Both are
  /// compressed, since the units of a project repeat much. A unit with errors
  /// may still have some.
  std::string Lowered;
  std::string Spelling;
  /// The real paths and hashes of the files that it read, except system
  /// headers.
  std::vector<ir::SourceStamp> Sources;
  /// For those that an #include found under another path, that path.
  std::map<std::string, std::string> SpelledAs;
  /// Why it did not parse and what to do about it; empty if it did parse.
  std::string Failure;
  /// The first of Clang's errors, as Clang prints them.
  std::string Errors;
  /// See findNamesNearErrors().
  std::optional<std::vector<std::string>> NamesNearErrors;
  /// Cleared once the cache entry has been validated or stored.
  std::vector<Input> Inputs;
  Dialect ParsedAs = Dialect::Fast;

  void store(ir::Unit IR);
  /// Leaves out the spelling, and the functions that are not \p Wanted.
  llvm::Expected<ir::Unit>
  load(llvm::function_ref<bool(const FunctionStamp &)> Wanted = {}) const;

  const ir::SourceStamp *findSource(llvm::StringRef RealPath) const;
};

/// \p Stored is what ParsedUnit::Spelling has had.
llvm::Error loadSpelling(llvm::StringRef Stored, ir::Unit &Into);

std::string encodeUnit(const ParsedUnit &Unit);
llvm::Expected<ParsedUnit> decodeUnit(llvm::StringRef Bytes);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_PARSEDUNIT_H

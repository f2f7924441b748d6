// What the runner keeps of a parse, in memory and in the cache.

#ifndef CUDACTX_RUNNER_PARSE_PARSEDUNIT_H
#define CUDACTX_RUNNER_PARSE_PARSEDUNIT_H

#include "ir/Summaries.h"
#include "parse/Inputs.h"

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
  NvccMacro,
};

struct ParsedUnit {
  /// The serialized IR. A unit with errors may still have some.
  std::string Lowered;
  /// The real paths and hashes of the files that it read, except system
  /// headers.
  std::vector<ir::SourceStamp> Sources;
  /// Why it did not parse and what to do about it; empty if it did parse.
  std::string Failure;
  /// The first of Clang's errors, as Clang prints them.
  std::string Errors;
  /// Cleared once the cache entry has been validated or stored.
  std::vector<Input> Inputs;
  Dialect ParsedAs = Dialect::Fast;

  const ir::SourceStamp *findSource(llvm::StringRef RealPath) const;
};

std::string encodeUnit(const ParsedUnit &Unit);
llvm::Expected<ParsedUnit> decodeUnit(llvm::StringRef Bytes);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_PARSEDUNIT_H

// What the runner keeps of a parse, in memory and in the cache.

#ifndef CUDACTX_RUNNER_PARSE_PARSEDUNIT_H
#define CUDACTX_RUNNER_PARSE_PARSEDUNIT_H

#include "ir/Summaries.h"
#include "parse/Inputs.h"

namespace cudactx::runner {

/// A unit is parsed in one after another, until one accepts it.
enum class Dialect : uint8_t {
  /// A template's body is delayed and so sees later declarations, which in rare
  /// cases breaks it. See delaySystemTemplates().
  Fast,
  Standard,
  /// Each of these is a step nearer to nvcc. See NvccDialect.h.
  NvccLibrary,
  NvccTargets,
  NvccMacro,
};

struct ParsedUnit {
  /// The serialized IR. A unit with errors may still have some.
  std::string Lowered;
  /// The files that it read, but for system headers, by their real paths.
  std::vector<ir::SourceStamp> Sources;
  /// Why it did not parse and what to do about it; empty if it did parse.
  std::string Failure;
  /// The first of Clang's errors, as Clang prints them.
  std::string Errors;
  /// Only kept until it is known that they still hold.
  std::vector<Input> Inputs;
  Dialect ParsedAs = Dialect::Fast;

  const ir::SourceStamp *findSource(llvm::StringRef RealPath) const;
};

std::string encodeUnit(const ParsedUnit &Unit);
llvm::Expected<ParsedUnit> decodeUnit(llvm::StringRef Bytes);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_PARSEDUNIT_H

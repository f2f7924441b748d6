// Runs Clang on one unit, in this process.

#ifndef CUDACTX_RUNNER_PARSE_PARSER_H
#define CUDACTX_RUNNER_PARSE_PARSER_H

#include "api/Recognize.h"
#include "database/Translate.h"
#include "parse/EditedFileSystem.h"
#include "parse/ParsedUnit.h"

namespace cudactx::runner {

class Parser {
public:
  /// The process ends if one unit takes more than \p Seconds.
  Parser(std::string ResourceFolder, unsigned Seconds)
      : ResourceFolder(std::move(ResourceFolder)), Seconds(Seconds) {}

  /// Ignores errors that GCC and nvcc would only warn about.
  ParsedUnit lower(const database::Command &Compile,
                   const api::Recognizer &Api) const;

  /// Fills in only Lowered or, with the first error that the edits introduce,
  /// Failure.
  ParsedUnit lowerEdited(const database::Command &Compile, Dialect Accepts,
                         const api::Recognizer &Api,
                         const EditedFiles &Edited) const;

  const std::string &resourceFolder() const { return ResourceFolder; }

private:
  std::string ResourceFolder;
  unsigned Seconds;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_PARSER_H

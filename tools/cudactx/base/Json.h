// Writes JSON from text in any encoding.

#ifndef CUDACTX_RUNNER_BASE_JSON_H
#define CUDACTX_RUNNER_BASE_JSON_H

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace cudactx::runner {

/// JSON holds only UTF-8: other bytes become the replacement character.
inline std::string asUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

/// Indented, with sorted keys and a final line end.
inline std::string formatJson(const llvm::json::Value &Value) {
  return llvm::formatv("{0:2}\n", Value);
}

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_JSON_H

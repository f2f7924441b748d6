// Reads text files however they were saved.

#ifndef CUDACTX_DATABASE_TEXT_H
#define CUDACTX_DATABASE_TEXT_H

#include "llvm/Support/JSON.h"

namespace cudactx::database {

/// A text file's contents without a byte order mark, and not as UTF-16.
std::string decodeText(llvm::StringRef Bytes);

/// Refuses the deep nesting that would overflow the stack in LLVM's parser.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_TEXT_H

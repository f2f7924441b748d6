// Decodes text files in various encodings, and parses JSON.

#ifndef CUDACTX_DATABASE_TEXT_H
#define CUDACTX_DATABASE_TEXT_H

#include "llvm/Support/JSON.h"

namespace cudactx::database {

/// Strips a byte order mark, and converts UTF-16 to UTF-8.
std::string decodeText(llvm::StringRef Bytes);

/// LLVM's parsers accept only UTF-8, but paths, macros and comments may be in
/// any encoding. Treating each byte as Latin-1 passes it through unchanged.
std::string fromLatin1(llvm::StringRef Bytes);
std::string toLatin1(llvm::StringRef Text);

/// Accepts a comma after the last item, as Clang does in a compile database.
/// Refuses the deep nesting that would overflow the stack in LLVM's parser.
llvm::Expected<llvm::json::Value> parseJson(std::string Text);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_TEXT_H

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

/// Refuses a file of more than \p Megabytes, without reading further.
llvm::Expected<std::string> readUpTo(llvm::StringRef Path, size_t Megabytes);

/// Calls \p Take for each object in an array that is at \p ArrayDepth, counted
/// from 1, and returns the rest of the document. LLVM's objects take thousands
/// of bytes each, so they cannot all be kept.
///
/// Accepts a comma after the last item, as Clang does in a compile database.
/// Refuses the deep nesting that would overflow the stack in LLVM's parser.
llvm::Expected<llvm::json::Value>
parseJson(std::string Text, size_t ArrayDepth,
          llvm::function_ref<void(const llvm::json::Value &)> Take);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_TEXT_H

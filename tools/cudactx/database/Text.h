// Reads text files however they were saved.

#ifndef CUDACTX_DATABASE_TEXT_H
#define CUDACTX_DATABASE_TEXT_H

#include "llvm/Support/JSON.h"

namespace cudactx::database {

/// A text file's contents without a byte order mark, and not as UTF-16.
std::string decodeText(llvm::StringRef Bytes);

/// A path, a macro or a comment may be in any encoding, and LLVM's parsers take
/// only UTF-8. So each byte can pass through them as the Latin-1 character.
std::string fromLatin1(llvm::StringRef Bytes);
std::string toLatin1(llvm::StringRef Text);

/// Accepts a comma after the last item, as Clang does in a compile database.
/// Refuses the deep nesting that would overflow the stack in LLVM's parser.
llvm::Expected<llvm::json::Value> parseJson(std::string Text);

} // namespace cudactx::database

#endif // CUDACTX_DATABASE_TEXT_H

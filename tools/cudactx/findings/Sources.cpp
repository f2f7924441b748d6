// The text of the files that findings point into.

#include "findings/Sources.h"
#include "base/Console.h"
#include "clang/Basic/FileManager.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudactx::runner {

static std::string readOrEmpty(StringRef Path) {
  auto Contents = MemoryBuffer::getFile(Path);
  return Contents ? (*Contents)->getBuffer().str() : "";
}

SourceFile::SourceFile(StringRef Path)
    : Text(readOrEmpty(Path)),
      Manager(Path.empty() ? "<unknown>" : plainText(Path), Text) {}

clang::FullSourceLoc SourceFile::locate(unsigned Offset) {
  Offset = std::min<size_t>(Offset, Text.size());
  return clang::FullSourceLoc(
      manager().getComposedLoc(manager().getMainFileID(), Offset), manager());
}

/// The line's text up to the offset.
static StringRef lineBefore(StringRef Text, unsigned Offset) {
  StringRef Before = Text.take_front(Offset);
  Before.consume_front("\xEF\xBB\xBF");
  return Before.substr(Before.find_last_of("\r\n") + 1);
}

StringRef SourceFile::lineAt(unsigned Offset) const {
  StringRef Rest = text().substr(lineBefore(Text, Offset).data() - Text.data());
  return Rest.take_front(Rest.find_first_of("\r\n"));
}

SourceFile::Position SourceFile::positionOf(unsigned Offset) {
  StringRef Before = lineBefore(Text, Offset);
  unsigned Column = Before.size() + 1;
  if (json::isUTF8(Before))
    Column -= count_if(Before, [](char Byte) { return (Byte & 0xC0) == 0x80; });
  return {locate(Offset).getSpellingLineNumber(), Column};
}

} // namespace cudactx::runner

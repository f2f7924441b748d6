// Decodes text files in various encodings, and parses JSON.

#include "database/Text.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include <array>

using namespace llvm;

namespace cudactx::database {

std::string decodeText(StringRef Bytes) {
  std::string Aligned = Bytes.str();
  ArrayRef<char> Raw(Aligned.data(), Aligned.size());
  std::string Converted;
  if (hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Converted))
    return Converted;
  Bytes.consume_front("\xEF\xBB\xBF");
  return Bytes.str();
}

std::string fromLatin1(StringRef Bytes) {
  std::string Text;
  for (unsigned char Byte : Bytes) {
    if (Byte >= 0x80)
      Text += static_cast<char>(0xC0 | (Byte >> 6));
    Text += static_cast<char>(Byte >= 0x80 ? Byte & 0xBF : Byte);
  }
  return Text;
}

std::string toLatin1(StringRef Text) {
  std::string Bytes;
  for (size_t I = 0; I < Text.size(); ++I) {
    bool IsPair = (Text[I] & 0xFE) == 0xC2 && I + 1 < Text.size();
    Bytes +=
        IsPair ? static_cast<char>(((Text[I] & 3) << 6) | (Text[I + 1] & 0x3F))
               : Text[I];
    I += IsPair;
  }
  return Bytes;
}

static bool closesFirst(StringRef Rest) {
  Rest = Rest.ltrim();
  return Rest.starts_with("]") || Rest.starts_with("}");
}

Expected<std::string> readUpTo(StringRef Path, size_t Megabytes) {
  auto TooLarge = [&] {
    return createStringError("it is larger than " + Twine(Megabytes) + " MB");
  };
  if (uint64_t Size = 0;
      !sys::fs::file_size(Path, Size) && Size > Megabytes << 20)
    return TooLarge();
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  // A pipe or a device has no size.
  std::string Bytes;
  Expected<size_t> Count = size_t(0);
  std::array<char, 1 << 16> Block;
  while (Count && Bytes.size() <= Megabytes << 20 &&
         (Count = sys::fs::readNativeFile(*File, Block)) && *Count)
    Bytes.append(Block.data(), *Count);
  std::ignore = sys::fs::closeFile(*File);
  if (!Count)
    return Count.takeError();
  if (*Count)
    return TooLarge();
  return Bytes;
}

/// Blanks out the item and its comma, but for the line ends. An item that is
/// malformed stays, so that the parse of the whole says where.
static void takeItem(std::string &Text, size_t Begin, size_t End,
                     function_ref<void(const json::Value &)> Take) {
  StringRef Rest = StringRef(Text).substr(End).ltrim();
  std::optional<json::Value> Item =
      expectedToOptional(json::parse(StringRef(Text).slice(Begin, End)));
  if (!Item || !(Rest.consume_front(",") || Rest.starts_with("]")))
    return;
  Take(*Item);
  std::replace_if(
      &Text[Begin], &Text[Text.size() - Rest.size()],
      [](char C) { return C != '\n'; }, ' ');
}

Expected<json::Value> parseJson(std::string Text, size_t ArrayDepth,
                                function_ref<void(const json::Value &)> Take) {
  constexpr size_t MaxDepth = 100;
  SmallVector<size_t> Open;
  bool IsInString = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (C == '\\')
      ++I;
    else if (C == '"')
      IsInString = !IsInString;
    else if (IsInString)
      continue;
    else if (C == ',' && closesFirst(StringRef(Text).substr(I + 1)))
      Text[I] = ' ';
    else if (C == '[' || C == '{')
      Open.push_back(I);
    else if ((C == ']' || C == '}') && !Open.empty())
      if (size_t Begin = Open.pop_back_val();
          C == '}' && Open.size() == ArrayDepth && Text[Open.back()] == '[')
        takeItem(Text, Begin, I + 1, Take);
    if (Open.size() > MaxDepth)
      return createStringError("it is nested too deeply");
  }
  return json::parse(Text);
}

} // namespace cudactx::database

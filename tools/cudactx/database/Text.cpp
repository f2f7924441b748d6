// Decodes text files in various encodings, and parses JSON.

#include "database/Text.h"
#include "llvm/Support/ConvertUTF.h"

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

Expected<json::Value> parseJson(std::string Text) {
  constexpr int MaxDepth = 100;
  int Depth = 0;
  bool IsInString = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (C == '\\')
      ++I;
    else if (C == '"')
      IsInString = !IsInString;
    else if (!IsInString && C == ',' &&
             closesFirst(StringRef(Text).substr(I + 1)))
      Text[I] = ' ';
    else if (!IsInString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > MaxDepth)
      return createStringError("it is nested too deeply");
  }
  return json::parse(Text);
}

} // namespace cudactx::database

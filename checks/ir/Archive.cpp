// Encodes numbers and strings, and the header and checksum of a stored file.

#include "ir/Archive.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudactx::ir {

constexpr size_t LongestNumber = 10;
constexpr size_t ChecksumSize = sizeof(uint64_t);

void Writer::writeNumber(uint64_t Value) {
  uint8_t Buffer[LongestNumber];
  Bytes.append(reinterpret_cast<char *>(Buffer), encodeULEB128(Value, Buffer));
}

// The sign goes in the lowest bit, which keeps small negative numbers short.
void Writer::writeSigned(int64_t Value) {
  uint64_t Doubled = static_cast<uint64_t>(Value) << 1;
  writeNumber(Value < 0 ? ~Doubled : Doubled);
}

void Reader::fail(const char *Why) {
  if (!FirstError)
    FirstError = Why;
  Rest = "";
}

uint64_t Reader::readLongNumber() {
  unsigned Length = 0;
  const char *Malformed = nullptr;
  StringRef Head = Rest.take_front(LongestNumber);
  uint64_t Value =
      decodeULEB128(Head.bytes_begin(), &Length, Head.bytes_end(), &Malformed);
  if (Malformed) {
    fail("it is cut short");
    return 0;
  }
  Rest = Rest.drop_front(Length);
  return Value;
}

int64_t Reader::readSigned(int64_t Max) {
  uint64_t Value = readUpTo((static_cast<uint64_t>(Max) * 2) + 1);
  return static_cast<int64_t>(Value & 1 ? ~(Value >> 1) : Value >> 1);
}

// Each element takes at least a byte, which bounds what a count can allocate.
size_t Reader::readCount() {
  uint64_t Count = readNumber();
  if (Count <= Rest.size())
    return Count;
  fail("it is cut short");
  return 0;
}

void Reader::read(std::string &Text) {
  size_t Size = readCount();
  Text = Rest.take_front(Size).str();
  Rest = Rest.drop_front(Size);
}

Error Reader::finish() {
  if (!Rest.empty())
    fail("it has bytes after its end");
  return FirstError ? createStringError(FirstError) : Error::success();
}

std::string FileFormat::seal(StringRef Payload) const {
  std::string File =
      ("cudactx " + Name + " " + Twine(Version) + "\n" + Payload).str();
  char Checksum[ChecksumSize];
  support::endian::write64le(Checksum, xxh3_64bits(Payload));
  return File.append(Checksum, ChecksumSize);
}

Expected<StringRef> FileFormat::unseal(StringRef File) const {
  unsigned Found = 0;
  if (!File.consume_front(("cudactx " + Name + " ").str()) ||
      File.consumeInteger(10, Found) || !File.consume_front("\n"))
    return createStringError("it is not a cudactx " + Name + " file");
  if (Found > Version)
    return createStringError("a newer cudactx wrote it, in format " +
                             Twine(Found) + "; this one reads up to format " +
                             Twine(Version));
  if (File.size() < ChecksumSize)
    return createStringError("it is cut short");
  StringRef Payload = File.drop_back(ChecksumSize);
  if (support::endian::read64le(Payload.end()) != xxh3_64bits(Payload))
    return createStringError("it is damaged");
  return Payload;
}

} // namespace cudactx::ir

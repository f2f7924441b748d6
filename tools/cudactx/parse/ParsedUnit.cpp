// The stored form of a parsed unit.

#include "parse/ParsedUnit.h"
#include "ir/Archive.h"
#include "ir/Serialize.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

using namespace llvm;

namespace cudactx::runner {

static constexpr auto lastOf(ir::Of<Input::Kind>) { return Input::Read; }

static constexpr auto lastOf(ir::Of<Dialect>) { return Dialect::OtherMacros; }

static constexpr auto fieldsOf(ir::Of<Input>) {
  return std::tuple(&Input::Path, &Input::Was, &Input::Hash, &Input::Stamp);
}

static constexpr auto fieldsOf(ir::Of<ParsedUnit>) {
  using T = ParsedUnit;
  return std::tuple(&T::Lowered, &T::Spelling, &T::Sources, &T::SpelledAs,
                    &T::NamesNearErrors, &T::Failure, &T::Errors, &T::Inputs,
                    &T::ParsedAs);
}

static std::string compress(const ir::Unit &IR) {
  std::string Bytes = ir::serialize(IR);
  SmallVector<uint8_t, 0> Compressed;
  compression::zstd::compress(arrayRefFromStringRef(Bytes), Compressed,
                              /*Level=*/1);
  return std::to_string(Bytes.size()) + " " + toStringRef(Compressed).str();
}

static Expected<ir::Unit> decompress(StringRef Stored) {
  auto [Number, Compressed] = Stored.split(' ');
  constexpr size_t Largest = 1 << 30;
  size_t Size = 0;
  if (Number.getAsInteger(10, Size) || Size > Largest)
    return createStringError("its size is wrong");
  SmallVector<uint8_t, 0> Bytes;
  if (Error Damaged = compression::zstd::decompress(
          arrayRefFromStringRef(Compressed), Bytes, Size))
    return Damaged;
  return ir::deserialize(toStringRef(Bytes));
}

void ParsedUnit::store(ir::Unit IR) {
  ir::Unit Text{IR.Files};
  std::swap(Text.Spelling, IR.Spelling);
  Lowered = compress(IR);
  Spelling = compress(Text);
}

Expected<ir::Unit> ParsedUnit::load() const { return decompress(Lowered); }

Error loadSpelling(StringRef Stored, ir::Unit &Into) {
  Expected<ir::Unit> Text = decompress(Stored);
  if (!Text)
    return Text.takeError();
  Into.Spelling = std::move(Text->Spelling);
  return Error::success();
}

const ir::SourceStamp *ParsedUnit::findSource(StringRef RealPath) const {
  auto Found = find_if(
      Sources, [&](const ir::SourceStamp &S) { return S.Path == RealPath; });
  return Found == Sources.end() ? nullptr : &*Found;
}

std::string encodeUnit(const ParsedUnit &Unit) { return ir::pack(Unit); }

Expected<ParsedUnit> decodeUnit(StringRef Bytes) {
  return ir::unpack<ParsedUnit>(Bytes);
}

} // namespace cudactx::runner

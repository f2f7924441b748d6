// The stored form of a parsed unit.

#include "parse/ParsedUnit.h"
#include "ir/Archive.h"

using namespace llvm;

namespace cudactx::runner {

static constexpr auto lastOf(ir::Of<Input::Kind>) { return Input::Read; }

static constexpr auto lastOf(ir::Of<Dialect>) { return Dialect::NvccMacro; }

static constexpr auto fieldsOf(ir::Of<Input>) {
  return std::tuple(&Input::Path, &Input::Was, &Input::Hash, &Input::Stamp);
}

static constexpr auto fieldsOf(ir::Of<ParsedUnit>) {
  using T = ParsedUnit;
  return std::tuple(&T::Lowered, &T::Sources, &T::Failure, &T::Errors,
                    &T::Inputs, &T::ParsedAs);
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

// The stored form of a parsed unit.

#include "parse/ParsedUnit.h"
#include "ir/Schema.h"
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

namespace {

/// Each function is stored by itself, so that a copy need not be decoded.
struct StoredFunction {
  FunctionStamp Stamp;
  std::string Bytes;
};

struct StoredUnit {
  std::string Rest;
  std::vector<StoredFunction> Functions;
};

constexpr auto fieldsOf(ir::Of<StoredFunction>) {
  return std::tuple(&StoredFunction::Stamp, &StoredFunction::Bytes);
}

constexpr auto fieldsOf(ir::Of<StoredUnit>) {
  return std::tuple(&StoredUnit::Rest, &StoredUnit::Functions);
}

} // namespace

static constexpr auto fieldsOf(ir::Of<FunctionStamp>) {
  using T = FunctionStamp;
  return std::tuple(&T::Id, &T::File, &T::Offset, &T::BodyHash, &T::IsBroken,
                    &T::IsMain);
}

static uint64_t hashBody(const ir::Unit &In, const ir::Function &F) {
  ir::Writer Out;
  auto Write = [&](const auto &...Parts) { (Out.write(Parts), ...); };
  for (const ir::Expr &E : F.Exprs) {
    Write(E.Is, E.Op, E.Left, E.Right);
    // The symbol of a static differs in each unit, but its name does not.
    if (E.Is == ir::Expr::Constant || E.Is == ir::Expr::Local)
      Write(E.Value);
    else if (auto Name = In.Names.find(E.Value); Name != In.Names.end())
      Write(Name->second);
  }
  for (const ir::Block &B : F.Blocks) {
    for (const ir::Op &Op : B.Ops) {
      Write(Op.Is, Op.Name, Op.Loc.Offset, Op.Dest, Op.Value);
      for (const ir::Argument &Arg : Op.Args)
        Write(Arg.Expr);
    }
    Write(B.End.Is, B.End.Next, B.End.Other);
  }
  return ir::hashContents(Out.take());
}

static std::string compress(StringRef Bytes) {
  SmallVector<uint8_t, 0> Compressed;
  compression::zstd::compress(arrayRefFromStringRef(Bytes), Compressed,
                              /*Level=*/1);
  return std::to_string(Bytes.size()) + " " + toStringRef(Compressed).str();
}

template <typename T>
static Expected<T> decompress(StringRef Stored,
                              Expected<T> (&Decode)(StringRef)) {
  auto [Number, Compressed] = Stored.split(' ');
  constexpr size_t Largest = 1 << 30;
  size_t Size = 0;
  if (Number.getAsInteger(10, Size) || Size > Largest)
    return createStringError("its size is wrong");
  SmallVector<uint8_t, 0> Bytes;
  if (Error Damaged = compression::zstd::decompress(
          arrayRefFromStringRef(Compressed), Bytes, Size))
    return Damaged;
  return Decode(toStringRef(Bytes));
}

void ParsedUnit::store(ir::Unit IR) {
  ir::Unit Text{IR.Files};
  std::swap(Text.Spelling, IR.Spelling);
  Spelling = compress(ir::serialize(Text));

  StoredUnit Stored;
  for (const ir::Function &F : std::exchange(IR.Functions, {}))
    Stored.Functions.push_back(
        {{F.Id, ir::hashContents(IR.Files[F.Loc.File].Path), F.Loc.Offset,
          hashBody(IR, F), F.IsBroken, F.Is == ir::Function::Role::Main},
         ir::pack(F)});
  Stored.Rest = ir::serialize(IR);
  Lowered = compress(ir::pack(Stored));
}

Expected<ir::Unit>
ParsedUnit::load(function_ref<bool(const FunctionStamp &)> Wanted) const {
  Expected<StoredUnit> Stored = decompress(Lowered, ir::unpack<StoredUnit>);
  Expected<ir::Unit> IR =
      Stored ? ir::deserialize(Stored->Rest) : Stored.takeError();
  if (!IR)
    return IR;
  for (const StoredFunction &F : Stored->Functions)
    if (!Wanted || Wanted(F.Stamp))
      if (Error Damaged = ir::unpack<ir::Function>(F.Bytes).moveInto(
              IR->Functions.emplace_back()))
        return Damaged;
  if (Error Damaged = ir::verify(*IR))
    return Damaged;
  return IR;
}

Error loadSpelling(StringRef Stored, ir::Unit &Into) {
  Expected<ir::Unit> Text = decompress(Stored, ir::deserialize);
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

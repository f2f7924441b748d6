// Turns Functions.def into arrays and an index, all at compile time.

#include "api/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <array>
#include <string_view>

using llvm::ArrayRef;
using llvm::StringLiteral;
using llvm::StringRef;

namespace cudactx::api {
namespace {

struct Library {
  StringLiteral Name;
  StringLiteral Prefix;
  StringLiteral Status;
  StringLiteral Headers;
};

struct Rule {
  StringLiteral Prefix;
  StringLiteral Word;
  StringLiteral Parameters;
  Need Needs;
  Effect Does;
};

constexpr Row Rows[] = {
#define ROW(Name, Parameters, Needs, Does, Kind)                               \
  {Name, Parameters, Need::Needs, Effect::Does, Resource::Kind},
#include "api/Functions.def"
};

constexpr Library Libraries[] = {
#define LIBRARY(Id, Name, Prefix, Status, Headers)                             \
  {Name, Prefix, Status, Headers},
#include "api/Functions.def"
};

constexpr Rule Rules[] = {
#define RULE(Prefix, Word, Parameters, Needs, Does)                            \
  {Prefix, Word, Parameters, Need::Needs, Effect::Does},
#include "api/Functions.def"
};

constexpr std::pair<StringLiteral, Trait> TraitRows[] = {
#define TRAIT(Name, Which) {#Name, Which},
#include "api/Functions.def"
};

constexpr size_t SlotCount = 4096;
static_assert(std::size(Rows) * 2 < SlotCount, "the index must stay sparse");

constexpr size_t firstSlot(std::string_view Name) {
  uint32_t Hash = 0;
  for (char C : Name)
    Hash = (Hash * 31) + static_cast<unsigned char>(C);
  return Hash % SlotCount;
}

/// An open-addressed hash table of positions in Rows, plus one.
constexpr std::array<uint16_t, SlotCount> Index = [] {
  std::array<uint16_t, SlotCount> Slots{};
  uint16_t Position = 0;
  for (const Row &R : Rows) {
    size_t Slot = firstSlot({R.Name.data(), R.Name.size()});
    while (Slots[Slot] != 0)
      Slot = (Slot + 1) % SlotCount;
    Slots[Slot] = ++Position;
  }
  return Slots;
}();

uint8_t libraryOf(StringRef Name) {
  uint8_t Best = Driver;
  for (auto [Id, L] : llvm::enumerate(Libraries))
    if (L.Prefix.size() > Libraries[Best].Prefix.size() &&
        Name.starts_with(L.Prefix))
      Best = static_cast<uint8_t>(Id);
  return Best;
}

void placeArguments(StringRef Letters, unsigned Extra, Semantics &S) {
  auto PositionOf = [&](StringRef Wanted) {
    size_t At = Letters.find_first_of(Wanted);
    return At == StringRef::npos ? NoArgument : static_cast<int8_t>(At + Extra);
  };
  S.Handle = PositionOf("HO");
  S.Device = PositionOf("D");
  S.Stream = PositionOf("S");
  S.Source = PositionOf("C");
  S.Context = PositionOf("N");
  S.Flags = PositionOf("F");
  S.Parameters = PositionOf("X");
}

/// Handles other than contexts may be integers, such as CUdeviceptr.
bool letterFits(char Letter, Shape Given, bool IsContext) {
  bool IsPointer = Given == Shape::Pointer || Given == Shape::PointerToPointer;
  switch (Letter) {
  case 'O':
    return IsContext ? Given == Shape::PointerToPointer : IsPointer;
  case 'H':
    return Given == Shape::Pointer || (!IsContext && Given == Shape::Integer);
  case 'C':
  case 'N':
  case 'S':
    return Given == Shape::Pointer;
  case 'X':
    return Given == Shape::Pointer || Given == Shape::Integer;
  case 'D':
  case 'F':
  case 'i':
    return Given == Shape::Integer;
  case 'p':
    return IsPointer;
  default:
    return true;
  }
}

} // namespace

bool Row::managesContext() const {
  return Does >= Effect::Create && Does <= Effect::FromGreen;
}

bool Row::fits(ArrayRef<Shape> Shapes) const {
  return Shapes.size() == Parameters.size() &&
         llvm::all_of(llvm::zip(Parameters, Shapes), [&](auto Pair) {
           auto [Letter, Given] = Pair;
           return letterFits(Letter, Given, managesContext());
         });
}

Semantics Row::semantics(unsigned Extra) const {
  Semantics S;
  S.Does = Does;
  S.Needs = Needs;
  S.Kind = Kind;
  S.Library = libraryOf(Name);
  S.PinsHostMemory = (Kind == Resource::Memory && Does == Effect::Make &&
                      Name.contains("Host")) ||
                     Name.ends_with("HostRegister");
  S.Traits = Parameters.contains('S') && Name.contains("Async") ? Queues : 0;
  for (auto [Function, Which] : TraitRows)
    if (Function == Name)
      S.Traits |= Which;
  placeArguments(Parameters, Extra, S);
  return S;
}

StringRef withoutVersion(StringRef Name) {
  if (!Name.consume_back("_ptsz"))
    Name.consume_back("_ptds");
  StringRef Stem = Name.rtrim("0123456789");
  return Stem.size() < Name.size() && Stem.consume_back("_v") ? Stem : Name;
}

ArrayRef<Row> findRows(StringRef Name) {
  for (size_t Slot = firstSlot(Name); Index[Slot] != 0;
       Slot = (Slot + 1) % SlotCount) {
    ArrayRef<Row> Rest = ArrayRef(Rows).drop_front(Index[Slot] - 1);
    if (Rest.front().Name == Name)
      return Rest.take_while([&](const Row &R) { return R.Name == Name; });
  }
  return {};
}

bool hasFamilyPrefix(StringRef Name) {
  return !Libraries[libraryOf(Name)].Headers.empty();
}

std::optional<Semantics> recognizeFamily(const Callee &C) {
  Semantics S;
  S.Library = libraryOf(C.Name);
  const Library &L = Libraries[S.Library];
  if (L.Headers.empty() || C.IsUserDefined)
    return std::nullopt;
  bool HasStatus = !L.Status.empty() && C.ResultTypeName.starts_with(L.Status);
  bool PrefixSuffices = L.Headers == "*" && !C.IsMember;
  bool InHeader = llvm::is_contained(llvm::split(L.Headers, ' '), C.Header);
  if (!HasStatus && !InHeader && !PrefixSuffices)
    return std::nullopt;

  S.Needs = Need::RuntimeHolds;
  S.SucceedsOn = HasStatus ? Success::Zero : Success::Always;
  S.IsGuess = !InHeader;
  const Rule *R = llvm::find_if(Rules, [&](const Rule &Candidate) {
    return C.Name.starts_with(Candidate.Prefix) &&
           C.Name.contains(Candidate.Word) &&
           Candidate.Parameters.size() <= C.Parameters.size();
  });
  if (R != std::end(Rules)) {
    S.Needs = R->Needs;
    S.Does = R->Does;
    placeArguments(R->Parameters, 0, S);
  }
  return S;
}

StringRef libraryName(uint8_t Library) {
  return Libraries[Library < std::size(Libraries) ? Library : +UserLibrary]
      .Name;
}

Resource resourceOfType(StringRef TypeName) {
  return llvm::StringSwitch<Resource>(TypeName)
#define HOLDS(Type, Kind) .Case(Type, Resource::Kind)
#include "api/Functions.def"
      .Default(Resource::None);
}

} // namespace cudactx::api

// Describes the limits, and shrinks them for tests.

#include "model/Limits.h"
#include <tuple>

namespace cudactx::model {

std::string describe(Limit L) {
  static constexpr const char *Descriptions[] = {
#define LIMIT(Id, Name, Usual, Tiny, Bounds) "limit '" Name "' (" Bounds ")",
#include "model/Limits.def"
  };
  return Descriptions[static_cast<size_t>(L)];
}

bool Limits::shrink(llvm::StringRef Which) {
  static constexpr std::tuple<llvm::StringLiteral, size_t Limits::*, size_t>
      Rows[] = {
#define LIMIT(Id, Name, Usual, Tiny, Bounds) {Name, &Limits::Id, Tiny},
#include "model/Limits.def"
      };
  bool Found = false;
  for (auto [Name, Value, Tiny] : Rows)
    if (Which.empty() || Which == Name) {
      this->*Value = Tiny;
      Found = true;
    }
  return Found;
}

} // namespace cudactx::model

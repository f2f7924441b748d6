// Hashes the IR through its schema, so that no new field is left out.

#include "ir/Hash.h"
#include "ir/Schema.h"
#include "llvm/Support/xxhash.h"

namespace cudactx::ir {
namespace {

struct FieldHasher {
  template <typename T> void add(const T &Value) {
    if constexpr (std::is_scalar_v<T>)
      Hash.add(Value);
    else
      detail::forEachField<T>([&](auto Field) { add(Value.*Field); });
  }
  template <typename T> void add(const std::vector<T> &Elements) {
    Hash.add(Elements.size());
    for (const T &Element : Elements)
      add(Element);
  }
  template <typename T> void add(const std::optional<T> &Value) {
    Hash.add(Value.has_value());
    if (Value)
      add(*Value);
  }
  void add(const std::string &Text) {
    Hash.add(Text.empty() ? 0 : llvm::xxh3_64bits(llvm::StringRef(Text)));
  }
  void add(const Location &Loc) { Hash.add(Loc.isValid()); }

  Hasher Hash;
};

} // namespace

template <typename T> static uint64_t hashFields(const T &Value) {
  FieldHasher Fields;
  Fields.add(Value);
  return Fields.Hash.result();
}

uint64_t hashFunction(const Function &F) { return hashFields(F); }

uint64_t hashSemantics(const std::optional<api::Semantics> &Api) {
  return hashFields(Api);
}

} // namespace cudactx::ir

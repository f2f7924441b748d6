// A compact binary encoding for plain structs, which later releases can extend.
//
// A struct is stored as a bit mask, then those of its fields that differ from
// their defaults. One overload of fieldsOf() serves reading and writing:
//
//   static constexpr auto fieldsOf(Of<Block>) {
//     return std::tuple(&Block::Ops, &Block::End);
//   }
//
// A file from an earlier release lacks the later fields, which then keep their
// defaults. So that it stays readable, only ever append fields and enumerators,
// and never change a default. An enumeration needs an overload of lastOf().

#ifndef CUDACTX_IR_ARCHIVE_H
#define CUDACTX_IR_ARCHIVE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace cudactx::ir {

/// Selects the overload of fieldsOf() or lastOf() for a type.
template <typename T> struct Of {};

namespace detail {

struct AnyField {
  template <typename T> operator T() const;
};

/// Whether T has a field beyond those at the positions I.
template <typename T, size_t... I>
constexpr auto hasMoreFields(std::index_sequence<I...>)
    -> decltype(T{(void(I), AnyField())..., AnyField()}, true) {
  return true;
}
template <typename T> constexpr bool hasMoreFields(...) { return false; }

template <typename T, typename Visitor> void forEachField(Visitor Visit) {
  constexpr auto Fields = fieldsOf(Of<T>());
  constexpr size_t Count = std::tuple_size_v<decltype(Fields)>;
  static_assert(Count < 64, "the mask has too few bits");
  static_assert(!hasMoreFields<T>(std::make_index_sequence<Count>()),
                "append the new field to this struct's fieldsOf()");
  std::apply([&](auto... Field) { (Visit(Field), ...); }, Fields);
}

template <typename T> bool isDefault(const T &Value, const T &Default);
inline bool isDefault(const std::string &Value, const std::string &Default) {
  return Value == Default;
}
template <typename T>
bool isDefault(const std::vector<T> &Value, const std::vector<T> &) {
  return Value.empty();
}
template <typename K, typename V>
bool isDefault(const std::map<K, V> &Value, const std::map<K, V> &) {
  return Value.empty();
}
template <typename T>
bool isDefault(const std::optional<T> &Value, const std::optional<T> &) {
  return !Value;
}

/// Returns a mask with one bit set for each field that differs.
template <typename T> uint64_t differences(const T &Value, const T &Default) {
  uint64_t Mask = 0;
  uint64_t Bit = 1;
  forEachField<T>([&](auto Field) {
    Mask |= isDefault(Value.*Field, Default.*Field) ? 0 : Bit;
    Bit <<= 1;
  });
  return Mask;
}

template <typename T> bool isDefault(const T &Value, const T &Default) {
  if constexpr (std::is_scalar_v<T>)
    return Value == Default;
  else
    return differences(Value, Default) == 0;
}

} // namespace detail

class Writer {
public:
  template <typename T> void write(const T &Value) {
    if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>)
      writeNumber(static_cast<uint64_t>(Value));
    else if constexpr (std::is_signed_v<T>)
      writeSigned(Value);
    else
      writeStruct(Value);
  }
  void write(const std::string &Text) {
    writeNumber(Text.size());
    Bytes += Text;
  }
  template <typename T> void write(const std::vector<T> &Elements) {
    writeNumber(Elements.size());
    for (const T &Element : Elements)
      write(Element);
  }
  template <typename K, typename V> void write(const std::map<K, V> &Map) {
    writeNumber(Map.size());
    for (const auto &[Key, Value] : Map) {
      write(Key);
      write(Value);
    }
  }
  template <typename T> void write(const std::optional<T> &Value) {
    write(Value.has_value());
    if (Value)
      write(*Value);
  }

  std::string take() { return std::move(Bytes); }

private:
  template <typename T> void writeStruct(const T &Value) {
    static const T Default{};
    uint64_t Mask = detail::differences(Value, Default);
    writeNumber(Mask);
    detail::forEachField<T>([&](auto Field) {
      if (Mask & 1)
        write(Value.*Field);
      Mask >>= 1;
    });
  }
  void writeNumber(uint64_t Value);
  void writeSigned(int64_t Value);

  std::string Bytes;
};

/// Safe on arbitrary input. After the first error it reads only zeros.
class Reader {
public:
  explicit Reader(llvm::StringRef Bytes) : Rest(Bytes) {}

  template <typename T> void read(T &Value) {
    if constexpr (std::is_enum_v<T>)
      Value = static_cast<T>(readUpTo(static_cast<uint64_t>(lastOf(Of<T>()))));
    else if constexpr (std::is_unsigned_v<T>)
      Value = static_cast<T>(readUpTo(std::numeric_limits<T>::max()));
    else if constexpr (std::is_signed_v<T>)
      Value = static_cast<T>(readSigned(std::numeric_limits<T>::max()));
    else
      readStruct(Value);
  }
  void read(std::string &Text);
  template <typename T> void read(std::vector<T> &Elements) {
    size_t Left = readCount();
    // A damaged count must not allocate much.
    Elements.reserve(std::min<size_t>(Left, 256));
    for (; Left && !FirstError; --Left)
      read(Elements.emplace_back());
  }
  template <typename K, typename V> void read(std::map<K, V> &Map) {
    for (size_t Left = readCount(); Left && !FirstError; --Left) {
      K Key{};
      read(Key);
      read(Map[Key]);
    }
  }
  template <typename T> void read(std::optional<T> &Value) {
    if (readUpTo(1))
      read(Value.emplace());
  }

  /// Fails if a read failed or if input remains.
  llvm::Error finish();

private:
  template <typename T> void readStruct(T &Value) {
    uint64_t Mask = readNumber();
    detail::forEachField<T>([&](auto Field) {
      if (Mask & 1)
        read(Value.*Field);
      Mask >>= 1;
    });
    if (Mask)
      fail("it has a field that only a newer cudactx knows");
  }
  uint64_t readNumber() {
    // Most numbers take one byte.
    if (Rest.empty() || *Rest.bytes_begin() & 0x80)
      return readLongNumber();
    return *std::exchange(Rest, Rest.drop_front()).bytes_begin();
  }
  uint64_t readUpTo(uint64_t Max) {
    uint64_t Value = readNumber();
    if (Value <= Max)
      return Value;
    fail("it has a value that is out of range");
    return 0;
  }
  uint64_t readLongNumber();
  int64_t readSigned(int64_t Max);
  size_t readCount();
  void fail(const char *Why);

  llvm::StringRef Rest;
  const char *FirstError = nullptr;
};

template <typename T> std::string pack(const T &Value) {
  Writer Out;
  Out.write(Value);
  return Out.take();
}

template <typename T> llvm::Expected<T> unpack(llvm::StringRef Bytes) {
  Reader In(Bytes);
  T Value{};
  In.read(Value);
  if (llvm::Error Err = In.finish())
    return Err;
  return Value;
}

/// A file format. A file starts with the line "cudactx NAME VERSION" and ends
/// with a checksum.
struct FileFormat {
  llvm::StringLiteral Name;
  unsigned Version;

  std::string seal(llvm::StringRef Payload) const;
  /// Returns the payload of a file of this version or an earlier one.
  llvm::Expected<llvm::StringRef> unseal(llvm::StringRef File) const;
};

} // namespace cudactx::ir

#endif // CUDACTX_IR_ARCHIVE_H

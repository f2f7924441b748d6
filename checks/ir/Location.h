// Symbols and source locations that stay valid after the AST is freed.

#ifndef CUDACTX_IR_LOCATION_H
#define CUDACTX_IR_LOCATION_H

#include <cstdint>

namespace cudactx::ir {

/// Identifies a function, global, field or record across translation units: a
/// hash of its USR. With internal linkage the hash includes the unit's path;
/// for a record or field it includes the path of the defining file. The top bit
/// is clear, and hashes are never below FirstHashedSymbol.
using Symbol = uint64_t;
constexpr Symbol NoSymbol = 0;
constexpr Symbol FirstHashedSymbol = 256;

/// A source location. Inside a macro it is the spelling of the macro argument,
/// or else the expansion location.
struct Location {
  /// An index into Unit::Files.
  uint32_t File = 0;
  uint32_t Offset = 0;
  uint32_t Line = 0;
  uint32_t Column = 0;

  bool isValid() const { return Line != 0; }
};

} // namespace cudactx::ir

#endif // CUDACTX_IR_LOCATION_H

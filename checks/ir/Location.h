// Names and places that stay valid once the AST is gone.

#ifndef CUDACTX_IR_LOCATION_H
#define CUDACTX_IR_LOCATION_H

#include <cstdint>

namespace cudactx::ir {

/// The identity of a function, global, field or record across units: a hash of
/// its USR. That of an entity with internal linkage also covers its unit's
/// path, and that of a record or field the path of the file that defines it.
/// The top bit is clear, and hashes are never below FirstHashedSymbol.
using Symbol = uint64_t;
constexpr Symbol NoSymbol = 0;
constexpr Symbol FirstHashedSymbol = 256;

/// A place in a file. For code from a macro it is where the argument is
/// written or else where the macro is used.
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

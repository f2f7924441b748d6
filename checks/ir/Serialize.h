// Stores a unit as bytes, for the runner's cache and the summaries file.

#ifndef CUDACTX_IR_SERIALIZE_H
#define CUDACTX_IR_SERIALIZE_H

#include "ir/Unit.h"
#include "llvm/Support/Error.h"

namespace cudactx::ir {

std::string serialize(const Unit &U);

/// Safe on arbitrary input. A returned unit has passed verify().
llvm::Expected<Unit> deserialize(llvm::StringRef Bytes);

/// Checks what the engine relies on: every index is in range, operands come
/// before their users, and symbols have their top bit clear.
llvm::Error verify(const Unit &U);

constexpr bool isSymbol(uint64_t Value) { return Value >> 63 == 0; }

} // namespace cudactx::ir

#endif // CUDACTX_IR_SERIALIZE_H

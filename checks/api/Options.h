// Parses the options that add to the table: Wrappers and RuntimeLibraries.

#ifndef CUDACTX_API_OPTIONS_H
#define CUDACTX_API_OPTIONS_H

#include "api/Semantics.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudactx::api {

struct DeclaredWrapper {
  /// A suffix of the qualified name, or the full name if it starts with `::`.
  std::string Name;
  /// SucceedsOn is Unknown if the entry omits it; the result type then decides.
  Semantics Api;
};

/// Parses `gpu::enter: push(handle=1, success=true); gpu::leave: pop`.
llvm::Expected<std::vector<DeclaredWrapper>>
parseWrappers(llvm::StringRef Text);

/// Parses `magma_*; af::*` into the prefixes `magma_` and `af::`.
llvm::Expected<std::vector<std::string>>
parseRuntimeLibraries(llvm::StringRef Text);

} // namespace cudactx::api

#endif // CUDACTX_API_OPTIONS_H

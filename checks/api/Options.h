// Parses the options that add to the table: Wrappers and RuntimeLibraries.

#ifndef CUDACTX_API_OPTIONS_H
#define CUDACTX_API_OPTIONS_H

#include "api/Semantics.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudactx::api {

struct DeclaredWrapper {
  /// The end of a qualified name, or with `::` in front the whole of it.
  std::string Name;
  /// Its SucceedsOn is Unknown if the entry leaves that to the result's type.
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

// How a C function of CUDA's is called from Python.

#ifndef CUDACTX_PYTHON_SIGNATURE_H
#define CUDACTX_PYTHON_SIGNATURE_H

#include "api/Table.h"

namespace cudactx::python {

struct Signature {
  /// Its positions are those of the C function.
  api::Semantics Api;
  /// The letters of Functions.def.
  llvm::StringRef Letters;
  /// For each of them, the index of its argument in Python, if it has one.
  llvm::SmallVector<std::optional<size_t>> Given;
  /// A binding returns more than the status and the handle.
  bool HasOtherOutputs = false;

  /// \p Name is dotted, and its last part has a row. A binding takes no
  /// argument for an output.
  Signature(llvm::StringRef Name, size_t ArgumentCount, bool IsBinding);

  bool hasOutput() const { return Letters.contains('O'); }
  /// The name of the value that its output is.
  llvm::StringRef outputType() const;
};

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_SIGNATURE_H

// Turns parsed Python files into the IR.

#ifndef CUDACTX_PYTHON_LOWER_H
#define CUDACTX_PYTHON_LOWER_H

#include "api/Recognize.h"
#include "ir/Unit.h"
#include "python/Ast.h"
#include "python/Importer.h"

namespace cudactx::python {

struct SourceFile {
  llvm::StringRef Path;
  llvm::StringRef Text;
  const ParsedFile *Parsed = nullptr;
};

/// Returns a unit for each file. What a name means depends on all of them, so
/// they are lowered together. \p Native has the units of C and C++ that define
/// or bind the functions of extension modules.
std::vector<ir::Unit> lowerProgram(llvm::ArrayRef<SourceFile> Sources,
                                   Importer &Files,
                                   const api::Recognizer &Options,
                                   llvm::ArrayRef<ir::Unit> Native);

} // namespace cudactx::python

#endif // CUDACTX_PYTHON_LOWER_H

// Makes Clang accept CUDA code that only nvcc accepts by default.

#ifndef CUDACTX_RUNNER_PARSE_NVCCDIALECT_H
#define CUDACTX_RUNNER_PARSE_NVCCDIALECT_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cudactx::runner {

/// Declares what nvcc gives host code with no #include, such as min().
void declareNvccLibrary(clang::CompilerInstance &Compiler);

/// Lets a definition leave out the `__host__ __device__` of its declaration.
void ignoreTargets(clang::CompilerInstance &Compiler);

/// Gives the macro \p Name the body of \p Like, in user files only: the
/// system's and the toolkit's headers would use the other compiler's builtins.
/// If \p Like is no macro, neither is \p Name there.
void defineInUserCode(clang::CompilerInstance &Compiler, llvm::StringRef Name,
                      llvm::StringRef Like);

/// Gives user files the macros of Windows in place of those of Linux.
/// \p Version is the macro with the value for _MSC_VER.
void showWindowsToUserCode(clang::CompilerInstance &Compiler,
                           llvm::StringRef Version);

/// Clang includes headers that nvcc does not, and they use names such as N.
void hideShortMacrosFromPrelude(clang::CompilerInstance &Compiler);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_NVCCDIALECT_H

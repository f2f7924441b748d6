// Makes Clang accept CUDA code that only nvcc accepts by default.

#ifndef CUDACTX_RUNNER_PARSE_NVCCDIALECT_H
#define CUDACTX_RUNNER_PARSE_NVCCDIALECT_H

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cudactx::runner {

/// Declares what nvcc gives host code with no #include, such as min().
void declareNvccLibrary(clang::CompilerInstance &Compiler);

/// Lets a definition leave out the `__host__ __device__` of its declaration.
void ignoreTargets(clang::CompilerInstance &Compiler);

/// Defines __NVCC__ in user files only: the toolkit's headers would use nvcc's
/// builtins.
void defineNvccMacro(clang::CompilerInstance &Compiler);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_PARSE_NVCCDIALECT_H

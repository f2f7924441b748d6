// The common reasons why code that builds does not parse here.

#include "parse/FailureHints.h"
#include "database/Toolkit.h"
#include "support/Compat.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudactx::runner {

constexpr unsigned Cuda13 = 13000;

/// Substrings of errors about APIs that CUDA 13 changed or removed.
constexpr StringRef ChangedInCuda13[] = {"cuCtxCreate_v",
                                         "cuMemAdvise_v2",
                                         "cuMemPrefetchAsync_v2",
                                         "'cudaMemAdvise'",
                                         "'cudaMemPrefetchAsync'",
                                         "'cudaGraphAddNode'",
                                         "'cudaGraphAddDependencies'",
                                         "'cudaGraphGetEdges'",
                                         "'cudaStreamGetCaptureInfo'",
                                         "in 'cudaDeviceProp'",
                                         "in 'struct cudaDeviceProp'",
                                         "'cudaThread",
                                         "'CUFFT_INCOMPLETE_PARAMETER_LIST'",
                                         "'CUFFT_LICENSE_ERROR'",
                                         "'CUFFT_PARSE_ERROR'",
                                         "in namespace 'thrust'"};

static bool mentions(StringRef Errors, ArrayRef<StringRef> Names) {
  return any_of(Names, [&](StringRef Name) { return Errors.contains(Name); });
}

static std::optional<std::string> explainToolkit(const FailedParse &Failure) {
  const auto *CudaHeader = find_if(Failure.Inputs, [](const Input &In) {
    return In.Was == Input::Read &&
           StringRef(In.Path).ends_with("/include/cuda.h");
  });
  if (CudaHeader == Failure.Inputs.end())
    return std::nullopt;
  auto Header = MemoryBuffer::getFile(CudaHeader->Path);
  database::Toolkit Cuda{
      "", Header ? database::cudaVersionOf((*Header)->getBuffer()) : 0};
  if (!Cuda.Version)
    return std::nullopt;
  std::string Found = formatv("the headers of CUDA {0}.{1} ({2})", Cuda.major(),
                              Cuda.minor(), CudaHeader->Path);
  constexpr StringRef Hint =
      "name that toolkit with '-- --cuda-path=DIR -isystem DIR/include', or "
      "configure the build with it";

  if (Cuda.Version >= Cuda13 && !compat::ParsesCuda13 &&
      database::isCudaLanguage(Failure.Compile))
    return formatv("Clang {0} cannot parse .cu files against {1}; use a "
                   "cudactx built for LLVM 22, or CUDA 12: {2}",
                   LLVM_VERSION_MAJOR, Found, Hint);
  if (Cuda.Version >= Cuda13 && mentions(Failure.Errors, ChangedInCuda13))
    return formatv("it looks like code for CUDA 12, but met {0}; if so, {1}",
                   Found, Hint);
  if (Cuda.Version < Cuda13 &&
      mentions(Failure.Errors, {"cuCtxCreate_v2", "CUctxCreateParams"}))
    return formatv("it looks like code for CUDA 13, but met {0}; if so, {1}",
                   Found, Hint);
  return std::nullopt;
}

static std::optional<std::string> explainMissingHeader(StringRef Errors) {
  auto [Before, After] = Errors.split("' file not found");
  if (After.empty())
    return std::nullopt;
  StringRef Name = Before.rsplit('\'').second;
  if (is_contained({"algorithm", "cmath", "cstddef", "cstdint", "cstdio",
                    "cstdlib", "iostream", "memory", "string", "vector"},
                   Name))
    return formatv(
        "the C++ library's header '{0}' is missing; install that library for "
        "the newest GCC, or name another GCC with '-- --gcc-install-dir=DIR'",
        Name);
  if (is_contained({"assert.h", "math.h", "stdio.h", "stdlib.h", "string.h"},
                   Name))
    return formatv("the C library's header '{0}' is missing; install g++, or "
                   "name the system's root with '-- --sysroot=DIR'",
                   Name);
  if (Name == "omp.h")
    return formatv("the header 'omp.h' is missing; install Clang's, which "
                   "Debian has in libomp-{0}-dev",
                   LLVM_VERSION_MAJOR);
  if (is_contained({"windows.h", "winsock2.h", "tchar.h"}, Name.lower()))
    return formatv("it needs '{0}', which only Windows has; leave it out with "
                   "--exclude",
                   Name);
  for (StringRef Prefix : {"cuda.h", "cuda_runtime", "cufft", "cublas",
                           "curand", "cusparse", "cusolver", "npp", "nvjpeg",
                           "nvml.h", "nvrtc", "crt/", "thrust/", "cub/"})
    if (Name.starts_with(Prefix))
      return formatv("the CUDA header '{0}' is missing; install the part of "
                     "the CUDA Toolkit that has it, or name its folder with "
                     "'-- -isystem DIR'",
                     Name);
  return formatv("the header '{0}' is missing; if the build generates it, "
                 "build first, and otherwise name its folder with '-- -I DIR'",
                 Name);
}

std::string explainParseFailure(const FailedParse &Failure) {
  for (const std::string &Path :
       {Failure.Compile.Filename, Failure.Compile.Directory})
    if (!sys::fs::exists(Path))
      return "'" + Path +
             "' does not exist; if the build generates it, build first, "
             "and if it was moved, configure the build again";
  if (Failure.Errors.contains("cannot find CUDA installation"))
    return "there is no CUDA Toolkit; install one, or name it with $CUDA_PATH "
           "or '-- --cuda-path=DIR'";
  if (std::optional<std::string> Hint = explainToolkit(Failure))
    return *Hint;
  return explainMissingHeader(Failure.Errors)
      .value_or("it does not parse; correct the errors above, or if it does "
                "build, add the flags that Clang needs after '--'");
}

} // namespace cudactx::runner

// Separates the device functions of ATen, OpenCV, Kokkos and ONNX Runtime from
// the host ones.

#include "api/Frameworks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::is_contained;
using llvm::StringLiteral;
using llvm::StringRef;

namespace cudactx::api {
namespace {

/// In the namespaces at::cuda, c10::cuda and torch::cuda.
constexpr StringLiteral ATenWork[] = {"CUDAGuard",
                                      "CUDAStreamGuard",
                                      "block",
                                      "capture_begin",
                                      "device_synchronize",
                                      "getDefaultCUDAStream",
                                      "getStreamFromPool",
                                      "memcpy_and_sync",
                                      "raw_alloc",
                                      "raw_alloc_with_stream",
                                      "record",
                                      "replay",
                                      "set_device",
                                      "stream_synchronize",
                                      "synchronize"};

/// The methods of GpuMat and its relatives that allocate, copy or compute.
constexpr StringLiteral MatrixWork[] = {
    "clone", "convertTo", "copyTo", "create", "download", "setTo", "upload"};

constexpr StringLiteral KokkosDispatch[] = {"deep_copy", "parallel_for",
                                            "parallel_reduce", "parallel_scan"};

/// "GpuMat" for "cv::cuda::GpuMat::upload".
StringRef scopeOf(const Callee &C) {
  return C.QualifiedName.rsplit("::").first.rsplit("::").second;
}

bool takes(const Callee &C, StringRef Type) {
  return llvm::any_of(C.ParameterTypes,
                      [&](StringRef Given) { return Given.contains(Type); });
}

bool isATenWork(const Callee &C) {
  if (!C.QualifiedName.split("::").second.starts_with("cuda::"))
    return scopeOf(C) == "Tensor" &&
           (C.Name == "cuda" || C.Name == "pin_memory");
  return C.Name.starts_with("getCurrentCUDA") || is_contained(ATenWork, C.Name);
}

bool isOpenCVWork(const Callee &C) {
  if (!C.QualifiedName.starts_with("cv::cuda") ||
      C.QualifiedName.starts_with("cv::cuda::device::"))
    return false;
  StringRef Scope = scopeOf(C);
  bool Constructs = C.Name == Scope;
  if (Scope.starts_with("GpuMat") || Scope == "HostMem") {
    // The other constructors wrap memory that is there already.
    if (Constructs)
      return takes(C, "InputArray") ||
             (C.Parameters.size() > 1 && !takes(C, Scope) &&
              !takes(C, "void *"));
    return is_contained(MatrixWork, C.Name);
  }
  if (Scope == "Stream")
    return Constructs ? C.Parameters.empty() : C.Name.starts_with("wait");
  if (Constructs || C.Name == "swap" || C.Name.starts_with("operator") ||
      C.Name.starts_with("get") || C.Name.starts_with("set"))
    return false;
  return takes(C, "cuda::Stream") || takes(C, "GpuMat") ||
         (!C.IsMember && takes(C, "InputArray"));
}

/// The default execution space depends on the build, so the call has to name
/// one of CUDA's.
bool isKokkosWork(const Callee &C) {
  StringRef Scope = scopeOf(C);
  if (Scope.starts_with("Cuda"))
    return is_contained({"allocate", "deallocate", "fence"}, C.Name);
  // A view allocates if it is given a label.
  if (Scope == "View" && C.Name == Scope)
    return C.ObjectType.contains("Kokkos::Cuda") && !C.ParameterTypes.empty() &&
           (StringRef(C.ParameterTypes.front()).starts_with("const char") ||
            StringRef(C.ParameterTypes.front()).contains("basic_string"));
  return is_contained(KokkosDispatch, C.Name) && takes(C, "Kokkos::Cuda");
}

} // namespace

std::optional<LibraryId> frameworkOfNamespace(StringRef Name) {
  return llvm::StringSwitch<std::optional<LibraryId>>(Name)
      .Case("at", ATen)
      .Case("c10", ATen)
      .Case("torch", ATen)
      .Case("cv", OpenCV)
      .Case("Kokkos", Kokkos)
      .Default(std::nullopt);
}

bool addsCudaProvider(StringRef Name) {
  Name.consume_front("Ort");
  Name.consume_front("SessionOptions");
  return Name.consume_front("AppendExecutionProvider_") &&
         (Name.starts_with("CUDA") || Name.starts_with_insensitive("TensorRT"));
}

Semantics frameworkWork(LibraryId Library) {
  Semantics S = runtimeWork(Library);
  S.IsGuess = true;
  return S;
}

std::optional<Semantics> recognizeFramework(const Callee &C) {
  if (addsCudaProvider(C.Name))
    return frameworkWork(OnnxRuntime);
  std::optional<LibraryId> Library =
      frameworkOfNamespace(C.QualifiedName.split("::").first);
  if (!Library)
    return std::nullopt;
  Semantics S = frameworkWork(*Library);
  if (C.QualifiedName == "cv::cuda::setDevice" && C.Parameters.size() == 1) {
    S.Does = Effect::SetDevice;
    S.Device = 0;
    return S;
  }
  bool IsWork = Library == ATen     ? isATenWork(C)
                : Library == OpenCV ? isOpenCVWork(C)
                                    : isKokkosWork(C);
  return IsWork ? std::optional(S) : std::nullopt;
}

} // namespace cudactx::api

// Separates the device functions of Thrust, CUB, TensorRT and nvCOMP from the
// host ones.

#include "api/Namespaces.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::ArrayRef;
using llvm::StringLiteral;
using llvm::StringRef;

namespace cudactx::api {
namespace {

/// Parts of the names of Thrust's types whose data or work is on the device.
constexpr StringLiteral DeviceTypes[] = {"device_vector",    "device_ptr",
                                         "device_reference", "device_allocator",
                                         "cuda_cub::",       "system::cuda::"};

/// Thrust's free functions that only handle pointers and iterators.
constexpr StringLiteral ThrustHelpers[] = {
    "make_",    "operator", "raw_", "device_pointer_cast",
    "distance", "advance",  "next", "prev",
    "get",      "tie"};

/// The vector methods, other than constructors, that allocate or copy.
constexpr StringLiteral VectorWork[] = {"operator=", "assign",    "resize",
                                        "reserve",   "push_back", "insert"};

constexpr StringLiteral TensorRTWork[] = {"createInfer",
                                          "deserializeCudaEngine",
                                          "createExecutionContext",
                                          "buildSerializedNetwork",
                                          "buildEngine",
                                          "buildCudaEngine",
                                          "enqueue",
                                          "execute"};

constexpr StringLiteral NvcompWork[] = {
    "compress", "decompress", "configure_decompression", "create_manager"};

bool startsWithAny(StringRef Name, ArrayRef<StringLiteral> Prefixes) {
  return llvm::any_of(Prefixes,
                      [&](StringRef P) { return Name.starts_with(P); });
}

bool isDeviceType(StringRef Type) {
  return llvm::any_of(DeviceTypes,
                      [&](StringRef Part) { return Type.contains(Part); });
}

/// "resize" and "vector_base" for "thrust::detail::vector_base::resize".
std::pair<StringRef, StringRef> nameAndScope(const Callee &C) {
  auto [Outer, Name] = C.QualifiedName.rsplit("::");
  return {Name, Outer.rsplit("::").second};
}

bool isThrustWork(const Callee &C) {
  auto [Name, Scope] = nameAndScope(C);
  bool TakesDevice = llvm::any_of(C.ParameterTypes, isDeviceType);
  if (Scope.ends_with("_vector") || Scope == "vector_base") {
    bool Fills =
        Name == Scope ? !C.Parameters.empty() : startsWithAny(Name, VectorWork);
    return Fills &&
           (TakesDevice || isDeviceType(Scope) || isDeviceType(C.ObjectType));
  }
  if (C.IsMember || !C.ObjectType.empty())
    return Scope.ends_with("reference") && isDeviceType(C.ObjectType) &&
           Name.starts_with("operator") && Name != "operator&";
  if (Name == "device_malloc" || Name == "device_new")
    return true;
  // An explicit execution policy overrides the iterator types.
  if (!C.ParameterTypes.empty() &&
      StringRef(C.ParameterTypes.front()).contains("execution_policy"))
    return isDeviceType(C.ParameterTypes.front());
  return TakesDevice && Name != "swap" && !startsWithAny(Name, ThrustHelpers);
}

bool isCubWork(const Callee &C) {
  auto [Name, Scope] = nameAndScope(C);
  return Scope.starts_with("Device") || Name == "DeviceAllocate";
}

} // namespace

std::optional<LibraryId> libraryOfNamespace(StringRef Name) {
  return llvm::StringSwitch<std::optional<LibraryId>>(Name)
      .Case("thrust", Thrust)
      .Case("cub", Cub)
      .Case("nvinfer1", TensorRT)
      .Case("nvcomp", Nvcomp)
      .Default(std::nullopt);
}

bool runsOnDevice(LibraryId Library, const Callee &C) {
  if (Library == Thrust)
    return isThrustWork(C);
  if (Library == Cub)
    return isCubWork(C);
  if (Library == Nvcomp)
    return llvm::is_contained(NvcompWork, C.Name);
  return startsWithAny(C.Name, TensorRTWork);
}

} // namespace cudactx::api

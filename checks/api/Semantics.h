// What one CUDA call does to contexts and to the resources that live in them.

#ifndef CUDACTX_API_SEMANTICS_H
#define CUDACTX_API_SEMANTICS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace cudactx::api {

/// The comment on each effect names the argument positions that it reads.
enum class Effect : uint8_t {
  None,         ///< Only uses the handles that it is given.
  Init,         ///< cuInit.
  Create,       ///< *Handle is a new context on Device, and is pushed.
  Destroy,      ///< Destroys the context Handle.
  Retain,       ///< *Handle is the primary context of Device.
  Release,      ///< Drops a reference to the primary context of Device.
  Reset,        ///< Resets the primary of Device, or of the current device.
  Push,         ///< Pushes Handle.
  Pop,          ///< Pops, into *Handle if there is one.
  SetCurrent,   ///< Replaces the top of the stack with Handle.
  GetCurrent,   ///< *Handle is the top of the stack.
  Attach,       ///< *Handle is the current context, with one more reference.
  Detach,       ///< Drops a reference to the created context Handle.
  GreenCreate,  ///< *Handle is a green context, which holds Device's primary.
  GreenDestroy, ///< Destroys the green context Handle.
  FromGreen,    ///< *Handle is the context of the green context Source.
  GetDevice,    ///< *Handle is the device with the ordinal Device.
  Configure,    ///< Changes a setting of the current context.
  SetDevice,    ///< The runtime makes the primary of Device current.
  PeerAccess,   ///< A runtime call that works in a primary context only.
  /// *Handle is a new Resource, in Source's context if there is one. If Kind is
  /// None it is a host object, and calls that take it as Handle are not runtime
  /// work.
  Make,
  Free,         ///< Frees the Resource Handle.
  RecordEvent,  ///< Records the event Handle on Stream.
  Launch,       ///< Runs a kernel (Handle, if it is a CUfunction) on Stream.
  Execute,      ///< Runs the plan or library handle Handle.
  AccessSymbol, ///< Reads, writes or finds a __device__ variable.
  Probe,        ///< Queries a context, and so shows whether there is one.
  Poll,         ///< Answers "not ready" in place of waiting.
  GetState,     ///< *Handle is whether the primary of Device is active.
  InitDevice,   ///< The runtime takes a reference to the primary of Device.
  ElapsedTime,  ///< Compares the events Source and Handle.
  Query,        ///< Needs no context, but starts the driver.
  /// *Handle is the runtime's current device.
  GetCurrentDevice,
  /// A stream or graph will call the host function that Handle is or holds.
  AddCallback,
  MakeParser, ///< Makes a video parser, and gives it its callbacks.
  Parse,      ///< Feeds a video parser, which runs its callbacks meanwhile.
};

/// What a call requires of the calling thread's context stack.
enum class Need : uint8_t {
  Nothing,
  Context,      ///< Fails on an empty stack.
  Runtime,      ///< Runtime work: uses the top, or binds the primary.
  RuntimeHolds, ///< The same, and the runtime keeps a primary reference.
  Expected, ///< Is not known to fail on an empty stack, but expects a context.
};

enum class Resource : uint8_t {
  None,
  Memory,
  Stream,
  Event,
  Module,
  Function,
  Plan,          ///< A cuFFT plan.
  LibraryHandle, ///< A handle of cuBLAS, cuDNN and the like.
  Other,         ///< Arrays, textures, decoders: anything a context owns.
};

/// What else is known of a function, as bits.
enum Trait : uint16_t {
  /// It tells the free memory of the current device.
  AsksFreeMemory = 1 << 0,
  /// It may return before its work is done, as every launch does too.
  Queues = 1 << 1,
  WaitsForContext = 1 << 2,
  /// It waits for its Stream, or for the default stream if it takes none.
  WaitsForStream = 1 << 3,
  /// It sets the flags of the primary or the current context.
  SetsFlags = 1 << 4,
  /// It sets a limit or a preference of the current context.
  SetsLimit = 1 << 5,
  RegistersHostMemory = 1 << 6,
  UnregistersHostMemory = 1 << 7,
  /// It allocates memory that the host reads without a CUDA call.
  ManagesMemory = 1 << 8,
  /// It only reads a __device__ variable.
  ReadsSymbol = 1 << 9,
  /// It gives the address that a __device__ variable has in the context.
  LocatesSymbol = 1 << 10,
  IdentifiesContext = 1 << 11,
  /// It is the import of pycuda.autoinit or its like, which pops at exit.
  PopsAtExit = 1 << 12,
  MakesVideoLock = 1 << 13,
  /// If its decoder has a lock, it runs in that lock's context.
  TakesVideoLock = 1 << 14,
};

/// Which return values mean success.
enum class Success : uint8_t {
  Zero,
  NonZero,
  NonNegative,
  Always, ///< The result is not a status.
  /// A wrapper returns an integer, and either 0 or 1 may mean success. The
  /// branch that exits immediately is taken to be the failure.
  Unknown,
};

/// The values of Semantics::Library.
enum LibraryId : uint8_t {
#define LIBRARY(Id, Name, Prefix, Status, Headers) Id,
#include "api/Functions.def"
};

/// An argument position: the call has no such argument.
constexpr int8_t NoArgument = -1;
/// An argument position: the handle is the call's result, null on failure.
constexpr int8_t InResult = -2;

/// Values of CUFFT_VERSION.
constexpr uint32_t CufftOfCuda118 = 10900;
constexpr uint32_t CufftOfCuda120 = 11000;
constexpr uint32_t CufftOfCuda122 = 11008;

/// Positions count the arguments as the call is written, from zero, without
/// the object of a member call.
struct Semantics {
  Effect Does = Effect::None;
  Need Needs = Need::Nothing;
  Resource Kind = Resource::None;
  Success SucceedsOn = Success::Zero;
  int8_t Handle = NoArgument;
  int8_t Device = NoArgument;
  int8_t Stream = NoArgument;
  int8_t Source = NoArgument;
  int8_t Flags = NoArgument;
  /// The first of the creation parameters that only cuCtxCreate can take.
  int8_t Parameters = NoArgument;
  /// A LibraryId.
  uint8_t Library = Driver;
  /// The match is by name only, so prefer the callee's definition if there is
  /// one.
  bool IsGuess = false;
  /// The context that the call is about; null means the current one.
  int8_t Context = NoArgument;
  /// It allocates or registers page-locked memory, which any device can use.
  bool PinsHostMemory = false;
  /// For cufftDestroy: the CUFFT_VERSION of its header, or 0 if unknown.
  uint32_t Version = 0;
  uint16_t Traits = 0;

  bool has(Trait Which) const { return Traits & Which; }

  bool isRuntimeWork() const {
    return Needs == Need::Runtime || Needs == Need::RuntimeHolds;
  }
  bool isQuery() const {
    return Does == Effect::Query || Does == Effect::GetCurrentDevice;
  }
  /// The library also works on the host, and may be the user's own code. Its
  /// calls select devices by themselves, out of sight.
  bool isFramework() const { return Library >= ATen && Library <= OnnxRuntime; }
  bool destroysPlan() const { return Does == Effect::Free && Library == Cufft; }
  /// The call puts the primary context in place of the current one.
  bool swapsContext() const {
    return Version >= CufftOfCuda118 && Version <= CufftOfCuda122;
  }
  /// Its Handle is an output: the context that it acquires, pops or finds.
  bool yieldsHandle() const {
    return Does == Effect::Create || Does == Effect::Retain ||
           Does == Effect::Pop || Does == Effect::GetCurrent;
  }
  /// It creates, ends, retains, releases, pushes, pops or sets a context.
  bool changesOwnership() const {
    return Does >= Effect::Create && Does <= Effect::GreenDestroy &&
           Does != Effect::GetCurrent;
  }
};

/// The name for messages: "the driver", "the CUDA runtime", "cuFFT".
llvm::StringRef libraryName(uint8_t Library);

} // namespace cudactx::api

#endif // CUDACTX_API_SEMANTICS_H

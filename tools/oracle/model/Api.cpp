// The C functions of api.h and program.h, in terms of the model.

#define ORACLE_MODEL

#include "Explorer.h"
#include "program.h"
#include <type_traits>

using namespace oracle;

namespace {

template <typename To, typename From> To convert(From Value) {
  if constexpr (std::is_pointer_v<To>)
    return reinterpret_cast<To>(uintptr_t{Value});
  else if constexpr (std::is_pointer_v<From>)
    return reinterpret_cast<uintptr_t>(Value);
  else
    return Value;
}

/// Converts to the status type of any of the libraries.
struct Answer {
  bool Succeeded;
  template <typename Code> operator Code() const { return Code(!Succeeded); }
};

// These are always inlined so that the frame is that of the API function.
#define INLINED __attribute__((always_inline)) inline

template <typename Subject = Handle>
INLINED Answer perform(Op Does, Subject On = 0, CUstream Stream = nullptr) {
  return {Running->perform({Does, convert<Handle>(On), convert<Handle>(Stream)},
                           __builtin_frame_address(0))};
}

template <typename Result> INLINED Answer fetch(Call Next, Result *Out) {
  Handle Got = 0;
  const bool Done = Running->perform(Next, __builtin_frame_address(0), &Got);
  if (Out && (Done || Got))
    *Out = convert<Result>(Got);
  return {Done};
}

template <typename Result> INLINED Answer make(ResourceKind Kind, Result *Out) {
  return fetch({Op::Make, 0, 0, Kind}, Out);
}

} // namespace

int ready() { return Running->choose(); }
int rounds() { return Running->choose() ? 1 + Running->choose() : 0; }
void step() { perform(Op::Step); }
void complain(const char *) {}
void log_line(const char *, ...) {}
void log_at(Level, const char *, ...) {}
void trace_level(Level) {}
void tally(int) {}
void tally_long(unsigned long) {}
void tally_size(size_t) {}
const char kernel[] = "";
const dim3 single = {1, 1, 1};
int settings[64] = {1, 0, 2, 1, 0, 0, 3, 1};
void modelKeptForGood(CUcontext *Cache) { Running->keptForGood(Cache); }
void modelOwesRestore() { Running->judge().owesRestore(); }
void modelRuntimeTeardown() {
  Running->judge().runtimeTeardown(Running->siteOf(__builtin_frame_address(0)));
}
void modelPartOf(unsigned Type) {
  Running->judge().partOf(Running->siteOf(__builtin_frame_address(0)), Type);
}
int modelEnterBalanced() {
  Running->judge().enterBalanced();
  return 0;
}
void modelLeaveBalanced(int *) { Running->judge().leaveBalanced(); }

void exit(int) { Running->endProcess(); }
int pthread_join(pthread_t, void **) { return 0; }
int pthread_create(pthread_t *, const void *, void *(*Entry)(void *),
                   void *Argument) {
  Running->runThread(Entry, Argument);
  return 0;
}

CUresult cuInit(unsigned) { return perform(Op::Init); }
CUresult cuCtxCreate(CUcontext *Out, CUctxCreateParams *, unsigned, CUdevice) {
  return fetch({Op::Create}, Out);
}
CUresult cuCtxDestroy(CUcontext Ctx) { return perform(Op::Destroy, Ctx); }
CUresult cuDevicePrimaryCtxRetain(CUcontext *Out, CUdevice Device) {
  return fetch({Op::Retain, convert<Handle>(Device)}, Out);
}
CUresult cuDevicePrimaryCtxRelease(CUdevice Device) {
  return perform(Op::Release, Device);
}
CUresult cuCtxPushCurrent(CUcontext Ctx) { return perform(Op::Push, Ctx); }
CUresult cuCtxPopCurrent(CUcontext *Out) { return fetch({Op::Pop}, Out); }
CUresult cuCtxSetCurrent(CUcontext Ctx) { return perform(Op::SetCurrent, Ctx); }
CUresult cuCtxGetCurrent(CUcontext *Out) {
  return fetch({Op::GetCurrent}, Out);
}
CUresult cuCtxSynchronize() {
  const CUresult Result = perform(Op::Synchronize);
  // The error that it reports is that of work which has ended.
  if (Result != CUDA_SUCCESS)
    Running->gpu().state().IsBusy = false;
  return Result;
}

CUresult cuCtxGetDevice(CUdevice *Out) {
  *Out = Running->gpu().device();
  return Answer{Running->gpu().synchronize() == Status::Success};
}

// The calls by which a program can tell one context from another.
int host_word;
void observe(int Value) { Running->observe(Value); }
CUresult modelWait() {
  Running->gpu().state().IsBusy = false;
  return CUDA_SUCCESS;
}
// Only a fix calls it, in place of a reset.
cudaError_t cudaDeviceSynchronize() {
  modelWait();
  return cudaSuccess;
}
CUresult cuDevicePrimaryCtxSetFlags(CUdevice, unsigned Flags) {
  Running->gpu().PrimaryFlags = Flags;
  return CUDA_SUCCESS;
}
CUresult cuCtxSetLimit(int, size_t Value) {
  Running->gpu().state().Limit = Value;
  return CUDA_SUCCESS;
}
CUresult cuMemAllocPitch(CUdeviceptr *, size_t *, size_t, size_t, unsigned) {
  ++Running->gpu().state().LostBlocks;
  return CUDA_SUCCESS;
}
CUresult cuMemcpyDtoHAsync(void *, CUdeviceptr, size_t, CUstream) {
  Running->gpu().state().IsBusy = true;
  return CUDA_SUCCESS;
}
CUresult cuMemHostRegister(void *, size_t, unsigned) {
  // With no context it is the same fault as any other work.
  if (Running->gpu().stack().empty())
    return cuCtxSynchronize();
  const bool IsNew = !Running->gpu().totalState().HasRegistration;
  Running->gpu().state().HasRegistration |= IsNew;
  return Answer{IsNew};
}
cudaError_t cudaMemcpyToSymbol(const void *, const void *, size_t, size_t,
                               int) {
  Running->gpu().state().Variable = 1;
  return cudaSuccess;
}
cudaError_t cudaMemcpyFromSymbol(void *Out, const void *, size_t, size_t, int) {
  *static_cast<int *>(Out) = Running->gpu().state().Variable;
  return cudaSuccess;
}

CUresult cuMemAlloc(CUdeviceptr *Out, size_t) {
  return make(ResourceKind::Memory, Out);
}
CUresult cuMemsetD8(CUdeviceptr Block, unsigned char, size_t) {
  return perform(Op::Use, Block);
}
CUresult cuMemFree(CUdeviceptr Block) { return perform(Op::Free, Block); }

CUresult cuStreamCreate(CUstream *Out, unsigned) {
  return make(ResourceKind::Stream, Out);
}
CUresult cuStreamSynchronize(CUstream Stream) {
  return perform(Op::Use, Stream);
}
CUresult cuStreamDestroy(CUstream Stream) { return perform(Op::Free, Stream); }

CUresult cuEventCreate(CUevent *Out, unsigned) {
  return make(ResourceKind::Event, Out);
}
CUresult cuEventRecord(CUevent Event, CUstream Stream) {
  return perform(Op::Record, Event, Stream);
}
CUresult cuEventDestroy(CUevent Event) { return perform(Op::Free, Event); }

cudaError_t cudaSetDevice(int Device) { return perform(Op::SetDevice, Device); }
cudaError_t cudaGetDevice(int *Out) {
  Handle Primary = 0;
  const Answer Fetched = fetch({Op::GetDevice}, &Primary);
  if (Primary)
    *Out = Driver::deviceOf(Primary);
  return Fetched;
}
cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) {
  return perform(Op::PeerAccess);
}
cudaError_t cudaDeviceReset() { return perform(Op::Reset); }
cudaError_t cudaMalloc(void **Out, size_t) {
  return make(ResourceKind::RuntimeMemory, Out);
}
cudaError_t cudaMemset(void *Block, int, size_t) {
  return perform(Op::Use, Block);
}
cudaError_t cudaFree(void *Block) { return perform(Op::Free, Block); }

cudaError_t cudaStreamCreate(cudaStream_t *Out) {
  return make(ResourceKind::RuntimeStream, Out);
}
cudaError_t cudaStreamSynchronize(cudaStream_t Stream) {
  return perform(Op::Use, Stream);
}
cudaError_t cudaStreamDestroy(cudaStream_t Stream) {
  return perform(Op::Free, Stream);
}
cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
                             cudaStream_t Stream) {
  return perform(Op::Launch, Stream);
}

cudaError_t cudaEventCreate(cudaEvent_t *Out) {
  return make(ResourceKind::RuntimeEvent, Out);
}
cudaError_t cudaEventRecord(cudaEvent_t Event, cudaStream_t Stream) {
  return perform(Op::Record, Event, Stream);
}
cudaError_t cudaEventDestroy(cudaEvent_t Event) {
  return perform(Op::Free, Event);
}

cublasStatus_t cublasCreate(cublasHandle_t *Out) {
  return make(ResourceKind::Blas, Out);
}
cublasStatus_t cublasSscal(cublasHandle_t Blas, int, const float *, float *,
                           int) {
  return perform(Op::Launch, Blas);
}
cublasStatus_t cublasDestroy(cublasHandle_t Blas) {
  return perform(Op::Free, Blas);
}

cufftResult cufftPlan1d(cufftHandle *Out, int, cufftType, int) {
  return make(ResourceKind::Plan, Out);
}
cufftResult cufftExecC2C(cufftHandle Plan, cufftComplex *, cufftComplex *,
                         int) {
  return perform(Op::Use, Plan);
}
cufftResult cufftDestroy(cufftHandle Plan) { return perform(Op::Free, Plan); }

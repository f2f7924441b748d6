// Thread-locals go first, and then statics and exit handlers in reverse.
//
// DEFINE: %{bad} = %check_cudactx %s -- -DMAIN=
// DEFINE: %{good} = %check_cudactx %s --check-prefix=SILENT -- -DMAIN=

// RUN: %{bad}'cuInit(0); stream(); context(); stream().open()'
// RUN: %{good}'context(); stream().open()'
// RUN: %{bad}'context(); stream().open(); atexit([] { context().close(); })'
// RUN: %{good}'context(); atexit([] { context().close(); }); stream().open()'
// RUN: %{bad}'context(); boxed()->open(); context().close()'
// RUN: %{bad}'context(); if (count > 1) stream().open(); context().close()'
// RUN: %{good}'context(); if (count > 1) stream().open(); else context().close()'

// RUN: %{bad}'context(); mine.open(); context().close()'
// RUN: %{bad}'local(); context(); local().open(); context().close()'
// RUN: %{good}'local(); context(); local().open()'

// These are destroyed after the driver's shutdown, which ignores the call.
// RUN: %{good}'context(); global.open(); context().close()'
// RUN: %{good}'stream(); context(); stream().open(); context().close()'

// Unless an earlier global has started the driver.
// RUN: %{bad}'context(); global.open(); context().close()' -DSTARTED

// RUN: %{good}'context(); leaked().open(); context().close()'

#include <cstdlib>
#include <cuda.h>
#include <memory>

struct Stream {
  void open() { cuStreamCreate(&handle, 0); }
  ~Stream() {
    if (handle)
      cuStreamDestroy(handle);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cuStreamDestroy' uses stream {{.*}} after its context was destroyed, which fails and may crash [cudactx-use-after-destroy]
    // CHECK: note: 'Stream::~Stream' runs here, at exit
  }
  CUstream handle = nullptr;
};

struct Context {
  Context() {
    cuInit(0);
    cuCtxCreate(&handle, nullptr, 0, 0);
  }
  Context(const Context &) = delete;
  ~Context() { close(); }
  void close() {
    if (handle)
      cuCtxDestroy(handle);
    handle = nullptr;
  }
  CUcontext handle;
};

#ifdef STARTED
struct Starter {
  Starter() { cuInit(0); }
} starter;
#endif
Stream global;
thread_local Stream mine;

Context &context() { static Context only; return only; }
Stream &stream() { static Stream only; return only; }
Stream &local() { thread_local Stream only; return only; }
Stream &leaked() { static Stream *only = new Stream; return *only; }
Stream *boxed() { static auto only = std::make_unique<Stream>(); return only.get(); }

int main(int count, char **) { MAIN; }

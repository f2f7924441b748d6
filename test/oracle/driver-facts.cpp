// The model driver gives the results that driver 580.178.04 gave on an H100.
// Those for two devices were not measured: they are what NVIDIA documents.
//
// RUN: %cxx -std=c++17 -I %source_root/tools/oracle/model %s \
// RUN:   %source_root/tools/oracle/model/Driver.cpp -o %t
// RUN: %t

#include "Driver.h"
#include <cstdio>

using namespace oracle;
using Kind = ResourceKind;

namespace {

/// Moves the model's clock on before each call.
struct Gpu {
  Driver *operator->() {
    Model.setTime(++Now);
    return &Model;
  }
  Handle make(Kind What) {
    Handle Made = 0;
    (*this)->make(What, Made);
    return Made;
  }
  Status allocate() {
    Handle Made = 0;
    return (*this)->make(Kind::Memory, Made);
  }
  Handle usePrimary() {
    (*this)->setCurrent((*this)->retain(0));
    return Model.current();
  }
  bool isPrimaryActive() const {
    return Model.context(Driver::primaryOf(0)).Alive;
  }

  Driver Model;
  Time Now = 0;
};

int Failures = 0;

void expect(bool Holds, const char *Fact, int Line) {
  if (!Holds)
    std::printf("line %d: the model denies %s\n", Line, Fact);
  Failures += !Holds;
}
#define EXPECT(Fact) expect(Fact, #Fact, __LINE__)

void theStack() {
  {
    Gpu G;
    EXPECT(G->pop() == Status::InvalidContext);
    EXPECT(G->push(0) == Status::InvalidValue);
    const Handle Primary = G->retain(0);
    EXPECT(G->current() == 0);
    EXPECT(G.allocate() == Status::InvalidContext);
    EXPECT(G->push(Primary) == Status::Success);
    EXPECT(G->push(Primary) == Status::Success);
    G->pop();
    EXPECT(G->current() == Primary);
  }
  {
    Gpu G;
    const Handle Lower = G->create();
    G->create();
    G.usePrimary();
    G->pop();
    EXPECT(G->current() == Lower);
    G->create();
    G->setCurrent(0);
    EXPECT(G->current() == Lower);
  }
  {
    Gpu G;
    G.make(Kind::RuntimeMemory);
    EXPECT(G->current() == Driver::primaryOf(0));
    EXPECT(G->pop() == Status::Success);
    EXPECT(G.allocate() == Status::InvalidContext);
  }
}

void destroying() {
  {
    Gpu G;
    const Handle Lower = G->create();
    G->destroy(G->create());
    EXPECT(G->current() == Lower);
    G->destroy(Lower);
    EXPECT(G->current() == 0);
    EXPECT(G.allocate() == Status::InvalidContext);
    EXPECT(G->destroy(Lower) == Status::InvalidContext);
    EXPECT(G->destroy(0) == Status::InvalidValue);
    EXPECT(G->push(Lower) == Status::Success);
    EXPECT(G.allocate() == Status::ContextIsDestroyed);
  }
  for (const bool IsThereTwice : {false, true}) {
    Gpu G;
    const Handle Lower = G->create();
    IsThereTwice ? void(G->push(Lower)) : void(G->create());
    EXPECT(G->destroy(Lower) == Status::Success);
    EXPECT(IsThereTwice || G->pop() == Status::Success);
    EXPECT(G->current() == Lower);
    EXPECT(G.allocate() == Status::ContextIsDestroyed);
  }
  {
    Gpu G;
    const Handle Primary = G.usePrimary();
    EXPECT(G->destroy(Primary) == Status::InvalidContext);
    EXPECT(G.isPrimaryActive() && G->current() == Primary);
    EXPECT(G.allocate() == Status::Success);
  }
}

void whatDiesWithAContext() {
  Gpu G;
  const Handle Ctx = G->create();
  const Handle Memory = G.make(Kind::Memory), Stream = G.make(Kind::Stream);
  const Handle Plan = G.make(Kind::Plan), Runtime = G.make(Kind::RuntimeMemory);
  G->destroy(Ctx);
  EXPECT(G->free(Memory) == Status::InvalidValue);
  EXPECT(G->free(Stream) == Status::MayCrash);
  EXPECT(G->use(Plan) == Status::ExecutionFailed);
  EXPECT(G->use(Runtime) == Status::InvalidValue);
  EXPECT(G->free(Runtime) == Status::InvalidValue);
  // This one succeeded on the H100 and crashed on an H200.
  EXPECT(G->free(Plan) == Status::MayCrash);
}

void references() {
  {
    Gpu G;
    EXPECT(G->release(0) == Status::InvalidContext);
    const Handle Primary = G.usePrimary(), Memory = G.make(Kind::Memory);
    EXPECT(G->retain(0) == Primary);
    G->release(0);
    EXPECT(G.isPrimaryActive() && G->use(Memory) == Status::Success);
    G->release(0);
    EXPECT(!G.isPrimaryActive() && G->current() == Primary);
    EXPECT(G.allocate() == Status::ContextIsDestroyed);
    EXPECT(G->pop() == Status::Success);
    EXPECT(G.usePrimary() == Primary);
    EXPECT(G->use(Memory) == Status::InvalidValue);
  }
  {
    Gpu G;
    const Handle Memory = G.make(Kind::RuntimeMemory);
    G->retain(0);
    G->release(0);
    EXPECT(G.isPrimaryActive() && G->use(Memory) == Status::Success);
    EXPECT(G->release(0) == Status::Success);
    EXPECT(!G.isPrimaryActive());
    EXPECT(G->use(Memory) == Status::InvalidValue);
  }
  for (const Kind What : {Kind::RuntimeMemory, Kind::Plan}) {
    Gpu G;
    G.usePrimary();
    const Handle Made = G.make(What);
    G->release(0);
    EXPECT(G.isPrimaryActive() == (What == Kind::RuntimeMemory));
    EXPECT((G->use(Made) == Status::Success) == (What == Kind::RuntimeMemory));
  }
}

void resetting() {
  {
    Gpu G;
    G.usePrimary();
    const Handle Memory = G.make(Kind::Memory);
    G->resetDevice();
    EXPECT(!G.isPrimaryActive());
    EXPECT(G->use(Memory) == Status::ContextIsDestroyed);
    EXPECT(G.allocate() == Status::ContextIsDestroyed);
    EXPECT(G->release(0) == Status::Success);
  }
  {
    Gpu G;
    G->setDevice(0);
    const Handle Plan = G.make(Kind::Plan);
    G->resetDevice();
    EXPECT(G->release(0) == Status::InvalidContext);
    G->setDevice(0);
    EXPECT(G->use(Plan) == Status::ExecutionFailed);
    EXPECT(G->synchronize() == Status::Success);
  }
  {
    Gpu G;
    const Handle Ctx = G->create(), Memory = G.make(Kind::Memory);
    G->resetDevice();
    EXPECT(G->current() == Ctx && G->use(Memory) == Status::Success);
    EXPECT(G->destroy(Ctx) == Status::Success);
  }
  {
    Gpu G;
    const Handle Earlier = G.make(Kind::RuntimeMemory), Ctx = G->create();
    const Handle Later = G.make(Kind::RuntimeMemory);
    G->resetDevice();
    EXPECT(G.isPrimaryActive() && G->use(Later) == Status::Success);
    G->destroy(Ctx);
    EXPECT(G->use(Earlier) == Status::Success);
  }
}

void mixing() {
  {
    Gpu G;
    const Handle Ctx = G->create(), Plan = G.make(Kind::Plan);
    EXPECT(G.make(Kind::RuntimeMemory) && G->use(Plan) == Status::Success);
    EXPECT(G->free(Plan) == Status::Success);
    EXPECT(G->current() == Ctx && !G.isPrimaryActive());
    EXPECT(G->enablePeerAccess() == Status::IncompatibleContext);
    G->setDevice(0);
    EXPECT(G->current() == Driver::primaryOf(0) && G.isPrimaryActive());
    EXPECT(G->enablePeerAccess() != Status::IncompatibleContext);
    EXPECT(G->pop() == Status::Success && G->current() == 0);
  }
  {
    Gpu G;
    const Handle Plan = G.make(Kind::Plan);
    EXPECT(Plan && G->current() == 0);
    EXPECT(G->use(Plan) == Status::ExecutionFailed);
    const Handle Ctx = G->create();
    EXPECT(G->use(Plan) == Status::ExecutionFailed);
    EXPECT(G->free(Plan) == Status::Success && G->current() == Ctx);
  }
  {
    Gpu G;
    G->create();
    const Handle Plan = G.make(Kind::Plan);
    G->pop();
    EXPECT(G->free(Plan) == Status::Success && G.isPrimaryActive());
  }
}

void acrossContexts() {
  Gpu G;
  G->create();
  const Handle Event = G.make(Kind::Event), Memory = G.make(Kind::Memory);
  G->create();
  EXPECT(G->record(Event, G.make(Kind::Stream)) == Status::InvalidHandle);
  EXPECT(G->use(Memory) == Status::Success);
  EXPECT(G->free(Memory) == Status::Success);
}

void onAnotherThread() {
  Gpu G;
  const Handle Ctx = G->create(), Memory = G.make(Kind::Memory);
  const Handle Stream = G.make(Kind::Stream), Event = G.make(Kind::Event);
  const Handle Plan = G.make(Kind::Plan);
  Stack Other;
  G->swapStack(Other);
  EXPECT(G->current() == 0 && G.allocate() == Status::InvalidContext);
  EXPECT(G->synchronize() == Status::InvalidContext);
  EXPECT(G->use(Memory) == Status::InvalidContext);
  EXPECT(!G.make(Kind::Stream) && !G.make(Kind::Event));
  EXPECT(G->use(Stream) == Status::Success);
  EXPECT(G->record(Event, Stream) == Status::Success);
  for (const Handle Made : {Memory, Event, Stream})
    EXPECT(G->free(Made) == Status::Success);
  EXPECT(G->use(Plan) == Status::ExecutionFailed);
  EXPECT(G->destroy(Ctx) == Status::Success);
  G->swapStack(Other);
  EXPECT(G.allocate() == Status::ContextIsDestroyed);
}

void onTwoDevices() {
  Gpu G;
  EXPECT(G->device() == 0 && !G.isPrimaryActive());
  // cuda_runtime_api.h, on cudaSetDevice.
  G->setDevice(1);
  EXPECT(G->device() == 1 && G->current() == Driver::primaryOf(1));
  EXPECT(G->context(G->current()).Alive && !G.isPrimaryActive());
  const Handle Stream = G.make(Kind::RuntimeStream), Blas = G.make(Kind::Blas);
  EXPECT(G->launch(Stream) == Status::Success);
  EXPECT(G->launch(Blas) == Status::Success);
  Stack Other;
  G->swapStack(Other);
  EXPECT(G->device() == 0 && G->launch(0) == Status::Success);
  // The same header, on cudaEventRecord.
  const Handle Event = G.make(Kind::RuntimeEvent);
  EXPECT(G->record(Event, Stream) == Status::InvalidHandle);
  // The programming guide.
  EXPECT(G->launch(Stream) != Status::Success);
  EXPECT(G->launch(Blas) != Status::Success);
  EXPECT(G->use(Stream) == Status::Success);
  // The header, on cudaDeviceReset.
  G->resetDevice();
  EXPECT(G->isOrphan(Event) && !G->isOrphan(Stream));
}

} // namespace

int main() {
  theStack();
  destroying();
  whatDiesWithAContext();
  references();
  resetting();
  mixing();
  acrossContexts();
  onAnotherThread();
  onTwoDevices();
  return Failures != 0;
}

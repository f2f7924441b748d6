// A model of what the CUDA driver does with contexts. It passes no judgement.
// test/oracle/driver-facts.cpp holds it to what a real driver did, and for two
// devices to what NVIDIA documents.

#ifndef ORACLE_DRIVER_H
#define ORACLE_DRIVER_H

#include <vector>

namespace oracle {

/// Names a context or a resource. Zero is the null handle.
using Handle = unsigned;
/// Counts the calls of a run.
using Time = unsigned;

enum class Status {
  Success,
  InvalidValue,
  InvalidContext,
  InvalidHandle,
  ContextIsDestroyed,
  IncompatibleContext,
  ExecutionFailed,
  MayCrash,
};

enum class Origin { Primary, Created };
enum class ResourceKind {
  Memory,
  Stream,
  Event,
  // From here on they are made by the runtime or a library on top of it.
  RuntimeMemory,
  RuntimeStream,
  RuntimeEvent,
  Blas,
  Plan,
};

inline bool isRuntime(ResourceKind Kind) {
  return Kind >= ResourceKind::RuntimeMemory;
}

/// What a context has that starts afresh each time it comes to life.
struct ContextState {
  unsigned Limit = 0;
  unsigned Variable = 0;
  unsigned LostBlocks = 0;
  bool HasRegistration = false;
  bool IsBusy = false;
};

struct Context {
  Origin From = Origin::Primary;
  bool Alive = false;
  /// When it last came to life. A primary can do so many times.
  Time Since = 0;
  unsigned Retains = 0;
  bool RuntimeHolds = false;
  ContextState State;
};

struct Resource {
  ResourceKind Kind = ResourceKind::Memory;
  Handle Home = 0;
  Time Since = 0;
  bool Freed = false;
};

struct StackEntry {
  Handle Current = 0;
  /// When the stack grew to this depth.
  Time Since = 0;
};
using Stack = std::vector<StackEntry>;

class Driver {
public:
  /// The primaries of the devices are the first contexts.
  static constexpr int Devices = 2;
  static Handle primaryOf(int Device) { return Device + 1; }

  /// Sets the time of the calls that follow. It must not go back.
  void setTime(Time T) { Now = T; }

  Handle create();
  Status destroy(Handle Ctx);
  Handle retain(int Device);
  Status release(int Device);
  Status push(Handle Ctx);
  Status pop();
  void setCurrent(Handle Ctx);
  /// Stands for every driver call that needs only a current context.
  Status synchronize() const;
  /// Each thread has a stack of its own.
  void swapStack(Stack &Other) { Entries.swap(Other); }

  /// These four are the runtime's calls.
  void setDevice(int Device);
  Status enablePeerAccess();
  void resetDevice();
  /// Computes on a stream, which may be the null stream, or a cuBLAS handle.
  Status launch(Handle On);

  Status make(ResourceKind Kind, Handle &Made);
  Status use(Handle Used);
  Status free(Handle Freed);
  Status record(Handle Event, Handle Stream);

  /// That of the current context.
  ContextState &state() { return Contexts[current()].State; }
  /// The sum over the contexts that are alive.
  ContextState totalState() const;
  unsigned PrimaryFlags = 0;

  const Stack &stack() const { return Entries; }
  Handle current() const {
    return Entries.empty() ? 0 : Entries.back().Current;
  }
  bool isUnderCreated() const {
    return Contexts[current()].From == Origin::Created;
  }
  Handle runtimeContext() const { return current() ? current() : primaryOf(0); }
  /// Every created context is on device 0, where each thread starts too.
  static int deviceOf(Handle Ctx) { return Ctx == primaryOf(1); }
  int device() const { return deviceOf(current()); }
  bool isOnOtherDevice(Handle Made) const {
    return Made && deviceOf(Resources[Made].Home) != device();
  }
  const Context &context(Handle Ctx) const { return Contexts[Ctx]; }
  Handle newestContext() const { return Contexts.size() - 1; }
  const Resource &resource(Handle Made) const { return Resources[Made]; }
  /// Its context has ended since it was made.
  bool isOrphan(Handle Made) const;
  bool hasLiveResources(Handle Ctx) const;

private:
  void activate(Handle Primary);
  void enterRuntime();
  void enterFft();
  void enterLibraryOf(ResourceKind Kind);

  Time Now = 0;
  Stack Entries;
  std::vector<Context> Contexts = std::vector<Context>(1 + Devices);
  std::vector<Resource> Resources = std::vector<Resource>(1);
};

} // namespace oracle

#endif // ORACLE_DRIVER_H

// Watches one run of a program, and writes down the faults that it commits.

#ifndef ORACLE_JUDGE_H
#define ORACLE_JUDGE_H

#include "Balance.h"
#include "DeviceUse.h"
#include "Selections.h"
#include "Switches.h"
#include <set>
#include <string_view>

namespace oracle {

/// For each fault, by its name in verdict.py, the calls that may be to blame.
using Faults = std::map<std::string_view, std::set<const Site *>>;

inline void merge(Faults &Into, const Faults &From) {
  for (const auto &[Fault, Sites] : From)
    Into[Fault].insert(Sites.begin(), Sites.end());
}

/// The faults of a program whose runs, all together, used the devices so.
Faults strayContexts(const DeviceUses &Uses, bool HasMain);

class Judge {
public:
  /// \p HasMain is false for a library, whose caller is out of sight.
  Judge(const Driver &Gpu, bool HasMain) : Gpu(Gpu), HasMain(HasMain) {}

  /// The time of the next call. The program's first is at time one.
  Time now() const { return Calls.size(); }

  /// Judges a call that the driver is about to carry out.
  void before(const Call &Next);
  /// Notes a call that was made to fail, and so does nothing.
  void failed(const Call &Next);
  /// A pop, release or destroy is said to have failed, so nothing is a leak.
  void excuseLeaks() { LeaksExcused = true; }
  /// The program has returned or thrown, and did not end the process.
  void atEnd();
  /// The program ends the process.
  void atExit();

  const Faults &faults() const { return Found; }
  /// What a function left behind before its caller ended the process.
  const Faults &latentFaults() const { return Unbalanced; }
  const DeviceUses &deviceUses() const { return Uses; }

  /// The marks of program.h.
  void keptForGood();
  void owesRestore() { Selected.save(); }
  void runtimeTeardown(const Site &Mark) { Teardowns.insert(&Mark); }
  void partOf(const Site &Mark, unsigned Type) { Sums.setOwner(Mark, Type); }
  void enterBalanced();
  void leaveBalanced();
  /// A thread's stack ends with it, so it need not be balanced.
  void enterThread();
  void leaveThread();

private:
  struct Reference {
    Handle Device;
    Time Since;
    bool Kept;
  };

  void count(const Call &Next);
  void push(Handle Ctx);
  void pop();
  void destroy(Handle Ctx);
  void release(Handle Device);
  void reset();
  void switchDevice(int Device);
  void launch(Handle On);
  void useDevice(const Call &Next);
  void driverWork();
  void runtimeWork();
  void touch(Handle Resource, bool Frees);
  void record(Handle Event, Handle Stream);
  void crossed(Handle First, Handle Second);
  void uncover();
  void leftOnStack(const StackEntry &Entry);
  void endInTeardown();
  void useAfterEnd(Handle Ctx);
  void blameLiveContexts(Faults &Into, Time Since) const;
  void blameSuspects();

  const Call &latest() const { return Calls.back(); }
  bool isInMain(Time When) const;
  bool isBesideLatest(Time When) const;
  bool isOwn(Handle Ctx) const;
  void blame(std::string_view Fault, Time When);
  void blameLatest(std::string_view Fault) { blame(Fault, now() - 1); }
  void suspectAll(std::string_view Fault, Op Does, Time Since);

  const Driver &Gpu;
  const bool HasMain;
  Faults Found;
  /// Imbalances of the whole program, with every call that may lack a partner.
  Faults Suspects;
  /// Imbalances of one function or type, which narrow those down.
  Faults Unbalanced;
  Balance Sums;
  Selections Selected;
  Switches Switched;
  DeviceUses Uses;
  /// How many threads the running code is away from the first.
  unsigned Threads = 0;
  /// When each running function that must be balanced was entered.
  std::vector<Time> Entered;
  bool LeaksExcused = false;
  /// By time. The first stands for all that the library's caller did.
  std::vector<Call> Calls = std::vector<Call>(1);
  std::vector<Reference> References;
  /// The latest reset that reached the primary context.
  Time LastReset = 0;
  std::set<Handle> UsedByRuntime;
  std::set<const Site *> Teardowns;
};

} // namespace oracle

#endif // ORACLE_JUDGE_H

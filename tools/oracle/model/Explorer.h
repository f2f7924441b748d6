// Runs a program down every path: each result of its opaque calls, with no
// failure and with each single failure of a call whose result it tests.

#ifndef ORACLE_EXPLORER_H
#define ORACLE_EXPLORER_H

#include "Judge.h"
#include <csetjmp>
#include <optional>
#include <unordered_set>

struct CUctx_st;

namespace oracle {

/// A row of the table that batch.py writes. It has one of the two entries.
struct Program {
  const char *Name;
  int (*Main)();
  int (*Library)(CUctx_st *Given, int Device);
  /// Main stands for the users of a library, and the checks do not see it.
  int HidesMain;
  int HasTwoDevices;

  bool showsMain() const { return Main && !HidesMain; }
};

struct Outcome {
  /// By the call that was made to fail, or null if none was.
  std::map<const Site *, Faults> Found;
  /// Faults that only something else keeps from happening: another fault, the
  /// end of the process, or a pop, release or destroy that never fails.
  Faults Latent;
  unsigned Paths = 0;
  bool Complete = true;
  /// A digest of the choices and the work of each path on which no call went
  /// wrong of itself.
  std::set<uint64_t> Behaviours;
};

class Explorer {
public:
  explicit Explorer(const Program &Subject) : Subject(Subject) {}

  const Outcome &explore();

  // The rest is for the running program. A frame is that of the model's
  // function which it called.
  bool choose();
  bool perform(Call Next, void *Frame, Handle *Out = nullptr);
  void runThread(void *(*Entry)(void *), void *Argument);
  void keptForGood(CUctx_st **Cache);
  void observe(unsigned Value);
  Driver &gpu() { return Current->Gpu; }
  Judge &judge() { return Current->Watcher; }
  Site &siteOf(void *Frame);
  [[noreturn]] void endProcess();

private:
  /// A call's result is tested if a false report of failure, after which the
  /// call has still had its effect, changes the calls that follow.
  enum class Pass { NoFailure, FalseReport, Failure };

  /// What the caller of a program has current.
  enum class Situation { Nothing, Created, Primary, SecondPrimary };

  struct Run {
    explicit Run(bool HasMain) : Watcher(Gpu, HasMain) {}
    Driver Gpu;
    Judge Watcher;
    size_t Decisions = 0;
    /// The call picked to go wrong, and how many decisions that took.
    const Site *Victim = nullptr;
    size_t VictimDecisions = 0;
    bool VictimIsWork = false;
    uint64_t Trace = 0;
    uint64_t Behaviour = 0;
    bool WentWrong = false;
  };

  std::vector<Situation> situations() const;
  void exploreCallers();
  void explore(Pass Next);
  void runOnce();
  void enterProgram();
  void learnFromRun();
  bool decide();
  bool picks(const Call &Next);
  bool canFail(Op Does) const;

  const Program &Subject;
  Outcome Result;
  unsigned Runs = 0;
  Pass Doing = Pass::NoFailure;
  Situation Caller = Situation::Nothing;
  /// Of all the runs for that caller.
  DeviceUses Uses;
  /// A call that goes wrong of itself reports success, and a pop, release or
  /// destroy may report failure. That reaches the lines that otherwise never
  /// run.
  bool SeeksLatent = false;
  Site Root;
  /// The decisions of the current path; those beyond it are false.
  std::vector<bool> Script;
  std::unordered_set<uint64_t> TracesWithNoFailure;
  std::unordered_set<const Site *> Tested;
  std::set<CUctx_st **> Caches;
  std::optional<Run> Current;
  void *BaseFrame = nullptr;
  std::jmp_buf ProcessEnd;
};

/// Where the C functions of api.h and program.h go.
extern Explorer *Running;

} // namespace oracle

#endif // ORACLE_EXPLORER_H

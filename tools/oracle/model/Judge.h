// Watches one run of a program, and writes down the faults that it commits.

#ifndef ORACLE_JUDGE_H
#define ORACLE_JUDGE_H

#include "Call.h"
#include <set>
#include <string_view>

namespace oracle {

/// For each fault, by its name in verdict.py, the calls that may be to blame.
using Faults = std::map<std::string_view, std::set<const Site *>>;

class Judge {
public:
  /// \p HasMain is false for a library, whose caller's context is current.
  Judge(const Driver &Gpu, bool HasMain, Faults &Found)
      : Gpu(Gpu), HasMain(HasMain), Found(Found) {}

  /// The time of the next call. The program's first is at time one.
  Time now() const { return Calls.size(); }

  /// Judges a call that the driver is about to carry out.
  void before(const Call &Next);
  /// Notes a call that was made to fail, and so does nothing.
  void failed(const Call &Next) { Calls.push_back(Next); }
  /// The program has returned or thrown, and did not end the process.
  void atEnd();
  /// The program ends the process with the call \p Exit.
  void atExit(const Site &Exit);

  /// The two marks of program.h.
  void keptForGood();
  void runtimeTeardown(const Site &Mark, bool Frees) {
    Teardowns[&Mark] = Frees;
  }

private:
  struct Reference {
    Handle Device;
    Time Since;
    bool Kept;
  };

  void push(Handle Ctx);
  void pop();
  void destroy(Handle Ctx);
  void release(Handle Device);
  void reset();
  void switchDevice();
  void driverWork();
  void runtimeWork();
  void touch(Handle Resource, bool Frees);
  void record(Handle Event, Handle Stream);
  void crossed(Handle First, Handle Second);
  void uncover();
  void leftOnStack(const StackEntry &Entry);
  void endInTeardown();

  const Call &latest() const { return Calls.back(); }
  bool isInMain(Time When) const;
  bool isBesideLatest(Time When) const;
  bool isOwn(Handle Ctx) const;
  Time lastCall(Op Does) const;
  void blame(std::string_view Fault, Time When);
  void blameLatest(std::string_view Fault) { blame(Fault, now() - 1); }
  void blameAll(std::string_view Fault, Op Does, Time Since);

  const Driver &Gpu;
  const bool HasMain;
  Faults &Found;
  /// By time. The first stands for all that the library's caller did.
  std::vector<Call> Calls = std::vector<Call>(1);
  std::vector<Reference> References;
  /// The latest push that another function than its own has popped.
  Time LastPoppedForOther = 0;
  std::set<Handle> UsedByRuntime;
  std::map<const Site *, bool> Teardowns;
};

} // namespace oracle

#endif // ORACLE_JUDGE_H

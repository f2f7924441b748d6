// runtime-mixing and requires-primary: the runtime meets a created context.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;

namespace {
/// What is known of one create whose context the runtime gets to see.
struct Mixture {
  /// Runtime calls under the context, or after it has been left current.
  std::vector<Issue> Work;
  /// The exit at which unknown callers get it as their current context.
  const Issue *LeftCurrent = nullptr;
};

class MixingRule {
public:
  explicit MixingRule(CheckContext &Q)
      : Q(Q), Terms(Q.Terms), Mixtures(Q.Lives.size()) {}
  void check();

private:
  Mixture *mixture(ChainId Create);
  bool isSecondStart(const Issue &Work) const;
  void gatherWork();
  void gatherLeftCurrent();
  DiagnosticBuilder &warn(ChainId Create, const Twine &Rest);
  std::string library(ChainId Work) const {
    return api::libraryName(Q.Chains[Work].Api->Library).str();
  }
  DiagnosticBuilder &noteWork(DiagnosticBuilder &D, const Issue &Work);
  bool reportLostState(ChainId Create, const Mixture &M);
  bool reportOutliving(ChainId Create, const Mixture &M);
  void report(ChainId Create, const Mixture &M);
  void checkPrimaryOnly(const Issue &Work);

  CheckContext &Q;
  const TermTable &Terms;
  std::vector<Mixture> Mixtures;
};
} // namespace

Mixture *MixingRule::mixture(ChainId Create) {
  std::optional<size_t> Life = Create ? Q.lifeOf(Create) : std::nullopt;
  return Life && !Q.Lives[*Life].IsPrimary ? &Mixtures[*Life] : nullptr;
}

/// A method that selects a device and then creates a context meets its own only
/// if it is called again, and replacing that is what it sets out to do.
bool MixingRule::isSecondStart(const Issue &Work) const {
  const Scenario *Plan = Q.E.scenario(Work.In);
  return Plan && Plan->Is == Scenario::Repeat &&
         Q.Chains.does(Work.At, Effect::SetDevice);
}

void MixingRule::gatherWork() {
  for (const Issue &Work : Q.seen(Issue::RuntimeWork))
    if (Mixture *M = mixture(Work.Cause); M && !isSecondStart(Work))
      M->Work.push_back(Work);
  // The function makes current what a field holds.
  for (const Issue &Work : Q.seen(Issue::RuntimeWorkElsewhere)) {
    ir::Symbol Holder = Terms.holderOfValue(Work.Subject);
    if (!Holder || !Q.isRoot(Work.In))
      continue;
    for (TermId Handle : Q.sourcesOf(Holder).Handles)
      if (Mixture *M = mixture(Terms[Terms.context(Handle)].Origin))
        M->Work.push_back(Work);
  }
}

void MixingRule::gatherLeftCurrent() {
  for (const Issue &Left : Q.seen(Issue::LeftHeld)) {
    Mixture *M = mixture(Left.At);
    if (!M || !Left.has(Issue::WasCurrent) || Left.Trace.Failure ||
        !Q.isRoot(Left.In) || Q.E.scenario(Left.In) ||
        (Q.E.Program[Left.In]->IsInternal &&
         Q.E.Graph.isCalledDirectly(Left.In)) ||
        Q.E.Program[Left.In]->Is == ir::Function::Role::Main ||
        Q.E.Graph.isThreadEntry(Left.In))
      continue;
    if (!Q.runsOncePerProcess(Left.In))
      M->LeftCurrent = &Left;
    if (!M->Work.empty())
      continue;
    // The callers will go on to the library's other entry points.
    SmallVector<ir::FunctionId> Kin = Q.kin(Left.In);
    for (const Issue &Work : Q.seen(Issue::RuntimeWorkElsewhere))
      if ((Terms[Work.Subject].Is == Term::Bound ||
           Terms[Work.Subject].Is == Term::EntryStack) &&
          !Q.Chains.does(Work.At, Effect::SetDevice) &&
          is_contained(Kin, Work.In) && Q.isRoot(Work.In))
        M->Work.push_back(Work);
  }
}

DiagnosticBuilder &MixingRule::warn(ChainId Create, const Twine &Rest) {
  DiagnosticBuilder &D =
      Q.warn(Check::RuntimeMixing, Create,
             Q.named("context", Create) + " created here " + Rest);
  Q.offerRetain(D, Create);
  return D;
}

DiagnosticBuilder &MixingRule::noteWork(DiagnosticBuilder &D,
                                        const Issue &Work) {
  return D.dependsOn(Work.Trace.Failure)
      .noteCall(Work.At, Q.callName(Work.At) + " runs in the created context");
}

bool MixingRule::reportLostState(ChainId Create, const Mixture &M) {
  for (const Issue &Work : M.Work)
    if (Work.Is == Issue::RuntimeWork && Work.Other) {
      noteWork(warn(Create, "has its own copy of every __device__ variable, so "
                            "the runtime loses the values from before it")
                   .noteCall(Work.Other, Q.callName(Work.Other) +
                                             " runs in the primary context"),
               Work);
      return true;
    }
  for (const Issue &Wrong : Q.seen(Issue::WrongContext))
    if (Q.Chains.does(Wrong.At, Effect::Execute) &&
        mixture(Terms[Wrong.Second].Origin) == &M) {
      noteWork(warn(Create, "is current when " + Q.resourceName(Wrong.Subject) +
                                " from another context runs, which fails")
                   .noteCall(Wrong.Cause, "the plan is made here"),
               Wrong);
      return true;
    }
  for (const Issue &Work : M.Work)
    if (Q.Chains.does(Work.At, Effect::SetDevice)) {
      warn(Create, "stops being current when the runtime selects a device, and "
                   "kernels loaded in it then fail to launch")
          .dependsOn(Work.Trace.Failure)
          .noteCall(Work.At, Q.callName(Work.At) +
                                 " replaces it with the primary context");
      return true;
    }
  return false;
}

bool MixingRule::reportOutliving(ChainId Create, const Mixture &M) {
  const Issue &Work = M.Work.front();
  if (ChainId Destroy = Q.DiesWithObject.lookup(Q.Chains.site(Create))) {
    noteWork(warn(Create, "is used by " + library(Work.At) +
                              " and dies with an object, taking along whatever "
                              "else the runtime has allocated in it"),
             Work)
        .note(Q.written(Destroy), "it is destroyed here");
    return true;
  }
  for (const Issue &Late : Q.seen(Issue::UseAfterEnd)) {
    const Term &Victim = Terms[Late.Subject];
    if (Victim.Is != Term::Resource ||
        !Q.Chains[Victim.Origin].Api->isRuntimeWork() ||
        mixture(Terms[Victim.Left].Origin) != &M)
      continue;
    warn(Create,
         "takes " + Q.resourceName(Late.Subject) + " of " +
             library(Victim.Origin) +
             " with it when it is destroyed, while that is still in use")
        .dependsOn(Late.Trace.Failure)
        .noteCall(Victim.Origin, "it is made here, in the created context")
        .noteCall(Late.Cause, "the context is destroyed here")
        .noteCall(Late.At, "it is used here");
    return true;
  }
  if (!M.LeftCurrent)
    return false;
  noteWork(warn(Create, "is left current " + Q.whenLeaving(*M.LeftCurrent) +
                            ", so its caller's runtime work moves there and "
                            "loses its __device__ variables and plans"),
           Work);
  return true;
}

void MixingRule::report(ChainId Create, const Mixture &M) {
  if (M.Work.empty()) {
    if (Q.Opts.FlagEveryCreate)
      warn(Create, "is not the primary context, which callers that use the "
                   "runtime expect");
    return;
  }
  if (reportLostState(Create, M) || reportOutliving(Create, M) ||
      (Q.Opts.OnlyHazards && !Q.Opts.FlagEveryCreate))
    return;
  noteWork(warn(Create, "is used by " + library(M.Work.front().At) +
                            "; that works today, but retaining the primary "
                            "context avoids a second context and its hazards"),
           M.Work.front());
}

void MixingRule::checkPrimaryOnly(const Issue &Work) {
  bool Swaps = Q.Chains.does(Work.At, Effect::SetDevice);
  if (Swaps ? isSecondStart(Work) : !Q.Chains.does(Work.At, Effect::PeerAccess))
    return;
  ChainId Call = Q.written(Work.At);
  std::string Context = Q.named("created context", Work.Cause);
  Q.warn(Check::RequiresPrimary, Call,
         Q.callName(Call) +
             (Swaps ? " replaces " + Context +
                          " with the primary context, and kernels loaded "
                          "before then fail to launch"
                    : " needs the primary context, and fails while " + Context +
                          " is current"))
      .noteCall(Work.Cause, "the context is created here")
      .dependsOn(Work.Trace.Failure)
      .noteCallers(Work.At, Call);
}

void MixingRule::check() {
  gatherWork();
  gatherLeftCurrent();
  for (auto [Start, Life, M] : zip(Q.Starts, Q.Lives, Mixtures)) {
    // The clearest witness needs no failure, and is real work in real code.
    auto Rank = [&](const Issue &Work) {
      return std::tuple(Work.Trace.Failure != NoChain,
                        Q.E.scenario(Work.In) != nullptr,
                        Q.Chains.does(Work.At, Effect::Free), Work.At, Work.In,
                        !Work.Other, Work.Is);
    };
    llvm::sort(M.Work, [&](const Issue &A, const Issue &B) {
      return Rank(A) < Rank(B);
    });
    if (!Life.IsPrimary)
      report(Start, M);
  }
  for (const Issue &Work : Q.seen(Issue::RuntimeWork))
    checkPrimaryOnly(Work);
}

void checkMixing(CheckContext &Q) { MixingRule(Q).check(); }

} // namespace cudactx::rules

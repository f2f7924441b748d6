// runtime-mixing and requires-primary: the runtime meets a created context.

#include "rules/Inquiry.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;

namespace {
/// What is known of one create whose context the runtime gets to see.
struct Mixture {
  /// Runtime calls under the context, or after it has been left current.
  std::vector<Sighting> Work;
  /// The exit at which unknown callers get it as their current context.
  const Sighting *LeftCurrent = nullptr;
};

class MixingRule {
public:
  explicit MixingRule(Inquiry &Q)
      : Q(Q), Terms(Q.Terms), Mixtures(Q.Lives.size()) {}
  void check();

private:
  Mixture *mixture(EventId Create);
  bool isSecondStart(const Sighting &Work) const;
  void gatherWork();
  void gatherLeftCurrent();
  Draft &warn(EventId Create, const Twine &Rest);
  std::string library(EventId Work) const {
    return api::libraryName(Q.Events[Work].Api->Library).str();
  }
  Draft &noteWork(Draft &D, const Sighting &Work);
  bool reportLostState(EventId Create, const Mixture &M);
  bool reportOutliving(EventId Create, const Mixture &M);
  void report(EventId Create, const Mixture &M);
  void checkPrimaryOnly(const Sighting &Work);

  Inquiry &Q;
  const TermTable &Terms;
  std::vector<Mixture> Mixtures;
};
} // namespace

Mixture *MixingRule::mixture(EventId Create) {
  std::optional<size_t> Life = Create ? Q.lifeOf(Create) : std::nullopt;
  return Life && !Q.Lives[*Life].IsPrimary ? &Mixtures[*Life] : nullptr;
}

/// A method that selects a device and then creates a context meets its own only
/// if it is called again, and replacing that is what it sets out to do.
bool MixingRule::isSecondStart(const Sighting &Work) const {
  const Scenario *Plan = Q.E.scenario(Work.In);
  return Plan && Plan->Is == Scenario::Repeat &&
         Q.Events.does(Work.At, Effect::SetDevice);
}

void MixingRule::gatherWork() {
  for (const Sighting &Work : Q.seen(Sighting::RuntimeWork))
    if (Mixture *M = mixture(Work.Cause); M && !isSecondStart(Work))
      M->Work.push_back(Work);
  // The function makes current what a field holds.
  for (const Sighting &Work : Q.seen(Sighting::RuntimeWorkElsewhere)) {
    ir::Symbol Holder = Terms.holderOfValue(Work.Subject);
    if (!Holder || !Q.isRoot(Work.In))
      continue;
    for (TermId Handle : Q.sourcesOf(Holder).Handles)
      if (Mixture *M = mixture(Terms[Terms.context(Handle)].Origin))
        M->Work.push_back(Work);
  }
}

void MixingRule::gatherLeftCurrent() {
  for (const Sighting &Left : Q.seen(Sighting::LeftHeld)) {
    Mixture *M = mixture(Left.At);
    if (!M || !Left.has(Sighting::WasCurrent) || Left.Route.Failure ||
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
    for (const Sighting &Work : Q.seen(Sighting::RuntimeWorkElsewhere))
      if ((Terms[Work.Subject].Is == Term::Bound ||
           Terms[Work.Subject].Is == Term::EntryStack) &&
          !Q.Events.does(Work.At, Effect::SetDevice) &&
          is_contained(Kin, Work.In) && Q.isRoot(Work.In))
        M->Work.push_back(Work);
  }
}

Draft &MixingRule::warn(EventId Create, const Twine &Rest) {
  Draft &D = Q.warn(Check::RuntimeMixing, Create,
                    Q.named("context", Create) + " created here " + Rest);
  Q.offerRetain(D, Create);
  return D;
}

Draft &MixingRule::noteWork(Draft &D, const Sighting &Work) {
  return D.dependsOn(Work.Route.Failure)
      .noteCall(Work.At, Q.callName(Work.At) + " runs in the created context");
}

bool MixingRule::reportLostState(EventId Create, const Mixture &M) {
  for (const Sighting &Work : M.Work)
    if (Work.Is == Sighting::RuntimeWork && Work.Other) {
      noteWork(warn(Create, "has its own copy of every __device__ variable, so "
                            "the runtime loses the values from before it")
                   .noteCall(Work.Other, Q.callName(Work.Other) +
                                             " runs in the primary context"),
               Work);
      return true;
    }
  for (const Sighting &Wrong : Q.seen(Sighting::WrongContext))
    if (Q.Events.does(Wrong.At, Effect::Execute) &&
        mixture(Terms[Wrong.Second].Origin) == &M) {
      noteWork(warn(Create, "is current when " + Q.resourceName(Wrong.Subject) +
                                " from another context runs, which fails")
                   .noteCall(Wrong.Cause, "the plan is made here"),
               Wrong);
      return true;
    }
  for (const Sighting &Work : M.Work)
    if (Q.Events.does(Work.At, Effect::SetDevice)) {
      warn(Create, "stops being current when the runtime selects a device, and "
                   "kernels loaded in it then fail to launch")
          .dependsOn(Work.Route.Failure)
          .noteCall(Work.At, Q.callName(Work.At) +
                                 " replaces it with the primary context");
      return true;
    }
  return false;
}

bool MixingRule::reportOutliving(EventId Create, const Mixture &M) {
  const Sighting &Work = M.Work.front();
  if (EventId Destroy = Q.DiesWithObject.lookup(Q.Events.site(Create))) {
    noteWork(warn(Create, "is used by " + library(Work.At) +
                              " and dies with an object, taking along whatever "
                              "else the runtime has allocated in it"),
             Work)
        .note(Q.written(Destroy), "it is destroyed here");
    return true;
  }
  for (const Sighting &Late : Q.seen(Sighting::UseAfterEnd)) {
    const Term &Victim = Terms[Late.Subject];
    if (Victim.Is != Term::Resource ||
        !Q.Events[Victim.Origin].Api->isRuntimeWork() ||
        mixture(Terms[Victim.Left].Origin) != &M)
      continue;
    warn(Create,
         "takes " + Q.resourceName(Late.Subject) + " of " +
             library(Victim.Origin) +
             " with it when it is destroyed, while that is still in use")
        .dependsOn(Late.Route.Failure)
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

void MixingRule::report(EventId Create, const Mixture &M) {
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

void MixingRule::checkPrimaryOnly(const Sighting &Work) {
  bool Swaps = Q.Events.does(Work.At, Effect::SetDevice);
  if (Swaps ? isSecondStart(Work) : !Q.Events.does(Work.At, Effect::PeerAccess))
    return;
  EventId Call = Q.written(Work.At);
  std::string Context = Q.named("created context", Work.Cause);
  Q.warn(Check::RequiresPrimary, Call,
         Q.callName(Call) +
             (Swaps ? " replaces " + Context +
                          " with the primary context, and kernels loaded "
                          "before then fail to launch"
                    : " needs the primary context, and fails while " + Context +
                          " is current"))
      .noteCall(Work.Cause, "the context is created here")
      .dependsOn(Work.Route.Failure)
      .noteCallers(Work.At, Call);
}

void MixingRule::check() {
  gatherWork();
  gatherLeftCurrent();
  for (auto [Start, Life, M] : zip(Q.Starts, Q.Lives, Mixtures)) {
    // The clearest witness needs no failure, and is real work in real code.
    auto Rank = [&](const Sighting &Work) {
      return std::tuple(Work.Route.Failure != NoEvent,
                        Q.E.scenario(Work.In) != nullptr,
                        Q.Events.does(Work.At, Effect::Free), Work.At, Work.In,
                        !Work.Other, Work.Is);
    };
    llvm::sort(M.Work, [&](const Sighting &A, const Sighting &B) {
      return Rank(A) < Rank(B);
    });
    if (!Life.IsPrimary)
      report(Start, M);
  }
  for (const Sighting &Work : Q.seen(Sighting::RuntimeWork))
    checkPrimaryOnly(Work);
}

void checkMixing(Inquiry &Q) { MixingRule(Q).check(); }

} // namespace cudactx::rules

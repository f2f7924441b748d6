// use-after-destroy: a context, or something made in it, is used after its end.

#include "rules/LateUses.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;

static void report(CheckContext &C, const Issue<UseAfterEnd> &Late) {
  bool IsOfPyCuda = C.Chains.isOfPyCuda(Late.Use);
  if (IsOfPyCuda && C.Chains.does(Late.Use, Effect::Free) &&
      C.dismiss(Late.Use, "PyCUDA frees nothing in a context that has ended"))
    return;
  const Term &Victim = C.Terms[Late.Victim];
  bool IsResource = Victim.Is == Term::Resource;
  bool IsReset = C.Chains.does(Late.End, Effect::Reset);
  bool IsRelease = C.Chains.does(Late.End, Effect::Release) ||
                   (C.Chains.does(Late.End, Effect::GreenDestroy) &&
                    Victim.Is != Term::Green);
  std::string After =
      IsResource ? "its context was destroyed" : "it was destroyed";
  StringRef EndNote = "the context is destroyed here";
  if (IsReset) {
    After = "the device was reset";
    EndNote = "the device is reset here";
  } else if (IsRelease) {
    After = IsResource ? "the last release of its context" : "its last release";
    EndNote = "the last reference is released here";
  }

  ChainId Call = C.written(Late.Use);
  std::string Name = victimName(C, Late);
  DiagnosticBuilder &D = C.warn(
      Late, Call,
      C.Chains.does(Late.Use, Effect::Destroy)
          ? Name + (IsOfPyCuda
                        ? " is detached twice, and the second call raises "
                          "\"cannot detach from invalid context\""
                        : " is destroyed twice, and the second call fails")
          : C.callName(Call) + " uses " + Name + " after " + After +
                ", which fails and may crash");
  if (Victim.Origin)
    D.note(C.written(Victim.Origin),
           IsResource ? "it is made here" : "it is created here");
  D.causedBy(C.Chains.site(Late.End))
      .assuming(premisesOf(C, Late))
      .noteFailure()
      .noteCall(Late.End, EndNote)
      .noteCallers(Late.Use, Call)
      .yieldsTo(Check::DestroyInDestructor, Call)
      .yieldsTo(Check::DestroyUnowned, Call);
  if (C.Chains.does(Late.Use, Effect::Destroy)) {
    D.fixWith(FixRequest::RemoveCall, Call)
        .toConfirm(Call, "the context is always destroyed before this call");
    return;
  }
  // The two can be swapped only in the function where their ways part.
  ChainId End = Late.End, Use = Late.Use;
  for (; C.Chains[End].Op == C.Chains[Use].Op && C.Chains[End].Inner;
       Use = C.Chains[Use].Inner)
    End = C.Chains[End].Inner;
  if (C.Chains[End].Op->Loc.isValid() && C.Chains[End].In == C.Chains[Use].In)
    D.fixWith(FixRequest::EndAfterUse, End, Use);
}

void checkUseAfterDestroy(CheckContext &C) {
  // Of the uses after one end the first is kept. Which arm of a branch comes
  // first says nothing, so a use in the function itself goes before one in a
  // callee that is more than a wrapper.
  IssueList<UseAfterEnd> Uses = findLateUses(C);
  std::multimap<unsigned, const Issue<UseAfterEnd> *> ByDepth;
  for (const Issue<UseAfterEnd> &Late : Uses) {
    unsigned Depth = 0;
    for (ChainId Link = Late.Use; Link && Link != C.wrapped(Late.Use);
         Link = C.Chains[Link].Inner)
      ++Depth;
    ByDepth.emplace(Depth, &Late);
  }
  for (const Issue<UseAfterEnd> *Late : make_second_range(ByDepth))
    report(C, *Late);
}

} // namespace cudactx::rules

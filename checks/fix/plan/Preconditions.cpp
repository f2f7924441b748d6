// Finds what the user must confirm before contexts become the primary one.

#include "fix/plan/Preconditions.h"

using namespace llvm;

namespace cudactx::fix {

using rules::ContextLifetime;
using End = ContextLifetime::End;

bool endsAt(const ContextLifetime &Lifetime, const Place &At) {
  return any_of(Lifetime.Ends,
                [&](const End &E) { return E.Call.place() == At; });
}

namespace {

class PreconditionChecker : ConvertedContexts {
public:
  PreconditionChecker(const Program &Prog, const rules::Report &Report,
                      const ConvertedContexts &Converted, FixPlan &Plan)
      : ConvertedContexts(Converted), Prog(Prog), Report(Report), Plan(Plan) {}

  void run();

private:
  void checkOtherDestroys();
  void checkHandle(const EditableCall &Call);
  void checkKernels(const ContextLifetime &Lifetime);

  const Program &Prog;
  const rules::Report &Report;
  FixPlan &Plan;
  std::set<const Variable *> Checked;
};

} // namespace

/// Looks for the destroys that may get the context by a way that no path shows.
void PreconditionChecker::checkOtherDestroys() {
  const Site &First = Starts.front().At;
  bool StaysLocal = all_of(Group, [](const ContextLifetime *L) {
    return L->Holders.empty() && !L->LeftCurrent && !L->Ends.empty() &&
           all_of(L->Ends, [&](const End &E) {
             return E.Call.Function == L->Start.Function;
           });
  });
  for (const Site &Destroy : Prog.findAll(First, [](auto &Op) {
         return (does(Op, Effect::Destroy) || does(Op, Effect::Detach)) &&
                !Op.Api->IsGuess;
       })) {
    bool IsNear = StaysLocal ? Destroy.Function == First.Function
                             : Destroy.Unit == First.Unit || Ends.empty();
    if (IsNear && none_of(Report.Contexts,
                          [&](auto &L) { return endsAt(L, Destroy.place()); }))
      Plan.confirm(Destroy.place(), "this destroy never gets the same context");
  }
  for (const UncompiledCall &Other : First.Unit->Spelling.UncompiledCalls)
    if (Source In = Starts.front().source();
        !Other.AlternativeOf && (In.isIn(Other.Loc, In->Range) || !StaysLocal))
      Plan.confirm(First.placeOf(Other.Loc),
                   Twine("this ") + (Other.IsCreate ? "create" : "destroy") +
                       ", which is not compiled here, is for another context");
}

void PreconditionChecker::checkHandle(const EditableCall &Call) {
  const Variable *Handle =
      Call->Args.empty() ? nullptr : Call.variable(Call.handle());
  if (!Handle || Handle->Is == Variable::Local ||
      !Checked.insert(Handle).second)
    return;
  bool IsWhole = Prog.Linked.isInExecutable(Call.At.Unit) &&
                 Prog.Linked.units().size() > 1;
  if (Handle->HasExternalMethods && Prog.Linked.units().size() == 1)
    Plan.confirm(Call.At.placeOf(Handle->Loc),
                 "no method that is defined in another file destroys '" +
                     Handle->Name + "'");
  for (const ContextLifetime *Lifetime : Group)
    if (Lifetime->HolderLent &&
        (!Handle->AccessLevel || Handle->Is == Variable::Global))
      Plan.confirm(
          *Lifetime->HolderLent,
          "the code out of sight that is called here does not destroy '" +
              Handle->Name + "'");
  if (Ends.empty() && !IsWhole &&
      (Handle->Is == Variable::Global ? !Handle->AccessLevel
                                      : !Handle->HasAllWrites))
    Plan.confirm(Call.At.placeOf(Handle->Loc),
                 "no other file destroys '" + Handle->Name + "'");
  // A function that reads the handle and then clears it gives the context away.
  for (const Access &Use : Handle->Accesses) {
    auto IsBeside = [&](const Access &Other) {
      return Other.At.File == Use.At.File && Other.BodyEnd == Use.BodyEnd;
    };
    if (Use.Is == Access::Null &&
        find_if(Handle->Accesses, IsBeside)->Is == Access::Read &&
        none_of(Handle->Accesses,
                [&](auto &Other) {
                  return IsBeside(Other) && Other.Is == Access::Copy;
                }) &&
        none_of(Call.syntax().Calls, [&](const ir::syntax::Call &C) {
          return C.Loc.File == Use.At.File &&
                 Span{Use.BodyBegin, Use.BodyEnd}.contains(C.Loc.Offset);
        }))
      Plan.confirm(Call.At.placeOf(Use.At),
                   "the code out of sight that is given the context here does "
                   "not destroy it");
  }
}

/// A new context has new __device__ variables and a new heap for its kernels.
void PreconditionChecker::checkKernels(const ContextLifetime &Lifetime) {
  for (const Site &Launch : Lifetime.RepeatedLaunches) {
    bool IsDefined = Launch.Op->Api->Handle >= 0 || Launch.Op->Callee;
    for (const ir::Unit *U : Prog.Linked.units()) {
      if (!Prog.Linked.mayBeLinked(Launch.Unit, U))
        continue;
      IsDefined |= is_contained(U->Spelling.Kernels, Launch.Op->Name);
      for (const KernelState &State : U->Spelling.KernelStates)
        Plan.confirm(
            Site{U}.placeOf(State.Loc),
            (State.Name.empty() ? "the device's heap"
                                : "'" + State.Name + "'") +
                " need not start afresh each time the context is made");
    }
    if (!IsDefined)
      Plan.confirm(Launch.place(),
                   "this kernel, which is out of sight, does not count on "
                   "__device__ variables that start afresh");
  }
}

void PreconditionChecker::run() {
  for (const ContextLifetime *Lifetime : Group) {
    append_range(Plan.Risks, Lifetime->Risks);
    checkKernels(*Lifetime);
  }
  checkOtherDestroys();
  for (const Site &Asks : Prog.findAll(Starts.front().At, [](const ir::Op &Op) {
         return Op.Api && Op.Api->has(api::IdentifiesContext);
       }))
    Plan.confirm(Asks.place(), "this need not tell contexts apart: all those "
                               "of a device get one id");
  for (const EditableCall &Call : Starts)
    checkHandle(Call);
  for (const EditableCall &Call : Ends)
    checkHandle(Call);
}

void confirmPreconditions(const Program &Prog, const rules::Report &Report,
                          const ConvertedContexts &Converted, FixPlan &Plan) {
  PreconditionChecker(Prog, Report, Converted, Plan).run();
}

} // namespace cudactx::fix

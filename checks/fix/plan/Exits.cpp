// Works out which call the exits of a function lack. Undoing.cpp places it.

#include "fix/plan/Planners.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::fix {

/// The argument of the outermost call that becomes argument \p Position of the
/// CUDA call.
static std::optional<int> traceArgument(ArrayRef<Site> Path, int Position) {
  for (const Site &Inner : reverse(Path.drop_front())) {
    Value Arg = Value::of(
        *Inner.Function,
        Inner.Op->Args[Position + Inner.Op->has(ir::Op::HasThis)].Expr);
    if (Arg.Root.Is != ir::Expr::Load ||
        Arg.Operands[0].Root.Is != ir::Expr::Local ||
        Arg.Operands[0].Root.Value >=
            int64_t(Inner.Function->Parameters.size()))
      return std::nullopt;
    Position = Arg.Operands[0].Root.Value - Inner.Function->HasThis;
  }
  return Position;
}

/// The function has no call that undoes it, so the driver's own is used.
static bool undoDirectly(FixPlan &Plan, Undoing &Owed) {
  const FixRequest &Request = Owed.Request;
  EditableCall Inner = Plan.findCuda(Request.Path.back());
  if (!Inner)
    return false;
  if (Request.Path.size() > 1 &&
      (!Inner->Api.IsGlobal || Inner.At.Op->Slot || !Inner->Api.Open.empty() ||
       none_of(Request.At.Unit->Files,
               [&](auto &F) { return F.Path == Inner.source().file(); })))
    return Plan.refuse(Request.At.place(),
                       "nothing in this function undoes what '" +
                           Request.At.Op->Name + "' does");
  Owed.ValidAt = Owed.Opener->Range.Begin;
  if (Request.IsOfStack || Request.Does == Effect::SetCurrent) {
    Owed.Ops = {popLike(Inner)};
    return true;
  }
  const api::Semantics &Api = *Inner.At.Op->Api;
  bool Retains = Api.Does == Effect::Retain;
  std::optional<int> Position =
      traceArgument(Request.Path, Retains ? Api.Device : Api.Handle);
  if (!Position || *Position >= int(Owed.Opener->Args.size()) ||
      !Owed.Opener->Args[*Position].IsPure ||
      (!Retains && Request.Path.size() > 1))
    return Plan.refuse(Request.At.place(), Twine("the ") +
                                               (Retains ? "device" : "handle") +
                                               " is not in reach here");
  Value Arg = Value::argument(Owed.Opener, *Position);
  Owed.Ops = {{Retains ? Operation::Release : Operation::Destroy,
               {Retains ? Arg : Arg.load(Owed.Opener.handle().Target)},
               Inner}};
  return true;
}

static bool undoLikeOthers(const Program &Prog, FixPlan &Plan, Undoing &Owed) {
  EditableCall Undo = Plan.find(Owed.Request.Undos.back());
  if (!Undo)
    return false;
  const ir::Op &Op = *Undo.At.Op;
  Owed.ValidAt = Undo->Range.Begin;
  Owed.Ops = {copyOf(Prog, Undo)};
  if (Undo.isOfDriver() && Owed.Request.IsOfStack && !Undo->Api.Pop.empty())
    Owed.Ops = {popLike(Undo, Owed.Ops[0].IsChecked)};
  else if (!all_of(Undo->Args, std::mem_fn(&Operand::IsPure)))
    return Plan.refuse(Undo.At.place(),
                       "the arguments of this call cannot be repeated");
  if (!Op.Api && Prog.reaches(Undo.At.Unit, Op, [](const ir::Op &Inner) {
        return Inner.Is == ir::Op::Free || does(Inner, Effect::Free);
      }))
    Plan.confirm(Undo.At.place(),
                 "the other exits may free what '" + Op.Name + "' frees");
  return true;
}

/// The function never undoes the call, and is to once its work is done.
static bool findLastWork(const Program &Prog, FixPlan &Plan, Undoing &Owed) {
  const EditableCall &Opener = Owed.Opener;
  if (!Opener->Success || Opener->IsBeforeSuccess || Opener->Success->IsBody)
    return Plan.refuse(Opener.At.place(),
                       "the work that follows this call is not in its block");
  for (const Node *Next : Owed.In.statementsOf(Opener->Success->Block))
    if (Next->Layout.Range.Begin >= Opener->Success->Range.Begin &&
        (!Owed.Last || Prog.findWork(Owed.In, Next->Layout.Range)))
      Owed.Last = Next;
  if (const ir::Op *Later = Prog.findWork(
          Owed.In, {Opener->Success->Block.End, Owed.In->Range.End}))
    return Plan.refuse(Owed.In.In.placeOf(Later->Loc),
                       "this call, in an outer block, may still need it");
  // A jump from earlier on would lead to the undoing of what was never done.
  Span Work{Opener->Success->Range.End, Owed.Last->Layout.Range.End};
  const std::vector<ir::Block> &Blocks = Opener.At.Function->Blocks;
  for (const ir::Block &B : Blocks)
    if (B.End.Is == ir::Terminator::Jump &&
        Owed.In.isIn(B.End.Loc, {Owed.In->Range.Begin, Work.Begin}) &&
        Owed.In.isIn(firstLocation(Blocks[B.End.Next]), Work))
      return Plan.refuse(Opener.At.placeOf(B.End.Loc),
                         "this jump leads past the call, into its work");
  findExits(Owed);
  return true;
}

static bool describe(const Program &Prog, FixPlan &Plan, Undoing &Owed) {
  const FixRequest &Request = Owed.Request;
  if (!(Owed.Opener = Plan.find(Request.At)))
    return false;
  Owed.In = Owed.Opener.source();
  append_range(Plan.Risks, Request.Risks);
  if (!Request.Undos.empty()) {
    for (const ir::Op *Op : Owed.In.operations(
             {Owed.Opener->Range.End, Request.Undos.back().Op->Loc.Offset}))
      if (Request.IsOfStack && does(*Op, Effect::SetCurrent))
        Plan.confirm(Request.At.placeOf(Op->Loc),
                     "the context that is set here is to be popped too");
    return undoLikeOthers(Prog, Plan, Owed);
  }
  if (Request.Is == FixRequest::UndoAfterWork &&
      !findLastWork(Prog, Plan, Owed))
    return false;
  if (Request.Does != Effect::SetDevice && Request.Does != Effect::SetCurrent)
    return undoDirectly(Plan, Owed);
  if (!Plan.findCuda(Request.At) || !Owed.Opener->Enclosing)
    return Plan.refuse(Request.At.place(),
                       "nothing can be put before this call");
  if (Request.Does == Effect::SetCurrent) {
    Plan.replace(
        Owed.Opener,
        {{Operation::Push, {Value::handle(Owed.Opener)}, Owed.Opener}});
    return undoDirectly(Plan, Owed);
  }
  auto [Save, Restore] = saveDevice(Plan, Owed.In, Owed.Opener);
  Plan.insert(Change::Before, Owed.In, *Owed.Opener->Enclosing, Save);
  Owed.Ops = {Restore};
  return true;
}

/// A set replaces the top, so it matters on which side of one the pop goes.
static void confirmOrderOfPop(const Program &Prog, FixPlan &Plan,
                              const Undoing &Owed) {
  const Site &Push = Owed.Request.At;
  Source In = sourceOf(Push);
  auto Sets = [&](const ir::Op *Op) {
    return Prog.reaches(Push.Unit, *Op, [](const ir::Op &Inner) {
      return does(Inner, Effect::SetCurrent);
    });
  };
  std::vector<const ir::Op *> Later =
      In.operations({Owed.Opener->Range.End, In->Range.End});
  if (auto Set = find_if(Later, Sets);
      Set != Later.end() &&
      any_of(In.operations({In->Range.Begin, Owed.Opener->Range.Begin}), Sets))
    Plan.confirm(Push.placeOf((*Set)->Loc),
                 "the pop belongs after this call, which sets a context");
}

Candidates planExits(const Program &Prog,
                     ArrayRef<const FixRequest *> Requests) {
  FixPlan Base(Prog);
  std::vector<Undoing> All;
  SmallVector<StringRef> Verbs;
  for (const FixRequest *Request : Requests) {
    All.emplace_back().Request = *Request;
    if (!describe(Prog, Base, All.back()))
      return {Base};
  }
  // What was done last is undone first.
  sort(All, [](const Undoing &A, const Undoing &B) {
    return std::pair(A.Opener->Range.Begin, A.Request.IsOfStack) >
           std::pair(B.Opener->Range.Begin, B.Request.IsOfStack);
  });
  for (const Undoing &Owed : All)
    if (StringRef Verb = Owed.Request.IsOfStack                ? "pop"
                         : Owed.Request.Does == Effect::Retain ? "release"
                         : Owed.Request.Does == Effect::Create ? "destroy"
                                                               : "restore";
        !is_contained(Verbs, Verb))
      Verbs.push_back(Verb);
  Base.Title = join(Verbs, " and ") +
               (Requests[0]->Does == Effect::SetDevice ? " the device"
                                                       : " the context") +
               " on every exit";
  for (const Undoing &Owed : All) {
    if (Owed.Request.IsOfStack)
      confirmOrderOfPop(Prog, Base, Owed);
    // The analysis knows a function by its name, which must then mean one
    // thing.
    for (const Site &Undo : Owed.Request.Undos)
      for (const Local &Other : Owed.In->Variables)
        if (Other.Name == Undo.Op->Name &&
            Other.DeclaredAt > Owed.Opener->Range.Begin) {
          Base.refuse(Undo.place(),
                      "a variable in this function is also named '" +
                          Other.Name + "'");
          return {Base};
        }
  }
  Base.IsBalanced = true;
  // Once only the other exits keep a reference, a caller may be seen to lose
  // it.
  Base.KeepsContract =
      Base.Risks.empty() && Requests[0]->Is == FixRequest::UndoAtExits &&
      !(Requests[0]->IsHandedOn && Requests[0]->Does == Effect::Retain);
  return planUndoings(Prog, Base, All);
}

} // namespace cudactx::fix

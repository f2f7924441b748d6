// The fixes that add, name, move or remove one statement.

#include "fix/plan/Devices.h"
#include "fix/plan/Planners.h"
#include <set>

using namespace llvm;

namespace cudactx::fix {

void removeCall(FixPlan &Plan, const EditableCall &Call, bool WithComment) {
  Source In = Call.source();
  if (!all_of(Call->Args, std::mem_fn(&Operand::IsPure)))
    Plan.refuse(Call.At.place(),
                "the arguments of this call have effects of their own");
  bool StandsAlone =
      Call.isStatement() && Call->Is != Call::Form::Assigned && !Call->Assigns;
  bool IsTested = Call->Enclosing && Call->Test;
  // Where the result is used, the call gives way to a success.
  if (!StandsAlone && !IsTested) {
    if (!Call.isOfDriver() || Call.At.Op->Api->Library != api::Driver ||
        Call.At.Op->Api->SucceedsOn != api::Success::Zero ||
        !Call->Api.Open.empty() ||
        !In.text({Call->Range.End, In->Range.End}).ltrim().starts_with(";"))
      Plan.refuse(Call.At.place(),
                  "the statement does more than make this call");
    return Plan.replace(Call, {});
  }
  const Statement &Own = IsTested        ? *Call->Enclosing
                         : Call->Wrapper ? *Call->Wrapper
                                         : Call->FullStmt;
  Plan.add({Change::Remove, In, &Own});
  if (IsTested)
    Plan.add({Change::Remove, In, &*Call->Test});
  // A comment above the last statement of a paragraph is about that statement.
  StringRef Rest =
      In.text({(IsTested ? *Call->Test : Own).CommentEnd, In->Range.End});
  StringRef NextLine = Rest.split('\n').second.split('\n').first.trim();
  if (WithComment && Own.CommentBegin && !Own.IsBody && !Own.IsLabelled &&
      (NextLine.empty() || NextLine.starts_with("}") ||
       NextLine.starts_with("/") || NextLine.starts_with("return") ||
       In.text({*Own.CommentBegin, Own.Lines.Begin})
           .contains_insensitive(does(*Call.At.Op, Effect::Reset) ? "reset"
                                                                  : "destroy")))
    Plan.edit(In.file(), {*Own.CommentBegin, Own.Lines.Begin}, "");
}

/// Whether the call is in a helper that others than the teardown may rely on.
static bool mayHaveOtherUsers(const Program &Prog, const Site &Call) {
  const ir::Function &In = *Call.Function;
  bool IsOfOneType =
      In.HasThis || (!In.Parameters.empty() && In.Parameters[0].Record &&
                     !In.Parameters[0].IsContext);
  bool TakesContext =
      any_of(In.Parameters, std::mem_fn(&ir::Parameter::IsContext));
  if (!TakesContext && (IsOfOneType || !does(*Call.Op, Effect::Reset)))
    return false;
  std::set<Place> Callers;
  for (const Site &Caller :
       Prog.findAll(Call, [&](const ir::Op &Op) { return Op.Callee == In.Id; }))
    Callers.insert(Caller.place());
  return Callers.size() > 1 || !(In.IsInternal || !In.IsPublic ||
                                 Prog.Linked.isInExecutable(Call.Unit));
}

Candidates planRemoval(const Program &Prog, const FixRequest &Request) {
  FixPlan Plan(Prog);
  Plan.Title = "remove the call of '" + Request.At.Op->Name + "'";
  Plan.Risks = Request.Risks;
  EditableCall Old = Plan.find(Request.At);
  if (!Old || Old->Is == Call::Form::Address) {
    Plan.refuse(Request.At.place(), "the function is not called here");
    return {Plan};
  }
  if (mayHaveOtherUsers(Prog, Request.At))
    Plan.confirm(Request.At.place(), "no other caller of '" +
                                         Request.At.Function->Name +
                                         "' needs this call");
  auto ReplacedBy = [&](const Operation &New, StringRef Title) {
    FixPlan Other = Plan;
    Other.Title = Title.str() + " in place of '" + Request.At.Op->Name + "'";
    Other.replace(Old, {New});
    return Other;
  };
  Candidates All{Plan};
  removeCall(All[0], Old, /*WithComment=*/true);
  if (Request.Waits) {
    All[0].confirm(
        Request.At.place(),
        "no work is in flight here, which only this call would wait for");
    return {ReplacedBy({Request.At.Op->Api->Library == api::Cudart
                            ? Operation::SynchronizeDevice
                            : Operation::Synchronize,
                        {},
                        Old},
                       "wait for the device"),
            All[0]};
  }
  // A destroy pops its context if that is current.
  if (does(*Request.At.Op, Effect::Destroy))
    All.push_back(ReplacedBy(popLike(Old), "pop the context"));
  return All;
}

Candidates planGuardName(const Program &Prog, const FixRequest &Request) {
  FixPlan Plan(Prog);
  Plan.Title = "name the guard, so that it lasts to the end of the block";
  const ir::Op &Constructs = *Request.At.Op;
  Source In = sourceOf(Request.At);
  ArrayRef<Temporary> Temporaries = Request.At.Unit->Spelling.Temporaries;
  const Temporary *Guard = find_if(Temporaries, [&](const Temporary &T) {
    return isSameLocation(T.Loc, Constructs.Loc);
  });
  if (!In || Guard == Temporaries.end()) {
    Plan.refuse(Request.At.place(),
                "a variable cannot simply be declared here");
    return {Plan};
  }
  Plan.edit(In.file(), Guard->Range, Guard->Text);
  auto Add = [&](Change::Kind Is, const ir::Op &Op, bool Keeps) {
    Site Call{Request.At.Unit, Request.At.Function, &Op};
    Operations Ops(Keeps, Operation::copy(Call));
    Change New{Is, In, nullptr, std::move(Ops), {Call}, Guard->Rest};
    New.IsImplicit = true;
    Plan.add(std::move(New));
  };
  Add(Change::Replace, Constructs, true);
  if (const ir::Op *Op = In.destructorOf(Constructs)) {
    Add(Change::Replace, *Op, false);
    Add(Change::Guard, *Op, true);
  }
  // It is no fault to pop or destroy a context that the caller has supplied.
  for (const ir::Op *Op : In.operations(Guard->Rest))
    if (!Op->has(ir::Op::Destructs) &&
        Prog.reaches(In.In.Unit, *Op, [](const ir::Op &Inner) {
          return does(Inner, Effect::Destroy) ||
                 does(Inner, Effect::SetCurrent);
        }))
      Plan.confirm(Request.At.placeOf(Op->Loc),
                   "the guard's context is still on the stack after this call");
  return {Plan};
}

Candidates planCondition(const Program &Prog, const FixRequest &Request) {
  FixPlan Plan(Prog);
  bool Pops = Request.Does == Effect::Pop;
  Plan.Title = Pops ? "pop the context only if it was pushed"
                    : "release the context only if it was retained";
  EditableCall Undo = Plan.find(Request.At), Opener = Plan.find(Request.Cause);
  if (!Undo || !Opener)
    return {Plan};
  Source In = Undo.source();
  const ir::Function &Function = *Request.At.Function;
  const Variable *Field =
      !Pops && Opener.isOfDriver() ? Opener.variable(Opener.handle()) : nullptr;
  bool IsInObject = Field && Field->Is == Variable::Field &&
                    Opener.handle().Target == Field->Name && Function.HasThis &&
                    Function.Owner == Request.Cause.Function->Owner &&
                    !In.lookUp(Field->Name, Undo->Range.Begin);
  if ((&Function != Request.Cause.Function && !IsInObject) ||
      (Undo->Is != Call::Form::Alone && Undo->Is != Call::Form::Tested) ||
      !Undo->Loop.empty()) {
    Plan.refuse(Request.At.place(),
                "this call cannot simply be put under a condition");
    return {Plan};
  }
  for (const ir::Op *Op :
       In.operations({std::max(Undo->FullStmt.Block.Begin, Opener->Range.End),
                      Undo->Range.Begin}))
    if (&Function == Request.Cause.Function && In.statementAt(Op->Loc.Offset) &&
        In.statementAt(Op->Loc.Offset)->Layout.Block.Begin ==
            Undo->FullStmt.Block.Begin &&
        Prog.reaches(In.In.Unit, *Op, [&](const ir::Op &Inner) {
          return does(Inner, Request.Does);
        }))
      Plan.refuse(Request.At.placeOf(Op->Loc),
                  "this call may be the one too many");
  Change Test{Change::OnlyIf, In, &Undo->FullStmt, {}, Undo};
  if (&Function != Request.Cause.Function) {
    // The handle tells, if it starts out null.
    Test.Condition = Value::handle(Opener).load(Field->Name);
    if (none_of(Field->Accesses, storesNull))
      Plan.refuse(Request.Cause.place(),
                  "'" + Field->Name + "' is not null until this call");
    Plan.add(std::move(Test));
    return {Plan};
  }
  size_t Depth = std::min(In.enclosing(Opener->Range.Begin).size(),
                          In.enclosing(Undo->Range.Begin).size());
  for (const ir::Op *Op : In.operations({Undo->Range.End, In->Range.End}))
    if (does(*Op, Request.Does) && In.enclosing(Op->Loc.Offset).size() < Depth)
      Plan.confirm(Request.At.placeOf(Op->Loc),
                   "this call needs no such condition");
  Value Flag = Plan.newFlag(In, Pops ? "pushed" : "retained");
  if (!Plan.insertOnSuccess(Opener, {Operation::setFlag(In, Flag, true)}))
    Plan.refuse(Request.Cause.place(),
                "no statement runs only if this call has succeeded");
  Test.Condition = Flag.load(Flag.Text);
  Plan.add(std::move(Test));
  return {Plan};
}

/// The members whose destructors make CUDA calls, last first.
static Operations emptyMembers(const Program &Prog, FixPlan &Plan,
                               const Source &In) {
  Operations Ops;
  const auto *Record = Prog.Linked.findRecord(In.In.Function->Owner);
  for (const ir::Field &Field :
       reverse(Record ? ArrayRef((*Record)->Fields) : ArrayRef<ir::Field>())) {
    const auto *Type = Prog.Linked.findRecord(Field.Record);
    ir::FunctionId Destructor =
        Type ? Prog.Linked.findFunction(Type->In, (*Type)->Destructor)
             : ir::NoFunction;
    if (Destructor == ir::NoFunction || !Prog.Graph.reachesCuda(Destructor))
      continue;
    auto It = find_if(In->Containers,
                      [&](const Container &C) { return C.Name == Field.Name; });
    if (It == In->Containers.end())
      Plan.refuse(In.In.place(), "'" + Field.Name +
                                     "' is destroyed after this call, and "
                                     "cannot be emptied before it");
    else
      Ops.emplace_back(Operation::assign({}, {})).Text =
          It->Name + "." + It->Method + "();";
  }
  return Ops;
}

Candidates planLaterEnd(const Program &Prog, const FixRequest &Request) {
  FixPlan Plan(Prog);
  Plan.Title = "free the resources before their context ends";
  EditableCall End = Plan.find(Request.At);
  if (!End)
    return {Plan};
  Source In = End.source();
  if (End->Is != Call::Form::Alone || End->Assigns ||
      Prog.leavesOnFailure(End)) {
    Plan.refuse(Request.At.place(),
                "the result of this call is used, so it cannot be moved");
    return {Plan};
  }
  Operation Moved = copyOf(Prog, End);
  Moved.Text = In.text(End->FullStmt.Range);
  Change Removal{Change::Remove, In, &End->FullStmt};
  if (!In.statementAt(Request.Cause.Op->Loc.Offset) &&
      In.In.Function->Is == ir::Function::Role::Destructor) {
    // To empty the members first is to end the context after their destructors.
    const Node *Outermost = In.enclosing(End->Range.Begin).front();
    Plan.insert(Change::Before, In, End->FullStmt,
                emptyMembers(Prog, Plan, In));
    if (Plan.Changes.empty() ||
        Prog.findWork(In, {Outermost->Layout.Range.End, In->Range.End - 1}))
      return {};
    Change Later{Change::Guard, In,  nullptr,
                 {Moved},       End, {End->Range.Begin, In->Range.End}};
    Removal.IsImplicit = Later.IsImplicit = true;
    Plan.add(std::move(Removal));
    Plan.add(std::move(Later));
    return {Plan};
  }

  // The call must do nothing else, and may pass only what does not touch it.
  if (Prog.reaches(In.In.Unit, *Request.At.Op, [&](const ir::Op &Op) {
        return &Op != Request.At.Op &&
               (Op.Is != ir::Op::Call ||
                !(Op.Api ? Op.Api->changesOwnership()
                         : Op.has(ir::Op::Logs) || Op.has(ir::Op::NoReturn)));
      }))
    return {};
  SmallVector<StringRef> Needed;
  for (const Operand &Arg : End->Args)
    append_range(Needed, namesIn(Arg.Text));
  Candidates All;
  for (const Node *Next : In.statementsOf(End->FullStmt.Block)) {
    Span Range = Next->Layout.Range;
    if (Range.Begin <= End->Range.Begin)
      continue;
    bool Touches = !Prog.findWork(In, Range) &&
                   any_of(namesIn(In.text(Range)), [&](StringRef Name) {
                     return is_contained(Needed, Name);
                   });
    if (Touches || Next->HasReturn || Next->HasJump ||
        Next->Layout.IsLabelled ||
        any_of(In.operations(Range), [&](const ir::Op *Op) {
          return Op->Is == ir::Op::Free ||
                 Prog.reaches(In.In.Unit, *Op, [](const ir::Op &Inner) {
                   return Inner.Api && Inner.Api->changesOwnership();
                 });
        }))
      break;
    if (Range.End <= Request.Cause.Op->Loc.Offset || !Prog.findWork(In, Range))
      continue;
    FixPlan &Later = All.emplace_back(Plan);
    Later.add(Removal);
    Later.insert(Change::After, In, Next->Layout, {Moved});
  }
  return All;
}

Candidates planTeardown(const Program &Prog, const FixRequest &Request) {
  FixPlan Plan(Prog);
  const ir::Function &Teardown = *Request.Cause.Function;
  bool Retains = Request.Does == Effect::Retain;
  Plan.Title = (Request.IsOfStack ? "pop"
                : Retains         ? "release"
                                  : "destroy") +
               (" the context in '" + Teardown.Name + "'");
  Source In = sourceOf(Request.Cause);
  EditableCall Start = Plan.findCuda(Request.Path.back());
  Place Where = Request.Cause.placeOf(Teardown.Loc);
  if (Start && (!In || In->Outline.empty() || !Start->Api.IsGlobal ||
                Teardown.Parameters.empty()))
    Plan.refuse(Where, "no call of the driver can be added to '" +
                           Teardown.Name + "'");
  if (Plan.Refusal)
    return {Plan};

  SmallVector<const Node *> Top = In.topStatements();
  const auto *Next = find_if(Top, [&](const Node *N) {
    return N->Leaves ||
           any_of(In.operations(N->Layout.Range), [&](const ir::Op *Op) {
             Value Freed = Value::of(Teardown, Op->Value);
             return (Op->Is == ir::Op::Free &&
                     Freed.Root.Is == ir::Expr::Load &&
                     Freed.Operands[0].Root.Is == ir::Expr::Local) ||
                    (Request.IsOfStack && Op->Api &&
                     Op->Api->changesOwnership());
           });
  });
  const Statement &At = (Next == Top.end() ? Top.back() : *Next)->Layout;
  auto Add = [&](FixPlan To, const Operation &Op) {
    To.insert(Next == Top.end() ? Change::After : Change::Before, In, At, {Op});
    return To;
  };
  if (Request.IsOfStack) {
    Plan.confirm(
        Where,
        "the object ends on the thread that made it, with its context current");
    return {Add(Plan, popLike(Start))};
  }

  Value Object = Value{"", {ir::Expr::Local}}.load(
      Teardown.HasThis ? "" : Teardown.Parameters[0].Name + "->");
  Value Pointer = Value::handle(Start);
  const Variable *Field = Start.variable(Start.handle());
  const auto *Record = Prog.Linked.findRecord(Teardown.Parameters[0].Record);
  bool IsField =
      Record && Field && any_of((*Record)->Fields, [&](const ir::Field &F) {
        return F.Id == static_cast<ir::Symbol>(Pointer.Root.Value);
      });
  std::optional<Value> Device =
      Retains && IsField
          ? findDevice(Prog, Start, {In, At.Range.End - 1, Field, Object})
          : std::nullopt;
  if (!IsField || (Retains && !Device)) {
    Plan.refuse(Where, "'" + Teardown.Name + "' cannot name the " +
                           (Retains ? "device" : "context"));
    return {Plan};
  }
  Value Handle =
      Object.field(Pointer.Root.Value).load(Object.Text + Field->Name);
  Operation Undo{Retains ? Operation::Release : Operation::Destroy,
                 {Retains ? *Device : Handle},
                 Start};
  Operation Tested = Undo;
  Tested.If = Handle;
  // A free function may be given an object whose set-up has failed.
  if (!Teardown.HasThis)
    return {Add(Plan, Tested)};
  return {Add(Plan, Undo), Add(Plan, Tested)};
}

} // namespace cudactx::fix

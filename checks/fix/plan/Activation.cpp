// Makes a context or a device current for work that lacks one.

#include "fix/plan/Planners.h"
#include <set>

using namespace llvm;

namespace cudactx::fix {

namespace {

/// Copies code from one function to another.
class Importer {
public:
  Importer(FixPlan &Plan, const Source &From, const Source &To, uint32_t Offset)
      : Plan(Plan), From(From), To(To), Offset(Offset) {}

  /// Whether the code means the same in its new place, once Declarations has
  /// the variables that are missing there.
  bool provide(const Needs &Uses, StringRef OnlyIn = {});
  Value map(const Value &Theirs) const;
  Operation map(Operation Theirs) const {
    for (Value &Arg : Theirs.Args)
      Arg = map(Arg);
    return Theirs;
  }

  Operations Declarations;

private:
  bool provide(const Local &Theirs);

  FixPlan &Plan;
  const Source &From, &To;
  const uint32_t Offset;
  std::set<uint32_t> Provided;
};

} // namespace

bool Importer::provide(const Local &Theirs) {
  const Local *Ours = To.lookUp(Theirs.Name, Offset);
  const Node *Declaration = From.statementAt(Theirs.DeclaredAt);
  if (Ours) {
    const Node *Own = To.statementAt(Ours->DeclaredAt);
    bool IsAlike =
        From.file() == To.file() && Ours->DeclaredAt == Theirs.DeclaredAt;
    IsAlike |= Own && Declaration
                   ? Own->IsLoop || To.text(Own->Layout.Range) ==
                                        From.text(Declaration->Layout.Range)
                   : !Own && !Declaration;
    // No other variable could be meant.
    IsAlike |=
        StringRef(Ours->Type).ends_with("*") &&
        count_if(To->Variables,
                 [&](const Local &V) { return V.Type == Ours->Type; }) == 1 &&
        !StringRef(Ours->Type).starts_with("void");
    if (!IsAlike)
      Plan.confirm(To.In.place(), "'" + Theirs.Name +
                                      "' is here what it is in '" +
                                      From.In.Function->Name + "'");
    return Ours->Type == Theirs.Type;
  }
  if (!Declaration || !Declaration->IsPure || To->DeclaresFirst ||
      is_contained(namesIn(To->Text), Theirs.Name) ||
      !From.text({Theirs.DeclaredAt, Declaration->Layout.Range.End})
           .contains('='))
    return false;
  // The declaration must be all that gives the variable its value.
  const ir::Function &F = *From.In.Function;
  auto IsAddress = [&, Number = From.numberOf(
                           Theirs.Name, Theirs.Scope.End - 1)](ir::ExprId Id) {
    return F.Exprs[Id].Is == ir::Expr::Local && F.Exprs[Id].Value == Number;
  };
  for (const ir::Op *Op :
       From.operations({Declaration->Layout.Range.End, From->Range.End}))
    if (IsAddress(Op->Dest) || IsAddress(Op->Value) ||
        any_of(Op->Args, [&](auto &Arg) { return IsAddress(Arg.Expr); }))
      return false;
  if (!Provided.insert(Declaration->Layout.Range.Begin).second)
    return true;
  if (!provide(Declaration->Uses))
    return false;
  Operation Copy = Operation::declare("", {});
  Copy.Text = From.text(Declaration->Layout.Range);
  Declarations.push_back(Copy);
  return true;
}

/// If \p OnlyIn is given, only the variables that it names are needed.
bool Importer::provide(const Needs &Uses, StringRef OnlyIn) {
  bool IsSameFile = From.file() == To.file();
  if ((Uses.This && !To->HasThis) ||
      (Uses.After && (!IsSameFile || Uses.After > Offset)))
    return false;
  return all_of(Uses.Locals, [&](uint32_t At) {
    auto It = find_if(From->Variables,
                      [&](const Local &V) { return V.DeclaredAt == At; });
    return It != From->Variables.end() &&
           ((!OnlyIn.empty() && !is_contained(namesIn(OnlyIn), It->Name)) ||
            provide(*It));
  });
}

/// A variable that the IR does not know by name becomes unknown.
Value Importer::map(const Value &Theirs) const {
  Value Ours{Theirs.Text, Theirs.Root};
  for (const Value &Operand : Theirs.Operands)
    Ours.Operands.push_back(map(Operand));
  if (Theirs.Root.Is != ir::Expr::Local || Theirs.Root.Value < 0)
    return Ours;
  StringRef Name = Theirs.Root.Value == 0 && From.In.Function->HasThis &&
                           From.In.Function->Is != ir::Function::Role::Lambda
                       ? "this"
                       : "";
  for (const Local &V : From->Variables)
    if (From.numberOf(V.Name, V.Scope.End - 1) == Theirs.Root.Value)
      Name = V.Name;
  if (std::optional<int64_t> Number = To.numberOf(Name, Offset)) {
    Ours.Root.Value = *Number;
    return Ours;
  }
  return {Theirs.Text};
}

namespace {

class ActivationPlanner {
public:
  ActivationPlanner(const Program &Prog, const FixRequest &Request,
                    const FixRequest::Model &Model, const Source &In,
                    const Node &First, const Node &Last)
      : Prog(Prog), Request(Request), Model(Model), In(In), First(First),
        Last(Last), Theirs(sourceOf(Model.Call)),
        Call(editableCallAt(Model.Call)),
        Names(Plan, Theirs, In, First.Layout.Range.Begin) {}

  Candidates run();

private:
  bool wouldTerminate(const Site &Copied) const;
  bool wouldTerminate(const Node &Copied) const;
  bool copyGuard();
  bool copyCall();
  bool writeCall();

  const Program &Prog;
  const FixRequest &Request;
  const FixRequest::Model &Model;
  const Source &In;
  const Node &First, &Last;
  const Source Theirs;
  const EditableCall Call;
  FixPlan Plan{Prog};
  Importer Names;
  Operations Opens, Closes;
};

} // namespace

/// Whether a copy of the call could throw in a function that must not.
bool ActivationPlanner::wouldTerminate(const Site &Copied) const {
  const ir::Function &Target = *In.In.Function;
  return Copied &&
         (Target.IsNoexcept || Target.Is == ir::Function::Role::Destructor) &&
         Prog.reaches(Copied.Unit, *Copied.Op, isThrow);
}

bool ActivationPlanner::wouldTerminate(const Node &Copied) const {
  return any_of(Theirs.operations(Copied.Layout.Range), [&](const ir::Op *Op) {
    return wouldTerminate({Theirs.In.Unit, Theirs.In.Function, Op});
  });
}

bool ActivationPlanner::copyGuard() {
  const ir::Op &Constructs = *Model.Call.Op;
  const Node *Declaration = Theirs.statementAt(Constructs.Loc.Offset);
  if (!Declaration || !Names.provide(Declaration->Uses) ||
      First.Layout.IsBody || !In->Labels.empty() ||
      any_of(Theirs->Variables, [&](const Local &V) {
        return Declaration->Layout.Range.contains(V.DeclaredAt) &&
               is_contained(In->Locals, V.Name);
      }))
    return false;
  Value Object = Plan.newLocal(In, "");
  auto Copy = [&](const ir::Op &Op) {
    Operation New{Operation::Copy, {Object}};
    New.Original = &Op;
    for (const ir::Argument &Arg : drop_begin(Op.Args))
      New.Args.push_back(Names.map(Value::of(*Model.Call.Function, Arg.Expr)));
    return New;
  };
  Opens = {Copy(Constructs)};
  Opens[0].Text = Theirs.text(Declaration->Layout.Range);
  if (const ir::Op *Op = Theirs.destructorOf(Constructs)) {
    Change Destructs{Change::Guard, In, &First.Layout, {Copy(*Op)}};
    Destructs.Scope = {First.Layout.Range.Begin, First.Layout.Block.End};
    Destructs.IsImplicit = true;
    Plan.add(std::move(Destructs));
  }
  return true;
}

/// The field or the global that the expression names, reads or compares.
static std::optional<int64_t> holderOf(const ir::Function &F, ir::ExprId Id) {
  const ir::Expr &E = F.Exprs[Id];
  if (E.Is == ir::Expr::Binary || E.Is == ir::Expr::Load)
    return holderOf(F, E.Left);
  if (E.Is == ir::Expr::Field || E.Is == ir::Expr::Global)
    return E.Value;
  return std::nullopt;
}

static std::optional<int64_t> holderOfHandle(const Site &At) {
  const ir::Op &Op = *At.Op;
  if (!Op.Api || Op.Api->Handle < 0)
    return std::nullopt;
  size_t Position = Op.Api->Handle + Op.has(ir::Op::HasThis);
  return Position < Op.Args.size()
             ? holderOf(*At.Function, Op.Args[Position].Expr)
             : std::nullopt;
}

/// A push of the model's context that runs only if that is set.
static std::optional<Site> findGuardedPush(const Program &Prog,
                                           const Site &Model) {
  std::optional<int64_t> Holder = holderOfHandle(Model);
  if (!Holder)
    return std::nullopt;
  for (const Site &Other : Prog.findAll(
           Model, [](const ir::Op &Op) { return does(Op, Effect::Push); }))
    for (const ir::Block &B : Other.Function->Blocks)
      if (B.End.Is == ir::Terminator::Branch &&
          holderOfHandle(Other) == Holder &&
          holderOf(*Other.Function, B.End.Value) == Holder &&
          any_of(Other.Function->Blocks[B.End.Next].Ops,
                 [&](const ir::Op &Op) { return &Op == Other.Op; }))
        return Other;
  return std::nullopt;
}

bool ActivationPlanner::copyCall() {
  const Node *Whole = Theirs.statementAt(Call->Range.Begin);
  Operation Open = copyOf(Prog, Call);
  // An early return is safe only before the function has done anything.
  bool MayReturn =
      In->ResultType == Theirs->ResultType &&
      In.In.Function->Result == Model.Call.Function->Result &&
      all_of(In->Outline, [&](const Node &Earlier) {
        return Earlier.Layout.Range.End > First.Layout.Range.Begin ||
               none_of(
                   In.operations(Earlier.Layout.Range), [](const ir::Op *Op) {
                     return Op->Is == ir::Op::Allocate ||
                            (Op->Is == ir::Op::Call && !Op->has(ir::Op::Logs));
                   });
      });
  bool IsWhole =
      Whole && Call->Success && !Call->IsBeforeSuccess && !Call->Assigns &&
      Call->Success->Range.Begin == Whole->Layout.Range.Begin &&
      !Whole->HasJump && (!Whole->HasReturn || MayReturn) &&
      !wouldTerminate(*Whole) &&
      // Its error handling may clean up after its own function.
      none_of(Theirs.operations(Whole->Layout.Range), [&](const ir::Op *Op) {
        return Op->Loc.Offset != Call->Loc.Offset &&
               Prog.reaches(Call.At.Unit, *Op, [](const ir::Op &Inner) {
                 return Inner.Is == ir::Op::Free || hasEffect(Inner);
               });
      });
  if (!all_of(Call->Args, std::mem_fn(&Operand::IsPure)))
    return false;
  if (IsWhole && Names.provide(Whole->Uses)) {
    Open.Text = Theirs.text(Whole->Layout.Range);
  } else if (Names.provide(Call->Uses)) {
    Open.Text = Call.alone();
    if (Model.Does == Effect::Push &&
        (!Call->Before.empty() || Call->Is != Call::Form::Alone))
      Plan.confirm(Request.At.place(), "the context is always valid here, as "
                                       "the fix does not check its push");
  } else {
    return false;
  }
  Opens = {Names.map(Open)};
  if (Request.StartsThread || (Model.Does != Effect::Push && !Model.Restores))
    return true;
  EditableCall Undo = editableCallAt(Model.Undo);
  if (!Undo)
    return false;
  Operation Close = copyOf(Prog, Undo);
  Close.Text = Undo.alone();
  Closes = {Undo.isOfDriver() && does(*Model.Undo.Op, Effect::Pop)
                ? popLike(Undo)
                : Names.map(Close)};
  return Names.provide(Undo->Uses, Closes[0].statementText());
}

/// The model's own call is no good as it is: it creates, or needs a variable
/// for what it restores.
bool ActivationPlanner::writeCall() {
  const api::Semantics &Api = *Model.Call.Op->Api;
  const Node *Whole = Theirs.statementAt(Call->Range.Begin);
  bool Selects = Api.Does == Effect::SetDevice;
  Value Arg = Value::argument(Call, Selects ? Api.Device : Api.Handle);
  if (Api.Does == Effect::Create)
    Arg = Arg.load(Call.handle().Target);
  auto Is = Selects ? Operation::SelectDevice
            : Request.StartsThread && !Call->Api.SetCurrent.empty()
                ? Operation::SetCurrent
                : Operation::Push;
  Operation Open{Is,
                 {Names.map(Arg)},
                 Call,
                 Whole && Prog.isRepeatable(Call) && !Whole->HasJump &&
                     !Whole->HasReturn && !Call->UsesLocals && !Call->Assigns &&
                     !wouldTerminate(*Whole) &&
                     Whole->Uses.After < First.Layout.Range.Begin &&
                     Theirs.file() == In.file()};
  if (Selects) {
    auto [Save, Restore] = saveDevice(Plan, In, Call);
    Opens = Save;
    Closes = {Restore};
  } else if (!Request.StartsThread) {
    Closes = {popLike(Call)};
  }
  Opens.push_back(Open);
  return Call->Args[Selects ? Api.Device : Api.Handle].IsPure &&
         Names.provide(Call->Uses, Open.callText());
}

Candidates ActivationPlanner::run() {
  Plan.Title = Model.Does == Effect::SetDevice ? "select the device"
                                               : "make the context current";
  Plan.Risks = Request.Risks;
  Plan.IsBalanced = true;
  bool IsWritten =
      Call && Call.isOfDriver() &&
      (Model.Does == Effect::Create ||
       (Model.Does == Effect::Push ? Request.StartsThread : Model.Restores));
  bool IsPossible =
      Theirs &&
      (Model.Call.Op->has(ir::Op::Constructs) ? copyGuard()
       : IsWritten ? writeCall()
                   : Call && Model.Does != Effect::Create && copyCall());
  if (!IsPossible) {
    Plan.refuse(Model.Call.place(),
                "this call cannot be copied to '" + In.In.Function->Name +
                    "', where its names mean something else or nothing");
    return {Plan};
  }
  for (const Site &Copied : {Model.Call, Model.Undo})
    if (wouldTerminate(Copied))
      Plan.confirm(Copied.place(), "this never throws in '" +
                                       In.In.Function->Name +
                                       "', where that would end the program");
  if (std::optional<Site> Guarded = findGuardedPush(Prog, Model.Call))
    Plan.confirm(Guarded->place(), "the context is never null in '" +
                                       In.In.Function->Name +
                                       "', though it is tested here");
  Opens.insert(Opens.begin(), Names.Declarations.begin(),
               Names.Declarations.end());
  if ((In->DeclaresFirst && First.IsDeclaration) ||
      (any_of(Opens, std::mem_fn(&Operation::Declares)) &&
       (In->DeclaresFirst || First.Layout.IsLabelled)))
    Plan.refuse(Request.At.place(), "no statement can be put before this one");
  Plan.insert(Change::Before, In, First.Layout, Opens);
  if (Closes.empty() || Plan.Refusal)
    return {Plan};
  Undoing Owed{In, Closes, First.Layout.Range.Begin, {}, &First.Layout, &Last};
  findExits(Owed);
  Candidates Plans = planUndoings(Prog, Plan, Owed);
  // Only a guard covers what the work throws.
  Owed.Request.IsSkippedByException = true;
  append_range(Plans, planUndoings(Prog, Plan, Owed));
  return Plans;
}

/// The first and the last statement of the innermost block that has them all.
static std::pair<const Node *, const Node *>
findRun(const Source &In, uint32_t Begin, uint32_t End) {
  std::pair<const Node *, const Node *> Run;
  for (auto [First, Last] : zip(In.enclosing(Begin), In.enclosing(End)))
    if (First->Layout.Block.Begin == Last->Layout.Block.Begin)
      Run = {First, Last};
  return Run;
}

Candidates planActivation(const Program &Prog, const FixRequest &Request) {
  Source In = sourceOf(Request.At);
  if (!In)
    return {};
  uint32_t At = Request.At.Op->Loc.Offset, Begin = At, End = At;
  // The work ends where the function obtains, stores or switches a context.
  Span Limits = In->Range;
  for (const ir::Op *Op : In.operations(In->Range)) {
    const ir::Expr &Dest = In.In.Function->Exprs[Op->Dest];
    bool Stores = (Dest.Is == ir::Expr::Field || Dest.Is == ir::Expr::Global) &&
                  Prog.Graph.isContextField(Dest.Value);
    if (!Stores &&
        !(Op->Api ? Op->Api->changesOwnership()
                  : Prog.reaches(In.In.Unit, *Op, [](const ir::Op &Inner) {
                      return Inner.Api && Inner.Api->Does >= Effect::Create &&
                             Inner.Api->Does <= Effect::Release;
                    })))
      continue;
    if (const Node *Other = In.statementAt(Op->Loc.Offset);
        Other && Other->Layout.Range.End <= At)
      Limits.Begin = std::max(Limits.Begin, Other->Layout.Range.End);
    else if (Other && Other->Layout.Range.Begin > At)
      Limits.End = std::min(Limits.End, Other->Layout.Range.Begin);
  }
  for (const ir::Op *Op : In.operations(Limits))
    if (!Op->has(ir::Op::Destructs) &&
        Prog.Graph.reachesCuda(In.In.Unit, *Op) &&
        In.statementAt(Op->Loc.Offset)) {
      Begin = std::min(Begin, Op->Loc.Offset);
      End = std::max(End, Op->Loc.Offset);
    }
  // Siblings are much alike, so a few are as good as all.
  constexpr size_t MostModels = 3;
  Candidates All;
  for (const FixRequest::Model &Model :
       ArrayRef(Request.Models).take_front(MostModels)) {
    // A selection that the function makes elsewhere is for this work alone.
    bool IsOwn = Model.Call.Function == Request.At.Function;
    auto Whole = findRun(In, Begin, End), Single = findRun(In, At, At);
    for (auto [First, Last] :
         {IsOwn ? Single : Whole,
          IsOwn || Whole == Single ? decltype(Single)() : Single})
      if (First)
        append_range(
            All,
            ActivationPlanner(Prog, Request, Model, In, *First, *Last).run());
  }
  return All;
}

Candidates planPush(const Program &Prog, const rules::Report &Report,
                    const FixRequest &Request) {
  FixPlan Plan(Prog);
  Plan.Title = "push the retained context";
  EditableCall Retain = Plan.findCuda(Request.At);
  if (!Retain)
    return {Plan};
  auto IsChecked = [&](const EditableCall &Call) {
    return Prog.isRepeatable(Call) && !Prog.leavesOnFailure(Call);
  };
  Value Handle = Value::contextOf(Retain);
  if (!Retain.handle().IsPure ||
      !Plan.insertOnSuccess(
          Retain, {{Operation::Push, {Handle}, Retain, IsChecked(Retain)}}))
    Plan.refuse(Request.At.place(),
                "no statement runs only if this call has succeeded");
  for (const ir::Op *Op : Retain.source().operations(
           {Retain->Range.End, Retain.source()->Range.End}))
    if (does(*Op, Effect::Push) || does(*Op, Effect::SetCurrent))
      Plan.confirm(
          Request.At.placeOf(Op->Loc),
          "the context is to stay current beyond what this call is for");
  FixPlan WithPops = Plan;
  bool IsReleasedHere = false;
  for (const rules::ContextLifetime &Lifetime : Report.Contexts)
    for (const rules::ContextLifetime::End &End : Lifetime.Ends)
      if (EditableCall Release = Lifetime.Start.Op == Request.At.Op
                                     ? WithPops.findCuda(End.Call)
                                     : EditableCall();
          Release && Release->Enclosing &&
          (!Request.StartsThread || End.Call.Function == Request.At.Function)) {
        WithPops.insert(Change::Before, Release.source(), *Release->Enclosing,
                        {popLike(Release, IsChecked(Release))});
        IsReleasedHere |= End.Call.Function == Request.At.Function;
      }
  if (!IsReleasedHere && !Request.StartsThread &&
      !Prog.Linked.isInExecutable(Request.At.Unit))
    for (FixPlan *Next : {&WithPops, &Plan})
      Next->confirm(Request.At.place(), "the callers of '" +
                                            Request.At.Function->Name +
                                            "' expect the push");
  return {WithPops, Plan};
}

} // namespace cudactx::fix

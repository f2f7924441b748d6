// Plans the fixes for Python. Each has its edits of the text, and beside them
// the changes of the IR by which it is verified.

#include "api/Python.h"
#include "fix/plan/Planners.h"
#include "fix/plan/PythonText.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudactx::fix {

constexpr const char *NotebookIsKept = "a notebook's lines are not rewritten";

/// A call of PyCUDA, whose argument is a context or the place for one.
static Operation callOfPyCuda(Effect Does, std::vector<Value> Args = {}) {
  auto Make = [](StringRef Name, std::optional<ir::Argument::Passing> Passed) {
    ir::Op Op{ir::Op::Call, ir::Op::System};
    Op.Api = api::pythonSemantics(Name, *api::findPythonRow(Name));
    Op.Name = Name.rsplit('.').second;
    if (Passed) {
      Op.Api->Handle = 0;
      Op.Args = {{ir::NoExpr, *Passed}};
    }
    return Op;
  };
  static const std::map<Effect, ir::Op> Calls = {
      {Effect::Retain, Make("pycuda.driver.Device().retain_primary_context",
                            ir::Argument::Scalar)},
      {Effect::Push, Make("pycuda.driver.Context().push", ir::Argument::Value)},
      {Effect::Pop, Make("pycuda.driver.Context().pop", std::nullopt)}};
  Operation Copy{Operation::Copy, std::move(Args)};
  Copy.Original = &Calls.at(Does);
  return Copy;
}

/// The context that a create or a retain has just given.
static Value contextOf(const Site &Call) {
  return Value::of(*Call.Function, Call.Op->Args[0].Expr).load("");
}

static void change(FixPlan &Plan, Change New) {
  New.IsImplicit = true;
  Plan.Changes.push_back(std::move(New));
}

namespace {

class PythonPlanner {
public:
  PythonPlanner(const Program &Prog, const rules::Report &Report,
                const FixRequest &Request)
      : Prog(Prog), Report(Report), Request(Request), At(Request.At),
        File(Prog, At) {}

  Candidates plan();

private:
  FixPlan &start(StringRef Title);
  void refuse(const Twine &Why) { start("").refuse(At.place(), Why); }
  std::vector<Site> copiesOf(const Site &Call) const;
  void convert(FixPlan &Plan, const Site &Create) const;
  void checkOtherMentions(FixPlan &Plan,
                          ArrayRef<const ir::Unit *> Changed) const;
  void planImport();
  void planRetain(bool Pops);
  void planFinally();
  void planUndoBeforeExits();
  void popAtEnd(FixPlan &Plan, StringRef Context, bool Pushes);
  void popAtExit(FixPlan &Plan, StringRef Context, bool Pushes);
  void planActivation();
  void planRemoval();

  const Program &Prog;
  const rules::Report &Report;
  const FixRequest &Request;
  const Site &At;
  const PythonFile File;
  /// The text of At and its statement, where that is a line of its own.
  const Call *Text = nullptr;
  const Node *Own = nullptr;
  Candidates All;
};

} // namespace

FixPlan &PythonPlanner::start(StringRef Title) {
  FixPlan &Plan = All.emplace_back(Prog);
  Plan.Title = Title;
  if (Request.Is != FixRequest::CreateToRetain)
    Plan.Risks = Request.Risks;
  return Plan;
}

/// One call in the source may be lowered in several functions.
std::vector<Site> PythonPlanner::copiesOf(const Site &Call) const {
  std::vector<Site> Found;
  for (ir::FunctionId F : Prog.Graph.order()) {
    ir::Defined<ir::Function> Body = Prog.Linked[F];
    for (const ir::Block &B : Body->Blocks)
      for (const ir::Op &Op : B.Ops)
        if (Site Next{Body.In, Body.Item, &Op};
            Op.Api && Op.Loc.Offset == Call.Op->Loc.Offset &&
            Op.Name == Call.Op->Name && Next.place() == Call.place())
          Found.push_back(Next);
  }
  return Found;
}

void PythonPlanner::convert(FixPlan &Plan, const Site &Create) const {
  Value Place = Value::of(*Create.Function, Create.Op->Args[0].Expr);
  Operations Ops{callOfPyCuda(Effect::Retain, {Place}),
                 callOfPyCuda(Effect::Push, {Place.load("")})};
  change(Plan, {Change::Replace, {Create}, nullptr, std::move(Ops), {Create}});
  Plan.Creates.push_back(Create.place());
  for (const rules::ContextLifetime &Lifetime : Report.Contexts)
    if (Lifetime.Start.Op == Create.Op)
      append_range(Plan.Risks, Lifetime.Risks);
}

void PythonPlanner::checkOtherMentions(
    FixPlan &Plan, ArrayRef<const ir::Unit *> Changed) const {
  bool LoadsModules = false;
  for (const ir::Unit *U : Changed) {
    StringRef Code = U->Spelling.Bodies.front().Text;
    LoadsModules |= Code.contains("import_module(");
    for (const Call &Other : U->Spelling.Calls) {
      if (Other.Is != Call::Form::InMacro)
        continue;
      if (Place Where = Site{U}.placeOf(Other.Loc);
          !StringRef("\"'").contains(Code[Other.Loc.Offset]))
        Plan.refuse(Where, "the name 'autoinit' is also used here");
      else
        Plan.confirm(Where, "this string need not name the module");
    }
  }
  for (const ir::Unit *U : Prog.Linked.units())
    for (const Call &Other : U->Spelling.Calls)
      if (LoadsModules && U->IsPython && Other.Is == Call::Form::Address &&
          !is_contained(Changed, U))
        Plan.confirm(Site{U}.placeOf(Other.Loc),
                     "this module is never loaded by its name");
}

/// One module that still imports autoinit would put its context on top, so all
/// that can meet in a process change together.
void PythonPlanner::planImport() {
  if (At.Op->Name != "pycuda.autoinit")
    return refuse("'" + At.Op->Name + "' has no form for the primary context");
  auto IsMention = [](const Call &C) { return C.Is == Call::Form::Address; };
  StringSet<> Targets;
  SetVector<const ir::Unit *> Changed;
  auto Meets = [&](const ir::Unit *U) {
    return any_of(U->Targets, [&](StringRef T) { return Targets.contains(T); });
  };
  Changed.insert(File.source().In.Unit);
  for (size_t I = 0; I < Changed.size(); ++I) {
    Targets.insert(Changed[I]->Targets.begin(), Changed[I]->Targets.end());
    for (const ir::Unit *U : Prog.Linked.units())
      if (U->IsPython && Meets(U) && any_of(U->Spelling.Calls, IsMention))
        Changed.insert(U);
  }
  FixPlan &Plan = start("import the primary context");
  for (const ir::Unit *U : Changed)
    for (const Call &Mention : make_filter_range(U->Spelling.Calls, IsMention))
      Plan.edit(U->Files.front().Path, Mention.Range, "autoprimaryctx");
  checkOtherMentions(Plan, Changed.getArrayRef());
  for (const rules::ContextLifetime &Lifetime : Report.Contexts)
    if (Lifetime.Start.Op->Name == At.Op->Name && Meets(Lifetime.Start.Unit))
      convert(Plan, Lifetime.Start);
}

/// With \p Pops, a detach of the current context becomes a pop.
void PythonPlanner::planRetain(bool Pops) {
  StringRef Name = Text->Api.CalleeName;
  bool IsDefault = StringRef(At.Op->Name).ends_with("make_default_context");
  if (!IsDefault && (Name != "make_context" ||
                     StringRef(Text->Api.Prefix).ends_with("Device") ||
                     StringRef(At.Op->Name).ends_with("gl.make_context")))
    return refuse("only the 'make_context' of a device can be replaced");
  bool IsAssigned = Text->Is == Call::Form::Assigned && Own;
  const Node *Function = File.functionAt(At.Op->Loc.Offset);
  bool IsReturned =
      Own && Function &&
      File.text(*Own) == "return " + File.source().text(Text->Range).str() &&
      !is_contained(namesIn(File.text(*Function)), "context");
  if (!IsAssigned && !IsReturned && Text->Is != Call::Form::Alone)
    return refuse(File.source()->Outline.empty()
                      ? NotebookIsKept
                      : "the context is not assigned on a line of its own");
  if (File.source().text(Text->Range).contains('#'))
    return refuse("the call has a comment inside");
  FixPlan &Plan = start("retain the primary context");
  std::string New = "retain_primary_context()";
  if (IsDefault)
    New = File.source()
              .text({Text->Loc.Offset, Text->Range.End})
              .split('(')
              .first.str() +
          "(lambda device: device." + New + ")";
  Plan.edit(File.source().file(), {Text->Loc.Offset, Text->Range.End},
            IsAssigned || IsReturned ? New : New + ".push()");
  if (IsAssigned)
    File.insertAfter(Plan, *Own, Text->Status + ".push()");
  if (IsReturned) {
    Plan.edit(File.source().file(),
              {Own->Layout.Range.Begin, Text->Range.Begin}, "context = ");
    File.insertAfter(Plan, *Own,
                     "context.push()" + File.source()->Newline +
                         Own->Layout.Indent + "return context");
  }
  if (any_of(Text->Args, [](const Operand &Flags) {
        StringRef Given = Flags.Text;
        Given.consume_front("flags=");
        return Given != "0" &&
               (!Given.ends_with(".SCHED_AUTO") || Given.contains('|'));
      }))
    Plan.confirm(At.place(), "the context can do without its flags: PyCUDA "
                             "cannot set those of the primary context");
  for (const Site &Create : copiesOf(At))
    convert(Plan, Create);

  for (const auto &End : Report.Contexts[Request.Lifetime].Ends) {
    if (End.Waits)
      Plan.confirm(End.Call.place(), "nothing relies on this call to wait for "
                                     "the work in the context");
    PythonFile Other(Prog, End.Call);
    const Call *Detach = Other ? Other.callAt(End.Call.Op->Loc) : nullptr;
    uint32_t Offset = End.Call.Op->Loc.Offset;
    if (!Pops || End.Where != rules::ContextLifetime::End::Current ||
        End.TakesOthers || !Detach || Detach->Api.CalleeName != "detach" ||
        Other.source().text(Detach->Range).contains('#') ||
        any_of(Plan.Edits, [&](const Edit &E) {
          return E.Offset == Offset && E.File == Other.source().file();
        }))
      continue;
    Plan.edit(Other.source().file(), {Offset, Detach->Range.End}, "pop()");
    change(Plan, {Change::Replace,
                  {End.Call},
                  nullptr,
                  {callOfPyCuda(Effect::Pop)},
                  {End.Call}});
  }
}

/// The call that undoes it moves to a `finally` clause.
void PythonPlanner::planFinally() {
  const Site &Undo = Request.Undos.front();
  SmallVector<const Node *> Rest = File.after(*Own);
  const Node *Last = File.statementAt(Undo.Op->Loc.Offset);
  if (Undo.place().File != At.place().File || !is_contained(Rest, Last) ||
      Last == Rest.front() || Last->Leaves ||
      any_of(Request.Undos,
             [&](auto &Other) { return !(Other.place() == Undo.place()); }))
    return;
  Span Body{Rest.front()->Layout.Range.Begin, Last->Layout.Range.Begin};
  // The clause may run before any of the body has.
  StringRef Code = File.text(*Last);
  const Call *Undoing = File.callAt(Undo.Op->Loc);
  if (any_of(namesIn(Undoing && Undoing->Is == Call::Form::Assigned
                         ? File.source().text(Undoing->Range)
                         : Code),
             [&](StringRef Name) { return File.binds(Name, Body); }))
    return;
  FixPlan &Plan = start("undo it on every exit");
  Plan.KeepsContract = Plan.IsBalanced = true;
  if (!Undo.Op->Api ||
      (Undoing && Undoing->Is == Call::Form::Expression && Code.contains('\n')))
    Plan.confirm(Undo.place(),
                 "all that this statement does is right on every exit");
  File.wrap(Plan, Own->Layout.Lines.End, *Last, "", "");
  // In a generator's `finally`, the new exits are those of the `with`.
  const ir::Syntax &Ours = At.Unit->Spelling;
  for (const InlinedBody &Inlined : Ours.InlinedBodies)
    if (At.placeOf(Inlined.Yield).File == At.place().File &&
        Body.contains(Inlined.Yield.Offset) && !Ours.Bodies.empty())
      change(Plan, {Change::Catch,
                    {At, &Ours.Bodies.front()},
                    nullptr,
                    {Operation::copy(Undo)},
                    {},
                    Inlined.Range});
  if (!Plan.Changes.empty() || At.Op->Loc.File != 0)
    return;
  change(Plan, {Change::Remove, File.source(), &Last->Layout});
  change(Plan, {Change::Guard,
                File.source(),
                nullptr,
                {Operation::copy(Undo)},
                {},
                Body});
}

void PythonPlanner::planUndoBeforeExits() {
  const Site &Undo = Request.Undos.back();
  const Call *Undoing = At.Op->Loc.File || Undo.Op->Loc.File
                            ? nullptr
                            : File.callAt(Undo.Op->Loc);
  const Source &In = File.source();
  if (!Undoing || Request.IsSkippedByException)
    return;
  StringRef Line = In.text(Undoing->Range);
  SmallVector<StringRef> Known = namesIn(In.text({0, Own->Layout.Range.End}));
  if (Line.contains('\n') || !all_of(namesIn(Line), [&](StringRef Name) {
        return is_contained(Known, Name) &&
               !File.binds(Name, {Own->Layout.Range.End, Undoing->Range.Begin});
      }))
    return;
  FixPlan &Plan = start("undo it on every exit");
  Plan.KeepsContract = Plan.IsBalanced = true;
  for (const FixRequest::Exit &Exit : Request.Exits) {
    if (!Exit.IsFaulty)
      continue;
    const Node *Leaving = File.statementAt(Exit.At->Offset);
    // The end of the function is in its last statement.
    if (!Leaving || !Exit.IsAlways ||
        (!Leaving->Leaves &&
         Exit.At->Offset + 1 == Leaving->Layout.Range.End) ||
        Prog.findWork(In, Leaving->Layout.Range)) {
      Plan.refuse(At.placeOf(*Exit.At),
                  "no call can be added before this exit");
      return;
    }
    if (any_of(Plan.Changes,
               [&](const Change &C) { return C.At == &Leaving->Layout; }))
      continue;
    File.insertBefore(Plan, *Leaving, Line);
    change(Plan,
           {Change::Before, In, &Leaving->Layout, {Operation::copy(Undo)}});
  }
}

void PythonPlanner::popAtExit(FixPlan &Plan, StringRef Context, bool Pushes) {
  const Source &In = File.source();
  SmallVector<const Node *> Imports = In.topStatements();
  erase_if(Imports, [&](const Node *S) {
    StringRef Code = File.text(*S);
    return !(Code.starts_with("import ") || Code.starts_with("from ")) ||
           Code.contains("__future__") || !S->Layout.StartsLine ||
           S->Layout.Range.End > At.Op->Loc.Offset;
  });
  if (none_of(Imports,
              [&](const Node *S) { return File.text(*S) == "import atexit"; }))
    File.insertBefore(Plan, Imports.empty() ? *Own : *Imports.front(),
                      "import atexit");
  std::string Push =
      Context.str() + ".push()" + In->Newline + Own->Layout.Indent;
  File.insertAfter(Plan, *Own,
                   (Pushes ? Push : "") + "atexit.register(" + Context +
                       ".pop)");
  static const ir::Op Registers{ir::Op::AtExit};
  Operations Added{{Operation::Copy}};
  Added[0].Original = &Registers;
  if (Pushes)
    Added.insert(Added.begin(), callOfPyCuda(Effect::Push, {contextOf(At)}));
  change(Plan, {Change::After, In, &Own->Layout, std::move(Added)});
}

/// Pops when the block of At ends, and with \p Pushes pushes after At.
void PythonPlanner::popAtEnd(FixPlan &Plan, StringRef Context, bool Pushes) {
  const Source &In = File.source();
  SmallVector<const Node *> Rest = File.after(*Own);
  if (Rest.empty() || Context.empty() || Context.contains('(') ||
      At.Op->Loc.File || !Rest.back()->Layout.StartsLine) {
    Plan.refuse(At.place(), "the code does not show where its work ends");
    return;
  }
  Span Body{Rest.front()->Layout.Range.Begin, Rest.back()->Layout.Range.End};
  const Node *Function = File.functionAt(At.Op->Loc.Offset);
  // What a module defines may be called, or run at exit, when it has ended.
  if (!Function &&
      (any_of(Rest, std::mem_fn(&Node::IsDeclaration)) ||
       !At.Unit->Bindings.empty() || In.text(Body).contains("atexit")))
    return popAtExit(Plan, Context, Pushes);
  if (File.binds(Context, Body) || In.text(Body).contains("yield")) {
    Plan.refuse(At.place(), "'" + Context + "' may be gone when its work ends");
    return;
  }
  SmallVector<const Node *> Around = In.enclosing(At.Op->Loc.Offset);
  const Node *Parent = Around.size() > 1 ? Around.rbegin()[1] : nullptr;
  if (Context.contains('.') ||
      (Parent != Function && !File.text(*Parent).starts_with("if __name__")) ||
      (!Prog.findAll(At,
                     [](const ir::Op &Op) {
                       return Op.Is == ir::Op::AtExit || Op.Is == ir::Op::Spawn;
                     })
            .empty() &&
       !Request.StartsThread))
    Plan.confirm(At.place(), "nothing pops the context, or works in it, after "
                             "this block");
  std::string Push = Pushes ? Context.str() + ".push()" : "";
  std::string Pop = Context.str() + ".pop()";
  if (Pushes)
    change(Plan, {Change::After,
                  In,
                  &Own->Layout,
                  {callOfPyCuda(Effect::Push, {contextOf(At)})}});
  File.wrap(Plan, Own->Layout.Lines.End, *Rest.back(), Push, Pop);
  change(Plan,
         {Change::Guard, In, nullptr, {callOfPyCuda(Effect::Pop)}, {}, Body});
}

/// The whole body of the function runs in the context of a model.
void PythonPlanner::planActivation() {
  const Source &In = File.source();
  const Node *Function = File.functionAt(At.Op->Loc.Offset);
  if (!Function || At.Op->Loc.File || File.text(*Function).contains("yield"))
    return;
  SmallVector<const Node *> Body = In.statementsOf(Function[1].Layout.Block);
  Body.erase(Body.begin(), find_if_not(Body, std::mem_fn(&Node::IsPure)));
  for (const FixRequest::Model &Model : Request.Models) {
    const ir::Op &Op = *Model.Call.Op;
    PythonFile Theirs(Prog, Model.Call);
    const Call *Spelled = Theirs ? Theirs.callAt(Op.Loc) : nullptr;
    if (!Op.Api || Op.Api->Library != api::PyCuda || Body.empty() ||
        !Body.front()->Layout.StartsLine || !Body.back()->Layout.StartsLine)
      continue;
    std::string Context;
    if (Op.Api->has(api::PopsAtExit) && In->ImportedContexts.size() == 1)
      Context = In->ImportedContexts.front();
    else if (Spelled)
      Context =
          Model.Does == Effect::Push ? Spelled->Api.Prefix : Spelled->Status;
    bool IsField = StringRef(Context).starts_with("self.") &&
                   At.Function->HasThis &&
                   At.Function->Owner == Model.Call.Function->Owner;
    bool IsGlobal = Model.Call.Function->IsModuleBody &&
                    Model.Call.Unit == At.Unit &&
                    !is_contained(namesIn(File.text(*Function)), Context);
    if (Context.empty() ||
        !(IsField || IsGlobal || Op.Api->has(api::PopsAtExit)) ||
        File.binds(Context, IsField ? Body.front()->Layout.Block
                                    : Function->Layout.Range))
      continue;
    if (StringRef(Context).contains("autoinit") &&
        any_of(Report.Diagnostics, [&](const rules::Diagnostic &D) {
          return D.Request.Is == FixRequest::CreateToRetain &&
                 D.Request.At.Op->Name == Op.Name;
        }))
      return refuse("the import that it would name is to be fixed first");
    FixPlan &Plan = start("push the context for the work");
    Plan.IsBalanced = true;
    // A sibling may have a test that its context exists.
    if (IsField && Model.Does == Effect::Push)
      if (auto Around = Theirs.source().enclosing(Op.Loc.Offset);
          Around.size() > 1 &&
          Theirs.text(*Around.rbegin()[1]).starts_with("if"))
        Plan.confirm(Model.Call.place(), "'" + Context + "' is never None");
    File.wrap(Plan, Body.front()->Layout.Lines.Begin, *Body.back(),
              Context + ".push()", Context + ".pop()");
    Value Handle = IsField && Model.Does == Effect::Push
                       ? Operation::copy(Model.Call).Args.front()
                       : Value();
    change(Plan, {Change::Before,
                  In,
                  &Body.front()->Layout,
                  {callOfPyCuda(Effect::Push, {Handle})}});
    // The push has the place of the first operation, so the guard covers it.
    change(Plan,
           {Change::Guard,
            In,
            nullptr,
            {callOfPyCuda(Effect::Pop)},
            {},
            {Body.front()->Layout.Range.Begin, Body.back()->Layout.Range.End}});
    return;
  }
}

void PythonPlanner::planRemoval() {
  if (Text->Is != Call::Form::Alone || At.Op->Loc.File)
    return refuse("the call is not a statement of its own");
  FixPlan &Plan = start("remove the call");
  File.remove(Plan, *Own);
  change(Plan, {Change::Remove, File.source(), &Own->Layout});
}

Candidates PythonPlanner::plan() {
  if (!File)
    return {};
  Text = File.callAt(At.Op->Loc);
  Own = File.statementAt(At.Op->Loc.Offset);
  bool IsOfPyCuda = At.Op->Api && At.Op->Api->Library == api::PyCuda;
  bool Converts = Request.Is == FixRequest::CreateToRetain;
  if (Converts && IsOfPyCuda && At.Op->Api->has(api::PopsAtExit)) {
    planImport();
  } else if (Converts && IsOfPyCuda && Text) {
    planRetain(/*Pops=*/true);
    planRetain(/*Pops=*/false);
  } else if (Converts) {
    refuse("only PyCUDA's own calls are rewritten");
  } else if (!Own) {
    refuse(File.source()->Outline.empty() ? NotebookIsKept
                                          : "the call shares its line");
  } else if (Request.Is == FixRequest::UndoAtExits && !Request.Undos.empty()) {
    planFinally();
    planUndoBeforeExits();
    // A status is tested before there is anything to undo.
    if (!IsOfPyCuda)
      std::reverse(All.begin(), All.end());
  } else if (Request.Is == FixRequest::Activate) {
    planActivation();
  } else if (Text && Request.Is == FixRequest::RemoveCall) {
    planRemoval();
  } else if (Text && IsOfPyCuda && Request.Is == FixRequest::PushAfterRetain) {
    popAtEnd(start("push the context after the retain"), Text->Status, true);
  } else if (Text && IsOfPyCuda && Request.Is == FixRequest::UndoAfterWork) {
    popAtEnd(start("pop the context after its work"),
             Request.Does == Effect::Push ? Text->Api.Prefix : Text->Status,
             false);
  }
  return std::move(All);
}

Candidates planPython(const Program &Prog, const rules::Report &Report,
                      const FixRequest &Request) {
  return PythonPlanner(Prog, Report, Request).plan();
}

} // namespace cudactx::fix

// Places a call so that it runs on the exits of a function that lack it.

#include "fix/plan/Planners.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::fix {

namespace {

enum class Method : uint8_t {
  /// A call before each of a few returns and throws.
  AtFewExits,
  /// The call goes behind the label that the jumps lead to.
  BehindLabel,
  /// Like AtFewExits, and also before the jumps that pass the call.
  AtJumps,
  /// It takes the place of the function's own calls.
  Guard,
  Catch,
  /// A guard that acts where none of those calls has run.
  GuardWithFlag,
  CleanupLabel,
  AtAllExits,
};

/// Beyond the first number a guard or a label is better, and beyond the second
/// nobody would want the patch.
constexpr size_t FewExits = 4, MostExits = 60;

class UndoPlanner {
public:
  UndoPlanner(const Program &Prog, FixPlan &Plan, const Undoing &Owed,
              const Program::OpSet &TableClears)
      : Prog(Prog), Plan(Plan), Owed(Owed), Request(Owed.Request), In(Owed.In),
        Ops(Owed.Ops), TableClears(TableClears),
        Begin(Owed.First ? Owed.First->Range.Begin : Owed.Opener->Range.Begin) {
    for (const Site &Undo : Request.Undos)
      End = std::max(End, Undo.Op->Loc.Offset);
    if (Owed.Last)
      End = Owed.Last->Layout.Range.End;
  }

  bool run(Method How);

private:
  bool refuse(const ir::Location &At, const Twine &Why) {
    return Plan.refuse(In.In.placeOf(At), Why);
  }
  /// For a method that does not apply, and so has nothing to tell the user.
  bool skip() { return Plan.refuse({}, ""); }
  bool isValidAt(uint32_t Offset) const;
  const Node *findFree(uint32_t Until, bool Reaching = true) const {
    return Prog.findFree(In, Ops.back().statementText(), {Begin, Until},
                         Reaching, TableClears);
  }
  const ir::Terminator *jumpAt(const ir::Location *At) const;
  const ir::Location &targetOf(const ir::Terminator &Jump) const;
  bool passesUndo(const ir::Terminator &Jump) const;
  bool isUndoneByHandler(const ExitStatement &Throw) const;
  bool addFlag();
  void undoAfterLast();
  bool hasUndoneBefore(const Statement &Exit) const;
  bool undoBefore(const ExitStatement &Exit);
  bool mayNeedContext(Span Code) const;
  bool undoAtExits(Method How);
  bool moveBehindLabel();
  bool canRemoveUndos(Span Scope) const;
  bool addGuard(bool HasFlag);
  bool addCatch();

  const Program &Prog;
  FixPlan &Plan;
  const Undoing &Owed;
  const FixRequest &Request;
  const Source &In;
  Operations Ops;
  const Program::OpSet &TableClears;
  /// From the call that opens it to the last that undoes it.
  const uint32_t Begin;
  uint32_t End = 0;
};

} // namespace

bool UndoPlanner::isValidAt(uint32_t Offset) const {
  return all_of(Ops, [&](const Operation &Op) {
    return In.meansTheSame(Op.statementText(), Owed.ValidAt, Offset);
  });
}

const ir::Terminator *UndoPlanner::jumpAt(const ir::Location *At) const {
  for (const ir::Block &B : In.In.Function->Blocks)
    if (&B.End.Loc == At && B.End.Is == ir::Terminator::Jump)
      return &B.End;
  return nullptr;
}

const ir::Location &UndoPlanner::targetOf(const ir::Terminator &Jump) const {
  return firstLocation(In.In.Function->Blocks[Jump.Next]);
}

bool UndoPlanner::passesUndo(const ir::Terminator &Jump) const {
  const ir::Location &Loc = targetOf(Jump);
  const Node *Undo = In.statementAt(End);
  return !End ||
         (Jump.Loc.Offset < End &&
          !In.isIn(Loc,
                   {Begin, Undo && !Owed.Last ? Undo->Layout.Range.End : End}));
}

/// Makes Ops depend on a new variable, which tells whether they are owed.
bool UndoPlanner::addFlag() {
  bool Pops = Ops.back().Is == Operation::Pop || Request.IsOfStack;
  Value Flag = Plan.newFlag(In, Pops ? "pushed" : "held");
  Operation Set = Operation::setFlag(In, Flag, true);
  Operation Clear = Operation::setFlag(In, Flag, false);
  if (Owed.First)
    Plan.insert(Change::Before, In, *Owed.First, {Set});
  else if (!Plan.insertOnSuccess(Owed.Opener, {Set}))
    return refuse(Owed.Opener->Loc,
                  "no statement runs only if this call has succeeded");
  for (const Site &Undo : Request.Undos)
    if (const Node *At = In.statementAt(Undo.Op->Loc.Offset))
      Plan.insert(Change::Before, In, At->Layout, {Clear});
  if (Owed.Last)
    Plan.insert(Change::After, In, Owed.Last->Layout, {Clear});
  for (Operation &Op : Ops)
    Op.If = Flag.load(Flag.Text);
  return true;
}

void UndoPlanner::undoAfterLast() {
  if (Owed.Last && !Owed.Last->Leaves)
    Plan.insert(Change::After, In, Owed.Last->Layout, Owed.Ops);
}

/// Whether the statements that lead straight to \p Exit have called the
/// program's own function for the undoing, more often than its partner.
bool UndoPlanner::hasUndoneBefore(const Statement &Exit) const {
  const ir::Op *Undo = Ops.back().Original;
  if (!Undo || Undo->Api || !Owed.Opener)
    return false;
  int Excess = 0;
  for (const Node *Around : In.enclosing(Exit.Range.Begin))
    for (const Node *Earlier : In.statementsOf(Around->Layout.Block))
      if (Span Range = Earlier->Layout.Range;
          Range.Begin > Begin && Range.End <= Around->Layout.Range.Begin)
        for (const ir::Op *Op : In.operations(Range))
          if (In.statementAt(Op->Loc.Offset) == Earlier)
            Excess += (Op->Callee == Undo->Callee) -
                      (Op->Callee == Owed.Opener.At.Op->Callee && Op->Callee);
  return Excess > 0;
}

bool UndoPlanner::undoBefore(const ExitStatement &Exit) {
  const Statement *At = &Exit.FullStmt;
  if (!isValidAt(At->Range.Begin))
    return refuse(Exit.Loc, "what '" + Ops[0].statementText() +
                                "' names is not in reach at this exit");
  if (hasUndoneBefore(*At))
    Plan.confirm(In.In.placeOf(Exit.Loc), "'" + Ops.back().Original->Name +
                                              "' may be called twice here");
  bool Ends = !Request.IsOfStack && Request.Does != Effect::SetDevice;
  bool NeedsIt = any_of(In.operations(At->Range), [&](const ir::Op *Op) {
    return Op->has(ir::Op::Destructs) &&
           Prog.Graph.reachesCuda(In.In.Unit, *Op);
  });
  if (Exit.IsThrow && Prog.findWork(In, At->Range))
    return refuse(Exit.Loc,
                  "this throw makes a call that may need the context");
  if (!Exit.ObjectScope.empty() &&
      (!Exit.ObjectScope.contains(End) || (Ends && NeedsIt)))
    Plan.confirm(In.In.placeOf(Exit.Loc),
                 "the objects that this exit destroys do not need the context");
  if (Prog.findWork(In, Exit.Value)) {
    Plan.insert(Change::BeforeReturn, In, *At, Ops);
    return !In->ResultType.empty() ||
           refuse(Exit.Loc, "this exit makes a call that may need the context");
  }
  // The exit's own block may free what the call is made through.
  if (const Node *Free = findFree(At->Range.Begin)) {
    if (Free->Layout.Block.Begin != At->Block.Begin)
      return refuse(Exit.Loc,
                    "what the call needs may have been freed by here");
    At = &Free->Layout;
  }
  Plan.insert(Change::Before, In, *At, Ops);
  return true;
}

/// No goto may enter the scope of a variable-length array, or of a variable
/// with a clean-up function or, in C++, an initialiser.
static bool barsJumps(const Source &In) {
  return In->HasLambdas || StringRef(In->Text).contains("cleanup(") ||
         any_of(In->Variables, [](const Local &V) {
           StringRef Size = StringRef(V.Type).split('[').second;
           return !Size.empty() && !isDigit(Size[0]) && Size[0] != ']';
         });
}

/// Whether a `try` around the throw has a later `catch (...)` that undoes it.
bool UndoPlanner::isUndoneByHandler(const ExitStatement &Throw) const {
  return any_of(In.enclosing(Throw.Loc.Offset), [&](const Node *Around) {
    StringRef Text = In.text(Around->Layout.Range);
    return Text.starts_with("try") &&
           any_of(Request.Undos, [&](const Site &Undo) {
             SmallVector<const Node *> Outer =
                 In.enclosing(Undo.Op->Loc.Offset);
             return Outer.size() > 1 && Outer.rbegin()[1] == Around &&
                    Outer.back()->Layout.Block.Begin > Throw.Loc.Offset &&
                    In.text({Around->Layout.Range.Begin,
                             Outer.back()->Layout.Block.Begin})
                        .rtrim(" \t\r\n{")
                        .ends_with("(...)");
           });
  });
}

/// Whether the code does more than to end or pop other contexts.
bool UndoPlanner::mayNeedContext(Span Code) const {
  auto Works = [&](const ir::Op &Op) {
    if (!Op.Api)
      return Prog.isOpaque(In.In.Unit, Op) && !Op.has(ir::Op::NoReturn);
    return !is_contained({Effect::Destroy, Effect::Release, Effect::Pop},
                         Op.Api->Does);
  };
  return any_of(In.operations(Code), [&](const ir::Op *Op) {
    return !In.isImplicitDestructor(*Op) &&
           Prog.reaches(In.In.Unit, *Op, Works);
  });
}

bool UndoPlanner::undoAtExits(Method How) {
  SmallVector<const ExitStatement *> Exits;
  bool IsMixed = false, HasJumps = false;
  const Node *Final = In.topStatements().back();
  for (const FixRequest::Exit &Next : Request.Exits) {
    const ir::Terminator *Jump = jumpAt(Next.At);
    // What is owed at an earlier exit was left over by a loop's last round.
    const std::optional<Statement> &Success =
        Owed.First ? std::nullopt : Owed.Opener->Success;
    uint32_t From = !Success                       ? Begin
                    : Owed.Opener->IsBeforeSuccess ? Success->Range.Begin
                                                   : Success->Range.End;
    if (!Next.IsFaulty || (Jump && Next.At->Offset < From) ||
        (Jump &&
         (!passesUndo(*Jump) || (How != Method::AtJumps && !Owed.Last))) ||
        (How == Method::AtJumps && !Next.IsAlways && !Jump))
      continue;
    const ExitStatement *Exit = In.exitAt(*Next.At);
    if (Exit && Exit->IsThrow && isUndoneByHandler(*Exit))
      continue;
    if (!Exit && Next.At->Offset >= Final->Layout.Range.End &&
        How != Method::CleanupLabel) {
      // The function ends with no return statement.
      IsMixed |= !Next.IsAlways;
      Exits.push_back(nullptr);
      continue;
    }
    bool CanJump =
        Exit && How == Method::CleanupLabel && !Exit->IsJump &&
        !Exit->IsThrow &&
        (Exit->IsInMacro ? StringRef(Exit->MacroDefinition).starts_with("(")
                         : Exit->Value.empty() == In->ResultType.empty());
    // What follows the label may still need the context.
    if (Jump && How == Method::AtJumps && End &&
        mayNeedContext(
            {std::max(End + 1, targetOf(*Jump).Offset), In->Range.End}) &&
        In.text(Exit ? Exit->FullStmt.Range : Span()).starts_with("goto") &&
        Request.IsOfStack)
      return skip();
    if (!CanJump && (!Exit || Exit->IsInMacro))
      return refuse(*Next.At,
                    "this exit hides in a macro, where no call can be added");
    if (!is_contained(Exits, Exit))
      Exits.push_back(Exit);
    IsMixed |= !Next.IsAlways;
    HasJumps |= Jump != nullptr;
  }
  if (Request.IsSkippedByException || (Exits.empty() && !Owed.Last) ||
      (How == Method::AtJumps && (!HasJumps || Owed.Last)) ||
      (How == Method::AtFewExits && (Exits.size() > FewExits || IsMixed)) ||
      (How == Method::AtAllExits && Exits.size() <= FewExits && !IsMixed))
    return skip();
  if (Exits.size() > MostExits)
    return refuse(Exits[0]->Loc, "this is one of " + Twine(Exits.size()) +
                                     " exits that lack it");
  if (How == Method::CleanupLabel &&
      (In->HasExceptions || barsJumps(In) ||
       !isValidAt(Final->Layout.Range.End - 1) || Exits.empty() ||
       (In->ResultType.empty()
            ? In.In.Function->Result != ir::Function::ResultKind::Void
            : !Final->Leaves) ||
       (Exits.size() <= FewExits &&
        none_of(Exits, std::mem_fn(&ExitStatement::IsInMacro)))))
    return skip();
  undoAfterLast();
  if (IsMixed && !addFlag())
    return false;
  for (const ExitStatement *Exit : Exits)
    if (const Node *Free = Exit ? nullptr : findFree(In->Range.End))
      Plan.insert(Change::Before, In, Free->Layout, Ops);
    else if (!Exit)
      Plan.insert(Change::After, In, Final->Layout, Ops);
    else if (How == Method::CleanupLabel && !Exit->IsJump && !Exit->IsThrow)
      Plan.insert(Change::AtLabel, In, Exit->FullStmt, Ops);
    else if (!undoBefore(*Exit))
      return false;
  return true;
}

bool UndoPlanner::moveBehindLabel() {
  EditableCall Undo = Request.Undos.size() == 1
                          ? editableCallAt(Request.Undos[0])
                          : EditableCall();
  if (!Undo || Undo->Is != Call::Form::Alone || Undo->Assigns ||
      Prog.leavesOnFailure(Undo) || Ops[0].Like.At.Op != Undo.At.Op)
    return skip();
  // A jump from before the create would destroy nothing, which no check
  // reports.
  if (Request.Does == Effect::Create && !Request.IsOfStack &&
      any_of(In->Outline, [&](const Node &Earlier) {
        return Earlier.HasJump &&
               Earlier.Layout.Range.End <= Request.At.Op->Loc.Offset;
      }))
    return skip();
  for (const Node *Next : In.statementsOf(Undo->FullStmt.Block))
    if (Next->Layout.Range.Begin > Undo->Range.Begin) {
      if (!Next->Layout.IsLabelled)
        break;
      Operation Moved = copyOf(Prog, Undo);
      Moved.Text = In.text(Undo->FullStmt.Range);
      Plan.add({Change::Remove, In, &Undo->FullStmt});
      Plan.insert(Change::Before, In, Next->Layout, {Moved});
      return true;
    }
  return skip();
}

/// Whether a guard for the scope does all that the function's own calls do.
bool UndoPlanner::canRemoveUndos(Span Scope) const {
  if (Owed.Last)
    return !Prog.findWork(In, {End, Scope.End});
  return all_of(Request.Undos, [&](const Site &Undo) {
    EditableCall Call = editableCallAt(Undo);
    // A pop cannot fail after its push, so its error handling may go.
    bool IsPlainPop = Call && Call.isOfDriver() && does(*Undo.Op, Effect::Pop);
    if (!Call || Call->Is != Call::Form::Alone ||
        (IsPlainPop ? Call.handle().Value != 0 || Call->Assigns
                    : !Call->Before.empty()) ||
        !Scope.contains(Call->Range.Begin) ||
        Undo.Op->Name != Ops[0].Like.At.Op->Name)
      return false;
    auto Block = In.statementsOf(Call->FullStmt.Block);
    uint32_t Until =
        Block.back()->Leaves ? Call->FullStmt.Block.End : Scope.End;
    return !Prog.findWork(In, {Call->FullStmt.Range.End, Until});
  });
}

bool UndoPlanner::addCatch() {
  if (Owed.First || !Owed.Opener->Success)
    return skip();
  for (Operation &Op : Ops)
    Op.IsChecked = false;
  auto From = [&](const Statement &First, bool IsIncluded) {
    SmallVector<const Node *> Rest = In.statementsOf(First.Block);
    erase_if(Rest, [&](const Node *N) {
      return N->Layout.Range.Begin < First.Range.Begin + !IsIncluded ||
             (!Request.IsHandedOn && End && N->Layout.Range.End > End);
    });
    return Rest;
  };
  SmallVector<const Node *> Rest =
      From(*Owed.Opener->Success, Owed.Opener->IsBeforeSuccess);
  // The call may be all that a condition guards.
  bool IsConditional = Rest.empty();
  if (IsConditional)
    Rest = From(In.enclosing(Begin).front()->Layout, false);
  if (Rest.empty() || !In->HasExceptions || !Rest[0]->Layout.StartsLine)
    return skip();
  if (IsConditional && !addFlag())
    return false;
  Change Try{Change::Catch, In, &Rest[0]->Layout, Ops};
  Try.Scope = {Rest[0]->Layout.Range.Begin, Rest.back()->Layout.CommentEnd};
  // The new block must not hide a variable from the code after it.
  bool IsNamedLater = any_of(In->Variables, [&](const Local &V) {
    return Try.Scope.contains(V.DeclaredAt) && V.Scope.End > Try.Scope.End &&
           is_contained(namesIn(In.text({Try.Scope.End, V.Scope.End})), V.Name);
  });
  if (IsNamedLater || !In->Labels.empty() ||
      In.text(Try.Scope).count("#if") != In.text(Try.Scope).count("#endif") ||
      !isValidAt(Try.Scope.Begin))
    return skip();
  Plan.add(std::move(Try));
  return true;
}

bool UndoPlanner::addGuard(bool HasFlag) {
  if (!In->HasLambdas || !In->Labels.empty() ||
      (!Owed.First && !Owed.Opener->Success) ||
      StringRef(Ops[0].statementText()).contains("return"))
    return skip();
  // An exception from the guard's destructor would end the process.
  if (any_of(Ops, [&](const Operation &Op) {
        return Op.Original && Prog.reaches(In.In.Unit, *Op.Original, isThrow);
      }))
    return skip();
  for (Operation &Op : Ops)
    Op.IsChecked = false;
  if (Request.IsHandedOn || (Request.Undos.empty() && !Owed.Last))
    return skip();
  const Statement *At = Owed.First ? Owed.First : &*Owed.Opener->Success;
  bool IsBefore = Owed.First || Owed.Opener->IsBeforeSuccess;
  Span Scope{IsBefore ? At->Range.Begin : At->Range.End, At->Block.End};
  if (!HasFlag) {
    if (At->IsBody || At->IsLabelled || !isValidAt(Scope.Begin) ||
        !canRemoveUndos(Scope))
      return skip();
    for (const Site &Undo : Request.Undos)
      Plan.add({Change::Remove, In, &editableCallAt(Undo)->FullStmt});
  } else {
    At = &In.enclosing(Begin).front()->Layout;
    Scope = {At->Range.Begin, At->Block.End};
    if (!isValidAt(Scope.Begin))
      return skip();
    undoAfterLast();
    if (!addFlag())
      return false;
  }
  Change Guard{Change::Guard, In, At, Ops};
  Guard.Scope = Scope;
  Plan.add(std::move(Guard));
  return true;
}

bool UndoPlanner::run(Method How) {
  if (In.enclosing(Begin).empty())
    return skip();
  // These put the call behind everything else that an exit does.
  if (How >= Method::Guard && How <= Method::CleanupLabel &&
      findFree(In->Range.End, /*Reaching=*/false))
    return skip();
  switch (How) {
  case Method::BehindLabel:
    return moveBehindLabel();
  case Method::Guard:
  case Method::GuardWithFlag:
    return addGuard(How == Method::GuardWithFlag);
  case Method::Catch:
    return addCatch();
  default:
    return undoAtExits(How);
  }
}

Candidates planUndoings(const Program &Prog, const FixPlan &Base,
                        ArrayRef<Undoing> All) {
  SmallVector<Program::OpSet> TableClears;
  for (const Undoing &Owed : All)
    TableClears.push_back(Prog.findTableClears(Owed.Ops.back().Like.At));
  Candidates Plans;
  for (Method How : {Method::AtFewExits, Method::BehindLabel, Method::AtJumps,
                     Method::Guard, Method::Catch, Method::GuardWithFlag,
                     Method::CleanupLabel, Method::AtAllExits}) {
    FixPlan Plan = Base;
    for (auto [Owed, Clears] : zip_equal(All, TableClears))
      if (!UndoPlanner(Prog, Plan, Owed, Clears).run(How))
        break;
    if (!Plan.Refusal || !Plan.Refusal->Message.empty())
      Plans.push_back(std::move(Plan));
  }
  return Plans;
}

void findExits(Undoing &Owed) {
  Span Range{Owed.First ? Owed.First->Range.Begin
                        : Owed.Opener->Success->Range.End,
             Owed.Last->Layout.Range.End};
  const Source &In = Owed.In;
  Owed.Request.Exits.clear();
  auto Add = [&](const ir::Location &Loc) {
    if (In.isIn(Loc, Range))
      Owed.Request.Exits.push_back(
          {&Loc, /*IsAlways=*/true, /*IsFaulty=*/true});
  };
  for (const ir::Block &B : In.In.Function->Blocks) {
    for (const ir::Op &Op : B.Ops)
      if (Op.Is == ir::Op::Throw)
        Add(Op.Loc);
    if (B.End.Is == ir::Terminator::Return || B.End.Is == ir::Terminator::Jump)
      Add(B.End.Loc);
  }
}

Operation copyOf(const Program &Prog, const EditableCall &Call) {
  Operation Copy = Operation::copy(Call.At);
  Copy.Like = Call;
  bool IsWhole = Call->Is == Call::Form::Alone && !Call->Assigns &&
                 !Call->UsesLocals && Prog.isRepeatable(Call) &&
                 !Prog.leavesOnFailure(Call);
  Copy.IsChecked = IsWhole;
  Copy.Text = IsWhole || StringRef(Call->Api.Open).starts_with(",")
                  ? Call.source().text(Call->FullStmt.Range).str()
                  : Call.alone();
  return Copy;
}

std::pair<Operations, Operation> saveDevice(FixPlan &Plan, const Source &In,
                                            const EditableCall &Like) {
  Value Saved = Plan.newLocal(In, "previous_device");
  return {{Operation::declare("int", Saved, Value::constant(0, "0")),
           {Operation::SaveDevice, {Saved.spelled("&" + Saved.Text)}, Like}},
          {Operation::SelectDevice, {Saved.load(Saved.Text)}, Like}};
}

} // namespace cudactx::fix

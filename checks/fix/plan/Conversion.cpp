// Converts created contexts to the primary context, at all their calls or none.

#include "fix/plan/Devices.h"
#include "fix/plan/Planners.h"
#include "fix/plan/Preconditions.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace cudactx::fix {

using rules::ContextLifetime;
using End = ContextLifetime::End;

/// The context, and every one that shares a call with it at any remove.
static std::vector<const ContextLifetime *>
findGroup(const rules::Report &Report, size_t First) {
  std::vector<const ContextLifetime *> Group{&Report.Contexts[First]};
  for (size_t Next = 0; Next < Group.size(); ++Next)
    for (const ContextLifetime &Other : Report.Contexts)
      if (!is_contained(Group, &Other) &&
          (Other.Start.place() == Group[Next]->Start.place() ||
           any_of(Other.Ends, [&](const End &E) {
             return endsAt(*Group[Next], E.Call.place());
           })))
        Group.push_back(&Other);
  return Group;
}

namespace {

/// The choices in which the plans for one group of contexts differ.
struct Choices {
  /// Name the device by a variable of the program's, if one seems to have it.
  bool ReusesDevice = true;
  /// For a context that is the primary already: pop it if it is current.
  bool Pops = true;
};

class Converter {
public:
  Converter(const Program &Prog, const rules::Report &Report,
            ArrayRef<const ContextLifetime *> Group, Choices Chosen)
      : Plan(Prog), Prog(Prog), Report(Report), Group(Group), Chosen(Chosen),
        IsPrimary(Group.front()->IsPrimary) {}

  bool run();

  FixPlan Plan;
  std::vector<EditableCall> Starts;

private:
  bool findSites();
  bool addMacroUses();
  bool checkCreate(const EditableCall &Start);
  std::optional<Value> flagsOf(const EditableCall &Start);
  bool isOnlyUsedByCreates(const Variable &V) const;
  void dropIfUnused(const EditableCall &Start, int Position);
  bool dropImmediatePop(const EditableCall &Start);
  void convertStart(const EditableCall &Start);
  std::optional<Value> deviceAt(const EditableCall &Destroy);
  Operations endWith(const EditableCall &Destroy, const End &Facts,
                     const Value &Handle, std::optional<Value> Device,
                     bool IsChecked);
  void convertEnd(const EditableCall &Destroy, const End &Facts);
  void convertEndByHelper(const EditableCall &Destroy, const End &Facts,
                          const std::optional<Value> &Device);
  bool isOnlySet() const;

  const Program &Prog;
  const rules::Report &Report;
  ArrayRef<const ContextLifetime *> Group;
  const Choices Chosen;
  const bool IsPrimary;
  std::vector<std::pair<EditableCall, End>> Ends;
  /// The handle beside which the plan declares a variable for the device.
  const Variable *KeptBeside = nullptr;
  int64_t KeptLocal = 0;
  std::set<const Variable *> Edited;
  /// The creates that are not popped at once.
  std::set<const ir::Op *> Pushing;
};

} // namespace

/// A macro may make its call twice, as in `if (call) report(call)`.
static bool isSameCall(const Site &A, const Site &B) {
  return A.Function == B.Function && A.place() == B.place();
}

bool Converter::findSites() {
  for (const ContextLifetime *Lifetime : Group) {
    if (Lifetime->IsPrimary != IsPrimary)
      return Plan.refuse(Lifetime->Start.place(),
                         "the context from here goes to the same destroy");
    if (Lifetime->Obstacle)
      return Plan.refuse(Lifetime->Obstacle->At, Lifetime->Obstacle->Message);
    if (none_of(Starts,
                [&](auto &Old) { return isSameCall(Old.At, Lifetime->Start); }))
      Starts.push_back(Plan.findCuda(Lifetime->Start));
    for (const End &New : Lifetime->Ends) {
      if (!does(*New.Call.Op, Effect::Destroy))
        continue;
      auto Known = find_if(
          Ends, [&](auto &Old) { return isSameCall(Old.first.At, New.Call); });
      if (Known == Ends.end()) {
        EditableCall InMacro = macroCallAt(New.Call);
        Ends.emplace_back(InMacro ? InMacro : Plan.findCuda(New.Call), New);
        Ends.back().first.At = New.Call;
      } else if (Known->first.At.Op == New.Call.Op) {
        End &Old = Known->second;
        Old.Where = Old.Where == New.Where ? Old.Where : End::Unknown;
        Old.SeenDestroyed |= New.SeenDestroyed;
      }
    }
    if (Plan.Refusal)
      return false;
  }
  return addMacroUses();
}

static bool shareMacro(const EditableCall &A, const EditableCall &B) {
  return A->Is == Call::Form::InMacro && B && A.At.Unit == B.At.Unit &&
         A->Range.Begin == B->Range.Begin;
}

/// A destroy in a macro's body changes for every use of the macro, and in the
/// same way.
bool Converter::addMacroUses() {
  for (size_t I = 0, Count = Ends.size(); I < Count; ++I) {
    auto [Destroy, Joint] = Ends[I];
    if (Destroy->Is != Call::Form::InMacro ||
        any_of(ArrayRef(Ends).take_front(I), [&](auto &Earlier) {
          return shareMacro(Ends[I].first, Earlier.first);
        }))
      continue;
    for (const Site &Use : Prog.findAll(Destroy.At, [](const ir::Op &Op) {
           return does(Op, Effect::Destroy);
         })) {
      if (!shareMacro(Destroy, macroCallAt(Use)) ||
          any_of(Ends,
                 [&](auto &Old) { return isSameCall(Old.first.At, Use); }))
        continue;
      if (any_of(Report.Contexts,
                 [&](auto &Other) { return endsAt(Other, Use.place()); }))
        return Plan.refuse(Use.place(), "the macro that destroys the context "
                                        "also destroys another one here");
      Ends.emplace_back(macroCallAt(Use), Joint).second.Call = Use;
    }
    auto Uses = make_filter_range(Ends, [First = Destroy](auto &Other) {
      return shareMacro(First, Other.first);
    });
    // One helper has to be in scope at all of them.
    for (const EditableCall &Use : make_first_range(Uses))
      if (Use.source()->HelperQualifier != Destroy.source()->HelperQualifier ||
          Use.source()->HelperBranch != Destroy.source()->HelperBranch)
        return Plan.refuse(Use.At.place(),
                           "the macro that destroys the context is also used "
                           "here, in another namespace or '#if' branch");
    for (const End &Facts : make_second_range(Uses)) {
      if (Facts.Where != Joint.Where || Facts.FollowsSet != Joint.FollowsSet)
        Joint.Where = End::Unknown;
      Joint.Waits |= Facts.Waits;
    }
    for (End &Facts : make_second_range(Uses)) {
      Facts.Where = Joint.Where;
      Facts.Waits = Joint.Waits;
      Facts.FollowsSet &= Joint.Where != End::Unknown;
      if (Joint.Where == End::Unknown)
        Facts.CurrentAt.clear();
    }
    Plan.confirm(Ends[I].first.At.place(),
                 "no use of this macro, compiled here or not, gets a context "
                 "from elsewhere");
  }
  return true;
}

static bool isZeroed(const EditableCall &Start, const Operand &Arg) {
  const Variable *V = Start.variable(Arg);
  auto IsInCreate = [&](const Access &Use) {
    return any_of(Start.syntax().Calls, [&](const Call &C) {
      return C.Api.CalleeName == Start->Api.CalleeName &&
             C.Loc.File == Use.At.File && C.Range.contains(Use.At.Offset);
    });
  };
  return Arg.Value == 0 ||
         (V && V->HasAllWrites &&
          (V->Is == Variable::Global || any_of(V->Accesses, storesNull)) &&
          all_of(V->Accesses, [&](const Access &Use) {
            return Use.Is == Access::Read || storesNull(Use) || IsInCreate(Use);
          }));
}

bool Converter::checkCreate(const EditableCall &Start) {
  const api::Semantics &Api = *Start.At.Op->Api;
  if (Api.Device < 0 || Start->Is == Call::Form::Address ||
      StringRef(Start->Api.CalleeName).contains("GLCtx"))
    return Plan.refuse(Start.At.place(),
                       "'" + Start.At.Op->Name +
                           "' does more here than create a context");
  for (int At = Api.Parameters; At >= 0 && At < int(Start->Args.size()); ++At)
    if (At != Api.Flags && At != Api.Device &&
        !isZeroed(Start, Start->Args[At]))
      return Plan.refuse(
          Start.At.place(),
          "the primary context cannot be given the creation parameters '" +
              Start->Args[Api.Parameters].Text + "'");
  return true;
}

bool Converter::isOnlyUsedByCreates(const Variable &V) const {
  return V.Is == Variable::Local && !V.Declaration.empty() &&
         all_of(V.Accesses, [&](const Access &Use) {
           return initializes(Use) ||
                  any_of(Starts, [&](auto &Start) { return Start.spans(Use); });
         });
}

void Converter::dropIfUnused(const EditableCall &Start, int Position) {
  const Variable *V =
      Position < 0 ? nullptr : Start.variable(Start->Args[Position]);
  if (V && isOnlyUsedByCreates(*V) && Edited.insert(V).second)
    Plan.edit(Start.source().file(), V->Declaration, "");
}

/// The flags that must be set on the primary context, if any.
std::optional<Value> Converter::flagsOf(const EditableCall &Start) {
  int Position = Start.At.Op->Api->Flags;
  if (Position < 0)
    return std::nullopt;
  const Operand &Flags = Start->Args[Position];
  const Variable *Named = Start.variable(Flags);
  bool IsDefault =
      Flags.Value ? (*Flags.Value & ~MapHostFlag) == 0 : isZeroed(Start, Flags);
  // Dropping a local's last use would cause an unused-variable warning.
  bool CanDrop = !Named || Named->Is != Variable::Local ||
                 isOnlyUsedByCreates(*Named) ||
                 count_if(Named->Accesses,
                          [](auto &Use) { return Use.Is == Access::Read; }) > 1;
  if (IsDefault && CanDrop) {
    dropIfUnused(Start, Position);
    return std::nullopt;
  }
  std::string Text =
      (Flags.NeedsParentheses ? "(" + Flags.Text + ")" : Flags.Text) + " & ~" +
      Start.source()->MapHost;
  if (Flags.Value && !(*Flags.Value & MapHostFlag))
    Text = Flags.Text;
  else if (Flags.WithoutMapHost && CanDrop)
    Text = *Flags.WithoutMapHost;
  for (const Site &Other : Prog.findAll(Start.At, [](const ir::Op &Op) {
         return Op.Api && Op.Api->has(api::SetsFlags);
       }))
    Plan.confirm(
        Other.place(),
        "the flags of the create may overrule those that are set here");
  Plan.Remarks.push_back({Start.At.place(),
                          "after the fix, these flags apply to every holder of "
                          "the primary context"});
  return Value{Text};
}

/// A create that is popped at once needs no push, and no pop.
bool Converter::dropImmediatePop(const EditableCall &Start) {
  Source In = Start.source();
  if (!Start->Success || Start->IsBeforeSuccess)
    return false;
  for (const Node *Next : In.statementsOf(Start->Success->Block)) {
    if (Next->Layout.Range.Begin <= Start->Success->Range.Begin || Next->IsPure)
      continue;
    const ir::Op *Op = Prog.findWork(In, Next->Layout.Range);
    EditableCall Pop = editableCallAt({Start.At.Unit, Start.At.Function, Op});
    if (!Pop || !does(*Op, Effect::Pop) || !Pop->Enclosing ||
        Next->Layout.IsLabelled ||
        Pop->Enclosing->Range.Begin != Next->Layout.Range.Begin ||
        In.text({Start->Success->Range.End, Next->Layout.Range.Begin})
            .contains("#if") ||
        !Start.handle().IsPure || !Pop.handle().IsPure ||
        !(Pop.handle().Value == 0 ||
          StringRef(Pop.handle().Text).starts_with("&")))
      return false;
    const Operand &Out = Pop.handle();
    const Variable *Target = Pop.variable(Out);
    bool IsDummy = Target && Target->Is == Variable::Local &&
                   all_of(Target->Accesses, [&](const Access &Use) {
                     return initializes(Use) || Pop.spans(Use);
                   });
    if (IsDummy && Edited.insert(Target).second)
      Plan.edit(In.file(), Target->Declaration, "");
    else if (!IsDummy && Out.Value != 0 && Out.Target != Start.handle().Target)
      Plan.insert(Change::Before, In, Next->Layout,
                  {Operation::assign(Value::handle(Pop).spelled(Out.Target),
                                     Value::contextOf(Start))});
    removeCall(Plan, Pop, /*WithComment=*/false);
    return true;
  }
  return false;
}

/// Whether the program makes the context current with cuCtxSetCurrent, and so
/// pays no heed to the depth of the stack.
bool Converter::isOnlySet() const {
  const Site &Start = Starts.front().At;
  ir::Expr Holder = Value::handle(Starts.front()).Root;
  auto SetsHolder = [&](const Site &Set) {
    Value Given = Value::of(*Set.Function, Set.Op->Args.back().Expr);
    return Holder.Is != ir::Expr::Local && Given.Root.Is == ir::Expr::Load &&
           Given.Operands[0].Root.Is == Holder.Is &&
           Given.Operands[0].Root.Value == Holder.Value;
  };
  bool IsSet = any_of(Prog.findAll(Start,
                                   [](const ir::Op &Op) {
                                     return does(Op, Effect::SetCurrent) &&
                                            !Op.Args.empty();
                                   }),
                      SetsHolder);
  return !Ends.empty() && Group.front()->LeftCurrent &&
         all_of(make_second_range(Ends), [&](const End &Facts) {
           return (IsSet || Facts.FollowsSet) && Facts.Where == End::Unknown;
         });
}

static Value keptDevice(const Variable &Handle, const Value &Object,
                        int64_t Local) {
  auto Id = static_cast<int64_t>(hash_value(Handle.DeviceName) >> 1 |
                                 ir::FirstHashedSymbol);
  Value Address = Handle.Is == Variable::Field ? Object.field(Id)
                  : Handle.Is == Variable::Global
                      ? Value{"", {ir::Expr::Global, {}, {}, {}, Id}}
                      : Value{"", {ir::Expr::Local, {}, {}, {}, Local}};
  return Address.spelled(Object.Text + Handle.DeviceName);
}

void Converter::convertStart(const EditableCall &Start) {
  Source In = Start.source();
  Value Pointer = Value::handle(Start), Device = Value::device(Start);
  std::optional<Value> Flags = flagsOf(Start);
  dropIfUnused(Start, Start.At.Op->Api->Parameters);
  bool Pushes = Pushing.count(Start.At.Op);
  auto Activate = isOnlySet() ? Operation::SetCurrent : Operation::Push;
  if (KeptBeside) {
    Value Object = Pointer.Operands.empty() ? Value() : Pointer.Operands[0];
    Plan.insert(
        Change::Before, In, *Start->Enclosing,
        {Operation::assign(keptDevice(*KeptBeside,
                                      Object.spelled(Start.handle().Object),
                                      KeptLocal),
                           Device)});
  }

  // A context that was just retained can be pushed, so there is nothing to undo
  // if the push fails, and no error handling that leaves is wanted for it.
  bool IsRepeatable = Prog.isRepeatable(Start);
  bool IsSimple = Start.isStatement() || Start.alternatives().empty();
  Operation Push{Activate,
                 {Value::contextOf(Start)},
                 Start,
                 IsRepeatable && !Prog.leavesOnFailure(Start)};
  if ((!Flags || (Start->Enclosing && Start.device().IsPure && IsSimple)) &&
      (!Pushes || (Start.handle().IsPure && IsSimple &&
                   Plan.insertOnSuccess(Start, {Push})))) {
    if (Flags)
      Plan.insert(
          Change::Before, In, *Start->Enclosing,
          {{Operation::SetFlags, {Device, *Flags}, Start, IsRepeatable}});
    return Plan.replace(Start, {{Operation::Retain, {Pointer, Device}, Start}});
  }

  Change Helper{Change::Replace, In, nullptr, {}, Start};
  Helper.Parameters = {{"CUcontext *context", Pointer.Text},
                       {"CUdevice device", Device.Text}};
  Device.Text = "device";
  if (Flags) {
    Helper.Parameters.insert(Helper.Parameters.begin() + 1,
                             {"unsigned int flags", Flags->Text});
    Helper.Ops.push_back({Operation::SetFlags, {Device, {"flags"}}, Start});
  }
  Helper.Main = Helper.Ops.size();
  Helper.Ops.push_back(
      {Operation::Retain, {Pointer.spelled("context"), Device}, Start});
  if (Pushes)
    Helper.Ops.push_back({Activate, {Pointer.load("*context")}, Start});
  Plan.add(std::move(Helper));
}

std::optional<Value> Converter::deviceAt(const EditableCall &Destroy) {
  if (Destroy->Is == Call::Form::InMacro)
    return std::nullopt;
  ReleaseSite At = releaseSiteOf(Destroy);
  if (Destroy->Is == Call::Form::Address &&
      !(Destroy->Enclosing && At.In->HasLambdas))
    At.Offset = 0;
  if (Chosen.ReusesDevice) {
    // Each instantiation of a template has fields of its own.
    std::vector<EditableCall> Own;
    copy_if(Starts, std::back_inserter(Own), [&](const EditableCall &Start) {
      return Start.At.Function->Owner == Destroy.At.Function->Owner ||
             none_of(Starts, [&](const EditableCall &Other) {
               return Other.At.Function->Owner == Destroy.At.Function->Owner &&
                      Other.At.place() == Start.At.place();
             });
    });
    if (std::optional<Value> Found = findDevice(Prog, Own, At)) {
      // A deleter's lambda takes a copy, which the IR of its caller lacks.
      if (Destroy->Is == Call::Form::Address)
        return Value{Found->Text};
      Plan.ExactReleases.push_back(Destroy.At.place());
      return Found;
    }
    if (!Destroy->Args.empty() && !Destroy.handle().Subscript.empty() &&
        Destroy.handle().IsPure &&
        all_of(Group, std::mem_fn(&ContextLifetime::IsIndexedByDevice)))
      if (Value Handle = Value::handle(Destroy);
          !Handle.Operands.empty() &&
          Handle.Operands[0].Root.Is == ir::Expr::Element)
        return Handle.Operands[0].Operands[1].spelled(
            Destroy.handle().Subscript);
  }
  if (IsPrimary || !canKeepDevice(Prog, Starts, At))
    return std::nullopt;
  const EditableCall &First = Starts.front();
  if (!std::exchange(KeptBeside, First.variable(First.handle()))) {
    const InsertionPoint &Point = *KeptBeside->DeviceInsertion;
    Plan.edit(First.At.placeOf(KeptBeside->Loc).File,
              {Point.Offset, Point.Offset},
              Point.Before + KeptBeside->DeviceName + Point.After);
    KeptLocal = Plan.newLocal(At.In, "").Root.Value;
  }
  Value Address = keptDevice(*KeptBeside, At.Object, KeptLocal);
  return Address.load(Address.Text);
}

/// The operations in place of a destroy; the last is the release.
Operations Converter::endWith(const EditableCall &Destroy, const End &Facts,
                              const Value &Handle, std::optional<Value> Device,
                              bool IsChecked) {
  Source In = Destroy.source();
  bool IsCurrent = Facts.Where == End::Current && Chosen.Pops;
  // A context that is set, and never pushed, has no entry of its own to pop.
  bool IsSet = Facts.FollowsSet && Pushing.empty() && !IsPrimary;
  bool Waits = Facts.Waits && !IsPrimary;
  const bool IsReleaseChecked = IsChecked;
  Operations Ops;
  auto Add = [&](Operation::Kind Is, std::vector<Value> Args) {
    Ops.push_back({Is, std::move(Args), Destroy, IsChecked});
  };
  auto Ask = [&](Operation::Kind Is, StringRef Type, StringRef Name) {
    Value Address = Plan.newLocal(In, Name);
    Ops.insert(Ops.begin(), Operation::declare(Type, Address));
    Add(Is, {Address.spelled("&" + Address.Text)});
    return Address.load(Address.Text);
  };
  bool Visits = !IsCurrent && (Waits || !Device);
  // Error handling that leaves would skip the pop.
  IsChecked &= !Visits || !Prog.leavesOnFailure(Destroy);
  if (Visits)
    Add(Operation::Push, {Handle});
  if (Waits)
    Add(Operation::Synchronize, {});
  if (!Device)
    Device = Ask(Operation::GetDevice, "CUdevice", "device");
  if ((IsCurrent && !IsSet) || Visits)
    Ops.push_back(popLike(Destroy, IsChecked));
  if (Facts.Where == End::Unknown && !isOnlySet() && !IsSet) {
    Value Current = Ask(Operation::GetCurrent, "CUcontext", "current");
    Ops.push_back(popLike(Destroy, IsChecked));
    Ops.back().If = Value{Current.Text + " == " + Handle.Text,
                          {ir::Expr::Binary},
                          {Current, Handle}};
    Plan.confirm(
        Destroy.At.place(),
        "no caller has the primary context current here, as the fix pops it "
        "whenever it is current");
  }
  Ops.push_back({Operation::Release, {*Device}, Destroy, IsReleaseChecked});
  return Ops;
}

void Converter::convertEndByHelper(const EditableCall &Destroy,
                                   const End &Facts,
                                   const std::optional<Value> &Device) {
  Value Handle = Value::handle(Destroy);
  bool IsAddress = Destroy->Is == Call::Form::Address;
  Change Helper{Change::Replace, Destroy.source(), nullptr, {}, Destroy};
  if (IsAddress && Device && Destroy->Enclosing && !Facts.Waits &&
      Facts.Where != End::Unknown) {
    Helper.At = &*Destroy->Enclosing;
    Helper.Parameters = {
        {"",
         namesIn(Device->Text).empty() || isDigit(Device->Text[0]) ? "" : "="}};
    Helper.Ops = endWith(Destroy, Facts, Handle, Device, false);
  } else {
    bool PassesDevice = Device && !IsAddress;
    Helper.Parameters = {{"CUcontext context", Handle.Text}};
    if (PassesDevice)
      Helper.Parameters.emplace_back("CUdevice device", Device->Text);
    Handle.Text = "context";
    Helper.Ops = endWith(Destroy, Facts, Handle,
                         PassesDevice ? std::optional(Device->spelled("device"))
                                      : std::nullopt,
                         false);
    Helper.Condition = Handle;
  }
  Helper.Main = Helper.Ops.size() - 1;
  Plan.add(std::move(Helper));
}

void Converter::convertEnd(const EditableCall &Destroy, const End &Facts) {
  Source In = Destroy.source();
  if (Facts.TakesOthers) {
    Plan.OpenReleases.push_back(Destroy.At.place());
    Plan.confirm(Destroy.At.place(), "this destroy gets no context from "
                                     "elsewhere, which would still need it");
  }
  if (Chosen.Pops)
    for (const Site &Caller : Facts.CurrentAt) {
      EditableCall Call = Plan.find(Caller);
      if (Call && Call->Enclosing && Destroy->Api.IsGlobal)
        Plan.insert(Change::Before, Call.source(), *Call->Enclosing,
                    {popLike(Destroy)});
      else
        Plan.refuse(Caller.place(), "the context is current only for this "
                                    "call, and no pop can go before it");
    }
  std::optional<Value> Device = deviceAt(Destroy);
  bool TestsHandle = Facts.MayBeNull && !Destroy->IsGuarded;
  if (Destroy.isOnlyNamed() || !Destroy.handle().IsPure ||
      (TestsHandle && Destroy->Is != Call::Form::Alone &&
       Destroy->Is != Call::Form::Tested))
    return convertEndByHelper(Destroy, Facts, Device);

  Value Handle = Value::handle(Destroy);
  Operations Ops =
      endWith(Destroy, Facts, Handle, Device, Prog.isRepeatable(Destroy));
  if (Ops.size() > 1 && !Destroy->Enclosing)
    return convertEndByHelper(Destroy, Facts, Device);
  Plan.replace(Destroy, {Ops.back()});
  Ops.pop_back();
  if (!Ops.empty())
    Plan.add(
        {Change::Before, In, &*Destroy->Enclosing, std::move(Ops), Destroy});
  const Variable *Named = Destroy.variable(Destroy.handle());
  // A second destroy fails, but a second release would take another's
  // reference.
  if (Facts.SeenDestroyed && Destroy->IsGuarded && Destroy->Enclosing &&
      !Handle.Operands.empty())
    Plan.insert(Change::After, In, *Destroy->Enclosing,
                {Operation::assign(Handle.Operands[0].spelled(Handle.Text),
                                   Value::constant(0, In->Null))});
  if (!TestsHandle)
    return;
  Change Test{Change::OnlyIf, In, &Destroy->FullStmt, {}, Destroy};
  Test.Condition = Handle;
  Plan.add(std::move(Test));
  if (!Named || !Named->InitializerAt || !Edited.insert(Named).second)
    return;
  Plan.edit(In.file(), {*Named->InitializerAt, *Named->InitializerAt},
            " = " + In->Null);
  Change Initial{
      Change::Before,
      In,
      &In.topStatements().front()->Layout,
      {Operation::assign(Handle.Operands[0], Value::constant(0, ""))}};
  Initial.IsImplicit = true;
  Plan.Changes.push_back(std::move(Initial));
}

bool Converter::run() {
  Plan.Title = IsPrimary
                   ? "release the primary context instead of destroying it"
                   : "retain the primary context instead of creating one";
  if (!findSites() ||
      (!IsPrimary && !all_of(Starts, [&](auto &S) { return checkCreate(S); })))
    return false;
  if (!IsPrimary) {
    confirmPreconditions(
        Prog, Report, {Group, Starts, to_vector(make_first_range(Ends))}, Plan);
    for (const EditableCall &Start : Starts)
      if (!dropImmediatePop(Start))
        Pushing.insert(Start.At.Op);
  }
  for (const auto &[Destroy, Facts] : Ends)
    convertEnd(Destroy, Facts);
  if (IsPrimary)
    return !Plan.Refusal;
  for (const EditableCall &Start : Starts) {
    convertStart(Start);
    Plan.Creates.push_back(Start.At.place());
  }

  const Site &First = Starts.front().At;
  auto IsBeside = [&](const EditableCall &Call) {
    return Call.At.Function == First.Function;
  };
  Plan.IsBalanced =
      !Ends.empty() && all_of(Starts, IsBeside) &&
      all_of(make_first_range(Ends), IsBeside) &&
      all_of(Group,
             [](const ContextLifetime *L) { return L->Holders.empty(); }) &&
      none_of(make_second_range(Ends), [](const End &Facts) {
        return Facts.TakesOthers || Facts.Where == End::Unknown;
      });
  if (isOnlySet() && (!Prog.Linked.isInExecutable(First.Unit) ||
                      Prog.findAll(First, [](const ir::Op &Op) {
                            return does(Op, Effect::Push) ||
                                   does(Op, Effect::Create);
                          }).size() > Starts.size()))
    Plan.confirm(
        Ends.front().first.At.place(),
        "no caller expects its own context back once this one has ended");
  if (const Variable *Handle = Starts.front().variable(Starts.front().handle());
      Handle && Handle->Is == Variable::Field)
    Plan.Remarks.push_back(
        {First.place(), "after the fix, all objects that have '" +
                            Handle->Qualifier + Handle->Name +
                            "' on a device will share one context"});
  return !Plan.Refusal;
}

/// An exit that leaks the context would leak the reference, so it gets a
/// release.
static Candidates withLeaksMended(const Program &Prog,
                                  const rules::Report &Report,
                                  const Converter &Done) {
  Candidates All;
  for (const rules::Diagnostic &D : Report.Diagnostics) {
    const EditableCall &Start = Done.Starts.front();
    if (D.Request.Is != FixRequest::UndoAtExits ||
        D.Request.At.Op != Start.At.Op || D.isSuperseded() ||
        !Start.device().IsPure || !Start->Success)
      continue;
    Undoing Owed{Start.source(), {}, Start->Range.Begin, Start};
    Owed.Request = D.Request;
    // A jump may lead to the function's own pop, so only the ways out count.
    if (any_of(D.Request.Exits, [&](const FixRequest::Exit &Next) {
          const ExitStatement *Exit = Owed.In.exitAt(*Next.At);
          return Next.IsFaulty && Next.IsOnStack && !(Exit && Exit->IsJump);
        }))
      Owed.Ops.push_back(popLike(Start));
    if (!D.Request.IsOfStack)
      Owed.Ops.push_back({Operation::Release, {Value::device(Start)}, Start});
    if (Owed.Ops.empty())
      continue;
    Candidates Plans = planUndoings(Prog, Done.Plan, Owed);
    // If the plain ways fail, the leak is left to a fix of its own.
    if (auto It = find_if(Plans, [](auto &P) { return !P.Refusal; });
        It != Plans.end())
      All.emplace_back(std::move(*It)).AlsoCures = {
          size_t(&D - Report.Diagnostics.data())};
  }
  return All;
}

Candidates planConversion(const Program &Prog, const rules::Report &Report,
                          const FixRequest &Request) {
  std::vector<const ContextLifetime *> Group =
      findGroup(Report, Request.Lifetime);
  Candidates All;
  bool IsPrimary = Group.front()->IsPrimary;
  auto Propose = [&](Choices Chosen) {
    Converter Next(Prog, Report, Group, Chosen);
    if (Next.run() && All.empty() && !IsPrimary)
      All = withLeaksMended(Prog, Report, Next);
    All.push_back(std::move(Next.Plan));
  };
  // A destroy of the primary context has failed, and so has popped nothing.
  Propose({/*ReusesDevice=*/true, /*Pops=*/!IsPrimary});
  if (!All.back().ExactReleases.empty())
    Propose({/*ReusesDevice=*/false, /*Pops=*/!IsPrimary});
  if (IsPrimary)
    Propose({/*ReusesDevice=*/true, /*Pops=*/true});
  return All;
}

} // namespace cudactx::fix

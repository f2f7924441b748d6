// Finds the device for a release, among the variables that are in reach.
//
// Giving up is safe, since the fix can ask the context for its device.

#include "fix/plan/Devices.h"

using namespace llvm;

namespace cudactx::fix {

ReleaseSite releaseSiteOf(const EditableCall &Destroy) {
  ReleaseSite End{Destroy.source(), Destroy->Range.Begin};
  if (Destroy->Is == Call::Form::Address)
    return End;
  End.Handle = Destroy.variable(Destroy.handle());
  End.Subscript = Destroy.handle().Subscript;
  Value Handle = Value::handle(Destroy);
  if (End.Handle && End.Handle->Is == Variable::Field &&
      !Handle.Operands.empty() && Handle.Operands[0].Root.Is == ir::Expr::Field)
    End.Object =
        Handle.Operands[0].Operands[0].spelled(Destroy.handle().Object);
  return End;
}

static bool isSame(const Variable *A, const Variable *B) {
  return A && B && A->Is == B->Is && A->Name == B->Name &&
         A->Qualifier == B->Qualifier && (A->Is != Variable::Local || A == B);
}

/// Whether a function of another unit stores in the field or the global.
static bool isWrittenElsewhere(const Program &Prog, const Site &Near,
                               const Value &Address) {
  for (ir::FunctionId F = 0; F < Prog.Linked.size(); ++F) {
    ir::Defined<ir::Function> Body = Prog.Linked[F];
    if (Body.In->Files[Body->Loc.File].Path == Near.place().File ||
        Body.In == Near.Unit || !Body.In->Names.count(Address.Root.Value) ||
        !Prog.Linked.mayBeLinked(Near.Unit, Body.In))
      continue;
    auto IsIt = [&](ir::ExprId Id) {
      return Body->Exprs[Id].Is == Address.Root.Is &&
             Body->Exprs[Id].Value == Address.Root.Value;
    };
    for (const ir::Block &B : Body->Blocks)
      for (const ir::Op &Op : B.Ops)
        if ((IsIt(Op.Dest) && Body->Exprs[Op.Value].Is != ir::Expr::Constant) ||
            IsIt(Op.Value) ||
            any_of(Op.Args, [&](auto &Arg) { return IsIt(Arg.Expr); }))
          return true;
  }
  return false;
}

static bool readsState(const Value &V) {
  return V.Root.Is == ir::Expr::Field || V.Root.Is == ir::Expr::Global ||
         any_of(V.Operands, readsState);
}

/// Whether the write sets the device for the create beside it, and not as in
/// `device = wanted; if (is_open) return; create(&context, device);`.
static bool belongsTo(const Access &Write, const EditableCall &Start) {
  const ir::Function &In = *Start.At.Function;
  Source Text = Start.source();
  Span Between = {Write.At.Offset, Start->Range.Begin};
  return Text.isIn(Write.At, Text->Range) &&
         (In.isConstructor() || none_of(In.Blocks, [&](const ir::Block &B) {
            return B.End.Is == ir::Terminator::Branch &&
                   Text.isIn(B.End.Loc, Between) &&
                   readsState(Value::of(In, B.End.Value));
          }));
}

static bool isCopiedWith(const Access &Copy, const Variable *Other) {
  return Other && any_of(Other->Accesses, [&](const Access &Use) {
           return Use.Is == Access::Copy && Use.At.File == Copy.At.File &&
                  Use.BodyEnd == Copy.BodyEnd;
         });
}

/// Whether the field or the global keeps its value for as long as the context
/// lives, whatever functions are called in between.
static bool isStable(const Variable &Device, ArrayRef<EditableCall> Starts,
                     const ReleaseSite &End) {
  const Variable *Handle = Starts[0].variable(Starts[0].handle());
  if (End.In.In.Unit == Starts[0].At.Unit && End.Handle)
    Handle = End.Handle;
  auto IsHarmless = [&](const Access &Use) {
    if (Use.Is == Access::Copy)
      return isCopiedWith(Use, Handle);
    return !changes(Use) ||
           (Use.Is != Access::Escape &&
            (End.In.isIn(Use.At, {End.Offset, End.In->Range.End}) ||
             any_of(Starts,
                    [&](auto &Start) { return belongsTo(Use, Start); }))) ||
           (Use.Is == Access::Null && Handle &&
            any_of(Handle->Accesses, [&](const Access &Other) {
              return Other.Is == Access::Null && Other.BodyEnd == Use.BodyEnd;
            }));
  };
  return Device.HasAllAccesses && all_of(Device.Accesses, IsHarmless) &&
         (!Handle || all_of(Handle->Accesses, [&](const Access &Use) {
           return Use.Is != Access::Copy || isCopiedWith(Use, &Device);
         }));
}

/// The address that the function of \p Start knows by the name of the variable.
static std::optional<Value> addressOf(const EditableCall &Start,
                                      const Variable &V) {
  const ir::Function &In = *Start.At.Function;
  for (auto [Id, E] : enumerate(In.Exprs))
    if (auto It = Start.At.Unit->Names.find(E.Value);
        E.Is ==
            (V.Is == Variable::Field ? ir::Expr::Field : ir::Expr::Global) &&
        It != Start.At.Unit->Names.end() &&
        StringRef("::" + It->second).ends_with("::" + V.Name))
      return Value::of(In, Id);
  return std::nullopt;
}

/// The field of the same object at \p End. It may be in a member of that
/// object.
static std::optional<Value> rebase(const EditableCall &Start,
                                   const Operand &Device, Value Address,
                                   const ReleaseSite &End) {
  const Variable &V = *Start.variable(Device);
  const Variable *Handle = Start.variable(Start.handle());
  StringRef Rest = Device.Object, Object = Start.handle().Object;
  Rest.consume_front("this->");
  Object.consume_front("this->");
  if (!End.Handle || End.Handle->Is != Variable::Field)
    return std::nullopt;
  if (V.Qualifier == End.Handle->Qualifier &&
      (!isSame(Handle, End.Handle) || Rest == Object))
    Rest = "";
  else if (!isSame(Handle, End.Handle) || !Rest.consume_front(Object) ||
           Rest.contains("->") || Rest.contains('['))
    return std::nullopt;
  if (V.AccessLevel > End.Handle->AccessLevel &&
      End.In.In.Function->Owner != Start.At.Function->Owner)
    return std::nullopt;

  Value *Base = &Address.Operands[0];
  for (size_t Members = Rest.count('.'); Members > 0; --Members)
    if (Base->Root.Is == ir::Expr::Field)
      Base = &Base->Operands[0];
  *Base = End.Object;
  std::string Text = Rest.str() + V.Name;
  bool IsHidden =
      End.Object.Text.empty() && End.In.lookUp(namesIn(Text)[0], End.Offset);
  return Address.load((IsHidden ? "this->" : End.Object.Text) + Text);
}

static bool isVisible(const Variable &Global, const EditableCall &Start,
                      const ReleaseSite &End) {
  std::string File = Start.At.placeOf(Global.FirstDeclaration).File;
  bool IsDeclared =
      File == End.In.file()
          ? Global.FirstDeclaration.Offset < End.Offset &&
                (Global.Scope.empty() || Global.Scope.contains(End.Offset))
          : File != Start.source().file() &&
                any_of(
                    End.In.In.Unit->Files,
                    [&](auto &F) { return F.Path == File; });
  return IsDeclared && Global.FirstDeclaration.isValid() &&
         (!Global.Scope.empty() || !End.In.lookUp(Global.Name, End.Offset)) &&
         StringRef(End.In->Qualifier).starts_with(Global.Qualifier) &&
         (End.In->Qualifier == Global.Qualifier ||
          !is_contained(End.In->Members, Global.Name));
}

static std::optional<Value> findVariable(const Program &Prog,
                                         ArrayRef<EditableCall> Starts,
                                         const Operand &Device,
                                         const ReleaseSite &End) {
  const EditableCall &First = Starts.front();
  const Variable *V = First.variable(Device);
  if (!V || V->Is == Variable::Local ||
      !all_of(Starts, [&](const EditableCall &Start) {
        return isSame(Start.variable(Start.device()), V) ||
               any_of(Start->DeviceCopies, [&](auto &Copy) {
                 return isSame(Start.variable(Copy), V);
               });
      }))
    return std::nullopt;
  std::optional<Value> Address = addressOf(First, *V);
  if (!Address || !isStable(*V, Starts, End) ||
      (!V->HasAllWrites && isWrittenElsewhere(Prog, First.At, *Address)))
    return std::nullopt;
  if (V->Is == Variable::Field)
    return rebase(First, Device, *Address, End);
  // Every object would have to be on the device that the global has last.
  bool IsPerObject = (!End.Handle || End.Handle->Is == Variable::Field) &&
                     any_of(V->Accesses, changes);
  if (IsPerObject || !isVisible(*V, First, End))
    return std::nullopt;
  return Address->load(V->Name);
}

/// Whether the device's expression may have another value at the release. The
/// verifier follows too few rounds of a loop to tell.
static bool mayChangeInLoop(const EditableCall &Start, const ReleaseSite &End) {
  Source In = Start.source();
  const Operand &Device = Start.device();
  const Variable *V = Start.variable(Device);
  if (Device.Value ||
      (!End.Subscript.empty() && Device.Subscript == End.Subscript &&
       StringRef(Start.handle().Target).ends_with("[" + End.Subscript + "]")))
    return false;
  uint32_t Until = End.In.Text == In.Text ? End.Offset : In->Range.End;
  return any_of(In->Outline, [&](const Node &Loop) {
    Span Range = Loop.Layout.Range;
    if (!Loop.IsLoop || Range.End < Start->Range.Begin || Range.End > Until)
      return false;
    // Each round may be for another object, with a field of its own.
    if (V && V->Is == Variable::Field && !Device.Object.empty() &&
        Range.contains(Start->Range.Begin))
      return false;
    return !V || any_of(V->Accesses, [&](const Access &Use) {
      return changes(Use) && In.isIn(Use.At, Range);
    });
  });
}

std::optional<Value> findDevice(const Program &Prog,
                                ArrayRef<EditableCall> Starts,
                                const ReleaseSite &End) {
  const EditableCall &First = Starts.front();
  const Operand &Device = First.device();
  if (any_of(Starts, [&](auto &Start) { return mayChangeInLoop(Start, End); }))
    return std::nullopt;
  bool IsCommon = all_of(Starts, [&](const EditableCall &Start) {
    return Start.device().Text == Device.Text &&
           (Device.IsLiteral || Start.source().file() == End.In.file());
  });
  // A macro or an enumerator must also be visible at the release.
  if (IsCommon && Device.Value &&
      (Device.IsLiteral ||
       (Device.IsFreeOfVariables && First->Range.Begin < End.Offset &&
        Device.Text == StringRef(Device.Text).upper())))
    return Value::constant(*Device.Value, Device.Text);
  if (IsCommon && Device.IsPure &&
      all_of(Starts,
             [&](const EditableCall &Start) {
               return Start.source().Text == End.In.Text &&
                      Start->Range.Begin < End.Offset &&
                      End.In.meansTheSame(Device.Text, Start->Range.Begin,
                                          End.Offset);
             }) &&
      (!End.Handle || End.Handle->Is == Variable::Local ||
       !First.variable(Device) ||
       First.variable(Device)->Is == Variable::Local) &&
      !Prog.findFree(End.In, Device.Text, {First->Range.End, End.Offset}))
    return Value::device(First);
  for (const Operand &Named :
       concat<const Operand>(ArrayRef(Device), First->DeviceCopies))
    if (std::optional<Value> Found = findVariable(Prog, Starts, Named, End))
      return Found;
  return std::nullopt;
}

bool canKeepDevice(const Program &Prog, ArrayRef<EditableCall> Starts,
                   const ReleaseSite &End) {
  const EditableCall &First = Starts.front();
  const Variable *Handle = First.variable(First.handle());
  // Another unit may initialise the struct by position, which a new field
  // would break.
  if (!isSame(Handle, End.Handle) || !Handle->DeviceInsertion ||
      !Handle->HasAllAccesses ||
      (!Handle->HasAllWrites && Handle->AccessLevel == 0) ||
      (!Handle->HasAllWrites &&
       isWrittenElsewhere(Prog, First.At, Value::handle(First))))
    return false;
  // A lambda would have to capture a local.
  auto Sees = [&](const Source &In, uint32_t Offset) {
    return Handle->Is == Variable::Field ||
           (In.file() == First.source().file() &&
            Offset > Handle->DeviceInsertion->Offset &&
            (Handle->Is == Variable::Global ||
             In->Range.contains(Handle->Loc.Offset)));
  };
  auto IsInStart = [&](const Access &Use) {
    return any_of(Starts,
                  [&](const EditableCall &Start) { return Start.spans(Use); });
  };
  return Sees(End.In, End.Offset) &&
         all_of(Starts,
                [&](const EditableCall &Start) {
                  return isSame(Start.variable(Start.handle()), Handle) &&
                         Start->Enclosing && Start.device().IsPure &&
                         Sees(Start.source(), Start->Range.Begin);
                }) &&
         all_of(Handle->Accesses, [&](const Access &Use) {
           return Use.Is == Access::Read || storesNull(Use) || IsInStart(Use);
         });
}

} // namespace cudactx::fix

// Finds the device for each release, and whether its handle can be null.
//
// The reasoning is syntactic and gives up early. That is safe, because the fix
// can always query the context's device and test the handle at run time.

#include "fix/Devices.h"
#include "llvm/ADT/STLExtras.h"
#include <cassert>

using llvm::StringRef;

namespace cudactx::fix {

using Role = ir::Function::Role;

bool isVisible(const Variable &V, const EditableCall &Near, uint32_t Offset) {
  const Body &In = Near.body();
  auto SameNameCount = llvm::count(In.Locals, V.Name);
  if (V.Is == Variable::Field)
    return SameNameCount == 0;
  if (V.Loc.File != Near->Loc.File || V.Loc.Offset > Offset)
    return false;
  if (V.Scope.empty())
    return SameNameCount == 0 &&
           StringRef(In.Qualifier).starts_with(V.Qualifier) &&
           (In.Qualifier == V.Qualifier ||
            !llvm::is_contained(In.Members, V.Name));
  return SameNameCount == 1 && V.Scope.contains(Offset);
}

static bool isNullInitialized(const Variable &V) {
  return !V.Accesses.empty() && V.Accesses.front().Is == Access::NullInit;
}

static bool isThis(StringRef Object) {
  return Object.empty() || Object == "this->";
}

static bool isSameObject(const Operand &One, const Operand &Other) {
  return One.Object == Other.Object ||
         (isThis(One.Object) && isThis(Other.Object));
}

/// The field or global that an argument of \p Call is, or points to.
static ir::Symbol symbolOf(const EditableCall &Call, int Position) {
  const ir::Op &Op = *Call.At.Op;
  const std::vector<ir::Expr> &Exprs = Call.At.Function->Exprs;
  const ir::Expr *E = &Exprs[Op.Args[Position + Op.has(ir::Op::HasThis)].Expr];
  if (E->Is == ir::Expr::Load)
    E = &Exprs[E->Left];
  return E->Is == ir::Expr::Field || E->Is == ir::Expr::Global ? E->Value
                                                               : ir::NoSymbol;
}

/// Whether \p Function stores a non-constant in the variable, or lets its
/// address escape.
static bool writes(const ir::Function &Function, ir::Symbol Variable) {
  auto IsAddress = [&](ir::ExprId Id) {
    const ir::Expr &E = Function.Exprs[Id];
    return (E.Is == ir::Expr::Field || E.Is == ir::Expr::Global) &&
           static_cast<ir::Symbol>(E.Value) == Variable;
  };
  return anyOp(Function, [&](const ir::Op &Op) {
    bool Clears = Function.Exprs[Op.Value].Is == ir::Expr::Constant;
    return (IsAddress(Op.Dest) && !Clears) || IsAddress(Op.Value) ||
           llvm::any_of(Op.Args,
                        [&](auto &Arg) { return IsAddress(Arg.Expr); });
  });
}

/// Whether only the translation unit of \p Start writes the variable passed at
/// \p Position.
static bool isOnlyWrittenInUnit(const Program &Prog, const EditableCall &Start,
                                int Position) {
  const Variable *V = Start.variable(Start->Args[Position]);
  if (!V || V->HasAllWrites)
    return V;
  ir::Symbol Id = symbolOf(Start, Position);
  bool IsHandle = Position == Start.At.Op->Api->Handle;
  return Id && V->HasAllAccesses && Prog.units().size() > 1 &&
         llvm::none_of(Prog.units(), [&](const ir::Unit *Other) {
           if (Other == Start.At.Unit || !Other->Names.count(Id))
             return false;
           // A function that only writes the device may not have been lowered,
           // so assume that one exists.
           return !IsHandle || llvm::any_of(Other->Functions, [&](auto &F) {
             return writes(F, Id);
           });
         });
}

/// The variable that every start writes and \p End reads, as described in the
/// translation unit of the starts.
static const Variable *commonHandle(const Program &Prog,
                                    const LifetimeSites &Sites,
                                    const EditableCall &End) {
  assert(!Sites.Starts.empty() && "every context has a create or a retain");
  const EditableCall &First = Sites.Starts.front();
  const Variable *Handle = First.variable(First.handle());
  const Variable *Ended = End.variable(End.handle());
  bool IsCommon = llvm::all_of(Sites.Starts, [&](const EditableCall &Start) {
    return Start.variable(Start.handle()) == Handle;
  });
  if (!IsCommon || !Ended ||
      !isOnlyWrittenInUnit(Prog, First, First.At.Op->Api->Handle))
    return nullptr;
  bool IsSame = End.At.Unit == First.At.Unit
                    ? Ended == Handle
                    : Handle->Is == Variable::Field &&
                          symbolOf(First, 0) == symbolOf(End, 0);
  return IsSame ? Handle : nullptr;
}

bool isOnlyUsedBy(const Variable &V, const EditableCall &Call) {
  return V.Is == Variable::Local && !V.Declaration.empty() &&
         llvm::all_of(V.Accesses, [&](const Access &Use) {
           return Use.Is == Access::NullInit || Use.Is == Access::Init ||
                  Call.spans(Use);
         });
}

bool isInDriverCall(const Access &Use, const ir::Syntax &Spelling) {
  return llvm::any_of(Spelling.Calls, [&](const Call &C) {
    return C.Loc.File == Use.At.File && C.Range.contains(Use.At.Offset);
  });
}

/// Whether only driver calls and \p Allowed accesses store a context in the
/// handle. The engine has already shown that only the contexts from Starts
/// reach Ends.
static bool
isOnlySetByDriver(const Variable &Handle, const LifetimeSites &Sites,
                  llvm::function_ref<bool(const Access &)> Allowed = nullptr) {
  return llvm::all_of(Handle.Accesses, [&](const Access &Use) {
    return Use.Is == Access::Read || Use.Is == Access::NullInit ||
           Use.Is == Access::Null ||
           isInDriverCall(Use, Sites.Starts.front().syntax()) ||
           (Allowed && Allowed(Use));
  });
}

/// Whether every path to \p End passes through \p Start.
static bool dominates(const EditableCall &Start, const EditableCall &End) {
  Span Between = {Start->Range.End, End->Range.Begin};
  return Start.sharesBody(End) && Start.isStatement() &&
         Between.Begin <= Between.End &&
         Start->FullStmt.Block.contains(Between.End) &&
         llvm::none_of(Start.body().Labels,
                       [&](uint32_t At) { return Between.contains(At); });
}

/// Whether \p Start and \p End are in one function, and \p Device is not
/// modified between them.
static bool isUnchangedLocally(const Variable &Device,
                               const EditableCall &Start,
                               const EditableCall &End) {
  if (!Start.sharesBody(End) || End->Range.Begin < Start->Range.Begin)
    return false;
  bool MayLoopBack = !dominates(Start, End);
  return llvm::none_of(Device.Accesses, [&](const Access &Use) {
    uint32_t At = Use.At.Offset;
    if (Use.Is == Access::Read)
      return false;
    if (Use.Is == Access::Escape || !Start.isInSameBody(Use))
      return changes(Use);
    return Span{Start->Range.Begin, End->Range.End}.contains(At) ||
           (End->Loop.contains(At) &&
            !End->Loop.contains(Start->Range.Begin)) ||
           (MayLoopBack && Start->Loop.contains(At));
  });
}

static bool readsState(const ir::Function &Function, ir::ExprId Id) {
  const ir::Expr &E = Function.Exprs[Id];
  return Id != ir::NoExpr &&
         (E.Is == ir::Expr::Field || E.Is == ir::Expr::Global ||
          readsState(Function, E.Left) || readsState(Function, E.Right));
}

/// Whether \p Part branches on a field or global, as in `device = wanted; if
/// (is_open) return; create(&context, device);`.
static bool testsState(const EditableCall &Start, Span Part) {
  const ir::Function &Function = *Start.At.Function;
  return llvm::any_of(Function.Blocks, [&](const ir::Block &Block) {
    return Block.End.Is == ir::Terminator::Branch &&
           Part.contains(Block.End.Loc.Offset) &&
           readsState(Function, Block.End.Value);
  });
}

/// Whether a write only sets the device for the start that follows it.
static bool setsDeviceForStart(const Program &Prog, const Access &Use,
                               const Variable &Handle,
                               const EditableCall &Start) {
  Span Between = {Use.At.Offset, Start->Range.Begin};
  if (!Start.isInSameBody(Use) || Between.Begin > Between.End ||
      Start->Loop.contains(Use.At.Offset))
    return false;
  if (Start.At.Function->isConstructor())
    return true;
  // A test of the handle may skip the create, as in `device = wanted; if
  // (!context) create(&context, device);`.
  bool LooksAtHandle = llvm::any_of(Handle.Accesses, [&](const Access &Other) {
    return Start.isInSameBody(Other) && Other.Is == Access::Read &&
           Between.contains(Other.At.Offset);
  });
  return !LooksAtHandle && !testsState(Start, Between) && Start.isStatement() &&
         Start->FullStmt.Block.contains(Use.At.Offset) &&
         !Prog.reaches(Start.At, Between, [](const ir::Op &Op) {
           return does(Op, Effect::Destroy);
         });
}

/// Whether a write to the device comes after the context is destroyed.
static bool followsEnd(const Access &Use, const EditableCall &Start,
                       const EditableCall &End) {
  return End.At.Unit == Start.At.Unit && End.isInSameBody(Use) &&
         End.isStatement() && End->Loop.empty() &&
         Span{End->Range.End, End->FullStmt.Block.End}.contains(Use.At.Offset);
}

static bool copiesIn(const Variable &V, const Access &Other) {
  return llvm::any_of(V.Accesses, [&](const Access &Use) {
    return Use.Is == Access::Copy && Use.At.File == Other.At.File &&
           Use.BodyEnd == Other.BodyEnd;
  });
}

/// Whether \p Part of the function that contains \p Use may destroy a context.
static bool destroys(const Program &Prog, const EditableCall &Near,
                     const Access &Use, Span Part) {
  ir::Op Anchor;
  Anchor.Loc = Use.At;
  return llvm::any_of(Near.At.Unit->Functions, [&](const ir::Function &F) {
    return Prog.reaches(
        {Near.At.Unit, &F, &Anchor}, Part,
        [](const ir::Op &Op) { return does(Op, Effect::Destroy); });
  });
}

/// Whether the device and the handle are copied together, with no destroy while
/// only one of them has been copied.
static bool movesWith(const Program &Prog, const Access &Use,
                      const Variable &Handle, const EditableCall &Near) {
  return Use.Is == Access::Copy && copiesIn(Handle, Use) &&
         !destroys(Prog, Near, Use, {Use.At.Offset, Use.BodyEnd});
}

const Access *findOwnershipTransfer(const Program &Prog,
                                    const EditableCall &Call) {
  const Variable *Handle = Call.variable(Call.handle());
  if (!Handle || Handle->Is == Variable::Local)
    return nullptr;
  for (const Access &Use : Handle->Accesses) {
    if (Use.Is != Access::Null || copiesIn(*Handle, Use))
      continue;
    const Access &First = *llvm::find_if(Handle->Accesses, [&](auto &Other) {
      return Other.At.File == Use.At.File && Other.BodyEnd == Use.BodyEnd;
    });
    Span Body = {Use.BodyBegin, Use.BodyEnd};
    if (First.Is == Access::Read && !destroys(Prog, Call, Use, Body))
      return &Use;
  }
  return nullptr;
}

/// Whether \p Device always holds the device of \p Handle. They are two fields
/// of one object, or two globals.
static bool staysPaired(const Program &Prog, const Variable &Device,
                        const Variable &Handle, const LifetimeSites &Sites) {
  bool DeviceFollows = llvm::all_of(Device.Accesses, [&](const Access &Use) {
    if (Use.Is == Access::Escape)
      return false;
    return !changes(Use) ||
           llvm::any_of(Sites.Starts,
                        [&](const EditableCall &Start) {
                          return setsDeviceForStart(Prog, Use, Handle, Start);
                        }) ||
           llvm::any_of(Sites.Ends,
                        [&](const EditableCall &End) {
                          return followsEnd(Use, Sites.Starts.front(), End);
                        }) ||
           movesWith(Prog, Use, Handle, Sites.Starts.front());
  });
  return DeviceFollows &&
         isOnlySetByDriver(Handle, Sites, [&](const Access &Use) {
           return Use.Is == Access::Copy && copiesIn(Device, Use);
         });
}

static std::optional<std::string> constantDevice(const LifetimeSites &Sites,
                                                 const EditableCall &End) {
  const Operand &Device = Sites.Starts.front().device();
  bool IsConstant = llvm::all_of(Sites.Starts, [&](const EditableCall &Start) {
    if (!Device.Value || Start.device().Text != Device.Text)
      return false;
    // A macro or enumerator must also be visible at the destroy.
    return Device.IsLiteral ||
           (Device.IsFreeOfVariables && Start.file() == End.file() &&
            Start->Range.Begin < End->Range.Begin &&
            Start.body().Qualifier == End.body().Qualifier &&
            (Start.sharesBody(End) ||
             Device.Text == StringRef(Device.Text).upper()));
  });
  return IsConstant ? std::optional(Device.Text) : std::nullopt;
}

static std::optional<std::string> siblingField(const Variable &Device,
                                               const Variable &Handle,
                                               const LifetimeSites &Sites,
                                               const EditableCall &End) {
  const std::string &Object = End.handle().Object;
  bool AreSiblings = llvm::all_of(Sites.Starts, [](const EditableCall &Start) {
    return isSameObject(Start.handle(), Start.device());
  });
  if (!AreSiblings || Device.Qualifier != Handle.Qualifier ||
      Device.AccessLevel > Handle.AccessLevel)
    return std::nullopt;
  bool IsHidden = Object.empty() && !isVisible(Device, End, End->Range.Begin);
  return (IsHidden ? "this->" : Object) + Device.Name;
}

std::optional<std::string> findDeviceExpression(const Program &Prog,
                                                const LifetimeSites &Sites,
                                                const EditableCall &End) {
  if (std::optional<std::string> Constant = constantDevice(Sites, End))
    return Constant;
  const EditableCall &First = Sites.Starts.front();
  const Variable *Device = First.variable(First.device());
  if (!isOnlyWrittenInUnit(Prog, First, First.At.Op->Api->Device) ||
      llvm::any_of(Sites.Starts, [&](const EditableCall &Start) {
        return Start.variable(Start.device()) != Device;
      }))
    return std::nullopt;
  bool IsNamed = Device->Is != Variable::Field &&
                 First.At.Unit == End.At.Unit &&
                 isVisible(*Device, End, End->Range.Begin);
  if (IsNamed && Device->Is == Variable::Global &&
      llvm::none_of(Device->Accesses, changes))
    return Device->Name;

  const Variable *Handle = commonHandle(Prog, Sites, End);
  if (!Handle)
    return std::nullopt;
  if (Device->Is == Variable::Field) {
    if (Handle->Is != Variable::Field ||
        !staysPaired(Prog, *Device, *Handle, Sites))
      return std::nullopt;
    return siblingField(*Device, *Handle, Sites, End);
  }
  bool IsSure =
      Handle->Is == Variable::Local
          ? isOnlySetByDriver(*Handle, Sites) &&
                llvm::all_of(Sites.Starts,
                             [&](const EditableCall &Start) {
                               return isUnchangedLocally(*Device, Start, End);
                             })
          : Handle->Is == Variable::Global && Device->Is == Variable::Global &&
                staysPaired(Prog, *Device, *Handle, Sites);
  return IsNamed && IsSure ? std::optional(Device->Name) : std::nullopt;
}

const Variable *localFilledBy(llvm::ArrayRef<EditableCall> Starts,
                              const EditableCall &End) {
  const Variable *Handle = End.variable(End.handle());
  if (!Handle || Handle->Is != Variable::Local ||
      !(Handle->InitializerAt || isNullInitialized(*Handle)))
    return nullptr;
  bool IsFilled = llvm::all_of(Handle->Accesses, [&](const Access &Use) {
    return Use.Is <= Access::NullInit || Use.Is == Access::Null ||
           llvm::any_of(Starts, [&](const EditableCall &Start) {
             return Start.At.Unit == End.At.Unit && Start.spans(Use);
           });
  });
  return IsFilled ? Handle : nullptr;
}

const Variable *handleForDeviceVariable(const Program &Prog,
                                        const LifetimeSites &Sites,
                                        const EditableCall &End) {
  const Variable *Handle = commonHandle(Prog, Sites, End);
  // Another translation unit may initialise the struct positionally, which a
  // new field would break.
  if (!Handle || !Handle->DeviceInsertion ||
      !isOnlySetByDriver(*Handle, Sites) ||
      (!Handle->HasAllWrites && Handle->AccessLevel == 0))
    return nullptr;
  auto SeesNewVariable = [&](const EditableCall &Call) {
    if (Handle->Is == Variable::Field)
      return true;
    // A lambda would have to capture it.
    bool IsCaptured = Handle->Is == Variable::Local &&
                      !Call.body().Range.contains(Handle->Loc.Offset);
    return !IsCaptured && Call->Loc.File == Handle->Loc.File &&
           Call->Range.Begin > Handle->DeviceInsertion->Offset;
  };
  return SeesNewVariable(End) && llvm::all_of(Sites.Starts, SeesNewVariable)
             ? Handle
             : nullptr;
}

/// How control leaves the block if \p Start fails, or Unknown if it may
/// continue.
static Exit exitOnFailure(const Program &Prog, const EditableCall &Start) {
  if (Start->Is != Call::Form::Alone)
    return Start->OnFailure;
  FailureHandling H = Prog.failureHandlingOf(Start);
  if (H.Jumps || !H.stops())
    return Exit::Unknown;
  return H.Returns ? Exit::Returns : Exit::Unwinds;
}

/// Whether the destructor containing \p End only runs on objects whose
/// constructor executed \p Start.
static bool alwaysConstructs(const Variable &Handle, const EditableCall &Start,
                             const EditableCall &End) {
  const ir::Function &Constructor = *Start.At.Function;
  bool ReturnsEarly = llvm::any_of(Constructor.Blocks, [&](const ir::Block &B) {
    return B.End.Is == ir::Terminator::Return &&
           B.End.Loc.Offset + 1 < Start.body().Range.End;
  });
  return Constructor.isConstructor() && Handle.HasOneConstructor &&
         End.At.Function->Is == Role::Destructor &&
         End.At.Function->Owner == Constructor.Owner && !ReturnsEarly &&
         isThis(Start.handle().Object) && isThis(End.handle().Object) &&
         Start.isStatement() && Start.body().Labels.empty() &&
         Start->FullStmt.Block.End == Start.body().Range.End;
}

bool mayBeNull(const Program &Prog, const LifetimeSites &Sites,
               const EditableCall &End) {
  if (End->IsGuarded)
    return false;
  const Variable *Handle = commonHandle(Prog, Sites, End);
  if (!Handle || !Handle->HasAllWrites || !isOnlySetByDriver(*Handle, Sites))
    return true;
  auto Has = [&](Access::Kind Is) {
    return llvm::any_of(Handle->Accesses,
                        [&](const Access &Use) { return Use.Is == Is; });
  };
  return Has(Access::Null) ||
         llvm::none_of(Sites.Starts, [&](const EditableCall &Start) {
           Exit OnFailure = exitOnFailure(Prog, Start);
           if (Handle->Is == Variable::Field && !Start.sharesBody(End))
             return OnFailure == Exit::Unwinds &&
                    alwaysConstructs(*Handle, Start, End);
           bool HasNoValueYet =
               Handle->Is == Variable::Local && !Has(Access::NullInit);
           return dominates(Start, End) &&
                  (HasNoValueYet ||
                   (OnFailure != Exit::Unknown &&
                    !Start->FullStmt.Range.contains(End->Range.Begin)));
         });
}

} // namespace cudactx::fix

// Finds the device for each release, and whether its handle can be null.
//
// The reasoning is by the shape of the text, and gives up early: a context can
// always be asked for its device, and a handle can always be tested.

#include "fix/Devices.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace cudactx::fix {

using Role = ir::Function::Role;

bool isVisible(const Variable &V, const Written &Near, uint32_t Offset) {
  const Body &In = Near.body();
  auto Namesakes = llvm::count(In.Locals, V.Name);
  if (V.Is == Variable::Field)
    return Namesakes == 0;
  if (V.Loc.File != Near->Loc.File || V.Loc.Offset > Offset)
    return false;
  if (V.Scope.empty())
    return Namesakes == 0 && StringRef(In.Home).starts_with(V.Home) &&
           (In.Home == V.Home || !llvm::is_contained(In.Members, V.Name));
  return Namesakes == 1 && V.Scope.contains(Offset);
}

static bool startsNull(const Variable &V) {
  return !V.Accesses.empty() && V.Accesses.front().Is == Access::StartsNull;
}

static bool isThis(StringRef Object) {
  return Object.empty() || Object == "this->";
}

static bool isSameObject(const Operand &One, const Operand &Other) {
  return One.Object == Other.Object ||
         (isThis(One.Object) && isThis(Other.Object));
}

/// The field or global that an argument of \p Call is, or points to.
static ir::Symbol symbolOf(const Written &Call, int Position) {
  const ir::Op &Op = *Call.At.Op;
  const std::vector<ir::Expr> &Exprs = Call.At.Function->Exprs;
  const ir::Expr *E = &Exprs[Op.Args[Position + Op.has(ir::Op::HasThis)].Expr];
  if (E->Is == ir::Expr::Load)
    E = &Exprs[E->Left];
  return E->Is == ir::Expr::Field || E->Is == ir::Expr::Global ? E->Value
                                                               : ir::NoSymbol;
}

/// Whether \p Function stores more than null in a variable, or lends it out.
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

/// Whether no code outside the unit of \p Start changes one of its arguments.
static bool isSealed(const Program &Whole, const Written &Start, int Position) {
  const Variable *V = Start.variable(Start->Args[Position]);
  if (!V || V->IsSealed)
    return V;
  ir::Symbol Id = symbolOf(Start, Position);
  bool IsHandle = Position == Start.At.Op->Api->Handle;
  return Id && V->IsFullyListed && Whole.units().size() > 1 &&
         llvm::none_of(Whole.units(), [&](const ir::Unit *Other) {
           if (Other == Start.At.Unit || !Other->Names.count(Id))
             return false;
           // A function that only sets a device may have been left out.
           return !IsHandle || llvm::any_of(Other->Functions, [&](auto &F) {
             return writes(F, Id);
           });
         });
}

/// The variable that \p End reads and that every start writes, as the unit of
/// the starts has it.
static const Variable *commonHandle(const Program &Whole, const Lifetime &Life,
                                    const Written &End) {
  const Written &First = Life.Starts.front();
  const Variable *Handle = First.variable(First.handle());
  const Variable *Ended = End.variable(End.handle());
  bool IsCommon = llvm::all_of(Life.Starts, [&](const Written &Start) {
    return Start.variable(Start.handle()) == Handle;
  });
  if (!IsCommon || !Ended || !isSealed(Whole, First, First.At.Op->Api->Handle))
    return nullptr;
  bool IsSame = End.At.Unit == First.At.Unit
                    ? Ended == Handle
                    : Handle->Is == Variable::Field &&
                          symbolOf(First, 0) == symbolOf(End, 0);
  return IsSame ? Handle : nullptr;
}

bool isOnlyUsedBy(const Variable &V, const Written &Call) {
  return V.Is == Variable::Local && !V.Declaration.empty() &&
         llvm::all_of(V.Accesses, [&](const Access &Use) {
           return Use.Is == Access::StartsNull || Use.Is == Access::Starts ||
                  Call.spans(Use);
         });
}

bool isInDriverCall(const Access &Use, const ir::Syntax &Spelling) {
  return llvm::any_of(Spelling.Calls, [&](const Call &C) {
    return C.Loc.File == Use.At.File && C.Range.contains(Use.At.Offset);
  });
}

/// Whether the handle gets a context only from the driver, or where \p Allowed.
/// The engine has shown that only those of the starts go on to the ends.
static bool
isOnlyStarted(const Variable &Handle, const Lifetime &Life,
              llvm::function_ref<bool(const Access &)> Allowed = nullptr) {
  return llvm::all_of(Handle.Accesses, [&](const Access &Use) {
    return Use.Is == Access::Read || Use.Is == Access::StartsNull ||
           Use.Is == Access::Null ||
           isInDriverCall(Use, Life.Starts.front().syntax()) ||
           (Allowed && Allowed(Use));
  });
}

/// Whether every path to \p End has just passed \p Start.
static bool dominates(const Written &Start, const Written &End) {
  Span Between = {Start->Range.End, End->Range.Begin};
  return Start.sharesBody(End) && Start.isStatement() &&
         Between.Begin <= Between.End &&
         Start->Whole.Block.contains(Between.End) &&
         llvm::none_of(Start.body().Labels,
                       [&](uint32_t At) { return Between.contains(At); });
}

/// Whether a variable has at \p End the value that it had at \p Start, both
/// being in one function.
static bool isUnchangedLocally(const Variable &Device, const Written &Start,
                               const Written &End) {
  if (!Start.sharesBody(End) || End->Range.Begin < Start->Range.Begin)
    return false;
  bool MayComeRound = !dominates(Start, End);
  return llvm::none_of(Device.Accesses, [&](const Access &Use) {
    uint32_t At = Use.At.Offset;
    if (Use.Is == Access::Read)
      return false;
    if (Use.Is == Access::Escape || !Start.holds(Use))
      return changes(Use);
    return Span{Start->Range.Begin, End->Range.End}.contains(At) ||
           (End->Loop.contains(At) &&
            !End->Loop.contains(Start->Range.Begin)) ||
           (MayComeRound && Start->Loop.contains(At));
  });
}

static bool readsState(const ir::Function &Function, ir::ExprId Id) {
  const ir::Expr &E = Function.Exprs[Id];
  return Id != ir::NoExpr &&
         (E.Is == ir::Expr::Field || E.Is == ir::Expr::Global ||
          readsState(Function, E.Left) || readsState(Function, E.Right));
}

/// As in `device = wanted; if (is_open) return; create(&context, device);`.
static bool testsState(const Written &Start, Span Part) {
  const ir::Function &Function = *Start.At.Function;
  return llvm::any_of(Function.Blocks, [&](const ir::Block &Block) {
    return Block.End.Is == ir::Terminator::Branch &&
           Part.contains(Block.End.Loc.Offset) &&
           readsState(Function, Block.End.Value);
  });
}

/// Whether a write only sets the device for the start that follows it.
static bool prepares(const Program &Whole, const Access &Use,
                     const Variable &Handle, const Written &Start) {
  Span Between = {Use.At.Offset, Start->Range.Begin};
  if (!Start.holds(Use) || Between.Begin > Between.End ||
      Start->Loop.contains(Use.At.Offset))
    return false;
  if (Start.At.Function->isConstructor())
    return true;
  // As in `device = wanted; if (!context) create(&context, device);`.
  bool LooksAtHandle = llvm::any_of(Handle.Accesses, [&](const Access &Other) {
    return Start.holds(Other) && Other.Is == Access::Read &&
           Between.contains(Other.At.Offset);
  });
  return !LooksAtHandle && !testsState(Start, Between) && Start.isStatement() &&
         Start->Whole.Block.contains(Use.At.Offset) &&
         !Whole.reaches(Start.At, Between, [](const ir::Op &Op) {
           return does(Op, Effect::Destroy);
         });
}

/// Whether a write only clears the device after its context has gone.
static bool followsEnd(const Access &Use, const Written &Start,
                       const Written &End) {
  return End.At.Unit == Start.At.Unit && End.holds(Use) && End.isStatement() &&
         End->Loop.empty() &&
         Span{End->Range.End, End->Whole.Block.End}.contains(Use.At.Offset);
}

static bool copiesIn(const Variable &V, const Access &Other) {
  return llvm::any_of(V.Accesses, [&](const Access &Use) {
    return Use.Is == Access::Copy && Use.At.File == Other.At.File &&
           Use.BodyEnd == Other.BodyEnd;
  });
}

/// Whether \p Part of the body of \p Use may destroy a context.
static bool destroys(const Program &Whole, const Written &Near,
                     const Access &Use, Span Part) {
  ir::Op Anchor;
  Anchor.Loc = Use.At;
  return llvm::any_of(Near.At.Unit->Functions, [&](const ir::Function &F) {
    return Whole.reaches(
        {Near.At.Unit, &F, &Anchor}, Part,
        [](const ir::Op &Op) { return does(Op, Effect::Destroy); });
  });
}

/// Whether the device and the handle are copied together, with no context
/// ended while only one of them has been.
static bool movesWith(const Program &Whole, const Access &Use,
                      const Variable &Handle, const Written &Near) {
  return Use.Is == Access::Copy && copiesIn(Handle, Use) &&
         !destroys(Whole, Near, Use, {Use.At.Offset, Use.BodyEnd});
}

const Access *findHandOver(const Program &Whole, const Written &Call) {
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
    if (First.Is == Access::Read && !destroys(Whole, Call, Use, Body))
      return &Use;
  }
  return nullptr;
}

/// Whether two fields of one object, or two globals, always belong together.
static bool staysPaired(const Program &Whole, const Variable &Device,
                        const Variable &Handle, const Lifetime &Life) {
  bool DeviceFollows = llvm::all_of(Device.Accesses, [&](const Access &Use) {
    if (Use.Is == Access::Escape)
      return false;
    return !changes(Use) ||
           llvm::any_of(Life.Starts,
                        [&](const Written &Start) {
                          return prepares(Whole, Use, Handle, Start);
                        }) ||
           llvm::any_of(Life.Ends,
                        [&](const Written &End) {
                          return followsEnd(Use, Life.Starts.front(), End);
                        }) ||
           movesWith(Whole, Use, Handle, Life.Starts.front());
  });
  return DeviceFollows && isOnlyStarted(Handle, Life, [&](const Access &Use) {
           return Use.Is == Access::Copy && copiesIn(Device, Use);
         });
}

static std::optional<std::string> constantDevice(const Lifetime &Life,
                                                 const Written &End) {
  const Operand &Device = Life.Starts.front().device();
  bool IsConstant = llvm::all_of(Life.Starts, [&](const Written &Start) {
    if (!Device.Value || Start.device().Text != Device.Text)
      return false;
    // A macro or an enumerator has to be known at the end, too.
    return Device.IsLiteral ||
           (Device.IsFreeOfVariables && Start.file() == End.file() &&
            Start->Range.Begin < End->Range.Begin &&
            Start.body().Home == End.body().Home &&
            (Start.sharesBody(End) ||
             Device.Text == StringRef(Device.Text).upper()));
  });
  return IsConstant ? std::optional(Device.Text) : std::nullopt;
}

static std::optional<std::string> siblingField(const Variable &Device,
                                               const Variable &Handle,
                                               const Lifetime &Life,
                                               const Written &End) {
  const std::string &Object = End.handle().Object;
  bool AreSiblings = llvm::all_of(Life.Starts, [](const Written &Start) {
    return isSameObject(Start.handle(), Start.device());
  });
  if (!AreSiblings || Device.Home != Handle.Home ||
      Device.Privacy > Handle.Privacy)
    return std::nullopt;
  bool IsHidden = Object.empty() && !isVisible(Device, End, End->Range.Begin);
  return (IsHidden ? "this->" : Object) + Device.Name;
}

std::optional<std::string>
deviceInReach(const Program &Whole, const Lifetime &Life, const Written &End) {
  if (std::optional<std::string> Constant = constantDevice(Life, End))
    return Constant;
  const Written &First = Life.Starts.front();
  const Variable *Device = First.variable(First.device());
  if (!isSealed(Whole, First, First.At.Op->Api->Device) ||
      llvm::any_of(Life.Starts, [&](const Written &Start) {
        return Start.variable(Start.device()) != Device;
      }))
    return std::nullopt;
  bool IsNamed = Device->Is != Variable::Field &&
                 First.At.Unit == End.At.Unit &&
                 isVisible(*Device, End, End->Range.Begin);
  if (IsNamed && Device->Is == Variable::Global &&
      llvm::none_of(Device->Accesses, changes))
    return Device->Name;

  const Variable *Handle = commonHandle(Whole, Life, End);
  if (!Handle)
    return std::nullopt;
  if (Device->Is == Variable::Field) {
    if (Handle->Is != Variable::Field ||
        !staysPaired(Whole, *Device, *Handle, Life))
      return std::nullopt;
    return siblingField(*Device, *Handle, Life, End);
  }
  bool IsSure =
      Handle->Is == Variable::Local
          ? isOnlyStarted(*Handle, Life) &&
                llvm::all_of(Life.Starts,
                             [&](const Written &Start) {
                               return isUnchangedLocally(*Device, Start, End);
                             })
          : Handle->Is == Variable::Global && Device->Is == Variable::Global &&
                staysPaired(Whole, *Device, *Handle, Life);
  return IsNamed && IsSure ? std::optional(Device->Name) : std::nullopt;
}

const Variable *localFilledBy(llvm::ArrayRef<Written> Starts,
                              const Written &End) {
  const Variable *Handle = End.variable(End.handle());
  if (!Handle || Handle->Is != Variable::Local ||
      !(Handle->InitializerAt || startsNull(*Handle)))
    return nullptr;
  bool IsFilled = llvm::all_of(Handle->Accesses, [&](const Access &Use) {
    return Use.Is <= Access::StartsNull || Use.Is == Access::Null ||
           llvm::any_of(Starts, [&](const Written &Start) {
             return Start.At.Unit == End.At.Unit && Start.spans(Use);
           });
  });
  return IsFilled ? Handle : nullptr;
}

const Variable *handleToAccompany(const Program &Whole, const Lifetime &Life,
                                  const Written &End) {
  const Variable *Handle = commonHandle(Whole, Life, End);
  // Another unit may build the record by position.
  if (!Handle || !Handle->Beside || !isOnlyStarted(*Handle, Life) ||
      (!Handle->IsSealed && Handle->Privacy == 0))
    return nullptr;
  auto SeesNewVariable = [&](const Written &Call) {
    if (Handle->Is == Variable::Field)
      return true;
    // A lambda would have to capture it.
    bool IsCaptured = Handle->Is == Variable::Local &&
                      !Call.body().Range.contains(Handle->Loc.Offset);
    return !IsCaptured && Call->Loc.File == Handle->Loc.File &&
           Call->Range.Begin > Handle->Beside->Offset;
  };
  return SeesNewVariable(End) && llvm::all_of(Life.Starts, SeesNewVariable)
             ? Handle
             : nullptr;
}

/// Whether nothing after \p Start in its block runs if it fails, and how.
static Exit exitOnFailure(const Program &Whole, const Written &Start) {
  if (Start->Is != Call::Form::Alone)
    return Start->OnFailure;
  Handling H = Whole.handlingOf(Start);
  if (H.Jumps || !H.stops())
    return Exit::Unknown;
  return H.Returns ? Exit::Returns : Exit::Unwinds;
}

/// Whether the destructor \p End only runs on objects for which \p Start did.
static bool alwaysConstructs(const Variable &Handle, const Written &Start,
                             const Written &End) {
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
         Start->Whole.Block.End == Start.body().Range.End;
}

bool mayBeNull(const Program &Whole, const Lifetime &Life, const Written &End) {
  if (End->IsGuarded)
    return false;
  const Variable *Handle = commonHandle(Whole, Life, End);
  if (!Handle || !Handle->IsSealed || !isOnlyStarted(*Handle, Life))
    return true;
  auto Has = [&](Access::Kind Is) {
    return llvm::any_of(Handle->Accesses,
                        [&](const Access &Use) { return Use.Is == Is; });
  };
  return Has(Access::Null) ||
         llvm::none_of(Life.Starts, [&](const Written &Start) {
           Exit OnFailure = exitOnFailure(Whole, Start);
           if (Handle->Is == Variable::Field && !Start.sharesBody(End))
             return OnFailure == Exit::Unwinds &&
                    alwaysConstructs(*Handle, Start, End);
           bool HasNoValueYet =
               Handle->Is == Variable::Local && !Has(Access::StartsNull);
           return dominates(Start, End) &&
                  (HasNoValueYet ||
                   (OnFailure != Exit::Unknown &&
                    !Start->Whole.Range.contains(End->Range.Begin)));
         });
}

} // namespace cudactx::fix

// Lowers the calls of the project's own functions and classes.

#include "python/lower/FunctionLowering.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::python {

uint32_t offsetOfCall(const Node &Call) {
  const Node &Callee = Call[Field::Func];
  return Callee.Is == Kind::Attribute && Callee.End > Callee.Text.size()
             ? Callee.End - Callee.Text.size()
             : Call.Begin;
}

/// The callee as it is written, or its last name if it is more than names.
static std::string nameOfCallee(const Node &Callee) {
  if (Callee.Is == Kind::Subscript)
    return nameOfCallee(Callee[Field::Value]);
  std::string Name = dottedName(Callee);
  return Name.empty() && Callee.Is == Kind::Attribute ? "." + Callee.Text.str()
                                                      : Name;
}

FunctionLowering::Call FunctionLowering::prepare(const Node &Syntax) {
  const Node &Callee = Syntax[Field::Func];
  Call C{Syntax, locate(offsetOfCall(Syntax)), nameOfCallee(Callee)};
  C.IsOpen = any_of(Syntax.Children, [](const Node &N) {
    return N.Is == Kind::Starred || (N.Is == Kind::Keyword && N.Text.empty());
  });
  const auto &[Callees, Place] = meaningOf(Callee);
  bool IsStored =
      Place && !Place->merged().Sources.empty() &&
      (Place->Is == Variable::Attribute || Place->Owner->Is == Scope::TopLevel);
  bool IsBound = Callee.Is == Kind::Attribute && !IsStored &&
                 none_of(Callees, [](Value V) {
                   return V.Is == Value::Function || V.Is == Value::Class;
                 });
  const Node &Receiver = IsBound ? Callee[Field::Value] : Callee;
  C.Receiver = {lower(Receiver), meaningOf(Receiver).May, "", &Receiver};
  for (const Node &Given : Syntax.all(Field::Args)) {
    bool IsStarred = Given.Is == Kind::Starred;
    const Values &May = meaningOf(Given).May;
    ExprId Expr = lower(IsStarred ? Given[Field::Value] : Given);
    if (!IsStarred)
      C.Args.push_back({Expr, May, "", &Given});
    else if (May.size() == 1 && May[0].Is == Value::Made)
      for (auto [Position, Part] : enumerate(May[0].object().Parts))
        C.Args.push_back({itemOf(Expr, Position), Part.Holds});
  }
  for (const Node &Keyword : Syntax.all(Field::Keywords)) {
    const Node &Given = Keyword[Field::Value];
    if (ExprId Expr = lower(Given); !Keyword.Text.empty())
      C.Args.push_back({Expr, meaningOf(Given).May, Keyword.Text, &Given});
  }
  return C;
}

ExprId FunctionLowering::lowerCall(const Node &E, const Node *Target) {
  Call C = prepare(E);
  if (Target)
    C.Target = dottedName(Target->isSequence() && !Target->Children.empty()
                              ? Target->Children.back()
                              : *Target);
  if (callConcurrently(C))
    return Unknown;
  ExprId Result = invoke(meaningOf(E[Field::Func]).May, C);
  // A class of a library gives an object, which is all that a test can ask.
  Variable *Place = Target ? meaningOf(*Target).Place : nullptr;
  StringRef Name = E[Field::Func].Text;
  if (!Result && Place && Place->merged().IsTested && !Name.empty() &&
      isUpper(Name.front()))
    return B.allocate();
  return Result;
}

ExprId FunctionLowering::emitCall(ir::Op Op, const Call &C, bool HasResult) {
  if (HasResult)
    Op.Dest = B.newTemporary();
  ExprId Result = B.load(Op.Dest);
  Op.Name = C.Name;
  Op.Flags |= C.Flags;
  if (!Op.Api)
    Op.Unwind = landing();
  B.Here = C.Loc;
  B.emit(std::move(Op));
  return Result;
}

/// Anything may have happened to the stack.
void FunctionLowering::loseSight(const Call &C) {
  ir::Op Op{ir::Op::Call};
  for (const Argument &Given : C.Args)
    if (any_of(Given.May, [](Value V) { return isFollowed(V); }))
      Op.Args.push_back({Given.Expr, ir::Argument::Value});
  emitCall(std::move(Op), C, /*HasResult=*/false);
}

ExprId FunctionLowering::callUnknown(ArrayRef<Value> Callees, const Call &C) {
  const Node &Callee = C.Syntax[Field::Func];
  bool IsUnknown = all_of(Callees, [](Value V) { return V.Is == Value::None; });
  // What the table lacks of `torch.cuda` and its like may bind a context.
  bool IsOpaque = any_of(Callees, [&](Value V) {
    return V.Is == Value::Opaque ||
           (Unit.File.has(UsesDriver) && V.name().contains(".cuda."));
  });
  StringRef Name = Callee.Text;
  // A method of an unknown object is harmless, unless its name says otherwise.
  bool MayChangeStack =
      (IsUnknown && Callee.Is != Kind::Attribute) ||
      ((IsUnknown || IsOpaque) &&
       (any_of(P.Methods.lookup(Name), std::mem_fn(&Scope::ChangesStack)) ||
        Name.starts_with("cuCtx") || Name.starts_with("cuDevicePrimaryCtx") ||
        (Unit.File.has(UsesPyCuda) && C.Args.empty() &&
         is_contained({"push", "pop", "detach"}, Name) &&
         Active->Frame->File->MentionsPyCuda)));
  // `map` and its like call what they are given.
  bool IsBuiltin = any_of(
      Callees, [](Value V) { return V.name().starts_with("builtins."); });
  for (const Argument &Given : C.Args)
    if (IsBuiltin || Given.Keyword == "default_factory") {
      auto [Pushes, Pops] = stackEffectsOf(Given.May);
      MayChangeStack |= Pushes != Pops;
    }
  if (MayChangeStack) {
    loseSight(C);
  } else if (IsOpaque) {
    ir::Op Op{ir::Op::Call};
    Op.Callee = ir::deriveSymbol(ir::NoSymbol, C.Name);
    emitCall(std::move(Op), C, /*HasResult=*/false);
  }
  if (!StringRef(C.Name).starts_with("print"))
    for (const Argument &Given : C.Args)
      escape(Given.Expr, Given.May);
  // A network returns itself from these.
  const Values &Result = meaningOf(C.Syntax).May;
  return !Result.empty() && Result[0].Is == Value::Instance &&
                 is_contained(C.Receiver.May, Result[0])
             ? C.Receiver.Expr
             : Unknown;
}

SmallVector<ExprId>
FunctionLowering::bindArguments(Scope &Function, const Call &C, bool IsBound) {
  SmallVector<ExprId> Bound(Function.Parameters.size()), Rest;
  for (auto [Expr, Default] : zip(Bound, Function.Defaults))
    if (Default && !C.IsOpen)
      if (auto Known = constantOf(*Function.Parent->Frame, *Default))
        Expr = B.constant(*Known);
  SmallVector<Argument> All(IsBound, C.Receiver);
  append_range(All, C.Args);
  for (auto [Position, Given] : enumerate(All))
    if (auto Index = Function.parameterFor(Position, Given.Keyword)) {
      Bound[*Index] = Given.Expr;
      noteIfStatus(*Function.Parameters[*Index], Given.May, Given.Syntax);
    } else if (Given.Keyword.empty()) {
      Rest.push_back(Given.Expr);
    } else {
      escape(Given.Expr, Given.May);
    }
  if (Function.Rest && isFollowed(*Function.Parameters.back()))
    Bound.back() = makeTuple(Rest);
  return Bound;
}

ExprId FunctionLowering::callFunction(Scope &Function, const Call &C,
                                      bool IsBound) {
  if (std::optional<api::Semantics> Api = P.declaredSemantics(Function))
    return callDeclared(*Api, C);
  if (!isLowered(Function))
    return Unknown;
  if (Function.HasUnknownWrapper && Function.ReachesCuda)
    loseSight(C);
  if (Function.ReachesCuda && !Function.ChangesStack && C.Is == ir::Op::Call)
    mayFail(C);
  ir::Op Op{C.Is};
  Op.Callee = Function.Id;
  if (Function.hasSelf())
    Op.Flags = ir::Op::HasThis;
  for (ExprId Given : bindArguments(Function, C, IsBound))
    Op.Args.push_back({Given, ir::Argument::Value});
  if (Function.Decoration == Model::Cache ||
      Function.Decoration == Model::CachedProperty) {
    ir::Symbol Result = ir::deriveSymbol(Function.Id, "result");
    once(flagOf(Function), [&] {
      B.assign(B.global(Result), emitCall(Op, C, /*HasResult=*/true));
    });
    return B.load(B.global(Result));
  }
  ExprId Result = emitCall(std::move(Op), C, /*HasResult=*/true);
  // It runs bit by bit, between the rounds of its caller's loop.
  if (Function.IsGenerator && Function.ChangesStack)
    loseSight(C);
  return Function.IsGenerator ? Unknown : Result;
}

/// Whether it does so in a special method whose calls are not followed.
static bool changesStackImplicitly(Scope &Class) {
  return any_of(Class.lineage(), [](Scope *Next) {
    return any_of(make_first_range(Next->Names), [&](StringRef Name) {
      Scope *Method = Name.starts_with("__") && Name.ends_with("__")
                          ? Next->findMethod(Name)
                          : nullptr;
      return Method && Method->Pushes != Method->Pops &&
             !is_contained({"__init__", "__post_init__", "__call__", "__del__",
                            "__enter__", "__exit__", "__aenter__", "__aexit__"},
                           Name);
    });
  });
}

ExprId FunctionLowering::construct(Scope &Class, const Call &C) {
  B.Here = C.Loc;
  Call Init = C;
  Value Self{Value::Instance, &Class};
  Init.Receiver = {B.allocate(), Self};
  Init.Flags |= ir::Op::Constructs;
  B.assign(Init.Receiver.Expr, ir::builtin::DynamicType, constant(Class.Id));
  // An attribute reads as the class's variable until it is set.
  for (auto [Name, Attribute] : Class.Attributes)
    if (Variable *Shared = Class.findMember(Name);
        Shared && isFollowed(*Attribute))
      if (std::optional<int64_t> Known = initialValueOf(*Shared))
        B.assign(Init.Receiver.Expr, Unit.mention(*Attribute),
                 B.constant(*Known));
  if (!Class.findMember("__init__"))
    for (const Argument &Given : C.Args)
      escape(Given.Expr, Given.May);
  if (changesStackImplicitly(Class))
    loseSight(C);
  invokeMethod(Self, "__init__", Init);
  Init.Args.clear();
  invokeMethod(Self, "__post_init__", Init);
  return Init.Receiver.Expr;
}

bool FunctionLowering::matters(Value Callee) {
  switch (Callee.Is) {
  case Value::Function:
  case Value::Method:
    return Callee.scope().Matters || P.declaredSemantics(Callee.scope());
  case Value::Class:
    if (Scope *Init = Callee.scope().findMethod("__init__");
        Init && Init->Raises)
      return true;
    [[fallthrough]];
  case Value::Instance:
    return Callee.scope().ReachesCuda;
  case Value::Library:
    return P.modelOf(Callee) != Model::Inert ||
           Callee.name().starts_with(ExtensionPrefix);
  case Value::Made:
    return any_of(Callee.object().Target.Holds, [&](Value Target) {
      // A thread may run a partial, and a partial may lead back to itself.
      return any_of(Target.Is == Value::Made ? Target.object().Target.Holds
                                             : Values{Target},
                    [&](Value Inner) {
                      return Inner.Is != Value::Made && matters(Inner);
                    });
    });
  default:
    return false;
  }
}

std::pair<bool, bool>
FunctionLowering::stackEffectsOf(ArrayRef<Value> Callees) {
  bool Pushes = false, Pops = false;
  for (Value V : Callees) {
    if (const Scope *Function = V.isFunction() ? &V.scope()
                                : V.Is == Value::Class
                                    ? V.scope().findMethod("__init__")
                                    : nullptr) {
      Pushes |= Function->Pushes;
      Pops |= Function->Pops;
    } else if (const std::optional<api::Semantics> &Api =
                   P.describe(V.name()).Api) {
      Pushes |= pushes(*Api);
      Pops |= pops(*Api);
    }
  }
  return {Pushes, Pops};
}

ExprId FunctionLowering::invokeMethod(ArrayRef<Value> Receivers, StringRef Name,
                                      const Call &C) {
  Values Callees;
  for (Value Receiver : Receivers)
    if (Receiver.Is == Value::Instance || Receiver.Is == Value::Super)
      if (Variable *Member =
              Receiver.scope().findMember(Name, Receiver.Is == Value::Super))
        for (Value Method : Member->Holds)
          if (Method.Is == Value::Function)
            include(Callees, Value{Value::Method, Method.Subject});
  return any_of(Callees, [&](Value V) { return matters(V); })
             ? invoke(Callees, C)
             : Unknown;
}

ExprId FunctionLowering::invoke(Value Callee, const Call &C) {
  switch (Callee.Is) {
  case Value::Class:
    return C.Is == ir::Op::Call ? construct(Callee.scope(), C) : Unknown;
  case Value::Instance:
    return invokeMethod(Callee, callOperator(Callee.scope()), C);
  case Value::Library:
    return C.Is == ir::Op::Call ? callLibrary(Callee.name(), C) : Unknown;
  case Value::Made:
    return runTask(Callee.object(), C);
  default:
    return callFunction(Callee.scope(), C, Callee.Is == Value::Method);
  }
}

/// The class of the receiver decides, so that two calls on one object agree.
ExprId FunctionLowering::dispatch(ArrayRef<Value> Targets, bool IsComplete,
                                  const Call &C) {
  ExprId Result = B.newTemporary(), Receiver = B.snapshot(C.Receiver.Expr);
  BlockId After = B.newBlock();
  for (const Value &Target : Targets) {
    BlockId Chosen = B.newBlock(), Next = B.newBlock();
    SmallVector<ExprId> Tests;
    for (Value Object : C.Receiver.May)
      if (Object.Is == Value::Instance &&
          (Object == Target ||
           (Target.Is == Value::Method &&
            Object.scope().findMethod(Target.scope().Syntax->Text) ==
                &Target.scope())))
        Tests.push_back(B.binary(Operator::Equal,
                                 B.load(Receiver, ir::builtin::DynamicType),
                                 constant(Object.scope().Id)));
    if (Target.Is == Value::Function || Target.Is == Value::Class)
      Tests = {
          B.binary(Operator::Equal, Receiver, constant(Target.scope().Id))};
    if (IsComplete && &Target == &Targets.back())
      Tests = {B.constant(1)};
    else if (Tests.empty())
      Tests = {Unknown};
    for (ExprId Test : Tests)
      when(Test, [&] { B.jump(Chosen); });
    B.jump(Next);
    B.enter(Chosen);
    B.assign(Result, invoke(Target, C));
    B.jump(After);
    B.enter(Next);
  }
  B.assign(Result, Unknown);
  B.enter(After);
  return B.load(Result);
}

ExprId FunctionLowering::invoke(ArrayRef<Value> Callees, const Call &C) {
  constexpr size_t MostTargets = 8;
  Values Targets(
      make_filter_range(Callees, [&](Value V) { return matters(V); }));
  auto IsUsers = [](Value V) { return V.isFunction() || V.Is == Value::Class; };
  if (Targets.empty())
    return any_of(Callees, IsUsers) ? Unknown : callUnknown(Callees, C);
  auto ChangesStack = [&](Value V) {
    if (V.Is != Value::Library)
      return V.isFunction() && V.scope().ChangesStack;
    const std::optional<api::Semantics> &Api = P.describe(V.name()).Api;
    return Api && Api->changesOwnership();
  };
  // A library's object is not told from another at run time.
  const Value *Library =
      find_if(Targets, [](Value V) { return V.Is == Value::Library; });
  bool IsAmbiguous = Library == Targets.end() ? Targets.size() > MostTargets
                                              : any_of(Callees, IsUsers);
  // Nor is one bound method, once it has been stored, from another.
  IsAmbiguous |=
      count_if(Targets, [](Value V) { return V.Is == Value::Method; }) > 1 &&
      none_of(C.Receiver.May, [](Value V) {
        return V.Is == Value::Instance || V.Is == Value::Super;
      });
  if (IsAmbiguous && any_of(Targets, ChangesStack)) {
    loseSight(C);
    return Unknown;
  }
  if (Library != Targets.end())
    return invoke(*Library, C);
  bool IsComplete = all_of(Callees, [&](Value V) {
    return !IsUsers(V) || is_contained(Targets, V);
  });
  if (Targets.size() == 1 && IsComplete)
    return invoke(Targets.front(), C);
  return dispatch(ArrayRef(Targets).take_front(MostTargets),
                  IsComplete && !IsAmbiguous, C);
}

} // namespace cudactx::python

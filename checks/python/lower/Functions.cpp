// Lowers a function's signature, and the lives of its variables.

#include "python/lower/FunctionLowering.h"

using namespace llvm;

namespace cudactx::python {

using Role = ir::Function::Role;

static bool returnsValue(const Node &Function) {
  bool Found = Function.Is == Kind::Lambda;
  for (const Node &Statement : Function.all(Field::Body))
    walk(Statement, [&](const Node &N) {
      Found |= N.Is == Kind::Return && N.find(Field::Value);
      return !N.isFunction();
    });
  return Found;
}

void FunctionLowering::describe(Scope &Frame) {
  StringRef Name = Frame.Syntax->Text;
  Scope *Class = Frame.owner();
  Out.HasThis = Frame.hasSelf();
  Out.Owner = Class ? Class->Id : ir::NoSymbol;
  if (Frame.Syntax->Is == Kind::Lambda)
    Out.Is = Role::Lambda;
  else if (Out.HasThis)
    Out.Is = Name == "__init__"  ? Role::Constructor
             : Name == "__del__" ? Role::Destructor
                                 : Role::Method;
  Out.IsPublic = !Name.starts_with("_") || Name.ends_with("__");
  Out.IsInternal = (Class ? Class->Frame : Frame.Parent)->Is != Scope::TopLevel;
  Out.HasThreadEntryType =
      Class && Name == "run" && P.baseModelOf(*Class) == Model::Thread;
  // The None of a function that just ends is no sign of failure.
  if (returnsValue(*Frame.Syntax))
    Out.Result = Frame.Syntax->all(Field::Body).back().Is == Kind::Return
                     ? ir::Function::ResultKind::Pointer
                     : ir::Function::ResultKind::Integer;
  Out.ResultRecord = recordOf(Frame.Result.Holds);
  for (const Variable *Parameter : Frame.Parameters)
    Out.Parameters.push_back({Parameter->Name.str(), recordOf(Parameter->Holds),
                              any_of(Parameter->Holds, isContext)});
}

ExprId FunctionLowering::addressOf(Variable &V) {
  if (V.ImportedFrom && V.Sources.size() == 1 && !V.ImportedFrom->ImportedFrom)
    return addressOf(*V.ImportedFrom);
  if (auto Known = Active->Locals.find(&V); Known != Active->Locals.end())
    return Known->second;
  if (V.IsShared)
    return isFollowed(V) ? B.global(Unit.mention(V)) : Unknown;
  return Active->Locals[&V] = B.newLocal();
}

/// \p Given has the address of each parameter.
void FunctionLowering::bindParameters(ArrayRef<ExprId> Given) {
  for (auto [Parameter, Address] : zip(Active->Frame->Parameters, Given)) {
    // A closure reads a copy. The function keeps its own, unless that may
    // change.
    if (ExprId Copy = Parameter->IsShared ? addressOf(*Parameter) : Unknown)
      B.assign(Copy, B.load(Address));
    if (!Parameter->IsShared || Parameter->Sources.size() == 1)
      Active->Locals[Parameter] = Address;
  }
}

/// Whether the variable has the only reference to an object whose end is a
/// CUDA call. When that of any other object comes is not known.
bool FunctionLowering::isOwner(Variable &V) {
  auto Objects = to_vector(make_filter_range(
      V.Holds, [](Value Held) { return Held.Is != Value::None; }));
  if (V.IsShared || V.IsCopied || Objects.size() != 1)
    return false;
  Value Held = Objects.front();
  if (Held.Is == Value::Instance) {
    Scope *Finalizer = Held.scope().findMethod("__del__");
    if (!Finalizer || !Finalizer->ReachesCuda ||
        P.baseModelOf(Held.scope()) != Model::Inert)
      return false;
    for (Scope *Class : Held.scope().lineage())
      for (Variable *Member : make_second_range(Class->Names))
        for (Value Method : Member->Holds)
          if (Method.isFunction() && Method.scope().hasSelf())
            if (Variable *Self = Method.scope().Parameters.front();
                Self->IsCopied || Self->IsShared)
              return false;
  } else if (Held.Is != Value::Library ||
             P.modelOf(P.library(Held.name() + ".__del__")) != Model::Cuda ||
             P.describe(P.library(Held.name() + ".__del__").name()).Api->Does !=
                 api::Effect::Free) {
    return false;
  }
  return all_of(V.Sources, [&](Variable::Source From) {
    const Node *New = From.Assigned;
    return New && (New->Is == Kind::Delete || New->Literal == Node::None ||
                   (New->Is == Kind::Call &&
                    none_of(From.In->meaningOf((*New)[Field::Func]).May,
                            std::mem_fn(&Value::isFunction))));
  });
}

void FunctionLowering::destroy(Variable &Owner, ExprId Object) {
  Value Held =
      *find_if(Owner.Holds, [](Value V) { return V.Is != Value::None; });
  Call C{*Active->Frame->Syntax,
         B.Here,
         "del " + Owner.Name.str(),
         {Object, Held}};
  C.Flags = ir::Op::Destructs;
  when(Object, [&] {
    if (Held.Is == Value::Instance)
      callFunction(*Held.scope().findMethod("__del__"), C, /*IsBound=*/true);
    else
      callCuda(P.library(Held.name() + ".__del__").name(), C);
  });
}

void FunctionLowering::lowerBody() {
  Scope &Frame = *Active->Frame;
  ir::Location End = locate(std::max(Frame.Syntax->End, 1U) - 1);
  SmallVector<Variable *> Owners;
  for (Variable *V : make_second_range(Frame.Names))
    if (isOwner(*V)) {
      B.assign(addressOf(*V), B.constant(0));
      Owners.push_back(V);
    }
  auto Body = [&] {
    if (Frame.Syntax->Is == Kind::Lambda)
      return leave(
          {Kind::Return, End, B.snapshot(lower((*Frame.Syntax)[Field::Body]))});
    lower(Frame.Syntax->all(Field::Body));
  };
  if (Owners.empty() || Frame.Is != Scope::Function)
    return Body();
  withCleanup(
      [&] {
        B.Here = End;
        for (Variable *V : Owners)
          destroy(*V, B.load(addressOf(*V)));
      },
      Body);
}

/// SystemExit is how a script ends, and no fault.
void FunctionLowering::lowerMain() {
  Region Script{Region::Handlers, Active};
  Script.Landing = B.newBlock();
  Regions.push_back(Script);
  lowerBody();
  Regions.pop_back();
  BlockId Ends = B.newBlock(), Fails = B.newBlock();
  B.jump(Ends);
  B.enter(Script.Landing);
  B.terminate({ir::Terminator::Catch, false, Unknown, Ends, Fails,
               ir::deriveSymbol(ir::NoSymbol, "SystemExit")});
  B.enter(Fails);
  unwind();
  B.enter(Ends);
}

void FunctionLowering::run(bool IsMain) {
  Scope &Frame = *Active->Frame;
  Out.Id = IsMain ? ir::deriveSymbol(Frame.Id, "main") : Frame.Id;
  Out.Name = Frame.Name;
  B.Here = Out.Loc = locate(Frame.Syntax->Begin);
  Out.IsModuleBody = Frame.Is == Scope::TopLevel;
  Out.IsInternal = Out.IsModuleBody;
  if (IsMain)
    Out.Is = Role::Main;
  else if (!Out.IsModuleBody)
    describe(Frame);
  SmallVector<ExprId> Parameters(Frame.Parameters.size());
  for (ExprId &Address : Parameters)
    Address = B.newLocal();
  bindParameters(Parameters);

  RunsAsScript = IsMain;
  if (IsMain)
    clearImportFlags();
  if (Module *Package = Frame.File->Package; Package && Out.IsModuleBody) {
    Imported.emplace().insert(Frame.File);
    runModule(*Package, {Package, "", Frame.Syntax, Frame.File},
              /*Emits=*/true);
  }
  if (IsMain)
    lowerMain();
  else
    lowerBody();
  ArrayRef<Node> Body = Frame.Syntax->all(Field::Body);
  leave({Kind::Return, locate(Body.empty() ? 0 : Body.back().End - 1),
         B.constant(0)});
  B.finish();
}

} // namespace cudactx::python

// Builds the plan of a fix, and spells its operations.

#include "fix/Plan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::fix {

Value Value::of(const ir::Function &In, ir::ExprId Id, std::string Text) {
  const ir::Expr &E = In.Exprs[Id];
  Value Result{std::move(Text), E};
  if (E.Is >= ir::Expr::Field)
    Result.Operands = {of(In, E.Left), of(In, E.Right)};
  return Result;
}

Value Value::argument(const EditableCall &Call, int Position) {
  const ir::Op &Op = *Call.At.Op;
  return of(*Call.At.Function, Op.Args[Position + Op.has(ir::Op::HasThis)].Expr,
            Call.isOnlyNamed() ? "" : Call->Args[Position].Text);
}

Operation Operation::assign(const Value &Address, const Value &New) {
  Operation Op{Store, {Address, New}};
  Op.Text = Address.Text + " = " + New.Text + ";";
  return Op;
}

Operation Operation::declare(StringRef Type, const Value &Address,
                             const Value &Initial) {
  Operation Op = assign(Address, Initial);
  Op.Text = (Type + " " + (Initial.Text.empty() ? Address.Text + ";" : Op.Text))
                .str();
  Op.Declares = true;
  return Op;
}

static Value truthValue(const Source &In, bool Is) {
  return Value::constant(Is,
                         In->HasLambdas ? toStringRef(Is).str() : utostr(Is));
}

Operation Operation::setFlag(const Source &In, const Value &Flag, bool To) {
  return assign(Flag, truthValue(In, To));
}

Operation Operation::copy(const Site &Call) {
  Operation Op{Copy};
  for (const ir::Argument &Arg : Call.Op->Args)
    Op.Args.push_back(Value::of(*Call.Function, Arg.Expr));
  Op.Original = Call.Op;
  return Op;
}

namespace {

struct CudaFunction {
  StringLiteral Name;
  std::string DriverSpelling::*Spelled;
  /// Its parameters, each after a comma.
  StringLiteral Types = "";
};

} // namespace

/// In the order of Operation::Kind.
static constexpr CudaFunction CudaFunctions[] = {
    {"cuDevicePrimaryCtxRetain", &DriverSpelling::Retain,
     ", CUcontext*, CUdevice"},
    {"cuDevicePrimaryCtxRelease", &DriverSpelling::Release, ", CUdevice"},
    {"cuDevicePrimaryCtxSetFlags", &DriverSpelling::SetFlags,
     ", CUdevice, unsigned int"},
    {"cuCtxPushCurrent", &DriverSpelling::Push, ", CUcontext"},
    {"cuCtxPopCurrent", &DriverSpelling::Pop, ", CUcontext*"},
    {"cuCtxGetDevice", &DriverSpelling::GetDevice, ", CUdevice*"},
    {"cuCtxSynchronize", &DriverSpelling::Synchronize},
    {"cuCtxDestroy", &DriverSpelling::Destroy, ", CUcontext"},
    {"cuCtxSetCurrent", &DriverSpelling::SetCurrent, ", CUcontext"},
    {"cuCtxGetCurrent", &DriverSpelling::GetCurrent, ", CUcontext*"},
    {"cudaSetDevice", nullptr},
    {"cudaGetDevice", nullptr},
    {"cudaDeviceSynchronize", nullptr}};

StringRef Operation::cudaName() const { return CudaFunctions[Is].Name; }

StringRef Operation::spelledName() const {
  const DriverSpelling &Api = Like->Api;
  if (CudaFunctions[Is].Spelled)
    return Api.*CudaFunctions[Is].Spelled;
  return Api.Prefix.empty() && StringRef(Api.CalleeName).starts_with("cuda")
             ? cudaName()
             : "";
}

std::string Operation::callText() const {
  const DriverSpelling &Api = Like->Api;
  StringRef Open = Api.Open.empty() ? "(" : StringRef(Api.Open);
  return Api.Prefix + spelledName().str() + Api.Suffix +
         (Args.empty() ? Open.rtrim(", ") : Open).str() +
         join(map_range(Args, [](const Value &V) { return StringRef(V.Text); }),
              ", ") +
         (Api.Open.empty() ? ")" : Api.Close);
}

/// A message such as "cuCtxCreate failed" should name the new call.
static std::string renamed(StringRef Text, StringRef Old, StringRef New) {
  std::string Result;
  for (size_t At; (At = Text.find(Old)) != StringRef::npos;
       Text = Text.substr(At + Old.size())) {
    Result += Text.take_front(At);
    bool IsInString = StringRef(Result).count('"') % 2 != 0;
    Result += IsInString ? New : Old;
  }
  return Result + Text.str();
}

/// Whether the call can only be written through the user's macro.
static bool isTakenApart(const EditableCall &Call) {
  return StringRef(Call->Api.Open).ltrim().starts_with(",");
}

std::string Operation::statementText() const {
  if (Is >= Store)
    return Text;
  if (!IsChecked && !isTakenApart(Like))
    return Like->Api.MacroPrefix + callText() + ";";
  StringRef Old = Like->Api.CalleeName;
  return renamed(Like->Before, Old, spelledName()) + callText() +
         renamed(Like->After, Old, spelledName());
}

bool FixPlan::refuse(const Place &At, const Twine &Why) {
  if (!Refusal)
    Refusal = Note{At, Why.str()};
  return false;
}

std::string FixPlan::freshName(const Source &In, StringRef Stem) {
  SmallVector<StringRef> Taken = namesIn(In->Text);
  append_range(Taken, In->Locals);
  append_range(Taken, In->Members);
  std::string Name = Stem.str();
  for (unsigned Number = 2;
       is_contained(Taken, Name) ||
       !Declared.emplace(In.file(), In->Range.Begin, Name).second;
       ++Number)
    Name = Stem.str() + std::to_string(Number);
  return Name;
}

Value FixPlan::newFlag(const Source &In, StringRef Stem) {
  Value Flag = newLocal(In, Stem);
  insert(Change::Before, In, In.topStatements().front()->Layout,
         {Operation::declare(In->HasLambdas ? "bool" : "int", Flag,
                             truthValue(In, false))});
  return Flag;
}

EditableCall FixPlan::find(const Site &At) {
  if (const char *Why = whyNotEditable(At))
    refuse(At.place(), At.Op->has(ir::Op::Destructs)
                           ? ""
                           : "this call of '" + At.Op->Name + "' " + Why);
  return editableCallAt(At);
}

EditableCall FixPlan::findCuda(const Site &At) {
  EditableCall Call = find(At);
  if (!Call || Call.isOfDriver())
    return Call;
  refuse(At.place(), "'" + At.Op->Name +
                         "' is not called here by a name that "
                         "shows how to call the driver's other functions");
  return {};
}

static void addToList(FixPlan &Plan, const Operation &Op) {
  const DriverSpelling &Api = Op.Like->Api;
  std::string Line =
      (Api.ListMacro + "(" + Op.cudaName() + CudaFunctions[Op.Is].Types + ")" +
       Op.Like.source()->Newline)
          .str();
  if (any_of(Plan.Edits, [&](const Edit &Old) { return Old.Text == Line; }))
    return;
  Plan.edit(Api.ListFile, {Api.ListOffset, Api.ListOffset}, Line);
  Plan.confirm(
      Op.Like.At.place(),
      "the loader fills in the functions that the fix adds to the list in '" +
          sys::path::filename(Api.ListFile) + "'");
}

void FixPlan::add(Change New) {
  for (const Operation &Op : New.Ops) {
    if (Op.Is >= Operation::Store)
      continue;
    if (is_contained(Op.Like->Api.Unlisted, Op.spelledName()))
      addToList(*this, Op);
    bool IsInPlace = New.Is == Change::Replace && New.Ops.size() == 1;
    if (Op.spelledName().empty() || (isTakenApart(Op.Like) && !IsInPlace &&
                                     Op.Like->Is != Call::Form::Alone))
      refuse(Op.Like.At.place(),
             "'" + Op.cudaName() +
                 "' is not declared or loaded in the same way as '" +
                 Op.Like.At.Op->Name + "'");
  }
  if (New.Is > Change::AtLabel)
    return Changes.push_back(std::move(New));
  for (Change &Old : Changes)
    if (Old.Is == New.Is && Old.In.In.Function == New.In.In.Function &&
        Old.At->Range.Begin == New.At->Range.Begin)
      return append_range(Old.Ops, New.Ops);
  if (!New.Ops.empty())
    Changes.push_back(std::move(New));
}

bool FixPlan::insertOnSuccess(const EditableCall &Call, Operations Ops) {
  if (Call->Success) {
    add({Call->IsBeforeSuccess ? Change::Before : Change::After, Call.source(),
         &*Call->Success, std::move(Ops), Call});
    return true;
  }
  if (Call->Is != Call::Form::Assigned || !Call.isStatement() ||
      !Call.At.Op->Api || Call.At.Op->Api->SucceedsOn != api::Success::Zero)
    return false;
  Value Status = Value::of(*Call.At.Function, Call.At.Op->Dest).load("");
  for (Operation &Op : Ops)
    Op.If = Value{Call->Status + " == " + Call.source()->Success,
                  {ir::Expr::Binary, ir::Operator::Equal},
                  {Status, Value::constant(0, "")}};
  insert(Change::After, Call.source(), Call->FullStmt, std::move(Ops));
  return true;
}

} // namespace cudactx::fix

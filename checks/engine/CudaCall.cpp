// Executes a call of a CUDA function.

#include "engine/Call.h"
#include "engine/Driver.h"
#include "engine/Requirements.h"

using namespace llvm;

namespace cudactx::engine {

using api::Effect;

namespace {
class CudaCall {
public:
  CudaCall(FunctionAnalysis &R, const Call &C, State &S)
      : R(R), Terms(R.Terms), C(C), Api(*R.Chains[C.Chain].Api), S(S),
        Cuda(R, S), Status(status()) {}

  bool acquires() const;
  /// Some libraries also make objects that work without a GPU.
  bool staysOnHost() const;
  void runOnHost();
  /// The half of the path on which an acquisition fails.
  bool fail();
  void checkRequirements();
  void succeed();

private:
  TermId argument(int8_t Position) const;
  TermId device() const;
  TermId status() const;
  TermId result() const;
  bool usesDefaultStream() const;
  void require(Requirement::Kind Is, TermId Subject,
               TermId Other = UnknownTerm);
  void checkHandles();
  void checkPlacement(TermId Current);
  void checkDevice();
  void checkProcess();
  void overwriteOutputs();
  void output(TermId Value);
  void acquire(TermId Handle);
  void noteRuntimeState();
  void takeEffect();

  FunctionAnalysis &R;
  TermTable &Terms;
  const Call &C;
  const api::Semantics &Api;
  State &S;
  Driver Cuda;
  const TermId Status;
};
} // namespace

TermId CudaCall::argument(int8_t Position) const {
  size_t Index = Position + C.Op.has(ir::Op::HasThis);
  return Position >= 0 && Index < C.Args.size() ? C.Args[Index] : UnknownTerm;
}

TermId CudaCall::device() const {
  TermId Device = argument(Api.Device);
  return Device ? Device : Terms.opaque(C.Chain, 0);
}

TermId CudaCall::status() const {
  Term T{Term::Status, static_cast<uint8_t>(Api.SucceedsOn), C.Chain};
  T.Number = static_cast<int64_t>(Api.Does);
  if (Api.Does == Effect::SetCurrent || Api.Does == Effect::SetDevice) {
    T.Left = S.current(Terms);
    T.Right = Api.Does == Effect::SetCurrent
                  ? argument(Api.Handle)
                  : Terms.unary(Term::Primary, device());
  }
  // Under a push of the function's own there is nothing to find out.
  if (Api.Does == Effect::Probe && S.Owned.Stack.empty()) {
    TermId Current = S.current(Terms);
    T.Left = Current ? Current : Terms.opaque(C.Chain, 0);
    T.Right = Api.Context == api::NoArgument ? NullTerm : argument(Api.Context);
  }
  return Terms.get(T);
}

TermId CudaCall::result() const {
  return Api.SucceedsOn == api::Success::Unknown
             ? Terms.unary(Term::Verdict, Status)
             : Status;
}

/// The legacy and per-thread default streams are small constants.
bool CudaCall::usesDefaultStream() const {
  return Api.Stream == api::NoArgument ||
         Terms[argument(Api.Stream)].Is == Term::Constant;
}

bool CudaCall::acquires() const {
  return is_contained({Effect::Create, Effect::Retain, Effect::Push,
                       Effect::Attach, Effect::GreenCreate},
                      Api.Does);
}

bool CudaCall::staysOnHost() const {
  return any_of(C.Args, [&](TermId Arg) {
    return Terms[Arg].isResource(api::Resource::None);
  });
}

void CudaCall::runOnHost() {
  overwriteOutputs();
  C.setResult(R, S, result());
}

bool CudaCall::fail() {
  if (!C.Dest || !S.assume(Status, Range::failure(Api.SucceedsOn), Terms))
    return false;
  S.Unchecked.push_back({C.Chain, /*Failed=*/true});
  C.setResult(R, S, Api.Handle == api::InResult ? NullTerm : result());
  return true;
}

void CudaCall::require(Requirement::Kind Is, TermId Subject, TermId Other) {
  Requirement Required{Is, C.Chain, Subject, Other};
  Required.Unknown.add(S.mayHaveSelected(), Aspect::Device);
  checkRequirement(R, S, std::move(Required));
}

void CudaCall::checkHandles() {
  for (auto [Value, Arg] : zip(C.Args, C.Op.Args)) {
    // A device address that comes out of a container is only a number.
    bool IsHandle = Arg.As == ir::Argument::Value ||
                    Terms[Value].Is == Term::Resource ||
                    (Api.Does == Effect::Free && Value == argument(Api.Handle));
    if (IsHandle && Terms[Value].Is != Term::Constant && !Terms[Value].isPart())
      require(Requirement::Handle, Value);
  }
}

void CudaCall::checkPlacement(TermId Current) {
  TermId Place = Current;
  if (Api.Does == Effect::ElapsedTime)
    Place = Terms.unary(Term::Home, argument(Api.Source));
  else if (Api.Context != api::NoArgument)
    Place = argument(Api.Context);
  else if (!usesDefaultStream() && Api.Does != Effect::Execute)
    Place = Terms.unary(Term::Home, argument(Api.Stream));
  if (Api.Does == Effect::RecordEvent || Api.Does == Effect::ElapsedTime ||
      Api.Does == Effect::Execute ||
      (Api.Does == Effect::Launch && !Api.isRuntimeWork()))
    require(Requirement::SameContext, argument(Api.Handle), Place);
}

void CudaCall::checkDevice() {
  if (Api.Does == Effect::SetDevice) {
    // After a test of the primary's state, the selection starts nothing.
    if (!S.Past.PrimaryIsActive)
      checkRequirement(R, S,
                       {Requirement::OnDevice, C.Chain,
                        Terms.unary(Term::Primary, device())});
    return;
  }
  TermId Current = Terms.unary(Term::Primary, S.device(Terms));
  require(Requirement::OnDevice, Current);
  for (TermId Arg : C.Args)
    if (Terms[Arg].isResource(api::Resource::Memory) &&
        Terms.deviceOf(Terms[Arg].Left) == Terms[Current].Left)
      R.Found.UsesOwnMemory.insert(&C.Op);
  TermId Stream = usesDefaultStream() ? UnknownTerm : argument(Api.Stream);
  bool RunsHandle = Api.Library != api::Cudart &&
                    (Api.Does == Effect::None || Api.Does == Effect::Execute);
  if (Api.Does == Effect::Launch)
    require(Requirement::SameDevice, Stream, Current);
  else if (Api.Does == Effect::RecordEvent)
    require(Requirement::SameDevice, argument(Api.Handle),
            usesDefaultStream() ? Current : Terms.unary(Term::Home, Stream));
  else if (RunsHandle)
    require(Requirement::SameDevice, argument(Api.Handle), Current);
}

void CudaCall::checkProcess() {
  if (Api.Does == Effect::AddCallback) {
    TermId Callback = argument(Api.Handle);
    require(Requirement::Callback, Callback);
    for (Cell Field : S.Store.Cells)
      if (Terms[Field.Value].Is == Term::Function &&
          Terms.isWithin(Field.Address, Callback))
        require(Requirement::Callback, Field.Value);
  }
  if (!model::involvesContext(Api) && !Api.isQuery())
    return;
  require(Requirement::Usable, NullTerm);
  if (R.E.Graph.forks() && !S.Process.Init)
    S.Process.Init = C.Chain;
}

void CudaCall::checkRequirements() {
  checkHandles();
  if (R.E.Graph.selectsDevice() && Api.isRuntimeWork())
    checkDevice();
  if (Api.has(api::AsksFreeMemory))
    checkFreeMemoryQuery(R, S, C.Chain);
  if (R.E.Graph.forks() || R.E.Graph.addsCallback())
    checkProcess();
  bool SwapsContext = Api.Does == Effect::SetDevice;
  if (Api.Needs == api::Need::RuntimeHolds && !SwapsContext)
    Cuda.bindRuntime();
  TermId Current = S.current(Terms);
  if (SwapsContext)
    Current = Terms.unary(Term::Bound, Current);
  bool UsesCurrent =
      Api.Needs == api::Need::Context && usesDefaultStream() &&
      (Api.Context == api::NoArgument || argument(Api.Context) == NullTerm);
  // The stack may be empty although unknown code has run.
  if (Api.isRuntimeWork() || UsesCurrent || Api.Needs == api::Need::Expected)
    require(Requirement::Current,
            !SwapsContext && S.hasEmptyStack() ? NullTerm : Current);
  checkPlacement(Current);
}

void CudaCall::overwriteOutputs() {
  TermId Handle = argument(Api.Handle);
  for (auto [Index, Value, Arg] : enumerate(C.Args, C.Op.Args)) {
    if (Value == NullTerm || (Value == Handle && Api.Does != Effect::None))
      continue;
    if (Arg.As == ir::Argument::Scalar ||
        (Arg.As == ir::Argument::Object &&
         Terms[Terms.root(Value)].Is == Term::Local))
      C.overwrite(R, S, Index, Value);
    else if (Index == 0 && Terms[Value].Is == Term::Parameter &&
             StringRef(C.Op.Name).contains("Memcpy"))
      addUnique(R.Result.CopyTargets, Value);
  }
}

void CudaCall::output(TermId Value) {
  if (Api.Handle == api::InResult)
    C.setResult(R, S, Value);
  else if (Api.Handle != api::NoArgument && argument(Api.Handle) != NullTerm)
    R.store(S, argument(Api.Handle), Value, C.Chain);
}

void CudaCall::acquire(TermId Handle) {
  OwnedRef New{{Handle, C.Chain}};
  New.Once = C.Op.has(ir::Op::Once);
  Cuda.acquire(New);
  output(Handle);
}

void CudaCall::noteRuntimeState() {
  if (Terms[S.current(Terms)].Is == Term::Created)
    return;
  S.Past.RuntimeHoldsPrimary |= Api.Needs == api::Need::RuntimeHolds;
  if (Api.Does == Effect::AccessSymbol)
    S.Past.SymbolAccess = C.Chain;
  if (Api.Does == Effect::Launch)
    S.Past.KernelLaunch = C.Chain;
}

void CudaCall::takeEffect() {
  TermId Handle = argument(Api.Handle);
  TermId Current = S.current(Terms);
  auto Apply = [&](CallerEffect::Kind Is, TermId Subject = UnknownTerm) {
    Cuda.apply({Is, Subject, C.Chain});
  };
  switch (Api.Does) {
  case Effect::Create: {
    TermId Context = Terms.made(Term::Created, C.Chain, device());
    if (R.isInLoop(C.Chain))
      R.Found.CreatesInLoop.insert(R.Chains.site(C.Chain));
    acquire(Context);
    return Cuda.push({{Context, C.Chain}});
  }
  case Effect::Retain:
    return acquire(Terms.made(Term::Retained, C.Chain,
                              Terms.unary(Term::Primary, device())));
  case Effect::Attach:
    return acquire(Terms.made(Term::Attached, C.Chain, Current));
  case Effect::GreenCreate:
    return acquire(Terms.made(Term::Green, C.Chain, device()));
  case Effect::FromGreen: {
    TermId Green = argument(Api.Source);
    return output(Terms[Green].Is == Term::Green
                      ? Green
                      : Terms.made(Term::Green, C.Chain, device()));
  }
  case Effect::Destroy:
  case Effect::GreenDestroy:
    return Apply(CallerEffect::Destroy, Handle);
  case Effect::Detach:
    return Apply(CallerEffect::Detach, Handle);
  case Effect::Release:
    return Apply(CallerEffect::Release, device());
  case Effect::Reset:
    return Apply(CallerEffect::Reset, Api.Device == api::NoArgument
                                          ? Terms.constant(CurrentDevice)
                                          : device());
  case Effect::Push:
    return Cuda.push({{Handle, C.Chain}});
  case Effect::Pop:
    Apply(CallerEffect::Pop);
    return output(Current);
  case Effect::SetCurrent:
    return Apply(CallerEffect::Set, Handle);
  case Effect::SetDevice:
    return Apply(CallerEffect::Set, Terms.unary(Term::Primary, device()));
  case Effect::GetCurrent:
    return output(Current ? Terms.made(Term::Borrowed, C.Chain, Current)
                          : UnknownTerm);
  case Effect::GetDevice:
    return output(device());
  case Effect::GetCurrentDevice:
    return output(S.queryDevice(C.Chain, Terms));
  case Effect::Query:
    if (Api.Device != api::NoArgument)
      S.Asked = {C.Chain, device()};
    return;
  case Effect::GetState:
    return output(Terms.made(Term::Active, C.Chain));
  case Effect::InitDevice:
    S.Past.RuntimeHoldsPrimary = true;
    return;
  case Effect::Make: {
    TermId Source = Terms.context(argument(Api.Source));
    if (Api.isRuntimeWork())
      Current = Terms.unary(Term::Bound, Current);
    TermId Home = Api.Source == api::NoArgument ? Current
                  : Terms[Source].isContext() ? Source
                                              : Terms.unary(Term::Home, Source);
    R.Result.IsProductive = true;
    if (const Uncertainty *Why = S.mayHaveSelected())
      R.Found.MadeOnUnknownDevice[C.Chain] = Why;
    if (S.Past.LastSet)
      R.Found.MadeUnder[C.Chain] = S.Past.LastSet;
    TermId Resource = Terms.made(Term::Resource, C.Chain, Home,
                                 static_cast<uint8_t>(Api.Kind));
    // In Python a call that fails has raised.
    if (R.E.Program[R.Chains[R.Chains[C.Chain].Leaf].In].In->IsPython &&
        Api.SucceedsOn == api::Success::Always)
      S.assume(Resource, Range::nonZero(), Terms);
    R.noteAllocated(S, Resource);
    return output(Resource);
  }
  case Effect::Free:
    R.Result.FreedKinds |= 1U << static_cast<unsigned>(Api.Kind);
    R.noteLoopOfFree(Handle, C.Chain);
    R.noteDeallocated(S, Handle, 1U << static_cast<unsigned>(Api.Kind));
    return R.noteFreed(S, Handle);
  case Effect::Launch:
  case Effect::Execute:
    R.Result.IsProductive = true;
    return;
  default:
    return;
  }
}

/// Whether the call uses a context, rather than manages one.
static bool isWork(const api::Semantics &Api) {
  if (Api.Does == Effect::None)
    return model::involvesContext(Api);
  return Api.Does >= Effect::PeerAccess && Api.Does != Effect::GetState &&
         Api.Does != Effect::InitDevice && !Api.isQuery();
}

void CudaCall::succeed() {
  if (acquires() && C.Dest) {
    S.assume(Status, Range::success(Api.SucceedsOn), Terms);
    S.Unchecked.push_back({C.Chain, /*Failed=*/false});
  }
  // A device that works is not a sentinel such as CU_DEVICE_INVALID.
  if (Api.Does == Effect::Create || Api.Does == Effect::Retain)
    S.assume(argument(Api.Device), Range::between(0, INT64_MAX), Terms);
  if (isWork(Api))
    Cuda.noteWork();
  // Freeing null waits for nothing.
  if (Api.Does != Effect::Free || argument(Api.Handle) != NullTerm)
    R.noteTiming(S, Api, usesDefaultStream() ? NullTerm : argument(Api.Stream));
  if (S.Owned.Stack.empty() &&
      is_contained(
          {Effect::GetCurrent, Effect::GetCurrentDevice, Effect::Probe},
          Api.Does))
    S.Past.Unknown.add(R.uncertainty(Cause::AsksCurrent, Aspect::Activation));
  overwriteOutputs();
  takeEffect();
  if (Api.swapsContext())
    S.Swap.add(C.Chain, S.Owned.Stack.size());
  else if (Api.Does == Effect::GetCurrent)
    S.Swap.reset(S.Owned.Stack.size());
  if (Api.isRuntimeWork())
    noteRuntimeState();
  if (Api.Handle != api::InResult)
    C.setResult(R, S, result());
}

void callCuda(FunctionAnalysis &R, const Call &C, State &&S, States &Out) {
  CudaCall Succeeding(R, C, S);
  if (Succeeding.staysOnHost()) {
    Succeeding.runOnHost();
    return Out.push_back(std::move(S));
  }
  Succeeding.checkRequirements();
  S.AtExit.DriverStarted |= model::involvesContext(*R.Chains[C.Chain].Api);
  S.AtExit.DriverMayHaveStarted = true;
  std::optional<State> Failed;
  if (Succeeding.acquires() && C.Dest)
    Failed = S;
  Succeeding.succeed();
  Out.push_back(std::move(S));
  if (Failed && CudaCall(R, C, *Failed).fail())
    Out.push_back(std::move(*Failed));
}

} // namespace cudactx::engine

// Executes a call of a CUDA function.

#include "engine/Call.h"
#include "engine/Driver.h"
#include "engine/Limits.h"
#include "engine/Uses.h"

using namespace llvm;

namespace cudactx::engine {

using api::Effect;

namespace {
class CudaCall {
public:
  CudaCall(Run &R, const Call &C, State &S)
      : R(R), Terms(R.Terms), C(C), Api(*R.Events[C.Event].Api), S(S),
        Cuda(R, S), Status(status()) {}

  bool acquires() const;
  /// Some libraries also make objects that work without a GPU.
  bool staysOnHost() const;
  void runOnHost();
  /// The half of the path on which an acquisition fails.
  bool fail();
  void checkDemands();
  void succeed();

private:
  TermId argument(int8_t Position) const;
  TermId device() const;
  TermId status() const;
  TermId result() const;
  bool usesDefaultStream() const;
  void demand(Use::Kind Is, TermId Subject, TermId Other = UnknownTerm);
  void checkHandles();
  void checkPlacement(TermId Current);
  void overwriteOutputs();
  void output(TermId Value);
  void acquire(TermId Handle);
  void noteRuntimeState();
  void takeEffect();

  Run &R;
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
  return Device ? Device : Terms.opaque(C.Event, 0);
}

TermId CudaCall::status() const {
  Term T{Term::Status, static_cast<uint8_t>(Api.SucceedsOn), C.Event};
  T.Number = static_cast<int64_t>(Api.Does);
  if (Api.Does == Effect::SetCurrent || Api.Does == Effect::SetDevice) {
    T.Left = S.current(Terms);
    T.Right = Api.Does == Effect::SetCurrent
                  ? argument(Api.Handle)
                  : Terms.unary(Term::Primary, device());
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
    return Terms[Arg].Is == Term::Resource &&
           Terms[Arg].Detail == static_cast<uint8_t>(api::Resource::None);
  });
}

void CudaCall::runOnHost() {
  overwriteOutputs();
  C.setResult(R, S, result());
}

bool CudaCall::fail() {
  if (!C.Dest || !S.assume(Status, Range::failure(Api.SucceedsOn), Terms))
    return false;
  S.Attempts.push_back({C.Event, /*Failed=*/true});
  C.setResult(R, S, Api.Handle == api::InResult ? NullTerm : result());
  return true;
}

void CudaCall::demand(Use::Kind Is, TermId Subject, TermId Other) {
  judgeUse(R, S, {Is, C.Event, Subject, Other});
}

void CudaCall::checkHandles() {
  for (auto [Value, Arg] : zip(C.Args, C.Op.Args)) {
    bool IsHandle =
        Arg.As == ir::Argument::Value || Terms[Value].Is == Term::Resource;
    if (IsHandle && Terms[Value].Is != Term::Constant && !Terms[Value].isPart())
      demand(Use::Handle, Value);
  }
}

void CudaCall::checkPlacement(TermId Current) {
  TermId Place = usesDefaultStream() || Api.Does == Effect::Execute
                     ? Current
                     : Terms.unary(Term::Home, argument(Api.Stream));
  if (Api.Does == Effect::RecordEvent || Api.Does == Effect::Execute ||
      (Api.Does == Effect::Launch && !Api.isRuntimeWork()))
    demand(Use::SameContext, argument(Api.Handle), Place);
}

void CudaCall::checkDemands() {
  checkHandles();
  bool SwapsContext = Api.Does == Effect::SetDevice;
  if (Api.Needs == api::Need::RuntimeHolds && !SwapsContext)
    Cuda.bindRuntime();
  TermId Current = S.current(Terms);
  if (SwapsContext)
    Current = Terms.unary(Term::Bound, Current);
  if (Api.Does != Effect::Pop &&
      (Api.isRuntimeWork() ||
       (Api.Needs == api::Need::Context && usesDefaultStream())))
    demand(Use::Current, Current);
  checkPlacement(Current);
}

void CudaCall::overwriteOutputs() {
  TermId Handle = argument(Api.Handle);
  for (auto [Index, Value, Arg] : enumerate(C.Args, C.Op.Args)) {
    if (Value == NullTerm || (Value == Handle && Api.Does != Effect::None))
      continue;
    TermId Written = Terms.opaque(C.Event, Index + 1);
    if (Arg.As == ir::Argument::Scalar)
      R.store(S, Value, Written, C.Event);
    else if (Arg.As == ir::Argument::Object &&
             Terms[Terms.root(Value)].Is == Term::Local)
      S.Store.fill(Value, Written, Terms);
  }
}

void CudaCall::output(TermId Value) {
  if (Api.Handle == api::InResult)
    C.setResult(R, S, Value);
  else if (Api.Handle != api::NoArgument && argument(Api.Handle) != NullTerm)
    R.store(S, argument(Api.Handle), Value, C.Event);
}

void CudaCall::acquire(TermId Handle) {
  Holding New{{Handle, C.Event}};
  New.Once = C.Op.has(ir::Op::Once);
  Cuda.acquire(New);
  output(Handle);
}

void CudaCall::noteRuntimeState() {
  if (Terms[S.current(Terms)].Is == Term::Created)
    return;
  S.Past.RuntimeHoldsPrimary |= Api.Needs == api::Need::RuntimeHolds;
  if (Api.Does == Effect::AccessSymbol)
    S.Past.SymbolAccess = C.Event;
  if (Api.Does == Effect::Launch)
    S.Past.KernelLaunch = C.Event;
}

void CudaCall::takeEffect() {
  TermId Handle = argument(Api.Handle);
  TermId Current = S.current(Terms);
  auto Apply = [&](OuterEffect::Kind Is, TermId Subject = UnknownTerm) {
    Cuda.apply({Is, Subject, C.Event});
  };
  switch (Api.Does) {
  case Effect::Create: {
    TermId Context = Terms.made(Term::Created, C.Event, device());
    acquire(Context);
    return Cuda.push({{Context, C.Event}});
  }
  case Effect::Retain:
    return acquire(Terms.made(Term::Retained, C.Event,
                              Terms.unary(Term::Primary, device())));
  case Effect::Attach:
    return acquire(Terms.made(Term::Attached, C.Event, Current));
  case Effect::GreenCreate:
    return acquire(Terms.made(Term::Green, C.Event, device()));
  case Effect::FromGreen: {
    TermId Green = argument(Api.Source);
    return output(Terms[Green].Is == Term::Green
                      ? Green
                      : Terms.made(Term::Green, C.Event, device()));
  }
  case Effect::Destroy:
  case Effect::GreenDestroy:
    return Apply(OuterEffect::Destroy, Handle);
  case Effect::Detach:
    return Apply(OuterEffect::Detach, Handle);
  case Effect::Release:
    return Apply(OuterEffect::Release, device());
  case Effect::Reset:
    return Apply(OuterEffect::Reset, Api.Device == api::NoArgument
                                         ? Terms.constant(CurrentDevice)
                                         : device());
  case Effect::Push:
    return Cuda.push({{Handle, C.Event}});
  case Effect::Pop:
    Apply(OuterEffect::Pop);
    return output(Current);
  case Effect::SetCurrent:
    return Apply(OuterEffect::Set, Handle);
  case Effect::SetDevice:
    return Apply(OuterEffect::Set, Terms.unary(Term::Primary, device()));
  case Effect::GetCurrent:
    return output(Current ? Terms.made(Term::Borrowed, C.Event, Current)
                          : UnknownTerm);
  case Effect::GetDevice:
    return output(device());
  case Effect::Make: {
    TermId Source = Terms.context(argument(Api.Source));
    if (Api.isRuntimeWork())
      Current = Terms.unary(Term::Bound, Current);
    TermId Home = Api.Source == api::NoArgument ? Current
                  : Terms[Source].isContext() ? Source
                                              : Terms.unary(Term::Home, Source);
    R.Result.IsProductive = true;
    return output(Terms.made(Term::Resource, C.Event, Home,
                             static_cast<uint8_t>(Api.Kind)));
  }
  case Effect::Free:
    R.Result.FreedKinds |= 1U << static_cast<unsigned>(Api.Kind);
    if (Terms[Handle].Is == Term::Resource ||
        (Terms.isInput(Handle) && S.Freed.size() < limits::Escapes))
      addUnique(S.Freed, Handle);
    return;
  case Effect::Launch:
  case Effect::Execute:
    R.Result.IsProductive = true;
    return;
  default:
    return;
  }
}

void CudaCall::succeed() {
  if (acquires() && C.Dest) {
    S.assume(Status, Range::success(Api.SucceedsOn), Terms);
    S.Attempts.push_back({C.Event, /*Failed=*/false});
  }
  // So the number is none of those that mark an object as empty.
  if (Api.Does == Effect::Create || Api.Does == Effect::Retain)
    S.assume(argument(Api.Device), Range::between(0, INT64_MAX), Terms);
  bool IsWork = Api.Does >= Effect::PeerAccess ||
                (Api.Does == Effect::None && involvesContext(Api));
  if (IsWork)
    Cuda.noteWork();
  overwriteOutputs();
  takeEffect();
  if (Api.isRuntimeWork())
    noteRuntimeState();
  if (Api.Handle != api::InResult)
    C.setResult(R, S, result());
}

void callCuda(Run &R, const Call &C, State &&S, States &Out) {
  CudaCall Succeeding(R, C, S);
  if (Succeeding.staysOnHost()) {
    Succeeding.runOnHost();
    return Out.push_back(std::move(S));
  }
  Succeeding.checkDemands();
  std::optional<State> Failed;
  if (Succeeding.acquires() && C.Dest)
    Failed = S;
  Succeeding.succeed();
  Out.push_back(std::move(S));
  if (Failed && CudaCall(R, C, *Failed).fail())
    Out.push_back(std::move(*Failed));
}

} // namespace cudactx::engine

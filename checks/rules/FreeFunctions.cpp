// Pairs a set-up with its free function by the fields that both touch, so that
// the type of the handle does not matter.

#include "rules/FreeFunctions.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudactx::rules {

using ir::FunctionId;
using Role = ir::Function::Role;

namespace {
class FreeFunctionFinder {
public:
  FreeFunctionFinder(const CheckContext &C, const Issue<LeftHeld> &Left)
      : C(C), E(C.E), Terms(C.Terms), Left(Left) {}
  std::variant<FreeFunction, Exemption> find();

private:
  bool readSetUp();
  bool mayEndContext(FunctionId F) const;
  bool givesContextAway(FunctionId F) const;
  bool receivesHandle(int64_t Local) const;
  bool setUpGivesContextAway() const;
  bool freesObject(FunctionId F) const;
  bool freesResources(FunctionId F) const;
  bool isOutOfReach(FunctionId F) const;

  const CheckContext &C;
  const Engine &E;
  const TermTable &Terms;
  const Issue<LeftHeld> &Left;
  /// Where the set-up leaves the context, and anything at all.
  DenseSet<ir::Symbol> Holders, Filled;
  /// Where it leaves what each call has made.
  DenseMap<ChainId, SmallVector<ir::Symbol, 1>> Made;
  /// The records of the objects that the context is in.
  SmallVector<ir::Symbol, 1> Objects;
  bool IsInGlobal = false;
};
} // namespace

/// Returns false if the callers get the handle itself, and so can end it.
bool FreeFunctionFinder::readSetUp() {
  for (const State &Outcome : E.summary(Left.In).Outcomes) {
    if (Outcome.LooksFailed || none_of(Outcome.Owned.Held, [&](const auto &H) {
          return H.Handle == Left.Handle;
        }))
      continue;
    for (Cell Stored : Outcome.Store.Cells) {
      const Term &Value = Terms[Stored.Value];
      ir::Symbol Holder = Terms.holder(Stored.Address);
      if (Stored.Value == Left.Handle && !Holder)
        return false;
      if (!Holder)
        continue;
      Filled.insert(Holder);
      // A function goes with its module.
      if (Value.Is == Term::Resource &&
          Value.resourceKind() != api::Resource::Function)
        Made[Value.Origin].push_back(Holder);
      if (Stored.Value != Left.Handle)
        continue;
      Holders.insert(Holder);
      TermId Object = Terms.root(Stored.Address), Member = Stored.Address;
      IsInGlobal |= Terms[Object].Is == Term::Global;
      while (Member != Object && Terms[Member].Left != Object)
        Member = Terms[Member].Left;
      addUnique(Objects, C.Related.recordOf(Terms.holder(Member)));
    }
  }
  return !Holders.empty();
}

/// A set-up that backs out ends only what it holds, which does not show here.
bool FreeFunctionFinder::mayEndContext(FunctionId F) const {
  bool IsCreated = Terms[Left.Handle].Is == Term::Created;
  auto MayBeOurs = [&](TermId Subject) {
    ir::Symbol Holder = Terms.holderOfValue(Subject);
    if (Filled.contains(Holder))
      return true;
    bool IsNear = C.Related.areInOneLibrary(F, Left.In) ||
                  is_contained(C.Related.siblings(Left.In), F);
    // A release takes any reference to its device.
    if (!IsCreated)
      return IsNear;
    if (!Holder)
      return IsNear && C.Entries.isRoot(F);
    Sources From = C.Related.sourcesOf(Holder);
    return (IsNear && From.Unknown) || any_of(From.Handles, [&](TermId Handle) {
             return C.Chains.site(Terms[Handle].Origin) ==
                    C.Chains.site(Left.Start);
           });
  };
  for (const State &Outcome : E.summary(F).Outcomes)
    for (const CallerEffect &Effect : Outcome.Owned.CallerEffects)
      if ((IsCreated ? Effect.Is == CallerEffect::Destroy ||
                           Effect.Is == CallerEffect::Detach
                     : Effect.Is == CallerEffect::Release) &&
          MayBeOurs(Effect.Subject))
        return true;
  return false;
}

/// Whether \p F hands the stored context to code out of sight.
bool FreeFunctionFinder::givesContextAway(FunctionId F) const {
  return any_of(E.summary(F).Escapes, [&](TermId Input) {
    return Holders.contains(Terms.holderOfValue(Input));
  });
}

/// Whether the set-up's local may be where the acquiring call puts the handle.
bool FreeFunctionFinder::receivesHandle(int64_t Local) const {
  const std::vector<ir::Expr> &Exprs = E.Program[Left.In]->Exprs;
  auto IsLocal = [&](ir::ExprId Id) {
    return Exprs[Id].Is == ir::Expr::Local && Exprs[Id].Value == Local;
  };
  const ir::Op &Call = *C.Chains[Terms[Left.Handle].Origin].Op;
  return IsLocal(Call.Dest) ||
         any_of(Call.Args, [&](const auto &Arg) { return IsLocal(Arg.Expr); });
}

/// Like givesContextAway(), for the set-up. Its summary does not tell this
/// from a store into an object that code out of sight has allocated.
bool FreeFunctionFinder::setUpGivesContextAway() const {
  SetVector<FunctionId> Helpers;
  Helpers.insert(Left.In);
  for (size_t I = 0; I < Helpers.size(); ++I) {
    ir::Defined<ir::Function> Body = E.Program[Helpers[I]];
    for (FunctionId Callee : E.Graph.callees(Helpers[I]))
      Helpers.insert(Callee);
    auto IsHandle = [&](const ir::Argument &Arg) {
      const ir::Expr &Value = Body->Exprs[Arg.Expr];
      const ir::Expr &Place = Body->Exprs[Value.Left];
      if (Value.Is != ir::Expr::Load || Place.Is != ir::Expr::Local)
        return Value.Is == ir::Expr::Load && Place.Is == ir::Expr::Field &&
               Holders.contains(Place.Value);
      if (static_cast<size_t>(Place.Value) < Body->Parameters.size())
        return Body->Parameters[Place.Value].IsContext;
      return I == 0 && receivesHandle(Place.Value);
    };
    for (const ir::Block &B : Body->Blocks)
      for (const ir::Op &Op : B.Ops)
        if (Op.Is == ir::Op::Call && !Op.Api && !Op.has(ir::Op::Logs) &&
            !E.Graph.reachesCuda(Body.In, Op) &&
            E.Program.findFunction(Body.In, Op.Callee) == ir::NoFunction &&
            any_of(Op.Args, IsHandle))
          return true;
  }
  return false;
}

bool FreeFunctionFinder::freesObject(FunctionId F) const {
  return !IsInGlobal && !E.summary(F).Frees.empty() &&
         all_of(Objects, [&](ir::Symbol Object) {
           return is_contained(E.Program[F]->FreedRecords, Object);
         });
}

bool FreeFunctionFinder::freesResources(FunctionId F) const {
  // A helper may free them only for its caller to make them anew.
  if (Made.empty() || (!C.Entries.isRoot(F) && !E.Graph.isAddressTaken(F) &&
                       E.summary(F).Frees.empty()))
    return false;
  DenseSet<ir::Symbol> Freed;
  for (const State &Outcome : E.summary(F).Outcomes)
    for (TermId Resource : Outcome.Freed)
      Freed.insert(Terms.holderOfValue(Resource));
  return all_of(make_second_range(Made), [&](ArrayRef<ir::Symbol> Copies) {
    return any_of(Copies,
                  [&](ir::Symbol Copy) { return Freed.contains(Copy); });
  });
}

/// Whether the code out of sight that \p F calls cannot get at the context.
bool FreeFunctionFinder::isOutOfReach(FunctionId F) const {
  const Summary &Does = E.summary(F);
  bool CallsOut =
      any_of(Does.Escapes,
             [&](TermId T) { return Terms[T].Is == Term::Parameter; }) ||
      any_of(Does.Outcomes, [](const State &O) {
        return O.Past.Unknown.find(Aspect::FinalRelease);
      });
  if (!CallsOut && Left.isCertain())
    return true;
  // No other unit knows the layout of a record in a source file.
  auto IsPrivate = [&](ir::Symbol Object) {
    const auto *Record = E.Program.findRecord(Object);
    return Record && Record->In == E.Program[F].In && !(*Record)->Loc.File;
  };
  auto IsPartWithContext = [&](TermId T) {
    ir::Symbol Part = Terms[T].isPart() ? Terms.holder(T) : ir::NoSymbol;
    const ir::Field *Field = C.Related.findField(
        C.Related.recordOf(Part), [&](const auto &F) { return F.Id == Part; });
    return Field && (Field->IsContext ||
                     C.Related.findField(Field->Record,
                                         std::mem_fn(&ir::Field::IsContext)));
  };
  return all_of(Objects, IsPrivate) && none_of(Does.Escapes, IsPartWithContext);
}

std::variant<FreeFunction, Exemption> FreeFunctionFinder::find() {
  constexpr const char *GivenAway =
      "code out of sight is given the stored context";
  if (E.Program[Left.In]->Is != Role::Free || Left.Trace.Failure ||
      C.Entries.runsOncePerProcess(Left.In) || !readSetUp())
    return "it is handed on, in a result, a field or a global";
  std::optional<FreeFunction> Found;
  for (FunctionId F : E.Graph.order()) {
    if (!E.Program.mayBeLinked(E.Program[F].In, E.Program[Left.In].In))
      continue;
    // What a private helper does shows in its callers.
    bool IsHelper = !C.Entries.isRoot(F) && !C.Entries.isEntry(F) &&
                    !C.Entries.unknownCaller(F);
    if (!IsHelper && mayEndContext(F))
      return "another function may give the stored context back";
    if (givesContextAway(F))
      return GivenAway;
    if (Found || E.Program[F]->Is != Role::Free || !E.hasSummary(F) ||
        E.summary(F).IsProductive ||
        leavesRef(E.summary(F), Terms[Left.Handle].Is, Terms))
      continue;
    bool FreesResources = freesResources(F);
    if (!FreesResources && !freesObject(F))
      continue;
    if (!isOutOfReach(F))
      return "its free function calls code out of sight that can get at it";
    Found = {F, !FreesResources};
  }
  if (!Found)
    return "it is stored, and no function in sight frees what holds it";
  if (setUpGivesContextAway())
    return GivenAway;
  return *Found;
}

std::variant<FreeFunction, Exemption>
findForgetfulFree(const CheckContext &C, const Issue<LeftHeld> &Left) {
  return FreeFunctionFinder(C, Left).find();
}

} // namespace cudactx::rules

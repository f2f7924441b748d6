// Finds the private contexts that a library's callers would want to share.

#include "rules/Lending.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudactx::rules {

using ir::FunctionId;

namespace {
/// Looks at one create.
class LendingChecker {
public:
  LendingChecker(CheckContext &C, ChainId Create)
      : C(C), E(C.E), Terms(C.Terms), Create(Create),
        Creator(C.Chains[Create].In) {}
  bool check();

private:
  bool isOurs(ChainId Call) const {
    return Call && C.Chains.site(Call) == C.Chains.site(Create);
  }
  bool isOurContext(TermId Context) const;
  const Issue<LeftHeld> *findSetUp() const;
  bool isOurMemory(TermId Value) const;
  void findMemoryHolders();
  TermId findLentMemory(FunctionId F) const;
  bool isInPythonModule() const;
  bool offersPrimary() const;
  DiagnosticBuilder &advise(const Twine &Why);

  CheckContext &C;
  const Engine &E;
  const TermTable &Terms;
  const ChainId Create;
  const FunctionId Creator;
  /// Where a library function returns with the context alive.
  const Issue<LeftHeld> *SetUp = nullptr;
  /// The fields and globals that hold device memory of the context.
  DenseMap<ir::Symbol, TermId> MemoryHolders;
};
} // namespace

bool LendingChecker::isOurContext(TermId Context) const {
  if (Terms[Context].Is == Term::Created)
    return isOurs(Terms[Context].Origin);
  ir::Symbol Holder = Terms.holderOfValue(Context);
  return Holder &&
         any_of(C.Related.sourcesOf(Holder).Handles,
                [&](TermId Handle) { return isOurs(Terms[Handle].Origin); });
}

const Issue<LeftHeld> *LendingChecker::findSetUp() const {
  for (const Issue<LeftHeld> &Left : C.issues<LeftHeld>())
    if (isOurs(Left.Start) && !Left.Trace.Failure && !E.scenario(Left.In) &&
        C.Entries.isRoot(Left.In) && !C.Entries.mayBeThreadEntry(Left.In) &&
        !E.Program.isInExecutable(E.Program[Left.In].In))
      return &Left;
  return nullptr;
}

bool LendingChecker::isOurMemory(TermId Value) const {
  const Term &T = Terms[Value];
  if (!T.isResource(api::Resource::Memory))
    return false;
  // Pinned memory is lent for the host to use.
  if (StringRef(C.Chains.site(T.Origin)->Name).contains_insensitive("host"))
    return false;
  if (Terms[T.Left].Is != Term::EntryStack)
    return isOurContext(T.Left);
  FunctionId Allocator = C.Chains[T.Origin].In;
  return SetUp->IsCurrent && C.Entries.isRoot(Allocator) &&
         is_contained(C.Related.siblings(SetUp->In), Allocator);
}

void LendingChecker::findMemoryHolders() {
  for (FunctionId F : E.Graph.order())
    for (const State &Outcome : E.summary(F).Outcomes)
      for (Cell Stored : Outcome.Store.Cells)
        if (ir::Symbol Holder = Terms.holder(Stored.Address);
            Holder && isOurMemory(Stored.Value))
          MemoryHolders.try_emplace(Holder, Stored.Value);
}

/// The allocation that \p F gives its caller a plain pointer into, if any.
TermId LendingChecker::findLentMemory(FunctionId F) const {
  const ir::Function &Body = *E.Program[F];
  auto IsPointerOutput = [&](TermId Address) {
    if (Address == E.summary(F).ResultCell)
      return Body.Result == ir::Function::ResultKind::Pointer;
    return Terms[Address].Is == Term::Parameter &&
           Body.Parameters[Terms[Address].Number].IsPointerOutput;
  };
  for (const State &Outcome : E.summary(F).Outcomes)
    for (Cell Stored : Outcome.Store.Cells) {
      if (!IsPointerOutput(Stored.Address))
        continue;
      TermId Base = Stored.Value;
      while (Terms[Base].is(ir::Operator::Add) ||
             Terms[Base].Is == Term::Element)
        Base = Terms[Base].Left;
      if (isOurMemory(Base))
        return Base;
      if (TermId Held = MemoryHolders.lookup(Terms.holderOfValue(Base)))
        return Held;
    }
  return UnknownTerm;
}

/// Whether the create is built into a module, or is reached from one.
bool LendingChecker::isInPythonModule() const {
  const ir::Unit *Own = E.Program[Creator].In;
  if (any_of(E.Program.units(), [&](const ir::Unit *U) {
        return U->IsPythonModule && (U == Own || ir::shareTarget(*U, *Own));
      }))
    return true;
  SetVector<FunctionId> Reached;
  for (FunctionId F : E.Graph.order())
    if (E.Program[F].In->IsPythonModule)
      Reached.insert(F);
  for (size_t I = 0; I < Reached.size(); ++I)
    for (FunctionId Callee : E.Graph.callees(Reached[I]))
      Reached.insert(Callee);
  return Reached.contains(Creator);
}

/// Whether the library can also retain the primary context, or work in one that
/// its caller supplies.
bool LendingChecker::offersPrimary() const {
  for (auto [Lifetime, Start] : zip_equal(C.Contexts.All, C.Contexts.Starts))
    if (Lifetime.IsPrimary &&
        C.Related.areInOneLibrary(Creator, C.Chains[Start].In))
      return true;
  auto IsOurs = [&](TermId Handle) { return isOurs(Terms[Handle].Origin); };
  return any_of(make_first_range(E.Results.Holders), [&](ir::Symbol Holder) {
    Sources From = C.Related.sourcesOf(Holder);
    return any_of(From.Handles, IsOurs) &&
           (From.GivenFromOutside || any_of(From.Handles, [&](TermId Handle) {
              return Terms[Terms.context(Handle)].Is != Term::Created;
            }));
  });
}

DiagnosticBuilder &LendingChecker::advise(const Twine &Why) {
  // Where the handle goes has no bearing on this.
  DiagnosticBuilder &D =
      C.warn({SetUp->In}, Create,
             C.named("context", Create) + " created here " + Why +
                 "; retaining the primary context lets them share it")
          .assuming(Aspect::Callers);
  D.Result.Shown.IsAdvisory = true;
  C.offerRetain(D, Create);
  return D;
}

bool LendingChecker::check() {
  SetUp = findSetUp();
  if (!SetUp)
    return false;
  if (offersPrimary())
    return C.dismiss(Create, "no runtime work in sight runs in the context, "
                             "and callers can choose the primary context");
  findMemoryHolders();
  for (FunctionId F : E.Graph.order()) {
    if (!C.Entries.isEntry(F) || E.Graph.isCalledDirectly(F))
      continue;
    TermId Memory = findLentMemory(F);
    if (!Memory)
      continue;
    advise("holds memory that " + C.functionName(F) +
           " lends to callers, whose runtime work is in another context")
        .noteCall(Terms[Memory].Origin, "the memory is allocated here")
        .noteFunction(F, C.functionName(F) + " lends it as a plain pointer");
    return true;
  }
  if (!isInPythonModule())
    return false;
  advise("is private to a Python extension, and other modules such as PyTorch "
         "and CuPy work in another context");
  return true;
}

bool checkLending(CheckContext &C, ChainId Create) {
  return LendingChecker(C, Create).check();
}

} // namespace cudactx::rules

// Finds each entry's family, and the entries that skip what it does.

#include "rules/Families.h"
#include <set>

using namespace llvm;

namespace cudactx::rules {

using api::Effect;
using ir::FunctionId;

Families::Families(const Engine &E, const Relations &Related)
    : E(E), Related(Related) {
  findActivators();
  findCovered();
}

/// Where the function reads the value from, or else leaves it.
TermId Families::addressOf(FunctionId F, TermId Value) const {
  const TermTable &Terms = E.Terms;
  if (Terms.holderOfValue(Value))
    return Terms[Value].Left;
  if (Terms.isFixed(Value) && !Terms[Value].isContext())
    return UnknownTerm;
  for (const State &Outcome : E.summary(F).Outcomes)
    for (Cell C : Outcome.Store.Cells)
      if (Terms.context(C.Value) == Value && Terms.holder(C.Address))
        return C.Address;
  return UnknownTerm;
}

static bool restores(const Summary &S) {
  return none_of(S.Outcomes, [](const State &O) {
    return O.Leaves == Exit::Return && !O.LooksFailed &&
           (O.Past.LastSet || !O.Owned.Stack.empty());
  });
}

void Families::findActivators() {
  DenseSet<std::pair<FunctionId, unsigned>> Seen;
  for (const Issue<Activation> &Made : E.Results.issues<Activation>()) {
    // A callee that does work of its own has been counted already.
    FunctionId Callee = E.Chains[E.Chains[Made.Call].Inner].In;
    if (Made.Restores || E.scenario(Made.In) || !E.hasSummary(Made.In) ||
        (E.hasSummary(Callee) && E.summary(Callee).doesWork()))
      continue;
    bool Selects = E.Chains.does(Made.Call, Effect::SetDevice);
    TermId Address =
        addressOf(Made.In, Selects ? E.Terms[Made.Context].Left : Made.Context);
    if (!Address || !Seen.insert({Made.In, Selects}).second)
      continue;
    const Summary &S = E.summary(Made.In);
    Activators.push_back(
        {Made.In, Made.Call, Address,
         Selects ? Stored::Device : Stored::Context,
         S.doesWork() || E.Chains.does(Made.Call, Effect::Create),
         restores(S)});
  }
}

void Families::findCovered() {
  auto Cover = [&](ChainId Call) {
    CoveredCalls.insert({E.Chains[Call].Op, E.Chains[Call].Inner});
    while ((Call = E.Chains[Call].Inner))
      CoveredFunctions.insert(E.Chains[Call].In);
  };
  for (const Issue<CoveredWork> &Work : E.Results.issues<CoveredWork>())
    if (!E.scenario(Work.In))
      Cover(Work.Call);
}

bool Families::shareField(FunctionId A, FunctionId B) const {
  auto IsField = [](const ir::Expr &X) {
    return X.Is == ir::Expr::Field &&
           static_cast<ir::Symbol>(X.Value) >= ir::FirstHashedSymbol;
  };
  DenseSet<ir::Symbol> Fields;
  for (const ir::Expr &X : make_filter_range(E.Program[A]->Exprs, IsField))
    Fields.insert(X.Value);
  return any_of(make_filter_range(E.Program[B]->Exprs, IsField),
                [&](const ir::Expr &X) { return Fields.contains(X.Value); });
}

bool Families::isInFamily(FunctionId F, const Activator &Other) const {
  const ir::Function &Body = *E.Program[F],
                     &Theirs = *E.Program[Other.Function];
  TermId Root = Other.Address;
  while (E.Terms[Root].Left)
    Root = E.Terms[Root].Left;
  const Term &Object = E.Terms[Root];
  auto IsMember = [](const ir::Function &Of) {
    return Of.Owner && Of.Is != ir::Function::Role::Lambda;
  };
  if (IsMember(Body) || IsMember(Theirs))
    return IsMember(Body) && IsMember(Theirs) &&
           Body.HasThis == Theirs.HasThis &&
           (Object.Is != Term::Parameter || Object.Number == 0) &&
           is_contained(Related.members(Body.Owner), Other.Function);

  ir::Symbol Holder = E.Terms.holder(Other.Address);
  if (any_of(Body.Parameters, [&](const ir::Parameter &P) {
        return Related.findField(P.Record, [&](const ir::Field &Field) {
          return Field.Id == Holder;
        });
      }))
    return true;
  if (Object.Is == Term::Global && any_of(Body.Exprs, [&](const ir::Expr &X) {
        return X.Is == ir::Expr::Global &&
               E.Program.globalKey(E.Program[F].In, X.Value) ==
                   static_cast<ir::Symbol>(Object.Number);
      }))
    return true;
  // C code often reaches its object through a void pointer.
  return Related.fileOf(F) == Related.fileOf(Other.Function) &&
         (Object.Is == Term::Global || shareField(F, Other.Function));
}

SmallVector<const Activator *> Families::siblings(FunctionId F,
                                                  Stored Kind) const {
  SmallVector<const Activator *> Found;
  for (const Activator &Other : Activators)
    if (Other.Kind == Kind && Other.Function != F && isInFamily(F, Other))
      Found.push_back(&Other);
  return Found;
}

SmallVector<const Activator *> Families::workingSiblings(FunctionId F,
                                                         Stored Kind) const {
  SmallVector<const Activator *> Found = siblings(F, Kind);
  erase_if(Found, [](const Activator *Other) { return !Other->Works; });
  return Found;
}

bool Families::isOnItsOwn(FunctionId F) const {
  if (!E.Entries.isEntry(F) || E.Results.PassedUnderContext.contains(F))
    return false;
  // A callback is still one if its own file also calls it by name, or if code
  // that knows nothing of CUDA, such as a reference counter, calls it.
  return E.Entries.isRoot(F) ||
         (E.Graph.isAddressTaken(F) &&
          all_of(E.Entries.callers(F), [&](const model::EntryModel::Call &C) {
            return C.Op->Callee == E.Program[F]->Id ||
                   (!CoveredFunctions.contains(F) &&
                    Related.fileOf(C.Caller) != Related.fileOf(F) &&
                    !makesCall(*E.Program[C.Caller],
                               [](auto &) { return true; }));
          }));
}

/// A condition may decide whether there is a context to make current at all.
bool Families::isCoveredOnSomePath(ChainId Call) const {
  for (; Call; Call = E.Chains[Call].Inner)
    if (CoveredCalls.contains({E.Chains[Call].Op, E.Chains[Call].Inner}))
      return true;
  return false;
}

ChainId Families::findBareLink(ChainId InMember) const {
  ChainId Link = InMember, Written = E.Chains[Link].Written;
  for (; Link != Written && E.Chains[Link].Inner; Link = E.Chains[Link].Inner) {
    FunctionId Helper = E.Chains[E.Chains[Link].Inner].In;
    if (CoveredFunctions.contains(Helper) || E.Entries.isEntry(Helper))
      break;
  }
  return Link;
}

bool Families::isPrivateTo(FunctionId Entry, FunctionId Helper) const {
  return !E.Entries.isEntry(Helper) && !E.Entries.isRoot(Helper) &&
         all_of(E.Entries.callers(Helper),
                [&](const auto &Call) { return Call.Caller == Entry; });
}

static bool passesThrough(ChainId Chain, FunctionId F,
                          const CallChainTable &Chains) {
  while (Chain && Chains[Chain].In != F)
    Chain = Chains[Chain].Inner;
  return Chain;
}

std::optional<SkippedActivation> Families::findSkipped(FunctionId Entry,
                                                       const Requirement &Use,
                                                       Stored Kind) const {
  for (ChainId Link = Use.Call; Link; Link = E.Chains[Link].Inner) {
    FunctionId Member = E.Chains[Link].In;
    SmallVector<const Activator *> Siblings = siblings(Member, Kind);
    // A helper that leaves its own context before the call knows of the
    // caller's, and one that only this entry uses shows nothing of a family.
    const auto *Working = find_if(Siblings, [&](const Activator *Other) {
      return Other->Works && !passesThrough(Link, Other->Function, E.Chains) &&
             !isPrivateTo(Entry, Other->Function);
    });
    if (Working == Siblings.end())
      continue;
    // Code outside the family may have its own way to provide for a member.
    if (Member != Entry &&
        (CoveredFunctions.contains(Member) ||
         !(E.Entries.isEntry(Member) || E.Graph.isAddressTaken(Entry))))
      break;
    return SkippedActivation{Entry, &Use, Member, *Working, findBareLink(Link),
                             Link};
  }
  return std::nullopt;
}

Exemption Families::excuse(const SkippedActivation &Skipped,
                           size_t Skippers) const {
  if (isCoveredOnSomePath(Skipped.Use->Call))
    return "the function makes it current for this call on other paths";
  size_t Working = 0;
  bool StaysCurrent = false, SomeRestore = false, IsPrivate = false,
       IsPushed = false;
  for (const Activator *Other :
       siblings(Skipped.Member, Skipped.Sibling->Kind)) {
    const Summary &S = E.summary(Other->Function);
    bool IsSetUp = E.Program[Other->Function]->isConstructor() || S.acquires();
    bool Pushes = E.Chains.does(Other->Call, Effect::Push);
    if (!Other->Restores && E.Entries.isEntry(Other->Function) &&
        (Pushes ||
         (!Other->Works && !IsSetUp && E.Entries.isRoot(Other->Function))))
      return "the family has an entry with which its callers make that current";
    IsPrivate |= Other->Restores && E.Chains.does(Other->Call, Effect::Create);
    IsPushed |= Pushes && Other->Works;
    StaysCurrent |= IsSetUp && !Other->Restores;
    // A destructor may run on any thread, whatever the other methods rely on.
    bool ShowsNothing =
        Other->Kind == Stored::Device && !Other->Restores &&
        E.Program[Other->Function]->Is == ir::Function::Role::Destructor;
    Working += Other->Works && (!IsSetUp || Other->Restores) && !ShowsNothing;
    SomeRestore |= Other->Works && Other->Restores;
  }
  // No caller has a context current that the family creates and pops.
  if (IsPrivate && IsPushed)
    return {};
  // A device that is selected and left is often selected once for a thread.
  if (Skipped.Sibling->Kind == Stored::Device && !SomeRestore &&
      Working < 2 * Skippers)
    return Heuristic::CallersContext;
  // What the set-up leaves current serves callers that stay on its thread.
  if (Working < (StaysCurrent ? 2 * Skippers : Skippers))
    return Heuristic::CallersContext;
  return {};
}

std::vector<SkippedActivation>
Families::findSkipped(Stored Kind,
                      function_ref<bool(const Requirement &)> IsBare) const {
  std::vector<SkippedActivation> All;
  if (none_of(Activators, [&](const Activator &A) { return A.Kind == Kind; }))
    return All;
  for (FunctionId Entry : E.Graph.order())
    if (isOnItsOwn(Entry))
      for (const Requirement &Use : E.summary(Entry).Requirements)
        if (IsBare(Use))
          if (std::optional<SkippedActivation> Skipped =
                  findSkipped(Entry, Use, Kind))
            All.push_back(*Skipped);

  std::map<FunctionId, std::set<FunctionId>> Skippers;
  for (const SkippedActivation &Skipped : All)
    if (!isCoveredOnSomePath(Skipped.Use->Call))
      Skippers[Skipped.Sibling->Function].insert(Skipped.Member);
  for (SkippedActivation &Skipped : All)
    Skipped.Excuse =
        excuse(Skipped, Skippers[Skipped.Sibling->Function].size());
  return All;
}

} // namespace cudactx::rules

// Links translation units: resolves each use of a symbol to a definition.

#include "ir/Program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace cudactx::ir {

bool shareTarget(const Unit &A, const Unit &B) {
  return any_of(A.Targets, [&](const std::string &Target) {
    return is_contained(B.Targets, Target);
  });
}

/// Ranks \p B by closeness to \p A: the same unit first, then the same build
/// target, then by the number of shared parent folders.
static size_t nearness(const Unit *A, const Unit *B) {
  if (A == B)
    return SIZE_MAX;
  if (shareTarget(*A, *B))
    return SIZE_MAX - 1;
  StringRef First = A->Files.front().Path, Second = B->Files.front().Path;
  const auto *End =
      std::mismatch(First.begin(), First.end(), Second.begin(), Second.end())
          .first;
  return 1 + std::count(First.begin(), End, '/');
}

/// The index of the candidate nearest to \p From, unless there is a tie.
template <typename Range, typename Getter>
static std::optional<size_t> nearest(const Unit *From, const Range &Candidates,
                                     Getter UnitOf) {
  if (Candidates.size() == 1)
    return 0;
  std::optional<size_t> Best;
  size_t BestNearness = 0;
  for (auto [Index, Candidate] : enumerate(Candidates)) {
    size_t Nearness = nearness(From, UnitOf(Candidate));
    if (Nearness == BestNearness)
      Best.reset();
    if (Nearness > BestNearness) {
      Best = Index;
      BestNearness = Nearness;
    }
  }
  return Best;
}

Program::Program(ArrayRef<const Unit *> Units, const Subset *Only)
    : Units(Units) {
  findExecutables();
  for (const Unit *U : Units) {
    for (const Function &F : U->Functions)
      if (const Function *Body = Only ? Only->lookup(&F) : &F)
        addFunction(*U, *Body);
    for (const Record &R : U->Records)
      addRecord(*U, R);
    for (const Binding &B : U->Bindings)
      addBinding(*U, B);
    for (const Global &G : U->Globals) {
      auto &Known = Variables[G.Id];
      Defined<Global> New{U, &G};
      if (none_of(Known, [&](auto Old) { return isSameSource(Old, New); }))
        Known.push_back(New);
    }
  }
  for (const Unit *U : Units)
    for (const Global &G : U->Globals)
      Globals.insert({globalKey(U, G.Id), {U, &G}});
}

/// A target with a main is an executable. Any other may be linked into several.
void Program::findExecutables() {
  StringMap<const Unit *> Executables;
  for (const Unit *U : Units)
    if (any_of(U->Functions, [](const Function &F) {
          return F.Is == Function::Role::Main;
        })) {
      Mains[U] = {U};
      for (const std::string &Target : U->Targets)
        Executables[Target] = U;
    }
  auto IsExecutable = [&](StringRef Name) {
    return Executables.contains(Name);
  };
  for (const Unit *U : Units)
    if (!U->Targets.empty() && all_of(U->Targets, IsExecutable))
      for (const std::string &Target : U->Targets)
        Mains[U].push_back(Executables[Target]);
}

bool Program::mayBeLinked(const Unit *A, const Unit *B) const {
  auto First = Mains.find(A), Second = Mains.find(B);
  return First == Mains.end() || Second == Mains.end() ||
         any_of(First->second, [&](const Unit *Main) {
           return is_contained(Second->second, Main);
         });
}

void Program::addFunction(const Unit &U, const Function &F) {
  auto &Known = Definitions[F.Id];
  Defined<Function> New{&U, &F};
  for (FunctionId Old : Known) {
    if (!isSameSource(Functions[Old], New))
      continue;
    if (Functions[Old]->IsBroken)
      Functions[Old] = New;
    return;
  }
  Known.push_back(Functions.size());
  Functions.push_back(New);
}

void Program::addRecord(const Unit &U, const Record &R) {
  LinkedRecord &Linked = Records[R.Id];
  if (!Linked)
    Linked = {{&U, &R}, {}};
  for (Symbol Method : R.Methods)
    if (!is_contained(Linked.Methods, Method))
      Linked.Methods.push_back(Method);
}

void Program::addBinding(const Unit &U, const Binding &B) {
  auto &Known = Bindings[B.Slot];
  if (none_of(Known, [&](Defined<Binding> Old) {
        return Old->Target == B.Target && Old->Table == B.Table;
      }))
    Known.push_back({&U, &B});
}

FunctionId Program::findFunction(const Unit *From, Symbol Id) const {
  auto It = Definitions.find(Id);
  if (It == Definitions.end())
    return NoFunction;
  auto Index =
      nearest(From, It->second, [&](FunctionId F) { return Functions[F].In; });
  return Index ? It->second[*Index] : NoFunction;
}

FunctionId Program::synthesize(const Unit *In, Function F) {
  Functions.push_back({In, &Synthesized.emplace_back(std::move(F))});
  return Functions.size() - 1;
}

Symbol Program::globalKey(const Unit *From, Symbol Id) const {
  auto It = Variables.find(Id);
  if (It == Variables.end())
    return Id;
  auto Index = nearest(From, It->second, [](auto G) { return G.In; });
  return Id ^ Index.value_or(It->second.size());
}

const Program::LinkedRecord *Program::findRecord(Symbol Id) const {
  const auto *It = Records.find(Id);
  return It == Records.end() ? nullptr : &It->second;
}

ArrayRef<Defined<Binding>> Program::bindings(Symbol Slot) const {
  auto It = Bindings.find(Slot);
  if (It == Bindings.end())
    return {};
  return It->second;
}

} // namespace cudactx::ir

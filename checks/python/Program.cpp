// Questions about the scopes and values of a Python program.

#include "python/Program.h"
#include "api/Table.h"
#include "llvm/ADT/SmallString.h"

using namespace llvm;

namespace cudactx::python {

bool include(Values &All, ArrayRef<Value> New) {
  // A variable of a general helper may get every class and function there is.
  constexpr size_t MostValues = 32;
  size_t Before = All.size();
  for (Value V : New)
    if ((All.size() < MostValues || V.Is <= Value::Zero || isContext(V)) &&
        !is_contained(All, V))
      All.push_back(V);
  return All.size() != Before;
}

const Meaning &Scope::meaningOf(const Node &N) const {
  static const Meaning Nothing;
  auto Found = Meanings.find(&N);
  return Found == Meanings.end() ? Nothing : Found->second;
}

std::optional<size_t> Scope::parameterFor(size_t Position,
                                          StringRef Keyword) const {
  if (Keyword.empty())
    return Position < PositionalCount ? std::optional(Position) : std::nullopt;
  for (auto [Index, Parameter] : enumerate(Parameters))
    if (Parameter->Name == Keyword)
      return Index;
  return std::nullopt;
}

SmallVector<Scope *> Scope::lineage() {
  SmallVector<Scope *> All{this};
  for (size_t I = 0; I < All.size(); ++I)
    for (Value Base : All[I]->Bases.Holds)
      if (Base.Is == Value::Class && !is_contained(All, &Base.scope()))
        All.push_back(&Base.scope());
  return All;
}

Variable *Scope::findMember(StringRef Member, bool OfBases) {
  SmallVector<Scope *> Classes = lineage();
  for (Scope *Next : drop_begin(Classes, OfBases))
    if (Variable *Found = Next->Names.lookup(Member))
      return Found;
  return nullptr;
}

Scope *Scope::findMethod(StringRef Method) {
  Variable *Found = findMember(Method);
  return Found && Found->Holds.size() == 1 && Found->Holds[0].isFunction()
             ? &Found->Holds[0].scope()
             : nullptr;
}

Module &Program::moduleAt(StringRef Path) {
  Module *&Known = ByPath[Path];
  if (!Known)
    Known = &Modules.emplace_back(Module{Path.str()});
  return *Known;
}

Value Program::library(const Twine &Name) {
  SmallString<64> Buffer;
  auto [Known, IsNew] = LibraryValues.try_emplace(Name.toStringRef(Buffer));
  // A loop such as `node = node.parent` would make ever longer names.
  constexpr size_t MostDots = 5;
  if (IsNew && Known->first().count('.') > MostDots)
    Known->second = {Value::Harmless};
  else if (IsNew)
    Known->second = {
        Value::Library,
        Strings.save(api::canonicalPythonName(Known->first())).begin()};
  return Known->second;
}

const LibraryCall &Program::describe(StringRef Name) {
  auto [Known, IsNew] = LibraryCalls.try_emplace(Name);
  LibraryCall &Call = Known->second;
  if (!IsNew)
    return Call;
  if (Name.consume_front(ExtensionPrefix)) {
    auto [Package, Function] = Name.split('.');
    const StringMap<ir::Export> &Functions = Extensions[Package].Functions;
    if (auto It = Functions.find(Function); It != Functions.end())
      Call.Exported = &It->second;
    return Call;
  }
  if ((Call.Api = Options.recognizeDotted(Name))) {
    Call.Is = Model::Cuda;
    return Call;
  }
  if (!(Call.Row = api::findPythonRow(Name)))
    return Call;
  Call.Is = Call.Row->Is;
  if (is_contained({Model::Cuda, Model::Import, Model::DefaultContext},
                   Call.Is))
    Call.Api = api::pythonSemantics(Name, *Call.Row);
  if (is_contained({Model::Binding, Model::CFunction}, Call.Is) &&
      api::findRows(api::withoutVersion(Name.rsplit('.').second)).empty())
    Call.Is = Model::Inert;
  return Call;
}

std::optional<api::Semantics>
Program::declaredSemantics(const Scope &Function) {
  if (Options.packages().empty())
    return std::nullopt;
  return Options.recognizeDotted(Files.nameOf(Function.File->Path) + "." +
                                 Function.Name);
}

Model Program::baseModelOf(Scope &Class) {
  for (Scope *Next : Class.lineage())
    for (Value Base : Next->Bases.Holds)
      if (Model Is = modelOf(Base); Is == Model::Thread || Is == Model::Process)
        return Is;
  return Model::Inert;
}

bool isMainTest(const Node &Test) {
  auto Has = [&](Kind Is, StringRef Text) {
    return any_of(Test.Children,
                  [&](const Node &N) { return N.Is == Is && N.Text == Text; });
  };
  return Test.Is == Kind::Compare && Test[Field::Ops].Is == Kind::Eq &&
         Has(Kind::Name, "__name__") && Has(Kind::Constant, "__main__");
}

size_t countParts(ArrayRef<Value> Tuples) {
  size_t Count = 0;
  for (Value V : Tuples)
    if (V.Is == Value::Made)
      Count = std::max(Count, V.object().Parts.size());
  return Count;
}

StringRef callOperator(Scope &Class) {
  // PyTorch's modules have the latter.
  return Class.findMember("__call__") ? "__call__" : "forward";
}

bool isPool(Model Is) {
  return is_contained(
      {Model::ThreadPool, Model::ProcessPool, Model::ProcessExecutor}, Is);
}

bool runsTask(StringRef Method) {
  return Method == "submit" || Method.starts_with("apply") ||
         Method.contains("map");
}

StringRef taskKeyword(Model Is, size_t Position, StringRef Keyword) {
  if (!Keyword.empty())
    return Keyword == "function" ? "target" : Keyword;
  size_t Target = Is == Model::Partial || Is == Model::StartThread ? 0 : 1;
  if (Position == Target)
    return isPool(Is) ? "initializer" : "target";
  return Position == Target + 1 && Is != Model::Partial ? "args" : "";
}

bool isContext(Value V) {
  StringRef Name = V.name();
  return V.Is == Value::Library &&
         (Name == PyCudaContext || Name == DriverContext ||
          (Name.starts_with("pycuda.") && Name.ends_with(".context")));
}

bool isTupleWithStatus(Value V) {
  return countParts(V) &&
         any_of(V.object().Parts.front().Holds,
                [](Value First) { return First.isLibrary(Status); });
}

std::optional<size_t> droppedBy(const Node &Index) {
  if (Index.Is != Kind::Slice || Index.Children.size() != 1 ||
      Index.Children[0].Begin != Index.Begin ||
      Index.Children[0].Literal != Node::Integer)
    return std::nullopt;
  return Index.Children[0].Number;
}

bool isFollowed(Value V, unsigned Depth) {
  constexpr unsigned DeepestContainer = 2;
  auto HoldsFollowed = [&](const Variable &Part) {
    return any_of(Part.Holds,
                  [&](Value Item) { return isFollowed(Item, Depth + 1); });
  };
  switch (V.Is) {
  case Value::Library:
    return isContext(V) || V.name() == Status || V.name() == Handle ||
           (V.name().ends_with("()") &&
            (V.name().starts_with(ExtensionPrefix) ||
             api::resourceOfPythonType(V.name()) != api::Resource::None));
  case Value::Instance:
  case Value::Method:
    return V.scope().ReachesCuda;
  case Value::Made:
    return Depth < DeepestContainer &&
           (HoldsFollowed(V.object().Items) ||
            HoldsFollowed(V.object().Target) ||
            any_of(V.object().Parts, HoldsFollowed));
  default:
    return false;
  }
}

bool isFollowed(Variable &V) {
  const Variable &Merged = V.merged();
  return Merged.IsTested ||
         any_of(Merged.Holds, [](Value Held) { return isFollowed(Held); });
}

bool namesGpu(ArrayRef<Value> May) {
  auto IsGpu = [](Value V) {
    return V.Is == Value::Text ? V.name() == "cuda"
                               : V.isLibrary("pycuda.gpuarray.GPUArray()");
  };
  return any_of(May, [&](Value V) {
    return V.Is == Value::Made ? any_of(V.object().Items.Holds, IsGpu)
                               : IsGpu(V);
  });
}

} // namespace cudactx::python

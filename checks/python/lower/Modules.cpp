// Lowers each module to a unit: its functions, classes and variables.

#include "python/Lower.h"
#include "python/lower/FunctionLowering.h"

using namespace llvm;

namespace cudactx::python {

ir::Symbol symbolOf(Variable &V) {
  const Variable &Merged = V.merged();
  return ir::deriveSymbol(Merged.Owner ? Merged.Owner->Id : ir::NoSymbol,
                          (Merged.Is == Variable::Attribute ? "." : "") +
                              Merged.Name);
}

ir::Symbol recordOf(ArrayRef<Value> May) {
  for (Value V : May)
    if (V.Is == Value::Instance && V.scope().ReachesCuda &&
        all_of(May, [&](Value Other) {
          return Other.Is != Value::Instance ||
                 is_contained(Other.scope().lineage(), &V.scope());
        }))
      return V.scope().Id;
  return ir::NoSymbol;
}

api::Resource resourceIn(ArrayRef<Value> May) {
  for (Value V : May)
    if (api::Resource Kind = api::resourceOfPythonType(V.name());
        Kind != api::Resource::None)
      return Kind;
  return api::Resource::None;
}

ModuleLowering::ModuleLowering(Program &P, Module &File, ir::Unit &Out)
    : P(P), File(File), Out(Out) {
  locate(File, 0);
  Out.IsPython = true;
  for (const Module *Root : File.Roots)
    Out.Targets.push_back(Root->Path);
}

ir::Location ModuleLowering::locate(const Module &In, uint32_t Offset) {
  auto [It, IsNew] = Known.try_emplace(&In);
  std::vector<uint32_t> &Starts = It->second.Starts;
  if (IsNew) {
    It->second.File = Out.Files.size();
    Out.Files.push_back({In.Path, false, In.Parsed->Cells});
    Starts.push_back(0);
    for (size_t At = 0;
         (At = In.Text.find_first_of("\r\n", At)) != StringRef::npos;)
      Starts.push_back(At += 1 + In.Text.substr(At).starts_with("\r\n"));
  }
  uint32_t Line = upper_bound(Starts, Offset) - Starts.begin();
  return {It->second.File, Offset, Line, Offset - Starts[Line - 1] + 1};
}

ir::Symbol ModuleLowering::mention(Variable &V) {
  ir::Symbol Id = symbolOf(V);
  Out.Names.try_emplace(Id, V.Name);
  return Id;
}

void ModuleLowering::describeRecord(Scope &Class) {
  ir::Record New{Class.Id, Class.Name, locate(File, Class.Syntax->Begin)};
  for (auto [Name, Attribute] : Class.Attributes)
    if (Variable &V = Attribute->merged(); isFollowed(V))
      New.Fields.push_back({symbolOf(V), Name.str(), any_of(V.Holds, isContext),
                            resourceIn(V.Holds), ir::NoSymbol,
                            !Name.starts_with("_")});
  for (Value Base : Class.Bases.Holds)
    if (Base.Is == Value::Class && Base.scope().ReachesCuda)
      New.Bases.push_back(Base.scope().Id);
  for (Variable *Member : make_second_range(Class.Names))
    for (Value Method : Member->Holds)
      if (Method.isFunction() && isLowered(Method.scope()))
        New.Methods.push_back(Method.scope().Id);
  if (Scope *Finalizer = Class.findMethod("__del__");
      Finalizer && isLowered(*Finalizer))
    New.Destructor = Finalizer->Id;
  Out.Records.push_back(std::move(New));
}

void ModuleLowering::describeGlobals(Scope &Owner) {
  ir::Location Loc = locate(File, Owner.Syntax->Begin);
  if (Owner.Is == Scope::Function) {
    if (Owner.Decoration == Model::Cache && isLowered(Owner))
      Out.Globals.push_back({flagOf(Owner), Owner.Name, Loc, ir::NoSymbol, 0});
    return;
  }
  for (auto [Name, V] : Owner.Names)
    if (V->IsShared && isFollowed(*V) && !V->ImportedFrom)
      Out.Globals.push_back({symbolOf(*V), Name.str(), Loc, ir::NoSymbol,
                             initialValueOf(*V), ir::NoSymbol, ir::NoSymbol,
                             recordOf(V->Holds)});
}

void ModuleLowering::run(ArrayRef<Scope *> Scopes) {
  auto Lower = [&](Scope &Frame, bool IsMain = false) {
    ir::Function Body;
    FunctionLowering(*this, Frame, Body).run(IsMain);
    Out.Functions.push_back(std::move(Body));
  };
  for (Scope *Next : Scopes) {
    describeGlobals(*Next);
    if (Next->Is == Scope::Class && Next->ReachesCuda)
      describeRecord(*Next);
    if (Next->Is != Scope::Function || !isLowered(*Next))
      continue;
    Lower(*Next);
    if (Next->IsHandedOut)
      Out.Bindings.push_back(
          {ir::deriveSymbol(Next->Id, "callback"), Next->Id});
  }
  if (File.IsScript)
    Lower(*File.Top, /*IsMain=*/true);
  bool IsImported = File.Roots.size() > File.Roots.contains(&File);
  if ((File.IsActive && (IsImported || !File.IsScript)) ||
      (!File.IsScript && File.Roots.contains(&File)))
    Lower(*File.Top);
  captureSyntax(*this, Scopes);
}

/// A unit that binds functions belongs to the module of its own target.
static void findExtensions(Program &P, ArrayRef<ir::Unit> Native) {
  for (const ir::Unit &Defining : Native)
    for (const ir::Export &Initializer : Defining.Exports) {
      if (!Initializer.IsInitializer)
        continue;
      Extension &Module = P.Extensions[Initializer.Name];
      Module.Initializers.push_back(Initializer.Function);
      for (const ir::Unit &Binding : Native)
        if (&Binding == &Defining ||
            (!Binding.IsPythonModule &&
             (Binding.Targets.empty() ||
              any_of(Binding.Targets, [&](const std::string &Target) {
                return is_contained(Defining.Targets, Target);
              }))))
          for (const ir::Export &Function : Binding.Exports)
            if (!Function.IsInitializer)
              Module.Functions.try_emplace(Function.Name, Function);
    }
}

std::vector<ir::Unit> lowerProgram(ArrayRef<SourceFile> Sources,
                                   Importer &Files,
                                   const api::Recognizer &Options,
                                   ArrayRef<ir::Unit> Native) {
  Program P(Files, Options);
  findExtensions(P, Native);
  for (const SourceFile &Source : Sources) {
    Module &File = P.moduleAt(Source.Path);
    File.Text = Source.Text;
    File.MentionsPyCuda = Source.Text.contains("pycuda");
    File.Parsed = Source.Parsed;
  }
  inferValues(P);
  findRelevance(P);

  DenseMap<const Module *, std::vector<Scope *>> Scopes;
  for (Scope &Next : P.Scopes)
    Scopes[Next.File].push_back(&Next);
  std::vector<ir::Unit> Units(Sources.size());
  for (auto [Source, Unit] : zip_equal(Sources, Units)) {
    Module &File = P.moduleAt(Source.Path);
    ModuleLowering Lowering(P, File, Unit);
    if (File.Top)
      Lowering.run(Scopes[&File]);
  }
  return Units;
}

} // namespace cudactx::python

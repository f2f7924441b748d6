// Infers what imports bind, and notes which modules they run.

#include "python/infer/Inference.h"

using namespace llvm;

namespace cudactx::python {

Value Inference::findTopLevel(StringRef Name) {
  std::string Path = P.Files.findTopLevel(Current->File->Path, Name);
  bool IsExtension = P.Extensions.contains(Name);
  if (IsExtension && !StringRef(Path).ends_with(".py"))
    return P.library(ExtensionPrefix + Name);
  if (!Path.empty())
    return {Value::Package, &P.moduleAt(Path)};
  if (api::isTablePackage(Name) || is_contained(P.Options.packages(), Name))
    return P.library(Name);
  return {api::isHarmlessPackage(Name) ? Value::Harmless : Value::Opaque};
}

std::optional<Value> Inference::findSubmodule(Value Package, StringRef Name) {
  if (Package.Is == Value::Library)
    return P.library(Package.name() + "." + Name);
  std::string Path = Package.Is == Value::Package
                         ? P.Files.findSubmodule(Package.module().Path, Name)
                         : "";
  if (Package.Is != Value::Harmless && P.Extensions.contains(Name) &&
      !StringRef(Path).ends_with(".py"))
    return P.library(ExtensionPrefix + Name);
  if (Package.Is != Value::Package)
    return Package;
  if (Path.empty())
    return std::nullopt;
  return Value{Value::Package, &P.moduleAt(Path)};
}

void Inference::noteImport(Value Imported, const Node &At) {
  Import New{nullptr, Imported.name(), &At, Current->File, Conditions > 0};
  if (Imported.Is == Value::Package) {
    Module &File = Imported.module();
    if (!File.Parsed || File.Top)
      New.Of = &File;
  } else if (P.modelOf(Imported) == Model::Import) {
    note(UsesPyCuda);
  } else if (StringRef Name = New.Library;
             Name.consume_front(ExtensionPrefix)) {
    if (Name.contains('.'))
      return;
  } else if (Imported.Is != Value::Opaque) {
    return;
  }
  if (!New.Library.empty())
    Current->File->Libraries.insert(New.Library);
  UnknownImports += !New.Of && New.Library.empty();
  Frame->Imports[&At].push_back(New);
}

/// \p First gets the top-level module.
Value Inference::importDotted(StringRef Dotted, unsigned Level, const Node &At,
                              Value *First) {
  std::optional<Value> Found;
  if (Level) {
    Found = {Value::Package,
             &P.moduleAt(P.Files.findRelative(Current->File->Path, Level))};
    noteImport(*Found, At);
  }
  for (; !Dotted.empty(); Dotted = Dotted.split('.').second) {
    StringRef Name = Dotted.split('.').first;
    Found = Found ? findSubmodule(*Found, Name).value_or(Value{Value::Opaque})
                  : findTopLevel(Name);
    noteImport(*Found, At);
    if (First)
      *std::exchange(First, nullptr) = *Found;
  }
  return Found.value_or(Value{Value::Opaque});
}

void Inference::visitImport(const Node &S) {
  Frame->Imports[&S].clear();
  for (const Node &Alias : S.Children) {
    Value First;
    Value Last = importDotted(Alias.Text, 0, S, &First);
    if (Alias.AsName.empty())
      bind(Alias, Alias.Text.split('.').first, {First});
    else
      bind(Alias, Alias.AsName, {Last});
  }
}

void Inference::visitImportFrom(const Node &S) {
  Frame->Imports[&S].clear();
  Value From = importDotted(S.Text, S.Number, S);
  for (const Node &Alias : S.all(Field::Names)) {
    if (Alias.Text == "*") {
      add(Current->File->Starred, {From});
      continue;
    }
    Variable *Origin = nullptr;
    Values Imported = attribute({From}, Alias.Text, Origin);
    if (std::optional<Value> Submodule = findSubmodule(From, Alias.Text)) {
      noteImport(*Submodule, S);
      if (Imported.empty() && Submodule->Is != Value::Package)
        Imported = {*Submodule};
    }
    bind(Alias, Alias.AsName.empty() ? Alias.Text : Alias.AsName, Imported);
    Frame->Meanings[&Alias].Place->ImportedFrom = Origin;
  }
}

Values Inference::findStarred(Module &In, StringRef Name, Variable *&Place,
                              unsigned Depth) {
  constexpr unsigned MostModules = 4;
  Values Found;
  for (Value From : Values(read(In.Starred))) {
    if (From.Is == Value::Library) {
      Value Member = P.library(From.name() + "." + Name);
      if (const api::PythonRow *Row = P.describe(Member.name()).Row;
          Row && !Row->Name.ends_with(".*"))
        include(Found, Member);
    } else if (From.Is == Value::Package && From.module().Top) {
      if (Variable *Own = From.module().Top->Names.lookup(Name)) {
        Own->IsShared = true;
        include(Found, read(*(Place = Own)));
      } else if (Depth < MostModules) {
        include(Found, findStarred(From.module(), Name, Place, Depth + 1));
      }
    }
  }
  return Found;
}

Values Inference::moduleAttribute(Module &Of, StringRef Name,
                                  Variable *&Place) {
  Values Found;
  if (Variable *Own = Of.Top ? Of.Top->Names.lookup(Name) : nullptr) {
    Own->IsShared = true;
    Found = read(*(Place = Own));
    // It may be bound by `from . import name`, which asks this very question.
    if (any_of(Own->Sources,
               [](const Variable::Source &Source) {
                 return !Source.Assigned || Source.Assigned->Is != Kind::Alias;
               }) ||
        (Own->ImportedFrom && Own->ImportedFrom != Own))
      return Found;
  }
  if (std::optional<Value> Submodule =
          findSubmodule({Value::Package, &Of}, Name))
    include(Found, *Submodule);
  else if (!Of.Top)
    return {{Of.Parsed ? Value::Opaque : Value::Harmless}};
  else if (!Place)
    return findStarred(Of, Name, Place);
  return Found;
}

} // namespace cudactx::python

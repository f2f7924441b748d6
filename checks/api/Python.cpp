// Turns Python.def into arrays.

#include "api/Python.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringLiteral;
using llvm::StringRef;

namespace cudactx::api {

static constexpr PythonRow PythonRows[] = {
#define ROW(Name, Is, Needs, Does, Kind, Result)                               \
  {Name, Model::Is, PythonNeed::Needs, Effect::Does, Resource::Kind, Result},
#include "api/Python.def"
};

static constexpr std::pair<StringLiteral, LibraryId> Packages[] = {
#define PACKAGE(Prefix, Library) {Prefix, Library},
#include "api/Python.def"
};

static constexpr std::pair<StringLiteral, StringLiteral> Aliases[] = {
#define ALIAS(Prefix, Replacement) {Prefix, Replacement},
#include "api/Python.def"
};

static constexpr std::pair<StringLiteral, Trait> Traits[] = {
#define TRAIT(Name, Which) {Name, Which},
#include "api/Python.def"
};

static constexpr StringLiteral HarmlessLists[] = {
#define HARMLESS(Names) Names,
#include "api/Python.def"
};

static bool fits(StringRef Name, StringRef Pattern) {
  return Pattern.consume_back("*") ? Name.starts_with(Pattern)
                                   : Name == Pattern;
}

std::string canonicalPythonName(StringRef Name) {
  for (auto [Prefix, Replacement] : Aliases)
    if (StringRef Rest = Name;
        Rest.consume_front(Prefix) &&
        (Rest.empty() || Rest.starts_with(".") || Prefix.ends_with(".")))
      return (Replacement + Rest).str();
  return Name.str();
}

const PythonRow *findPythonRow(StringRef Name) {
  const PythonRow *Best = nullptr;
  for (const PythonRow &Row : PythonRows) {
    if (Row.Name == Name)
      return &Row;
    if (fits(Name, Row.Name) && (!Best || Row.Name.size() > Best->Name.size()))
      Best = &Row;
  }
  return Best;
}

static Need needOf(PythonNeed Needs) {
  switch (Needs) {
  case PythonNeed::Nothing:
    return Need::Nothing;
  case PythonNeed::Expected:
    return Need::Expected;
  case PythonNeed::Context:
  case PythonNeed::Stack:
    return Need::Context;
  default:
    return Need::RuntimeHolds;
  }
}

Semantics pythonSemantics(StringRef Name, const PythonRow &Row) {
  Semantics S{Row.Does, needOf(Row.Needs), Row.Kind, Success::Always};
  for (auto [Prefix, Library] : Packages)
    if (Name.starts_with(Prefix))
      S.Library = Library;
  for (auto [Pattern, Which] : Traits)
    if (fits(Name, Pattern))
      S.Traits |= Which;
  if (Name.ends_with("_async"))
    S.Traits |= Queues;
  if (Row.Is == Model::Import)
    S.Traits |= PopsAtExit;
  // No script says which cuFFT it will meet.
  if (S.destroysPlan())
    S.Version = CufftOfCuda118;
  return S;
}

Resource resourceOfPythonType(StringRef Name) {
  for (const PythonRow &Row : PythonRows)
    if (Row.Does == Effect::Make && Row.Result == Name)
      return Row.Kind;
  return Resource::None;
}

StringRef typeWithMethod(StringRef Method) {
  return llvm::StringSwitch<StringRef>(Method)
#define IMPLIES(Name, Type) .Case(Name, Type)
#include "api/Python.def"
      .Default("");
}

llvm::ArrayRef<StringRef> cudaPackages() {
  static const std::vector<StringRef> Names = [] {
    std::vector<StringRef> Found;
    for (StringRef Prefix : llvm::make_first_range(Packages))
      if (!Prefix.contains('.'))
        Found.push_back(Prefix);
    return Found;
  }();
  return Names;
}

bool isTablePackage(StringRef Name) {
  return llvm::is_contained(cudaPackages(), Name) ||
         llvm::is_contained(llvm::make_first_range(Aliases), Name) ||
         llvm::any_of(PythonRows, [&](const PythonRow &Row) {
           return Row.Name.split('.').first == Name;
         });
}

bool isHarmlessPackage(StringRef Name) {
  static const llvm::StringSet<> Names = [] {
    llvm::StringSet<> Found;
    for (StringRef List : HarmlessLists)
      for (StringRef Package : llvm::split(List, ' '))
        Found.insert(Package);
    return Found;
  }();
  return Names.contains(Name);
}

} // namespace cudactx::api

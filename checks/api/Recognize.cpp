// Matches a callee against the user's options, the table, the library rules and
// loader naming patterns, in that order.

#include "api/Recognize.h"
#include "api/Frameworks.h"
#include "api/Loaders.h"
#include "api/Namespaces.h"
#include "api/Table.h"
#include "llvm/ADT/STLExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cudactx::api {
namespace {

StringRef lastComponent(StringRef Name) {
  size_t Colon = Name.rfind(':');
  return Colon == StringRef::npos ? Name : Name.drop_front(Colon + 1);
}

StringRef fullName(const Callee &C) {
  return C.QualifiedName.empty() ? C.Name : C.QualifiedName;
}

bool isNamed(const Callee &C, StringRef Pattern) {
  StringRef Name = fullName(C);
  if (Pattern.consume_front("::"))
    return Name == Pattern;
  return Name.consume_back(Pattern) && (Name.empty() || Name.ends_with("::"));
}

bool hasArgumentsFor(const Callee &C, const Semantics &S) {
  return std::max(S.Handle, S.Device) < static_cast<int>(C.Parameters.size());
}

/// Recognises an overload with no row of its own, such as the runtime's C++
/// overloads. Only its first argument is known to match the row.
std::optional<Semantics> recognizeOverload(const Row &R, const Callee &C) {
  if (R.managesContext() || C.IsUserDefined || C.IsMember ||
      !C.ResultTypeName.starts_with("cudaError"))
    return std::nullopt;
  Semantics S = R.semantics();
  S.Stream = NoArgument;
  if (S.Library != Cudart || !hasArgumentsFor(C, S))
    return std::nullopt;
  return S;
}

std::optional<Semantics> recognizeExact(const Callee &C) {
  ArrayRef<Row> Forms = findRows(withoutVersion(C.Name));
  if (Forms.empty())
    return std::nullopt;
  // A user's method or definition with this name may do something else. A bare
  // declaration is the real function, even if its parameter types differ.
  bool IsGuess = C.IsUserDefined || (C.IsMember && !C.IsIndirect);
  const Row *R = llvm::find_if(Forms, [&](const Row &Form) {
    return IsGuess ? Form.fits(C.Parameters)
                   : Form.Parameters.size() == C.Parameters.size();
  });
  if (R == Forms.end())
    return recognizeOverload(Forms.front(), C);
  Semantics S = R->semantics();
  S.IsGuess = IsGuess;
  S.SucceedsOn = successOf(C);
  if (S.SucceedsOn == Success::Unknown && !S.IsGuess)
    S.SucceedsOn = Success::Zero;
  return S;
}

} // namespace

llvm::Expected<Recognizer> Recognizer::create(StringRef Wrappers,
                                              StringRef RuntimeLibraries) {
  Recognizer R;
  if (llvm::Error Err = parseWrappers(Wrappers).moveInto(R.Wrappers))
    return Err;
  if (llvm::Error Err =
          parseRuntimeLibraries(RuntimeLibraries).moveInto(R.RuntimeLibraries))
    return Err;
  return R;
}

bool Recognizer::mayRecognize(StringRef Name) const {
  return isEntryPoint(Name) || isLoaderSpelling(Name) ||
         addsCudaProvider(Name) ||
         llvm::any_of(Wrappers,
                      [&](const DeclaredWrapper &W) {
                        return Name == lastComponent(W.Name);
                      }) ||
         llvm::any_of(RuntimeLibraries, [&](StringRef Prefix) {
           return Name.starts_with(lastComponent(Prefix));
         });
}

bool Recognizer::isLibraryNamespace(StringRef Name) const {
  return libraryOfNamespace(Name) ||
         llvm::any_of(RuntimeLibraries, [&](StringRef Prefix) {
           Prefix.consume_back("::");
           return Prefix == Name;
         });
}

std::optional<Semantics> Recognizer::recognizeDeclared(const Callee &C) const {
  for (const DeclaredWrapper &W : Wrappers) {
    if (!isNamed(C, W.Name) || !hasArgumentsFor(C, W.Api))
      continue;
    Semantics S = W.Api;
    if (S.SucceedsOn == Success::Unknown)
      S.SucceedsOn = S.Handle == InResult ? Success::NonZero : successOf(C);
    return S;
  }
  for (StringRef Prefix : RuntimeLibraries)
    if (C.Name.starts_with(Prefix) || fullName(C).starts_with(Prefix))
      return runtimeWork(UserLibrary);
  return std::nullopt;
}

std::optional<Semantics> Recognizer::recognize(const Callee &C) const {
  if (std::optional<Semantics> S = recognizeDeclared(C))
    return S;
  auto [Outermost, Inner] = C.QualifiedName.split("::");
  if (std::optional<LibraryId> Library = libraryOfNamespace(Outermost);
      Library && !Inner.empty())
    return runsOnDevice(*Library, C) ? std::optional(runtimeWork(*Library))
                                     : std::nullopt;
  if (std::optional<Semantics> S = recognizeFramework(C))
    return S;
  if (std::optional<Semantics> S = recognizeExact(C))
    return S;
  if (std::optional<Semantics> S = recognizeFamily(C))
    return S;
  // Try the name before the typedef: loaders share one typedef among functions
  // with the same signature.
  if (std::optional<Semantics> S = recognizeLoader(C.Name, C))
    return S;
  return recognizeLoader(C.TypeName, C);
}

std::optional<Semantics> Recognizer::recognizeDotted(StringRef Name) const {
  for (const DeclaredWrapper &W : Wrappers) {
    StringRef Rest = Name;
    if (!Rest.consume_back(W.Name) || !(Rest.empty() || Rest.ends_with(".")))
      continue;
    Semantics S = W.Api;
    // Python's functions raise, unless the entry says otherwise.
    if (S.SucceedsOn == Success::Unknown)
      S.SucceedsOn = Success::Always;
    return S;
  }
  for (StringRef Prefix : RuntimeLibraries)
    if (Prefix.contains('.') && Name.starts_with(Prefix))
      return runtimeWork(UserLibrary);
  return std::nullopt;
}

std::vector<StringRef> Recognizer::packages() const {
  std::vector<StringRef> Names(RuntimeLibraries.begin(),
                               RuntimeLibraries.end());
  for (const DeclaredWrapper &W : Wrappers)
    Names.emplace_back(W.Name);
  llvm::erase_if(Names, [](StringRef Name) { return !Name.contains('.'); });
  for (StringRef &Name : Names)
    Name = Name.split('.').first;
  return Names;
}

bool isEntryPoint(StringRef Name) {
  // Every name in the table starts in one of these ways.
  if (!Name.starts_with("cu") && !Name.starts_with("n") &&
      !Name.starts_with("fftw"))
    return false;
  return !findRows(withoutVersion(Name)).empty() || hasFamilyPrefix(Name);
}

Semantics runtimeWork(LibraryId Library) {
  Semantics S;
  S.Needs = Need::RuntimeHolds;
  S.SucceedsOn = Success::Always;
  S.Library = Library;
  return S;
}

Semantics kernelLaunch() {
  Semantics S = runtimeWork(Cudart);
  S.Does = Effect::Launch;
  return S;
}

} // namespace cudactx::api

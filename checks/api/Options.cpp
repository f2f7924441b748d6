// The syntax of Wrappers and RuntimeLibraries, which docs/api.md describes.

#include "api/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::StringLiteral;
using llvm::StringRef;
using llvm::Twine;

namespace cudactx::api {
namespace {

enum class Takes : uint8_t { Never, Maybe, Always };

struct NamedEffect {
  StringLiteral Name;
  Effect Does;
  Takes Handle = Takes::Never;
  Takes Device = Takes::Never;
  Need Needs = Need::Nothing;
};

constexpr NamedEffect Effects[] = {
    {"create", Effect::Create, Takes::Always, Takes::Maybe},
    {"destroy", Effect::Destroy, Takes::Always},
    {"retain", Effect::Retain, Takes::Maybe, Takes::Maybe},
    {"release", Effect::Release, Takes::Never, Takes::Maybe},
    {"reset", Effect::Reset, Takes::Never, Takes::Maybe},
    {"push", Effect::Push, Takes::Maybe},
    {"pop", Effect::Pop, Takes::Maybe},
    {"set-current", Effect::SetCurrent, Takes::Always},
    {"get-current", Effect::GetCurrent, Takes::Always},
    {"driver-work", Effect::None, Takes::Never, Takes::Never, Need::Context},
    {"runtime-work", Effect::None, Takes::Never, Takes::Never,
     Need::RuntimeHolds},
    {"none", Effect::None}};

constexpr unsigned MaxPosition = 64;

Error badEntry(StringRef Option, StringRef Entry, const Twine &Why) {
  return createStringError("invalid entry '" + Entry + "' in option '" +
                           Option + "': " + Why);
}

llvm::SmallVector<StringRef> splitList(StringRef Text, StringRef Separators) {
  llvm::SmallVector<StringRef> Items;
  llvm::SplitString(Text, Items, Separators);
  for (StringRef &Item : Items)
    Item = Item.trim();
  llvm::erase(Items, "");
  return Items;
}

bool isIdentifier(StringRef Name) {
  return !Name.empty() && !llvm::isDigit(Name.front()) &&
         llvm::all_of(Name,
                      [](char C) { return llvm::isAlnum(C) || C == '_'; });
}

bool isQualifiedName(StringRef Name) {
  Name.consume_front("::");
  return llvm::all_of(llvm::split(Name, "::"), isIdentifier) ||
         llvm::all_of(llvm::split(Name, "."), isIdentifier);
}

Error parsePosition(StringRef Key, StringRef Value, int8_t &Position) {
  unsigned Number = 0;
  if (Value.getAsInteger(10, Number) || Number < 1 || Number > MaxPosition)
    return createStringError("'" + Key +
                             "' must be an argument's position, from 1 to " +
                             Twine(MaxPosition) + ", not '" + Value + "'");
  Position = static_cast<int8_t>(Number - 1);
  return Error::success();
}

Error parseSuccess(StringRef Value, Success &Result) {
  Result = llvm::StringSwitch<Success>(Value)
               .Case("zero", Success::Zero)
               .Case("false", Success::Zero)
               .Case("nonzero", Success::NonZero)
               .Case("true", Success::NonZero)
               .Case("nonnegative", Success::NonNegative)
               .Case("always", Success::Always)
               .Default(Success::Unknown);
  if (Result != Success::Unknown)
    return Error::success();
  return createStringError(
      "'success' must be zero, nonzero, nonnegative, true, false or "
      "always, not '" +
      Value + "'");
}

Error parseSetting(StringRef Key, StringRef Value, const NamedEffect &E,
                   Semantics &S) {
  if (Key == "success")
    return parseSuccess(Value, S.SucceedsOn);
  if (Key != "handle" && Key != "device")
    return createStringError("unknown key '" + Key +
                             "'; the keys are handle, device and success");
  if ((Key == "handle" ? E.Handle : E.Device) == Takes::Never)
    return createStringError("'" + E.Name + "' takes no '" + Key + "'");
  if (Key == "handle" && Value == "result" && S.yieldsHandle()) {
    S.Handle = InResult;
    return Error::success();
  }
  return parsePosition(Key, Value, Key == "handle" ? S.Handle : S.Device);
}

Error parseSettings(StringRef Text, const NamedEffect &E, Semantics &S) {
  llvm::SmallVector<StringRef> Seen;
  for (StringRef Setting : splitList(Text, ",")) {
    if (!Setting.contains('='))
      return createStringError("expected KEY=VALUE, not '" + Setting + "'");
    StringRef Key = Setting.split('=').first.trim();
    if (llvm::is_contained(Seen, Key))
      return createStringError("'" + Key + "' is given twice");
    Seen.push_back(Key);
    if (Error Err = parseSetting(Key, Setting.split('=').second.trim(), E, S))
      return Err;
  }
  if (E.Handle == Takes::Always && S.Handle == NoArgument)
    return createStringError("'" + E.Name + "' needs a 'handle'");
  if (S.Handle != NoArgument && S.Handle == S.Device)
    return createStringError("'handle' and 'device' are the same argument");
  if (S.Handle == InResult && S.SucceedsOn != Success::Unknown)
    return createStringError(
        "the result cannot be both the handle and the status");
  return Error::success();
}

Error unknownEffect(StringRef Name) {
  auto Names =
      llvm::map_range(Effects, [](const NamedEffect &E) { return E.Name; });
  return createStringError("unknown effect '" + Name + "'; the effects are " +
                           llvm::join(Names, ", "));
}

Expected<DeclaredWrapper> parseWrapper(StringRef Entry) {
  auto [Head, Settings] = Entry.split('(');
  if (Head.size() < Entry.size() && !Settings.consume_back(")"))
    return createStringError("expected ')' at the end");
  StringRef Name = Head.rsplit(':').first.trim();
  StringRef EffectName = Head.rsplit(':').second.trim();
  if (!isQualifiedName(Name) || EffectName.empty())
    return createStringError("expected 'FUNCTION: EFFECT' or "
                             "'FUNCTION: EFFECT(KEY=VALUE, ...)'");
  const NamedEffect *E = llvm::find_if(
      Effects, [&](const NamedEffect &N) { return N.Name == EffectName; });
  if (E == std::end(Effects))
    return unknownEffect(EffectName);

  Semantics S;
  S.Does = E->Does;
  S.Needs = E->Needs;
  S.SucceedsOn = Success::Unknown;
  S.Library = S.isRuntimeWork() ? UserLibrary : Wrapper;
  if (Error Err = parseSettings(Settings, *E, S))
    return Err;
  return DeclaredWrapper{Name.str(), S};
}

} // namespace

Expected<std::vector<DeclaredWrapper>> parseWrappers(StringRef Text) {
  std::vector<DeclaredWrapper> Wrappers;
  llvm::StringSet<> Seen;
  for (StringRef Entry : splitList(Text, ";\n")) {
    // The option may be set for several checks, with the same text.
    if (!Seen.insert(Entry).second)
      continue;
    Expected<DeclaredWrapper> W = parseWrapper(Entry);
    if (!W)
      return badEntry("Wrappers", Entry, llvm::toString(W.takeError()));
    if (llvm::any_of(Wrappers, [&](const DeclaredWrapper &Earlier) {
          return Earlier.Name == W->Name;
        }))
      return badEntry("Wrappers", Entry,
                      "'" + W->Name + "' already has an entry");
    Wrappers.push_back(std::move(*W));
  }
  return Wrappers;
}

Expected<std::vector<std::string>> parseRuntimeLibraries(StringRef Text) {
  std::vector<std::string> Prefixes;
  for (StringRef Entry : splitList(Text, ";,\n")) {
    StringRef Prefix = Entry;
    Prefix.consume_back("*");
    StringRef Name = Prefix;
    if (!Name.consume_back("::"))
      Name.consume_back(".");
    if (!isQualifiedName(Name))
      return badEntry("RuntimeLibraries", Entry,
                      "expected the start of a name, such as 'magma_' or "
                      "'af::'");
    Prefix.consume_front("::");
    Prefixes.push_back(Prefix.str());
  }
  return Prefixes;
}

} // namespace cudactx::api

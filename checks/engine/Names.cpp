// What the name of a function suggests.

#include "engine/Names.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::engine {

/// Whether a word of the name, less its class, starts with one of the stems.
static bool hasWord(StringRef Name, ArrayRef<StringLiteral> Stems) {
  if (size_t Scope = Name.rfind("::"); Scope != StringRef::npos)
    Name = Name.drop_front(Scope + 2);
  for (size_t I = 0; I < Name.size(); ++I) {
    bool StartsWord = I == 0 || !isAlpha(Name[I - 1]) || isUpper(Name[I]);
    if (StartsWord && any_of(Stems, [&](StringRef Stem) {
          return Name.drop_front(I).starts_with_insensitive(Stem);
        }))
      return true;
  }
  return false;
}

bool soundsLikeCleanup(StringRef Name) {
  static constexpr StringLiteral Stems[] = {
      "clean",  "clear",   "close",  "context", "ctx",     "current", "deact",
      "deinit", "del",     "destr",  "detach",  "dispos",  "done",    "drop",
      "end",    "exit",    "fini",   "free",    "leave",   "pop",     "put",
      "quit",   "release", "remove", "reset",   "restore", "shut",    "stop",
      "tear",   "term",    "un"};
  return hasWord(Name, Stems);
}

bool soundsLikeCuda(StringRef Name) {
  static constexpr StringLiteral Stems[] = {
      "boot", "context", "ctx",  "cu",     "dev", "driver", "ensure",
      "gpu",  "nv",      "push", "switch", "use", "warm"};
  return hasWord(Name, Stems);
}

bool soundsLikeSetUp(StringRef Name) {
  static constexpr StringLiteral Stems[] = {
      "acquire", "activate", "alloc",   "attach", "begin",  "bind",
      "build",   "config",   "connect", "create", "enable", "enter",
      "init",    "load",     "lock",    "make",   "open",   "prepare",
      "ref",     "retain",   "select",  "set",    "start"};
  return hasWord(Name, Stems);
}

} // namespace cudactx::engine

// Describes the heuristics, and matches names against their words.

#include "model/Heuristics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudactx::model {

std::string describe(Heuristic H) {
  static constexpr const char *Descriptions[] = {
#define HEURISTIC(Id, Name, Assumption) "heuristic '" Name "': " Assumption,
#include "model/Heuristics.def"
  };
  return Descriptions[static_cast<size_t>(H)];
}

static StringSet<> splitWords(StringRef List) {
  StringSet<> Words;
  for (StringRef Word : split(List, ' '))
    Words.insert(Word.lower());
  return Words;
}

static const StringSet<> &wordsOf(Heuristic H) {
  switch (H) {
#define WORDS(Id, List)                                                        \
  case Heuristic::Id: {                                                        \
    static const StringSet<> Words = splitWords(List);                         \
    return Words;                                                              \
  }
#include "model/Heuristics.def"
  default:
    llvm_unreachable("this heuristic does not look at names");
  }
}

/// The length of the first word: "GPU" of "GPUInit", "pop" of "popCtx".
static size_t firstWordLength(StringRef Name) {
  size_t Capitals = Name.take_while(isUpper).size();
  size_t Small = Name.drop_front(Capitals).take_while(isLower).size();
  return Capitals > 1 && Small ? Capitals - 1 : Capitals + Small;
}

bool matchesName(Heuristic H, StringRef Function) {
  const StringSet<> &Words = wordsOf(H);
  if (size_t Scope = Function.rfind("::"); Scope != StringRef::npos)
    Function = Function.drop_front(Scope + 2);
  while (!(Function = Function.drop_until(isAlpha)).empty()) {
    StringRef Word = Function.take_front(firstWordLength(Function));
    if (Words.contains(Word.lower()))
      return true;
    Function = Function.drop_front(Word.size());
  }
  return false;
}

} // namespace cudactx::model

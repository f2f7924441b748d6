// Describes the heuristics, and matches names against their words.

#include "model/Heuristics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::model {

std::string describe(Heuristic H) {
  static constexpr const char *Descriptions[] = {
#define HEURISTIC(Id, Name, Assumption) "heuristic '" Name "': " Assumption,
#include "model/Heuristics.def"
  };
  return Descriptions[static_cast<size_t>(H)];
}

static StringRef wordsOf(Heuristic H) {
  switch (H) {
#define WORDS(Id, List)                                                        \
  case Heuristic::Id:                                                          \
    return List;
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
  if (size_t Scope = Function.rfind("::"); Scope != StringRef::npos)
    Function = Function.drop_front(Scope + 2);
  while (!(Function = Function.drop_until(isAlpha)).empty()) {
    StringRef Word = Function.take_front(firstWordLength(Function));
    if (any_of(split(wordsOf(H), ' '),
               [&](StringRef Known) { return Word.equals_insensitive(Known); }))
      return true;
    Function = Function.drop_front(Word.size());
  }
  return false;
}

} // namespace cudactx::model

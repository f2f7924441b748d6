// The reason why something that looks like a fault is none.

#ifndef CUDACTX_RULES_EXEMPTION_H
#define CUDACTX_RULES_EXEMPTION_H

#include "model/Heuristics.h"
#include <optional>

namespace cudactx::rules {

/// A fact about the program, as a clause for --explain; or a guess; or nothing.
class Exemption {
public:
  Exemption() = default;
  Exemption(const char *Fact) : Fact(Fact) {}
  Exemption(model::Heuristic Guess) : Guess(Guess) {}

  explicit operator bool() const { return Fact || Guess; }
  bool isGuess() const { return Guess.has_value(); }
  std::string describe() const {
    return Guess ? model::describe(*Guess) : Fact;
  }

private:
  const char *Fact = nullptr;
  std::optional<model::Heuristic> Guess;
};

} // namespace cudactx::rules

#endif // CUDACTX_RULES_EXEMPTION_H

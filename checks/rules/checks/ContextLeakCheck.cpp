// context-leak: a created context whose last handle is lost or overwritten.

#include "rules/Leaks.h"

namespace cudactx::rules {

void checkContextLeak(CheckContext &C) { checkLeaks(C, Term::Created); }

} // namespace cudactx::rules

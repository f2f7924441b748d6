// Decides which of the checks' diagnostics stand: those whose premises are
// certain, and one for each fault.

#ifndef CUDACTX_RULES_SELECTION_H
#define CUDACTX_RULES_SELECTION_H

#include "rules/CheckContext.h"

namespace cudactx::rules {

struct Selection {
  /// In the order of their places.
  std::vector<Diagnostic> Diagnostics;
  /// Those that rest on something unknown.
  std::vector<std::pair<const DiagnosticBuilder *, const Uncertainty *>>
      Withheld;
};

Selection select(CheckContext &C);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_SELECTION_H

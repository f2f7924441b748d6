// Lowers a unit, joins it with the summaries of the others, and applies the
// rules.

#include "UnitAnalysis.h"
#include "fix/Fix.h"
#include "lower/Lower.h"

namespace cudactx {

std::vector<Finding> analyzeUnit(clang::ASTContext &Context,
                                 const Configuration &Config) {
  ir::Unit Own = lower::lowerUnit(Context, Config.Api, {});
  if (Own.Functions.empty())
    return {};
  std::vector<const ir::Unit *> Units = {&Own};
  rules::Report Report = rules::analyze(Units, Config.Rules);
  fix::attachFixes(Report, Units);
  std::vector<Finding> Findings;
  for (rules::Fault &F : Report.Faults)
    Findings.push_back(std::move(F.Shown));
  return Findings;
}

} // namespace cudactx

// What the engine saw happen.

#include "engine/AnalysisResults.h"

namespace cudactx::engine {

void AnalysisResults::add(Issue S) {
  std::vector<Issue> &List = Sightings[S.Is];
  auto [It, IsNew] = Index.try_emplace(
      {S.Flags << 8 | S.Is, S.In, S.At, S.Cause, S.Subject}, List.size());
  if (IsNew)
    return List.push_back(std::move(S));
  Issue &Old = List[It->second];
  ChainId Other = Old.Other ? Old.Other : S.Other;
  if (Old.Trace.Failure && !S.Trace.Failure)
    Old = std::move(S);
  Old.Other = Other;
}

} // namespace cudactx::engine

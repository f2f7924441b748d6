// What the engine saw happen.

#include "engine/Evidence.h"

namespace cudactx::engine {

void Evidence::add(Sighting S) {
  std::vector<Sighting> &List = Sightings[S.Is];
  auto [It, IsNew] = Index.try_emplace(
      {S.Flags << 8 | S.Is, S.In, S.At, S.Cause, S.Subject}, List.size());
  if (IsNew)
    return List.push_back(std::move(S));
  Sighting &Old = List[It->second];
  EventId Other = Old.Other ? Old.Other : S.Other;
  if (Old.Route.Failure && !S.Route.Failure)
    Old = std::move(S);
  Old.Other = Other;
}

} // namespace cudactx::engine

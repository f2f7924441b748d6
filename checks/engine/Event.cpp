// Executions of operations, each with the calls that lead to it.

#include "engine/Event.h"

namespace cudactx::engine {

EventId EventTable::intern(Event Link) {
  auto [It, IsNew] = Index.try_emplace(
      {Link.Op, Link.Api, Link.Round, Link.Inner}, Events.size());
  EventId Id = It->second;
  if (!IsNew)
    return Id;
  Link.Leaf = Link.Inner ? Events[Link.Inner].Leaf : Id;
  Link.Written = Link.Inner && !Link.Op->Api ? Events[Link.Inner].Written : Id;
  Events.push_back(Link);
  return Id;
}

EventId EventTable::get(const ir::Op &Op, ir::FunctionId In, uint32_t Round,
                        const api::Semantics *Api) {
  return intern({&Op, In, Round, NoEvent, NoEvent, NoEvent, Api});
}

EventId EventTable::nest(EventId Outer, EventId Inner) {
  if (!Outer || !Inner)
    return Outer ? Outer : Inner;
  Event Link = Events[Outer];
  Link.Inner = nest(Link.Inner, Inner);
  Link.Api = Events[Inner].Api;
  return intern(Link);
}

} // namespace cudactx::engine

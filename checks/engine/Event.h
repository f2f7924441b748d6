// Executions of operations, each with the calls that lead to it.

#ifndef CUDACTX_ENGINE_EVENT_H
#define CUDACTX_ENGINE_EVENT_H

#include "ir/Program.h"

namespace cudactx::engine {

using EventId = uint32_t;
constexpr EventId NoEvent = 0;

/// A chain of calls from the outside in. A callee's events are the tails of its
/// callers' events, so a deep chain costs one link for each level.
struct Event {
  const ir::Op *Op = nullptr;
  ir::FunctionId In = ir::NoFunction;
  /// Tells the rounds of the enclosing loops apart.
  uint32_t Round = 0;
  /// What happened inside the callee of Op.
  EventId Inner = NoEvent;
  /// The innermost link.
  EventId Leaf = NoEvent;
  /// The outermost link that the user wrote as a CUDA call, which is not the
  /// innermost if it goes through a loader's trampoline.
  EventId Written = NoEvent;
  /// What the innermost link does, if it is a CUDA call.
  const api::Semantics *Api = nullptr;
};

class EventTable {
public:
  EventTable() : Events(1) {}

  const Event &operator[](EventId E) const { return Events[E]; }

  size_t size() const { return Events.size(); }

  EventId get(const ir::Op &Op, ir::FunctionId In, uint32_t Round,
              const api::Semantics *Api = nullptr);
  /// \p Inner, reached through the innermost call of \p Outer.
  EventId nest(EventId Outer, EventId Inner);

  /// The call in the source, whoever its callers are.
  const ir::Op *site(EventId E) const { return Events[Events[E].Written].Op; }
  /// The innermost operation.
  const ir::Op &leaf(EventId E) const { return *Events[Events[E].Leaf].Op; }
  bool does(EventId E, api::Effect Effect) const {
    return Events[E].Api && Events[E].Api->Does == Effect;
  }

private:
  EventId intern(Event Link);

  std::deque<Event> Events;
  llvm::DenseMap<
      std::tuple<const ir::Op *, const api::Semantics *, uint32_t, EventId>,
      EventId>
      Index;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_EVENT_H

// Interns call chains, so that equal ones have one id.

#include "engine/CallChain.h"

namespace cudactx::engine {

ChainId CallChainTable::intern(CallChain Link) {
  auto IsEqual = [&](ChainId Id) {
    const CallChain &Known = Chains[Id];
    return std::tie(Known.Op, Known.Api, Known.Round, Known.Inner) ==
           std::tie(Link.Op, Link.Api, Link.Round, Link.Inner);
  };
  ChainId Id =
      Index.findOrAdd(ir::Hasher().add(reinterpret_cast<uintptr_t>(Link.Op),
                                       uint64_t{Link.Round} << 32 | Link.Inner),
                      IsEqual, Chains.size());
  if (Id != Chains.size())
    return Id;
  Link.Leaf = Link.Inner ? Chains[Link.Inner].Leaf : Id;
  Link.Written =
      Link.Inner && !Link.Op->namesCuda() ? Chains[Link.Inner].Written : Id;
  Chains.push_back(Link);
  if (Link.Api ? Link.Api->Does != api::Effect::None
               : !Link.Inner && Link.Op->has(ir::Op::Discarded))
    WithEffect.push_back(Id);
  return Id;
}

ChainId CallChainTable::get(const ir::Op &Op, ir::FunctionId In, uint32_t Round,
                            const api::Semantics *Api) {
  return intern({&Op, In, Round, NoChain, NoChain, NoChain, Api});
}

ChainId CallChainTable::nest(ChainId Outer, ChainId Inner) {
  if (!Outer || !Inner)
    return Outer ? Outer : Inner;
  CallChain Link = Chains[Outer];
  Link.Inner = nest(Link.Inner, Inner);
  Link.Api = Chains[Inner].Api;
  return intern(Link);
}

} // namespace cudactx::engine

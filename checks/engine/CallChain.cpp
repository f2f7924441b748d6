// Interns call chains, so that equal ones have one id.

#include "engine/CallChain.h"

namespace cudactx::engine {

ChainId CallChainTable::intern(CallChain Link) {
  auto [It, IsNew] = Index.try_emplace(
      {Link.Op, Link.Api, Link.Round, Link.Inner}, Chains.size());
  ChainId Id = It->second;
  if (!IsNew)
    return Id;
  Link.Leaf = Link.Inner ? Chains[Link.Inner].Leaf : Id;
  Link.Written =
      Link.Inner && !Link.Op->namesCuda() ? Chains[Link.Inner].Written : Id;
  Chains.push_back(Link);
  return Id;
}

ChainId CallChainTable::get(const ir::Op &Op, ir::FunctionId In, uint32_t Round,
                            const api::Semantics *Api) {
  return intern({&Op, In, Round, NoChain, NoChain, NoChain, Api});
}

ChainId CallChainTable::nest(ChainId CallerEffects, ChainId Inner) {
  if (!CallerEffects || !Inner)
    return CallerEffects ? CallerEffects : Inner;
  CallChain Link = Chains[CallerEffects];
  Link.Inner = nest(Link.Inner, Inner);
  Link.Api = Chains[Inner].Api;
  return intern(Link);
}

} // namespace cudactx::engine

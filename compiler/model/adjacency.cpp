#include "compiler/model/adjacency.h"

namespace mantus {

void Adjacency::add(NodeId node, const Edge& edge) {
  const std::uint32_t requirement = edge.requirement().serial();
  const std::uint32_t capability = edge.capability.serial();
  next_edge_.push_back(kNone);
  while (node.index >= first_chain_.size()) first_chain_.push_back(kNone);
  std::uint32_t* link = &first_chain_[node.index];
  while (*link != kNone) {
    Chain& chain = chains_[{*link}];
    if (chain.requirement == requirement && chain.capability == capability) {
      next_edge_[chain.last_edge] = edge.index;
      chain.last_edge = edge.index;
      return;
    }
    link = &chain.next_chain;
  }
  *link = chains_.add({requirement, capability, edge.index, edge.index, kNone}).index;
}

}  // namespace mantus

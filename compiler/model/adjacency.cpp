#include "compiler/model/adjacency.h"

namespace mantus {

void Adjacency::add(NodeId node, const Edge& edge) {
  next_edge_.push_back(kNone);
  if (node.index >= first_chain_.size()) first_chain_.resize(node.index + 1, kNone);
  std::uint32_t* link = &first_chain_[node.index];
  for (; *link != kNone; link = &chains_[*link].next_chain) {
    Chain& chain = chains_[*link];
    if (chain.requirement != edge.requirement() || chain.capability != edge.capability) continue;
    next_edge_[chain.last_edge] = edge.index;
    chain.last_edge = edge.index;
    return;
  }
  *link = static_cast<std::uint32_t>(chains_.size());
  chains_.push_back({edge.requirement(), edge.capability, edge.index, edge.index, kNone});
}

}  // namespace mantus

#pragma once

#include <cstdint>
#include <iterator>
#include <limits>
#include <vector>

#include "compiler/model/entity.h"

namespace mantus {

/// The edges at each node, in one direction. They are chained by their pair of labels, so asking a
/// network for its router does not walk past its ten thousand ports.
class Adjacency {
 public:
  /// Edges have to arrive in the order of their ids.
  void add(NodeId node, const Edge& edge);

  /// Its own iterator. It skips removed edges.
  class Range {
   public:
    Range(const Adjacency& index, const Store<Edge>& edges, NodeId node, Symbol label);

    Range begin() const { return *this; }
    static std::default_sentinel_t end() { return {}; }
    bool empty() const { return edge_ == kNone; }
    bool operator==(std::default_sentinel_t /*end*/) const { return empty(); }
    const Edge& operator*() const { return (*edges_)[{edge_}]; }
    Range& operator++();

   private:
    void settle();

    const Adjacency* index_;
    const Store<Edge>* edges_;
    std::uint32_t label_;
    std::uint32_t next_chain_;
    std::uint32_t edge_ = kNone;
  };

 private:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  struct Chain {
    std::uint32_t requirement;  // These two are serial numbers, which take half the room of names.
    std::uint32_t capability;
    std::uint32_t first_edge;
    std::uint32_t last_edge;
    std::uint32_t next_chain;
  };

  std::vector<std::uint32_t> first_chain_;  // By node.
  std::vector<std::uint32_t> next_edge_;    // By edge.
  Store<Chain> chains_;
};

inline Adjacency::Range::Range(const Adjacency& index, const Store<Edge>& edges, NodeId node,
                               Symbol label)
    : index_(&index),
      edges_(&edges),
      label_(label.serial()),
      next_chain_(node.index < index.first_chain_.size() ? index.first_chain_[node.index] : kNone) {
  settle();
}

inline Adjacency::Range& Adjacency::Range::operator++() {
  edge_ = index_->next_edge_[edge_];
  settle();
  return *this;
}

inline void Adjacency::Range::settle() {
  while (true) {
    while (edge_ != kNone && (**this).removed) edge_ = index_->next_edge_[edge_];
    if (edge_ != kNone || next_chain_ == kNone) return;
    const Chain& chain = index_->chains_[{next_chain_}];
    next_chain_ = chain.next_chain;
    if (label_ == 0 || label_ == chain.requirement || label_ == chain.capability) {
      edge_ = chain.first_edge;
    }
  }
}

}  // namespace mantus

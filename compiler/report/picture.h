// What every drawing of a graph shows: a box for each node, a frame around the nodes that were
// fused from one abstract node, and a colour for each aspect.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/model/topology.h"

namespace mantus {

struct Picture {
  struct Box {
    const Node* node = nullptr;
    Symbol aspect;  ///< The one that wove it, if any.
    bool implied = false;
    bool failed = false;  ///< A check names it.
  };
  struct Frame {
    Symbol name;  ///< The abstract node's. Empty for the whole picture.
    std::vector<std::size_t> boxes;
    std::vector<std::size_t> frames;
  };
  struct Arrow {
    const Edge* edge = nullptr;
    std::size_t from = 0;
    std::size_t to = 0;
  };

  std::vector<Box> boxes;       ///< In the order of `sorted_nodes`.
  std::vector<Arrow> arrows;    ///< In the order of `sorted_edges`.
  std::vector<Frame> frames;    ///< The first is the whole picture.
  std::vector<Symbol> aspects;  ///< Sorted.

  /// `#rrggbb`: light enough for dark text. White for no aspect.
  std::string_view colour(Symbol aspect) const;
};

Picture make_picture(const Topology& topology, std::span<const Symbol> failed_nodes);

/// By name, and edges by the names of their ends and then their labels.
std::vector<const Node*> sorted_nodes(const Topology& topology);
std::vector<const Edge*> sorted_edges(const Topology& topology);

}  // namespace mantus

#pragma once

#include <optional>
#include <vector>

#include "compiler/model/topology.h"

namespace mantus {

/// `machine_of` for many nodes, while no node's host changes. It walks each hosting chain once.
class Machines {
 public:
  explicit Machines(const Topology& topology) : topology_(topology) {}

  const Node* of(const Node& node);
  /// Null unless that machine is a server.
  const Node* server_of(const Node& node);

 private:
  const Topology& topology_;
  std::vector<std::optional<const Node*>> known_;  // By node.
};

/// Whether a test holds for a node or for any layer below it, down to its machine. It walks each
/// hosting chain once, while no node's host changes.
class AnyLayer {
 public:
  using Test = bool (*)(const Node&);
  AnyLayer(const Topology& topology, Test test) : topology_(topology), test_(test) {}

  bool operator()(const Node& node);

 private:
  const Topology& topology_;
  Test test_;
  std::vector<std::optional<bool>> known_;  // By node.
};

}  // namespace mantus

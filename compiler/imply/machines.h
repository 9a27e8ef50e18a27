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

}  // namespace mantus

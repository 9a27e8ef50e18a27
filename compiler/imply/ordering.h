// Servers boot side by side. So that a `dependency` on software of another server holds, that
// server lists the nodes that it has set up on one port, which only its dependents may reach.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/imply/machines.h"
#include "compiler/model/topology.h"

namespace mantus {

/// It lies above the ports that Linux gives to outgoing connections.
inline constexpr std::int64_t kReadyPort = 61780;

/// Whether it is a part of deploying, which `stop` and `remove_target` are not.
bool runs_at_boot(const Operation& operation);

/// Whether it is the image of a machine or a container, which no script copies.
bool is_image(const Artifact& artifact);

/// Tells which dependencies have to be waited for, while no node's host or operations change.
class Dependencies {
 public:
  explicit Dependencies(const Topology& topology);

  /// The other server that sets up the edge's target, if the edge is a dependency that only waiting
  /// for that server's list can keep. Otherwise null.
  const Node* awaited_server(const Edge& edge);

 private:
  bool holds_up_work(const Node& node);

  const Topology& topology_;
  Machines machines_;
  AnyLayer takes_time_;
  std::vector<bool> holds_up_work_;  // By node. Empty until it is needed.
};

/// Whether `from` is on the network of the first port of `to`, or shares a router with it.
bool has_way_to(const Node& from, const Node& to, const Topology& topology);

/// Whether it is the implied firewall rule that opens `kReadyPort`.
bool opens_ready_port(const Node& rule);

}  // namespace mantus

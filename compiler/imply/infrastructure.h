// The names of the network's edges, and the questions that follow them.
#pragma once

#include <vector>

#include "compiler/model/target.h"
#include "compiler/model/topology.h"

namespace mantus {

namespace labels {

inline const Symbol kBinding{"binding"};
inline const Symbol kLink{"link"};
inline const Symbol kRoutable{"routable"};
inline const Symbol kRouter{"router"};
inline const Symbol kFloatable{"floatable"};
inline const Symbol kProtects{"protects"};
inline const Symbol kSource{"source"};
inline const Symbol kNetwork{"network"};

}  // namespace labels

/// Whether a router interface joins the network to a router.
bool is_routed(const Node& network, const Topology& topology);

/// Whether the node's own properties refer to a network or a volume that exists already.
bool names_existing_resource(const Node& node);

/// Whether `name`, a `mantus.datatypes.Target`, is this target or its provider.
bool names_target(std::string_view name, const TargetId& target);

/// A server's ports, by `order` and then by name.
std::vector<const Node*> ports_of(const Node& server, const Topology& topology);

/// Whether it is a server, a load balancer or a managed database.
bool is_machine(const Node& node);

/// What a firewall rule would name for `node`: the machine that it is, or that hosts it at any
/// depth. Null when there is none.
const Node* machine_of(const Node& node, const Topology& topology);

/// That machine if it is a server, and otherwise null.
const Node* server_of(const Node& node, const Topology& topology);

/// The far end of the node's `HostedOn` edge, or null.
const Node* host_of(const Node& node, const Topology& topology);

}  // namespace mantus

// Implied infrastructure is what a template leaves unsaid, made explicit once for all targets:
//
//   web (no port)                    web.port -> implied.network <- implied.router_interface
//   app -ConnectsTo-> db:5432        db_server.allow.tcp_5432.from.web
//   app -DependsOn-> queue           queue_server.allow.tcp_61780.from.web (see ordering.h)
//   app offers Endpoint.Public:80    web.allow.tcp_80 and web.floating_ip
//   web's public_address is read     web.floating_ip
//
// An implied node has the causes of what implies it, and adds none of its own.
#pragma once

#include <unordered_set>

#include "compiler/model/target.h"
#include "compiler/model/topology.h"

namespace mantus {

class Diagnostics;

/// The first layer: ports, and the default routed network. An implied node that `wanted` names is
/// made even if the graph no longer needs it, since something is about to refer to it.
void imply_networks(Topology& topology, const TypeScope& types, const TargetId& target,
                    const std::unordered_set<Symbol>& wanted, Diagnostics& diags);

/// The second layer, which reads the first: firewall rules and floating IPs.
void imply_access(Topology& topology, const TypeScope& types, const TargetId& target,
                  Diagnostics& diags);

inline bool is_implied(const Entity& entity) {
  return entity.origin.via != nullptr && entity.origin.via->kind == Step::Kind::kImplied;
}

}  // namespace mantus

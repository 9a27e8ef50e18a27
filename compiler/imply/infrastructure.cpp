#include "compiler/imply/infrastructure.h"

#include <algorithm>

#include "compiler/model/vocabulary.h"

namespace mantus {
namespace {

const Symbol kOrder{"order"};
const Symbol kCidr{"cidr"};
const Symbol kNetworkId{"network_id"};
const Symbol kNetworkName{"network_name"};
const Symbol kVolumeId{"volume_id"};

}  // namespace

bool is_routed(const Node& network, const Topology& topology) {
  for (const Edge& edge : topology.edges_to(network.id(), labels::kRoutable)) {
    if (topology.required_by(edge.from, labels::kRouter) != nullptr) return true;
  }
  return false;
}

bool names_existing_resource(const Node& node) {
  if (node.type->is(types::kBlockStorage)) return node.get(kVolumeId).is_present();
  return node.type->is(types::kNetwork) &&
         (node.get(kNetworkId).is_present() ||
          (node.get(kNetworkName).is_present() && !node.get(kCidr).is_present()));
}

bool names_target(std::string_view name, const TargetId& target) {
  return target.name == (name == "terraform" ? "terraform-aws" : name) || target.provider == name;
}

std::vector<const Node*> ports_of(const Node& server, const Topology& topology) {
  std::vector<const Node*> ports;
  for (const Edge& edge : topology.edges_to(server.id(), labels::kBinding)) {
    if (topology[edge.from].type->is(types::kPort)) ports.push_back(&topology[edge.from]);
  }
  std::ranges::sort(ports, {}, [](const Node* port) {
    return std::pair(port->get(kOrder).as_integer(), port->name);
  });
  return ports;
}

const Node* host_of(const Node& node, const Topology& topology) {
  for (const Edge& edge : topology.edges_from(node.id())) {
    if (edge.type->is(types::kHostedOn)) return &topology[edge.to];
  }
  return nullptr;
}

bool is_machine(const Node& node) {
  const Type& type = *node.type;
  return type.is(types::kCompute) || type.is(types::kLoadBalancer) || type.is(types::kManagedSql);
}

const Node* machine_of(const Node& node, const Topology& topology) {
  // Hosts may form a cycle here: validation reports it only once weaving has ended.
  const Node* at = &node;
  for (std::uint32_t left = topology.node_slots(); at != nullptr && left > 0; --left) {
    if (is_machine(*at)) return at;
    at = host_of(*at, topology);
  }
  return nullptr;
}

const Node* server_of(const Node& node, const Topology& topology) {
  const Node* machine = machine_of(node, topology);
  return machine != nullptr && machine->type->is(types::kCompute) ? machine : nullptr;
}

}  // namespace mantus

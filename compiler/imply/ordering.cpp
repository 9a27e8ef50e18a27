#include "compiler/imply/ordering.h"

#include <algorithm>

#include "compiler/imply/imply.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/model/vocabulary.h"

namespace mantus {
namespace {

const Symbol kStandard{"Standard"};
const Symbol kConfigure{"Configure"};
const Symbol kImage{"tosca.artifacts.Deployment.Image"};
const Symbol kPort{"port"};

// A container may be of any type, with an image as its artifact.
bool has_work(const Node& node) {
  return std::ranges::any_of(node.operations, runs_at_boot) || node.type->is(types::kContainer) ||
         (!is_machine(node) && std::ranges::any_of(node.artifacts, is_image));
}

// The script then waits for that port, which says more.
bool also_connects(const Edge& edge, const Topology& topology) {
  for (const Edge& other : topology.edges_from(edge.from)) {
    if (other.to == edge.to && other.type->is(types::kConnectsTo) &&
        topology[edge.to].get(other.capability, kPort).is_present())
      return true;
  }
  return false;
}

bool share_a_router(const Node& one, const Node& other, const Topology& topology) {
  for (const Edge& first : topology.edges_to(one.id(), labels::kRoutable)) {
    const Node* router = topology.required_by(first.from, labels::kRouter);
    for (const Edge& second : topology.edges_to(other.id(), labels::kRoutable)) {
      if (router != nullptr && router == topology.required_by(second.from, labels::kRouter))
        return true;
    }
  }
  return false;
}

}  // namespace

bool runs_at_boot(const Operation& operation) {
  const std::string_view name = operation.name.text();
  if (operation.interface == kStandard)
    return name == "create" || name == "configure" || name == "start";
  return operation.interface == kConfigure &&
         (name.starts_with("pre_") || name.starts_with("post_") || name.starts_with("add_"));
}

bool is_image(const Artifact& artifact) {
  return artifact.type != nullptr && artifact.type->is(kImage);
}

Dependencies::Dependencies(const Topology& topology)
    : topology_(topology), machines_(topology), takes_time_(topology, has_work) {}

// Whether anything runs for it, for its relationships, or for what stands on it.
bool Dependencies::holds_up_work(const Node& node) {
  if (!holds_up_work_.empty()) return holds_up_work_[node.index];
  holds_up_work_.resize(topology_.node_slots());
  std::vector<NodeId> open;
  for (const Node* each : topology_.nodes()) {
    if (has_work(*each)) open.push_back(each->id());
  }
  for (const Edge* edge : topology_.edges()) {
    if (std::ranges::any_of(edge->operations, runs_at_boot)) open.push_back(edge->from);
  }
  while (!open.empty()) {
    const NodeId each = open.back();
    open.pop_back();
    if (holds_up_work_[each.index]) continue;
    holds_up_work_[each.index] = true;
    for (const Edge& edge : topology_.edges_from(each)) {
      if (edge.type->is(types::kHostedOn)) open.push_back(edge.to);
    }
  }
  return holds_up_work_[node.index];
}

const Node* Dependencies::awaited_server(const Edge& edge) {
  if (!edge.type->is(types::kDependsOn) || is_implied(edge)) return nullptr;
  const Node* own = machines_.server_of(topology_[edge.from]);
  const Node* peer = own != nullptr ? machines_.server_of(topology_[edge.to]) : nullptr;
  const bool waits = peer != nullptr && peer != own && takes_time_(topology_[edge.to]) &&
                     holds_up_work(topology_[edge.from]) && !also_connects(edge, topology_);
  return waits ? peer : nullptr;
}

bool has_way_to(const Node& from, const Node& to, const Topology& topology) {
  const std::vector<const Node*> far = ports_of(to, topology);
  const Node* there = far.empty() ? nullptr : topology.required_by(far[0]->id(), labels::kLink);
  return there != nullptr && std::ranges::any_of(ports_of(from, topology), [&](const Node* port) {
           const Node* here = topology.required_by(port->id(), labels::kLink);
           return here == there || (here != nullptr && share_a_router(*here, *there, topology));
         });
}

bool opens_ready_port(const Node& rule) {
  return is_implied(rule) && rule.get(kPort) == Value::integer(kReadyPort);
}

}  // namespace mantus

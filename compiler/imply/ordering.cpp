#include "compiler/imply/ordering.h"

#include <algorithm>

#include "compiler/imply/imply.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/model/vocabulary.h"

namespace mantus {
namespace {

const Symbol kStandard{"Standard"};
const Symbol kConfigure{"Configure"};
const Symbol kPort{"port"};

bool has_work(const Node& node) {
  return std::ranges::any_of(node.operations, runs_at_boot) || node.type->is(types::kContainer);
}

// Whether anything runs for it, or for what it stands on. `server` is its machine.
bool takes_time(const Node& node, const Node& server, const Topology& topology) {
  for (const Node* layer = &node;; layer = host_of(*layer, topology)) {
    if (has_work(*layer)) return true;
    if (layer == &server) return false;
  }
}

// Whether anything runs for it, for its relationships, or for what stands on it.
bool holds_up_work(const Node& node, const Topology& topology) {
  std::vector<const Node*> open{&node};
  std::unordered_set<const Node*> met{&node};
  while (!open.empty()) {
    const Node& each = *open.back();
    open.pop_back();
    if (has_work(each)) return true;
    for (const Edge& edge : topology.edges_from(each.id())) {
      if (std::ranges::any_of(edge.operations, runs_at_boot)) return true;
    }
    for (const Edge& edge : topology.edges_to(each.id())) {
      if (edge.type->is(types::kHostedOn) && met.insert(&topology[edge.from]).second)
        open.push_back(&topology[edge.from]);
    }
  }
  return false;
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

const Node* awaited_server(const Edge& edge, const Topology& topology) {
  if (!edge.type->is(types::kDependsOn) || is_implied(edge)) return nullptr;
  const Node* own = server_of(topology[edge.from], topology);
  const Node* peer = own != nullptr ? server_of(topology[edge.to], topology) : nullptr;
  const bool waits = peer != nullptr && peer != own &&
                     takes_time(topology[edge.to], *peer, topology) &&
                     holds_up_work(topology[edge.from], topology) && !also_connects(edge, topology);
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

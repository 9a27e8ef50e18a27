#include "compiler/model/topology.h"

#include <algorithm>
#include <cassert>

#include "compiler/model/name_order.h"

namespace mantus {
namespace {

template <typename T>
std::vector<const T*> living(const Store<T>& store) {
  std::vector<const T*> all;
  all.reserve(store.size());
  for (std::uint32_t index = 0; index < store.size(); ++index) {
    if (const T& each = store[{index}]; !each.removed) all.push_back(&each);
  }
  return all;
}

}  // namespace

Node& Topology::add_node(Node node) {
  node.role = Entity::Role::kNode;
  node.index = nodes_.size();
  Node& added = nodes_[nodes_.add(std::move(node))];
  std::vector<NodeId>& of_type = nodes_by_type_[added.type];
  if (of_type.empty()) node_types_.push_back(added.type);
  of_type.push_back(added.id());
  restore_node(added.id());
  return added;
}

Edge& Topology::add_edge(Edge edge) {
  edge.role = Entity::Role::kEdge;
  edge.index = edges_.size();
  edge.removed = false;
  Edge& added = edges_[edges_.add(std::move(edge))];
  outgoing_.add(added.from, added);
  incoming_.add(added.to, added);
  return added;
}

void Topology::remove_node(NodeId id) {
  if (nodes_[id].removed) return;
  for (const Edge& edge : edges_from(id)) remove_edge(edge.id());
  for (const Edge& edge : edges_to(id)) remove_edge(edge.id());
  nodes_[id].removed = true;
  node_by_name_[nodes_[id].name] = 0;
}

void Topology::restore_node(NodeId id) {
  nodes_[id].removed = false;
  assert(find_node(nodes_[id].name) == nullptr);
  node_by_name_[nodes_[id].name] = id.index + 1;
}

std::vector<const Node*> Topology::nodes() const { return living(nodes_); }

std::vector<const Edge*> Topology::edges() const { return living(edges_); }

std::vector<Symbol> Topology::node_names() const {
  std::vector<Symbol> names;
  for (const Node* node : nodes()) names.push_back(node->name);
  return names;
}

std::vector<const Node*> Topology::nodes_of(Symbol type_identity) const {
  std::vector<const Node*> found;
  for (const Type* type : node_types_) {
    if (!type->is(type_identity)) continue;
    for (const NodeId id : nodes_by_type_.at(type)) {
      if (!nodes_[id].removed) found.push_back(&nodes_[id]);
    }
  }
  return found;
}

const Node* Topology::required_by(NodeId node, Symbol label) const {
  const Edges edges = edges_from(node, label);
  return edges.empty() ? nullptr : &nodes_[(*edges).to];
}

std::vector<const Node*> nodes_in(const Collective& collective, const Topology& topology) {
  std::vector<const Node*> found;
  const auto take = [&](const Collective& source) {
    for (const NodeId id : source.nodes) {
      if (!topology[id].removed) found.push_back(&topology[id]);
    }
  };
  take(collective);
  for (const Symbol name : collective.groups) {
    if (const Collective* group = topology.groups.find(name)) take(*group);
  }
  // OpenStack Tacker's policies name their targets in a property.
  if (collective.role == Entity::Role::kPolicy && found.empty() && collective.type != nullptr) {
    static const Symbol kTargets{"targets"};
    for (const Value& name : collective.use(kTargets).items()) {
      if (const Node* node = topology.find_node(name.symbol())) found.push_back(node);
    }
  }
  found = sorted_by_name(std::move(found));
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::unordered_set<const Node*> targets_of(Symbol policy_type, const Topology& topology) {
  std::unordered_set<const Node*> found;
  for (const Collective& policy : topology.policies) {
    if (policy.removed || policy.type == nullptr || !policy.type->is(policy_type)) continue;
    const std::vector<const Node*> targets = nodes_in(policy, topology);
    found.insert(targets.begin(), targets.end());
  }
  return found;
}

}  // namespace mantus

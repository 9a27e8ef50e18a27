// Binding gives the calls that read the graph the forms of `model/calls.h`:
//
//   $get_attribute(HOST, private_address)   becomes   get_attribute(server, "", private_address)
//
// A path through a requirement that is still open stays unbound, and is tried again after fusion.
#pragma once

#include <set>
#include <type_traits>

#include "compiler/model/fetch_ahead.h"
#include "compiler/model/topology.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/function_types.h"

namespace mantus::tosca {

/// Where a value stands.
struct Site {
  const Entity* self = nullptr;
  const Table<PropertyDef>* local_inputs = nullptr;  ///< A workflow's.
  Symbol capability;  ///< The one of `self` that the value belongs to, if any.
  /// The requirements that are known to have no edge. Any other may still get one.
  const std::set<std::pair<NodeId, Symbol>>* emptied = nullptr;
};

/// Invalid after a report.
Value bind_calls(const Value& value, const Site& site, const Topology& topology,
                 Diagnostics& diags);

/// For a value that stands on no entity of the graph: checks what it reads by name.
void check_named_reads(const Value& value, const Site& site, const Topology& topology,
                       Diagnostics& diags);

bool has_unbound(const Value& value);

/// Binds one of the properties of `entity`, which is in `topology`.
void bind_property(Assignment& property, const Entity& entity, const Topology& topology,
                   Diagnostics& diags);

/// Binds each value of `entity`, which is in `topology`.
void bind_entity(Entity& entity, const Topology& topology, Diagnostics& diags);

/// Calls `visit(value)` for each value of `entity` that holds a call.
template <typename SomeEntity, typename Visit>
void for_each_symbolic(SomeEntity& entity, const Visit& visit) {
  const auto take = [&](auto& value) {
    if (value.is_symbolic()) visit(value);
  };
  const auto take_artifact = [&](auto& artifact) {
    take(artifact.file);
    take(artifact.deploy_path);
    take(artifact.properties);
  };
  for (auto& assignment : entity.properties) take(assignment.value);
  for (auto& assignment : entity.attributes) take(assignment.value);
  for (auto& operation : entity.operations) {
    take(operation.inputs);
    take_artifact(operation.implementation.primary);
    for (auto& dependency : operation.implementation.dependencies) take_artifact(dependency);
  }
  using SomeNode = std::conditional_t<std::is_const_v<SomeEntity>, const Node, Node>;
  if (entity.role != Entity::Role::kNode) return;
  for (auto& artifact : static_cast<SomeNode&>(entity).artifacts) take_artifact(artifact);
}

/// Calls `visit(entity)` for each node, edge, group and policy.
template <typename SomeTopology, typename Visit>
void for_each_entity(SomeTopology& topology, const Visit& visit) {
  for (std::uint32_t i = 0; i < topology.node_slots(); ++i) {
    fetch_ahead(topology, NodeId{i});
    if (auto& node = topology[NodeId{i}]; !node.removed) visit(node);
  }
  for (std::uint32_t i = 0; i < topology.edge_slots(); ++i) {
    fetch_ahead(topology, EdgeId{i});
    if (auto& edge = topology[EdgeId{i}]; !edge.removed) visit(edge);
  }
  for (auto& group : topology.groups) visit(group);
  for (auto& policy : topology.policies) visit(policy);
}

/// The schema of what a bound `get_input`, `get_property` or `get_attribute` reads. May be null.
const Schema* schema_of_read(const Value& call, const Topology& topology);
SchemaOf schemas_in(const Topology& topology);

/// The name of copy `index` of a node with a count, and back: `web`, `web.2`, `web.3`.
Symbol copy_name(Symbol name, std::uint32_t index);
std::uint32_t copy_index(const Node& node);

}  // namespace mantus::tosca

// Moving an abstract node's edges across the template's boundary.
#include <algorithm>

#include "compiler/fuse/inner_requirement.h"
#include "compiler/fuse/instance.h"
#include "compiler/fuse/values.h"
#include "compiler/match/boundary.h"
#include "compiler/resolve/bind.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol, Symbol> kUnfitTarget{
    "unfit-mapped-requirement", "'{}' cannot fulfil the requirement '{}' of '{}'"};
constexpr Error<Symbol, Symbol, Symbol> kNoInnerEnd{
    "no-inner-node", "no node inside '{}' can take the requirement '{}' of '{}'"};

// The capability of `node` that fulfils a requirement: `preferred` if it does, or else the first.
std::optional<Symbol> fitting_capability(const Node& node, const RequirementDef* requirement,
                                         Symbol preferred) {
  if (requirement == nullptr) return preferred;
  if (!requirement->capability_name.empty()) return requirement->capability_name;
  if (requirement->capability == nullptr) return preferred;
  const auto fits = [&](const CapabilityDef* each) {
    return each != nullptr && each->type != nullptr && each->type->is(*requirement->capability);
  };
  if (fits(node.type->capabilities.find(preferred))) return preferred;
  const auto found = std::ranges::find_if(node.type->capabilities, fits);
  return found == node.type->capabilities.end() ? std::nullopt : std::optional((*found)->name);
}

class Rewiring {
 public:
  explicit Rewiring(Instance& instance) : instance_(instance), topology_(instance.topology) {}

  void move_outgoing(Wishes& wishes) {
    EdgeDealer dealer(instance_.mappings());
    for (const Edge* edge : listed(topology_.edges_from(instance_.outer.id()))) {
      topology_.remove_edge(edge->id());
      const auto* mapping = dealer.mapping_for(*edge);
      if (mapping == nullptr) {
        for (const NodeId bottom : instance_.bottoms()) add_copy(*edge, bottom, edge->to);
        continue;
      }
      bool is_taken = false;
      for (const BoundaryMapping::Inner& place : mapping->inner) {
        if (instance_.node_for(place.node) == nullptr) continue;
        if (place.name.empty() && instance_.parts[place.node.index].node != edge->to) continue;
        is_taken = true;
        if (place.name.empty() || fulfil(place, *edge))
          wishes.add(wish_at(instance_, place), *edge, topology_);
      }
      if (!is_taken) report_no_inner_end(*edge);
    }
  }

  void move_incoming() {
    for (const Edge* edge : listed(topology_.edges_to(instance_.outer.id()))) {
      const auto* mapping = find_mapping(instance_.mappings().capabilities, {}, edge->capability);
      const std::uint32_t before = topology_.edge_slots();
      if (mapping == nullptr) {
        move_generic(*edge);
      } else {
        for (const BoundaryMapping::Inner& place : mapping->inner) {
          if (const Node* node = instance_.node_for(place.node))
            add_copy(*edge, edge->from, node->id(), place.name);
        }
      }
      if (topology_.edge_slots() == before && !is_plain_dependency(*edge))
        report_no_inner_end(*edge);
    }
  }

  // What is still open inside stays open, and so does what the node asked for and did not get.
  void carry_open_requirements(std::span<const OpenRequirement> outer_open) {
    for (const OpenRequirement& open : instance_.inner().open_requirements) {
      const Node* node = instance_.node_for(open.node);
      if (node == nullptr || instance_.parts[open.node.index].is_outer ||
          std::ranges::count(fulfilled_, std::pair(open.node, open.name)) != 0)
        continue;
      reopen(open, *node, open.name).origin.via = instance_.step;
    }
    for (const OpenRequirement& open : outer_open) {
      const auto* mapping = find_mapping(instance_.mappings().requirements, {}, open.name);
      if (mapping == nullptr || !open.assignment.is_set()) continue;
      for (const BoundaryMapping::Inner& place : mapping->inner) {
        const Node* node = instance_.node_for(place.node);
        if (node != nullptr && !place.name.empty() && open_inside(instance_, place) == nullptr)
          reopen(open, *node, place.name).edges = count_named(*node, place.name);
      }
    }
  }

 private:
  static std::vector<const Edge*> listed(const Topology::Edges& edges) {
    std::vector<const Edge*> all;
    for (const Edge& edge : edges) all.push_back(&edge);
    return all;
  }

  std::uint32_t count_named(const Node& node, Symbol requirement) const {
    return static_cast<std::uint32_t>(std::ranges::count(
        listed(topology_.edges_from(node.id(), requirement)), requirement, &Edge::name));
  }

  OpenRequirement& reopen(OpenRequirement open, const Node& node, Symbol name) {
    open.node = node.id();
    open.name = name;
    return topology_.open_requirements.emplace_back(open);
  }

  void add_copy(Edge edge, NodeId from, NodeId to, Symbol capability = {}) {
    edge.from = from;
    edge.to = to;
    if (!capability.empty()) edge.capability = capability;
    topology_.add_edge(std::move(edge));
  }

  // To wait for the whole is to wait for each of its tops. Any other requirement takes one node.
  void move_generic(const Edge& edge) {
    const RequirementDef* requirement = topology_[edge.from].type->requirements.find(edge.name);
    std::vector<NodeId> ends = instance_.tops();
    if (const Node* principal = instance_.principal();
        principal != nullptr && !is_plain_dependency(edge))
      ends = {principal->id()};
    for (const NodeId end : ends) {
      if (!has_wanted_type(*topology_[end].type, requirement)) continue;
      if (const auto capability = fitting_capability(topology_[end], requirement, edge.capability))
        add_copy(edge, edge.from, end, *capability);
    }
  }

  // False after a report. The target may be abstract yet, so its type is left to a wish.
  bool fulfil(const BoundaryMapping::Inner& place, const Edge& outer) {
    const Node& source = *instance_.node_for(place.node);
    const Node& target = topology_[outer.to];
    const RequirementDef* requirement = source.type->requirements.find(place.name);
    const auto capability = fitting_capability(target, requirement, outer.capability);
    const bool is_first = std::ranges::count(fulfilled_, std::pair(place.node, place.name)) == 0;
    if (is_first) fulfilled_.emplace_back(place.node, place.name);
    if (!capability) {
      Diagnostic& error = instance_.diags.report(kUnfitTarget, outer.origin.span, target.name,
                                                 place.name, source.name);
      error.help("name a node of the type and with the capability that the inner node asks for");
      note_steps(error.note(source.origin.span, "the inner node is here"), instance_.step);
      return false;
    }
    // A target that the template gives to a single requirement is only its default.
    if (is_first && requirement != nullptr && requirement->occurrences.most == 1) {
      for (const Edge* own : listed(topology_.edges_from(source.id(), place.name))) {
        if (own->name == place.name) topology_.remove_edge(own->id());
      }
    }
    Edge edge = outer;
    edge.name = place.name;
    if (requirement != nullptr) add_inner_relationship(edge, instance_, place, *requirement);
    add_copy(std::move(edge), source.id(), target.id(), *capability);
    return true;
  }

  void report_no_inner_end(const Edge& edge) {
    Diagnostic& error = instance_.diags.report(kNoInnerEnd, edge.origin.span, instance_.outer.name,
                                               edge.name, topology_[edge.from].name);
    error.help("map it to a node that fits and is not left out");
    note_steps(error.note(instance_.mappings().span, "the mappings are here"), instance_.step);
  }

  Instance& instance_;
  Topology& topology_;
  std::vector<std::pair<NodeId, Symbol>> fulfilled_;
};

}  // namespace

void move_requirements(Instance& instance, std::span<const OpenRequirement> open, Wishes& wishes) {
  Rewiring rewiring(instance);
  rewiring.move_outgoing(wishes);
  rewiring.carry_open_requirements(open);
}

void bind_paths(Instance& instance) {
  if (!instance.has_open_paths && !instance.candidate->has_open_paths) return;
  Topology& topology = instance.topology;
  const Diagnostics::Context context(instance.diags,
                                     [&](Diagnostic& each) { note_steps(each, instance.step); });
  for (const NodeId id : instance.nodes()) {
    tosca::bind_entity(topology[id], topology, instance.diags);
    for (const Edge& edge : topology.edges_from(id))
      tosca::bind_entity(topology[edge.id()], topology, instance.diags);
  }
  for (const Output& output : instance.inner().outputs) {
    if (!tosca::has_unbound(output.value)) continue;
    instance.bound_outputs.emplace_back(
        output.name,
        tosca::bind_calls(instance.translate(output.value), {}, topology, instance.diags));
  }
}

void move_dependents(Instance& instance) {
  Rewiring(instance).move_incoming();
  instance.topology.remove_node(instance.outer.id());
}

}  // namespace mantus

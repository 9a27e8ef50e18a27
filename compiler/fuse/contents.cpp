// Copying a template's contents into the graph.
#include <algorithm>

#include "compiler/fuse/instance.h"
#include "compiler/fuse/selected.h"
#include "compiler/fuse/values.h"
#include "compiler/match/boundary.h"
#include "compiler/model/vocabulary.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kCollectiveNameTaken{
    "made-name-taken", "this group or policy would be named '{}', but that name is taken"};
constexpr Error<Symbol, Symbol, Symbol> kNoPlace{
    "no-inner-node", "'{}' has no one place for the artifact '{}' of '{}'"};
constexpr Warning<Symbol, Symbol, Symbol> kOverruled{
    "ineffective-property", "the property '{}' of '{}' has no effect, since '{}' takes its place"};
constexpr Warning<Symbol, Symbol, Symbol> kNotPublic{
    "ineffective-property",
    "'{}' of '{}' is not opened to the world, since '{}' maps it to a private endpoint"};
constexpr Warning<Symbol, Symbol> kNothingLeft{
    "empty-substitution", "'{}' becomes nothing, since '{}' has no node for it"};

void translate(Entity& copy, const Entity& original, Instance& instance) {
  instance.translate(copy);
  for (Assignment& each : copy.properties) {
    if (original.assignment(each.capability, each.name)->value.is_symbolic())
      instance.conform(each, copy);
  }
}

bool name_parts(Instance& instance) {
  instance.parts.resize(instance.inner().node_slots());
  fill_selected(instance);
  bool are_free = true;
  for (std::uint32_t index = 0; index < instance.parts.size(); ++index) {
    const Node& node = instance.inner()[NodeId{index}];
    Instance::Part& part = instance.parts[index];
    if (node.removed || part.is_outer || std::ranges::count(instance.left_out, node.id()) != 0)
      continue;
    part.name = dotted(instance.outer.name, node.name);
    if (!claim_name(part.name, {node.origin.span, instance.step}, instance.topology,
                    instance.diags))
      are_free = false;
  }
  return are_free;
}

void copy_node(const Node& original, Instance& instance) {
  Instance::Part& part = instance.parts[original.index];
  Node node = original;
  node.name = part.name;
  translate(node, original, instance);
  if (node.metadata.is_set() || instance.outer.metadata.is_set()) {
    // The abstract node's metadata become tags, so each part carries them.
    node.metadata = merge_maps(without_key(node.metadata, kWhen), instance.outer.metadata);
    set_stable_name(node, dotted(stable_name(instance.outer), stable_name(original)));
  }
  part.node = instance.topology.add_node(std::move(node)).id();
}

void copy_edge(const Edge& original, Instance& instance) {
  const Instance::Part& from = instance.parts[original.from.index];
  const Instance::Part& to = instance.parts[original.to.index];
  if (!from.node || !to.node || from.is_outer) return;
  Edge edge = original;
  edge.from = *from.node;
  edge.to = *to.node;
  translate(edge, original, instance);
  instance.topology.add_edge(std::move(edge));
}

void copy_collectives(const ByName<Collective>& originals, ByName<Collective>& into,
                      Instance& instance) {
  for (const Collective& original : originals) {
    Collective copy = original;
    copy.name = dotted(instance.outer.name, original.name);
    copy.nodes.clear();
    for (const NodeId member : original.nodes) {
      if (const Node* node = instance.node_for(member)) copy.nodes.push_back(node->id());
    }
    if (copy.nodes.empty() && copy.groups.empty() && !original.nodes.empty()) continue;
    for (Symbol& group : copy.groups) group = dotted(instance.outer.name, group);
    translate(copy, original, instance);
    if (const Collective* holder = into.find(copy.name)) {
      Diagnostic& error = instance.diags.report(kCollectiveNameTaken, copy.origin.span, copy.name);
      note_steps(error.help("rename one of the two"), instance.step)
          .note(holder->origin.span, "this one has the name");
      continue;
    }
    into.add(std::move(copy));
  }
}

// Two of the node's properties may lead to one place in the template.
void report_overruled(const Value& lost, const Assignment& winner, const Instance& instance) {
  for (const Assignment& each : instance.outer.properties) {
    if (each.is_default || !lost.span().known() || each.value.span() != lost.span()) continue;
    instance.diags
        .report(kOverruled, lost.span(), full_name(each), instance.outer.name, full_name(winner))
        .help("remove one of the two");
  }
}

// What the node assigns wins over what the template does. Its type's default only fills a gap.
void pass_value(Instance& instance, Symbol capability, Symbol property,
                const BoundaryMapping::Inner& place, bool default_wins) {
  Node* node = instance.node_for(place.node);
  if (node == nullptr || node->definition(place.capability, place.name) == nullptr) return;
  const bool is_assigned = instance.outer.assignment(capability, property) != nullptr;
  const Value& value = instance.outer.use(capability, property);
  if (!value.is_present()) return;
  const Value& before = node->get(place.capability, place.name);
  if (!is_assigned && !default_wins && before.is_set()) return;
  Assignment given{place.capability, place.name, value, instance.step};
  instance.conform(given, *node);
  if (instance.parts[place.node.index].is_outer) {
    if (is_assigned || default_wins) refuse_change_to_selected(given, place.node, instance);
    return;
  }
  if (before != given.value) report_overruled(before, {capability, property}, instance);
  node->assign(given);
}

// What is open follows from the inner endpoint's type.
void report_if_closed(const BoundaryMapping& mapping, const Type& outer, const Instance& instance) {
  const auto is_private = [&](const BoundaryMapping::Inner& place) {
    return !instance.inner()[place.node]
                .type->capabilities.find(place.name)
                ->type->is(types::kPublicEndpoint);
  };
  if (!outer.is(types::kPublicEndpoint) || mapping.inner.empty() ||
      !std::ranges::all_of(mapping.inner, is_private))
    return;
  note_steps(instance.diags
                 .report(kNotPublic, mapping.span, mapping.name, instance.outer.name,
                         instance.candidate->name)
                 .help("map it to a tosca.capabilities.Endpoint.Public"),
             instance.step);
}

void pass_values(Instance& instance) {
  for (const BoundaryMapping& mapping : instance.mappings().properties) {
    for (const BoundaryMapping::Inner& place : mapping.inner)
      pass_value(instance, mapping.capability, mapping.name, place, true);
  }
  for (const BoundaryMapping& mapping : instance.mappings().capabilities) {
    const CapabilityDef* capability = instance.outer.type->capabilities.find(mapping.name);
    if (capability == nullptr) continue;
    report_if_closed(mapping, *capability->type, instance);
    for (const BoundaryMapping::Inner& place : mapping.inner) {
      for (const PropertyDef* each : capability->properties)
        pass_value(instance, mapping.name, each->name, {place.node, place.name, each->name}, false);
    }
  }
}

// The node's own script runs after the template's, so that neither is lost. Gives the nodes that
// run one.
std::vector<Node*> pass_operations(const Instance& instance) {
  std::vector<Node*> runners;
  const Node& abstract = instance.topology[instance.outer.id()];
  for (const Operation& operation : abstract.operations) {
    if (!is_own(operation, abstract)) continue;
    for (const BoundaryMapping::Inner& place : places_of(operation, instance.mappings())) {
      Node* node = instance.node_for(place.node);
      if (node == nullptr) continue;
      Operation moved = operation;
      moved.interface = place.capability;
      moved.name = place.name;
      const bool is_taken = std::ranges::any_of(node->operations, [&](const Operation& each) {
        return each.interface == moved.interface && each.name == moved.name &&
               each.when == Operation::When::kItself;
      });
      if (is_taken && moved.when == Operation::When::kItself) moved.when = Operation::When::kAfter;
      node->operations.push_back(std::move(moved));
      if (std::ranges::count(runners, node) == 0) runners.push_back(node);
    }
  }
  return runners;
}

// They go where the node's scripts went, which may need them.
void pass_artifacts(Instance& instance, std::vector<Node*> holders) {
  const Node& abstract = instance.topology[instance.outer.id()];
  if (abstract.artifacts.empty()) return;
  if (holders.empty()) holders = {instance.sole_resource()};
  for (Node* holder : holders) {
    for (const Artifact& artifact : abstract.artifacts) {
      if (holder != nullptr &&
          std::ranges::count(holder->artifacts, artifact.name, &Artifact::name) == 0) {
        holder->artifacts.push_back(artifact);
        continue;
      }
      note_steps(
          instance.diags
              .report(kNoPlace, artifact.span, instance.candidate->name, artifact.name,
                      abstract.name)
              .help(holder != nullptr
                        ? fmt::format("rename it, since '{}' has one of that name", holder->name)
                        : "map a capability or an interface to the node that should get it"),
          instance.step);
    }
  }
  if (holders.front() != nullptr) instance.artifact_holder = holders.front()->id();
}

}  // namespace

bool copy_contents(Instance& instance) {
  if (!name_parts(instance)) return false;
  const Topology& inner = instance.inner();
  for (std::uint32_t index = 0; index < inner.node_slots(); ++index) {
    const Instance::Part& part = instance.parts[index];
    if (!part.name.empty() && !part.is_outer) copy_node(inner[NodeId{index}], instance);
  }
  for (std::uint32_t index = 0; index < inner.edge_slots(); ++index) {
    if (const Edge& edge = inner[EdgeId{index}]; !edge.removed) copy_edge(edge, instance);
  }
  if (!instance.left_out.empty() && instance.nodes().empty()) {
    note_steps(instance.diags
                   .report(kNothingLeft, instance.outer.origin.span, instance.outer.name,
                           instance.candidate->name)
                   .help("if that is not meant, check each node's 'mantus.when' there"),
               instance.outer.origin.via);
  }
  copy_collectives(inner.groups, instance.topology.groups, instance);
  copy_collectives(inner.policies, instance.topology.policies, instance);
  for (const Workflow& workflow : inner.workflows)
    instance.topology.workflows.push_back(
        {dotted(instance.outer.name, workflow.name), workflow.span});
  for (const Value& count : inner.undecided_counts)
    instance.topology.undecided_counts.push_back(instance.translate(count));
  refuse_changes_to_selected(instance);
  pass_values(instance);
  pass_artifacts(instance, pass_operations(instance));
  return true;
}

}  // namespace mantus

#include "compiler/fuse/selected.h"

#include <algorithm>

#include "compiler/fuse/instance.h"
#include "compiler/match/boundary.h"
#include "compiler/model/fold.h"
#include "compiler/model/output_mapping.h"

namespace mantus {
namespace {

constexpr Error<std::string_view, Symbol, Symbol, Symbol> kSelectedChanged{
    "no-inner-node", "the {} '{}' of '{}' would be lost, since '{}' takes that node's place"};

// Two reads of one input agree at any value, so they pin nothing.
bool differs(const Value& given, const Value& outside, Instance& instance) {
  const Value wanted = fold(given, instance.topology, instance.diags);
  if (!wanted.is_present() || wanted.is_invalid() ||
      wanted == fold(outside, instance.topology, instance.diags))
    return false;
  return decide(wanted, instance.topology, instance.diags) !=
         decide(outside, instance.topology, instance.diags);
}

bool is_lost(const Value& inside, const Value& outside, Instance& instance) {
  return differs(instance.translate(inside), outside, instance);
}

void report_lost(Span span, std::string_view kind, Symbol name, NodeId selected,
                 Instance& instance) {
  note_steps(instance.diags
                 .report(kSelectedChanged, span, kind, name, instance.inner()[selected].name,
                         instance.parts[selected.index].name)
                 .help("move it to the node outside, or ask for it with a node_filter"),
             instance.step);
}

void refuse_changes(const Node& selected, const Node& outside, Instance& instance) {
  const auto refuse = [&](Span span, std::string_view kind, Symbol name) {
    report_lost(span, kind, name, selected.id(), instance);
  };
  for (const Assignment& each : selected.properties) {
    if (!each.is_default && is_lost(each.value, outside.get(each.capability, each.name), instance))
      refuse(each.value.span(), "property", full_name(each));
  }
  for (const Assignment& each : selected.attributes) {
    if (!each.is_default &&
        is_lost(each.value, first_value(outside, each.capability, each.name), instance))
      refuse(each.value.span(), "attribute", full_name(each));
  }
  for (const Entry& each : selected.metadata.entries()) {
    if (each.name() != kWhen && is_lost(each.value, outside.metadata[each.name()], instance))
      refuse(each.key.span(), "metadata", each.name());
  }
  for (const Operation& each : selected.operations) {
    if (is_own(each, selected)) refuse(each.origin.span, "operation", each.name);
  }
  // Inputs alone make no operation.
  if (std::ranges::none_of(selected.operations,
                           [&](const Operation& each) { return is_own(each, selected); })) {
    for (const Entry& each : instance.written(selected.id())["interfaces"].entries()) {
      if (!each.value.entries().empty()) refuse(each.key.span(), "interface", each.name());
    }
  }
  for (const Artifact& each : selected.artifacts) {
    if (selected.type->artifacts.find(each.name) == nullptr)
      refuse(each.span, "artifact", each.name);
  }
  for (const Edge& edge : instance.inner().edges_from(selected.id())) {
    const std::optional<NodeId> end = instance.parts[edge.to.index].node;
    bool is_there = false;
    for (const Edge& other : instance.topology.edges_from(outside.id(), edge.name))
      is_there = is_there || other.to == end;
    if (!is_there) refuse(edge.origin.span, "requirement", edge.name);
  }
}

}  // namespace

void fill_selected(Instance& instance) {
  EdgeDealer dealer(instance.mappings());
  for (const Edge& edge : instance.topology.edges_from(instance.outer.id())) {
    const auto* mapping = dealer.mapping_for(edge);
    if (mapping == nullptr) continue;
    for (const BoundaryMapping::Inner& place : mapping->inner) {
      Instance::Part& part = instance.parts[place.node.index];
      if (place.name.empty() && !part.is_outer)
        part = {instance.topology[edge.to].name, edge.to, true};
    }
  }
}

void refuse_change_to_selected(const Assignment& mapped, NodeId selected, Instance& instance) {
  if (differs(mapped.value, instance.node_for(selected)->get(mapped.capability, mapped.name),
              instance))
    report_lost(mapped.value.span(), "property", full_name(mapped), selected, instance);
}

void refuse_changes_to_selected(Instance& instance) {
  for (std::uint32_t index = 0; index < instance.parts.size(); ++index) {
    if (instance.parts[index].is_outer)
      refuse_changes(instance.inner()[NodeId{index}], *instance.node_for({index}), instance);
  }
}

}  // namespace mantus

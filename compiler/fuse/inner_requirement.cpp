#include "compiler/fuse/inner_requirement.h"

#include <algorithm>

#include "compiler/load/loader.h"
#include "compiler/resolve/graph_editor.h"
#include "compiler/types/node_filter.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

using Place = BoundaryMapping::Inner;

constexpr Error<Symbol, Symbol, Symbol> kForeignProperty{
    "unfit-mapped-requirement",
    "'{}' makes this a relationship of type '{}', which has no property '{}'"};

const Symbol kNodeFilter{"node_filter"};

bool names_template(const Value& assignment, const Instance& instance) {
  return instance.inner().find_node(tosca::main_key(assignment, "node").symbol()) != nullptr;
}

// An assignment with a target of its own counts only where the outer target takes its place.
Value written_at(const Instance& instance, const Place& place) {
  if (const OpenRequirement* open = open_inside(instance, place)) return open->assignment;
  const RequirementDef* requirement =
      instance.inner()[place.node].type->requirements.find(place.name);
  const bool is_single = requirement != nullptr && requirement->occurrences.most == 1;
  for (const Value& item : instance.written(place.node)["requirements"].items()) {
    const Value& written = item[place.name];
    if (written.is_set() && (is_single || !names_template(written, instance))) return written;
  }
  return {};
}

// Read in the template's terms, with a stand-in for the target. Nothing after a report.
std::optional<Edge> read_inside(const Edge& edge, const Value& written, Instance& instance,
                                const Place& place, const RequirementDef& requirement) {
  Topology scratch = instance.inner();
  Node stand_in;
  stand_in.name = dotted(instance.outer.name, instance.topology[edge.to].name);
  stand_in.type = instance.topology[edge.to].type;
  if (!has_wanted_type(*stand_in.type, &requirement)) stand_in.type = requirement.node;
  scratch.add_node(stand_in);
  const Value assignment =
      with_entry(without_key(written.is_map() ? written : Value(), kNodeFilter),
                 {"node", Value::string(stand_in.name).at(edge.origin.span)});
  const Diagnostics::Context context(instance.diags,
                                     [&](Diagnostic& each) { note_steps(each, instance.step); });
  GraphEditor editor(scratch, *instance.candidate->document, instance.diags);
  const Edge* read = editor.connect_unbound(place.node, place.name, assignment.at(edge.origin.span),
                                            {edge.origin.span, nullptr});
  if (read == nullptr) return std::nullopt;
  instance.has_open_paths = true;
  Edge inner = *read;
  instance.translate(inner);
  return inner;
}

// Both sides have the scripts of the relationship's type. The inner one's inputs are still unbound,
// so they will read the properties of both sides.
void merge_operations(Edge& edge, std::vector<Operation> inner) {
  for (const Operation& own : edge.operations) {
    const auto same = std::ranges::find_if(inner, [&](const Operation& each) {
      return each.implementation.primary.span == own.implementation.primary.span;
    });
    if (same == inner.end()) {
      inner.push_back(own);
      continue;
    }
    for (const Entry& input : own.inputs.entries()) {
      const Entry* twin = same->inputs.find(input.name());
      if (twin == nullptr || twin->key.span() != input.key.span())
        same->inputs = with_entry(same->inputs, input);
    }
  }
  edge.operations = std::move(inner);
}

}  // namespace

bool has_wanted_type(const Type& target, const RequirementDef* requirement) {
  return requirement == nullptr || requirement->node == nullptr || target.is(*requirement->node);
}

const OpenRequirement* open_inside(const Instance& instance, const Place& place) {
  for (const OpenRequirement& open : instance.inner().open_requirements) {
    if (open.node == place.node && open.name == place.name) return &open;
  }
  return nullptr;
}

Wish wish_at(Instance& instance, const Place& place) {
  using namespace tosca;
  const Node& asker = instance.inner()[place.node];
  const Document& document = *instance.candidate->document;
  Diagnostics told_with_the_template;
  const Reader reader{document, told_with_the_template};
  if (place.name.empty()) {
    const Value filter =
        read_node_filter(instance.written(place.node)[kNodeFilter], FilterOf::kNode, reader);
    return {&asker, instance.step, asker.type, instance.translate(filter)};
  }
  const Value written = written_at(instance, place);
  const RequirementDef* requirement = asker.type->requirements.find(place.name);
  const Value filter =
      both_filters(requirement != nullptr ? requirement->node_filter : Value(),
                   read_node_filter(written[kNodeFilter], FilterOf::kRequirement, reader));
  const Value& node = main_key(written, "node");
  const bool names_type = node.is_string() && !names_template(written, instance);
  const Type* declared = requirement != nullptr ? requirement->node : nullptr;
  return {&asker, instance.step,
          names_type ? document.find(TypeKind::kNode, node.symbol()) : declared,
          instance.translate(filter)};
}

void add_inner_relationship(Edge& edge, Instance& instance, const Place& place,
                            const RequirementDef& requirement) {
  const Value written = written_at(instance, place);
  if (!written["relationship"].is_set() &&
      (requirement.relationship == nullptr || edge.type->is(*requirement.relationship)))
    return;
  std::optional<Edge> inner = read_inside(edge, written, instance, place, requirement);
  if (!inner) return;
  if (!edge.type->is(*inner->type)) edge.type = inner->type;
  for (const Assignment& each : inner->properties) {
    if (edge.assignment({}, each.name) == nullptr) edge.assign(each);
  }
  for (Assignment& each : edge.properties) {
    instance.conform(each, edge);
    if (edge.definition({}, each.name) != nullptr || each.is_default) continue;
    note_steps(instance.diags
                   .report(kForeignProperty, each.value.span(), instance.candidate->name,
                           edge.type->name, each.name)
                   .help("use that type here, or one that derives from it"),
               instance.step);
  }
  merge_operations(edge, std::move(inner->operations));
}

}  // namespace mantus

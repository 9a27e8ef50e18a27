// The actions that work on nodes that are there.
#include <algorithm>

#include "compiler/aspect/keys.h"
#include "compiler/load/loader.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"
#include "compiler/value/lists.h"
#include "compiler/weave/workbench.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol, Symbol> kUnknownOperation{
    "unknown-operation", "'{}' has no operation '{}.{}' to advise"};
constexpr Error<Symbol> kUnknownRelationship{"unknown-type", "there is no relationship type '{}'"};

const Symbol kTargets{"targets"};

void connect(const Task& task, Workbench& bench) {
  const Symbol requirement = bench.label_for(task, tml::kRequirement);
  if (requirement.empty()) return;
  const Span span = task.action->written[tml::kRequirement].span();
  const Value& relationship = task.controls[tml::kRelationship];
  const std::vector<const Node*> targets = bench.nodes_for(task, tml::kTo);
  const std::vector<const Node*> sources = bench.nodes_for(task, tml::kFrom);
  for (const Node* from : sources) {
    for (const Node* to : targets) {
      // Among many, such as "each server to all servers", a node is not its own target.
      if (from == to && sources.size() + targets.size() > 2) continue;
      Value assignment = Value::entity(*to).at(span);
      if (relationship.is_set())
        assignment = Value::map({{tml::kNode, assignment}, {tml::kRelationship, relationship}});
      bench.editor.tosca().connect(from->id(), requirement, assignment.at(span), task.origin);
    }
  }
}

void cut(const Edge& edge, const Task& task, Workbench& bench) {
  bench.effects.cuts.push_back({bench.topology[edge.from].name, edge.requirement(),
                                bench.topology[edge.to].name, task.origin.via,
                                task.action->type == ActionType::kDisconnect, edge.capability});
}

void disconnect(const Task& task, Workbench& bench) {
  const Value& written = task.action->written;
  const bool has_label = written[tml::kRequirement].is_set();
  const Symbol label = has_label ? bench.label_for(task, tml::kRequirement) : Symbol();
  if (has_label && label.empty()) return;
  const Value& relationship = task.controls[tml::kRelationship];
  const Type* type = nullptr;
  if (relationship.is_set()) {
    const Document& types = *bench.aspect.document;
    type = types.find(TypeKind::kRelationship, relationship.symbol());
    if (type == nullptr) {
      bench.diags.report(kUnknownRelationship, relationship.span(), relationship.symbol())
          .suggest(relationship.text(), [&] { return types.names(TypeKind::kRelationship); });
      return;
    }
  }
  // The anchor stands for one end at most. With the other end left open, any target counts.
  const bool any_target =
      !written[tml::kTo].is_set() && (task.anchor == nullptr || !written[tml::kFrom].is_set());
  std::vector<const Node*> targets = bench.nodes_for(task, tml::kTo);
  std::ranges::sort(targets);
  for (const Node* from : bench.nodes_for(task, tml::kFrom)) {
    for (const Edge* edge : bench.old_edges_from(*from, label, task)) {
      if (type != nullptr && !edge->type->is(*type)) continue;
      if (any_target || std::ranges::binary_search(targets, &bench.topology[edge->to]))
        cut(*edge, task, bench);
    }
  }
}

// The anchor's edge keeps its relationship, with the properties and operations that it has.
void move_edges(const Task& task, Workbench& bench) {
  if (task.created == nullptr) return;
  const Value target = Value::entity(*task.created).at(task.action->span);
  Symbol last;
  for (const Edge* old : task.replaced) {
    cut(*old, task, bench);
    if (std::exchange(last, old->requirement()) == old->requirement()) continue;
    const Edge* added =
        bench.editor.tosca().connect(old->from, old->requirement(), target, task.origin);
    if (added == nullptr || !old->type->is(*added->type)) continue;
    Edge& edge = bench.topology[added->id()];
    edge.type = old->type;
    edge.properties = old->properties;
    edge.operations = old->operations;
  }
}

void record(const Task& task, const Node& node, Symbol capability, const Entry& field,
            Workbench& bench) {
  if (field.value.is_invalid()) return;
  const Write write{node.name,   capability,       field.name(),    task.action->type,
                    field.value, field.key.span(), task.origin.via, &bench.aspect};
  (bench.is_new(node) ? bench.own_writes : bench.effects.writes).push_back(write);
}

void write_properties(const Task& task, const Node& node, Symbol capability,
                      const Value& properties, Workbench& bench) {
  for (const Entry& property : expect_entries(properties, "'properties'", bench.diags)) {
    const PropertyDef* definition = node.definition(capability, property.name());
    const bool is_whole = task.action->type == ActionType::kSet ||
                          (definition == nullptr && !bench.editor.is_native());
    Value value = is_whole ? bench.editor.read_property(node, capability, property)
                           : bench.editor.read_value(property.value, node);
    const bool is_list = definition != nullptr && definition->schema.type != nullptr &&
                         definition->schema.type->primitive == Primitive::kList;
    if (task.action->type == ActionType::kAppend && is_list && !value.is_list() &&
        !value.is_invalid())
      value = Value::list({value}).at(value.span());
    record(task, node, capability, {property.key, value}, bench);
  }
}

void write_fields(const Task& task, Workbench& bench) {
  const Value& metadata = task.body[tml::kMetadata];
  const auto capabilities =
      expect_entries(task.body[tml::kCapabilities], "'capabilities'", bench.diags);
  const bool has_metadata = !expect_entries(metadata, "'metadata'", bench.diags).empty();
  for (const Node* node : bench.nodes_for(task, tml::kNode)) {
    write_properties(task, *node, {}, task.body[tml::kProperties], bench);
    for (const Entry& capability : capabilities)
      write_properties(task, *node, capability.name(), properties_in(capability), bench);
    if (!has_metadata) continue;
    const Value values = map_children(
        metadata, [&](const Value& each) { return bench.editor.read_value(each, *node); });
    record(task, *node, {}, {Value::string(Symbol()).at(task.action->span), values}, bench);
  }
}

void advise(const Task& task, Workbench& bench) {
  const Value& inputs = task.body[tml::kInputs];
  const bool has_inputs = expect_kind(inputs, Value::Kind::kMap, "'inputs'", bench.diags);
  for (const Node* node : bench.nodes_for(task, tml::kNode)) {
    for (Operation operation : task.action->advice) {
      const InterfaceDef* interface = node->type->interfaces.find(operation.interface);
      if (interface == nullptr || interface->operations.find(operation.name) == nullptr) {
        bench.diags
            .report(kUnknownOperation, task.action->written["operation"].span(), node->name,
                    operation.interface, operation.name)
            .suggest((interface != nullptr ? operation.name : operation.interface).text(), [&] {
              return interface != nullptr ? interface->operations.names()
                                          : node->type->interfaces.names();
            });
        return;
      }
      operation.origin = task.origin;
      if (has_inputs) {
        operation.inputs = map_children(
            inputs, [&](const Value& each) { return bench.editor.read_value(each, *node); });
      }
      if (bench.is_new(*node)) {
        bench.topology[node->id()].operations.push_back(std::move(operation));
      } else {
        bench.effects.advice.push_back({node->name, std::move(operation)});
      }
    }
  }
}

// Empty after a report.
template <typename Named>
Symbol free_name(const Task& task, const ByName<Named>& all, std::string_view kind,
                 Workbench& bench) {
  const Symbol name = bench.name_for(task, false);
  const Named* other = all.find(name);
  if (other == nullptr) return name;
  bench.report_taken(task, kind, name, other->origin);
  return {};
}

void add_policy(const Task& task, Workbench& bench) {
  const Symbol name = free_name(task, bench.topology.policies, "a policy", bench);
  const bool has_targets = task.action->written[kTargets].is_set();
  const Value given =
      has_targets || task.anchor == nullptr ? task.body[kTargets] : Value::entity(*task.anchor);
  std::vector<Value> targets;
  for (const Value& part : one_or_many(given)) {
    if (part.is_string() && bench.topology.groups.find(part.symbol()) != nullptr) {
      targets.push_back(part);
      continue;
    }
    for (const Node* node : bench.nodes_in(part, task))
      targets.push_back(Value::string(node->name).at(task.action->span));
  }
  // A policy without targets would be about the whole template.
  if (name.empty() || (has_targets && targets.empty())) return;
  const Entry listed(kTargets, Value::list(targets).at(task.action->span));
  bench.editor.tosca().add_policy(name, targets.empty() ? task.body : with_entry(task.body, listed),
                                  task.origin);
}

}  // namespace

void perform(const Task& task, Workbench& bench) {
  switch (task.action->type) {
    case ActionType::kCreate:
    case ActionType::kCreateAndConnect: break;
    case ActionType::kInterpose: move_edges(task, bench); break;
    case ActionType::kConnect: connect(task, bench); break;
    case ActionType::kDisconnect: disconnect(task, bench); break;
    case ActionType::kSet:
    case ActionType::kSetDefault:
    case ActionType::kAppend: write_fields(task, bench); break;
    case ActionType::kAdvise: advise(task, bench); break;
    case ActionType::kRemove:
      for (const Node* node : bench.nodes_for(task, tml::kNode))
        bench.effects.removals.push_back({node->name, task.origin.via});
      break;
    case ActionType::kAddPolicy: add_policy(task, bench); break;
    case ActionType::kAddInput:
      if (const Symbol name = free_name(task, bench.topology.inputs, "an input", bench);
          !name.empty())
        bench.editor.add_input(name, task.body, task.origin);
      break;
    case ActionType::kAddOutput:
      if (const Symbol name = free_name(task, bench.topology.outputs, "an output", bench);
          !name.empty())
        bench.editor.add_output(name, task.body, task.origin);
      break;
  }
}

}  // namespace mantus

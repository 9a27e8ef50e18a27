#include <algorithm>

#include "compiler/resolve/bind.h"
#include "compiler/resolve/flows.h"
#include "compiler/resolve/paths.h"
#include "compiler/resolve/sections.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/activities.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/conditions.h"
#include "compiler/types/definitions.h"
#include "compiler/types/grammar.h"
#include "compiler/types/members.h"
#include "compiler/types/operations.h"
#include "compiler/types/type_builder.h"
#include "compiler/value/lists.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

constexpr Error<Text, Text> kUnknownName{"unknown-workflow-name", "there is no {} '{}'"};
constexpr Error<> kStepsAndImplementation{
    "workflow-form", "a workflow has steps or an implementation, and not both"};
constexpr Error<> kRelationshipOfGroup{"workflow-form",
                                       "only a step on a node can have a 'target_relationship'"};
constexpr Error<Text, Symbol, Text> kCallInput{"operation-input",
                                               "the call of '{}' has an input, '{}', that {}"};

void check_listed(const Value& name, const Value& section, Text noun, Diagnostics& diags) {
  if (!name.is_scalar() || section.find(name.symbol()) != nullptr) return;
  diags.report(kUnknownName, name.span(), noun, name.text())
      .help("define it")
      .suggest(name.text(), [&] {
        std::vector<Symbol> names;
        for (const Entry& entry : section.entries()) names.push_back(entry.name());
        return names;
      });
}

class WorkflowChecker {
 public:
  WorkflowChecker(const Value& workflows, Editing& editing)
      : workflows_(workflows), editing_(editing), reader_(editing.reader) {}

  void check(const Value& body) {
    if (!reader_.check(body, grammar::kWorkflow)) return;
    {
      const std::scoped_lock lock(reader_.scope.builder->mutex);
      read_definitions(inputs_, body["inputs"], Role::kInput, reader_);
    }
    for (const Value& precondition : body["preconditions"].items()) {
      if (!reader_.check(precondition, grammar::kPrecondition)) continue;
      find_target(precondition, grammar::kPrecondition, precondition.span());
      check_assertions(precondition["condition"], reader_);
    }
    if (body["steps"].is_set() && body["implementation"].is_set()) {
      editing_.diags.report(kStepsAndImplementation, body["implementation"].span())
          .help("remove one of the two");
    }
    const Value outputs = read_output_mappings(body["outputs"], {}, reader_);
    for (const Entry& output : outputs.entries()) {
      const std::span<const Value> path = output.value.items();
      if (path.size() < 2 || path[0].text() == "SELF") continue;
      bind_calls(Value::call(unbound::kGetAttribute, path).at(output.value.span()), {},
                 editing_.topology, editing_.diags);
    }
    if (reader_.exact()) check_condition(body["precondition"], nullptr);
    if (body["implementation"].is_present())
      read_implementation(
          body["implementation"], [](Symbol) { return nullptr; }, reader_);
    for (const Entry& step : body["steps"].entries()) check_step(step, body["steps"]);
  }

 private:
  void check_condition(const Value& clause, const Entity* self) const {
    bind_calls(read_condition(clause, reader_), {self, &inputs_}, editing_.topology,
               editing_.diags);
  }

  // The node or relationship that a step works on. Null after a report. A group's first member
  // stands for it in TOSCA 2.0, where a group has no interfaces; before that it gives null.
  const Entity* find_target(const Value& body, const Grammar& grammar, Span owner) const {
    const Value name = reader_.require(body, "target", grammar, owner);
    std::vector<const Node*> nodes;
    const Value& requirement = body["target_relationship"];
    if (!editing_.nodes_named(name, nodes)) {
      const Collective* group = editing_.topology.groups.find(name.symbol());
      if (group == nullptr) report_unknown_node(name, editing_.topology, editing_.diags);
      if (group == nullptr || !reader_.exact()) return nullptr;
      if (requirement.is_set())
        editing_.diags.report(kRelationshipOfGroup, requirement.span()).help("remove it");
      return group->nodes.empty() ? nullptr : &editing_.topology[group->nodes.front()];
    }
    if (nodes.empty() || !requirement.is_scalar()) return nodes.empty() ? nullptr : nodes.front();
    const Topology::Edges edges =
        editing_.topology.edges_from(nodes.front()->id(), requirement.symbol());
    if (!edges.empty()) return &*edges;
    const Type& type = *nodes.front()->type;
    find_member(type, type.requirements, "requirement", requirement, editing_.diags);
    return nullptr;
  }

  void check_step(const Entry& step, const Value& steps) const {
    if (!reader_.check(step.value, grammar::kStep)) return;
    const Entity* target = find_target(step.value, grammar::kStep, step.key.span());
    for (const Entry& activity :
         named_items(reader_.require(step.value, "activities", grammar::kStep, step.key.span()))) {
      const Value name = check_activity(activity, reader_);
      if (activity.name() == "inline") check_inlined(name, activity.value["inputs"]);
      if (activity.name() == "call_operation" && name.is_scalar() && target != nullptr) {
        check_call(*target, name, activity.value["inputs"]);
      }
    }
    for (const Text key : {"on_success", "on_failure"}) {
      for (const Value& name : one_or_many(step.value[key])) {
        if (reader_.check_shape(name, Shape::kText, key))
          check_listed(name, steps, "step", editing_.diags);
      }
    }
    check_assertions(step.value["filter"], reader_);
    if (!reader_.exact() || target == nullptr) return;
    for (const Value& clause : one_or_many(step.value["filter"])) check_condition(clause, target);
  }

  void check_inlined(const Value& name, const Value& given) const {
    check_listed(name, workflows_, "workflow", editing_.diags);
    for (const Entry& entry : given.entries()) {
      const Entry* declared = workflows_[name.symbol()]["inputs"].find(entry.name());
      if (declared == nullptr) continue;
      Diagnostics with_its_workflow;
      const PropertyDef def =
          read_parameter_definition(*declared, {reader_.scope, with_its_workflow});
      conform_kindly(read_calls(entry.value, reader_), def.schema, {"input", def.name, def.secret},
                     reader_);
    }
  }

  void check_call(const Entity& target, const Value& name, const Value& given) const {
    const Type& type = *target.type;
    const std::size_t dot = std::min(name.text().rfind('.'), name.text().size());
    const Value interface_name = Value::string(name.text().substr(0, dot)).at(name.span());
    const Value operation_name =
        Value::string(name.text().substr(std::min(dot + 1, name.text().size()))).at(name.span());
    const InterfaceDef* interface = find_interface(type, interface_name.symbol(), reader_);
    if (interface == nullptr) {
      if (!implements(target, interface_name, operation_name))
        report_not_among(type, type.interfaces, "interface", interface_name, editing_.diags);
    } else if (const OperationDef* operation = find_member(type, interface->operations, "operation",
                                                           operation_name, editing_.diags)) {
      check_inputs(target, *interface, *operation, name, given);
    }
  }

  void check_inputs(const Entity& target, const InterfaceDef& interface,
                    const OperationDef& operation, const Value& name, const Value& given) const {
    Table<PropertyDef> wanted = interface.inputs;
    for (const PropertyDef* def : operation.inputs) wanted.put(def);
    const auto refuse = [&](Span span, Symbol input, Text fault) {
      if (reader_.strict())
        editing_.diags.report(kCallInput, span, name.text(), input, fault)
            .help("match the operation's inputs");
    };
    for (const Entry& entry : given.entries()) {
      const Value value = bind_calls(read_calls(entry.value, reader_), {&target, &inputs_},
                                     editing_.topology, editing_.diags);
      const PropertyDef* def = wanted.find(entry.name());
      if (def == nullptr) {
        refuse(entry.key.span(), entry.name(), "the operation does not define");
        continue;
      }
      editing_.conformer.conform(value, def->schema, {"input", def->name, def->secret});
      const bool is_input = value.function() == "get_input" && value.arguments().size() == 1;
      const PropertyDef* source =
          is_input ? inputs_.find(value.arguments().front().symbol()) : nullptr;
      if (source != nullptr && !can_flow(source->schema, def->schema)) {
        refuse(value.span(), def->name, "is of another type than the operation wants");
      } else if (source != nullptr && def->required && !source->required &&
                 !source->default_value.is_set()) {
        refuse(value.span(), def->name, "is required, and may get no value");
      }
    }
    for (const PropertyDef* def : wanted) {
      if (def->required && !def->default_value.is_set() && given.find(def->name) == nullptr &&
          !editing_.assigned_inputs.contains({target.name, def->name})) {
        refuse(name.span(), def->name, "is required, and gets no value");
      }
    }
  }

  const Value& workflows_;
  Editing& editing_;
  const Reader& reader_;
  Table<PropertyDef> inputs_;
};

}  // namespace

void read_workflows(const Value& section, Editing& editing) {
  for (const Entry& entry : section.entries()) {
    WorkflowChecker(section, editing).check(entry.value);
    editing.topology.workflows.push_back({editing.reader.name_of(entry), entry.key.span()});
  }
}

}  // namespace mantus::tosca

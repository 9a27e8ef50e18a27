#include "compiler/boot/outputs.h"

#include <algorithm>

#include "compiler/boot/steps.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/output_mapping.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus {

Value OperationOutput::call() const {
  return Value::call(calls::kGetOperationOutput,
                     {Value::string(node->name), Value::string(operation->interface),
                      Value::string(operation->name), Value::string(name)});
}

std::optional<OperationOutput> find_output(const Value& call, const Topology& topology) {
  const std::span<const Value> arguments = call.arguments();
  const bool is_output = call.is_call(calls::kGetOperationOutput) && arguments.size() == 4;
  const bool is_attribute = call.is_call(calls::kGetAttribute) && arguments.size() == 3;
  const Node* node =
      is_output || is_attribute ? topology.find_node(arguments[0].symbol()) : nullptr;
  if (node == nullptr) return std::nullopt;
  if (is_attribute) {
    const Symbol capability = arguments[1].symbol();
    const Symbol name = arguments[2].symbol();
    const Operation* setter = last_setter(*node, capability, name);
    const Entry* mapping = setter != nullptr ? output_into(*setter, capability, name) : nullptr;
    if (mapping == nullptr) return std::nullopt;
    return OperationOutput{node, setter, mapping->name()};
  }
  for (const Operation& operation : node->operations) {
    if (operation.when == Operation::When::kItself && operation.name == arguments[2].text())
      return OperationOutput{node, &operation, arguments[3].symbol()};
  }
  return std::nullopt;
}

OutputNames outputs_read_elsewhere(const Topology& topology) {
  OutputNames read;
  const std::vector<const Node*> nodes = topology.nodes();
  if (std::ranges::all_of(nodes, [](const Node* node) { return node->operations.empty(); }))
    return read;
  Diagnostics ignored;  // Lowering folds these values again, and reports.
  const auto scan = [&](const Value& value, const Node* reader) {
    if (!value.is_symbolic()) return;
    visit_calls(fold(value, topology, ignored), [&](const Value& call) {
      const std::optional<OperationOutput> output = find_output(call, topology);
      if (output && (reader == nullptr ||
                     machine_of(*output->node, topology) != machine_of(*reader, topology)))
        read[output->operation].insert(output->name);
    });
  };
  for (const Output& output : topology.outputs) scan(output.value, nullptr);
  for (const Node* node : nodes) {
    for (const Assignment& assigned : node->properties) scan(assigned.value, node);
    for (const Operation& operation : node->operations) scan(operation.inputs, node);
  }
  for (const Edge* edge : topology.edges()) {
    for (const Operation& operation : edge->operations) {
      const bool at_target = runs_at_target(operation);
      scan(operation.inputs, &topology[at_target ? edge->to : edge->from]);
    }
  }
  return read;
}

std::string folder_name(Symbol node) {
  std::string name;
  for (const char c : node.text()) {
    const bool plain =
        is_letter(c) || is_digit(c) || c == '_' || (!name.empty() && (c == '.' || c == '-'));
    name += plain ? std::string(1, c) : fmt::format("+{:02x}", static_cast<unsigned char>(c));
  }
  return name;
}

std::string outputs_folder(Symbol node, const Operation& operation) {
  return fmt::format("{}/{}/{}.outputs", kBootHome, folder_name(node), folder_name(operation.name));
}

}  // namespace mantus

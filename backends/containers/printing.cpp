#include "backends/containers/printing.h"

#include "backends/containers/alerts.h"
#include "backends/printing.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/value/json.h"
#include "compiler/value/lists.h"
#include "compiler/yaml/print.h"

namespace mantus::containers {
namespace {

const Symbol kPreparations{"preparations"};

}  // namespace

void note_preparations(Stack& stack, const std::vector<std::string>& commands) {
  stack.settings = with_entry(stack.settings, {kPreparations, string_list(commands)});
}

std::string preparations(const Stack& stack) {
  std::string text;
  for (const Value& command : stack.settings[kPreparations].items())
    text.append(command.text()).append("\n          ");
  return text;
}

std::string heading(const Stack& stack) {
  std::string out;
  append_banner(out);
  if (const std::string_view about = trim(stack.graph.description); !about.empty())
    append_comment(out, about, 0);
  for (const Value& command : stack.settings[kPreparations].items())
    append_comment(out, fmt::format("First: {}", command.text()), 0);
  for (const Output* output : outputs_of(stack)) {
    if (output->value.is_set())
      append_comment(out, fmt::format("Output {}: {}", output->name, print_json(output->value)), 0);
  }
  return out;
}

std::vector<OutputFile> with_alerts(OutputFile main, const Stack& stack) {
  std::vector<OutputFile> files;
  files.push_back(std::move(main));
  if (stack.graph.nodes_of(kAlertGroup).empty()) return files;
  std::vector<Value> groups;
  for (const Node* resource : in_print_order(stack.graph)) {
    if (resource->type->name == kAlertGroup) groups.push_back(fields_of(*resource));
  }
  std::string text;
  append_banner(text);
  files.push_back(
      {"prometheus/alerts.yml", text + print_yaml(Value::map({{"groups", Value::list(groups)}}))});
  return files;
}

}  // namespace mantus::containers

#include "tests/unit/graph_facts.h"

#include <algorithm>

#include "compiler/value/json.h"

namespace mantus::test {
namespace {

using Lines = std::vector<std::string>;

std::string causes_of(const Origin& origin) {
  std::string text;
  for (const Symbol cause : origin.causes())
    text.append(text.empty() ? "" : " ").append(cause.text());
  return text;
}

void add_entity(const std::string& subject, const Entity& entity, Lines& lines) {
  lines.push_back(fmt::format("{} is {}, caused by [{}]", subject, entity.type->name,
                              causes_of(entity.origin)));
  for (const Entry& each : entity.metadata.entries())
    lines.push_back(fmt::format("{} metadata {} {}", subject, each.name(), print_json(each.value)));
  for (const Assignment& each : entity.properties)
    lines.push_back(fmt::format("{} property {}.{} {}", subject, each.capability, each.name,
                                print_json(each.value)));
  int place = 0;
  for (const Operation& each : entity.operations)
    lines.push_back(fmt::format("{} runs {} of {} in phase {} at place {} with {}", subject,
                                each.name,
                                each.origin.via != nullptr ? each.origin.via->subject : Symbol(),
                                static_cast<int>(each.when), ++place,
                                each.inputs.is_set() ? print_json(each.inputs) : "nothing"));
}

}  // namespace

std::string facts_of(const Topology& graph) {
  Lines lines;
  for (const Node* node : graph.nodes()) add_entity(std::string(node->name.text()), *node, lines);
  for (const Edge* edge : graph.edges())
    add_entity(fmt::format("{} {} -> {}", graph[edge->from].name, edge->name, graph[edge->to].name),
               *edge, lines);
  for (const Collective& policy : graph.policies) {
    for (const Node* node : nodes_in(policy, graph))
      add_entity(fmt::format("policy {} on {}", policy.name, node->name), policy, lines);
  }
  for (const Input& input : graph.inputs)
    lines.push_back(fmt::format("input {}{}", input.name, input.pinned ? " is pinned" : ""));
  for (const Output& output : graph.outputs)
    lines.push_back(fmt::format("output {} {}", output.name, print_json(output.value)));
  for (const OpenRequirement& open : graph.open_requirements)
    lines.push_back(fmt::format("{} lacks {}", graph[open.node].name, open.name));
  std::ranges::sort(lines);
  std::string text;
  for (const std::string& line : lines) text.append("\n").append(line);
  return text;
}

}  // namespace mantus::test

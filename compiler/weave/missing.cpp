#include "compiler/weave/missing.h"

#include <algorithm>

#include "compiler/model/topology.h"
#include "compiler/support/diagnostics.h"

namespace mantus {

void explain_missing_node(Diagnostic& diagnostic, const Topology& graph,
                          std::span<const AspectReport> reports) {
  if (diagnostic.code != "unknown-node" || !diagnostic.worth_a_search) return;
  const auto is_missed = [&](Symbol name) {
    return diagnostic.message.ends_with(fmt::format(" '{}'", name));
  };
  for (const AspectReport& report : reports) {
    for (const Change& change : report.changes) {
      if (change.kind != Change::Kind::kNodeRemoved || !is_missed(change.subject)) continue;
      diagnostic.help("keep the node, or take this value out as well")
          .note(change.step->span,
                fmt::format("action '{}' of '{}' removes it", change.step->detail, report.aspect));
      return;
    }
  }
  std::vector<Symbol> inside;
  for (const Node* node : graph.nodes()) {
    const Step* step = node->origin.via;
    while (step != nullptr && step->kind == Step::Kind::kSubstitution && !is_missed(step->subject))
      step = step->previous;
    if (step != nullptr && step->kind == Step::Kind::kSubstitution) inside.push_back(node->name);
  }
  if (!inside.empty()) {
    std::ranges::sort(inside);
    diagnostic.help(
        fmt::format("it is abstract: name one of the nodes that took its place, which are {}",
                    quoted_list(inside)));
    return;
  }
  for (std::uint32_t index = 0; index < graph.node_slots(); ++index) {
    const Node& node = graph[NodeId{index}];
    if (!node.removed || !is_missed(node.name)) continue;
    diagnostic.help("a count of 0 leaves it out: raise that, or take this value out as well");
    note_steps(diagnostic.note(node.origin.span, "it is defined here"), node.origin.via);
    return;
  }
}

}  // namespace mantus

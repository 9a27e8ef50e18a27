#include "compiler/aspect/filters.h"

#include <algorithm>

#include "compiler/model/name_order.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

std::vector<const Node*> nodes_of_root(const Selection& selection, const Topology& topology) {
  return selection.root != nullptr ? topology.nodes_of(selection.root->identity) : topology.nodes();
}

// Invalid when the rule cannot be decided for one of the candidates, which is reported.
Value select_nodes(const Selection& selection, Evaluator& evaluator) {
  if (!selection.rule) return make_set(nodes_of_root(selection, evaluator.topology()));
  const Node* subject = nullptr;
  const Diagnostics::Context context(
      evaluator.diags(), [&](Diagnostic& diagnostic) { note_subject(diagnostic, *subject); });
  std::vector<const Entity*> selected;
  for (const Node* node : candidates_of(selection, evaluator.topology())) {
    subject = node;
    evaluator.bind(selection.subject, Value::entity(*node));
    const std::optional<bool> holds = evaluator.holds(selection.rule);
    if (!holds) return Value::invalid();
    if (*holds) selected.push_back(node);
  }
  return Value::entities(selected);
}

}  // namespace

std::vector<const Node*> candidates_of(const Selection& selection, const Topology& topology) {
  return sorted_by_name(nodes_of_root(selection, topology));
}

std::vector<Value> bind_filters(const Aspect& aspect, bool Filter::*serves, Evaluator& evaluator) {
  evaluator.bind(aspect.inputs_slot, aspect.inputs);
  std::vector<Value> selected;
  for (const Filter& filter : aspect.filters) {
    selected.push_back(filter.*serves ? select_nodes(filter.selection, evaluator) : Value());
    evaluator.bind(filter.slot, selected.back());
  }
  return selected;
}

void note_subject(Diagnostic& diagnostic, const Node& node) {
  diagnostic.note(node.origin.span, fmt::format("for node '{}'", node.name));
  note_steps(diagnostic, node.origin.via);
}

}  // namespace mantus

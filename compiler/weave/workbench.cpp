#include "compiler/weave/workbench.h"

#include <algorithm>

#include "compiler/aspect/keys.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kUnknownNode{"unknown-node", "there is no node '{}'"};
constexpr Error<Value> kNotNodes{"not-a-node", "this has to give nodes, but gives {}"};
constexpr Error<Symbol, Value> kNotAName{"not-a-name", "'{}' has to be a name, but is {}"};
constexpr Error<Symbol> kUnknownLabel{"unknown-label",
                                      "no node has a requirement or capability '{}'"};
constexpr Error<std::string_view, Symbol> kNameTaken{"woven-name-taken",
                                                     "there already is {} named '{}'"};

std::vector<Symbol> labels_of(const Topology& topology) {
  std::vector<Symbol> labels;
  for (const Type* type : topology.node_types()) {
    for (const RequirementDef* each : type->requirements) labels.push_back(each->name);
    for (const CapabilityDef* each : type->capabilities) labels.push_back(each->name);
  }
  return labels;
}

}  // namespace

Workbench::Workbench(const Aspect& woven, Composition& view, Effects& made, Diagnostics& reports)
    : aspect(woven),
      topology(view.topology),
      effects(made),
      diags(reports),
      editor(woven, view.topology, reports),
      first_node(view.topology.node_slots()),
      first_edge(view.topology.edge_slots()),
      removed_(view.removed),
      conflicts_(reports) {}

std::vector<const Node*> Workbench::nodes_for(const Task& task, Symbol key) {
  const Value& written = task.action->written[key];
  if (!written.is_set())
    return task.anchor != nullptr ? std::vector{task.anchor} : std::vector<const Node*>();
  std::vector<const Node*> nodes = nodes_in(task.controls[key], task);
  if (key == tml::kTo && task.action->type == ActionType::kConnect) return nodes;
  // Matching has already read an abstract node, so it is too late to change one.
  std::erase_if(nodes, [&](const Node* node) {
    const bool is_abstract = std::ranges::count(abstract_nodes, node->id()) != 0;
    if (is_abstract) diags.report(kUnknownNode, written.span(), node->name);
    return is_abstract;
  });
  return nodes;
}

std::vector<const Node*> Workbench::nodes_in(const Value& given, const Task& task) {
  std::vector<const Node*> nodes;
  for (const Value& part : one_or_many(given)) {
    if (part.is_string()) {
      if (const Node* node = find_node(part, task)) nodes.push_back(node);
    } else if (part.is_entities() && std::ranges::all_of(part.members(), &Entity::as_node)) {
      for (const Entity* member : part.members()) nodes.push_back(member->as_node());
    } else if (part.is_present() && !part.is_invalid()) {
      diags.report(kNotNodes, part.span().known() ? part.span() : task.action->span, part)
          .help("give a node's name, or an expression that selects nodes");
    }
  }
  return nodes;
}

const Node* Workbench::find_node(const Value& name, const Task& task) {
  if (const Node* node = topology.find_node(name.symbol())) return node;
  if (const auto removal = removed_.find(name.symbol()); removal != removed_.end()) {
    conflicts_.report(fmt::format("node '{}'", name.text()), {removal->second, "removes it"},
                      {task.origin.via, "needs it"}, false);
    return nullptr;
  }
  diags.report(kUnknownNode, name.span().known() ? name.span() : task.action->span, name.symbol())
      .suggest(name.text(), [&] { return topology.node_names(); });
  return nullptr;
}

Symbol Workbench::label_for(const Task& task, Symbol key) {
  const Span span = task.action->written[key].span();
  const Value name = decide(task.controls[key], topology, diags);
  if (name.is_symbolic()) {
    report_undecided(name, span, "this name", diags);
  } else if (!name.text().empty()) {
    return name.symbol();
  } else if (!name.is_invalid()) {
    diags.report(kNotAName, span, key, name).help("give it a text");
  }
  return {};
}

Symbol Workbench::name_for(const Task& task, bool as_node) {
  const Symbol name = label_for(task, tml::kName);
  // A computed name of a policy, input or output tells the anchors apart by itself.
  const bool stands = task.anchor == nullptr || task.action->written[tml::kName].is_map();
  if (name.empty() || (!as_node && stands)) return name;
  std::string text;
  if (task.anchor != nullptr) text.append(task.anchor->name.text()).append(".");
  text.append(aspect.name.text()).append(".").append(name.text());
  if (task.partner != nullptr) text.append(".").append(task.partner->name.text());
  return Symbol(text);
}

std::vector<const Edge*> Workbench::old_edges_from(const Node& node, Symbol label,
                                                   const Task& task) {
  std::vector<const Edge*> edges;
  for (const Edge& edge : topology.edges_from(node.id(), label)) {
    if (edge.index < first_edge) edges.push_back(&edge);
  }
  std::ranges::sort(edges, {}, [&](const Edge* edge) {
    return std::pair(edge->requirement(), topology[edge->to].name);
  });
  if (!edges.empty() || label.empty() || node.type->requirements.find(label) != nullptr)
    return edges;
  if (const std::vector<Symbol> labels = labels_of(topology);
      std::ranges::find(labels, label) == labels.end()) {
    diags.report(kUnknownLabel, task.action->written[tml::kRequirement].span(), label)
        .suggest(label.text(), [&] { return node.type->requirements.names(); });
  }
  return edges;
}

void Workbench::report_taken(const Task& task, std::string_view kind, Symbol name,
                             const Origin& other) {
  if (const Step* action = action_behind(other.via)) {
    conflicts_.report(fmt::format("the name '{}'", name),
                      {action, fmt::format("gives it to {}", kind)},
                      {task.origin.via, "gives it to another"}, false);
    return;
  }
  diags.report(kNameTaken, task.action->written[tml::kName].span(), kind, name)
      .note(other.span, "it is defined here")
      .help("rename one of them");
}

}  // namespace mantus

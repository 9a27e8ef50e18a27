#include "compiler/resolve/allocation.h"

#include <algorithm>

#include "compiler/load/loader.h"
#include "compiler/model/calls.h"
#include "compiler/model/vocabulary.h"
#include "compiler/resolve/bind.h"
#include "compiler/resolve/filter_values.h"
#include "compiler/resolve/graph_editor.h"
#include "compiler/resolve/resolve.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/digraph.h"
#include "compiler/value/edit.h"

namespace mantus {

using namespace tosca;

namespace {

constexpr Warning<Symbol> kCreated{
    "selected-node", "no target has nodes to select '{}' from, so it is made as a new one"};
constexpr Error<Symbol, std::string> kUnmet{"unmet-filter",
                                            "'{}' cannot be made to pass its node_filter: {}"};

// The names in a substitution's filter are not those of the graph that it was fused into.
bool is_fused(const Node& node) {
  for (const Step* step = node.origin.via; step != nullptr; step = step->previous) {
    if (step->kind == Step::Kind::kSubstitution) return true;
  }
  return false;
}

// The name of its type. Unset when the assignment says more than what the server is like.
Value described_server(const OpenRequirement& open, const Node& source, const Document& document) {
  const RequirementDef* def = source.type->requirements.find(open.name);
  const Value& body = open.assignment;
  if (def == nullptr || is_fused(source) || !body["node_filter"].is_map() ||
      body["relationship"].is_set())
    return {};
  const Value& named = body["node"];
  const Type* type = named.is_set() ? document.find(TypeKind::kNode, named.symbol()) : def->node;
  if (type == nullptr || !type->is(types::kCompute)) return {};
  return named.is_set() ? named : Value::string(type->name).at(open.origin.span);
}

Value bound_filter(const Node& node, const Topology& topology, Diagnostics& diags) {
  return is_fused(node) ? node.filter : bind_calls(node.filter, {&node}, topology, diags);
}

void meet_filter(Node& node, const Topology& topology, Diagnostics& diags) {
  const std::size_t errors = diags.error_count();
  const Value filter = bound_filter(node, topology, diags);
  const std::vector<Value> clauses = assign_filter_values(node, filter, topology, diags);
  std::string reason;
  const auto passes = [&](const Value& clause) {
    return passes_node_filter(clause, node, topology, reason, diags);
  };
  if (diags.error_count() != errors || std::ranges::all_of(clauses, passes) ||
      diags.error_count() != errors)
    return;
  diags.report(kUnmet, node.origin.span, node.name, reason)
      .help("assign the value, or name a resource with a mantus.policies.Existing policy");
}

// Each comes after those that its filter reads.
std::vector<const Node*> selected_nodes(const Topology& topology) {
  std::vector<const Node*> nodes;
  std::unordered_map<Symbol, std::uint32_t> places;
  Digraph graph;
  for (std::uint32_t index = 0; index < topology.node_slots(); ++index) {
    const Node& node = topology[NodeId{index}];
    if (!node.select || node.removed) continue;
    nodes.push_back(&node);
    places.emplace(node.name, graph.vertex_count++);
  }
  if (nodes.size() < 2) return nodes;
  for (const Node* node : nodes) {
    Diagnostics with_the_filter;
    visit_calls(bound_filter(*node, topology, with_the_filter), [&](const Value& call) {
      const auto read =
          calls::names_node(call) ? places.find(call.arguments().front().symbol()) : places.end();
      if (read != places.end() && read->first != node->name)
        graph.arcs.push_back({places[node->name], read->second});
    });
  }
  const Ordering ordering = order_by_need(graph);
  if (!ordering.cycles.empty()) return nodes;
  std::vector<const Node*> ordered;
  ordered.reserve(nodes.size());
  for (const std::uint32_t place : ordering.order) ordered.push_back(nodes[place]);
  return ordered;
}

}  // namespace

void add_described_servers(Topology& topology, const Document& document, Diagnostics& diags) {
  // Where there are servers, a filter that fits none of them is more likely a slip.
  if (topology.open_requirements.empty() || document.version == Dialect::k20 ||
      !std::ranges::empty(topology.nodes_of(types::kCompute)))
    return;
  GraphEditor editor(topology, document, diags);
  for (const OpenRequirement& open : std::vector(topology.open_requirements)) {
    const Node& source = topology[open.node];
    const Value type = described_server(open, source, document);
    if (!type.is_set() || !is_still_open(open, topology)) continue;
    const Symbol name(fmt::format("{}.{}", source.name, open.name));
    const Value body =
        Value::map({{"type", type}, {"node_filter", open.assignment["node_filter"]}});
    const Node* server = editor.add_node(name, body, open.origin);
    if (server == nullptr) continue;
    topology[server->id()].filter = bind_calls(server->filter, {&source}, topology, diags);
    editor.connect(open.node, open.name, Value::string(name).at(open.origin.span), open.origin);
  }
}

void retry_filtered_requirements(Topology& topology, const Document& document, Diagnostics& diags) {
  GraphEditor editor(topology, document, diags);
  for (const OpenRequirement& open : std::vector(topology.open_requirements)) {
    if (open.assignment["node_filter"].is_set() && is_still_open(open, topology))
      editor.connect(open.node, open.name, open.assignment, open.origin);
  }
}

bool allocate_selected(Topology& topology, const std::function<bool(const Node&)>& exists,
                       Diagnostics& diags) {
  bool changed = false;
  for (const Node* each : selected_nodes(topology)) {
    if (exists(*each)) continue;
    Node& node = topology[each->id()];
    const Diagnostics::Context context(
        diags, [&](Diagnostic& report) { note_steps(report, node.origin.via); });
    changed = true;
    node.select = false;
    if (node.filter.is_set()) meet_filter(node, topology, diags);
    // A filter may give the name or the id of a resource.
    node.select = exists(node);
    if (node.select) continue;
    diags.report(kCreated, node.origin.span, node.name)
        .help("to use one that exists, give its node template a mantus.policies.Existing policy");
  }
  return changed;
}

}  // namespace mantus

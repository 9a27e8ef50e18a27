#include "backends/occi/calls.h"

#include <algorithm>

#include "backends/occi/occi.h"
#include "compiler/lower/mapper.h"
#include "compiler/support/digraph.h"

namespace mantus::occi {
namespace {

constexpr std::size_t kMostHandedOn = 8;

// The order in which a node's own operations and those of its requirements run.
constexpr std::string_view kLifecycle[] = {"create",
                                           "pre_configure_source",
                                           "pre_configure_target",
                                           "configure",
                                           "post_configure_source",
                                           "post_configure_target",
                                           "start",
                                           "add_target",
                                           "add_source"};

}  // namespace

void Calls::add(const Entity& owner, Symbol operation, Node& action) {
  const auto rank = std::ranges::find(kLifecycle, operation.text()) - std::begin(kLifecycle);
  const Edge* edge = owner.as_edge();
  calls_[edge != nullptr ? edge->from.index : owner.index].push_back(
      {static_cast<std::size_t>(rank), &action});
}

void Calls::order(const PartsOf& parts_of) {
  if (calls_.empty()) return;
  Digraph needs{source_.node_slots(), {}};
  for (const Edge* edge : source_.edges()) needs.arcs.push_back({edge->from.index, edge->to.index});
  // Nodes that require each other, as two services may, have no order among them.
  const std::vector<std::uint32_t> components = strong_components_of(needs);
  const auto is_mutual = [&](std::uint32_t a, std::uint32_t b) {
    return components[a] == components[b];
  };
  std::erase_if(needs.arcs, [&](const Digraph::Arc& arc) { return is_mutual(arc.from, arc.to); });
  std::vector<std::vector<Value>> last_calls(source_.node_slots());
  for (const std::uint32_t index : order_by_need(needs).order) {
    const Node& node = source_[NodeId{index}];
    if (node.removed) continue;
    std::vector<Value>& waits = last_calls[index];
    for (const Edge& edge : source_.edges_from(node.id())) {
      if (is_mutual(index, edge.to.index)) continue;
      waits.insert(waits.end(), last_calls[edge.to.index].begin(), last_calls[edge.to.index].end());
    }
    std::ranges::sort(waits, {}, native::named_by);
    waits.erase(std::ranges::unique(waits, {}, native::named_by).begin(), waits.end());
    if (const auto own = calls_.find(index); own != calls_.end()) {
      chain(node, own->second, parts_of, waits);
    } else if (waits.size() > kMostHandedOn) {
      join(node, waits);
    }
  }
}

/// Without it, each of the node's dependents would wait for each of those calls.
void Calls::join(const Node& node, std::vector<Value>& waits) {
  Node* wait = lowering_.add_resource(dotted(lowering_.id_of(node), kWait), kWait, {}, &node);
  if (wait == nullptr) return;
  add_dependencies(*wait, Value::list(waits));
  waits = {native::ref(wait->name)};
}

/// Leaves the last of the calls in `waits`.
void Calls::chain(const Node& node, std::vector<Call>& calls, const PartsOf& parts_of,
                  std::vector<Value>& waits) {
  waits.push_back(parts_of(node));
  const Node* server = machines_.server_of(node);
  if (server != nullptr && server != &node) waits.push_back(parts_of(*server));
  std::ranges::sort(calls, {},
                    [](const Call& call) { return std::pair(call.rank, call.action->name); });
  for (const Call& call : calls) {
    add_dependencies(*call.action, Value::list(waits));
    waits = {native::ref(call.action->name)};
  }
}

}  // namespace mantus::occi

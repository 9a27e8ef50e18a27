#include "compiler/weave/interposed.h"

#include <algorithm>
#include <map>

#include "compiler/fuse/values.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/model/calls.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/weave/effects.h"

namespace mantus {
namespace {

constexpr Warning<Symbol, Symbol, Symbol> kPassedBy{
    "interposed-node-passed-by",
    "'{}' still reads the address of '{}', though '{}' stands between them"};

struct LostEdge {
  const Step* action;
  Symbol requirement;
  Symbol target;
};

bool is_read_of(const Value& call, const Node& node) {
  return (call.is_call(calls::kGetProperty) || call.is_call(calls::kGetAttribute)) &&
         node.name == call.arguments()[0].text();
}

// Every endpoint has `protocol: tcp` and `secure: false` from the standard, which say nothing of a
// node.
bool is_left_to_the_standard(const Node& node, Symbol capability, Symbol property) {
  const CapabilityDef* offered = node.type->capabilities.find(capability);
  const Type* type = offered != nullptr ? offered->type : nullptr;
  while (type != nullptr && type->identity != types::kEndpoint) type = type->parent;
  const PropertyDef* standard = type != nullptr ? type->properties.find(property) : nullptr;
  const Assignment* given = node.assignment(capability, property);
  return standard != nullptr && standard->default_value.is_present() &&
         standard == node.definition(capability, property) &&
         (given == nullptr || given->is_default);
}

// One anchor, with all the edges that it has or had.
class Follower {
 public:
  Follower(Topology& topology, std::span<const LostEdge> cuts, std::span<const Edge* const> edges,
           Diagnostics& diags)
      : topology_(topology), cuts_(cuts), edges_(edges), diags_(diags) {}

  void follow() {
    for (const Edge* old : edges_) {
      const Edge* moved = old->removed ? successor_of(*old) : nullptr;
      if (moved == nullptr || is_still_reached(*old)) continue;
      const CallChange change = [&](const Value& call) {
        warn_if_passing_by(call, *old, *moved);
        return redirect(call, *old, *moved);
      };
      change_calls(topology_[old->from], change);
      change_calls(topology_[moved->id()], change);
    }
  }

 private:
  // The edge that stands in the place of `old` now. Null after a `disconnect`.
  const Edge* successor_of(const Edge& old) const {
    const Edge* edge = &old;
    for (std::size_t steps = 0; edge->removed; ++steps) {
      const auto cut = std::ranges::find_if(cuts_, [&](const LostEdge& each) {
        return each.requirement == edge->name && each.target == topology_[edge->to].name;
      });
      if (cut == cuts_.end() || steps == cuts_.size()) return nullptr;
      const auto next = std::ranges::find_if(edges_, [&](const Edge* each) {
        return each->name == edge->name && action_behind(each->origin.via) == cut->action;
      });
      if (next == edges_.end()) return nullptr;
      edge = *next;
    }
    return edge;
  }

  // By another requirement. A read may then be meant for that one.
  bool is_still_reached(const Edge& old) const {
    return std::ranges::any_of(edges_, [&](const Edge* each) {
      return !each->removed && each->to == old.to && each->capability == old.capability;
    });
  }

  // What the new node leaves unsaid, such as a URL's path, is still the old target's to say.
  Value redirect(const Value& call, const Edge& old, const Edge& moved) const {
    if (!is_read_of(call, topology_[old.to]) || old.capability != call.arguments()[1].text())
      return call;
    const Node& between = topology_[moved.to];
    const Symbol member = call.arguments()[2].symbol();
    const bool has_it = between.get(moved.capability, member).is_present() ||
                        (call.is_call(calls::kGetAttribute) &&
                         between.attribute_definition(moved.capability, member) != nullptr);
    if (!has_it || is_left_to_the_standard(between, moved.capability, member)) return call;
    std::vector<Value> arguments(call.arguments().begin(), call.arguments().end());
    arguments[0] = Value::string(between.name).at(arguments[0].span());
    arguments[1] = Value::string(moved.capability);
    return Value::call(call.function(), arguments).at(call.span());
  }

  void warn_if_passing_by(const Value& call, const Edge& old, const Edge& moved) const {
    const auto machine = [&](NodeId id) { return machine_of(topology_[id], topology_); };
    const Node* behind = machine(old.to);
    if (behind == nullptr || !is_read_of(call, *behind) ||
        !call.arguments()[2].text().ends_with("_address"))
      return;
    const auto leads_there = [&](const Edge* each) {
      return !each->removed && machine(each->to) == behind;
    };
    if (std::ranges::any_of(edges_, leads_there)) return;
    Diagnostic& warning = diags_.report(kPassedBy, call.span(), topology_[old.from].name,
                                        behind->name, topology_[moved.to].name);
    warning.help(fmt::format("read 'ip_address' through the requirement '{}'", old.name));
    note_steps(warning, moved.origin.via);
  }

  Topology& topology_;
  std::span<const LostEdge> cuts_;
  std::span<const Edge* const> edges_;
  Diagnostics& diags_;
};

}  // namespace

void follow_interposed(Topology& topology, std::span<const AspectReport> reports,
                       Diagnostics& diags) {
  struct Anchor {
    std::vector<LostEdge> cuts;
    std::vector<const Edge*> edges;
  };
  std::map<NodeId, Anchor> anchors;
  for (const AspectReport& report : reports) {
    for (const Change& change : report.changes) {
      if (change.kind != Change::Kind::kEdgeRemoved) continue;
      if (const Node* node = topology.find_node(change.subject))
        anchors[node->id()].cuts.push_back({change.step, change.detail, change.target});
    }
  }
  if (anchors.empty()) return;
  for (std::uint32_t index = 0; index < topology.edge_slots(); ++index) {
    const Edge& edge = topology[EdgeId{index}];
    if (const auto anchor = anchors.find(edge.from); anchor != anchors.end())
      anchor->second.edges.push_back(&edge);
  }
  for (const auto& [id, anchor] : anchors)
    Follower(topology, anchor.cuts, anchor.edges, diags).follow();
}

}  // namespace mantus

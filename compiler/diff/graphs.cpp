#include "compiler/diff/graphs.h"

#include <algorithm>
#include <map>

#include "compiler/diff/facts.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/model/topology.h"

namespace mantus {
namespace {

std::vector<FieldChange> compare_facts(const std::vector<Fact>& before,
                                       const std::vector<Fact>& after) {
  if (std::ranges::equal(before, after, says_the_same)) return {};
  // A script's advice, or two edges to one node, share a name; a number tells them apart.
  std::map<std::pair<std::string, std::size_t>, std::array<const Fact*, 2>> pairs;
  for (const std::vector<Fact>* side : {&before, &after}) {
    std::map<std::string, std::size_t> repeats;
    for (const Fact& fact : *side) {
      const std::string name = fact.field();
      pairs[{name, repeats[name]++}][side == &after ? 1 : 0] = &fact;
    }
  }
  std::vector<FieldChange> changes;
  for (const auto& [key, pair] : pairs) {
    const auto [old, now] = pair;
    if (old != nullptr && now != nullptr && old->value == now->value) continue;
    FieldChange& change = changes.emplace_back(FieldChange{.field = key.first});
    for (const auto& [fact, value] : {std::pair(old, &change.before), {now, &change.after}}) {
      if (fact == nullptr) continue;
      *value = fact->value;
      add_aspects(change.aspects, Origin{{}, fact->via}.causes());
    }
  }
  return changes;
}

// The aspects behind changes that leave no origin in the graph, by node and kind of change.
using Traceless = std::map<std::pair<Symbol, Change::Kind>, AspectNames>;

Traceless traceless_changes(const WovenGraph& graph) {
  using Kind = Change::Kind;
  Traceless found;
  for (const AspectReport& report : graph.reports) {
    for (const Change& change : report.changes) {
      if (change.kind == Kind::kNodeRemoved || change.kind == Kind::kEdgeRemoved ||
          (change.kind == Kind::kValueChanged && change.detail == "metadata")) {
        found[{change.subject, change.kind}].insert(report.aspect);
      }
    }
  }
  return found;
}

class GraphComparison {
 public:
  GraphComparison(const WovenGraph& before, const WovenGraph& after, const Files& files)
      : before_(before.topology),
        after_(after.topology),
        old_facts_(before_, files),
        new_facts_(after_, files),
        traceless_{traceless_changes(before), traceless_changes(after)} {}

  std::vector<Difference> nodes() {
    std::vector<Difference> found;
    for (const Node* old : before_.nodes()) {
      const Node* now = after_.find_node(old->name);
      if (!compare(old, now, found)) continue;
      record_influence(*old, before_, found.back());
      if (now != nullptr) record_influence(*now, after_, found.back());
    }
    for (const Node* now : after_.nodes()) {
      if (before_.find_node(now->name) != nullptr) continue;
      compare<Node>(nullptr, now, found);
      record_influence(*now, after_, found.back());
    }
    std::ranges::sort(found, {}, &Difference::name);
    return found;
  }

  template <typename Thing>
  std::vector<Difference> named(ByName<Thing> Topology::*things) {
    std::vector<Difference> found;
    for (const Thing& old : before_.*things) compare(&old, (after_.*things).find(old.name), found);
    for (const Thing& now : after_.*things) {
      if ((before_.*things).find(now.name) == nullptr) compare<Thing>(nullptr, &now, found);
    }
    std::ranges::sort(found, {}, &Difference::name);
    return found;
  }

  Influences influences;

 private:
  // Whether they differ. One may be null.
  template <typename Thing>
  bool compare(const Thing* old, const Thing* now, std::vector<Difference>& found) {
    const Thing& latest = now != nullptr ? *now : *old;
    Difference difference{.name = latest.name};
    if constexpr (std::is_base_of_v<Entity, Thing>) difference.type = latest.type->name;
    if (old == nullptr || now == nullptr) {
      difference.kind = old == nullptr ? Difference::Kind::kAdded : Difference::Kind::kRemoved;
      add_aspects(difference.aspects, latest.origin.causes());
      add_traceless(difference.aspects, latest.name, Change::Kind::kNodeRemoved);
    } else {
      difference.fields = compare_facts(old_facts_.of(*old), new_facts_.of(*now));
      if (difference.fields.empty()) return false;
      for (FieldChange& field : difference.fields) {
        if (field.field.starts_with(Fact::kMetadata)) {
          add_traceless(field.aspects, latest.name, Change::Kind::kValueChanged);
        } else if (field.field.starts_with(Fact::kRequirement)) {
          add_traceless(field.aspects, latest.name, Change::Kind::kEdgeRemoved);
        }
        add_aspects(difference.aspects, field.aspects);
      }
    }
    found.push_back(std::move(difference));
    return true;
  }

  // An aspect that did the same on both sides is not what makes them differ.
  void add_traceless(AspectNames& names, Symbol node, Change::Kind kind) {
    std::ranges::set_symmetric_difference(traceless_[0][{node, kind}], traceless_[1][{node, kind}],
                                          std::inserter(names, names.end()));
  }

  void record_influence(const Node& node, const Topology& graph, const Difference& difference) {
    if (difference.aspects.empty()) return;
    Influence& own = influences[node.name];
    AspectNames software;
    AspectNames rest = difference.fields.empty() ? difference.aspects : AspectNames();
    for (const FieldChange& change : difference.fields) {
      if (change.field.starts_with(Fact::kMetadata)) {
        add_aspects(own.tags, change.aspects);
      } else if (change.field.starts_with(Fact::kOperation)) {
        add_aspects(software, change.aspects);
      } else {
        add_aspects(rest, change.aspects);
        if (change.field.starts_with(Fact::kRequirement)) add_aspects(software, change.aspects);
      }
    }
    add_aspects(own.values, rest);
    if (const Node* server = server_of(node, graph)) {
      if (server != &node) add_aspects(software, rest);
      add_aspects(influences[server->name].software, software);
    }
  }

  const Topology& before_;
  const Topology& after_;
  Facts old_facts_;
  Facts new_facts_;
  std::array<Traceless, 2> traceless_;
};

}  // namespace

Influences compare_graphs(const WovenGraph& before, const WovenGraph& after, const Files& files,
                          Differences& differences) {
  GraphComparison comparison(before, after, files);
  differences.nodes = comparison.nodes();
  differences.policies = comparison.named(&Topology::policies);
  differences.inputs = comparison.named(&Topology::inputs);
  differences.outputs = comparison.named(&Topology::outputs);
  return std::move(comparison.influences);
}

}  // namespace mantus

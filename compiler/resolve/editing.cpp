#include "compiler/resolve/editing.h"

#include "compiler/support/diagnostics.h"

namespace mantus::tosca {
namespace {

constexpr Error<std::string_view> kUnknownNode{"unknown-node", "there is no node '{}'"};
constexpr Error<std::string_view, Symbol> kNameTaken{"name-taken",
                                                     "there is already {} named '{}'"};

}  // namespace

const std::vector<Slot>& SlotsWhere::of(const Type& type) {
  const auto [place, is_new] = slots_.try_emplace(&type);
  std::vector<Slot>& slots = place->second;
  if (!is_new) return slots;
  const auto add = [&](Symbol capability, const Table<PropertyDef>& properties) {
    for (const PropertyDef* def : properties) {
      if (test_(*def)) slots.push_back({capability, def});
    }
  };
  const bool of_attributes = of_ == Of::kAttributes;
  add({}, of_attributes ? type.attributes : type.properties);
  for (const CapabilityDef* capability : type.capabilities)
    add(capability->name, of_attributes ? capability->attributes : capability->properties);
  return slots;
}

bool Editing::nodes_named(const Value& name, std::vector<const Node*>& nodes) const {
  for (const Entity* member : name.members()) {
    if (member->as_node() != nullptr) nodes.push_back(&topology[member->as_node()->id()]);
  }
  if (!name.is_scalar()) return name.is_entities();
  const Symbol symbol = name.symbol();
  if (const auto copies = counted.find(symbol); copies != counted.end()) {
    nodes.insert(nodes.end(), copies->second.begin(), copies->second.end());
    return true;
  }
  const Node* node = topology.find_node(symbol);
  if (node != nullptr) nodes.push_back(node);
  return node != nullptr;
}

const Type& Editing::invalid_type() {
  static const Type kInvalid{.is_invalid = true};
  return kInvalid;
}

void report_unknown_node(const Value& name, const Topology& topology, Diagnostics& diags) {
  if (name.is_invalid()) return;
  diags
      .report(kUnknownNode, name.span(),
              name.is_scalar() ? std::string(name.text()) : describe(name))
      .help("name one of the node templates")
      .suggest(name.text(), [&] { return topology.node_names(); });
}

void report_taken_name(std::string_view noun, Symbol name, Span span, Span other,
                       Diagnostics& diags) {
  diags.report(kNameTaken, span, noun, name)
      .help("rename one of the two")
      .note(other, "the other is here");
}

}  // namespace mantus::tosca

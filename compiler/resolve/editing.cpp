#include "compiler/resolve/editing.h"

#include "compiler/model/fold.h"
#include "compiler/resolve/bind.h"
#include "compiler/resolve/flows.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/call_syntax.h"

namespace mantus::tosca {
namespace {

constexpr Error<std::string_view> kUnknownNode{"unknown-node", "there is no node '{}'"};
constexpr Error<std::uint32_t> kBadCount{"bad-count",
                                         "a count has to be a whole number from 0 to {}"};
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
  add({}, type.properties);
  for (const CapabilityDef* capability : type.capabilities)
    add(capability->name, capability->properties);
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

std::uint32_t read_count(const Value& written, const Entity* self, Editing& editing) {
  if (!written.is_set()) return 1;
  const Value bound =
      bind_calls(read_calls(written, editing.reader), {self}, editing.topology, editing.diags);
  if (bound.is_symbolic() && editing.reader.exact()) {
    const Schema whole{editing.reader.scope.find(TypeKind::kData, Symbol("integer"))};
    if (!check_flow(bound, whole, {"a count"}, schemas_in(editing.topology), editing.diags))
      return 1;
  }
  const Value count = decide(bound, editing.topology, editing.diags);
  if (count.is_symbolic()) {
    editing.topology.undecided_counts.push_back(count.at(written.span()));
  } else if (count.is(Value::Kind::kInteger) && count.as_integer() >= 0 &&
             count.as_integer() <= kLargestCount) {
    return static_cast<std::uint32_t>(count.as_integer());
  } else if (!count.is_invalid()) {
    editing.diags.report(kBadCount, written.span(), kLargestCount)
        .help(fmt::format("this is {}", count));
  }
  return 1;
}

void report_taken_name(std::string_view noun, Symbol name, Span span, Span other,
                       Diagnostics& diags) {
  diags.report(kNameTaken, span, noun, name)
      .help("rename one of the two")
      .note(other, "the other is here");
}

}  // namespace mantus::tosca

#include "compiler/resolve/sections.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

#include "compiler/model/fold.h"
#include "compiler/resolve/assignments.h"
#include "compiler/resolve/bind.h"
#include "compiler/resolve/flows.h"
#include "compiler/resolve/secrets.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/digraph.h"
#include "compiler/support/files.h"
#include "compiler/support/suggest.h"
#include "compiler/support/text.h"
#include "compiler/types/activities.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/definitions.h"
#include "compiler/types/grammar.h"
#include "compiler/types/type_builder.h"
#include "compiler/types/zeros.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

constexpr Error<Symbol, Symbol, Symbol> kWrongMember{"wrong-member",
                                                     "'{}' is a '{}', which a '{}' cannot hold"};
constexpr Warning<Symbol, Symbol, Symbol> kOddMember{"odd-target",
                                                     "'{}' is a '{}', which a '{}' does not list"};
constexpr Error<std::string> kGroupCycle{"dependency-cycle", "a group is a member of itself: {}"};

constexpr Warning<Symbol> kOutputWithoutValue{"empty-value", "output '{}' has no value"};
constexpr Warning<> kMapAsValue{"bent-value",
                                "this map has no keyname, so it is read as the output's value"};

template <typename T>
bool is_free(const ByName<T>& taken, std::string_view noun, Symbol name, const Origin& origin,
             Diagnostics& diags) {
  const T* other = taken.find(name);
  if (other != nullptr) report_taken_name(noun, name, origin.span, other->origin.span, diags);
  return other == nullptr;
}

bool has_builtin_list(const Type& type, const Editing& editing) {
  for (const Type* each = &type; each != nullptr; each = each->parent) {
    if (!each->valid_targets.empty() && is_builtin(editing.topology.sources->file(each->span).path))
      return true;
  }
  return false;
}

// No tool of TOSCA 1.x checked this, and only Mantus's own types give their members a meaning.
void check_member(const Collective& owner, const Entity& member, Span span, Editing& editing) {
  const auto is_listed = [&](const CapabilityDef* each) {
    return is_allowed(*each->type, owner.type->valid_targets);
  };
  if (is_allowed(*member.type, owner.type->valid_targets) ||
      (!editing.reader.strict() && std::ranges::any_of(member.type->capabilities, is_listed)))
    return;
  const bool is_fatal = editing.reader.strict() || has_builtin_list(*owner.type, editing);
  (is_fatal
       ? editing.diags.report(kWrongMember, span, member.name, member.type->name, owner.type->name)
       : editing.diags.report(kOddMember, span, member.name, member.type->name, owner.type->name))
      .help("remove it here, or allow its type")
      .note(owner.type->span, "the type is defined here");
}

// Groups within a group may share nodes.
void drop_repeats(std::vector<NodeId>& nodes) {
  std::unordered_set<std::uint32_t> seen;
  std::erase_if(nodes, [&](NodeId id) { return !seen.insert(id.index).second; });
}

void read_members(Collective& collective, const Value& names, Editing& editing) {
  bool holds_groups = false;
  for (const Value& name : names.is_entities() ? std::span(&names, 1) : names.items()) {
    std::vector<const Node*> nodes;
    const Collective* group = editing.topology.groups.find(name.symbol());
    if (editing.nodes_named(name, nodes)) {
      for (const Node* node : nodes) {
        check_member(collective, *node, name.span(), editing);
        collective.nodes.push_back(node->id());
      }
    } else if (group != nullptr) {
      if (collective.role == Entity::Role::kPolicy) {
        collective.groups.push_back(group->name);
      } else {
        collective.nodes.insert(collective.nodes.end(), group->nodes.begin(), group->nodes.end());
        holds_groups = true;
      }
      // A policy for a type of node also fits a group of such nodes.
      if (is_allowed(*group->type, collective.type->valid_targets)) continue;
      if (group->nodes.empty()) check_member(collective, *group, name.span(), editing);
      for (const NodeId id : group->nodes)
        check_member(collective, editing.topology[id], name.span(), editing);
    } else {
      report_unknown_node(name, editing.topology, editing.diags);
    }
  }
  if (holds_groups) drop_repeats(collective.nodes);
}

Collective read_collective(const Entry& entry, const Origin& origin, Entity::Role role,
                           Editing& editing) {
  const bool is_group = role == Entity::Role::kGroup;
  const Grammar& grammar = is_group ? grammar::kGroup : grammar::kPolicy;
  const Reader& reader = editing.reader;
  const Value& body = entry.value;
  Collective collective;
  collective.role = role;
  collective.name = reader.name_of(entry);
  collective.origin = origin;
  if (reader.check(body, grammar)) {
    collective.type = reader.usable_type(is_group ? TypeKind::kGroup : TypeKind::kPolicy,
                                         reader.require(body, "type", grammar, origin.span));
  }
  if (collective.type == nullptr) collective.type = &Editing::invalid_type();
  collective.description = body["description"].text();
  read_assignments(collective, body, editing);
  read_members(collective, either_key(body, "members", "targets"), editing);
  return collective;
}

void read_group(const Entry& entry, Editing& editing) {
  editing.topology.groups.add(
      read_collective(entry, {entry.key.span()}, Entity::Role::kGroup, editing));
}

// From TOSCA 1.3 on, an output may be just its value. A map may also be a definition with a slip.
Value in_long_notation(const Value& output, const Reader& reader) {
  if (reader.scope.version != Dialect::k13 || output.entries().empty() ||
      output["value"].is_set() || spells_call(output, reader))
    return output;
  std::vector<Symbol> keynames;
  for (const Grammar* each = &grammar::kParameter; each != nullptr; each = each->base) {
    for (const Keyname& keyname : each->keynames) keynames.emplace_back(keyname.name);
  }
  for (const Entry& entry : output.entries()) {
    if (grammar::kParameter.find(entry.key.text()) != nullptr ||
        closest_name(entry.key.text(), keynames))
      return output;
  }
  reader.diags.report(kMapAsValue, output.span()).help("put it under 'value'");
  return Value::map({{"value", output}}).at(output.span());
}

}  // namespace

PropertyDef read_parameter_definition(const Entry& entry, const Reader& reader) {
  const std::scoped_lock lock(reader.scope.builder->mutex);
  return read_definition(entry, nullptr, Role::kInput, reader);
}

const Input* read_input(const Entry& entry, const Value& supplied, const Origin& origin,
                        Editing& editing) {
  if (!is_free(editing.topology.inputs, "an input", entry.name(), origin, editing.diags))
    return nullptr;
  // The short notation gives a value, which only an outgoing parameter may have.
  if (editing.reader.exact() && entry.value.is_scalar())
    editing.reader.check_shape(entry.value, Shape::kMap, entry.key.text());
  Input& input = editing.topology.inputs.add(
      {entry.name(), read_parameter_definition(entry, editing.reader), origin});
  const PropertyDef& def = input.definition;
  const bool sensitive = is_declared_sensitive(def);
  if (!def.default_value.is_symbolic()) input.value = def.default_value;
  if (supplied.is_present()) {
    const Conformer conformer{editing.diags, Conformer::Mode::kSilent, editing.topology.sources};
    const Diagnostics::Context context(editing.diags, [&](Diagnostic& report) {
      if (!report.span.known()) report.note(origin.span, "the input is declared here");
    });
    input.value = conformer.conform(supplied, def.schema, {"input", input.name, sensitive});
    if (!input.value.is_invalid()) keeps_fixed_value(def, input.value, editing.diags);
  }
  input.pinned = supplied.is_present() || (def.fixed && input.value.is_set());
  if (sensitive) make_sensitive(input, editing.topology, editing.diags);
  return &input;
}

const Output* read_output(const Entry& written, const Origin& origin, Editing& editing) {
  const Reader& reader = editing.reader;
  const Entry entry{written.key, in_long_notation(written.value, reader)};
  if (!is_free(editing.topology.outputs, "an output", entry.name(), origin, editing.diags))
    return nullptr;
  const PropertyDef def = read_parameter_definition(entry, reader);
  Value value = def.default_value;
  if (const Value& mapping = entry.value["mapping"]; mapping.items().size() >= 2) {
    value = Value::call(unbound::kGetAttribute, mapping.items()).at(mapping.span());
  } else if (!value.is_set() && entry.value.is_map() && !entry.value["value"].is_set()) {
    if (reader.scope.version >= Dialect::k13) {
      editing.diags.report(kOutputWithoutValue, origin.span, entry.name()).help("add 'value: ...'");
    } else {
      reader.require(entry.value, "value", {"an output"}, origin.span);
    }
  }
  if (entry.value.is_null()) reader.check_shape(entry.value, Shape::kMap, entry.key.text());
  if (def.schema.type == nullptr) warn_of_lost_zeros(value, {"output", def.name}, editing.diags);
  value = bind_calls(value, {}, editing.topology, editing.diags);
  if (const Subject subject{"output", def.name};
      reader.exact() && value.is_symbolic() &&
      check_flow(value, def.schema, subject, schemas_in(editing.topology), editing.diags) &&
      !def.schema.validations.empty()) {
    Conformer{editing.diags}.conform(fold(value, editing.topology, editing.diags), def.schema,
                                     subject);
  }
  return &editing.topology.outputs.add(
      {entry.name(), origin, def.description, value.is_set() ? value : Value::null()});
}

void report_cycles(const Ordering& ordering, std::span<const Entry> entries,
                   const Error<std::string>& fault, Diagnostics& diags) {
  for (const std::vector<std::uint32_t>& cycle : ordering.cycles) {
    std::vector<Symbol> names;
    for (const std::uint32_t place : cycle) names.push_back(entries[place].name());
    diags
        .report(fault, entries[cycle.front()].key.span(),
                fmt::format("{} -> {}", fmt::join(names, " -> "), names.front()))
        .help("take one of these out of the one before it");
  }
}

void read_groups(const Value& section, Editing& editing) {
  const std::span<const Entry> groups = section.entries();
  if (groups.empty()) return;
  std::unordered_map<Symbol, std::uint32_t> places;
  Digraph graph;
  for (const Entry& group : groups) places.emplace(group.name(), graph.vertex_count++);
  for (const Entry& group : groups) {
    for (const Value& name : group.value["members"].items()) {
      const auto inner = places.find(name.symbol());
      if (inner != places.end() && editing.topology.find_node(name.symbol()) == nullptr)
        graph.arcs.push_back({places.at(group.name()), inner->second});
    }
  }
  const Ordering ordering = order_by_need(graph);
  for (const std::uint32_t place : ordering.order) read_group(groups[place], editing);
  if (ordering.cycles.empty()) return;
  report_cycles(ordering, groups, kGroupCycle, editing.diags);
  // Policies still find their groups.
  for (const Entry& group : groups)
    read_group({group.key, without_key(group.value, Symbol("members"))}, editing);
}

Collective* read_policy(const Entry& entry, const Origin& origin, Editing& editing) {
  if (!is_free(editing.topology.policies, "a policy", entry.name(), origin, editing.diags))
    return nullptr;
  Collective policy = read_collective(entry, origin, Entity::Role::kPolicy, editing);
  if (entry.value["triggers"].is_map()) policy.triggers = entry.value["triggers"];
  check_triggers(policy.triggers, editing.reader);

  return &editing.topology.policies.add(std::move(policy));
}

}  // namespace mantus::tosca

#include "compiler/resolve/assignments.h"

#include <algorithm>

#include "compiler/resolve/filter.h"
#include "compiler/resolve/flows.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/suggest.h"
#include "compiler/support/text.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/grammar.h"
#include "compiler/types/members.h"
#include "compiler/types/node_filter.h"
#include "compiler/types/operations.h"

namespace mantus::tosca {
namespace {

constexpr Warning<std::string_view> kUnknownDirective{"unknown-directive",
                                                      "the directive '{}' means nothing to Mantus"};
constexpr Warning<> kLongAttribute{"borrowed-keyname",
                                   "this notation of an attribute belongs to TOSCA 1.3"};

constexpr Error<std::string_view> kNoSuchDirective{"unknown-directive",
                                                   "there is no directive '{}' here"};

const Type& owner_type(const Entity& entity, Symbol capability) {
  const CapabilityDef* owner = entity.type->capabilities.find(capability);
  return owner != nullptr ? *owner->type : *entity.type;
}

Value read_against(const Entity& entity, const PropertyDef& def, std::string_view noun,
                   const Value& written, Editing& editing) {
  const Type* type = def.schema.type;
  if (written.is_null() && !editing.reader.strict() &&
      (type == nullptr || type->primitive != Primitive::kNull)) {
    editing.reader.check_shape(written, Shape::kText, def.name.text());
    return {};
  }
  // The tools of TOSCA 1.x check these on a node, so files that are in use have them right.
  Conformer conformer = editing.conformer;
  conformer.exact_fields = entity.role == Entity::Role::kNode && entity.origin.via == nullptr &&
                           !editing.reader.strict();
  const Value value = conformer.conform(read_calls(written, editing.reader), def.schema,
                                        {noun, def.name, def.secret});
  if (value.is_call() && editing.reader.exact() && !is_unbound(value))
    check_result(value, def.schema, {noun, def.name}, editing.reader);
  return value.is_invalid() || keeps_fixed_value(def, value, editing.diags, editing.reader.exact())
             ? value
             : Value::invalid();
}

void read_properties(Entity& entity, Symbol capability, const Value& section, Editing& editing) {
  for (const Entry& entry : section.entries()) {
    const Value key = Value::string(editing.reader.name_of(entry)).at(entry.key.span());
    Value value = read_property_value(entity, capability, key, entry.value, editing);
    // A blank for the user to fill in is missing only once a target is named.
    if (!value.is_set() && is_blank(entity, capability, key.symbol(), entry.value))
      value = entry.value;
    if (value.is_set())
      entity.properties.push_back({capability, key.symbol(), value, entity.origin.via});
  }
}

// TOSCA 1.x also has a long notation, with a description, a value or both. The examples of 2.0
// keep it where it cannot be a value.
const Value& attribute_value(const Value& written, const PropertyDef& def, const Reader& reader) {
  const Type* type = def.schema.type;
  const bool takes_map =
      type == nullptr || type->primitive == Primitive::kNone || type->primitive == Primitive::kMap;
  const auto keys = static_cast<std::size_t>(written["description"].is_set()) +
                    static_cast<std::size_t>(written["value"].is_set());
  if (keys == 0 || written.entries().size() != keys) return written;
  if (takes_map && (reader.strict() || !written["value"].is_set() ||
                    (type != nullptr && type->properties.find(Symbol("value")) != nullptr)))
    return written;
  if (type != nullptr && type->primitive == Primitive::kMap && !written["value"].is_map())
    return written;
  if (reader.strict())
    reader.diags.report(kLongAttribute, written.span()).help("write only the value");
  return written["value"];
}

void read_attributes(Entity& entity, Symbol capability, const Value& section, Editing& editing) {
  for (const Entry& entry : section.entries()) {
    const PropertyDef* def = entity.attribute_definition(capability, entry.name());
    if (def == nullptr) def = entity.definition(capability, entry.name());
    if (def == nullptr) {
      const Type& owner = owner_type(entity, capability);
      report_not_among(owner, owner.attributes, "attribute", entry.key, editing.diags);
      continue;
    }
    const Value value = read_against(entity, *def, "attribute",
                                     attribute_value(entry.value, *def, editing.reader), editing);
    if (value.is_set())
      entity.attributes.push_back({capability, def->name, value, entity.origin.via});
  }
}

void read_capabilities(Entity& entity, const Value& section, Editing& editing) {
  for (const Entry& entry : section.entries()) {
    const Type& type = *entity.type;
    const CapabilityDef* def =
        find_member(type, type.capabilities, "capability", entry.key, editing.diags);
    if (def == nullptr) continue;
    if (entry.value.is_null() && !editing.reader.strict())
      editing.reader.check_shape(entry.value, Shape::kMap, entry.key.text());
    editing.reader.check(entry.value, grammar::kCapabilityAssignment);
    const Value& written = entry.value["occurrences"];
    const std::uint32_t most = editing.reader.assigned_occurrences(written, def->occurrences).most;
    if (written.is_list() && most < def->occurrences.most && entity.as_node() != nullptr)
      editing.capability_limits.push_back({entity.as_node()->id(), entry.name(), most});
    check_scopes(entry.value["directives"], editing.diags);
    read_properties(entity, entry.name(), entry.value["properties"], editing);
    read_attributes(entity, entry.name(), entry.value["attributes"], editing);
  }
}

void copy_symbolic_defaults(Entity& entity, Editing& editing) {
  for (const auto& [capability, def] : editing.symbolic_defaults.of(*entity.type)) {
    if (entity.assignment(capability, def->name) != nullptr) continue;
    entity.properties.push_back(
        {capability, def->name, def->default_value, entity.origin.via, true});
  }
  for (const Slot& slot : editing.symbolic_attributes.of(*entity.type)) {
    const PropertyDef& def = *slot.definition;
    const auto is_it = [&](const Assignment& each) {
      return each.name == def.name && each.capability == slot.capability;
    };
    if (std::ranges::any_of(entity.attributes, is_it)) continue;
    entity.attributes.push_back(
        {slot.capability, def.name, def.default_value, entity.origin.via, true});
  }
}

void read_directives(Node& node, const Value& directives, const Reader& reader) {
  for (const Value& directive : directives.items()) {
    const std::string_view word = directive.text();
    if (word == "substitute" || word == "substitutable") {
      node.substitute = !node.create;
    } else if (word == "select" || word == "selectable") {
      node.select = !node.create;
    } else if (word == "create") {
      node.create = node.create || (!node.substitute && !node.select);
    } else {
      (reader.exact() ? reader.diags.report(kNoSuchDirective, directive.span(), word)
                      : reader.diags.report(kUnknownDirective, directive.span(), word))
          .help("Mantus knows 'create', 'select' and 'substitute'");
    }
  }
}

void read_artifacts(Node& node, const Value& section, const Reader& reader) {
  const std::vector<Entry> own = named_items(section);
  for (const Artifact* artifact : node.type->artifacts) {
    if (std::ranges::find(own, artifact->name, &Entry::name) == own.end())
      node.artifacts.push_back(*artifact);
  }
  for (const Entry& entry : own) {
    const Artifact* inherited = node.type->artifacts.find(entry.name());
    check_artifact(
        node.artifacts.emplace_back(read_artifact(entry.name(), entry.value, inherited, reader)),
        reader);
  }
}

}  // namespace

Value read_property_value(const Entity& entity, Symbol capability, const Value& key,
                          const Value& written, Editing& editing) {
  if (const PropertyDef* def = entity.definition(capability, key.symbol())) {
    return read_against(entity, *def, "property", written, editing);
  }
  const Type& owner = owner_type(entity, capability);
  const std::optional<Symbol> meant = closest_name(key.text(), owner.properties.names());
  if (looks_secret(key.text()) || (meant && looks_secret(meant->text())))
    conceal_value(written, *editing.topology.sources);
  if (owner.is_invalid) return read_calls(written, editing.reader);
  // Orchestrators of TOSCA 1.x hang properties of their own on any policy or group.
  if (entity.role >= Entity::Role::kGroup && !editing.reader.strict() &&
      !owner.name.text().starts_with("mantus.")) {
    Diagnostics fault;
    report_not_among(owner, owner.properties, "property", key, fault);
    report_as_warnings(fault, editing.diags);
    return read_calls(written, editing.reader);
  }
  if (!capability.empty() && &owner == entity.type) {
    report_not_among(owner, owner.capabilities, "capability",
                     Value::string(capability).at(key.span()), editing.diags);
  } else {
    report_not_among(owner, owner.properties, "property", key, editing.diags);
  }
  return Value::invalid();
}

bool is_blank(const Entity& entity, Symbol capability, Symbol property, const Value& value) {
  if (!value.is_null() || entity.role != Entity::Role::kNode) return false;
  const PropertyDef* def = entity.definition(capability, property);
  return def != nullptr && def->required && !def->default_value.is_set() &&
         def->schema.type != nullptr && def->schema.type->primitive != Primitive::kNull;
}

void check_scopes(const Value& directives, Diagnostics& diags) {
  for (const Value& each : directives.items()) {
    if (each.text() == "internal" || each.text() == "external") continue;
    diags.report(kNoSuchDirective, each.span(), each.text()).help("write 'internal' or 'external'");
  }
}

void read_assignments(Entity& entity, const Value& body, Editing& editing) {
  if (body["metadata"].is_map()) entity.metadata = body["metadata"];
  if (entity.type->is_invalid) return;
  if (body.is_map()) {
    read_properties(entity, {}, body["properties"], editing);
    read_attributes(entity, {}, body["attributes"], editing);
    read_capabilities(entity, body["capabilities"], editing);
  }
  copy_symbolic_defaults(entity, editing);
  read_operations(entity, body["interfaces"], editing);
}

Node read_node(Symbol name, const Value& body, const Origin& origin, Editing& editing) {
  const Reader& reader = editing.reader;
  Node node;
  node.name = name;
  node.origin = origin;
  if (reader.check(body, grammar::kNodeTemplate)) {
    node.type = reader.usable_type(
        TypeKind::kNode, reader.require(body, "type", grammar::kNodeTemplate, origin.span));
  }
  if (node.type == nullptr) node.type = &Editing::invalid_type();
  node.description = body["description"].text();
  read_directives(node, body["directives"], reader);
  // A filter describes a node that is to be found, and not one to create.
  const Value filter = read_node_filter(body["node_filter"], FilterOf::kNode, reader);
  if (filter.is_set() && !node.substitute) node.select = true;
  node.filter = filter;
  check_filter_names(filter, node, {}, editing.diags);
  check_filter_operands(filter, node.type, nullptr, reader);
  read_artifacts(node, body["artifacts"], reader);
  read_assignments(node, body, editing);
  return node;
}

}  // namespace mantus::tosca

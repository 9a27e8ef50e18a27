#include "compiler/types/type_body.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/types/activities.h"
#include "compiler/types/definitions.h"
#include "compiler/types/grammar.h"
#include "compiler/types/operations.h"
#include "compiler/types/type_builder.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

using Types = std::vector<const Type*>;

constexpr Error<Symbol> kPropertiesOnPrimitive{
    "properties-on-primitive", "a type that derives from '{}' cannot have properties"};
constexpr Error<Symbol> kEmptyDataType{"empty-data-type",
                                       "data type '{}' needs a parent or a property"};
constexpr Warning<Symbol> kBareDataType{"empty-value",
                                        "data type '{}' has no parent and no property"};
constexpr Error<Symbol> kWidenedList{"widened-refinement",
                                     "'{}' is not among the types that the inherited list allows"};
constexpr Warning<Symbol> kWiderList{"loose-refinement",
                                     "'{}' is not among the types that the inherited list allows"};
constexpr Error<Symbol, std::size_t> kTooManyMembers{
    "too-many-members", "type '{}' has more than {} members of one kind"};
constexpr Warning<> kNoProperties{"empty-value", "'properties' is empty, and is ignored"};
constexpr Warning<> kMixedMembers{"bent-value", "the members' types should all be of one kind"};
constexpr Warning<> kWorkflowsOfType{"bent-value",
                                     "the workflows of a type are neither checked nor run"};
constexpr Warning<> kTypeAsParent{"bent-value", "a data type's 'type' is read as its parent"};
constexpr Error<Symbol> kChangedTrigger{"forbidden-refinement",
                                        "the inherited trigger '{}' cannot be changed"};

constexpr const Grammar* kGrammars[] = {&grammar::kArtifactType,     &grammar::kDataType,
                                        &grammar::kCapabilityType,   &grammar::kInterfaceType,
                                        &grammar::kRelationshipType, &grammar::kNodeType,
                                        &grammar::kGroupType,        &grammar::kPolicyType};

void inherit(Type& type) {
  if (type.parent == nullptr) return;
  Type own = *type.parent;
  own.name = type.name;
  own.identity = type.identity;
  own.span = type.span;
  own.parent = type.parent;
  own.is_invalid = own.is_invalid || type.is_invalid;
  type = std::move(own);
}

// The names in such a list may be of any of these kinds. The first is the usual one.
Types types_of_kinds(const Value& names, std::initializer_list<TypeKind> kinds,
                     const Reader& reader) {
  Types types;
  for (const Value& name : names.items()) {
    const auto* kind = std::ranges::find_if(
        kinds, [&](TypeKind each) { return reader.scope.find(each, name.symbol()) != nullptr; });
    if (const Type* type = reader.type_named(kind != kinds.end() ? *kind : *kinds.begin(), name))
      types.push_back(type);
  }
  return types;
}

void read_artifacts(Type& type, const Value& section, const Reader& reader) {
  TypeBuilder& builder = *reader.scope.builder;
  for (const Entry& entry : named_items(section)) {
    Artifact& artifact = builder.keep(read_artifact(reader.name_of(entry), entry.value,
                                                    type.artifacts.find(entry.name()), reader));
    builder.later(TypeBuilder::Stage::kDefaults,
                  [&artifact, reader] { check_artifact(artifact, reader); });
    type.artifacts.put(&artifact);
  }
}

void read_node_members(Type& type, const Value& body, const Reader& reader) {
  for (const Entry& entry : body["capabilities"].entries()) read_capability(type, entry, reader);
  for (const Entry& entry : named_items(body["requirements"]))
    read_requirement(type, entry, reader);
}

void read_data_type(Type& type, const Value& body, const Reader& reader) {
  type.schema.type = &type;
  const bool is_empty = body["properties"].is_map() ? body["properties"].entries().empty()
                                                    : !body["derived_from"].is_set();
  if (is_empty && reader.exact() && !type.is_invalid && !body["properties"].is_list() &&
      !body["units"].is_set()) {
    reader.diags.report(kEmptyDataType, type.span, type.name)
        .help("add 'derived_from', or a property");
  } else if (!reader.strict() && type.parent == nullptr && type.properties.empty() &&
             !type.is_invalid && type.primitive == Primitive::kNone &&
             type.identity != "tosca.datatypes.Root") {
    reader.diags.report(kBareDataType, type.span, type.name)
        .help("add 'derived_from', or a property");
  } else if (!reader.strict() && is_empty && body["properties"].is_map()) {
    reader.diags.report(kNoProperties, body["properties"].span()).help("remove it");
  }
  read_scalar_type(type, body, reader);
  refine_schema(type.schema, without_key(body, Symbol("type")), reader);
  if (type.primitive != Primitive::kNone && !type.properties.empty() &&
      body["properties"].is_map()) {
    reader.diags.report(kPropertiesOnPrimitive, body["properties"].span(), type.parent->name)
        .help("remove 'derived_from', or the properties");
    type.is_invalid = true;
  }
}

void check_inherited_triggers(const Type& type, const Value& section, const Reader& reader) {
  for (const Entry& own : section.entries()) {
    for (const Type* parent = type.parent; parent != nullptr; parent = parent->parent) {
      const Entry* first = static_cast<const TypeSlot*>(parent)->body["triggers"].find(own.name());
      if (first == nullptr || first->value == own.value) continue;
      reader.diags.report(kChangedTrigger, own.key.span(), own.name())
          .help("give the new trigger another name")
          .note(first->key.span(), "it is inherited from here");
      break;
    }
  }
}

void read_valid_ends(Type& type, const Value& body, const Reader& reader) {
  const Value& sources = either_key(body, "valid_source_types", "valid_source_node_types");
  narrow(type.valid_sources, TypeKind::kNode, sources, reader);
  narrow(type.valid_relationships, TypeKind::kRelationship, body["valid_relationship_types"],
         reader);
  narrow(type.valid_targets, TypeKind::kNode, body["valid_target_node_types"], reader);
  narrow(type.valid_capabilities, TypeKind::kCapability, body["valid_capability_types"], reader);
  if (const Value& targets = body["valid_target_types"]; targets.is_list()) {
    narrow(type.valid_capabilities,
           types_of_kinds(targets, {TypeKind::kCapability, TypeKind::kNode}, reader), targets,
           reader);
  }
}

void read_collective_type(Type& type, const Value& body, const Reader& reader) {
  check_triggers(body["triggers"], reader);
  if (reader.exact()) check_inherited_triggers(type, body["triggers"], reader);
  const Value& names = either_key(body, "members", "targets");
  using enum TypeKind;
  const Types types = type.kind == kPolicy ? types_of_kinds(names, {kNode, kGroup}, reader)
                      : reader.exact()
                          ? reader.types_named(kNode, names)
                          : types_of_kinds(names, {kNode, kGroup, kCapability}, reader);
  const auto is_other = [&](const Type* each) { return each->kind != types.front()->kind; };
  if (type.kind == kGroup && std::ranges::any_of(types, is_other))
    reader.diags.report(kMixedMembers, names.span()).help("list only node types");
  narrow(type.valid_targets, types, names, reader);
  // TOSCA 1.1 and 1.2 give a group these. No edge can end at one, so they are only checked.
  if (!body["capabilities"].is_set() && !body["requirements"].is_set()) return;
  read_node_members(reader.scope.builder->keep(TypeSlot{type, TypeSlot::State::kComplete}), body,
                    reader);
}

// Members are looked up one by one.
bool has_too_many_members(const Type& type, const Value& body, Diagnostics& diags) {
  constexpr std::size_t kMostMembers = 10'000;
  const auto is_long = [](const Entry& each) {
    return each.value.entries().size() + each.value.items().size() > kMostMembers;
  };
  const auto section = std::ranges::find_if(body.entries(), is_long);
  if (section == body.entries().end()) return false;
  diags.report(kTooManyMembers, section->key.span(), type.name, kMostMembers)
      .help("split the type");
  return true;
}

}  // namespace

// A refinement may only narrow such a list.
void narrow(Types& list, Types wanted, const Value& written, const Reader& reader) {
  if (!written.is_list()) return;
  for (const Type* type : wanted) {
    if (is_allowed(*type, list) || (reader.strict() && !reader.exact())) continue;
    (reader.strict() ? reader.diags.report(kWidenedList, written.span(), type->name)
                     : reader.diags.report(kWiderList, written.span(), type->name))
        .help("list only those types, or types that derive from them");
  }
  list = std::move(wanted);
}

void narrow(Types& list, TypeKind kind, const Value& names, const Reader& reader) {
  narrow(list, reader.types_named(kind, names), names, reader);
}

void read_type_body(Type& type, const Value& body, const Reader& reader) {
  inherit(type);
  type.description = body["description"].text();
  type.metadata = body["metadata"].is_map() ? body["metadata"] : Value();
  if (has_too_many_members(type, body, reader.diags)) {
    type.is_invalid = true;
    return;
  }
  if (type.kind == TypeKind::kInterface) {
    read_interface_type(type, body, reader);
    return;
  }
  const bool names_base =
      type.kind == TypeKind::kData && !reader.strict() && body["type"].is_string();
  if (names_base)
    reader.diags.report(kTypeAsParent, body["type"].span()).help("write 'derived_from'");
  if (!reader.check(names_base ? without_key(body, Symbol("type")) : body,
                    *kGrammars[static_cast<std::size_t>(type.kind)]))
    type.is_invalid = true;
  read_definitions(type.properties, body["properties"], Role::kProperty, reader);
  read_definitions(type.attributes, body["attributes"], Role::kAttribute, reader);
  for (const Entry& each :
       reader.exact() ? body["attributes"].entries() : std::span<const Entry>()) {
    // A property is the first value of the attribute of its name.
    const PropertyDef* property = type.properties.find(each.name());
    const PropertyDef* attribute = type.attributes.find(each.name());
    if (property != nullptr && attribute != nullptr && property->schema.type != nullptr &&
        attribute->schema.type != nullptr && !property->schema.type->is(*attribute->schema.type))
      check_refinement(attribute->schema.type, property->schema.type, each.key.span(), reader);
  }
  if (type.kind == TypeKind::kData) {
    read_data_type(type, body, reader);
  } else if (type.kind == TypeKind::kNode) {
    read_node_members(type, body, reader);
    read_artifacts(type, body["artifacts"], reader);
  } else if (type.kind == TypeKind::kGroup || type.kind == TypeKind::kPolicy) {
    read_collective_type(type, body, reader);
  } else {
    read_valid_ends(type, body, reader);
  }
  read_interface_definitions(type, body["interfaces"], reader);
  if (const Value& workflows = body["workflows"]; !workflows.entries().empty() && !reader.strict())
    reader.diags.report(kWorkflowsOfType, workflows.span()).help("implement its operations");
}

}  // namespace mantus::tosca

#include "backends/edmm/types.h"

#include <algorithm>

#include "compiler/support/text.h"

namespace mantus::edmm {
namespace {

struct WellKnown {
  std::string_view name;
  std::string_view parent;
  std::string_view tosca;
};

constexpr WellKnown kWellKnown[] = {
    {"base", "", "tosca.nodes.Root"},
    {"compute", "base", "tosca.nodes.Compute"},
    {"software_component", "base", "tosca.nodes.SoftwareComponent"},
    {"web_server", "software_component", "tosca.nodes.WebServer"},
    {"web_application", "base", "tosca.nodes.WebApplication"},
    {"dbms", "software_component", "tosca.nodes.DBMS"},
    {"database", "base", "tosca.nodes.Database"},
    {"mysql_dbms", "dbms", "tosca.nodes.DBMS.MySQL"},
    {"mysql_database", "database", "tosca.nodes.Database.MySQL"},
    {"depends_on", "", "tosca.relationships.DependsOn"},
    {"depends_on", "", "tosca.relationships.Root"},
    {"hosted_on", "depends_on", "tosca.relationships.HostedOn"},
    {"connects_to", "depends_on", "tosca.relationships.ConnectsTo"},
};

// The reference tool gives these a meaning too, so no other type may have their names.
constexpr std::string_view kOtherOwnNames[] = {"tomcat", "platform", "paas", "dbaas", "saas"};

Symbol type_name_for(Symbol written) {
  const std::string name = to_lower(snake_id(written));
  const bool is_taken = std::ranges::count(kWellKnown, name, &WellKnown::name) != 0 ||
                        std::ranges::count(kOtherOwnNames, name) != 0;
  return Symbol(is_taken ? "tosca_" + name : name);
}

}  // namespace

Symbol name_for(Symbol name) {
  const std::string id = snake_id(name);
  return id == name.text() ? name : Symbol(id);
}

void DeclaredType::declare(Symbol property, const Value& value) {
  Value& definition = properties[property];
  const std::string_view type = value.is(Value::Kind::kInteger)   ? "integer"
                                : value.is(Value::Kind::kFloat)   ? "float"
                                : value.is(Value::Kind::kBoolean) ? "boolean"
                                                                  : "string";
  const std::string_view before =
      definition.is_set() ? definition.entries().front().value.text() : "";
  if (before == type || before == "string") return;
  definition = Value::map({{"type", Value::string(before.empty() ? type : "string")}});
}

DeclaredType& TypeTable::well_known(std::string_view name) {
  const Symbol id(name);
  const auto [place, is_new] = types_.try_emplace(id, DeclaredType{.name = id});
  if (!is_new) return place->second;
  const std::string_view parent = std::ranges::find(kWellKnown, name, &WellKnown::name)->parent;
  if (!parent.empty()) place->second.parent = well_known(parent).name;
  return place->second;
}

DeclaredType& TypeTable::type_for(const Type* type) {
  if (type == nullptr) return well_known(kind_ == TypeKind::kNode ? "base" : "depends_on");
  if (const auto found = known_.find(type); found != known_.end()) return *found->second;
  const auto* own = std::ranges::find(kWellKnown, type->identity.text(), &WellKnown::tosca);
  const bool is_well_known = own != std::end(kWellKnown);
  DeclaredType& declared = is_well_known ? well_known(own->name)
                                         : derive(type->name, type_for(type->parent), {type->span});
  if (!is_well_known) declared.description = type->description;
  known_.emplace(type, &declared);
  return declared;
}

DeclaredType& TypeTable::derive(Symbol name, const DeclaredType& parent, const Origin& origin) {
  const Symbol id = type_name_for(name);
  ids_.claim(id.text(), name, origin);
  return types_.try_emplace(id, DeclaredType{.name = id, .parent = parent.name}).first->second;
}

Value TypeTable::as_map() const {
  std::vector<Entry> all;
  for (const auto& [name, type] : types_) {
    std::vector<Entry> properties;
    for (const auto& [property, definition] : type.properties) {
      properties.emplace_back(property, definition);
    }
    all.emplace_back(
        name,
        map_of_set({{"extends", type.parent.empty() ? Value::null() : Value::string(type.parent)},
                    {"description", description_of(type.description)},
                    {"properties", properties.empty() ? Value() : Value::map(properties)},
                    {"operations", type.operations}}));
  }
  return Value::map(all);
}

}  // namespace mantus::edmm

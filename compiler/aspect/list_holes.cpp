#include "compiler/aspect/list_holes.h"

#include <algorithm>

#include "compiler/aspect/keys.h"

namespace mantus {
namespace {

bool holds_hole(const Value& value) {
  return is_hole(value) || std::ranges::any_of(value.items(), holds_hole) ||
         std::ranges::any_of(value.entries(), holds_hole, &Entry::value);
}

void add_lists(const Value& value, const Schema& schema, std::set<Span>& lists) {
  if (schema.type == nullptr) return;
  if (is_hole(value)) {
    if (schema.type->primitive == Primitive::kList) lists.insert(value.span());
    return;
  }
  const Schema* entry = schema.entry != nullptr ? schema.entry : schema.type->schema.entry;
  for (const Value& item : value.items()) {
    if (entry != nullptr) add_lists(item, *entry, lists);
  }
  for (const Entry& each : value.entries()) {
    const PropertyDef* field = schema.type->properties.find(each.name());
    if (field != nullptr || entry != nullptr)
      add_lists(each.value, field != nullptr ? field->schema : *entry, lists);
  }
}

// The first argument of `join` is a list, wherever it stands.
void add_joined_lists(const Value& value, std::set<Span>& lists) {
  for (const Value& item : value.items()) add_joined_lists(item, lists);
  for (const Entry& entry : value.entries()) {
    const std::span<const Value> arguments = entry.value.items();
    if (entry.name() == "join" && !arguments.empty() && is_hole(arguments.front()))
      lists.insert(arguments.front().span());
    add_joined_lists(entry.value, lists);
  }
}

const PropertyDef* definition_in(const Type* type, Symbol capability, Symbol property) {
  if (type == nullptr) return nullptr;
  if (capability.empty()) return type->properties.find(property);
  const CapabilityDef* owner = type->capabilities.find(capability);
  return owner != nullptr ? owner->properties.find(property) : nullptr;
}

}  // namespace

bool is_hole(const Value& value) {
  return value.entries().size() == 1 && value[tml::kSelCur].is_set();
}

std::set<Span> find_list_holes(const Action& action, const Type* type, const TypeScope& types) {
  std::set<Span> lists;
  add_joined_lists(action.written, lists);
  const TypeKind kind = action.type == ActionType::kAddPolicy ? TypeKind::kPolicy : TypeKind::kNode;
  if (kind == TypeKind::kPolicy) type = types.find(kind, action.written[tml::kType].symbol());
  const auto add_properties = [&](Symbol capability, const Value& properties) {
    for (const Entry& property : properties.entries()) {
      if (!holds_hole(property.value)) continue;
      const PropertyDef* definition = definition_in(type, capability, property.name());
      for (const Symbol name : definition == nullptr ? types.names(kind) : std::vector<Symbol>()) {
        definition = definition_in(types.find(kind, name), capability, property.name());
        if (definition != nullptr) break;
      }
      if (definition != nullptr) add_lists(property.value, definition->schema, lists);
    }
  };
  add_properties({}, action.written[tml::kProperties]);
  for (const Entry& capability : action.written[tml::kCapabilities].entries())
    add_properties(capability.name(), properties_in(capability));
  return lists;
}

}  // namespace mantus

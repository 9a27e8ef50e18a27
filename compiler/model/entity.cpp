#include "compiler/model/entity.h"

#include <tuple>

namespace mantus {
namespace {

const Value& default_of(const PropertyDef* definition) {
  return definition != nullptr ? definition->default_value : kUnsetValue;
}

}  // namespace

const PropertyDef* Entity::definition(Symbol capability, Symbol property) const {
  if (capability.empty()) return type->properties.find(property);
  const CapabilityDef* owner = type->capabilities.find(capability);
  return owner != nullptr ? owner->properties.find(property) : nullptr;
}

const PropertyDef* Entity::attribute_definition(Symbol capability, Symbol attribute) const {
  if (capability.empty()) return type->attributes.find(attribute);
  const CapabilityDef* owner = type->capabilities.find(capability);
  return owner != nullptr ? owner->attributes.find(attribute) : nullptr;
}

const Value& Entity::get(Symbol capability, Symbol property) const {
  const Assignment* assigned = assignment(capability, property);
  return assigned != nullptr ? assigned->value : default_of(definition(capability, property));
}

const Value& Entity::use(Symbol capability, Symbol property) const {
  const Assignment* assigned = assignment(capability, property);
  if (assigned == nullptr) return default_of(definition(capability, property));
  assigned->used = true;
  return assigned->value;
}

void Entity::assign(const Assignment& assignment) {
  for (Assignment& each : properties) {
    if (each.name != assignment.name || each.capability != assignment.capability) continue;
    each = assignment;
    return;
  }
  properties.push_back(assignment);
}

bool comes_before(const Entity* a, const Entity* b) {
  if (a->name != b->name) return a->name < b->name;
  return std::tie(a->role, a->index) < std::tie(b->role, b->index);
}

}  // namespace mantus

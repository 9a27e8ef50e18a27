#include "compiler/model/output_mapping.h"

#include <string_view>

namespace mantus {
namespace {

// Those of nodes, and then those of relationships. Of each, the last to run comes first.
constexpr std::string_view kDeploying[] = {"start",
                                           "configure",
                                           "create",
                                           "add_source",
                                           "add_target",
                                           "post_configure_target",
                                           "post_configure_source",
                                           "pre_configure_target",
                                           "pre_configure_source"};

}  // namespace

Value first_value(const Entity& entity, Symbol capability, Symbol attribute) {
  Value value = entity.use(capability, attribute);
  for (const Assignment& each : entity.attributes) {
    if (each.capability == capability && each.name == attribute) value = each.value;
  }
  return value;
}

const Entry* output_into(const Operation& operation, Symbol capability, Symbol attribute) {
  if (operation.when != Operation::When::kItself) return nullptr;
  for (const Entry& mapping : operation.outputs.entries()) {
    const auto path = mapping.value.is_call() ? mapping.value.arguments() : mapping.value.items();
    if (path.size() < 2 || path.back().symbol() != attribute) continue;
    if (capability == (path.size() > 2 ? path[path.size() - 2].symbol() : Symbol()))
      return &mapping;
  }
  return nullptr;
}

const Operation* last_setter(const Entity& entity, Symbol capability, Symbol attribute) {
  for (const std::string_view name : kDeploying) {
    for (const Operation& each : entity.operations) {
      if (output_into(each, capability, attribute) != nullptr && each.name == name) return &each;
    }
  }
  return nullptr;
}

}  // namespace mantus

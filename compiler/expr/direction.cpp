// A step that goes the wrong way has a label that exists, and selects nothing.
#include <algorithm>

#include "compiler/expr/vocabulary.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

constexpr Warning<Symbol, std::string_view, Symbol> kWrongDirection{
    "wrong-direction", "no edge '{}' {} a node of type '{}', so this step finds nothing"};

// A requirement that accepts any node at all could end at any capability, but hardly ever does.
bool is_meant_for(const RequirementDef& requirement, const CapabilityDef& capability) {
  if (requirement.capability == nullptr || capability.type == nullptr) return true;
  return requirement.capability->is(*capability.type) ||
         (requirement.name != "dependency" && capability.type->is(*requirement.capability));
}

bool can_meet(const Type& type, const RequirementDef* requirement) {
  if (requirement == nullptr) return false;
  if (requirement->node != nullptr)
    return type.is(*requirement->node) || requirement->node->is(type);
  return std::ranges::any_of(type.capabilities, [&](const CapabilityDef* each) {
    return requirement->capability == nullptr || each->type == nullptr ||
           each->type->is(*requirement->capability);
  });
}

bool can_leave(const Type& start, Symbol label, const Declarations& names) {
  const CapabilityDef* offered = start.capabilities.find(label);
  return offered == nullptr || any_type(&start, names, [&](const Type& type) {
           return std::ranges::any_of(type.requirements, [&](const RequirementDef* each) {
             return each->name == label || is_meant_for(*each, *offered);
           });
         });
}

bool can_arrive(const Type& start, Symbol label, const Declarations& names) {
  const RequirementDef* own = start.requirements.find(label);
  // What is hosted may host in turn. Saying so at once spares the building of every type.
  if (own == nullptr || label == "host") return true;
  const auto is_an_end = [&](const Type& type) {
    return type.capabilities.find(label) != nullptr || can_meet(type, own);
  };
  const auto is_a_start = [&](const Type& type) {
    return can_meet(start, type.requirements.find(label));
  };
  return any_type(&start, names, is_an_end) || any_type(nullptr, names, is_a_start);
}

}  // namespace

void check_direction(const Term& step, const Declarations& names, Diagnostics& diags) {
  const Type* start = step.operand(0).shape.type;
  if (!names.checks_names || names.is_proven || start == nullptr || step.name.empty() ||
      (step.forward ? can_leave : can_arrive)(*start, step.name, names))
    return;
  diags
      .report(kWrongDirection, step.span(), step.name, step.forward ? "starts at" : "ends at",
              start->name)
      .help(step.forward ? fmt::format("for what requires it, write '{}<>'", step.name)
                         : fmt::format("for what it requires, write '{}[]'", step.name));
}

}  // namespace mantus

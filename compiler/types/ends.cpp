#include "compiler/types/ends.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"

namespace mantus::tosca {
namespace {

constexpr Error<Symbol, std::string_view, Symbol, Symbol> kRuledOut{
    "unfulfillable-requirement",
    "nothing can fulfil requirement '{}': {} '{}' does not allow a '{}'"};

bool may_be_among(const Type& type, std::span<const Type* const> allowed) {
  const auto may_become = [&](const Type* each) {
    // TOSCA 1.x files also list node types among a relationship's capabilities.
    return each->is_invalid || each->kind != type.kind || each->is(type) ||
           each->identity == "tosca.capabilities.Node";
  };
  return is_allowed(type, allowed) || std::ranges::any_of(allowed, may_become);
}

}  // namespace

void check_ends(const RequirementDef& requirement, const Type& source, Diagnostics& diags) {
  const auto check = [&](const Type* judge, std::vector<const Type*> Type::*list, const Type* end) {
    if (judge == nullptr || end == nullptr || may_be_among(*end, judge->*list)) return;
    diags
        .report(kRuledOut, requirement.span, requirement.name, describe(judge->kind), judge->name,
                end->name)
        .help("name other types, or add this one to the valid ones")
        .note(judge->span, "the valid types are listed here");
  };
  const Type* relationship = requirement.relationship;
  check(relationship, &Type::valid_capabilities, requirement.capability);
  check(relationship, &Type::valid_sources, &source);
  check(relationship, &Type::valid_targets, requirement.node);
  check(requirement.capability, &Type::valid_sources, &source);
  // Without a relationship of its own, the requirement may get any.
  if (relationship != nullptr && relationship->identity != "tosca.relationships.Root")
    check(requirement.capability, &Type::valid_relationships, relationship);
}

}  // namespace mantus::tosca

#include "compiler/lower/policies.h"

#include <algorithm>

#include "compiler/lower/lowering.h"
#include "compiler/lower/precedence.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Value, Value, Value> kBadBounds{
    "bad-count", "the count of '{}' is {}, which is not between {} and {}"};
constexpr Error<Symbol, Symbol> kOverBudget{
    "bad-scaling", "the budget of '{}' does not pay for the fewest instances of '{}'"};

const Symbol kOwnPlacement{"mantus.policies.Placement"};
const Symbol kPlacement{"tosca.policies.Placement"};
const Symbol kTarget{"target"};
const Symbol kProvider{"provider"};
const Symbol kId{"id"};
const Symbol kNetworkId{"network_id"};
const Symbol kNetworkName{"network_name"};
const Symbol kCidr{"cidr"};
const Symbol kVolumeId{"volume_id"};
const Symbol kRegion{"region"};
const Symbol kZone{"zone"};
const Symbol kAffinity{"affinity"};
const Symbol kPolicy{"policy"};
const Symbol kScalable{"scalable"};

constexpr std::int64_t kUsualCpuTarget = 60;
constexpr std::int64_t kUsualCooldownSeconds = 300;

void mark_carried(const Collective& policy) {
  policy.used = true;
  for (const Assignment& assigned : policy.properties) assigned.used = true;
}

// `us-west-2` for `us-west-2a` and `us-west-2-lax-1a`. Unset for a name of another form.
Value aws_region_of(const Value& zone) {
  const std::string_view name = zone.text();
  const std::size_t number = name.find_first_of("0123456789");
  if (number == name.npos || split(name.substr(0, number), "-").size() < 3 ||
      name[number - 1] != '-')
    return {};
  return Value::string(name.substr(0, name.find_first_not_of("0123456789", number)))
      .at(zone.span());
}

}  // namespace

Policies::Policies(Lowering& lowering) : lowering_(lowering) {
  std::vector<const Collective*> all;
  for (const Collective& policy : lowering.source.policies) all.push_back(&policy);
  sort_by_precedence(all, lowering);
  for (const Collective* policy : all) {
    if (!is_for_this_target(*policy)) {
      mark_carried(*policy);
      continue;
    }
    if (!is_in_force(*policy, lowering)) continue;
    const bool has_targets = !policy->nodes.empty() || !policy->groups.empty();
    if (!has_targets && policy->type->is(kOwnPlacement)) for_all_.push_back(policy);
    for (const Node* node : nodes_in(*policy, lowering.source)) by_node_[node].push_back(policy);
  }
}

bool Policies::is_for_this_target(const Collective& policy) const {
  const Type& type = *policy.type;
  if (!type.is(kOwnPlacement) && !type.is(types::kExisting) && !type.is(types::kOverride))
    return true;
  const Value name = lowering_.decided(policy, {}, type.is(kOwnPlacement) ? kProvider : kTarget);
  return !name.is_present() || lowering_.target.answers_to(name.text());
}

std::vector<const Collective*> Policies::of(const Node& node, Symbol type) const {
  std::vector<const Collective*> found;
  const auto take = [&](const std::vector<const Collective*>& policies) {
    for (const Collective* policy : policies) {
      if (policy->type->is(type)) found.push_back(policy);
    }
  };
  if (const auto own = by_node_.find(&node); own != by_node_.end()) take(own->second);
  take(for_all_);
  if (found.size() > 1) sort_by_precedence(found, lowering_);
  return found;
}

bool Policies::exists(const Node& node) const {
  if (existing_id(node).is_present()) return true;
  return node.assignment({}, kNetworkName) != nullptr && node.type->is(types::kNetwork) &&
         !node.get(kCidr).is_present();
}

Value Policies::existing_id(const Node& node) const {
  Agreed id{kId, {}};
  for (const Collective* policy : of(node, types::kExisting)) {
    policy->used = true;
    id.take(lowering_.read(*policy, {}, kId), *policy, lowering_);
  }
  if (id.source != nullptr) return id.value;
  for (const Assignment& assigned : node.properties) {
    const bool names_it = (assigned.name == kNetworkId && node.type->is(types::kNetwork)) ||
                          (assigned.name == kVolumeId && node.type->is(types::kBlockStorage));
    if (names_it && assigned.value.is_present()) return lowering_.read(node, {}, assigned.name);
  }
  return {};
}

Value Policies::setting(const Collective& policy, Symbol name) const {
  const Value value = lowering_.read(policy, {}, name);
  return value.is_present() ? value : Value();
}

/// Beside Mantus's own policy, this knows the forms that other OpenStack orchestrators read.
Value Policies::affinity_of(const Collective& policy) const {
  static const Value kTogether = Value::string(Symbol("together"));
  static const Value kApart = Value::string(Symbol("apart"));
  const Value stated = lowering_.decided(policy, {}, kAffinity);
  if (stated.is(Value::Kind::kBoolean)) return stated.is_true() ? kTogether : kApart;
  if (stated == kTogether || stated == kApart) return stated;
  const std::string type = to_lower(policy.type->name.text());
  if (type.ends_with("antilocate") || type.ends_with("anticolocate")) return kApart;
  if (type.ends_with("colocate") || policy.type->name == kPlacement) return kTogether;
  return {};
}

Value Policies::placement(const Node& node) const {
  const std::vector<const Collective*> policies = of(node, kPlacement);
  if (policies.empty()) return {};
  Agreed zone{kZone, {}};
  Agreed group{kAffinity, {}};
  for (const Collective* policy : policies) {
    if (policy->type->is(kOwnPlacement)) {
      policy->used = true;
      zone.take(setting(*policy, kZone), *policy, lowering_);
    }
    if (!affinity_of(*policy).is_set()) continue;
    policy->used = true;
    group.take(Value::entity(*policy), *policy, lowering_);
  }
  std::vector<Entry> facts;
  if (const Value everywhere = region(); everywhere.is_set())
    facts.emplace_back(kRegion, everywhere);
  if (zone.source != nullptr) facts.emplace_back(kZone, zone.value);
  if (group.source != nullptr) {
    facts.emplace_back(kAffinity, affinity_of(*group.source));
    facts.emplace_back(kPolicy, group.value);
  }
  return Value::map(facts);
}

Value Policies::region() const {
  if (region_) return *region_;
  Agreed region{kRegion, {}};
  std::vector<const Collective*> policies;
  for (const Collective& policy : lowering_.source.policies) {
    if (policy.type->is(kOwnPlacement) && is_for_this_target(policy) &&
        is_in_force(policy, lowering_))
      policies.push_back(&policy);
  }
  sort_by_precedence(policies, lowering_);
  for (const Collective* policy : policies) {
    const Value named = setting(*policy, kRegion);
    if (named.is_set()) policy->used = true;
    region.take(named, *policy, lowering_);
  }
  // Otherwise the region would be that of whoever deploys, which may not have the zone.
  for (const Collective* policy : policies) {
    if (!region.value.is_set() && lowering_.target.provider == "aws")
      region.value = aws_region_of(lowering_.decided(*policy, {}, kZone));
  }
  return region_.emplace(region.value);
}

Value Policies::scaling(const Node& server) const {
  const std::vector<const Collective*> policies = of(server, types::kScaling);
  if (policies.empty()) return {};
  const auto offered = [&](std::string_view name, const Value& fallback) {
    Agreed value{Symbol(name), fallback};
    for (const Collective* policy : policies) {
      policy->used = true;
      value.take(lowering_.decided(*policy, {}, value.name), *policy, lowering_);
    }
    return value;
  };
  const auto agreed = [&](std::string_view name, const Value& fallback) {
    return offered(name, fallback).value;
  };
  const auto bound = [&](std::string_view name, const Value& fallback) {
    const Value own = lowering_.decided(server, kScalable, Symbol(name));
    return offered(name, own.is_present() ? own : fallback);
  };
  Agreed lower = bound("min_instances", Value::integer(1));
  Agreed upper = bound("max_instances", {});
  Agreed budget{Symbol("budget"), {}};
  for (const Collective* policy : policies)
    budget.take(affordable_count(*policy, lowering_), *policy, lowering_);
  reconcile_bounds(lower, upper, budget, lowering_);
  const Value least = lower.value;
  Value desired = bound("default_instances", least).value;
  Value most = upper.value;
  const bool is_bounded =
      upper.source != nullptr || server.assignment(kScalable, upper.name) != nullptr;
  if (!most.is_set() || (!is_bounded && budget.source != nullptr))
    most = std::max({least, desired, budget.value},
                    [](const Value& a, const Value& b) { return a.as_integer() < b.as_integer(); });
  if (!least.is_invalid() && !most.is_invalid() && !desired.is_invalid() &&
      (desired.as_integer() < least.as_integer() || desired.as_integer() > most.as_integer())) {
    note_steps(
        lowering_.diags
            .report(kBadBounds, most.span().known() ? most.span() : server.origin.span, server.name,
                    desired, least, most)
            .help("keep the least number at or below the first, and that at or below the most"),
        server.origin.via);
  }
  if (budget.source != nullptr && budget.value.as_integer() < most.as_integer()) {
    most = budget.value;
    if (most.as_integer() < desired.as_integer()) desired = most;
    if (most.as_integer() < least.as_integer()) {
      lowering_.diags.report(kOverBudget, most.span(), budget.source->name, server.name)
          .help("raise the budget, or lower min_instances");
    }
  }
  return Value::map({{"min", least},
                     {"max", most},
                     {"desired", desired},
                     {"target_cpu", agreed("target_cpu", Value::integer(kUsualCpuTarget))},
                     {"step", agreed("increment", Value::integer(1))},
                     {"cooldown", agreed("cooldown", Value::integer(kUsualCooldownSeconds))}});
}

}  // namespace mantus

#include "compiler/lower/precedence.h"

#include <algorithm>
#include <cmath>

#include "compiler/lower/lowering.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol, Symbol> kDisagree{
    "policy-conflict", "policies '{}' and '{}' give different values for '{}'"};
constexpr Warning<Symbol, Symbol, Symbol> kOverridden{
    "overridden-policy", "'{}' of policy '{}' gives way to '{}', which has the higher priority"};

const Symbol kPriority{"priority"};
const Symbol kStage{"stage"};
const Symbol kBudget{"budget"};
const Symbol kInstanceCost{"instance_cost"};

constexpr std::int64_t kUsualPriority = 50;

std::int64_t priority_of(const Collective& policy, const Lowering& lowering) {
  const Value priority = lowering.decided(policy, {}, kPriority);
  return priority.is_number() ? priority.as_integer() : kUsualPriority;
}

}  // namespace

void sort_by_precedence(std::vector<const Collective*>& policies, const Lowering& lowering) {
  std::ranges::sort(policies, {}, [&](const Collective* policy) {
    return std::pair(-priority_of(*policy, lowering), policy->name);
  });
}

bool is_in_force(const Collective& policy, const Lowering& lowering) {
  priority_of(policy, lowering);  // It counts as read even where no other policy competes.
  return lowering.decided(policy, {}, kStage).text() != "termination";
}

Value affordable_count(const Collective& policy, const Lowering& lowering) {
  const Value budget = lowering.decided(policy, {}, kBudget);
  const Value cost = lowering.decided(policy, {}, kInstanceCost);
  if (!budget.is_number() || !cost.is_number() || cost.as_number() <= 0) return {};
  constexpr double kRounding = 1e-9;  // 0.3 / 0.1 falls just short of 3.
  constexpr double kPlenty = 1e9;
  const double count = std::min(budget.as_number() / cost.as_number() + kRounding, kPlenty);
  return Value::integer(static_cast<std::int64_t>(std::floor(count))).at(budget.span());
}

void Agreed::take(const Value& offered, const Collective& policy, const Lowering& lowering) {
  if (!offered.is_present() || offered.is_invalid()) return;
  if (source == nullptr) {
    value = offered;
    source = &policy;
  } else if (value == offered) {
    return;
  } else if (priority_of(policy, lowering) < priority_of(*source, lowering)) {
    lowering.diags.report(kOverridden, policy.origin.span, name, policy.name, source->name);
  } else {
    lowering.diags.report(kDisagree, policy.origin.span, source->name, policy.name, name)
        .note(source->origin.span, "the other one is here")
        .help("make them agree, or give one a higher 'priority'");
  }
}

void reconcile_bounds(Agreed& least, Agreed& most, Agreed& budget, const Lowering& lowering) {
  const auto crosses = [](const Agreed& low, const Agreed& high) {
    return low.source != nullptr && high.source != nullptr &&
           low.value.as_integer() > high.value.as_integer();
  };
  const auto loses = [&](const Agreed& loser, const Agreed& winner) {
    if (priority_of(*loser.source, lowering) >= priority_of(*winner.source, lowering)) return false;
    lowering.diags.report(kOverridden, loser.source->origin.span, loser.name, loser.source->name,
                          winner.source->name);
    return true;
  };
  // A budget that has lost to `most` must not lower `least`.
  if (crosses(most, budget) && loses(budget, most)) budget.value = most.value;
  for (Agreed* high : {&most, &budget}) {
    if (crosses(least, *high) && loses(least, *high)) least.value = high->value;
  }
  for (Agreed* high : {&most, &budget}) {
    if (crosses(least, *high) && loses(*high, least)) high->value = least.value;
  }
  if (crosses(most, budget)) loses(most, budget);
}

}  // namespace mantus

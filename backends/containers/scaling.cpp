#include "backends/containers/scaling.h"

#include <algorithm>

#include "backends/containers/alerts.h"
#include "compiler/lower/precedence.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/value/scalar.h"

namespace mantus::containers {
namespace {

using Text = std::string_view;

constexpr Error<Symbol, std::string> kBadScaling{"bad-scaling", "'{}' {}"};

const Symbol kConstants{"constants"};
const Symbol kAlerts{"alerts"};
const Symbol kScalingRule{"scaling_rule"};
const Symbol kScalable{"scalable"};
const Symbol kLeast{"min_instances"};
const Symbol kMost{"max_instances"};
const Symbol kUsual{"default_instances"};
const Symbol kCpuPercent{"target_cpu"};
const Symbol kCpuCores{"CPU threshold"};
const Symbol kMemoryPercent{"target_memory"};
const Symbol kIncrement{"increment"};
const Symbol kCooldown{"cooldown"};

constexpr std::int64_t kUsualCpuPercent = 60;
constexpr double kPercent = 100;

// The cores in `...container_cpu_usage_seconds_total...*100 > 60`.
Value cpu_threshold(Text expression) {
  const std::size_t sign = expression.rfind('>');
  if (sign == Text::npos || expression.find("container_cpu_usage_seconds_total") == Text::npos)
    return {};
  Text bound = expression.substr(sign + 1);
  if (bound.starts_with('=')) bound.remove_prefix(1);
  const double number = parse_float(trim(bound)).value_or(0);
  const bool is_percent =
      replace_all(expression.substr(0, sign), " ", "").find("*100") != Text::npos;
  return when(number > 0, Value::real(is_percent ? number / kPercent : number));
}

}  // namespace

Scaler::Scaler(Application& application) : application_(application) {
  for (const Collective& policy : application.lowering.source.policies) {
    const Value own = application.reader.known(policy, kConstants);
    if (own.is_map()) constants_ = merge_maps(constants_, own);
  }
}

// Fills in each `{{NAME}}`. Others stay, since Prometheus has templates of its own.
std::string Scaler::expanded(const Value& text, const Collective& policy) const {
  const Value own = application_.reader.known(policy, kConstants);
  std::string result;
  Text rest = text.text();
  for (std::size_t open = 0, close = 0;
       (open = rest.find("{{")) != Text::npos && (close = rest.find("}}", open)) != Text::npos;) {
    const Text name = trim(rest.substr(open + 2, close - open - 2));
    const Value constant = first_present({own[name], constants_[name]});
    result.append(rest.substr(0, constant.is_set() ? open : close + 2)).append(constant.text());
    rest.remove_prefix(close + 2);
  }
  return result.append(rest);
}

Value Scaler::setting(const Collective& policy, Symbol name) const {
  if (name == kCpuCores) {
    for (const Value& alert : application_.reader.known(policy, kAlerts).items()) {
      if (const Value cores = cpu_threshold(expanded(alert["expr"], policy)); cores.is_set())
        return cores;
    }
    return {};
  }
  const Value value = application_.reader.known(policy, name);
  if (!value.is_scalar() || value.is(Value::Kind::kInteger)) return value;
  if (value.is(Value::Kind::kQuantity)) return Value::integer(value.as_integer());
  if (const auto number = parse_integer(trim(expanded(value, policy))))
    return Value::integer(*number);
  application_.lowering.diags
      .report(kBadScaling, value.span(), policy.name,
              fmt::format("has {} for '{}', which is no whole number", value, name))
      .help("write a number, or define the name under 'constants'");
  return {};
}

void Scaler::read_count(Workload& workload, Scaling& bounds) const {
  const Node& node = *workload.node;
  const auto own = [&](Symbol name) {
    return when(node.assignment(kScalable, name) != nullptr,
                application_.reader.known(node.use(kScalable, name), "a container's count"));
  };
  const Value one = Value::integer(1);
  workload.count =
      first_present({own(kUsual), own(kLeast), workload.manifest["spec"]["replicas"], one})
          .as_integer();
  bounds.least = first_present({own(kLeast), one}).as_integer();
  bounds.most = first_present({own(kMost), Value::integer(0)}).as_integer();
  const bool is_beyond = (own(kMost).is_set() && workload.count > bounds.most) ||
                         workload.count < own(kLeast).as_integer() || workload.count < 0;
  if (!is_beyond) return;
  application_.lowering.diags
      .report(kBadScaling, node.origin.span, node.name,
              fmt::format("has a count of {}, which is outside its bounds", workload.count))
      .help("keep it within min_instances and max_instances");
}

void Scaler::scale(Workload& workload, std::span<const Collective* const> policies) {
  const Lowering& lowering = application_.lowering;
  Scaling scaling;
  read_count(workload, scaling);
  if (policies.empty()) return;
  const auto offered = [&](Symbol name, const Value& fallback) {
    Agreed value{name, fallback};
    for (const Collective* policy : policies) value.take(setting(*policy, name), *policy, lowering);
    return value;
  };
  const auto agreed = [&](Symbol name) { return offered(name, {}).value; };
  scaling.policy = policies.front();
  Agreed least = offered(kLeast, Value::integer(scaling.least));
  Agreed most = offered(kMost, when(scaling.most > 0, Value::integer(scaling.most)));
  Agreed budget{Symbol("budget"), {}};
  for (const Collective* policy : policies)
    budget.take(affordable_count(*policy, lowering), *policy, lowering);
  reconcile_bounds(least, most, budget, lowering);
  // No autoscaler wakes a workload that has no instance to measure.
  scaling.least = std::max<std::int64_t>(least.value.as_integer(), 1);
  scaling.most =
      first_present({most.value, budget.value, Value::integer(scaling.least)}).as_integer();
  if (budget.value.is_set()) scaling.most = std::min(scaling.most, budget.value.as_integer());
  scaling.cpu_percent = agreed(kCpuPercent);
  scaling.cpu_cores = agreed(kCpuCores);
  if (scaling.cpu_cores.is_set() && !setting(*scaling.policy, kCpuPercent).is_set()) {
    scaling.cpu_percent = {};
  } else {
    scaling.cpu_cores = {};
    scaling.cpu_percent = first_present({scaling.cpu_percent, Value::integer(kUsualCpuPercent)});
  }
  scaling.memory_percent = agreed(kMemoryPercent);
  scaling.step = agreed(kIncrement);
  scaling.cooldown = agreed(kCooldown);

  for (const Collective* policy : policies) {
    if (std::exchange(policy->used, true)) continue;
    if (const Value& rule = policy->use(kScalingRule); rule.is_present()) {
      application_.leave_out(
          policy->origin.span,
          fmt::format("the scaling_rule of '{}', and goes by CPU load", policy->name),
          "only MiCADO runs such a rule");
    }
    const Value alerts = application_.reader.known(*policy, kAlerts);
    if (alerts.items().empty()) continue;
    add_alerts(application_, *policy, "alerts", map_children(alerts, [&](const Value& alert) {
                 return map_children(alert, [&](const Value& field) {
                   return field.is_string() ? word(expanded(field, *policy)) : field;
                 });
               }));
  }
  const auto refuse = [&](const std::string& fault, Text help) {
    lowering.diags.report(kBadScaling, scaling.policy->origin.span, workload.node->name, fault)
        .help(std::string(help));
  };
  if (workload.kind == Workload::Kind::kDaemon || workload.kind == Workload::Kind::kJob) {
    refuse("is a daemon or a job, which has no count to scale", "take it off the policy's targets");
  } else if (scaling.most < scaling.least) {
    refuse(fmt::format("needs at least {} instances, and may have at most {}", scaling.least,
                       scaling.most),
           "raise max_instances or the budget, or lower min_instances");
  } else {
    workload.count = std::clamp(workload.count, scaling.least, scaling.most);
    workload.scaling = scaling;
  }
}

}  // namespace mantus::containers

#include "compiler/report/plan_formats.h"

#include <algorithm>
#include <range/v3/view/chunk_by.hpp>
#include <range/v3/view/enumerate.hpp>
#include <span>

#include "compiler/model/entity.h"
#include "compiler/report/escape.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/text.h"
#include "compiler/value/json.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

// One very long name should not push every type off the screen.
constexpr std::size_t kWidestName = 48;

auto waves_of(const Plan& plan) {
  return plan.steps | ranges::views::chunk_by(
                          [](const PlanStep& a, const PlanStep& b) { return a.wave == b.wave; });
}

Value names_at(const Plan& plan, std::span<const std::uint32_t> places) {
  return list_from(places,
                   [&](std::uint32_t at) { return Value::string(plan.steps[at].node->name); });
}

}  // namespace

std::string plan_as_text(const Plan& plan) {
  if (plan.steps.empty()) return "nothing to create\n";
  std::size_t width = 0;
  for (const PlanStep& step : plan.steps) {
    width = std::max(width, std::min(count_characters(step.node->name.text()), kWidestName));
  }
  std::string out;
  for (const auto wave : waves_of(plan)) {
    out += fmt::format("wave {}{}\n", wave.front().wave,
                       wave.size() > 1 ? fmt::format(": {} in parallel", wave.size()) : "");
    for (const PlanStep& step : wave) {
      out += fmt::format("  {:{}}  {}\n", on_one_line(step.node->name.text()), width,
                         on_one_line(step.node->type->name.text()));
    }
  }
  out += "longest chain:";
  for (const std::uint32_t at : plan.longest_chain) {
    out.append(at == plan.longest_chain.front() ? " " : " -> ")
        .append(on_one_line(plan.steps[at].node->name.text()));
  }
  return out + '\n';
}

std::string plan_as_json(const Plan& plan, std::string_view target) {
  const Symbol name("name");
  const Symbol type("type");
  const Symbol after("after");
  const auto describe_step = [&](const PlanStep& step) {
    return Value::map({{name, Value::string(step.node->name)},
                       {type, Value::string(step.node->type->name)},
                       {after, names_at(plan, step.after)}});
  };
  const auto describe_wave = [&](const auto& wave) { return list_from(wave, describe_step); };
  return print_json(Value::map({{"version", Value::integer(1)},
                                {"target", target.empty() ? Value::null() : Value::string(target)},
                                {"waves", list_from(waves_of(plan), describe_wave)},
                                {"longest_chain", names_at(plan, plan.longest_chain)}}),
                    2) +
         '\n';
}

std::string plan_as_mermaid(const Plan& plan) {
  std::string out = "flowchart LR\n";
  std::size_t count = 0;
  for (const auto wave : waves_of(plan)) {
    out += fmt::format("  subgraph w{0}[\"wave {0}\"]\n", wave.front().wave);
    for (const PlanStep& step : wave) {
      out += fmt::format("    n{}[\"{}\"]\n", count++, escape_mermaid(step.node->name.text()));
    }
    out += "  end\n";
  }
  const std::vector<std::uint32_t>& chain = plan.longest_chain;
  for (const auto& [at, step] : ranges::views::enumerate(plan.steps)) {
    for (const std::uint32_t earlier : step.after) {
      const bool is_in_chain = chain[step.wave - 1] == at && chain[step.wave - 2] == earlier;
      out += fmt::format("  n{} {} n{}\n", earlier, is_in_chain ? "==>" : "-->", at);
    }
  }
  return out;
}

}  // namespace mantus

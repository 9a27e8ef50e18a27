#include "compiler/plan/plan.h"

#include "compiler/commands/commands.h"
#include "compiler/commands/result.h"
#include "compiler/driver/run.h"
#include "compiler/report/plan_formats.h"

namespace mantus {
namespace {

std::string print(const Plan& plan, std::string_view format, Symbol target) {
  if (format == "json") return plan_as_json(plan, target.text());
  return format == "mermaid" ? plan_as_mermaid(plan) : plan_as_text(plan);
}

}  // namespace

void run_plan(const Options& options, Run& run) {
  const std::optional<Job> job = make_job_for_one_target(options, options.file(), run);
  const bool is_native = !options.targets.empty();
  const TargetResult* result =
      job ? compile_for_one_target(*job, is_native ? Goal::kStack : Goal::kGraph, run) : nullptr;
  if (result == nullptr) return;
  Diagnostics cycles;
  const Plan plan = run.timings.run("plan", [&] {
    return make_plan(is_native ? result->stack.graph : result->topology, cycles);
  });
  if (job->strict) cycles.make_strict();
  run.diags.merge(std::move(cycles));
  const Symbol target = is_native ? result->target.name : Symbol();
  deliver(run.timings.run("print", [&] { return print(plan, options.format, target); }), options,
          run);
}

}  // namespace mantus
